"""The dense engine, which processes strings in batches to bound memory use."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial

import numpy as np

from satzbau.core.arrays import Floats, Ints, Mask
from satzbau.core.pcfg.binarised import BinarisedGrammar
from satzbau.core.pcfg.dense.chart import Chart, get_tokens, split_into_batches
from satzbau.core.pcfg.dense.counting import ParseCounter
from satzbau.core.pcfg.dense.inside import WeightedGrammar, compute_inside
from satzbau.core.pcfg.dense.matrices import DenseGrammar
from satzbau.core.pcfg.dense.viterbi import ViterbiChart, ViterbiSemiring
from satzbau.core.pcfg.engine import OutsidePass, StringWeigher, TreeSearch
from satzbau.core.pcfg.strings import Strings

_MAX_THREADS = 4
_MAX_REUSED_BYTES = 31 << 20
# The grammar's arrays are rebuilt when less than this share of their rules still has a weight.
_MAX_KEPT_SHARE = 0.98


class DenseEngine:
    """An `Engine` that recomputes a chart of all spans and symbols in every pass."""

    def __init__(self, grammar: BinarisedGrammar, strings: Strings) -> None:
        # After freeing a block this large, glibc reuses the charts' memory instead of remapping it.
        np.empty(_MAX_REUSED_BYTES, np.uint8)
        self._dense, self._strings = DenseGrammar(grammar), strings
        self._grammar, self._reduced = grammar, self._dense
        self._lhs_rule_counts = np.bincount(grammar.lhs)[grammar.lhs]
        self._batches = list(split_into_batches(strings, self._dense))
        self.cost_per_iteration = int(grammar.estimate_dense_costs(strings.lengths).sum())

    def take(self, strings: Ints) -> DenseEngine:
        return DenseEngine(self._grammar, self._strings.take(strings))

    def find_used_rules(self) -> Mask:
        log_weights = np.append(-np.log(self._lhs_rule_counts + 1), 0.0)
        return self.compute_expectation(log_weights, lambda batch, _: np.ones(len(batch)))[1] > 0

    def compute_inside(self, log_weights: Floats) -> tuple[Floats, OutsidePass]:
        grammar = self._weigh_grammar(log_weights)

        def run_outside(string_weights: Floats) -> Floats:
            return self.compute_expectation(log_weights, lambda batch, _: string_weights[batch])[1]

        return self._collect(lambda t: compute_inside(grammar, t).log_probabilities), run_outside

    def compute_expectation(
        self, log_weights: Floats, weigh: StringWeigher
    ) -> tuple[Floats, Floats]:
        grammar = self._weigh_grammar(log_weights)

        def run_batch(batch: Ints) -> tuple[Floats, Floats]:
            chart = compute_inside(grammar, get_tokens(self._strings, batch))
            values = chart.log_probabilities
            return values, chart.compute_expected_counts(weigh(batch, values))

        log_probabilities, counts = np.empty(len(self._strings)), np.zeros(len(log_weights))
        for batch, (values, batch_counts) in self._map_batches(run_batch):
            log_probabilities[batch] = values
            counts += batch_counts
        return log_probabilities, counts

    def compute_maxima(self, scores: Floats) -> Floats:
        semiring = ViterbiSemiring(self._dense, scores)
        return self._collect(lambda tokens: Chart(semiring, tokens).roots.copy())

    def count_parses(self) -> list[int]:
        return self._collect(ParseCounter(self._dense).count, object).tolist()

    def iter_searches(
        self, scores: Floats, strings: Ints, k: int
    ) -> Iterator[tuple[int, TreeSearch]]:
        semiring, selected = ViterbiSemiring(self._dense, scores), self._strings.take(strings)
        for batch in split_into_batches(selected, self._dense):
            chart = ViterbiChart(semiring, get_tokens(selected, batch))
            for column, string in enumerate(strings[batch].tolist()):
                root = (self._dense.start, column, chart.length)
                yield string, TreeSearch(root, cache(partial(chart.get_backpointers, limit=k)))

    def _weigh_grammar(self, log_weights: Floats) -> WeightedGrammar:
        """Weigh the grammar, without its rules of weight 0 if there are many of them."""
        rules, cached = log_weights > -np.inf, self._reduced.rules
        if (rules & ~cached).any() or rules.sum() < _MAX_KEPT_SHARE * cached.sum():
            self._reduced = DenseGrammar(self._grammar, rules)
        return WeightedGrammar(self._reduced, log_weights)

    def _collect(
        self, function: Callable[[Ints], Floats | list[int]], dtype: type = float
    ) -> Floats:
        """Return one value per string, from a `function` of each batch's tokens."""
        values: Floats = np.empty(len(self._strings), dtype)
        for batch, result in self._map_batches(lambda b: function(get_tokens(self._strings, b))):
            values[batch] = result
        return values

    def _map_batches[T](self, function: Callable[[Ints], T]) -> Iterator[tuple[Ints, T]]:
        """Apply `function` to each batch in threads, in order. NumPy releases the GIL."""
        thread_count = min(os.process_cpu_count() or 1, _MAX_THREADS)
        with ThreadPoolExecutor(thread_count) as threads:
            results = threads.map(function, self._batches, buffersize=8 * thread_count)
            yield from zip(self._batches, results, strict=True)
