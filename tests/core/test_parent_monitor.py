"""Workers end when their parent is killed."""

import os
import select
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

EXIT_TIMEOUT_SECONDS = 60
SCRIPT = """
import os, sys, threading, time
from satzbau.core.parallel import run_tasks

def wait_forever():
    os.write(1, f"{os.getpid()}\\n".encode())
    time.sleep(600)

if sys.argv[1] == "loky":  # A second thread rules out forking.
    threading.Thread(target=time.sleep, args=(600,), daemon=True).start()
run_tasks(wait_forever, [(), ()], jobs=2)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="select does not take pipes on Windows")
@pytest.mark.parametrize("backend", ["fork", "loky"])
def test_workers_exit_when_parent_is_killed(backend):
    command, root = [sys.executable, "-c", SCRIPT, backend], Path(__file__).parents[2]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=root, **streams) as parent:
        worker_pids = [int(parent.stdout.readline()) for _ in range(2)]
        parent.kill()
        # The pipe reaches its end only when every worker has exited.
        is_closed = select.select([parent.stdout], [], [], EXIT_TIMEOUT_SECONDS)[0]
        for pid in () if is_closed else worker_pids:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        assert is_closed and not parent.stdout.read()
