"""Show the progress of long work and the time left: as a bar, or as lines in a log."""

import functools
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta

lazy from rich import progress as rich_progress
lazy from rich.console import Console

from satzbau.cli.output import print_message
from satzbau.core import Progress
lazy from satzbau.core.textio import replace_control_characters

# The delay of the first display and the interval between displays, in seconds.
_BAR_TIMES, _LOG_TIMES = (0.4, 0.05), (30.0, 30.0)
_MIN_MEASURED_SECONDS = 1.0

type _Display = Callable[[str, int, int, str], None]


class TimeEstimator:
    """Extrapolates the time that the current task has left from its mean speed."""

    def __init__(self) -> None:
        self._task, self._start_time, self._start_count, self._count = "", 0.0, 0, 0

    def estimate_seconds(self, task: str, done: int, total: int, now: float) -> float | None:
        """Record a progress report at the time `now`; return None if the speed is not yet known."""
        if task != self._task or done < self._count:
            self._task, self._start_time, self._start_count = task, now, done
        self._count, elapsed = done, now - self._start_time
        if done == self._start_count or elapsed < _MIN_MEASURED_SECONDS:
            return None
        return elapsed * max(total - done, 0) / (done - self._start_count)


@contextmanager
def show_progress() -> Iterator[Progress]:
    """Yield a callback that, after a delay, reports on standard error."""
    is_terminal, estimator = sys.stderr.isatty(), TimeEstimator()
    delay, interval = _BAR_TIMES if is_terminal else _LOG_TIMES
    next_time = time.monotonic() + delay
    with ExitStack() as stack:
        get_display = functools.cache(lambda: _open_bar(stack) if is_terminal else _print_line)

        def report_progress(task: str, done: int, total: int) -> None:
            nonlocal next_time
            seconds = estimator.estimate_seconds(task, done, total, now := time.monotonic())
            if now >= next_time and (is_terminal or seconds):
                left = "" if seconds is None else f"about {timedelta(seconds=round(seconds))} left"
                get_display()(replace_control_characters(task), done, total, left)
                next_time = time.monotonic() + interval

        yield report_progress


def _print_line(task: str, done: int, total: int, left: str) -> None:
    print_message(f"{task}: {done:,} of {total:,}, {left}")


def _open_bar(stack: ExitStack) -> _Display:
    bar = rich_progress.Progress(
        rich_progress.TextColumn("{task.description}", markup=False),
        rich_progress.BarColumn(),
        rich_progress.MofNCompleteColumn(),
        rich_progress.TextColumn("{task.fields[left]}"),
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,  # A refresh thread would prevent forking of workers.
    )
    task_id = bar.add_task("", left="")
    stack.enter_context(bar)
    return lambda task, done, total, left: bar.update(
        task_id, description=task, completed=done, total=total, left=left, refresh=True
    )
