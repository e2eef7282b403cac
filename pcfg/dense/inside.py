"""Inside-outside on a dense chart."""

from typing import Any

import numpy as np

from satzbau.core.arrays import Floats, Ints, Mask, compute_log, sum_by_bin
from satzbau.core.pcfg.binarised import EMPTY, find_productive
from satzbau.core.pcfg.dense.chart import Chart, Semiring
from satzbau.core.pcfg.dense.matrices import DenseGrammar
from satzbau.core.pcfg.equations import Closure

ZERO_SCALE = -1e100
"""The log scale of a span that no symbol derives."""

# A chart is computed without scaling if that gives every string a log weight within this magnitude.
_MAX_UNSCALED_LOG_WEIGHT = 450.0
# Up to this many linked symbols, the closure is an explicit matrix instead of a linear solver.
_MAX_EXPLICIT_CLOSURE = 400


class WeightedGrammar(Semiring):
    """A `DenseGrammar` with `log_weights` [rule + 1] and the closure of its unary links."""

    def __init__(self, dense: DenseGrammar, log_weights: Floats) -> None:
        super().__init__(dense, np.exp(log_weights))
        links = dense.links
        self.binary_weights = self.weights[dense.rule]
        log_empty, self.count_empty_terms = dense.equations.solve(log_weights[dense.rule])
        self.empty = np.exp(log_empty)
        self.link_weights = self.binary_weights[links.binary_rule] * self.empty[links.sibling]
        self.transposed_left_matrix = self.left_matrix.T
        self._closure_matrix: Any = np.zeros((0, 0))
        if len(dense.linked):
            self.link_weights *= self._find_productive()[links.child]
            self._closure = Closure(dense.link_pattern, self.link_weights)
            self._closure_matrix = None
            if len(dense.linked) <= _MAX_EXPLICIT_CLOSURE:
                self._closure_matrix = self._closure.solve_downward(np.eye(len(dense.linked)))

    def _find_productive(self) -> Mask:
        """Find the productive symbols. The others may form a cycle whose sum diverges."""
        dense, nonzero = self.dense, self.binary_weights > 0
        given = np.arange(dense.size) == EMPTY
        given[dense.entry_symbol[self.weights[dense.entry_rule] > 0]] = True
        children = np.column_stack([dense.left, dense.right])[nonzero].ravel()
        return find_productive(given, dense.parent[nonzero], children, 2)

    def apply_links(self, direct: Floats, downward: bool = False) -> Floats:
        """Multiply `direct` in place by the closure or, if `downward`, by its transpose."""
        linked, matrix = self.dense.linked, self._closure_matrix
        if matrix is not None:
            direct[linked] = (matrix.T if downward else matrix) @ direct[linked]
        else:
            solve = self._closure.solve_downward if downward else self._closure.solve_upward
            direct[linked] = solve(direct[linked].T).T
        return direct


def compute_inside(grammar: WeightedGrammar, tokens: Ints) -> InsideChart:
    """Fill the chart of `tokens` [position, string], with scaling only if it is needed."""
    with np.errstate(over="ignore", invalid="ignore"):
        chart = InsideChart(grammar, tokens, is_scaled=False)
        if (np.abs(chart.log_probabilities) < _MAX_UNSCALED_LOG_WEIGHT).all():
            return chart
    del chart
    return InsideChart(grammar, tokens, is_scaled=True)


class InsideChart(Chart):
    """A chart whose true values are `values[width] * exp(log_scales[width])`.

    If `is_scaled`, the largest value of each span is 1. Otherwise every log scale is 0.
    """

    semiring: WeightedGrammar

    def __init__(self, grammar: WeightedGrammar, tokens: Ints, is_scaled: bool) -> None:
        self._is_scaled = is_scaled
        self.log_scales = [np.zeros(tokens.shape[1])]
        super().__init__(grammar, tokens)

    @property
    def log_probabilities(self) -> Floats:
        """[string]."""
        return compute_log(self.roots) + self.log_scales[-1]

    def _compute_values(self, width: int) -> Floats:
        values = super()._compute_values(width)
        if self._is_scaled:
            peaks = values.max(axis=0)
            values /= np.where(peaks > 0, peaks, 1.0)
            scales = self._get_split_scales(width).max(axis=0) + compute_log(peaks)
            self.log_scales.append(np.maximum(scales, ZERO_SCALE))
        return values

    def _get_split_scales(self, width: int) -> Floats:
        """Return the sum of both parts' log scales, [split, span]; 0 for a single token."""
        step, scales = self.string_count, self.log_scales
        count = (self.length - width + 1) * step
        sums = [scales[k][:count] + scales[width - k][-count:] for k in range(1, width)]
        return np.array(sums) if sums else np.zeros((1, count))

    def _get_corrections(self, width: int) -> Floats | None:
        if not self._is_scaled:
            return None
        scales = self._get_split_scales(width)
        return np.exp(scales - scales.max(axis=0)).reshape(width - 1, -1, 1, self.string_count)

    def compute_expected_counts(self, string_weights: Floats | Ints) -> Floats:
        """Return the expected counts [rule + 1], summed with `string_weights` [string].

        This is the reverse-mode derivative of the inside pass (Eisner 2016): `outer` times
        `values` is the expected count of each symbol over each span.
        """
        grammar, dense = self.semiring, self.semiring.dense
        narrow = dense.channels.narrow_count
        rule_sums, link_sums = np.zeros(len(dense.weighted)), np.zeros(len(dense.links.parent))
        outer = np.zeros((dense.size, self.string_count))
        outer[dense.start] = string_weights / np.where(self.roots > 0, self.roots, np.inf)
        empty_counts = outer.sum(axis=1) * grammar.empty * (self.length == 0)
        factor_outer = np.zeros_like(self.factors)
        narrow_outer = np.zeros((narrow, self.tokens.size))
        for width in range(self.length, 0, -1):
            outer = grammar.apply_links(outer, downward=True)
            link_sums += dense.link_entries.sum_products(outer, self.values[width])
            if self._is_scaled:
                # The inverse of a span's divisor may exceed the floating-point range.
                log_peaks = self.log_scales[width] - self._get_split_scales(width).max(axis=0)
                outer /= np.exp(np.where(self.log_scales[width] > ZERO_SCALE, log_peaks, np.inf))
            if width == 1:
                break
            sums_outer, span_count = outer.take(dense.channels.parent, 0), outer.shape[1]
            factors = self.get_split_factors(self.factors, width)
            targets = self.get_split_factors(factor_outer, width)
            wide_outer = self.by_position(sums_outer[narrow:]).copy()
            if (corrections := self._get_corrections(width)) is not None:
                sums_outer[:narrow] *= corrections[-1].ravel()
                wide_outer = wide_outer * corrections
            for target, sibling in zip(targets, reversed(factors), strict=True):
                target += sibling * wide_outer

            # The spans of the next smaller width are now complete, as left and as right parts.
            left_outer = np.empty((len(sums_outer), span_count + self.string_count))
            left_outer[:narrow, span_count:] = 0.0
            right = self.narrow_right[:, -span_count:]
            np.multiply(sums_outer[:narrow], right, out=left_outer[:narrow, :span_count])
            sums_outer[:narrow] *= self.narrow_lefts[width - 1][:, :span_count]
            narrow_outer[:, -span_count:] += sums_outer[:narrow]
            right_outer = np.empty_like(left_outer[narrow:])
            wide_outers = self.get_span_factors(factor_outer, width - 1)
            self.by_position(left_outer[narrow:])[:], self.by_position(right_outer)[:] = wide_outers
            rule_sums += dense.rule_entries.sum_products(left_outer, self.values[width - 1])
            outer = grammar.transposed_left_matrix @ left_outer
            outer[dense.wide_rights] += dense.wide_right_matrix @ right_outer
            if width == 2:
                outer += dense.narrow_right_matrix @ narrow_outer

        token, entry = dense.find_entries(self.tokens.ravel())
        rules = dense.entry_rule[entry]
        entry_counts = outer[dense.entry_symbol[entry], token] * grammar.weights[rules]
        counts = sum_by_bin(rules, entry_counts, len(grammar.weights))
        counts[dense.weighted] += rule_sums * grammar.weights[dense.weighted]
        link_counts = link_sums * grammar.link_weights
        np.add.at(counts, dense.rule[dense.links.binary_rule], link_counts)
        if grammar.empty[dense.parent].any():
            np.add.at(empty_counts, dense.links.sibling, link_counts)
            np.add.at(counts, dense.rule, grammar.count_empty_terms(empty_counts))
        return counts
