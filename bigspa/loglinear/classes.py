"""Word classes, induced from each word's neighbours, prefix and suffixes."""

import numpy as np
from numpy.typing import NDArray

from satzbau.core.bigspa.utterances import FIRST_WORD, START, Codes, Utterances
from satzbau.core.corpora import Column

_ITERATION_COUNT = 16
_PRIOR = 0.1
_AFFIXES = (slice(-1, None), slice(-2, None), slice(-3, None), slice(2))
_AFFIX_WEIGHT = 0.5


class Lexicon:
    """The distinct words of the training utterances, most frequent first, with their contexts."""

    def __init__(self, training: Utterances) -> None:
        self._vocabulary = training.vocabulary
        tokens = self._vocabulary.unmarked[training.tokens]
        size = len(self._vocabulary)
        frequency = np.bincount(tokens, minlength=size)
        frequency[:FIRST_WORD] = 0
        self._words = np.argsort(-frequency, kind="stable")[: np.count_nonzero(frequency)]
        # The start symbol also marks the end of an utterance.
        left = np.append(training.shift_right(tokens), tokens[training.offsets[1:] - 1])
        right = np.append(tokens, np.full(len(training), START))
        bigrams, counts = np.unique(left * size + right, return_counts=True)
        self._left, self._right = np.divmod(bigrams, size)
        # Logarithmic weights keep a few frequent phrases from determining a word's class.
        self._weights = 1 + np.log(counts)
        affixes = ([word[part] for word in self._vocabulary.spelling] for part in _AFFIXES)
        self._affixes = [Column.from_strings(values).codes.astype(np.intp) for values in affixes]

    def induce_classes(self, count: int) -> Codes:
        """Return one of `count` classes per code, in shape (vocabulary,).

        Each word moves to the class that best predicts its neighbours' classes and its affixes. An
        unseen word is classified by its affixes. START and the terminators keep their codes.
        """
        words, size = self._words, FIRST_WORD + count
        classes = np.minimum(np.arange(len(self._vocabulary)), size - 1)
        classes[FIRST_WORD:] = size - 1
        classes[words[:count]] = FIRST_WORD + np.arange(len(words[:count]))
        rng = np.random.default_rng(0)
        for _ in range(_ITERATION_COUNT):
            scores = self._score_neighbours(classes, size) + self._score_affixes(
                classes, size, words
            )
            # Update a random subset, because synchronous updates oscillate.
            is_updated = rng.random(len(words)) < 0.7
            classes[words[is_updated]] = FIRST_WORD + scores[is_updated, FIRST_WORD:].argmax(axis=1)
        unseen = np.setdiff1d(np.arange(FIRST_WORD, len(classes)), words)
        scores = self._score_affixes(classes, size, unseen)
        classes[unseen] = FIRST_WORD + scores[:, FIRST_WORD:].argmax(axis=1)
        return classes[self._vocabulary.unmarked]

    def classify_by_suffix(self, length: int) -> Codes:
        """Return one class per suffix of `length` letters, in shape (vocabulary,)."""
        classes = FIRST_WORD + self._affixes[length - 1]
        classes[:FIRST_WORD] = np.arange(FIRST_WORD)
        return classes

    def split_frequent_words(self, classes: Codes, count: int) -> Codes:
        """Return `classes` with a separate class for each of the `count` most frequent words."""
        refined, frequent = classes.copy(), self._words[:count]
        refined[frequent] = classes.max() + 1 + np.arange(len(frequent))
        return refined[self._vocabulary.unmarked]

    def _score_neighbours(self, classes: Codes, size: int) -> NDArray[np.float32]:
        """Return the log-likelihood of the adjacent classes, in shape (words, classes)."""
        scores = np.zeros((len(self._words), size), np.float32)
        for word, neighbour in ((self._left, self._right), (self._right, self._left)):
            columns = classes[neighbour]
            contexts = _count_pairs(word, columns, self._weights, (len(classes), size))
            expected = _PRIOR + _count_pairs(classes[word], columns, self._weights, (size, size))
            scores += (
                contexts[self._words] @ np.log(expected / expected.sum(axis=1, keepdims=True)).T
            )
        return scores

    def _score_affixes(self, classes: Codes, size: int, words: Codes) -> NDArray[np.float32]:
        """Score each class by the other words with the same affixes; shape (words, classes)."""
        word_classes = classes[self._words]
        class_sizes = np.bincount(word_classes, minlength=size)
        prior = ((class_sizes + 1) / (len(word_classes) + size)).astype(np.float32)
        scores = np.tile(np.log(prior), (len(words), 1))
        known = np.flatnonzero(np.isin(words, self._words))
        for affix in self._affixes:
            shape = int(affix.max()) + 1, size
            affix_counts = _count_pairs(affix[self._words], word_classes, None, shape)[affix[words]]
            affix_counts[known, classes[words[known]]] -= 1
            scores += _AFFIX_WEIGHT * np.log1p(affix_counts / (5 * prior))
        return scores


def _count_pairs(
    rows: Codes, columns: Codes, weights: NDArray[np.float64] | None, shape: tuple[int, int]
) -> NDArray[np.float32]:
    sums = np.bincount(rows * shape[1] + columns, weights, shape[0] * shape[1])
    return sums.astype(np.float32).reshape(shape)
