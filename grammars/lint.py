"""Warnings about valid notation that means something else in textbooks and in other tools."""

import re
from collections.abc import Iterator

from satzbau.core.grammars.grammar import Fault, Origin
from satzbau.core.grammars.shorthand import format_items
from satzbau.core.grammars.syntax import Alternative, Group, Quantified, Source, walk_items

_BAR_ON_NEXT_LINE = re.compile(r"(?:#.*+|\n\s*+)++\|")
_PLUS_BETWEEN_SYMBOLS = re.compile(r"""(?<=\s)\+ +[\w('"]""")


def find_lint_warnings(alternative: Alternative, source: Source, origin: Origin) -> Iterator[Fault]:
    """Yield the warnings about one alternative, located at `origin`."""
    lhs, items = alternative.lhs, list(walk_items(alternative.items))
    if not items and _BAR_ON_NEXT_LINE.match(source.text, alternative.opener.end_pos):
        cause = f"{lhs} can be empty, as nothing stands before the next line's |."
        remedy = f"If that is meant, write `{lhs} ->` as a rule of its own."
        yield Fault.from_origin(origin, "empty", f"{cause} {remedy}")
    operand_ids = {id(item.item) for item in items if isinstance(item, Quantified)}
    for item in items:
        if isinstance(item, Group) and len(item.alternatives) == 1 and id(item) not in operand_ids:
            text = format_items([item])
            message = f"{text} is not optional: parentheses only group. Write {text}? or drop them."
            yield Fault.from_origin(origin, "parentheses", message)
        if isinstance(item, Quantified) and _PLUS_BETWEEN_SYMBOLS.match(source.text, item.position):
            remedy = f"Drop it, or write {format_items([item])}."
            yield Fault.from_origin(
                origin, "plus", f"+ does not join symbols, it repeats one. {remedy}"
            )
