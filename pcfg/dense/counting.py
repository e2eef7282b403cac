"""Exact parse counts from floating-point products, by the Chinese remainder theorem."""

import math
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from satzbau.core.arrays import Floats, Ints, compute_log, sum_by_bin
from satzbau.core.pcfg.binarised import EMPTY
from satzbau.core.pcfg.dense.chart import Chart, Semiring
from satzbau.core.pcfg.dense.inside import WeightedGrammar, compute_inside
from satzbau.core.pcfg.dense.matrices import DenseGrammar

# Sums of 2¹³ products of two residues are still exact.
_MAX_MODULUS = 1 << 20


class ParseCounter:
    """Counts the parses under `dense`, excluding parses through a cycle."""

    def __init__(self, dense: DenseGrammar) -> None:
        allowed = np.ones(dense.no_rule + 1)
        allowed[dense.rule[dense.cyclic[dense.parent]]] = 0.0
        allowed[dense.no_rule] = 1.0
        self._approximate = WeightedGrammar(dense, compute_log(allowed))
        self._get_semiring = cache(partial(_ModularSemiring, dense, allowed))

    def count(self, tokens: Ints) -> list[int]:
        """Return the parse count of each string of `tokens` [position, string]."""
        max_log_count = compute_inside(self._approximate, tokens).log_probabilities.max()
        counts, product = np.zeros(tokens.shape[1], object), 1
        for modulus in range(_MAX_MODULUS, 1, -1):
            if math.log(product) > max_log_count + 1:
                break
            if math.gcd(modulus, product) == 1:
                residues = Chart(self._get_semiring(modulus), tokens).roots.astype(np.intp)
                inverse = pow(product, -1, modulus)
                counts += product * ((residues.astype(object) - counts) * inverse % modulus)
                product *= modulus
        return counts.tolist()


class _ModularSemiring(Semiring):
    """Integers modulo `modulus`, with the weight 1 for each of the `allowed` rules."""

    def __init__(self, dense: DenseGrammar, allowed: Floats, modulus: int) -> None:
        super().__init__(dense, allowed)
        self._modulus, links, weights = modulus, dense.links, allowed[dense.rule]

        def sum_empty_terms(values: Floats) -> Floats:
            terms = self.reduce(weights * values[dense.left] * values[dense.right])
            return sum_by_bin(dense.parent, terms, dense.size)

        self.empty = self._solve((np.arange(dense.size) == EMPTY).astype(float), sum_empty_terms)
        link_counts = weights[links.binary_rule] * self.empty[links.sibling]
        shape = len(dense.linked), len(dense.linked)
        self._links = self.build_matrix(shape, *dense.link_ends, link_counts)

    def reduce(self, values: Floats) -> Floats:
        return values - np.floor(values / self._modulus) * self._modulus

    def apply_links(self, direct: Floats) -> Floats:
        direct[self.dense.linked] = self._solve(direct[self.dense.linked], self._links.__matmul__)
        return direct

    def _solve(self, direct: Floats, indirect: Callable[[Floats], Floats]) -> Floats:
        values = direct
        while not np.array_equal(values, updated := self.reduce(direct + indirect(values))):
            values = updated
        return values
