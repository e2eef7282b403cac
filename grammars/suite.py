"""Test suite files: the strings that a grammar must parse or reject, one item per line."""

import math
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from satzbau.core import InputError
from satzbau.core.grammars.grammar import Grammar, Origin
from satzbau.core.grammars.sources import format_path
from satzbau.core.textio import read_text

_STAR = "[*∗＊✗✘×❌⁎✱]\ufe0f?"
# An example's number, as in `(1) a.`, or a list's bullet. `1.` can also be an ordinal.
_LABEL = re.compile(
    rf"""(?: \( \d{{1,4}} [a-z]? ['’]* \) | \( [a-z] \) | \[ \d{{1,4}} [a-z]? \] ) \s*
       | (?: \d{{1,4}} [a-z]? \) | \d{{1,4}} [a-z] \. | [a-z] [.)] | [-•–] ) (?: \s+ | (?={_STAR}))
       | \d{{1,4}} \.? \s* (?={_STAR})
       | (?P<ordinal> \d{{1,4}} ) \. \s+""",
    re.VERBOSE,
)
_DIRECTIVE = re.compile(r"""%(include|exclude)\s+(?:["“„']([^"“”']+)["“”']|(\S+))\s*(?:#.*)?""")
_ITEM = re.compile(
    rf"""(?P<star_first> {_STAR} \s* (?= gap \s* : ))?
        (?P<gap> gap \s* : \s* )?
        (?: (?P<star> \?* {_STAR} (?: {_STAR} | \? )* )
          | [✓✔√]
          | (?P<count> \d{{1,4000}} (?:,\d{{3}})* | infinite | true | false )
            (?: \s+ : | : (?! \d | / ) )
        )?""",
    re.IGNORECASE | re.VERBOSE,
)
_COMMENT = re.compile(r"^[#%;].*|\s#(?!\S*/\S).*")
_KEYWORD_COUNTS = {"true": None, "false": 0, "infinite": math.inf}


class SuiteItem(NamedTuple):
    """One test case. `parses` is the expected parse count, or None for at least one."""

    tokens: tuple[str, ...]
    parses: int | float | None
    gap: bool
    """Whether the item is a known failure of the grammar."""
    origin: Origin
    less_probable: tuple[str, ...] | None = None
    """In an item `A > B`, the tokens of B."""
    is_inherited: bool = False

    def is_satisfied_by(self, parses: int | float) -> bool:
        """Return whether the actual count `parses` meets the expectation."""
        return parses > 0 if self.parses is None else parses == self.parses


def get_suite_path(grammar: Grammar) -> Path | None:
    """Return the path of a grammar's default suite. The file need not exist.

    Args:
        grammar: A grammar. The result is None if it was not loaded from a file.
    """
    return grammar.files[0].with_suffix(".suite") if grammar.files else None


def read_suite(path: Path, terminals: Collection[str] = ()) -> list[SuiteItem]:
    """Parse a suite file, skipping comments, directives and blank lines.

    Args:
        path: The `.suite` file.
        terminals: The grammar's terminals, which are never read as a label or as `>`.
    """
    texts = ((line, _COMMENT.sub("", text).strip()) for _, line, text in _read_lines(path))
    origins = [Origin(format_path(path), line, text) for line, text in texts if text]
    numbers = [int(m["ordinal"]) for o in origins if (m := _LABEL.match(o.text)) and m["ordinal"]]
    # `3. Mai` is an ordinal, unless the file numbers its items in ascending order.
    is_numbered = numbers[:1] == [1] or (len(numbers) > 1 and numbers == sorted(numbers))
    return [_parse_item(origin, terminals, is_numbered) for origin in origins]


def read_suite_directives(path: Path) -> list[tuple[str, str, Origin]]:
    """Return the keyword, the file name and the origin of each `%include` and `%exclude`."""
    matches = ((_DIRECTIVE.fullmatch(origin.text), origin) for origin in _read_lines(path))
    return [(match[1], match[2] or match[3], origin) for match, origin in matches if match]


def _read_lines(path: Path) -> list[Origin]:
    label, lines = format_path(path), read_text(path).lstrip("\ufeff").split("\n")
    return [Origin(label, line, text.strip()) for line, text in enumerate(lines, 1)]


def _strip_labels(text: str, terminals: Collection[str], is_numbered: bool) -> str:
    """Remove the numbers and bullets that start `text`. `1.` needs `is_numbered`."""
    while (label := _LABEL.match(text)) and label[0].strip() not in terminals:
        if label["ordinal"] and not is_numbered:
            break
        text, is_numbered = text[label.end() :], False
    return text


def _parse_item(origin: Origin, terminals: Collection[str], is_numbered: bool) -> SuiteItem:
    def make_error(cause: str, remedy: str) -> InputError:
        path, line, text = origin
        return InputError(cause, remedy, code="suite-syntax", path=path, line=line, text=text)

    text = _strip_labels(origin.text, terminals, is_numbered)
    marks = _ITEM.match(text)
    assert marks
    rest = _strip_labels(text[marks.end() :].strip(), terminals, False)
    extra_marks = _ITEM.match(rest)
    # After a parse count, `10 : 30` can only be tokens.
    is_marked_twice = extra_marks and extra_marks[0] and not (marks["count"] and rest[0].isdigit())
    if is_marked_twice or (marks["star_first"] and marks["count"]):
        raise make_error("these marks cannot be combined", "Write gap: first, then * or N :")
    # `N :` without tokens tests the empty string, but any other bare mark is probably a typo.
    if not rest and not marks["count"]:
        raise make_error("this item is only a mark", "Write its words or tags after it.")
    count = (marks["count"] or "true").lower().replace(",", "")
    parses = _KEYWORD_COUNTS[count] if count in _KEYWORD_COUNTS else int(count)
    parses = 0 if marks["star"] or marks["star_first"] else parses
    tokens, less_probable = tuple(rest.split()), None
    if ">" in tokens and ">" not in terminals:
        index = tokens.index(">")
        second = re.sub(rf"^\?*{_STAR}|^\?+", "", " ".join(tokens[index + 1 :]))
        tokens, less_probable = tokens[:index], tuple(second.split())
        if parses is not None or not (tokens and less_probable) or ">" in less_probable:
            remedy = "Write two strings, the more probable one first and without a mark: A > B"
            raise make_error("this comparison cannot be read", remedy)
    if rest.startswith("?") and tokens[0] not in terminals and not tokens[0].startswith("?/"):
        remedy = "Star the item, remove the mark, or compare it with a better string: A > B"
        raise make_error("? does not say whether the item must parse", remedy)
    for token in (*tokens, *(less_probable or ())):
        if re.fullmatch(rf"\(?{_STAR}[^/]*|[^/]*{_STAR}\)?", token) and token not in terminals:
            raise make_error(f"{token} has a star inside the item", "Put one star at the start.")
    return SuiteItem(tokens, parses, bool(marks["gap"]), origin, less_probable)


def format_suite_item(
    words: Sequence[str], tags: Sequence[str], parses: bool = True, gap: bool = False
) -> str:
    """Return a suite line of word/TAG pairs, or of tags if the corpus has no words.

    Args:
        words: The words of the utterance.
        tags: One tag per word.
        parses: Whether the grammar must parse the item. If not, the item is starred.
        gap: Whether to mark the item as a known failure.
    """
    tokens = [
        tag if word == tag else f"{'_'.join(word.split()).lstrip('#%;*') or '_'}/{tag}"
        for word, tag in zip(words, tags, strict=True)
    ]
    return ("gap: " if gap else "") + ("" if parses else "* ") + " ".join(tokens)
