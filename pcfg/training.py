"""Rule probabilities by inside-outside, which is expectation maximisation (EM)."""

from dataclasses import dataclass, replace

import numpy as np

from satzbau.core import Progress, ignore_progress
from satzbau.core.arrays import Floats, Ints, compute_log
from satzbau.core.grammars import Grammar
from satzbau.core.pcfg.forest import Forest
from satzbau.core.pcfg.optimisation import (
    MAX_ITERATIONS,
    TOLERANCE,
    Iterate,
    estimate_iteration_count,
    maximise,
)

# Most instances of rules with token features are rare, and an unseen one must stay possible.
_INSTANCE_PSEUDOCOUNT = 0.1
# Their probabilities converge slowly, long after the objective has almost stopped changing.
_INSTANCE_TOLERANCE = 2e-8


def get_tolerance(grammar: Grammar, tolerance: float = TOLERANCE) -> float:
    """Return the relative change of the objective at which a fit of `grammar` stops."""
    return max(tolerance, _INSTANCE_TOLERANCE) if grammar.has_token_features else tolerance


def get_lhs_ids(grammar: Grammar) -> Ints:
    """Return each rule's lhs id, shape [rule], numbered in order of first occurrence.

    Args:
        grammar: The grammar.
    """
    ids: dict[str, int] = {}
    return np.array([ids.setdefault(rule.lhs, len(ids)) for rule in grammar.rules], np.intp)


def get_uniform_probabilities(grammar: Grammar) -> Floats:
    """Return probabilities [rule] that are uniform for each lhs.

    Args:
        grammar: The grammar; its own probabilities are ignored.
    """
    lhs_ids = get_lhs_ids(grammar)
    return 1.0 / np.bincount(lhs_ids)[lhs_ids]


def get_rule_probabilities(grammar: Grammar) -> Floats:
    """Return the grammar's probabilities, shape [rule].

    Args:
        grammar: The grammar. If it has no probabilities, uniform ones are returned.
    """
    if not grammar.has_probabilities:
        return get_uniform_probabilities(grammar)
    return np.array([rule.probability for rule in grammar.rules], float)


def with_probabilities(grammar: Grammar, probabilities: Floats) -> Grammar:
    """Return a copy of `grammar` with new rule probabilities.

    Args:
        grammar: The grammar to copy.
        probabilities: [rule], normalised per lhs.
    """
    pairs = zip(grammar.rules, probabilities.tolist(), strict=True)
    rules = tuple(replace(rule, probability=p) for rule, p in pairs)
    return replace(grammar, rules=rules, induction_kind=None)


@dataclass(frozen=True, eq=False)
class EMFit:
    probabilities: Floats
    log_likelihoods: list[float]
    """The log-likelihood of the parsed utterances after 0, 1, … iterations."""
    converged: bool
    log_probabilities: Floats
    """[string], under `probabilities`."""
    expected_counts: Floats
    """[rule], under `probabilities`."""


def train(
    forest: Forest,
    iterations: int | None = None,
    *,
    max_iterations: int = MAX_ITERATIONS,
    start: Floats | None = None,
    pseudocounts: Floats | float = 0.0,
    progress: Progress = ignore_progress,
) -> EMFit:
    """Estimate rule probabilities by EM on the parsed strings (Lari & Young 1990).

    Args:
        forest: The parses of the training strings.
        iterations: The exact number of plain iterations, or None for accelerated EM to convergence.
        max_iterations: The iteration limit if `iterations` is None.
        start: [rule], the initial probabilities, or None for uniform ones.
        pseudocounts: [rule] or one for all rules; added to the expected counts in each M-step.
            A negative sum counts as 0. If terminals have features, 0.1 is added to them.
        progress: Called once per iteration.
    """
    counts = forest.strings.counts
    observed = (forest.parsed & (counts > 0)).nonzero()[0]
    observed_counts = counts[observed].astype(float)
    lhs_ids = get_lhs_ids(forest.grammar)
    if forest.grammar.has_token_features:
        pseudocounts = pseudocounts + _INSTANCE_PSEUDOCOUNT
    initial = get_uniform_probabilities(forest.grammar) if start is None else start
    limit = max_iterations if iterations is None else iterations
    trace, tolerance = list[float](), get_tolerance(forest.grammar)

    def run_step(rule_counts: Floats) -> Iterate[tuple[Floats, Floats, Floats]]:
        total = estimate_iteration_count(trace, limit, tolerance) if iterations is None else limit
        progress(f"Training {forest.grammar.name}", min(len(trace), total), total)
        totals = np.bincount(lhs_ids, rule_counts)[lhs_ids]
        weights = np.divide(rule_counts, totals, out=initial.copy(), where=totals > 0)
        log_probabilities, expected = forest.compute_expectation(weights, lambda i, _: counts[i])
        log_prior = (pseudocounts * compute_log(np.where(weights > 0, weights, 1.0))).sum()
        objective = float(observed_counts @ log_probabilities[observed] + log_prior)
        next_counts = np.maximum(expected + pseudocounts, 0.0)
        return Iterate(objective, next_counts, (weights, log_probabilities, expected))

    def record(iterate: Iterate[tuple[Floats, Floats, Floats]]) -> None:
        trace.append(float(observed_counts @ iterate.state[1][observed]))

    last, converged = maximise(
        run_step,
        np.zeros_like(initial),
        record,
        limit,
        tolerance=tolerance,
        mode="accelerated" if iterations is None else "exact",
    )
    probabilities, log_probabilities, expected = last.state
    return EMFit(probabilities, trace, converged, log_probabilities, expected)
