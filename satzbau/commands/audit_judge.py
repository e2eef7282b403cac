"""`audit judge`: ask a sheet's unanswered questions interactively."""

import os
from collections.abc import Callable
from pathlib import Path

from rich.cells import cell_len, set_cell_size

from satzbau.audit.cells import format_utterance
from satzbau.audit.questions import ANSWERS, JUDGE_COMMANDS, get_questions, normalise_answer
from satzbau.audit.row_key import Item
from satzbau.audit.sheet import Row, Sheet
from satzbau.core import InputError
from satzbau.results.audit import AuditJudgeResult, AuditPrompt

_GLOSS_WIDTH = 78


def audit_judge(
    sheet: str | Path, *, row: int | None = None, ask: Callable[[AuditPrompt], str] = input
) -> AuditJudgeResult:
    """Ask a sheet's open questions, and save the sheet after every answer.

    Args:
        sheet: A file from `audit_sample`. Its other columns and its order are kept.
        row: Start at the row with this number, even if it is answered.
        ask: Shows a prompt and returns `y`, `n`, `b` (back), `s` (skip the row) or `q` (quit).
            Any other reply repeats the question.
    """
    document = Sheet(Path(sheet))
    if not os.access(document.path, os.W_OK):
        cause = "this sheet is read-only"
        raise InputError(cause, "Judge a copy of it.", code="unwritable-file", path=document.path)
    cursor, answered_steps = _Cursor(document, row), set()
    while cursor.position < len(cursor.steps):
        current, question = cursor.steps[cursor.position]
        try:
            reply = normalise_answer(ask(_build_prompt(document, current, question)))
        except EOFError, KeyboardInterrupt:
            break
        command, answer = JUDGE_COMMANDS.get(reply, reply), ANSWERS.get(reply)
        if command == "quit":
            break
        if command == "back":
            cursor.move_back()
        elif command == "skip":
            cursor.skip_row()
        elif answer is not None:
            document.save_answer(current, question, answer)
            answered_steps.add(cursor.position)
            cursor.advance()
    counts = len(document.rows), _count_unanswered(document), len(answered_steps)
    return AuditJudgeResult(document.path, *counts, tuple(document.notes))


class _Cursor:
    """A position in the questions. Advancing skips answered ones, except after moving back."""

    def __init__(self, sheet: Sheet, first_row: int | None) -> None:
        self.steps = [(row, question) for row in sheet.rows for question in get_questions(row.item)]
        self.position = self._furthest = -1
        if first_row is not None:
            row_steps = [i for i, (row, _) in enumerate(self.steps) if row.item.row == first_row]
            if not row_steps:
                cause = f"this sheet has no row {first_row}"
                raise InputError(cause, code="out-of-range", path=sheet.path)
            self.position, self._furthest = row_steps[0] - 1, row_steps[-1]
        self.advance()

    def advance(self) -> None:
        self.position += 1
        while self._furthest < self.position < len(self.steps) and not self._is_open():
            self.position += 1
        self._furthest = max(self._furthest, self.position)

    def move_back(self) -> None:
        self.position = max(self.position - 1, 0)

    def skip_row(self) -> None:
        row, _ = self.steps[self.position]
        while self.position < len(self.steps) and self.steps[self.position][0] is row:
            self.advance()

    def _is_open(self) -> bool:
        row, question = self.steps[self.position]
        return question in row.open_questions


def _count_unanswered(sheet: Sheet) -> int:
    return sum(bool(row.open_questions) for row in sheet.rows)


def _build_prompt(sheet: Sheet, row: Row, question: str) -> AuditPrompt:
    item, unanswered = row.item, _count_unanswered(sheet)
    return AuditPrompt(
        heading=f"{sheet.path.name}, row {item.row} of {item.rows}; {unanswered} remaining",
        utterance=format_utterance(item) if item.has_words else "",
        transcript=item.transcript if item.has_words else "",
        gloss=_format_gloss(item),
        questions=tuple(get_questions(item)),
        question=question,
        answers=row.answers,
    )


def _format_gloss(item: Item) -> str:
    """Align each word above its tag, wrapping at `_GLOSS_WIDTH` terminal cells."""
    tiers = (item.words, item.tags) if item.has_words else (item.tags,)
    paragraphs = [[""] * len(tiers)]
    for column in zip(*tiers, strict=True):
        width = max(map(cell_len, column))
        if paragraphs[-1][0] and cell_len(paragraphs[-1][0]) + width > _GLOSS_WIDTH:
            paragraphs.append([""] * len(tiers))
        for tier, text in enumerate(column):
            paragraphs[-1][tier] += set_cell_size(text, width + 2)
    return "\n\n".join("\n".join(map(str.rstrip, lines)) for lines in paragraphs)
