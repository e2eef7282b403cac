"""A pool of forked workers, which inherit the imported modules and the tasks.

Spawned workers take about as long to start as the fits of a whole comparison take to run.
"""

import mmap
import multiprocessing
import os
import signal
import struct
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from satzbau.core import Progress
from satzbau.core.parallel.parent_monitor import start_parent_monitor

_POLL_INTERVAL_SECONDS = 0.25
_REPORT = struct.Struct("200sqq")  # the arguments of a task's latest progress report

_worker_tasks: list[Callable[[], Any]] = []
"""Set in workers only. Tasks are not pickled, so they may refer to local classes and lambdas."""


class ForkPool(NamedTuple):
    """Workers that run the inherited tasks and write their progress to shared memory."""

    executor: ProcessPoolExecutor
    reports: mmap.mmap

    def submit_tasks(self, progress: Progress) -> Iterator[Any]:
        """Start all tasks, and return their results in order. The awaited task has `progress`."""
        indices = range(len(self.reports) // _REPORT.size)
        futures = [self.executor.submit(_run_inherited_task, index) for index in indices]
        return (self._wait_for_result(futures[index], index, progress) for index in indices)

    def _wait_for_result(self, future: Future[Any], index: int, progress: Progress) -> Any:
        while not wait([future], _POLL_INTERVAL_SECONDS).done:
            label, done, total = _REPORT.unpack_from(self.reports, index * _REPORT.size)
            if total:
                progress(label.rstrip(b"\0").decode(errors="ignore"), done, total)
        return future.result()


@contextmanager
def open_fork_pool(
    tasks: Sequence[Callable[[], Any]], size: int, set_progress: Callable[[Progress], object]
) -> Iterator[ForkPool]:
    """Yield `size` workers, which call `set_progress` before a task; kill them on an exception."""
    reports = mmap.mmap(-1, len(tasks) * _REPORT.size)

    def run_task(index: int) -> Any:
        def write_report(task: str, done: int, total: int) -> None:
            label = task.encode(errors="replace")
            _REPORT.pack_into(reports, index * _REPORT.size, label, done, total)

        set_progress(write_report)
        return tasks[index]()

    arguments = [partial(run_task, index) for index in range(len(tasks))], os.getpid()
    context = multiprocessing.get_context("fork")
    with reports, ProcessPoolExecutor(size, context, _initialise_worker, arguments) as executor:
        try:
            yield ForkPool(executor, reports)
        except BaseException:
            executor.kill_workers()
            raise


def _run_inherited_task(index: int) -> Any:
    return _worker_tasks[index]()


def _initialise_worker(tasks: Sequence[Callable[[], Any]], parent_pid: int) -> None:
    _worker_tasks[:] = tasks
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    start_parent_monitor(parent_pid)
