"""Tests of the log-linear learner, its word classes and its lookahead features."""

import itertools
import math

import numpy as np
import pytest

from satzbau.core.bigspa.counts import Counts
from satzbau.core.bigspa.learners import AdjacencyProminence
from satzbau.core.bigspa.loglinear.classes import Lexicon
from satzbau.core.bigspa.loglinear.learner import _RIDGE, LogLinear, _fit_weights
from satzbau.core.bigspa.loglinear.lookahead import compute_log_completions, compute_log_matching
from satzbau.core.bigspa.scoring import Trial, score_learners
from satzbau.core.bigspa.task import iter_steps


def test_loglinear_orders_unseen_words(encode_lines, generate_lines):
    parts = encode_lines(
        generate_lines(400, seed=1), generate_lines(200, seed=2, stem_count=100_000)
    )
    paper, loglinear = score_learners(Trial("", "", *parts), [AdjacencyProminence(), LogLinear()])
    assert paper.spa < 20
    assert loglinear.spa > 95


def test_scores_depend_on_training_data_only(encode_lines, generate_lines):
    training, probe = generate_lines(100, seed=1), ["la beos in deam fefefefeit ."]

    def compute_scores(others):
        training_part, test, _ = encode_lines(training, probe, others)
        learner = LogLinear()
        learner.fit(Counts(training_part))
        return [learner.choice(step).tolist() for _, _, step, _ in iter_steps(test)]

    assert compute_scores(["la ."]) == compute_scores(
        [*generate_lines(200, seed=3, stem_count=9999), "la la la aa zz ."]
    )


@pytest.mark.parametrize("training", [["a b ."], ["a b .", "c ."], ["a b ."] * 200])
def test_loglinear_handles_small_training_set_and_large_bags(encode_lines, training):
    huge = [" ".join(f"w{index}" for index in range(size)) for size in (150, 300)]
    (result,) = score_learners(
        Trial("", "", *encode_lines(training, ["a b .", "y z .", *huge])), [LogLinear()]
    )
    assert (result.tested, result.correct) == (4, 1)


def test_induced_classes_separate_nouns_and_verbs(encode_lines, generate_lines):
    (training,) = encode_lines(generate_lines(600, seed=1, stem_count=40))
    classes = Lexicon(training).induce_classes(10)
    suffixes = [word[-2:] for word in training.vocabulary.spelling]
    nouns, verbs = (
        {c for c, e in zip(classes, suffixes, strict=True) if e == x} for x in ("os", "it")
    )
    assert nouns and verbs and not nouns & verbs


def test_completions_agree_with_enumeration():
    rng = np.random.default_rng(0)
    follows, precedes = rng.random((2, 1, 4, 4), np.float32) * (1 - np.eye(4, dtype=np.float32))
    last = rng.random((1, 4), np.float32)
    expected = np.zeros(4)
    for order in itertools.permutations(range(4)):
        adjacent = math.prod(follows[0][pair] for pair in itertools.pairwise(order))
        distant = sum(precedes[0][pair] for pair in itertools.combinations(order, 2))
        expected[order[0]] += adjacent * math.exp(distant) * last[0, order[-1]]
    assert np.exp(compute_log_completions(follows, last, precedes))[0] == pytest.approx(
        expected, rel=1e-5
    )


def test_matching_prefers_word_with_no_other_position():
    first, last = np.array([[[2, 1]], [[1, 0.01]]], np.float32)
    follows = np.array([[[0, 0.01], [1, 0]]], np.float32)
    assert compute_log_matching(first, follows, last).argmax() == 1


def test_weights_match_scipy_optimum():
    from scipy.optimize import minimize
    from scipy.special import logsumexp

    features = np.random.default_rng(0).normal(size=(500, 3, 4)).astype(np.float32)
    features[:, 0, :2] += 1
    examples = features - features[:, :1]
    best = minimize(
        lambda w: logsumexp(examples @ w, axis=1).sum() + _RIDGE * w @ w / 2, np.zeros(4)
    )
    assert _fit_weights([examples]) == pytest.approx(best.x, abs=1e-3)
