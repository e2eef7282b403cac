"""Expansion of `?`, `*`, `+` and parentheses into plain rules."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import groupby

from satzbau.core.grammars import limits
from satzbau.core.grammars.grammar import Symbol
from satzbau.core.grammars.syntax import Group, Item, Quantified, Source

type Rhs = tuple[Symbol, ...]
_LIMIT_REMEDY = "Move some of the optional parts or choices into a separate rule."


def format_items(items: list[Item]) -> str:
    """Return items as source text with normalised spacing."""
    return " ".join(map(_format_item, items))


def _format_item(item: Item) -> str:
    if isinstance(item, Quantified):
        return _format_item(item.item) + item.operator
    if isinstance(item, Group):
        return f"({' | '.join(map(format_items, item.alternatives))})"
    return item


class HelperNames(set[str]):
    """The helper names in use: `ADJA+` for the first such repetition, `ADJA+#2` for the second.

    They cannot collide with names in the source, which never contain `+`.
    """

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        super().__init__(reserved)
        self._collision_counts: Counter[str] = Counter()

    def allocate(self, operand: str) -> str:
        """Reserve and return a name for the repetition of `operand`."""
        name = f"{operand}+"
        while name in self:
            self._collision_counts[operand] += 1
            name = f"{operand}+#{self._collision_counts[operand] + 1}"
        self.add(name)
        return name


class Expander:
    """Expands the alternatives of one grammar and enforces the size limits."""

    def __init__(self, symbols: Mapping[str, Symbol], helpers: HelperNames) -> None:
        self.helpers = helpers
        self._symbols = symbols
        self._symbol_budget = limits.MAX_EXPANDED_SYMBOLS

    def expand(self, lhs: str, items: list[Item], source: Source) -> list[tuple[str, Rhs]]:
        """Return the (lhs, rhs) pairs of one alternative, followed by those of its helpers."""
        self._source = source
        self._helper_rules: list[tuple[str, Rhs]] = []
        return [(lhs, rhs) for rhs in self._expand_sequence(items)] + self._helper_rules

    def _expand_sequence(self, items: list[Item]) -> list[Rhs]:
        expansions: list[Rhs] = [()]
        position = next((item.position for item in items if not isinstance(item, str)), None)
        if position is None:
            return [tuple(self._symbols[str(item)] for item in items)]
        for is_plain, run in groupby(items, lambda item: isinstance(item, str)):
            if is_plain:
                expansions = self._concatenate(
                    expansions, self._expand_sequence(list(run)), position
                )
                continue
            for item in run:
                assert not isinstance(item, str)
                position = item.position
                expansions = self._concatenate(expansions, self._expand_item(item), position)
        return expansions

    def _expand_item(self, item: Item) -> list[Rhs]:
        if isinstance(item, str):
            return [(self._symbols[item],)]
        if isinstance(item, Group):
            expansions = (
                rhs for items in item.alternatives for rhs in self._expand_sequence(items)
            )
            return list(dict.fromkeys(expansions))
        if item.operator == "?":
            return [*self._expand_item(item.item), ()]
        helper = self._create_helper(item)
        return [(helper,)] if item.operator == "+" else [(helper,), ()]

    def _create_helper(self, item: Quantified) -> Symbol:
        base_cases = self._expand_item(item.item)
        if () in base_cases:
            cause = "the repeated part can be empty, so the repetition is infinitely ambiguous"
            remedy = "Require at least one symbol: write A* for (A?)*, and (A | B)* for (A? B?)*."
            raise self._source.make_error(item.position, cause, remedy)
        helper = Symbol(self.helpers.allocate(_format_item(item.item)), False)
        recursive_cases = self._concatenate([(helper,)], base_cases, item.position)
        self._helper_rules += [(helper.name, rhs) for rhs in base_cases + recursive_cases]
        return helper

    def _concatenate(self, prefixes: list[Rhs], suffixes: list[Rhs], position: int) -> list[Rhs]:
        """Return each prefix followed by each suffix. Check the limits before allocating."""
        self._symbol_budget -= sum(map(len, prefixes)) * len(suffixes)
        self._symbol_budget -= sum(map(len, suffixes)) * len(prefixes)
        if len(prefixes) * len(suffixes) > (limit := limits.MAX_RULES_PER_ALTERNATIVE):
            cause = f"this alternative expands to more plain rules than the limit of {limit:,}"
        elif self._symbol_budget < 0:
            limit = limits.MAX_EXPANDED_SYMBOLS
            cause = f"the shorthand up to here expands to more symbols than the limit of {limit:,}"
        else:
            return list(dict.fromkeys(left + right for left in prefixes for right in suffixes))
        raise self._source.make_error(position, cause, _LIMIT_REMEDY, "limit-exceeded")
