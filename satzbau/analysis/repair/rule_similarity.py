"""Recognition of the rules that are a small change to an existing rule.

A small change inserts, deletes or replaces one rhs symbol, or swaps two adjacent ones. It has a
*precedent* if two existing rules differ in the same way: the symbol is optional elsewhere, or the
two symbols alternate elsewhere. A swap, and a terminal that no rule has, need no precedent.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from satzbau.core.arrays import Ints, Mask
from satzbau.core.grammars import Grammar, Rule, Symbol

_WILDCARD = -1

type _Context = tuple[str, tuple[Symbol, ...], tuple[Symbol, ...]]
"""An lhs, and the rhs symbols before and after a slot."""


class SmallChange(NamedTuple):
    base: Rule
    has_precedent: bool


class ChangeClassifier:
    """Finds the existing rule that a new rule changes. `is_used` has shape (rules,)."""

    def __init__(self, grammar: Grammar, is_used: Mask) -> None:
        self._is_used = dict(zip(grammar.rules, is_used.tolist(), strict=True))
        self._rules = {rule: rule for rule in grammar.rules if rule.lhs not in grammar.helpers}
        self._fillers = defaultdict[_Context, dict[Symbol | None, Rule]](dict)
        self._contexts = defaultdict[Symbol | None, set[_Context]](set)
        for rule in self._rules:
            for context, filler in _iter_slots(rule):
                self._fillers[context][filler] = rule
                self._contexts[filler].add(context)
        self._terminals = frozenset(grammar.terminals)

    def classify_rule(self, rule: Rule) -> SmallChange | None:
        """Return the best way to derive `rule`. An unused rule lends it no precedent."""
        changes = (
            SmallChange(base, has_precedent and self._is_used[base])
            for base, has_precedent in self._iter_changes(rule)
        )
        return max(changes, key=lambda change: change.has_precedent, default=None)

    def _iter_changes(self, rule: Rule) -> Iterator[tuple[Rule, bool]]:
        for context, new in _iter_slots(rule):
            is_unknown = new is not None and new.terminal and new.name not in self._terminals
            for old, base in self._fillers.get(context, {}).items():
                has_precedent = is_unknown or not self._contexts[old].isdisjoint(
                    self._contexts[new]
                )
                # Without a precedent, a rule that keeps no symbol of `base` is unrelated to it.
                if has_precedent or any(context[1:]):
                    yield base, has_precedent
        for i in range(len(rule.rhs) - 1):
            swapped = (*rule.rhs[:i], rule.rhs[i + 1], rule.rhs[i], *rule.rhs[i + 2 :])
            if original := self._rules.get(Rule(rule.lhs, swapped)):
                yield original, True


def _iter_slots(rule: Rule) -> Iterator[tuple[_Context, Symbol | None]]:
    """Yield each rhs symbol with its context, and then None for each gap between symbols."""
    lhs, rhs = rule.lhs, rule.rhs
    yield from (((lhs, rhs[:i], rhs[i + 1 :]), symbol) for i, symbol in enumerate(rhs))
    yield from (((lhs, rhs[:i], rhs[i:]), None) for i in range(len(rhs) + 1))


class ChangeIndex:
    """A vectorised test for small changes to `rules`, with or without a precedent.

    A rule is a row of indices into `symbols`, lhs first, with up to `max_length` rhs symbols. The
    changes are stored as hashes of rows in which a wildcard stands for the new symbol.
    """

    def __init__(self, rules: Sequence[Rule], symbols: Sequence[Symbol], max_length: int) -> None:
        ids = {symbol: index for index, symbol in enumerate(symbols)}
        # A terminal that the corpus lacks gets an ID that no candidate has.
        rows = [[ids.get(symbol, len(ids)) for symbol, _ in rule.categories] for rule in rules]
        self._factors = np.random.default_rng(0).integers(1 << 62, size=max_length + 3) * 2 + 1
        sums = [
            self._compute_terms(changed).cumsum(axis=1)
            for width in range(1, max_length + 3)
            for changed in _iter_changed_rows(
                np.array([row for row in rows if len(row) == width], np.intp).reshape(-1, width)
            )
        ]
        self._hashes = np.unique(np.concatenate([part[:, -1] for part in sums]))
        self._prefix_hashes = np.unique(np.concatenate([part[:, :-1].ravel() for part in sums]))

    def mask_changes(self, rows: Ints) -> Mask:
        """Return which of `rows`, of shape (rules, 1 + rhs length), are small changes."""
        return np.isin(self._hash_variants(rows), self._hashes).any(axis=1)

    def mask_prefixes(self, rows: Ints) -> Mask:
        """Return which of `rows` become a small change if symbols are appended."""
        return np.isin(self._hash_variants(rows), self._prefix_hashes).any(axis=1)

    def _compute_terms(self, rows: Ints) -> Ints:
        """Return the nonzero terms whose sum, modulo 2⁶⁴, is a row's hash."""
        return (rows + 2) * self._factors[: rows.shape[1]]

    def _hash_variants(self, rows: Ints) -> Ints:
        """Hash each row as it is, and with a wildcard for each rhs symbol in turn."""
        terms = self._compute_terms(rows)
        hashes = terms.sum(axis=1, keepdims=True)
        wildcard_hashes = hashes - terms + self._compute_terms(np.full_like(rows, _WILDCARD))
        return np.hstack([hashes, wildcard_hashes[:, 1:]])


def _iter_changed_rows(rows: Ints) -> Iterator[Ints]:
    width = rows.shape[1]
    for column in range(1, width + 1):
        yield np.insert(rows, column, _WILDCARD, axis=1)
    for column in range(1, width):
        yield (shortened := np.delete(rows, column, axis=1))
        yield np.insert(shortened, column, _WILDCARD, axis=1)
        if column > 1:
            yield np.insert(shortened, column - 1, rows[:, column], axis=1)
