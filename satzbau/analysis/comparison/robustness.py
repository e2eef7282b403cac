"""Test the robustness of a comparison with random restarts and with cross-validation."""

from dataclasses import dataclass, replace
from itertools import batched
from operator import attrgetter

import numpy as np

from satzbau.analysis.comparison.context import ComparisonContext, parse_and_score
from satzbau.core import pcfg


@dataclass(frozen=True)
class RestartScores:
    """Each grammar's strict log-posterior from the default starts, then from each restart."""

    log_posteriors: dict[str, list[float]]


def run_restarts(
    context: ComparisonContext, fits: list[pcfg.ComparisonFit], restart_count: int
) -> tuple[list[pcfg.ComparisonFit], RestartScores]:
    """Return `fits`, each with the best strict fits of any start, and the scores of all starts."""
    calls = (
        (grammar, context.corpus.strings, pcfg.sample_probabilities(grammar, context.seed, restart))
        for grammar in context.grammars
        for restart in range(restart_count)
    )
    restart_fits = context.run_fits("Running restarts", parse_and_score, calls)
    batches = batched(restart_fits, restart_count, strict=True)
    best_fits, log_posteriors = [], {}
    for grammar, fit, batch in zip(context.grammars, fits, batches, strict=True):
        runs = [fit, *batch]
        strict = max(runs, key=attrgetter("strict.log_likelihood")).strict
        bigram = max(runs, key=attrgetter("bigram.log_likelihood")).bigram
        best_fits.append(replace(fit, strict=strict, bigram=bigram))
        log_posteriors[grammar.name] = [run.log_posterior for run in runs]
    return best_fits, RestartScores(log_posteriors)


@dataclass(frozen=True)
class CrossEntropy:
    """The held-out cross-entropy of one model, in nats per word; lower is better."""

    name: str
    cross_entropy: float
    by_fold: list[float]


@dataclass(frozen=True)
class HeldOutScores:
    """The cross-entropies of the grammars and of the n-gram baselines."""

    folds: int
    grammars: list[CrossEntropy]
    baselines: list[CrossEntropy]


def cross_validate(context: ComparisonContext, fold_count: int) -> HeldOutScores:
    """Compute each model's cross-entropy on each fold, after training it on the other folds."""
    corpus, strings, grammars = context.corpus, context.corpus.strings, context.grammars
    folds = pcfg.split_into_folds(
        corpus.string_ids, corpus.transcript_ids, fold_count, context.seed
    )
    models = (*grammars, *pcfg.BASELINE_NAMES)
    calls = ((model, strings, fold) for model in models for fold in folds)
    results = context.run_fits("Cross-validating", pcfg.compute_held_out_log_likelihood, calls)
    word_counts = np.array([fold @ strings.lengths for fold in folds])
    names = [*(grammar.name for grammar in grammars), *pcfg.BASELINE_NAMES]
    rows = [
        CrossEntropy(name, float(losses.sum() / word_counts.sum()), (losses / word_counts).tolist())
        for name, losses in zip(names, -np.reshape(results, (-1, fold_count)), strict=True)
    ]
    return HeldOutScores(fold_count, rows[: len(grammars)], rows[len(grammars) :])
