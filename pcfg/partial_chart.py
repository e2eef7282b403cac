"""Inside and outside weights of all spans, including those of strings without a parse.

A forest holds only the phrases of complete parses. This chart holds every derivable phrase (inside)
and every phrase that would complete a parse (outside). A new rule A -> α of probability p that is
used once gives a string the probability p · Σ outside(A, span) · inside(α, span).

The strings are concatenated, with a slot before each token and one after the last. Each width has
a sparse matrix [first slot, symbol]. Values are not rescaled, so the strings must be short.
"""

from typing import Any, NamedTuple

import numpy as np
lazy from scipy.sparse import csr_array

from satzbau.core import Progress, ignore_progress
from satzbau.core.arrays import Floats, Ints, compute_log, compute_offsets, concatenate_ranges
from satzbau.core.grammars import Grammar
from satzbau.core.pcfg.binarised import BinarisedGrammar
from satzbau.core.pcfg.dense.matrices import DenseGrammar
from satzbau.core.pcfg.strings import Strings

Matrix = Any
# The unary closure sums chains of fewer than 2⁶ links, which truncates cycles.
_DOUBLINGS = 6


class SpanWeights(NamedTuple):
    """Sparse weights in coordinate format. `nonterminal` indexes `Grammar.nonterminals`."""

    slot: Ints
    width: Ints
    nonterminal: Ints
    weight: Floats


class PartialChart(NamedTuple):
    first_slots: Ints
    """[string + 1], the first slot of each string, followed by the slot count."""
    inside: SpanWeights
    outside: SpanWeights


def compute_partial_chart(
    grammar: Grammar,
    weights: Floats,
    strings: Strings,
    token_weights: Floats,
    progress: Progress = ignore_progress,
) -> PartialChart:
    """Compute the inside and outside weights of all spans, including empty ones.

    Args:
        grammar: The grammar.
        weights: [rule], non-negative.
        strings: The strings, which may contain unknown terminals.
        token_weights: [token], a factor on every derivation of that token.
        progress: Called once per width and pass.
    """
    binarised = BinarisedGrammar(grammar)
    chart = _Chart(DenseGrammar(binarised), np.append(weights, 1.0), binarised.encode(strings))
    inside = chart.compute_inside(token_weights, progress)
    nonterminals = slice(chart.dense.start, chart.dense.start + len(grammar.nonterminals))
    outside = _to_span_weights(chart.compute_outside(progress), nonterminals)
    return PartialChart(chart.first_slots, _to_span_weights(inside, nonterminals), outside)


class _Chart:
    def __init__(self, dense: DenseGrammar, weights: Floats, strings: Strings) -> None:
        self.dense, self.weights, self.strings = dense, weights, strings
        self.first_slots = compute_offsets(strings.lengths + 1)
        self.slot_count, self.max_length = int(self.first_slots[-1]), int(strings.lengths.max())
        binary_weights, binary = weights[dense.rule], dense.binary
        self.empty = np.exp(dense.equations.solve(compute_log(binary_weights))[0])
        self.closure = self._compute_closure(binary_weights)
        shape, rules = (dense.size, len(binary)), np.arange(len(binary))
        self.as_left = _build_csr(shape, dense.left[binary], rules, np.ones(len(binary)))
        self.as_right = _build_csr(shape, dense.right[binary], rules, np.ones(len(binary)))
        self.as_parent = _build_csr(shape, dense.parent[binary], rules, binary_weights[binary])
        self.lefts: dict[int, Matrix] = {}
        """Per width, the inside weight of the left child, shape [slot, binary rule]."""
        self.rights: dict[int, Matrix] = {}

    def compute_inside(self, token_weights: Floats, progress: Progress) -> list[Matrix]:
        nullable = self.empty.nonzero()[0]
        cells = np.arange(self.slot_count).repeat(len(nullable)), np.tile(nullable, self.slot_count)
        inside = [self._build_table(*cells, self.empty[cells[1]])]
        for width in range(1, self.max_length + 1):
            progress("Finding phrases", width, self.max_length)
            if width == 1:
                direct = self._build_leaves(token_weights)
            else:
                splits = range(1, width)
                pairs = sum(self.lefts[k] * _shift_rows(self.rights[width - k], k) for k in splits)
                direct = pairs @ self.as_parent.T
            inside.append(direct @ self.closure.T)
            self.lefts[width] = _sort_indices(inside[width] @ self.as_left)
            self.rights[width] = _sort_indices(inside[width] @ self.as_right)
        return inside

    def compute_outside(self, progress: Progress) -> list[Matrix]:
        """Return the outside matrix of each width. `compute_inside` must have been called."""
        outside: dict[int, Matrix] = {}
        rule_outside: dict[int, Matrix] = {}
        to_left, to_right = self.as_left.T.tocsr(), self.as_right.T.tocsr()
        for width in reversed(range(self.max_length + 1)):
            progress("Finding missing phrases", self.max_length - width, self.max_length)
            roots = self.first_slots[:-1][self.strings.lengths == width]
            starts = np.full_like(roots, self.dense.start)
            direct = self._build_table(roots, starts, np.ones(len(roots)))
            for wider, rules in rule_outside.items():
                rest = wider - width
                direct += (rules * _shift_rows(self.rights[rest], width)) @ to_left
                direct += _shift_rows(rules * self.lefts[rest], -rest) @ to_right
            outside[width] = direct @ self.closure
            rule_outside[width] = _sort_indices(outside[width] @ self.as_parent)
        return [outside[width] for width in range(self.max_length + 1)]

    def _build_leaves(self, token_weights: Floats) -> Matrix:
        token, entry = self.dense.find_entries(self.strings.tokens)
        slot = concatenate_ranges(self.first_slots[:-1], self.strings.lengths)[token]
        weight = self.weights[self.dense.entry_rule[entry]] * token_weights[token]
        return self._build_table(slot, self.dense.entry_symbol[entry], weight)

    def _build_table(self, slots: Ints, symbols: Ints, weights: Floats) -> Matrix:
        return _build_csr((self.slot_count, self.dense.size), slots, symbols, weights)

    def _compute_closure(self, binary_weights: Floats) -> Matrix:
        """Return the unary closure, shape [ancestor, descendant]."""
        links, shape = self.dense.links, (self.dense.size, self.dense.size)
        link_weights = binary_weights[links.binary_rule] * self.empty[links.sibling]
        steps = _build_csr(shape, links.parent, links.child, link_weights)
        symbols = np.arange(self.dense.size)
        closure = _build_csr(shape, symbols, symbols, np.ones(len(symbols)))
        for _ in range(_DOUBLINGS):
            closure, steps = closure + closure @ steps, steps @ steps
        return closure


def _build_csr(shape: tuple[int, int], rows: Ints, columns: Ints, values: Floats) -> Matrix:
    return csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))), shape)


def _sort_indices(matrix: Matrix) -> Matrix:
    """Sort the column indices in place, which speeds up elementwise products."""
    matrix.sort_indices()
    return matrix


def _shift_rows(matrix: Matrix, rows: int) -> Matrix:
    """Return the matrix whose row i is row i + `rows` of `matrix`, padded with zeros."""
    starts = matrix.indptr[(np.arange(len(matrix.indptr)) + rows).clip(0, matrix.shape[0])]
    kept = slice(starts[0], starts[-1])
    return type(matrix)((matrix.data[kept], matrix.indices[kept], starts - starts[0]), matrix.shape)


def _to_span_weights(matrices: list[Matrix], symbols: slice) -> SpanWeights:
    parts = [matrix[:, symbols].tocoo() for matrix in matrices]
    return SpanWeights(
        np.concatenate([part.row for part in parts]).astype(np.intp),
        np.arange(len(parts)).repeat([part.nnz for part in parts]),
        np.concatenate([part.col for part in parts]).astype(np.intp),
        np.concatenate([part.data for part in parts]),
    )
