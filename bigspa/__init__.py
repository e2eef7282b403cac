"""The BIG–SPA task of Chang, Lieven & Tomasello (2008): its counts, learners and tests.

`utterances` encodes a corpus, `counts` collects its statistics, `task` queries a learner word by
word, `scoring` computes sentence prediction accuracy, and `significance` compares learners across
corpora.
"""

lazy from satzbau.core.bigspa.counts import Counts
lazy from satzbau.core.bigspa.learners import PAPER_LEARNERS
lazy from satzbau.core.bigspa.loglinear.learner import LogLinear
lazy from satzbau.core.bigspa.scoring import (
    TRAIN_TEST,
    LearnerScore,
    MeanScore,
    Trial,
    build_paper_trials,
    compute_mean_scores,
    score_learners,
)
lazy from satzbau.core.bigspa.significance import (
    MIN_TEST_CORPUS_COUNT,
    PairedTest,
    WelchTest,
    run_paired_tests,
    run_welch_tests,
)
lazy from satzbau.core.bigspa.task import Learner, Scores, Step
lazy from satzbau.core.bigspa.typology import (
    SEGMENT_TOKEN_COUNT,
    SYNTHETIC_RATIO_THRESHOLD,
    measure_diversity,
)
lazy from satzbau.core.bigspa.utterances import FIRST_WORD, Codes, Utterances, encode_corpora

__all__ = [
    "FIRST_WORD",
    "MIN_TEST_CORPUS_COUNT",
    "PAPER_LEARNERS",
    "SEGMENT_TOKEN_COUNT",
    "SYNTHETIC_RATIO_THRESHOLD",
    "TRAIN_TEST",
    "Codes",
    "Counts",
    "Learner",
    "LearnerScore",
    "LogLinear",
    "MeanScore",
    "PairedTest",
    "Scores",
    "Step",
    "Trial",
    "Utterances",
    "WelchTest",
    "build_paper_trials",
    "compute_mean_scores",
    "encode_corpora",
    "measure_diversity",
    "run_paired_tests",
    "run_welch_tests",
    "score_learners",
]
