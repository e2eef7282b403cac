"""Tests of `audit judge`."""

import io
import os
import select
import subprocess
import sys
import time
from pathlib import Path

import pytest

import satzbau
from satzbau import InputError

CLI = Path(__file__).parents[2] / "cli.py"
TIMEOUT_SECONDS = 60


@pytest.fixture
def sheet(make_sheet):
    return make_sheet(["..."] * 2, ["..."] * 2)


def judge_with_keys(sheet, keys, **options):
    key_iterator = iter(keys)
    return satzbau.audit_judge(sheet, ask=lambda _: next(key_iterator, "q"), **options)


@pytest.mark.parametrize(
    ("keys", "answers"),
    [
        ("yjn?#n", "yyn n.. ... ..."),
        ("bbynqyy", "yn. ... ... ..."),
        ("yyyybbbnnnn", "ynn nn. ... ..."),
        ("ysnnnsy", "y.. nnn ... y.."),
        ("sbn", "..n ... ... ..."),
        ("yyyybbsn", "yyy n.. ... ..."),
    ],
)
def test_key_sequence_sets_answers(sheet, spreadsheet, keys, answers):
    judge_with_keys(sheet, keys)
    assert spreadsheet.read_answers(sheet) == answers.split()


def test_judge_resumes_at_unanswered_question_or_given_row(make_sheet, spreadsheet):
    sheet = make_sheet(["yyy", "y.y", "yyy", "yy."])
    result = judge_with_keys(sheet, "nnnnn")
    assert (result.given, result.unanswered) == (2, 0)
    judge_with_keys(sheet, "nnnnn", row=3)
    assert spreadsheet.read_answers(sheet) == ["yyy", "yny", "nnn", "yyn"]
    with pytest.raises(InputError, match="row 5", check=lambda error: error.code == "out-of-range"):
        judge_with_keys(sheet, "", row=5)


def test_prompt_aligns_words_above_tags(make_sheet):
    output = []
    sheet = make_sheet(["y.."], texts=["Kühe \x1b[2J da"])
    satzbau.audit_judge(sheet, ask=lambda prompt: output.append(str(prompt)) or "q")
    assert "\nP0    ADV" in output[0]
    assert "\n> Is it tagged correctly?\n" in output[0]
    assert "\x1b" not in output[0]
    assert "pars" not in output[0]


def test_saving_preserves_extra_columns_and_row_order(sheet, spreadsheet):
    header, *rows = spreadsheet.load(sheet)
    extra_cells = ['größer; "so"\r\nzwei Zeilen', "-1,5", "=1+1", ""]
    table = [[*header, "Notiz"], *([*c, n] for c, n in zip(rows[::-1], extra_cells, strict=True))]
    table[1][4] = "JA"
    spreadsheet.save(sheet, [["Titel"], *table], "cp1252", delimiter=";")
    judge_with_keys(sheet, "n")
    table[1][5], table[3][-1] = "n", "'=1+1"
    assert spreadsheet.load(sheet, ";") == [["Titel"], *table]


def test_concurrent_modification_is_not_overwritten(sheet, spreadsheet):
    def ask(prompt):
        if prompt.question == "tagged_correctly":
            spreadsheet.fill(sheet, ["y..", "nnn"])
        return "y"

    with pytest.raises(InputError, check=lambda error: error.code == "concurrent-modification"):
        satzbau.audit_judge(sheet, ask=ask)
    assert spreadsheet.read_answers(sheet) == ["y..", "nnn", "...", "..."]
    assert list(sheet.parent.iterdir()) == [sheet]


@pytest.mark.parametrize(
    ("piped", "code", "line", "answers"),
    [
        ("yes NO\r\njnn\n", None, None, "yny nn."),
        ("y\nnope\ny", "invalid-key", 2, "y.. ..."),
        ("", "no-terminal", None, "... ..."),
    ],
)
def test_keys_are_read_from_pipe(sheet, spreadsheet, cli, monkeypatch, piped, code, line, answers):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped.encode())))
    run = cli("audit", "judge", sheet)
    assert run.code == (2 if code else 0)
    assert (run.error_code, run.error and run.error.line) == (code, line)
    assert spreadsheet.read_answers(sheet)[:2] == answers.split()


def read_until(terminal, text):
    output, deadline = b"", time.monotonic() + TIMEOUT_SECONDS
    while text not in output:
        assert time.monotonic() < deadline, output
        if select.select([terminal], [], [], 0.1)[0]:
            output += os.read(terminal, 4096)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a Unix terminal")
@pytest.mark.parametrize("typed_ahead", [b"", b"n" * 12])
def test_sigkill_loses_no_answer(make_sheet, spreadsheet, typed_ahead):
    sheet = make_sheet(["..."] * 4, ["..."] * 4)
    master_fd, slave_fd = os.openpty()
    command = [sys.executable, CLI, "audit", "judge", sheet]
    with subprocess.Popen(command, stdin=slave_fd, stdout=slave_fd, stderr=slave_fd) as process:
        try:
            read_until(master_fd, b"row 1 of 8")
            # The input includes F5 and F2 (escape sequences with 1 and Q) and the left arrow.
            os.write(master_fd, b"yn\x1b[15~y\x1bOQyy\x1b[Dnnjjj" + typed_ahead)
            read_until(master_fd, b"row 4 of 8")
        finally:
            process.kill()
    os.close(master_fd)
    os.close(slave_fd)
    saved = "".join(spreadsheet.read_answers(sheet))
    assert saved.rstrip(".n") == "ynyynnyyy"
    assert judge_with_keys(sheet, "y" * 24).given == saved.count(".") >= 15 - len(typed_ahead)
