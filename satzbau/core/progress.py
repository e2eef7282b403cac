"""The progress callback of long-running functions."""

from collections.abc import Callable

type Progress = Callable[[str, int, int], None]
"""Called with the task's label, the number of completed steps and the total number of steps."""


def ignore_progress(task: str, done: int, total: int) -> None:
    """Discard a progress report; this is the default callback."""
