"""Totals over the instances of each written rule. Without features, a rule is its only instance."""

import numpy as np

from satzbau.core import pcfg
from satzbau.core.arrays import Floats
from satzbau.core.grammars import Grammar

_UNUSED_LHS_WEIGHT = 1e-12


def sum_by_written_rule(grammar: Grammar, values: Floats) -> Floats:
    """Sum `values` of shape (rules,) into shape (written rules,)."""
    count = len(grammar.written_rules)
    return np.bincount(grammar.written_indices, values, count)[:count].astype(float)


def compute_written_probabilities(grammar: Grammar, use_counts: Floats) -> Floats:
    """Return the probability of each written rule, given its lhs without features.

    It is the mean over the instances of the lhs, weighted by their uses.

    Args:
        grammar: A grammar with probabilities.
        use_counts: The number of uses of each of `grammar.rules`.
    """
    probabilities = pcfg.get_rule_probabilities(grammar)
    if grammar.written is None:
        return sum_by_written_rule(grammar, probabilities)
    lhs_ids = pcfg.get_lhs_ids(grammar)
    lhs_weights = np.bincount(lhs_ids, use_counts)[lhs_ids] + _UNUSED_LHS_WEIGHT
    masses = sum_by_written_rule(grammar, probabilities * lhs_weights)
    _, written_ids = np.unique([rule.lhs for rule in grammar.written_rules], return_inverse=True)
    totals = np.bincount(written_ids, masses)[written_ids]
    return np.divide(masses, totals, out=np.zeros_like(masses), where=totals > 0)
