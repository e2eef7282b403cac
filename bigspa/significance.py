"""The paper's tests, which treat corpora as a sample of languages (§3 and §4)."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np
lazy from scipy import stats

from satzbau.core.bigspa.scoring import LearnerScore
from satzbau.core.bigspa.typology import ANALYTIC, SYNTHETIC

MIN_TEST_CORPUS_COUNT = 3
"""The smallest sample of a t-test. Welch's test needs this many corpora in each group."""

_PAPER_PAIRS = (
    ("bigram", "chance"),
    ("trigram", "chance"),
    ("bigram", "trigram"),
    ("bigram+trigram", "bigram"),
    ("bigram+trigram", "trigram"),
    ("unigram+bigram+trigram", "bigram+trigram"),
    ("unigram+bigram+trigram", "backoff"),
    ("adjacency", "bigram"),
    ("adjacency-prominence", "adjacency"),
    ("adjacency-prominence", "prominence"),
)
_TYPOLOGY_PAIRS = (
    ("unigram+bigram+trigram", "bigram+trigram"),
    ("adjacency-prominence", "adjacency"),
)


@dataclass(frozen=True)
class PairedTest:
    """A two-sided paired t-test. `difference` is `learner`'s mean SPA minus `other`'s."""

    condition: str
    learner: str
    other: str
    difference: float
    t: float
    df: float
    p: float


@dataclass(frozen=True)
class WelchTest:
    """Welch's t-test of a mean SPA difference between analytic and synthetic corpora."""

    condition: str
    learner: str
    other: str
    analytic: float
    synthetic: float
    t: float
    df: float
    p: float


def run_paired_tests(scores: Sequence[LearnerScore]) -> list[PairedTest]:
    """Run the paper's comparisons in each condition that has at least three corpora.

    A learner in none of them is compared with Adjacency–Prominence, or else with the first learner.

    Args:
        scores: One score per corpus, condition and learner.
    """
    names = list(dict.fromkeys(score.learner for score in scores))
    pairs = [pair for pair in _PAPER_PAIRS if set(pair) <= set(names)]
    reference = "adjacency-prominence" if "adjacency-prominence" in names else names[0]
    compared = {reference}.union(*pairs)
    pairs += [(name, reference) for name in names if name not in compared]
    return [
        PairedTest(*key, fmean(values), *_run_t_test(stats.ttest_1samp, values, 0))
        for key, by_corpus in _compute_differences(scores, pairs).items()
        if len(values := list(by_corpus.values())) >= MIN_TEST_CORPUS_COUNT
    ]


def run_welch_tests(scores: Sequence[LearnerScore], typology: Mapping[str, str]) -> list[WelchTest]:
    """Run the paper's two contrasts in each condition with three or more corpora of each type.

    Args:
        scores: One score per corpus, condition and learner.
        typology: ANALYTIC or SYNTHETIC for each corpus name. Any other value excludes the corpus.
    """
    tests = []
    for key, differences in _compute_differences(scores, _TYPOLOGY_PAIRS).items():
        analytic, synthetic = (
            [difference for corpus, difference in differences.items() if typology[corpus] == kind]
            for kind in (ANALYTIC, SYNTHETIC)
        )
        if min(len(analytic), len(synthetic)) >= MIN_TEST_CORPUS_COUNT:
            test = _run_t_test(stats.ttest_ind, analytic, synthetic, equal_var=False)
            tests.append(WelchTest(*key, fmean(analytic), fmean(synthetic), *test))
    return tests


def _compute_differences(
    scores: Sequence[LearnerScore], pairs: Sequence[tuple[str, str]]
) -> dict[tuple[str, str, str], dict[str, float]]:
    """Map (condition, learner, other) to the two learners' SPA difference in each corpus."""
    spa = {(score.condition, score.corpus, score.learner): score.spa for score in scores}
    return {
        (condition, learner, other): {
            corpus: value - spa[condition, corpus, other]
            for (spa_condition, corpus, name), value in spa.items()
            if (spa_condition, name) == (condition, learner) and (condition, corpus, other) in spa
        }
        for condition in sorted({score.condition for score in scores})
        for learner, other in pairs
    }


def _run_t_test(function: Any, *samples: Any, **options: Any) -> tuple[float, float, float]:
    """Return t, the degrees of freedom and p. With zero variance, t and p are NaN."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        test = function(*samples, **options)
    if not np.isfinite(test.statistic):
        return np.nan, float(test.df), np.nan
    return float(test.statistic), float(test.df), float(test.pvalue)
