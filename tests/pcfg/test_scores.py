"""Test the prior, the ELBO, the n-gram baselines and the bootstrap against exact values."""

import math
from collections import Counter

import numpy as np
import pytest

from satzbau.core import pcfg
from satzbau.core.grammars import compile_text
from satzbau.core.pcfg.bootstrap import Bootstrap
from satzbau.core.pcfg.ngrams import NGRAM_ORDERS, NGramModel
from satzbau.core.pcfg.prior import compute_log_prior

CORPUS = ["ab", "ab", "b", "abc", "cab", "c"]


def build_strings(texts):
    return pcfg.Strings.from_sequences(texts).deduplicate()[0]


def compute_log_marginal(outcomes, outcome_count):
    """Compute the Dirichlet(1) log marginal as a product of Laplace's rule of succession."""
    seen, total = Counter(), 0.0
    for n, outcome in enumerate(outcomes):
        total += math.log((seen[outcome] + 1) / (n + outcome_count))
        seen[outcome] += 1
    return total


def test_prior_matches_reference_values():
    rules = compile_text("S -> NP 'VVFIN' | NP 'VVFIN' NP\nNP -> 'PPER' | 'ART' 'NN'").rules
    assert pcfg.compute_log_structure_prior(rules) == pytest.approx(-24.0381, abs=1e-4)
    assert compute_log_prior(rules) == pytest.approx(-37.8537, abs=1e-4)


def test_prior_counts_empty_rhs_as_item_and_symbol():
    rules = compile_text("S -> 'S' S |").rules
    assert pcfg.compute_log_structure_prior(rules) == pytest.approx(
        6 * math.log(0.5) - 3 * math.log(3)
    )


@pytest.mark.parametrize(("corpus", "expected_elbo"), [("bbc", -4.276666), ("aabc", -5.598422)])
def test_elbo_without_noise_matches_reference_values(corpus, expected_elbo):
    grammar = compile_text("S -> A | B\nA -> 'a' | 'b'\nB -> 'a' | 'c'")
    forest = pcfg.parse(grammar, build_strings(corpus))
    model = pcfg.StrictModel([forest])
    counts = np.zeros(len(model._group))
    for _ in range(200):
        log_weights, divergence = model._compute_weights(counts)
        inside = forest.compute_inside(np.exp(log_weights[-6:]))
        counts[-6:] = inside.compute_expected_counts(forest.strings.counts)
    actual = forest.strings.counts @ inside.log_probabilities - divergence
    assert actual == pytest.approx(expected_elbo, abs=1e-6)


def test_fit_strict_without_parses_equals_noise_marginal():
    fit = pcfg.fit_strict(pcfg.parse(compile_text("S -> 'x'"), build_strings(CORPUS)))
    noise = (
        compute_log_marginal(map(len, CORPUS), 3)
        + compute_log_marginal("".join(CORPUS), 3)
        - math.log(7)
    )
    assert fit.log_likelihood == pytest.approx(noise)
    assert fit.noise_share == pytest.approx(7 / 8)


def test_elbo_is_within_one_nat_below_exact_marginal():
    corpus = ["ab"] * 9 + ["ba", "b"]
    strings = build_strings(corpus)
    fit = pcfg.fit_strict(pcfg.parse(compile_text("S -> 'a' 'b'"), strings))
    exact = np.logaddexp.reduce(
        [
            math.log(math.comb(9, k))
            + compute_log_marginal("g" * k + "n" * (11 - k), 2)
            + compute_log_marginal(map(len, corpus[k:]), 2)
            + compute_log_marginal("".join(corpus[k:]), 2)
            for k in range(10)
        ]
    )
    assert exact - 1 < fit.log_likelihood < exact
    assert strings.counts @ fit.log_probabilities - fit.kl_divergence == pytest.approx(
        fit.log_likelihood
    )


@pytest.mark.parametrize("copies", [1, 20])
@pytest.mark.parametrize(("name", "order"), NGRAM_ORDERS.items())
def test_baselines_are_exact_marginals(name, order, copies):
    outcomes_by_context = {}
    for text in CORPUS * copies + ["abcabc" * copies]:
        padded = "^" * (order - 1) + text + "$"
        for i in range(len(text) + 1):
            outcomes_by_context.setdefault(padded[i : i + order - 1], []).append(
                padded[i + order - 1]
            )
    expected = sum(compute_log_marginal(outcomes, 4) for outcomes in outcomes_by_context.values())
    strings = build_strings(CORPUS * copies + ["abcabc" * copies])
    assert pcfg.compute_baselines(strings).scores[name] == pytest.approx(expected)


def test_bigram_predicts_with_posterior_mean():
    strings = build_strings(["ab", "b"])
    actual = NGramModel(strings, 2).predict_log_probabilities(np.array([1, 0]))
    assert np.exp(actual) == pytest.approx([(2 / 4) ** 3, 1 / 4 * 2 / 4])


def test_bootstrap_interval_matches_standard_error():
    values = np.random.default_rng(1).normal(size=20_000)
    low, high = Bootstrap(np.arange(len(values)), None, 0).compute_interval(values)
    assert (high - low) / 2 == pytest.approx(1.96 * len(values) ** 0.5, rel=0.08)
    assert low < values.sum() < high


def test_bootstrap_interval_widens_with_transcript_variance():
    transcript = np.arange(6).repeat(500)
    string_values = np.array([3.0, 2, 2, 1, -2, -3])
    assert Bootstrap(transcript, None, 0).compute_interval(string_values)[0] > 0
    assert Bootstrap(transcript, transcript, 0).compute_interval(string_values)[0] < 0
