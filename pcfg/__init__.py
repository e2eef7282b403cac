"""Parsing, training and scoring of probabilistic context-free grammars.

The pipeline is `Strings` -> `parse` -> `Forest` -> `train` or `fit_strict`. It performs no I/O.
"""

lazy from satzbau.core.pcfg.baselines import Baselines, compute_baselines
lazy from satzbau.core.pcfg.bootstrap import (
    Bootstrap,
    compute_clopper_pearson,
    compute_share_interval,
)
lazy from satzbau.core.pcfg.cross_validation import (
    compute_held_out_log_likelihood,
    sample_probabilities,
    split_into_folds,
)
lazy from satzbau.core.pcfg.forest import Forest
lazy from satzbau.core.pcfg.induction import estimate_grammar, induce_grammar, reinduce_grammar
lazy from satzbau.core.pcfg.mixture import estimate_mixture_shares
lazy from satzbau.core.pcfg.ngrams import BASELINE_NAMES, KNESER_NEY, KNESER_NEY_ORDER
lazy from satzbau.core.pcfg.optimisation import MAX_ITERATIONS
lazy from satzbau.core.pcfg.parsing import parse, recognise
lazy from satzbau.core.pcfg.partial_chart import SpanWeights, compute_partial_chart
lazy from satzbau.core.pcfg.permutation import estimate_order_gain, parses_more_copies
lazy from satzbau.core.pcfg.prefixes import PrefixModel
lazy from satzbau.core.pcfg.prior import compute_log_structure_prior
lazy from satzbau.core.pcfg.recognition import find_phrases
lazy from satzbau.core.pcfg.sampling import sample_strings
lazy from satzbau.core.pcfg.scoring import (
    ComparisonFit,
    GrammarFit,
    Margin,
    add_bigram_fit,
    score_grammar,
)
lazy from satzbau.core.pcfg.selection import (
    MIN_DISTINCT_STRINGS,
    ControlResult,
    Decision,
    Objection,
    Outcome,
    RivalMargins,
    decide_comparison,
)
lazy from satzbau.core.pcfg.strict import StrictFit, StrictModel, StrictParameters, fit_strict
lazy from satzbau.core.pcfg.strings import MAX_STRING_LENGTH, Strings
lazy from satzbau.core.pcfg.subset import SubsetScore, compute_subset_score
lazy from satzbau.core.pcfg.training import (
    EMFit,
    get_lhs_ids,
    get_rule_probabilities,
    get_uniform_probabilities,
    train,
    with_probabilities,
)
lazy from satzbau.core.pcfg.trees import Tree

__all__ = [
    "BASELINE_NAMES",
    "KNESER_NEY",
    "KNESER_NEY_ORDER",
    "MAX_ITERATIONS",
    "MAX_STRING_LENGTH",
    "MIN_DISTINCT_STRINGS",
    "Baselines",
    "Bootstrap",
    "ComparisonFit",
    "ControlResult",
    "Decision",
    "EMFit",
    "Forest",
    "GrammarFit",
    "Margin",
    "Objection",
    "Outcome",
    "PrefixModel",
    "RivalMargins",
    "SpanWeights",
    "StrictFit",
    "StrictModel",
    "StrictParameters",
    "Strings",
    "SubsetScore",
    "Tree",
    "add_bigram_fit",
    "compute_baselines",
    "compute_clopper_pearson",
    "compute_held_out_log_likelihood",
    "compute_log_structure_prior",
    "compute_partial_chart",
    "compute_share_interval",
    "compute_subset_score",
    "decide_comparison",
    "estimate_grammar",
    "estimate_mixture_shares",
    "estimate_order_gain",
    "find_phrases",
    "fit_strict",
    "get_lhs_ids",
    "get_rule_probabilities",
    "get_uniform_probabilities",
    "induce_grammar",
    "parse",
    "parses_more_copies",
    "recognise",
    "reinduce_grammar",
    "sample_probabilities",
    "sample_strings",
    "score_grammar",
    "split_into_folds",
    "train",
    "with_probabilities",
]
