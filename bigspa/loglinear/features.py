"""Features of a candidate word: the same statistics under six class mappings (views)."""

from typing import NamedTuple

import numpy as np

from satzbau.core.bigspa.counts import Counts
from satzbau.core.bigspa.key_counter import KeyCounter
from satzbau.core.bigspa.loglinear.classes import Lexicon
from satzbau.core.bigspa.loglinear.lookahead import (
    Floats,
    compute_log_completions,
    compute_log_matching,
)
from satzbau.core.bigspa.task import Step
from satzbau.core.bigspa.utterances import Codes, Utterances

# Prior strengths: the pseudo-count given to a coarser view's estimate.
_LIFT_PRIOR = 2
_PRECEDENCE_PRIOR = 3
_UNSEEN_COUNT = 0.3
# Keeps products over a whole bag within the range of floats.
_MIN_ESTIMATE = 1e-4


class Estimates(NamedTuple):
    """Smoothed statistics of a step. A lift is an observed count over its expected count."""

    first: Floats
    """[n, i]: the lift of word i after the previous one."""
    follows: Floats
    """[n, i, j]: the lift of word j directly after word i."""
    last: Floats
    """[n, i]: the lift of word i at the end of an utterance."""
    precedes: Floats
    """[n, i, j]: the probability that word i comes anywhere before word j."""


_UNIFORM_ESTIMATES = Estimates(*np.array([[1], [1], [1], [0.5]], np.float32))


class Features:
    """The feature extractor for one set of training utterances."""

    def __init__(self, training: Utterances) -> None:
        lexicon = Lexicon(training)
        coarse, medium, fine = (lexicon.induce_classes(count) for count in (10, 30, 90))
        suffixes = lexicon.split_frequent_words(lexicon.classify_by_suffix(2), 50)
        mixed = lexicon.split_frequent_words(medium, 250)
        # Each view is smoothed towards a coarser one that comes before it.
        self._views = {
            "coarse": (View(training, coarse), ""),
            "medium": (View(training, medium), "coarse"),
            "fine": (View(training, fine), "medium"),
            "suffixes": (View(training, suffixes), "coarse"),
            "mixed": (View(training, mixed), "fine"),
            "words": (View(training, training.vocabulary.unmarked), "mixed"),
        }
        self._unmarked = training.vocabulary.unmarked
        self._word_lengths = np.array([len(word) for word in training.vocabulary.spelling])

    def extract(self, step: Step) -> Floats:
        """Return the features in shape (rows, bag length, features)."""
        words = self._unmarked[step.bag]
        features = [
            words == self._unmarked[step.previous()],
            words == self._unmarked[step.previous(2)],
            np.log((words[:, :, None] == words[:, None, :]).sum(axis=2)),
            np.log(self._word_lengths[words]),
        ]
        estimates = {"": _UNIFORM_ESTIMATES}
        for name, (view, coarser) in self._views.items():
            estimates[name], count_features = view.estimate(step, estimates[coarser])
            features += count_features + _compute_bag_features(estimates[name])
        for name in ("mixed", "words"):
            _, follows, last, precedes = estimates[name]
            features.append(
                compute_log_completions(follows, last, _compute_log_precedes(precedes) / 2)
            )
        return np.stack(features, axis=2, dtype=np.float32)


class View:
    """The training counts, with each word replaced by its class."""

    def __init__(self, training: Utterances, classes: Codes) -> None:
        self._classes, self._counts = classes, Counts(training, classes)
        tokens, stops = classes[training.tokens], training.offsets[1:]
        self._final_counts = np.bincount(tokens[stops - 1], minlength=classes.max() + 1)
        sums = np.append(0, np.cumsum(_hash_codes(tokens)))
        bags = np.repeat(sums[stops], np.diff(training.offsets)) - sums[:-1]
        choices = _combine_hashes(bags, tokens)
        self._bags, self._choices = KeyCounter(bags), KeyCounter(choices)
        self._choices_in_context = KeyCounter(
            _combine_hashes(choices, training.shift_right(tokens))
        )

    def estimate(self, step: Step, coarser: Estimates) -> tuple[Estimates, list[Floats]]:
        """Return this view's estimates, and its count features of shape (rows, bag length)."""
        counts, tokens = self._counts, self._counts.tokens + 1
        bag, previous = self._classes[step.bag], self._classes[step.previous()]
        earlier = self._classes[step.previous(2)]
        left, right = bag[:, :, None], bag[:, None, :]
        frequency = _to_floats(counts.unigram(bag))
        unigram = frequency / tokens
        after_previous = _to_floats(counts.bigram(previous, bag))
        adjacent, before = (
            _to_floats(counts.bigram(left, right)),
            _to_floats(counts.before(left, right)),
        )
        off_diagonal = 1 - np.eye(step.length, dtype=np.float32)

        first = _compute_lift(
            after_previous, _to_floats(counts.unigram(previous)) * unigram, coarser.first
        )
        expected = frequency[:, :, None] * unigram[:, None, :]
        follows = _compute_lift(adjacent, expected, coarser.follows + _MIN_ESTIMATE) * off_diagonal
        last = _compute_lift(
            _to_floats(self._final_counts[bag]), len(counts.utterances) * unigram, coarser.last
        )
        precedes = before + _PRECEDENCE_PRIOR * coarser.precedes
        precedes = np.maximum(precedes / (before + before.mT + _PRECEDENCE_PRIOR), _MIN_ESTIMATE)

        # Trigram counts relative to the bigram estimate, with the word last and in the middle.
        expected = _to_floats(counts.bigram(earlier, previous)) * first * unigram
        trigram = (_to_floats(counts.trigram(earlier, previous, bag)) + 1) / (expected + 1)
        expected = after_previous[:, :, None] * follows * unigram[:, None, :]
        centred = (_to_floats(counts.trigram(previous[..., None], left, right)) + 1) / (
            expected + 1
        )
        # The paper's adjacency statistic, between the words of the bag.
        adjacency = np.minimum((adjacent + 0.5) / (before + 2) * precedes * off_diagonal, 0.99)
        return Estimates(first, follows, last, precedes), [
            np.log(frequency + 1),
            np.log(after_previous + _UNSEEN_COUNT),
            np.log(trigram),
            np.log((centred * follows).sum(axis=2)),
            np.log(1 - adjacency.max(axis=1)),
            np.log(1 - adjacency.max(axis=2)),
            *self._compute_recall_features(bag, previous),
        ]

    def _compute_recall_features(self, bag: Codes, previous: Codes) -> list[Floats]:
        """Return log counts of this bag continuing with each word, and of the remaining bag."""
        hashes = _hash_codes(bag)
        bag_hash = hashes.sum(axis=1, keepdims=True)
        choices = _combine_hashes(bag_hash, bag)
        in_context = self._choices_in_context[_combine_hashes(choices, previous)]
        counts = self._choices[choices], in_context, self._bags[bag_hash - hashes]
        return [np.log(_to_floats(count) + _UNSEEN_COUNT) for count in counts]


def _compute_bag_features(estimates: Estimates) -> list[Floats]:
    """Return features that relate each word to the rest of its bag, each (rows, bag length)."""
    first, follows, last, precedes = estimates
    log_precedes, scale = _compute_log_precedes(precedes), first.shape[1] ** 0.5
    return [
        np.log(first),
        np.log(last),
        np.log(follows.sum(axis=1)),
        np.log(follows.sum(axis=2)),
        log_precedes.sum(axis=1) / scale,
        log_precedes.sum(axis=2) / scale,
        log_precedes.min(axis=2),
        compute_log_matching(first, follows, last),
    ]


def _compute_lift(count: Floats, expected: Floats, coarser: Floats) -> Floats:
    """Return the posterior mean of a Poisson rate, under a gamma prior with mean `coarser`."""
    return np.maximum((count + _LIFT_PRIOR) / (expected + _LIFT_PRIOR / coarser), _MIN_ESTIMATE)


def _compute_log_precedes(precedes: Floats) -> Floats:
    return np.log(precedes) * (1 - np.eye(precedes.shape[1], dtype=np.float32))


def _to_floats(counts: Codes) -> Floats:
    return counts.astype(np.float32)


def _hash_codes(codes: Codes) -> Codes:
    """Return a 64-bit hash per code. A sum of hashes identifies a bag regardless of order."""
    bits = codes.astype(np.uint64) + np.uint64(1)
    for _ in range(2):
        bits *= np.uint64(0xBF58476D1CE4E5B9)
        bits ^= bits >> np.uint64(29)
    return bits.view(np.intp)


def _combine_hashes(hashes: Codes, codes: Codes) -> Codes:
    return _hash_codes(hashes) + codes
