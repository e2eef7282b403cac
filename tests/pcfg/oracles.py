"""Brute-force reference implementations that operate on the unbinarised rules."""

import math
from functools import cache
from itertools import product

import numpy as np

from satzbau.core.grammars import Grammar, Rule, Symbol

SHORT_STRINGS = [s for n in range(5) for s in product("ab", repeat=n)]


def sample_grammar(seed):
    """Sample a grammar of 1 to 3 nonterminals, often with empty, cyclic or unproductive rules."""
    rng = np.random.default_rng(seed)
    names = "SAB"[: rng.integers(1, 4)]
    symbols = [Symbol(name, False) for name in names] + [Symbol(t, True) for t in "ab"]
    lengths = [[0.0, 0.35, 0.45, 0.2], [0.15, 0.35, 0.35, 0.15]][seed % 2]
    rules = [Rule(names[-1], (symbols[-1],))] + [
        Rule(
            lhs,
            tuple(symbols[i] for i in rng.integers(len(symbols), size=rng.choice(4, p=lengths))),
        )
        for lhs in names
        for _ in range(rng.integers(2, 5))
    ]
    return Grammar(f"random{seed}", "S", tuple(dict.fromkeys(rules)))


def sample_weights(grammar, seed, total=0.9):
    draws = np.random.default_rng(seed).uniform(0.2, 1, len(grammar.rules))
    lhs_ids = [rule.lhs for rule in grammar.rules]
    return total * draws / [draws[[other == lhs for other in lhs_ids]].sum() for lhs in lhs_ids]


def _iter_splits(rhs, start, stop):
    """Yield each assignment of consecutive spans to the items. A terminal spans one token."""
    if not rhs:
        yield from [()] * (start == stop)
        return
    for split in range(start, stop + 1):
        if split == start + 1 or not rhs[0].terminal:
            yield from (
                ((rhs[0], start, split), *rest) for rest in _iter_splits(rhs[1:], split, stop)
            )


def build_hypergraph(grammar, string):
    """Map each derivable (nonterminal, start, stop) to its list of (rule index, children)."""
    candidates = [
        ((rule.lhs, start, stop), index, [(s.name, i, j) for s, i, j in split if not s.terminal])
        for index, rule in enumerate(grammar.rules)
        for start in range(len(string) + 1)
        for stop in range(start, len(string) + 1)
        for split in _iter_splits(rule.rhs, start, stop)
        if all(string[i] == s.name for s, i, _ in split if s.terminal)
    ]
    edges = {}
    while True:
        next_edges = {}
        for item, index, children in candidates:
            if all(child in edges for child in children):
                next_edges.setdefault(item, []).append((index, children))
        if next_edges == edges:
            return edges
        edges = next_edges


def enumerate_derivations(grammar, string):
    """Return all derivations as preorder rule tuples, or None if there are infinitely many."""
    edges, path = build_hypergraph(grammar, string), set()

    @cache
    def expand(item):
        if item in path:
            raise RecursionError
        path.add(item)
        results = [
            sum(parts, (index,))
            for index, children in edges.get(item, ())
            for parts in product(*map(expand, children))
        ]
        path.remove(item)
        return results

    try:
        return expand((grammar.start, 0, len(string)))
    except RecursionError:
        return None


def compute_weight(grammar, weights, string, combine=sum):
    """Compute the sum or maximum over all trees by fixpoint iteration.

    Each rule's weight may be an array, and may be complex.
    """
    edges = build_hypergraph(grammar, string)
    values = dict.fromkeys(edges, 0 * weights[0])
    for _ in range(5000):
        previous = np.array(list(values.values()))
        for item, alternatives in edges.items():
            values[item] = combine(
                math.prod((values[child] for child in children), start=weights[index])
                for index, children in alternatives
            )
        if np.array_equal(previous, np.array(list(values.values()))):
            break
    return values.get((grammar.start, 0, len(string)), 0 * weights[0])


def compute_expected_counts(grammar, weights, string):
    """Compute d ln P / d ln weight, shape [rule], by complex-step differentiation."""
    perturbed = weights[:, None] * (1 + 1e-30j * np.eye(len(weights)))
    value = compute_weight(grammar, perturbed, string)
    return value.imag / 1e-30 / value.real if value.real.any() else 0 * weights
