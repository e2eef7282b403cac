"""The learners of Chang, Lieven & Tomasello: their Choice functions, in integers (§3 and §4).

Each statistic returns an array in the shape of `step.bag`, scaled by 10⁷.
"""

import functools
from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np

from satzbau.core.bigspa.counts import Counts
from satzbau.core.bigspa.task import Learner, Step
from satzbau.core.bigspa.utterances import Codes

type Statistic = Callable[[Counts, Step], Codes]


def _cache_per_step(statistic: Statistic) -> Statistic:
    """Cache a statistic by step and counts, so that learners tested together share it."""
    cache: WeakKeyDictionary[Step, dict[Counts, Codes]] = WeakKeyDictionary()

    @functools.wraps(statistic)
    def get_cached(counts: Counts, step: Step) -> Codes:
        values = cache.setdefault(step, {})
        if counts not in values:
            values[counts] = statistic(counts, step)
        return values[counts]

    return get_cached


def compute_ratio(numerator: Codes, denominator: Codes | int) -> Codes:
    """Return ⌊10⁷ × numerator ÷ denominator⌋, or 0 where both are zero.

    Floating-point division is faster, and gives the exact integer for all counts below 10⁸.
    """
    return (1e7 * numerator / np.maximum(denominator, 1)).astype(np.intp)


@_cache_per_step
def compute_unigram(counts: Counts, step: Step) -> Codes:
    return compute_ratio(counts.unigram(step.bag), counts.tokens)


@_cache_per_step
def compute_bigram(counts: Counts, step: Step) -> Codes:
    last = step.previous()
    return compute_ratio(counts.bigram(last, step.bag), counts.unigram(last))


@_cache_per_step
def compute_trigram(counts: Counts, step: Step) -> Codes:
    context = step.previous(2), step.previous()
    return compute_ratio(counts.trigram(*context, step.bag), counts.bigram(*context))


@_cache_per_step
def compute_adjacency(counts: Counts, step: Step) -> Codes:
    last = step.previous()
    return compute_ratio(counts.bigram(last, step.bag), counts.paired(last, step.bag))


@_cache_per_step
def compute_prominence(counts: Counts, step: Step) -> Codes:
    """Sum each word's precedence ratios. With repeat marks, no word precedes itself."""
    total = np.zeros_like(step.bag)
    for chunk in step.split_bag():
        words, others = step.bag[:, :, None], chunk[:, None, :]
        before = counts.before(words, others)
        after = before.mT if chunk.shape == step.bag.shape else counts.before(others, words)
        total += np.einsum("nij->ni", compute_ratio(before, before + after))
    return total


class Chance(Learner):
    """The baseline. It makes no choices and scores the probability of guessing each order."""

    name = "chance"


class Bigram(Learner):
    name = "bigram"

    def choice(self, step: Step) -> Codes:
        return compute_bigram(self.counts, step)


class Trigram(Learner):
    name = "trigram"

    def choice(self, step: Step) -> Codes:
        return compute_trigram(self.counts, step)


class BigramTrigram(Learner):
    name = "bigram+trigram"

    def choice(self, step: Step) -> Codes:
        return compute_bigram(self.counts, step) + compute_trigram(self.counts, step)


class UnigramBigramTrigram(BigramTrigram):
    name = "unigram+bigram+trigram"

    def choice(self, step: Step) -> Codes:
        return compute_unigram(self.counts, step) + super().choice(step)


class Backoff(Learner):
    name = "backoff"

    def choice(self, step: Step) -> Codes:
        counts, last = self.counts, step.previous()
        unigrams, bigrams = compute_unigram(counts, step), compute_bigram(counts, step)
        seen = [counts.bigram(step.previous(2), last) > 0, counts.unigram(last) > 0]
        return np.select(seen, [compute_trigram(counts, step), bigrams], unigrams)


class Adjacency(Learner):
    name = "adjacency"

    def choice(self, step: Step) -> Codes:
        return compute_adjacency(self.counts, step)


class Prominence(Learner):
    name = "prominence"

    def choice(self, step: Step) -> Codes:
        return compute_prominence(self.counts, step)


class AdjacencyProminence(Learner):
    name = "adjacency-prominence"

    def choice(self, step: Step) -> Codes:
        adjacency = compute_adjacency(self.counts, step)
        return step.length * adjacency + compute_prominence(self.counts, step)


PAPER_LEARNERS: tuple[type[Learner], ...] = (
    *(Chance, Bigram, Trigram, BigramTrigram, UnigramBigramTrigram, Backoff),
    *(Adjacency, Prominence, AdjacencyProminence),
)
