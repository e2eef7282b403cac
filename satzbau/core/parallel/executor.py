"""Run independent tasks in this process, in worker processes or on a Dask cluster."""

import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar
from functools import partial, wraps
from typing import Any, cast
lazy from concurrent.futures.process import BrokenProcessPool
lazy from multiprocessing import current_process

lazy from joblib import Parallel, cpu_count, delayed, parallel_config
lazy from threadpoolctl import threadpool_limits

from satzbau.core import InputError, Progress, check_at_least, ignore_progress
lazy from satzbau.core.parallel.fork_pool import open_fork_pool
lazy from satzbau.core.parallel.parent_monitor import start_parent_monitor

_CONNECT_TIMEOUT_SECONDS = 10

_max_jobs: ContextVar[int | None] = ContextVar("max_jobs", default=None)
_subtask_progress: ContextVar[Progress] = ContextVar("progress", default=ignore_progress)

type _Tasks[T] = Sequence[Callable[[], T]]


def run_tasks[T](
    function: Callable[..., T],
    argument_tuples: Iterable[tuple[Any, ...]],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = ignore_progress,
    task: str = "Fitting",
    heavy: bool = True,
) -> list[T]:
    """Return `[function(*arguments) for arguments in argument_tuples]`, computed in parallel.

    Args:
        function: The function to call. Its results must be picklable.
        argument_tuples: The positional arguments of each call.
        jobs: The number of worker processes. None means all cores if `heavy`, else 1.
        scheduler: The address of a Dask scheduler to use instead of local workers.
        progress: Called after each result.
        task: The label passed to `progress`.
        heavy: Whether the calls take long enough to justify starting workers.
    """
    check_at_least(1, jobs=jobs, allow_none=True)
    tasks = [partial(_call_single_threaded, function, *arguments) for arguments in argument_tuples]
    pending = _run_on_cluster(tasks, scheduler) if scheduler else _run_locally(tasks, jobs, heavy)
    results: list[T] = []
    progress(task, 0, len(tasks))
    with closing(pending), _subtask_progress.set(progress):
        for result in pending:
            results.append(result)
            progress(task, len(results), len(tasks))
    return results


def iter_results[A, T](
    function: Callable[[A], T], arguments: Iterable[A], *, heavy: bool
) -> Generator[T]:
    """Yield `function(argument)` in order; from worker processes if `heavy`.

    Args:
        function: The function to call. Its results must be picklable.
        arguments: The argument of each call.
        heavy: Whether the calls take long enough to justify starting workers.
    """
    tasks = [partial(function, argument) for argument in arguments]
    return _run_locally(tasks, _max_jobs.get() if heavy else None, heavy)


def report_subtask(task: str, done: int, total: int) -> None:
    """Pass a report from inside a call to the `progress` of the `run_tasks` that made the call."""
    _subtask_progress.get()(task, done, total)


def limit_jobs[**P, T](command: Callable[P, T]) -> Callable[P, T]:
    """Decorate `command`, so that its keyword argument `jobs` also applies to `iter_results`."""

    @wraps(command)
    def run_command(*args: P.args, **kwargs: P.kwargs) -> T:
        jobs = cast(int | None, kwargs.get("jobs"))
        check_at_least(1, jobs=jobs, allow_none=True)
        with _max_jobs.set(jobs):
            return command(*args, **kwargs)

    return run_command


def _run_locally[T](tasks: _Tasks[T], jobs: int | None, heavy: bool) -> Generator[T]:
    is_parallel = min(jobs or (os.process_cpu_count() or 1 if heavy else 1), len(tasks)) > 1
    # A daemon, such as a worker of the user's own pool, cannot have child processes.
    if is_parallel and not current_process().daemon:
        # joblib's cpu_count also respects a container's CPU quota.
        return _run_in_processes(tasks, min(jobs or cpu_count(), len(tasks)))
    return (run_task() for run_task in tasks)


def _call_single_threaded[T](function: Callable[..., T], *arguments: Any) -> T:
    """Use one BLAS thread: the order of summation, and so rounding, depends on the thread count."""
    with threadpool_limits(1, "blas"):
        return function(*arguments)


def _run_in_processes[T](tasks: _Tasks[T], worker_count: int) -> Generator[T]:
    """Fork where that is safe. Otherwise use loky, which pickles `__main__` classes by value."""
    try:
        if sys.platform == "linux" and threading.active_count() == 1:
            with open_fork_pool(tasks, worker_count, _subtask_progress.set) as pool:
                with _ignore_interrupts():
                    results = pool.submit_tasks(_subtask_progress.get())
                yield from results
        else:
            monitor = {"initializer": start_parent_monitor, "initargs": (os.getpid(),)}
            parallel = Parallel(worker_count, "loky", "generator", max_nbytes=None, **monitor)
            with _ignore_interrupts():
                results = parallel(delayed(task)() for task in tasks)
            try:
                for result in results:  # noqa: UP028 (`yield from` would close `results` first)
                    yield result
            finally:
                with warnings.catch_warnings(action="ignore"):  # about the cancelled tasks
                    results.close()
    except BrokenProcessPool:
        remedy = "It may have run out of memory. Try --jobs 1."
        raise InputError("a worker process was killed", remedy, code="worker-killed") from None


@contextmanager
def _ignore_interrupts() -> Iterator[None]:
    """Ignore SIGINT while workers start. They inherit this, so only the parent handles Ctrl-C."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _run_on_cluster[T](tasks: _Tasks[T], address: str) -> Generator[T]:
    try:
        from distributed import Client
    except ImportError:
        remedy = "Install it with: pip install 'dask[distributed]'"
        raise InputError("--scheduler needs Dask", remedy, code="missing-dependency") from None
    try:
        client = Client(address, timeout=_CONNECT_TIMEOUT_SECONDS)
    except OSError, ValueError:
        cause = f"cannot connect to a Dask scheduler at {address}"
        remedy = "Pass the address that `dask scheduler` prints, as tcp://HOST:PORT."
        raise InputError(cause, remedy, code="connection-failed") from None
    with client, parallel_config("dask", n_jobs=-1):
        yield from Parallel()(delayed(task)() for task in tasks)
