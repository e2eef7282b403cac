"""The CKY recursion over a semiring, for a batch of strings of equal length.

A chart has one array [symbol, span] per width. Its columns are ordered by start position and then
by string, so the children of all spans at one split are a slice, and no step gathers columns.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from satzbau.core.arrays import Floats, Ints
from satzbau.core.pcfg.dense.matrices import DenseGrammar, build_matrix
from satzbau.core.pcfg.strings import Strings

# Large batches amortise NumPy's cost per call, during which the other threads wait for the GIL.
_MIN_ROW_LENGTH, _TARGET_ELEMENTS, _MAX_ELEMENTS = 512, 1 << 21, 1 << 22


class Semiring:
    """A grammar's weights with the operations on them; by default, sums of products.

    Args:
        dense: The grammar.
        weights: [rule + 1]. The last entry, for `no_rule`, is the semiring's one.
    """

    zero, one = 0.0, 1.0
    times: np.ufunc = np.multiply
    empty: Floats
    """[symbol], the weight of the empty string."""

    def __init__(self, dense: DenseGrammar, weights: Floats) -> None:
        self.dense, self.weights, channels = dense, weights, dense.channels
        count, rule_weights = len(channels.parent), weights[dense.rule[dense.binary]]
        left = channels.of_rule, dense.left[dense.binary], rule_weights
        self.left_matrix = self.build_matrix((count, dense.size), *left)
        parents = channels.parent, np.arange(count), np.full(count, self.one)
        self.parent_matrix = self.build_matrix((dense.size, count), *parents)

    def build_matrix(self, shape: tuple[int, int], rows: Ints, columns: Ints, data: Floats) -> Any:
        """Build a matrix whose operator `@` uses this semiring."""
        return build_matrix(shape, rows, columns, data)

    def sum_splits(self, left: Floats, right: Floats) -> Floats:
        """Sum the products of two arrays over their first axis."""
        return np.einsum("k...,k...->...", left, right)

    def reduce(self, values: Floats) -> Floats:
        """Return `values` in the semiring's normal form."""
        return values

    def apply_links(self, direct: Floats) -> Floats:
        """Close `direct` [symbol, span] under the unary links. It may be changed in place."""
        raise NotImplementedError


class Chart:
    """The inside values of a batch, with `tokens` of shape [position, string].

    Attributes:
        values: For each width from 0, an array [symbol, span].
        narrow_lefts: For each width from 1, the left factors of the narrow channels.
        factors: [width, position, wide channel, string]. Two triangles share this array: the left
            factors by width and start, and the right factors by reversed width and end.
    """

    def __init__(self, semiring: Semiring, tokens: Ints) -> None:
        self.semiring, self.tokens = semiring, tokens
        self.length, self.string_count = tokens.shape
        dense, channels = semiring.dense, semiring.dense.channels
        narrow, count = channels.narrow_count, self.string_count
        self.values = [np.broadcast_to(semiring.empty[:, None], (dense.size, count))]
        self.narrow_lefts: dict[int, Floats] = {}
        shape = self.length + 1, self.length + 1, len(channels.parent) - narrow, count
        self.factors = np.empty(shape)
        for width in range(1, self.length + 1):
            self.values.append(self._compute_values(width))
            if width < self.length:
                self._store_factors(width)

    def _compute_values(self, width: int) -> Floats:
        return self.semiring.apply_links(self._combine(width) if width > 1 else self._scan())

    def _scan(self) -> Floats:
        dense, weights = self.semiring.dense, self.semiring.weights
        direct = np.full((dense.size, self.tokens.size), self.semiring.zero)
        token, entry = dense.find_entries(self.tokens.ravel())
        direct[dense.entry_symbol[entry], token] = weights[dense.entry_rule[entry]]
        return direct

    def _combine(self, width: int) -> Floats:
        semiring, channels = self.semiring, self.semiring.dense.channels
        narrow, span_count = channels.narrow_count, (self.length - width + 1) * self.string_count
        sums = np.empty((len(channels.parent), span_count))
        left, right = self.narrow_lefts[width - 1], self.narrow_right
        semiring.times(left[:, :span_count], right[:, -span_count:], out=sums[:narrow])
        left, right = self.get_split_factors(self.factors, width)
        if (corrections := self._get_corrections(width)) is not None:
            sums[:narrow] *= corrections[-1].ravel()
            left = left * corrections
        self.by_position(sums[narrow:])[:] = semiring.sum_splits(left, right)
        return semiring.reduce(semiring.parent_matrix @ semiring.reduce(sums))

    def _store_factors(self, width: int) -> None:
        semiring, channels, values = self.semiring, self.semiring.dense.channels, self.values[width]
        narrow = channels.narrow_count
        lefts = semiring.reduce(semiring.left_matrix @ values)
        left, right = self.get_span_factors(self.factors, width)
        self.narrow_lefts[width], left[:] = lefts[:narrow], self.by_position(lefts[narrow:])
        rights = self.by_position(values[semiring.dense.wide_rights])
        rights.take(semiring.dense.wide_right_rows, 1, right, "clip")
        if width == 1:
            self.narrow_right = values.take(channels.right[:narrow], 0)

    def _get_corrections(self, width: int) -> Floats | None:
        """Return a factor [split, position, 1, string] for each product, if scales differ."""
        return None

    def by_position(self, values: Floats) -> Floats:
        """View an array [row, span] as [position, row, string]."""
        position_count = values.shape[1] // self.string_count
        return values.reshape(len(values), position_count, self.string_count).swapaxes(0, 1)

    def get_span_factors(self, factors: Floats, width: int) -> tuple[Floats, Floats]:
        """Return the views of `factors` that hold the spans of `width` as left and right parts."""
        return factors[width, :-width], factors[-width, width:]

    def get_split_factors(self, factors: Floats, width: int) -> tuple[Floats, Floats]:
        """Return the views of `factors` that hold the two parts of each split of `width`."""
        return factors[1:width, :-width], factors[1 - width :, width:]

    @property
    def roots(self) -> Floats:
        """[string], the value of the start symbol over the whole string."""
        return self.values[-1][self.semiring.dense.start]


def split_into_batches(strings: Strings, dense: DenseGrammar) -> Iterator[Ints]:
    """Yield the string indices of each batch, in descending order of string length."""
    row_count = dense.size + len(dense.channels.parent)
    for length in np.unique(strings.lengths)[::-1].tolist():
        indices, elements = (strings.lengths == length).nonzero()[0], row_count * (length + 1) ** 2
        size = max(_TARGET_ELEMENTS // elements, _MIN_ROW_LENGTH // (length + 1))
        size = max(1, min(size, _MAX_ELEMENTS // elements))
        yield from np.array_split(indices, -(-len(indices) // size))


def get_tokens(strings: Strings, batch: Ints) -> Ints:
    """Return the tokens [position, string] of strings of equal length."""
    return strings.tokens[np.arange(strings.lengths[batch[0]])[:, None] + strings.offsets[batch]]
