"""Tests of the intervals and Cohen's kappa against independent oracles."""

import math
import random

import pytest
from nltk.metrics.agreement import AnnotationTask

from satzbau.audit.intervals import compute_cohens_kappa, estimate_rate
from satzbau.core.pcfg import compute_clopper_pearson


def compute_binomial_mass(counts, trials, rate):
    return sum(math.comb(trials, k) * rate**k * (1 - rate) ** (trials - k) for k in counts)


@pytest.mark.parametrize("trials", [1, 2, 7, 100])
def test_interval_limits_match_binomial_tails(trials):
    for count in range(trials + 1):
        low, high = compute_clopper_pearson(count, trials)
        if count:
            assert compute_binomial_mass(range(count, trials + 1), trials, low) == pytest.approx(
                0.025
            )
        if count < trials:
            assert compute_binomial_mass(range(count + 1), trials, high) == pytest.approx(0.025)
    assert compute_clopper_pearson(0, trials)[0] == 0
    assert compute_clopper_pearson(trials, trials)[1] == 1


def test_fully_judged_stratum_has_no_sampling_error():
    assert estimate_rate([1, 0, 1, 1], 4) == (3, 4, 0.75, 0.75, 0.75)


@pytest.mark.parametrize("seed", range(10))
def test_kappa_matches_nltk(seed):
    rng = random.Random(seed)
    first = [rng.random() < 0.7 for _ in range(40)]
    pairs = [(answer, answer ^ (rng.random() < seed / 10)) for answer in first]
    data = [(judge, row, pair[judge]) for row, pair in enumerate(pairs) for judge in (0, 1)]
    assert compute_cohens_kappa(pairs) == pytest.approx(AnnotationTask(data).kappa())


def test_kappa_is_nan_for_identical_constant_answers():
    assert math.isnan(compute_cohens_kappa([(True, True)] * 5))
    assert compute_cohens_kappa([(True, False)] * 5) == 0
