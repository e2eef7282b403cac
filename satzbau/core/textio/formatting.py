"""Formatting of counts, locations and tokens for display."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import takewhile
from pathlib import PurePath
from typing import Literal

type ParseCount = int | Literal["infinite"]
_MIN_SCIENTIFIC_COUNT = 10**30
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def format_count(count: int, noun: str) -> str:
    """Format `count` with `noun`, pluralised as needed: `1 rule`, `1,200 rules`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def to_parse_count(count: int | float) -> ParseCount:
    """Convert `count` to an int, or to "infinite", which JSON can represent."""
    return "infinite" if count == math.inf else int(count)


def format_parse_count(parses: ParseCount) -> str:
    """Format the parse count `parses`, in scientific notation if it is very large."""
    if parses == "infinite":
        return "infinitely many parses"
    if parses < _MIN_SCIENTIFIC_COUNT:
        return format_count(parses, "parse")
    # Decimal formats integers that exceed the limits of str and float.
    return f"{Decimal(parses):.3e} parses"


def format_tagged_tokens(words: Sequence[str], tags: Sequence[str]) -> list[str]:
    """Pair `words` with `tags` as in `du/PPER`; a word that equals its tag is written once."""
    return [word if word == tag else f"{word}/{tag}" for word, tag in zip(words, tags, strict=True)]


def format_location(path: str, line: int) -> str:
    """Format `path` and `line` as `name:line`, or return "" if `path` is empty."""
    return f"{PurePath(path).name}:{line}" if path else ""


def get_common_directory(names: Sequence[str]) -> str:
    """Return the longest prefix of all `names` that ends in a slash, or ""."""
    levels = map(set, zip(*(name.split("/")[:-1] for name in names), strict=False))
    return "".join(f"{part}/" for (part,) in takewhile(lambda parts: len(parts) == 1, levels))


def format_truncation_note(total: int, shown_count: int, table: str) -> str:
    """Return the footer of `table` if it shows only `shown_count` of `total` rows, else ""."""
    if total <= shown_count:
        return ""
    return f"… and {total - shown_count:,} more. Raise --show, or print all with --table {table}."


def join_names(names: Sequence[str]) -> str:
    """Join the non-empty sequence `names` as in `a, b and c`."""
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def escape_json_controls(text: str) -> str:
    """Escape, in the JSON `text`, the characters that `replace_control_characters` replaces."""
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def replace_control_characters(text: str) -> str:
    """Replace control characters, bidirectional overrides and lone surrogates with U+FFFD."""
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text)
