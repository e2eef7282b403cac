"""The engine for a flat grammar, which lists its strings. Parsing is a dictionary lookup.

A chart would have one symbol per prefix of a rule, so its cost is quadratic in the corpus size.
"""

from collections.abc import Iterator
from operator import itemgetter

import numpy as np

from satzbau.core.arrays import Floats, Ints, Mask, sum_by_bin
from satzbau.core.grammars import Grammar, Symbol
from satzbau.core.pcfg.engine import OutsidePass, StringWeigher, TreeSearch
from satzbau.core.pcfg.strings import Strings


def is_flat(grammar: Grammar) -> bool:
    """Return whether every rule rewrites the start symbol as one or more terminals."""
    is_terminal = itemgetter(1)
    return all(
        rule.lhs == grammar.start and rule.rhs and all(map(is_terminal, rule.rhs))
        for rule in grammar.rules
    )


def look_up_rules(grammar: Grammar, strings: Strings) -> Ints:
    """Return the index of the rule of a flat `grammar` that derives each string, or -1."""
    indices = {rule.rhs: index for index, rule in enumerate(grammar.rules)}
    terminals = [Symbol(name, True) for name in strings.symbols]
    items, offsets = tuple(map(terminals.__getitem__, strings.tokens.tolist())), strings.offsets
    spans = map(slice, offsets[:-1].tolist(), offsets[1:].tolist(), strict=True)
    return np.fromiter((indices.get(items[span], -1) for span in spans), np.intp, len(strings))


class FlatEngine:
    """An `Engine` in which string i has one parse, by the rule `rules[i]`."""

    def __init__(self, rules: Ints, no_rule: int) -> None:
        self._rules, self._rule_count = rules, no_rule + 1
        self.cost_per_iteration = len(rules)

    def take(self, strings: Ints) -> FlatEngine:
        return FlatEngine(self._rules[strings], self._rule_count - 1)

    def find_used_rules(self) -> Mask:
        return np.bincount(self._rules, minlength=self._rule_count) > 0

    def compute_inside(self, log_weights: Floats) -> tuple[Floats, OutsidePass]:
        return log_weights[self._rules], lambda w: sum_by_bin(self._rules, w, self._rule_count)

    def compute_expectation(
        self, log_weights: Floats, weigh: StringWeigher
    ) -> tuple[Floats, Floats]:
        values, run_outside = self.compute_inside(log_weights)
        weights = weigh(np.arange(len(values)), values)
        return values, run_outside(np.where(values > -np.inf, weights, 0.0))

    def compute_maxima(self, scores: Floats) -> Floats:
        return scores[self._rules]

    def count_parses(self) -> list[int]:
        return [1] * len(self._rules)

    def iter_searches(
        self, scores: Floats, strings: Ints, k: int
    ) -> Iterator[tuple[int, TreeSearch]]:
        for index, rule in zip(strings.tolist(), self._rules[strings].tolist(), strict=True):
            yield index, TreeSearch(rule, lambda rule: [(scores[rule], rule, None, None)])
