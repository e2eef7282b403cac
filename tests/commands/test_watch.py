"""Tests of the `watch` command."""

import json
import signal
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import pytest

import satzbau

GRAMMAR_A, GRAMMAR_AB = "S -> 'a'\n", "S -> 'a' | 'b'\n"


@pytest.fixture
def corpus(write):
    return write("c.tags", "a\nb\nb\nc\nc\nc\n")


@pytest.fixture
def watch():
    """Return `satzbau.watch` with a 60 s timeout, so that a missed save fails the test."""
    stop = threading.Event()
    timer = threading.Timer(60, stop.set)
    timer.start()
    yield lambda *arguments, **options: satzbau.watch(*arguments, stop=stop, **options)
    timer.cancel()


def wait_for_event(updates, event):
    return next(update for update in updates if update.event == event)


def overwrite_file(path, text):
    path.write_text(text)


def replace_by_rename(path, text):
    path.with_suffix(".tmp").write_text(text)
    path.with_suffix(".tmp").replace(path)


def truncate_and_write(path, text):
    path.write_text("")
    threading.Timer(0.1, path.write_text, [text]).start()


def back_up_and_write(path, text):
    path.replace(path.with_suffix(".bak"))
    threading.Timer(0.1, path.write_text, [text]).start()


@pytest.mark.parametrize(
    "save", [overwrite_file, replace_by_rename, truncate_and_write, back_up_and_write]
)
def test_each_save_method_yields_one_update(write, watch, corpus, save):
    path = write("g.cfg", GRAMMAR_A)
    updates = watch(path, corpus)
    for text, gained, lost in [(GRAMMAR_AB, 2, 0), (GRAMMAR_A, 0, 2)]:
        wait_for_event(updates, "advice")
        threading.Timer(0.05, save, [path, text]).start()
        update = next(updates)
        assert (update.event, update.gained, update.lost) == ("coverage", gained, lost)


def test_new_save_cancels_pending_scores_and_advice(write, watch, corpus, capsys):
    path = write("g.cfg", GRAMMAR_A)
    updates = watch(path, corpus)
    assert next(updates).parsed == 1
    path.write_text(GRAMMAR_AB)
    update, scores, advice = next(updates), next(updates), next(updates)
    assert (update.save, update.rules_added) == (1, ["S -> 'b'"])
    assert (scores.old.parsed, scores.new.parsed) == (1, 3)
    assert (advice.proposal.rule, advice.proposal.gained) == ("S -> 'c'", 3)
    assert capsys.readouterr() == ("", "")


def test_grammar_without_file_raises(write, corpus):
    grammar = replace(satzbau.load_grammar(write("g.cfg", GRAMMAR_A)), files=())
    with pytest.raises(satzbau.InputError) as error:
        satzbau.watch(grammar, corpus)
    assert error.value.code == "invalid-argument"


def test_save_without_rule_change_keeps_score_baseline(write, watch, corpus):
    path = write("g.cfg", GRAMMAR_A)
    updates = watch(path, corpus)
    for text in (GRAMMAR_AB, GRAMMAR_AB + "# a comment"):
        next(updates)
        path.write_text(text)
    assert next(updates).rules_added == []
    assert next(updates).old.parsed == 1


def test_save_after_error_is_compared_with_last_valid_save(write, watch, corpus):
    path = write("g.cfg", GRAMMAR_A)
    updates = watch(path, corpus)
    next(updates)
    path.write_text(GRAMMAR_A + "S -> ('b'\n")
    failed = next(updates)
    assert (failed.event, failed.line) == ("error", 2)
    path.write_text(GRAMMAR_AB)
    assert next(updates).gained == 2


def test_includes_and_suite_created_later_are_watched(write, watch, corpus):
    path = write("g.cfg", GRAMMAR_A)
    updates = watch(path, corpus)
    next(updates)
    path.write_text(GRAMMAR_A + '%include "parts/more.cfg"\n')
    assert next(updates).event == "error"
    write("parts/more.cfg", "S -> 'b'")
    assert next(updates).gained == 2
    write("parts/more.cfg", "S -> 'c' | 'b'")
    assert next(updates).gained == 3
    write("g.suite", "* c")
    assert next(updates).check.failed == 1


def test_saved_correction_retags_corpus(write, watch):
    corpus, corrections = (
        write("c.txt", "der Ball rollt\nder Hund bellt\n"),
        write("corrections.txt", "# none\n"),
    )
    grammar = write("g.cfg", "S -> 'ART' 'NE' 'VVFIN'")
    updates = watch(grammar, corpus, preparation=satzbau.Preparation(corrections=corrections))
    assert next(updates).parsed == 0
    corrections.write_text("Ball -> NE\n")
    update = next(updates)
    assert update.gained_examples == [(1, "der/ART Ball/NE rollt/VVFIN")]
    assert next(updates).old is None


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_cli_prints_json_lines_and_exits_130_on_sigint(write, corpus):
    script = Path(__file__).parents[2] / "cli.py"
    command = [sys.executable, script, "watch", write("g.cfg", GRAMMAR_A), "-c", corpus, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            events = [json.loads(process.stdout.readline())["event"] for _ in range(3)]
            process.send_signal(signal.SIGINT)
            _, stderr = process.communicate(timeout=30)
        finally:
            process.kill()
    assert events == ["coverage", "scores", "advice"]
    assert process.returncode == 130
    assert b"Traceback" not in stderr
