"""Accelerated EM against plain EM and closed-form results."""

from itertools import pairwise

import numpy as np
import pytest

from satzbau.core import pcfg
from satzbau.core.grammars import compile_text
from satzbau.core.pcfg.optimisation import Iterate, estimate_iteration_count, maximise

# Two overlapping distributions with known supports: the likelihood has one maximum.
MIXTURE = "S -> A | B\nA -> 'a' | 'b'\nB -> 'b' | 'c'"
AMBIGUOUS = "S -> S S | A B | 'a'\nA -> A S | 'a' | 'b'\nB -> S B | 'b' | A"


def parse(text, strings):
    return pcfg.parse(compile_text(text), pcfg.Strings.from_sequences(strings))


@pytest.mark.parametrize("seed", range(4))
def test_likelihood_never_falls_and_ends_at_a_fixed_point(seed, any_engine):
    generator = np.random.default_rng(seed)
    strings = [generator.choice(["a", "b"], generator.integers(1, 7)).tolist() for _ in range(25)]
    fit = pcfg.train(forest := parse(AMBIGUOUS, strings))
    assert fit.converged
    assert all(new >= old - 1e-9 for old, new in pairwise(fit.log_likelihoods))
    further = pcfg.train(forest, 1, start=fit.probabilities).log_likelihoods
    assert further[1] == pytest.approx(further[0], rel=1e-8)


def test_fit_reaches_the_relative_frequencies():
    fit = pcfg.train(parse(MIXTURE, "aaaaabbbcc"))
    assert np.exp(fit.log_probabilities[[0, 5, 8]]) == pytest.approx([0.5, 0.3, 0.2], abs=1e-4)


def test_acceleration_needs_far_fewer_steps():
    def count_steps(mode):
        steps = []

        def run_step(counts):
            steps.append(counts)
            return Iterate(-1 - float((counts - 5) @ (counts - 5)), 5 + 0.97 * (counts - 5), counts)

        last, converged = maximise(run_step, np.array([1.0, 8.0]), lambda _: None, mode=mode)
        assert converged
        assert last.state == pytest.approx([5, 5], abs=1e-3)
        return len(steps)

    assert 5 * count_steps("accelerated") < count_steps("plain")


def test_pseudocounts_are_added_to_the_counts():
    fit = pcfg.train(parse("S -> 'a' | 'b' | 'c'", "aaab"), 1, pseudocounts=2.0)
    assert fit.probabilities == pytest.approx([0.5, 0.3, 0.2])


def test_rules_of_weight_zero_can_return(any_engine):
    forest = parse("S -> S S | 'a' | 'b'", ["aa", "ab"])
    for weights, expected in ([0.5, 0.5, 0], [0.125, 0]), ([0.5, 0.25, 0.25], [1 / 32, 1 / 32]):
        inside = forest.compute_inside(np.array(weights))
        assert np.exp(inside.log_probabilities) == pytest.approx(expected)


def test_iteration_estimate_follows_geometric_convergence():
    objectives = [-1000 - 100 * 0.9**n for n in range(200)]
    actual = next(n for n in range(1, 200) if objectives[n] - objectives[n - 1] <= 1e-6)
    assert estimate_iteration_count(objectives[:30], 1000, 1e-9) == pytest.approx(actual, rel=0.1)
    assert estimate_iteration_count(objectives[:3], 1000, 1e-9) == 1000


def test_long_strings_are_parsed_again_for_another_grammar():
    strings = ["a" * 120, "ab", "b" * 120]
    assert parse("S -> 'a' S | 'a' | 'b'", strings).parsed.tolist() == [True, True, False]
    assert parse("S -> 'b' S | 'a' | 'b'", strings).parsed.tolist() == [False, False, True]
    assert parse("S -> 'b' S | 'a' | 'b'", strings[::-1]).parsed.tolist() == [True, False, False]
