"""Inside weights, Viterbi scores and parse counts: one bottom-up sweep in three semirings."""

from collections.abc import Callable, Iterator
from copy import copy
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from satzbau.core.arrays import Floats, Ints, Mask, sum_by_bin
from satzbau.core.pcfg.engine import Backpointer, OutsidePass, StringWeigher, TreeSearch
from satzbau.core.pcfg.equations import Equations, TermCounter
from satzbau.core.pcfg.packed.layout import Layout
from satzbau.core.pcfg.packed.pruning import Edges

type _Values = NDArray[Any]
type _Solver = Callable[[Equations, _Values], _Values]


class PackedEngine:
    """An `Engine` over a packed forest. Inside values are logarithms, so they cannot underflow."""

    def __init__(self, edges: Edges, no_rule: int) -> None:
        self._layout, self._rule_count = Layout(edges, no_rule), no_rule + 1
        self.cost_per_iteration = len(edges.rule)

    def take(self, strings: Ints) -> PackedEngine:
        engine = copy(self)
        engine._layout = self._layout.take(strings)
        share = len(engine._layout.rule) / len(self._layout.rule)
        engine.cost_per_iteration = round(share * self.cost_per_iteration)
        return engine

    def find_used_rules(self) -> Mask:
        return np.bincount(self._layout.rule, minlength=self._rule_count) > 0

    def compute_inside(self, log_weights: Floats) -> tuple[Floats, OutsidePass]:
        layout, counters = self._layout, dict[Equations, TermCounter]()

        def solve(cycle: Equations, terms: Floats) -> Floats:
            solution, counters[cycle] = cycle.solve(terms)
            return solution

        values = self._sweep(log_weights, np.add, np.logaddexp, solve)

        def run_outside(string_weights: Floats) -> Floats:
            """Propagate expected counts top-down, dividing a sum's count among its edges."""
            counts = sum_by_bin(layout.roots, string_weights, len(values))
            totals = values[layout.sum_slots]
            totals[totals == -np.inf] = 0.0
            counts[layout.summed] = np.exp(values[layout.summed] - totals)
            for edges, left, paired, right, summed, parent, sums, _, cycle in layout.steps[::-1]:
                if cycle:
                    counts[summed] = counters[cycle](np.append(0.0, counts[sums]))
                elif len(parent):
                    counts[summed] *= counts[parent]
                np.add.at(counts, left, counts[edges].copy())
                np.add.at(counts, right, counts[paired].copy())
            return sum_by_bin(layout.rule, counts, self._rule_count)

        return values[layout.roots], run_outside

    def compute_expectation(
        self, log_weights: Floats, weigh: StringWeigher
    ) -> tuple[Floats, Floats]:
        values, run_outside = self.compute_inside(log_weights)
        weights = weigh(np.arange(len(values)), values)
        return values, run_outside(np.where(values > -np.inf, weights, 0.0))

    def compute_maxima(self, scores: Floats) -> Floats:
        return self._sweep(scores, np.add, np.maximum, Equations.compute_maxima)[self._layout.roots]

    def count_parses(self) -> list[int]:
        ones = np.ones(self._rule_count, object)
        counts = self._sweep(ones, np.multiply, np.add, lambda e, _: np.ones(e.size, object))
        return counts[self._layout.roots].tolist()

    def iter_searches(
        self, scores: Floats, strings: Ints, k: int
    ) -> Iterator[tuple[int, TreeSearch]]:
        layout = self._layout
        best = self._sweep(scores, np.add, np.maximum, Equations.compute_maxima).data
        rule, left, right = layout.rule.data, layout.left.data, layout.right.data
        slots = np.arange(len(layout.rule))
        edge_counts = np.bincount(layout.sum_slots, minlength=len(slots)).data
        first = layout.sum_slots.searchsorted(slots).data
        summed = layout.summed.data

        def get_backpointers(slot: int) -> list[Backpointer]:
            if not edge_counts[slot]:
                return [(best[slot], rule[slot], left[slot], right[slot])]
            edges = summed[first[slot] : first[slot] + edge_counts[slot]]
            backpointers = [(best[i], rule[i], left[i], right[i]) for i in edges]
            return sorted(backpointers, key=itemgetter(0), reverse=True)[:k]

        searches = (TreeSearch(root, get_backpointers) for root in layout.roots[strings].tolist())
        return zip(strings.tolist(), searches, strict=True)

    def _sweep(self, weights: _Values, times: np.ufunc, plus: np.ufunc, solve: _Solver) -> _Values:
        """Return the values [slot]. The last entry of `weights` must be the unit of `times`."""
        values = weights[self._layout.rule]
        for edges, left, paired, right, summed, _, sums, starts, cycle in self._layout.steps:
            times(products := values[edges], values[left], products)
            times(pairs := values[paired], values[right], pairs)
            if cycle:
                solution = solve(cycle, products)
                values[sums] = solution[1:]
                times(products, times(solution[cycle.left], solution[cycle.right]), products)
            elif len(starts):
                plus.reduceat(values[summed], starts, out=values[sums])
        return values
