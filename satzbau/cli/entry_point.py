"""The process entry point. It installs the signal handlers before any slow import."""

import gc
import os
import signal
import sys
import time
from types import FrameType

_CLEANUP_TIMEOUT_SECONDS = 2
_FITTING_COMMANDS = frozenset({"posterior", "curve", "report", "diff", "explain"})


def main() -> None:
    """Run the command line in `sys.argv` and exit; after a signal, with 128 + its number."""
    received_signals: list[int] = []
    ignore_until = 0.0

    def handle_signal(signal_number: int, frame: FrameType | None) -> None:
        """Raise KeyboardInterrupt so that cleanup runs, and ignore signals during the cleanup."""
        nonlocal ignore_until
        if time.monotonic() > ignore_until:
            received_signals.append(signal_number)
            ignore_until = time.monotonic() + _CLEANUP_TIMEOUT_SECONDS
            sys.unraisablehook = lambda unraisable: None
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, handle_signal)
    signal.signal(signal.SIGTERM, handle_signal)
    try:
        _configure_process()
        if _FITTING_COMMANDS.intersection(sys.argv[1:2]) and not {"-h", "--help"} & {*sys.argv}:
            _import_scipy()
        from satzbau.cli.main import run

        exit_code = run()
        ignore_until = time.monotonic() + _CLEANUP_TIMEOUT_SECONDS
    except BaseException:
        # An interrupt during an import can surface as another exception type.
        if not received_signals:
            raise
    # Discard buffered output, so that a failed write is not retried at exit.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    # Skip the garbage collection at exit, which takes 50 ms. Extension modules that stanza loads
    # would report their uncollected objects as leaked.
    if "stanza" not in sys.modules:
        gc.freeze()
    sys.exit(128 + received_signals[0] if received_signals else exit_code)


def _configure_process() -> None:
    # The arrays are too small to gain from BLAS threads, which slow down start-up.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and large grammars allocate many objects but create no reference cycles.
    gc.set_threshold(100_000)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]


def _import_scipy() -> None:
    """Import SciPy in a third of the time, by deferring the imports of its internal helpers."""
    mode = sys.get_lazy_imports()
    sys.set_lazy_imports_filter(lambda importer, *_: importer.startswith("scipy._lib."))
    sys.set_lazy_imports("all")
    try:
        import scipy.sparse
        import scipy.special  # noqa: F401
    finally:
        sys.set_lazy_imports(mode)
        sys.set_lazy_imports_filter(None)
