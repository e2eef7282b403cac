"""Termination of a worker whose parent process was killed and so cannot stop it."""

import multiprocessing
import os
import sys
import threading
import time

_POLL_INTERVAL_SECONDS = 0.2


def start_parent_monitor(parent_pid: int) -> None:
    """Start a thread that ends this worker when the process `parent_pid` has ended."""
    threading.Thread(target=_exit_with_parent, args=(parent_pid,), daemon=True).start()


def _exit_with_parent(parent_pid: int) -> None:
    # Windows keeps a dead parent's PID, and elsewhere loky's workers have no handle to wait on.
    if sys.platform == "win32" and (parent := multiprocessing.parent_process()):
        parent.join()
    else:
        while os.getppid() == parent_pid:
            time.sleep(_POLL_INTERVAL_SECONDS)
    os._exit(1)
