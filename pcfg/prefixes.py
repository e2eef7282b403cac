"""Prefix probabilities (Jelinek & Lafferty 1991; Stolcke 1995), for any grammar."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from satzbau.core.arrays import Floats, Ints, compute_log
from satzbau.core.grammars import Grammar
from satzbau.core.pcfg.binarised import BinarisedGrammar
from satzbau.core.pcfg.dense.chart import get_tokens, split_into_batches
from satzbau.core.pcfg.dense.inside import ZERO_SCALE, InsideChart, WeightedGrammar
from satzbau.core.pcfg.dense.matrices import DenseGrammar, build_matrix, build_summing_matrix
from satzbau.core.pcfg.equations import Closure, Equations, SparsityPattern
from satzbau.core.pcfg.strings import Strings


class Continuations(NamedTuple):
    """One row per prefix. The rows of string i start at `offsets[i]` with the empty prefix."""

    log_next: Floats
    """[row, terminal], the log weight of all strings that start with the prefix and terminal."""
    log_end: Floats
    """[row], the log weight of the prefix as a complete string."""
    offsets: Ints


class PrefixModel:
    """The weights of the continuations of a prefix.

    Args:
        grammar: The grammar.
        weights: [rule], non-negative and not necessarily normalised.
    """

    def __init__(self, grammar: Grammar, weights: Floats) -> None:
        self._grammar = BinarisedGrammar(grammar)
        self._dense = dense = DenseGrammar(self._grammar)
        log_weights = np.append(compute_log(weights), 0.0)
        self._model = model = WeightedGrammar(dense, log_weights)

        # The partition function of each symbol, which is 1 only in a consistent PCFG.
        constant = np.zeros_like(dense.entry_symbol)
        columns = dense.parent, dense.left, dense.right
        terms = zip(columns, (dense.entry_symbol, constant, constant), strict=True)
        equations = Equations(dense.size, *map(np.concatenate, terms))
        total = np.exp(equations.solve(log_weights[np.r_[dense.rule, dense.entry_rule]])[0])

        # The next token lies in the left child, or in the right one after an empty left one.
        children = np.r_[dense.left, dense.right]
        siblings = np.r_[total[dense.right], model.empty[dense.left]]
        steps = np.tile(model.binary_weights, 2) * siblings * (total[children] > 0)
        pattern = SparsityPattern(dense.size, np.tile(dense.parent, 2), children)
        self._left_corners = Closure(pattern, steps)
        self._to_right = build_summing_matrix(dense.size, dense.channels.right)

    def compute_continuations(self, strings: Strings, terminals: Sequence[str]) -> Continuations:
        """Compute the continuation weights of every prefix, including the complete string.

        Args:
            strings: The strings whose prefixes are scored.
            terminals: The next terminals to score, in column order.
        """
        dense = self._dense
        next_tokens = self._grammar.encode(Strings.from_sequences([terminals])).tokens
        column, entry = dense.find_entries(next_tokens)
        symbols, weights = dense.entry_symbol[entry], self._model.weights[dense.entry_rule[entry]]
        emit = build_matrix((len(terminals), dense.size), column, symbols, weights)

        offsets = strings.offsets + np.arange(len(strings) + 1)
        log_next, log_end = np.empty((offsets[-1], len(terminals))), np.empty(offsets[-1])
        encoded = self._grammar.encode(strings)
        for batch in split_into_batches(encoded, dense):
            chart = InsideChart(self._model, get_tokens(encoded, batch), is_scaled=True)
            for length, (forward, scale) in enumerate(self._iter_forward(chart)):
                rows, complete = offsets[batch] + length, chart.values[length][dense.start]
                log_next[rows] = (compute_log(emit @ forward) + scale).T
                log_end[rows] = (compute_log(complete) + chart.log_scales[length])[: len(batch)]
        return Continuations(log_next, log_end, offsets)

    def _iter_forward(self, chart: InsideChart) -> Iterator[tuple[Floats, Floats]]:
        """Yield, for each position, the forward weights [symbol, string] and their log scale."""
        dense, count = self._dense, chart.string_count
        forward, scale = np.zeros((dense.size, count)), np.zeros(count)
        forward[dense.start] = 1.0
        # [position, channel, string]: the weight of a right child that starts at the position.
        sums = np.zeros((chart.length + 1, len(dense.channels.parent), count))
        scales = np.full((chart.length + 1, count), ZERO_SCALE)
        lefts = [self._model.left_matrix @ values for values in chart.values[1:]]
        for start in range(chart.length + 1):
            if start:
                forward, scale = self._to_right @ sums[start], scales[start]
            forward = self._left_corners.solve_downward(forward.T).T
            peak = forward.max(axis=0)
            forward /= np.where(peak > 0, peak, 1.0)
            scale = np.maximum(scale + compute_log(peak), ZERO_SCALE)
            yield forward, scale
            parents, spans = (
                forward[dense.channels.parent],
                slice(start * count, (start + 1) * count),
            )
            for width, end in enumerate(range(start + 1, chart.length + 1), 1):
                term_scale = scale + chart.log_scales[width][spans]
                new_scale = np.maximum(scales[end], term_scale)
                sums[end] *= np.exp(scales[end] - new_scale)
                sums[end] += parents * lefts[width - 1][:, spans] * np.exp(term_scale - new_scale)
                scales[end] = new_scale
