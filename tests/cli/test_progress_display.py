"""Long work reports the time left, also from worker processes and into a log."""

import sys
import time

import pytest

from satzbau.cli import progress_display
from satzbau.core.parallel import report_subtask, run_tasks


def test_time_left_follows_the_speed_of_the_current_task():
    estimate = progress_display.TimeEstimator().estimate_seconds
    assert estimate("Reading", 0, 100, now=0) is None
    assert estimate("Reading", 25, 100, now=10) == 30
    assert estimate("Tagging", 10, 50, now=40) is None
    assert estimate("Tagging", 30, 50, now=44) == 4


def test_log_gets_a_line_every_half_minute(monkeypatch, capsys):
    clock = [0]
    monkeypatch.setattr(progress_display.time, "monotonic", lambda: clock[0])
    with progress_display.show_progress() as progress:
        for clock[0] in range(70):
            progress("Training", clock[0], 100)
    assert capsys.readouterr().err.splitlines() == [
        "Training: 30 of 100, about 0:01:10 left",
        "Training: 60 of 100, about 0:00:40 left",
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="only forked workers report")
@pytest.mark.parametrize("jobs", [1, 2])
def test_reports_from_inside_a_task_arrive(jobs, tmp_path, monkeypatch):
    monkeypatch.setattr("threading.active_count", lambda: 1)

    def wait_for_receipt():
        report_subtask("Scoring ä", 3, 7)
        deadline = time.monotonic() + 30
        while not (tmp_path / "received").exists() and time.monotonic() < deadline:
            time.sleep(0.01)

    def receive_report(*report):
        if report == ("Scoring ä", 3, 7):
            (tmp_path / "received").touch()

    run_tasks(wait_for_receipt, [(), ()], jobs=jobs, progress=receive_report)
    assert (tmp_path / "received").exists()
