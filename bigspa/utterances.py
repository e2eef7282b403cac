"""Integer encoding of utterances, with the terminator first and repeated words numbered."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from satzbau.core.arrays import take_runs
from satzbau.core.corpora import Column, Corpus

type Codes = NDArray[np.intp]
type Mask = NDArray[np.bool_]

START = 0
"""The code of the start symbol. The terminators come next, and then the words."""
TERMINATORS = (".", "?", "!")
FIRST_WORD = 1 + len(TERMINATORS)


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The meaning of each code. `you`, `you-1` and `you-2` have separate codes.

    Codes are alphabetical, because order of first occurrence would leak a target's word order.
    """

    spelling: tuple[str, ...]
    """For each code, the word without its repeat mark."""
    unmarked: Codes
    """Shape (codes,): the code of the same word without its repeat mark."""

    def __len__(self) -> int:
        return len(self.spelling)

    def decode(self, codes: Codes) -> list[str]:
        """Return the word of each code, without its repeat mark."""
        return [self.spelling[code] for code in codes.tolist()]


@dataclass(frozen=True, eq=False)
class Utterances:
    """Utterance i is `tokens[offsets[i]:offsets[i + 1]]`: its terminator, and then its words."""

    tokens: Codes
    offsets: Codes
    vocabulary: Vocabulary

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> Codes:
        return self.tokens[self.offsets[index] : self.offsets[index + 1]]

    def __iter__(self) -> Iterator[Codes]:
        return map(self.__getitem__, range(len(self)))

    @property
    def lengths(self) -> Codes:
        """The word count of each utterance, excluding the terminator."""
        return np.diff(self.offsets) - 1

    def take(self, indices: Codes | Mask) -> Self:
        """Return the utterances selected by an index array or a mask."""
        offsets, positions = take_runs(self.offsets, indices)
        return replace(self, tokens=self.tokens[positions], offsets=offsets)

    def shift_right(self, values: Codes) -> Codes:
        """Shift `values`, of shape (tokens,), by one within each utterance; fill with START."""
        shifted = np.roll(values, 1)
        shifted[self.offsets[:-1]] = START
        return shifted

    def pad_rows(self, indices: Codes) -> Codes:
        """Return the utterances in shape (indices, longest + 2), left-padded with START."""
        starts, stops = self.offsets[indices, None], self.offsets[indices + 1, None]
        positions = stops + np.arange(-(stops - starts).max() - 1, 0)
        return np.where(positions >= starts, self.tokens[np.maximum(positions, 0)], START)


def encode_corpora(corpora: Sequence[Corpus], *, tags: bool = False) -> list[Utterances]:
    """Encode corpora in a common vocabulary.

    Args:
        corpora: The corpora to encode.
        tags: Encode the tags, instead of the lower-cased words without punctuation.
    """
    columns = [corpus.tags if tags else _normalise_words(corpus.words) for corpus in corpora]
    words = sorted({word for column in columns for word in column.values} - {""})
    codes_by_word = {word: code for code, word in enumerate(words, FIRST_WORD)}
    encoded = [_encode_corpus(*pair, codes_by_word) for pair in zip(corpora, columns, strict=True)]
    marks = [_compute_repeat_marks(tokens, offsets) for tokens, offsets in encoded]

    form_counts = np.ones(FIRST_WORD + len(words), np.intp)
    for (tokens, _), mark in zip(encoded, marks, strict=True):
        np.maximum.at(form_counts, tokens, mark + 1)
    first_form = np.cumsum(form_counts) - form_counts
    spelling = np.repeat(np.array(["", *TERMINATORS, *words], object), form_counts)
    vocabulary = Vocabulary(tuple(spelling), np.repeat(first_form, form_counts))
    return [
        Utterances(first_form[tokens] + mark, offsets, vocabulary)
        for (tokens, offsets), mark in zip(encoded, marks, strict=True)
    ]


def _normalise_words(words: Column) -> Column:
    """Lower-case the words and map punctuation to the empty string."""
    normalised = (word.lower() if any(map(str.isalnum, word)) else "" for word in words.values)
    return Column(words.codes, tuple(normalised))


def _encode_corpus(
    corpus: Corpus, column: Column, codes_by_word: dict[str, int]
) -> tuple[Codes, Codes]:
    """Return the tokens without repeat marks, and the utterance offsets."""
    words = np.array([codes_by_word.get(word, START) for word in column.values], np.intp)[
        column.codes
    ]
    dropped = np.flatnonzero(words == START)
    offsets = corpus.offsets - np.searchsorted(dropped, corpus.offsets)
    indices = [TERMINATORS.index(t) if t in TERMINATORS else 0 for t in corpus.terminator.values]
    terminators = 1 + np.array(indices, np.intp)[corpus.terminator.codes]
    tokens = np.insert(np.delete(words, dropped), offsets[:-1], terminators)
    return tokens, offsets + np.arange(len(offsets))


def _compute_repeat_marks(tokens: Codes, offsets: Codes) -> Codes:
    """Count each token's later occurrences in its utterance, in shape (tokens,)."""
    by_word = np.sort(tokens << 32 | np.arange(len(tokens)))
    positions = by_word & 0xFFFFFFFF
    stops = np.repeat(offsets[1:], np.diff(offsets))[positions]
    repeated = np.flatnonzero(np.diff(by_word) < (stops - positions)[:-1])
    run_ends = np.searchsorted(by_word, (by_word - positions + stops)[repeated])
    marks = np.zeros(len(tokens), np.intp)
    marks[positions[repeated]] = run_ends - repeated - 1
    return marks
