"""N-gram and word-pair counts of the training data (Chang, Lieven & Tomasello, §3 and §4)."""

from functools import cached_property

import numpy as np

from satzbau.core.bigspa.key_counter import KeyCounter
from satzbau.core.bigspa.utterances import START, Codes, Utterances

# An utterance has quadratically many pairs of words. These constants bound the index size.
_BASE_PAIR_BUDGET = 1_000_000
_PAIR_BUDGET_PER_TOKEN = 16


class Counts:
    """Counts over the training utterances, each computed on first use.

    The methods take arrays of codes and return counts in their broadcast shape.

    Args:
        utterances: The training utterances.
        classes: Shape (vocabulary,). The class to count for each code. START must map to itself.
    """

    def __init__(self, utterances: Utterances, classes: Codes | None = None) -> None:
        self.utterances, self.vocabulary = utterances, utterances.vocabulary
        self.tokens = len(utterances.tokens)
        """NW, the number of words and terminators."""
        self._codes = utterances.tokens if classes is None else classes[utterances.tokens]
        self._code_count = len(self.vocabulary) if classes is None else int(classes.max()) + 1

    def unigram(self, word: Codes) -> Codes:
        """Return C(word)."""
        return self._unigrams[word]

    def bigram(self, first: Codes, second: Codes) -> Codes:
        """Return C(first, second)."""
        return self._bigrams[first * self._code_count + second]

    def trigram(self, first: Codes, second: Codes, third: Codes) -> Codes:
        """Return C(first, second, third)."""
        return self._trigrams[self._compute_trigram_keys(first, second, third)]

    def before(self, first: Codes, second: Codes) -> Codes:
        """Return P(first, second): how often `first` precedes `second`, at any distance."""
        pair_counts, unindexed = self._pairs
        counts = pair_counts[first * self._code_count + second]
        for words in unindexed:
            earliest, latest = np.full(self._code_count, len(words)), np.full(self._code_count, -1)
            np.minimum.at(earliest, words, np.arange(len(words)))
            np.maximum.at(latest, words, np.arange(len(words)))
            counts += earliest[first] < latest[second]
        return counts

    def paired(self, first: Codes, second: Codes) -> Codes:
        """Return Pair(first, second): how often the two share an utterance, in either order."""
        return self.before(first, second) + self.before(second, first)

    @cached_property
    def _unigrams(self) -> Codes:
        return np.bincount(self._codes, minlength=self._code_count)

    @cached_property
    def _bigrams(self) -> KeyCounter:
        return KeyCounter(self.utterances.shift_right(self._codes) * self._code_count + self._codes)

    @cached_property
    def _trigrams(self) -> KeyCounter:
        second = self.utterances.shift_right(self._codes)
        keys = self._compute_trigram_keys(self.utterances.shift_right(second), second, self._codes)
        return KeyCounter(keys[second != START])

    def _compute_trigram_keys(self, first: Codes, second: Codes, third: Codes) -> Codes:
        return self._bigrams.find(first * self._code_count + second) * self._code_count + third

    @cached_property
    def _pairs(self) -> tuple[KeyCounter, list[Codes]]:
        """The counts of ordered pairs, and the utterances over budget, which `before` scans."""
        starts, sizes = self.utterances.offsets[:-1], np.diff(self.utterances.offsets)
        budget = _BASE_PAIR_BUDGET + _PAIR_BUDGET_PER_TOKEN * self.tokens
        keys, unindexed = [np.zeros(0, np.intp)], list[Codes]()
        for size in np.flatnonzero(np.bincount(sizes)).tolist():
            rows = self._codes[starts[sizes == size, None] + np.arange(size)]
            budget -= len(rows) * size * (size - 1) // 2
            if budget < 0:
                unindexed.extend(rows)
            else:
                earlier, later = np.triu_indices(size, 1)
                keys.append(((rows * self._code_count)[:, earlier] + rows[:, later]).ravel())
        return KeyCounter(np.concatenate(keys)), unindexed
