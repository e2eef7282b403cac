"""Exact sums over cycles: the least solution of a system of monotone quadratic equations."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
lazy from scipy.sparse import csc_array
lazy from scipy.sparse.linalg import splu

from satzbau.core import InputError
from satzbau.core.arrays import Floats, Ints, compute_log

MAX_SCORE = 1.0
"""The cap on Viterbi scores. No log-probability reaches it, and it ends positive-score cycles."""

_MAX_NEWTON_STEPS = 200
_TOLERANCE = 1e-14


def _build_divergence_error() -> InputError:
    cause = "the probabilities around a cycle of rules sum to more than 1"
    remedy = "Make the probabilities of each left-hand side sum to exactly 1."
    return InputError(cause, remedy, code="divergent-cycle")


class SparsityPattern:
    """The nonzero positions of a sparse square matrix. Duplicate positions are summed."""

    def __init__(self, size: int, rows: Ints, columns: Ints) -> None:
        cells = np.append(columns * size + rows, np.arange(size) * (size + 1))
        cells, self._cell_ids = np.unique(cells, return_inverse=True)
        self._size, self._rows = size, (cells % size).astype(np.intc)
        self._column_starts = cells.searchsorted(np.arange(size + 1) * size).astype(np.intc)

    def build_system(self, values: Floats) -> Any:
        """Return I − M in CSC format, where M has `values` at this pattern's positions."""
        entries = np.bincount(self._cell_ids, np.concatenate([-values, np.ones(self._size)]))
        return csc_array((entries, self._rows, self._column_starts), (self._size, self._size))


class Closure:
    """(I − M)⁻¹ = I + M + M² + … for a sparse, non-negative matrix M."""

    def __init__(self, pattern: SparsityPattern, values: Floats) -> None:
        matrix = pattern.build_system(values)
        try:
            # Diagonal pivots avoid cancellation off the diagonal, so zeros stay exactly zero.
            self._factors = splu(matrix, diag_pivot_thresh=0, options={"SymmetricMode": True})
        except RuntimeError:
            raise _build_divergence_error() from None

    def solve_upward(self, vectors: Floats) -> Floats:
        """Solve x = v + M x for each v along the last axis of `vectors`."""
        return self._factors.solve(vectors.T).T

    def solve_downward(self, vectors: Floats) -> Floats:
        """Solve x = v + x M for each v along the last axis of `vectors`."""
        return self._factors.solve(vectors.T, "T").T


type TermCounter = Callable[[Floats], Floats]
"""Maps the external expected counts [variable] to the expected counts of the terms [term]."""


@dataclass(frozen=True, eq=False)
class Equations:
    """The system x[parent] = Σ weight · x[left] · x[right], with x[0] = 1. Arrays are [term]."""

    size: int
    parent: Ints
    left: Ints
    right: Ints

    def compute_maxima(self, scores: Floats) -> Floats:
        """Solve the system in the max-plus semiring: `scores` [term] gives x [variable]."""
        best = np.full(self.size, -np.inf)
        best[0] = 0.0
        while True:
            terms = np.minimum(scores + best[self.left] + best[self.right], MAX_SCORE)
            if not (terms > best[self.parent]).any():
                return best
            np.maximum.at(best, self.parent, terms)

    def solve(self, log_weights: Floats) -> tuple[Floats, TermCounter]:
        """Return ln x [variable] for `log_weights` [term], and the outside pass at that solution.

        This is Newton's method (Etessami & Yannakakis 2009) on x divided by its Viterbi weight,
        which prevents underflow. A linear system takes one step and one LU factorisation.
        """
        scale = self.compute_maxima(log_weights)
        is_nonzero = scale > -np.inf
        divisor = np.where(is_nonzero, scale, 0.0)[self.parent]
        weights = np.exp(log_weights + scale[self.left] + scale[self.right] - divisor)
        x, closure = is_nonzero.astype(float), None

        def get_closure() -> Closure:
            if closure and self._is_linear:
                return closure
            siblings = np.concatenate([weights * x[self.right], weights * x[self.left]])
            return Closure(self._pattern, siblings[self._variables])

        def count_terms(external_counts: Floats) -> Floats:
            terms = weights * x[self.left] * x[self.right]
            outside = get_closure().solve_downward(external_counts / np.maximum(x, 1.0))
            return outside[self.parent] * terms

        for _ in range(_MAX_NEWTON_STEPS):
            terms = weights * x[self.left] * x[self.right]
            residual = np.bincount(self.parent, terms, self.size) - x
            residual[0] = 0.0
            if (residual <= _TOLERANCE * x).all():
                return scale + compute_log(x), count_terms
            closure = get_closure()
            step = closure.solve_upward(residual)
            if (step < -1e-6 * x).any():
                break
            x += step
            if (step <= _TOLERANCE * x).all():  # The residual is only rounding error.
                return scale + compute_log(x), count_terms
        raise _build_divergence_error()

    @cached_property
    def _is_linear(self) -> bool:
        return not np.minimum(self.left, self.right).any()

    @cached_property
    def _variables(self) -> Ints:
        """The indices into the concatenation of `left` and `right` that do not refer to x[0]."""
        return np.append(self.left, self.right).nonzero()[0]

    @cached_property
    def _pattern(self) -> SparsityPattern:
        parents, children = np.tile(self.parent, 2), np.append(self.left, self.right)
        return SparsityPattern(self.size, parents[self._variables], children[self._variables])
