"""The three audit questions, and the accepted spellings of an answer."""

import re
from typing import NamedTuple

from satzbau.audit.row_key import Item

QUESTIONS = {
    "grammatical": "Is the utterance grammatical?",
    "tagged_correctly": "Is it tagged correctly?",
    "tags_possible": "Could the tag string be a grammatical sentence?",
}
"""Question texts, keyed by column heading."""
CROSSES = ("x", "×")

_YES = ("y", "yes", "j", "ja", "1", "true", "wahr", "✓", "✔", *CROSSES)
_NO = ("n", "no", "nein", "0", "false", "falsch")
_BLANK = ("", "na", "n/a", "#n/a", "#nv", "nan", "null", "none")
ANSWERS = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False) | dict.fromkeys(_BLANK)
"""Answer values, keyed by the result of `normalise_answer`."""


class Answers(NamedTuple):
    """The answers of one row; None means unanswered."""

    grammatical: bool | None
    tagged_correctly: bool | None
    tags_possible: bool | None


def normalise_answer(cell: str) -> str:
    """Lower-case `cell`, and strip a leading apostrophe and trailing zero decimals."""
    return re.sub(r"(?<=\d)[.,]0+$", "", cell.strip().lstrip("'").lower())


def get_questions(item: Item) -> list[str]:
    """Return the applicable questions: only `tags_possible` for an item without words."""
    return list(QUESTIONS) if item.has_words else ["tags_possible"]


JUDGE_COMMANDS = {"b": "back", "s": "skip", "q": "quit"}
