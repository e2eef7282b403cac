"""Compute the strict score on growing subsamples of a corpus, by size, age and frequency."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched, islice, takewhile
from statistics import fmean
from typing import NamedTuple

import numpy as np

from satzbau.analysis.comparison.context import ComparisonContext, parse_and_score
from satzbau.analysis.comparison.verdict import Sample, decide_verdict
from satzbau.core import pcfg
from satzbau.core.arrays import Floats, Ints

_MAX_AGE_COUNT, _MIN_LEVEL_SIZE = 8, 10


@dataclass(frozen=True)
class CurvePoint:
    """The scores for one amount of input. Each list has one entry per subsample."""

    utterances: int
    age: int | None
    """In months: the input is all speech up to the end of that month."""
    log_posteriors: dict[str, list[float]]
    leaders: list[str | None]
    """The winner by the rules of `posterior`, or None."""
    outcomes: list[pcfg.Outcome]

    def compute_margins(self, name: str) -> list[float]:
        """Return the margin of the grammar `name` over its best rival in each subsample."""
        rival_scores = [scores for rival, scores in self.log_posteriors.items() if rival != name]
        best_scores = np.max(rival_scores, axis=0) if rival_scores else math.nan
        return (np.array(self.log_posteriors[name]) - best_scores).tolist()

    def compute_probability(self, name: str) -> float:
        """Return the posterior probability of the grammar `name`, averaged over subsamples."""
        log_totals = np.logaddexp.reduce(list(self.log_posteriors.values()))
        return fmean(np.exp(self.log_posteriors[name] - log_totals))


@dataclass(frozen=True)
class FrequencyPoint(CurvePoint):
    """The scores on the strings that occur at least `min_count` times, which are one sample."""

    min_count: int
    distinct: int
    log_priors: dict[str, float]
    parsed: dict[str, int]


def get_default_sizes(utterance_count: int) -> list[int]:
    """Return 10, 30, 100, 300, ..., up to two thirds of `utterance_count`."""
    sizes = (factor * 10**power for power in range(1, 10) for factor in (1, 3))
    return list(takewhile(lambda size: 1.5 * size <= utterance_count, sizes))


def get_default_frequencies(frequencies: Ints) -> list[int]:
    """Return those of 1, 3, 10, 30, ... that _MIN_LEVEL_SIZE of `frequencies` [string] reach."""
    levels = (factor * 10**power for power in range(10) for factor in (1, 3))
    return list(takewhile(lambda level: (frequencies >= level).sum() >= _MIN_LEVEL_SIZE, levels))


def compute_learning_curve(
    context: ComparisonContext, sizes: Sequence[int], repeats: int, frequencies: Sequence[int]
) -> tuple[list[CurvePoint], list[CurvePoint], list[FrequencyPoint]]:
    """Return the curves over nested subsamples of `sizes`, by age, and by `frequencies`.

    The first and the last end with the whole corpus, the second with all utterances that have an
    age. Without `sizes`, `frequencies` replace the curve by age.
    """
    corpus, seed = context.corpus, context.seed
    # Sorting makes the subsamples' strings independent of the order of the corpus.
    utterances = corpus.string_ids.argsort(stable=True)
    shuffles = [np.random.default_rng([seed, i]).permutation(utterances) for i in range(repeats)]
    by_size: list[list[Ints | None]]
    by_size = [[ids[:size] for ids in shuffles] for size in sizes if size < len(corpus)]
    by_size.append([None])
    ages = [] if frequencies and not sizes else _select_ages(corpus.corpus.age)
    groups = by_size + [[np.flatnonzero(corpus.corpus.age < age + 1)] for age in ages]
    counts = corpus.frequencies[corpus.string_ids] if frequencies else np.ones(1, np.intp)
    levels = sorted({level for level in frequencies if level > counts.min()}, reverse=True)
    groups += [[np.flatnonzero(counts >= level)] for level in levels]

    scored = _score_groups(context, groups)
    size_groups, age_groups = scored[: len(by_size)], scored[len(by_size) :][: len(ages)]
    level_groups = [*scored[len(by_size) + len(ages) :], size_groups[-1]]
    level_pairs = zip([*levels, int(counts.min())], level_groups, strict=True)
    return (
        [_build_point(context, group, None) for group in size_groups],
        [_build_point(context, group, age) for group, age in zip(age_groups, ages, strict=True)],
        [_build_level(context, group[0], level) for level, group in level_pairs if frequencies],
    )


class _ScoredSample(NamedTuple):
    sample: Sample
    fits: tuple[pcfg.ComparisonFit, ...]
    decision: pcfg.Decision


def _score_groups(
    context: ComparisonContext, groups: Sequence[Sequence[Ints | None]]
) -> list[list[_ScoredSample]]:
    """Compare the grammars on each array of utterance indices. None is the whole corpus."""
    grammars = context.grammars
    samples = [Sample.from_corpus(context.corpus, ids) for group in groups for ids in group]
    # Schedule the largest samples first, to balance the load of the workers.
    order = sorted(range(len(samples)), key=lambda i: -len(samples[i].strings))
    ordered = (samples[i].strings for i in order)
    calls = [(pcfg.reinduce_grammar(g, strings), strings) for strings in ordered for g in grammars]
    results = context.run_fits("Scoring", parse_and_score, calls)
    fits = dict(zip(order, batched(results, len(grammars), strict=True), strict=True))

    def decide_sample(index: int) -> _ScoredSample:
        context.progress("Deciding", index, len(samples))
        decision = decide_verdict(samples[index], grammars, fits[index], context.seed)
        return _ScoredSample(samples[index], fits[index], decision)

    scored = map(decide_sample, range(len(samples)))
    return [list(islice(scored, len(group))) for group in groups]


def _build_point(
    context: ComparisonContext, group: Sequence[_ScoredSample], age: int | None
) -> CurvePoint:
    names, decisions = [g.name for g in context.grammars], [scored.decision for scored in group]
    log_posteriors = {n: [s.fits[i].log_posterior for s in group] for i, n in enumerate(names)}
    winners = [None if d.winner_index is None else names[d.winner_index] for d in decisions]
    size, outcomes = len(group[0].sample.utterances), [d.outcome for d in decisions]
    return CurvePoint(size, age, log_posteriors, winners, outcomes)


def _build_level(context: ComparisonContext, scored: _ScoredSample, level: int) -> FrequencyPoint:
    fits = dict(zip((g.name for g in context.grammars), scored.fits, strict=True))
    counts = scored.sample.strings.counts
    return FrequencyPoint(
        **vars(_build_point(context, [scored], None)),
        min_count=level,
        distinct=len(counts),
        log_priors={name: fit.log_prior for name, fit in fits.items()},
        parsed={name: int(counts[fit.parsed].sum()) for name, fit in fits.items()},
    )


def _select_ages(ages: Floats) -> list[int]:
    """Return up to _MAX_AGE_COUNT of the months in `ages`; none if there are fewer than two."""
    months = np.unique(ages[~np.isnan(ages)].astype(int))
    if len(months) < 2:
        return []
    return np.unique(months[np.linspace(0, len(months) - 1, _MAX_AGE_COUNT).astype(int)]).tolist()
