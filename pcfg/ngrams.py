"""Baseline tag n-gram models: with a Dirichlet(1) prior for each context, or Kneser-Ney."""

import math
from typing import NamedTuple

import numpy as np

from satzbau.core.arrays import (
    Floats,
    Ints,
    Mask,
    concatenate_ranges,
    find_run_starts,
    rank_rows,
    sum_by_bin,
    take_runs,
)
from satzbau.core.pcfg.strings import Strings

NGRAM_ORDERS = {"unigram": 1, "bigram": 2, "trigram": 3}
KNESER_NEY = "kneser_ney"
BASELINE_NAMES = (*NGRAM_ORDERS, KNESER_NEY)
KNESER_NEY_ORDER = 4
_DISCOUNT = 0.75


class NGramModel:
    """An n-gram model over `strings.symbols` and an end symbol, with a padded start.

    An event is one token, or the end of a string.

    Attributes:
        gram_ids: [event], the n-gram that ends at each event.
        context_ids: [n-gram], the context of each n-gram.
    """

    def __init__(self, strings: Strings, order: int) -> None:
        self._strings, self.outcome_count = strings, len(strings.symbols) + 1
        # One boundary symbol serves as padding in a context and as the end in an outcome.
        starts = strings.offsets[:-1] + order * np.arange(1, len(strings) + 1)
        padded = np.full(len(strings.tokens) + order * (len(strings) + 1), len(strings.symbols))
        padded[concatenate_ranges(starts, strings.lengths)] = strings.tokens
        events = concatenate_ranges(starts, strings.lengths + 1)
        self.gram_ids, self.context_ids = np.zeros(len(events), np.intp), np.zeros(1, np.intp)
        for lag in reversed(range(order)):
            keys = self.gram_ids * self.outcome_count + padded[events - lag]
            if len(self.context_ids) * self.outcome_count > len(keys):
                self.gram_ids, examples = rank_rows(keys, (), 1)
                self.context_ids = keys[examples] // self.outcome_count
            else:
                occurs = np.bincount(keys) > 0
                self.gram_ids = (occurs.cumsum() - 1)[keys]
                self.context_ids = occurs.nonzero()[0] // self.outcome_count

    def compute_log_marginal_likelihood(self) -> float:
        """Compute the exact log-likelihood with the probabilities integrated out."""
        grams, contexts = self._count_ngrams(self._strings.counts)
        context_term = sum(map(math.lgamma, contexts + self.outcome_count))
        gram_term = sum(map(math.lgamma, grams[grams > 1] + 1))
        return len(contexts) * math.lgamma(self.outcome_count) - context_term + gram_term

    def predict_log_probabilities(self, training_counts: Ints) -> Floats:
        """Return ln P [string] under the posterior mean given `training_counts` [string]."""
        grams, contexts = self._count_ngrams(training_counts)
        log_probabilities = np.log((grams + 1) / (contexts + self.outcome_count)[self.context_ids])
        first_events = self._strings.offsets[:-1] + np.arange(len(self._strings))
        return np.add.reduceat(log_probabilities[self.gram_ids], first_events)

    def _count_ngrams(self, counts: Ints) -> tuple[Floats, Floats]:
        event_counts = counts.repeat(self._strings.lengths + 1)
        grams = sum_by_bin(self.gram_ids, event_counts, len(self.context_ids))
        return grams, sum_by_bin(self.context_ids, grams)


def predict_prequentially(
    name: str, strings: Strings, string_ids: Ints, training_count: int | None = None
) -> Floats:
    """Return ln P [utterance], with each token predicted from the counts of all earlier tokens.

    Args:
        name: One of `BASELINE_NAMES`.
        strings: The distinct strings.
        string_ids: [utterance], the strings in the order in which the model sees them.
        training_count: The number of leading utterances that update the counts; by default all.
    """
    offsets, events = take_runs(strings.offsets + np.arange(len(strings) + 1), string_ids)
    is_counted = np.arange(len(events)) < offsets[-1 if training_count is None else training_count]
    outcome_count = len(strings.symbols) + 1
    if name != KNESER_NEY:
        counts = _count_earlier_events(NGramModel(strings, NGRAM_ORDERS[name]), events, is_counted)
        probabilities = (counts.gram + 1) / (counts.context + outcome_count)
        return np.add.reduceat(np.log(probabilities), offsets[:-1])

    probabilities, backoff_weights = np.zeros(len(events)), np.ones(len(events))
    for order in range(KNESER_NEY_ORDER, 0, -1):
        counts = _count_earlier_events(NGramModel(strings, order), events, is_counted)
        totals = counts.context.clip(1)
        probabilities += backoff_weights * (counts.gram - _DISCOUNT).clip(0) / totals
        backoff_weights *= np.where(counts.context, _DISCOUNT * counts.context_types / totals, 1)
        # The next lower order counts each n-gram of this order once.
        is_counted = is_counted & (counts.gram == 0)
    return np.add.reduceat(np.log(probabilities + backoff_weights / outcome_count), offsets[:-1])


class _EarlierCounts(NamedTuple):
    """For each event, the earlier occurrences of its n-gram and of its context."""

    gram: Ints
    context: Ints
    context_types: Ints
    """The number of distinct earlier n-grams with the context."""


def _count_earlier_events(model: NGramModel, events: Ints, is_counted: Mask) -> _EarlierCounts:
    gram_ids = model.gram_ids[events]
    (gram,) = _count_earlier_by_key(gram_ids, is_counted)
    is_first = is_counted & (gram == 0)
    context, types = _count_earlier_by_key(model.context_ids[gram_ids], is_counted, is_first)
    return _EarlierCounts(gram, context, types)


def _count_earlier_by_key(keys: Ints, *masks: Mask) -> list[Ints]:
    """Return, per mask [item], the number of earlier selected items that have each item's key."""
    # NumPy's stable sort is a radix sort for keys of up to 16 bits.
    order = keys.astype(np.min_scalar_type(keys.max())).argsort(stable=True)
    starts = find_run_starts(keys[order])
    run_lengths, results = np.diff(starts, append=len(keys)), []
    for mask in masks:
        selected = mask[order]
        earlier = selected.cumsum() - selected
        results.append(np.empty_like(earlier))
        results[-1][order] = earlier - earlier[starts].repeat(run_lengths)
    return results
