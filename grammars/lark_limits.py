"""Size checks for `.lark` files. lark has none, and some short files exhaust its memory."""

import math
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from lark import Tree

from satzbau.core.grammars import limits
from satzbau.core.grammars.syntax import Source

_DEFINITION = re.compile(
    r"^[ \t]*(?:%(?:extend|override)\s+)?(_?[A-Z]\w*)[-.\d \t]*:(.*(?:\n\s*+(?:\||//|#).*)*)", re.M
)
_ATOM = re.compile(r"""(?://|#).*|("(?:\\.|[^"\\])*"|/(?:\\.|[^/\\])+/|_?[A-Z]\w*)""")
LIMIT_REMEDY = "Move its parts into separate rules."


def check_terminal_sizes(source: Source) -> None:
    """Raise `limit-exceeded` from the source text, as lark inlines terminals while loading."""
    definitions = list(_DEFINITION.finditer(source.text))
    atoms: dict[str, list[str]] = {}
    for definition in definitions:
        atoms.setdefault(definition[1], []).extend(filter(None, _ATOM.findall(definition[2])))

    @cache
    def count_atoms(name: str) -> int:
        # A recursive reference counts as one atom; lark reports the recursion.
        return sum(map(count_atoms, atoms.pop(name, ()))) or 1

    total, limit = 0, limits.MAX_LARK_TERMINAL_ATOMS
    for definition in definitions:
        total += count_atoms(definition[1])
        if total > limit:
            cause = f"the terminals up to here have more elements than the limit of {limit:,}"
            raise source.make_error(definition.start(1), cause, LIMIT_REMEDY, "limit-exceeded")


def find_oversized_rules(definitions: Any) -> Iterator[tuple[str, str]]:
    """Yield the name and the error cause of each rule that is too large to compile."""
    for name, parameters, tree, _ in definitions.rule_defs:
        if max(_count_expansions(tree), default=0) > (
            limit := limits.MAX_LARK_RULES_PER_ALTERNATIVE
        ):
            yield name, f"{name} expands to more plain rules than the limit of {limit:,}"
        uses = tree.find_data("template_usage") if parameters else ()
        if any(len(list(use.find_data("template_usage"))) > 1 for use in uses):
            yield name, f"the template {name} nests templates, which may not terminate"


def _count_expansions(tree: Tree[Any]) -> Iterator[float]:
    """Yield the number of plain rules that each sequence and repetition in `tree` expands to."""
    counts: dict[int, float] = {}
    for node in tree.iter_subtrees():
        factors = [counts[id(child)] for child in node.children if isinstance(child, Tree)]
        count = sum(factors) if node.data == "expansions" else math.prod(factors)
        if node.data == "maybe":
            count += 1
        elif node.data == "expr":
            operator, *bounds = map(str, node.children[1:])
            if bounds:
                if int(bounds[-1]) < 50:  # From 50 on, lark builds a repetition from helper rules.
                    count = sum(count**n for n in range(int(bounds[0]), int(bounds[-1]) + 1))
            else:
                count = {"?": count + 1, "*": 2, "+": 1}[operator]
        counts[id(node)] = min(count, limits.MAX_LARK_RULES_PER_ALTERNATIVE + 1)
        if node.data != "expansions":
            yield count
