"""Measure the wall time and peak memory of processes, and print Markdown tables."""

import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
CLI_COMMAND = (sys.executable, ROOT / "cli.py")
REPEAT_BELOW_SECONDS = 5
"""A faster command is run several times, and the median is reported."""


class Measurement(NamedTuple):
    seconds: float
    peak_mb: int
    """The peak memory of the largest single process."""
    output: str


def get_data_directory() -> Path:
    if not os.environ.get("SATZBAU_DATA"):
        sys.exit("Set SATZBAU_DATA to the directory that contains bench/ and data/.")
    return Path(os.environ["SATZBAU_DATA"]).resolve()


def build_environment(cache: Path) -> dict[str, str]:
    """Return the child environment, with bytecode caching enabled as after an install."""
    inherited = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    return inherited | {"SATZBAU_CACHE": str(cache), "PYTHONPATH": str(ROOT)}


def measure_command(
    command: Sequence[object], cache: Path, directory: Path | None = None
) -> Measurement:
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            stdout=out,
            stderr=err,
            env=build_environment(cache),
            cwd=directory,
        )
        _, status, usage = os.wait4(process.pid, 0)
        elapsed, process.returncode = time.perf_counter() - start, status
        out.seek(0)
        err.seek(0)
        if status:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{err.read()}")
        kilobytes = usage.ru_maxrss // (1024 if sys.platform == "darwin" else 1)
        return Measurement(elapsed, kilobytes // 1024, out.read(10_000))


@contextmanager
def create_temporary_directory() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as directory:
        yield Path(directory)


def measure_cold(command: Sequence[object]) -> Measurement:
    """Measure `command` with an empty cache."""
    with create_temporary_directory() as directory:
        return measure_command(command, directory / "cache", directory)


def print_machine() -> None:
    print(
        f"{os.process_cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
    )


def print_header(*names: str) -> None:
    print()
    print_row(*names)
    print("|---" + "|--:" * (len(names) - 1) + "|")


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def format_seconds(elapsed: float) -> str:
    return f"{elapsed:.{2 if elapsed < 10 else 1 if elapsed < 100 else 0}f} s"


def format_cost(elapsed: float, peak_mb: int) -> str:
    return f"{format_seconds(elapsed)}, {peak_mb:,} MB"
