"""Detect that files were saved.

An editor may overwrite a file, truncate it first, or rename another over it. The parent directories
are therefore watched, and a notification only triggers a comparison of the files' metadata.
"""

import os
import time
from pathlib import Path
from threading import Event

lazy import watchfiles

from satzbau.core.textio import read_text

_DEBOUNCE_SECONDS, _EMPTY_FILE_TIMEOUT_SECONDS = 0.04, 0.4
# Network drives send no notifications, so the files are also polled.
_POLL_INTERVAL_MS = 250

type _FileState = tuple[int, int, int] | None


class FileWatcher:
    """Tracks files, which need not exist, against their state when they were added."""

    def __init__(self) -> None:
        self._states: dict[Path, _FileState] = {}

    def add(self, *paths: Path) -> None:
        """Record the current state of each of `paths` that is not yet tracked."""
        for path in paths:
            self._states.setdefault(path, _get_state(path))

    def read(self, path: Path) -> str:
        """Track `path` and return its text."""
        self.add(path)
        return read_text(path)

    def list_changed(self) -> list[Path]:
        """Return the files whose state differs from the recorded one."""
        return [path for path, state in self._states.items() if _get_state(path) != state]

    def wait(self, stop: Event) -> list[Path]:
        """Block until files have changed and are stable; return them, or `[]` after `stop`."""
        while not (stop.is_set() or self.list_changed()):
            self._wait_for_change(stop)
        saved, deadline = self.list_changed(), time.monotonic() + _EMPTY_FILE_TIMEOUT_SECONDS
        while not stop.is_set():
            states = {path: _get_state(path) for path in self.list_changed()}
            time.sleep(_DEBOUNCE_SECONDS)
            is_empty = any(state is None or state[0] == 0 for state in states.values())
            is_stable = states == {path: _get_state(path) for path in self.list_changed()}
            if is_stable and (not is_empty or time.monotonic() > deadline):
                return list(states) or saved
        return []

    def _wait_for_change(self, stop: Event) -> None:
        directories = {Path(os.path.realpath(path)).parent for path in self._states}
        try:
            for _ in watchfiles.watch(
                *filter(os.path.isdir, directories),
                watch_filter=None,
                recursive=False,
                debounce=50,
                step=10,
                rust_timeout=_POLL_INTERVAL_MS,
                yield_on_timeout=True,
                stop_event=stop,
            ):
                if self.list_changed():
                    return
        except OSError:  # A directory was removed, or the limit on watches is reached.
            stop.wait(_POLL_INTERVAL_MS / 1000)


def _get_state(path: Path) -> _FileState:
    try:
        status = path.stat()
    except OSError, ValueError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ino
