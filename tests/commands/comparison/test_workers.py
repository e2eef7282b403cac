"""`run_tasks` in forked workers, in spawned workers and on a Dask cluster."""

import os
import signal
import subprocess
import sys

import pytest

import satzbau
from satzbau.core.parallel.executor import run_tasks


@pytest.fixture
def run_comparison(toy):
    corpus = toy.write_corpus(toy.sample_lines("vo", 90) + toy.sample_lines("ov", 30))
    return lambda **options: satzbau.posterior(
        toy.vo, corpus, against=toy.ov, restarts=2, folds=2, details=True, **options
    ).to_dict()


def test_result_is_independent_of_job_count(run_comparison):
    assert run_comparison(jobs=2) == run_comparison(jobs=1)


def test_dask_result_equals_serial_result(run_comparison):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, **local) as cluster:
        assert run_comparison(scheduler=cluster.scheduler_address) == run_comparison(jobs=1)
        assert cluster.scheduler.n_tasks > 0


def test_worker_error_keeps_location_and_code(write):
    broken = write("broken.cfg", "S -> 'a'\nS 'b'")
    with pytest.raises(satzbau.InputError, match=r"broken\.cfg:2") as remote:
        run_tasks(satzbau.load_grammar, [(broken,), (broken,)], jobs=2)
    with pytest.raises(satzbau.InputError) as local:
        satzbau.load_grammar(broken)
    assert vars(remote.value) == vars(local.value)


def test_killed_worker_raises_input_error():
    with pytest.raises(satzbau.InputError) as raised:
        run_tasks(os._exit, [(1,), (1,)], jobs=2)
    assert raised.value.code == "worker-killed"


@pytest.mark.parametrize("thread_count", [0, 1], ids=["forked", "spawned"])
def test_class_from_unguarded_main_module_runs_in_workers(thread_count):
    script = f"""if True:
        import os, threading, time
        for _ in range({thread_count}):
            threading.Thread(target=time.sleep, args=(600,), daemon=True).start()
        from satzbau.core.parallel import run_tasks
        class Learner:
            get_pid = staticmethod(lambda: os.getpid())
        pids = run_tasks(lambda learner: learner.get_pid(), [(Learner(),)] * 3, jobs=2)
        assert len(pids) == 3 and os.getpid() not in pids
    """
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked on Linux only")
def test_forked_workers_exit_when_parent_is_killed():
    script = """if True:
        import os, time
        from satzbau.core.parallel import run_tasks
        kill_parent = lambda task, done, total: done and os.kill(os.getpid(), 9)
        run_tasks(time.sleep, [(0,), (90,), (90,)], jobs=2, progress=kill_parent)
    """
    # The workers inherit the pipes, so `run` returns only after they have exited.
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert result.returncode == -signal.SIGKILL


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
@pytest.mark.parametrize("thread_count", [0, 1], ids=["forked", "spawned"])
def test_sigint_stops_workers_without_traceback(thread_count):
    script = f"""if True:
        import sys, threading, time
        for _ in range({thread_count}):
            threading.Thread(target=time.sleep, args=(600,), daemon=True).start()
        from satzbau.core.parallel import run_tasks
        try:
            report = lambda task, done, total: done and (time.sleep(0.3), print(flush=True))
            run_tasks(time.sleep, [(0,), *[(600,)] * 30], jobs=2, progress=report)
        except KeyboardInterrupt:
            sys.exit(130)
    """
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], start_new_session=True, **pipes) as child:
        child.stdout.readline()
        os.killpg(child.pid, signal.SIGINT)
        assert child.communicate(timeout=120)[1] == ""
    assert child.returncode == 130
