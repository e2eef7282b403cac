"""Tests of the confidence interval and the t-tests against their formulas."""

import math

import pytest
from scipy import stats

from satzbau.core.bigspa.scoring import LearnerScore, compute_wilson_interval
from satzbau.core.bigspa.significance import run_paired_tests, run_welch_tests


def build_scores(by_learner):
    return [
        LearnerScore(f"c{index}", "adult-adult", learner, 100, spa, spa, None, (), (), "")
        for learner, values in by_learner.items()
        for index, spa in enumerate(values)
    ]


@pytest.mark.parametrize(("successes", "trials"), [(0, 7), (7, 7), (12, 100), (24337, 76736)])
def test_wilson_interval_matches_scipy(successes, trials):
    low, high = stats.binomtest(successes, trials).proportion_ci(method="wilson")
    assert compute_wilson_interval(successes, trials) == pytest.approx((100 * low, 100 * high))


def test_paired_test_matches_formula():
    (test,) = run_paired_tests(build_scores({"chance": [10, 20, 30], "bigram": [11, 22, 33]}))
    assert (test.learner, test.other, test.difference, test.df) == ("bigram", "chance", 2, 2)
    assert test.t == pytest.approx(math.sqrt(12))
    assert test.p == pytest.approx(1 - math.sqrt(12 / 14))


def test_two_corpora_give_no_paired_test():
    assert run_paired_tests(build_scores({"chance": [10, 20], "bigram": [11, 22]})) == []


def test_custom_learner_is_compared_with_adjacency_prominence():
    (test,) = run_paired_tests(build_scores({"mine": [5, 7, 9], "adjacency-prominence": [1, 3, 5]}))
    assert (test.learner, test.other, test.difference) == ("mine", "adjacency-prominence", 4)
    assert math.isnan(test.p)


def test_welch_test_matches_formula():
    results = build_scores({"adjacency": [0] * 6, "adjacency-prominence": [7, 9, 11, 1, 2, 3]})
    typology = {f"c{n}": "analytic" if n < 3 else "synthetic" for n in range(6)}
    (test,) = run_welch_tests(results, typology)
    assert (test.analytic, test.synthetic) == (9, 2)
    assert test.t == pytest.approx(7 / math.sqrt(4 / 3 + 1 / 3))
    assert test.df == pytest.approx((4 / 3 + 1 / 3) ** 2 / ((4 / 3) ** 2 / 2 + (1 / 3) ** 2 / 2))
    assert run_welch_tests(results, typology | {"c3": "analytic"}) == []
