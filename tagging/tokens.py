"""Utterances as one padded array of word ids, the input of the decoder and of the tag rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from satzbau.core.arrays import concatenate_ranges
from satzbau.core.corpora import Column

type Array = NDArray[Any]
type Utterances = Sequence[Sequence[str]]

PADDING = 2
"""The number of positions before, between and after utterances: the history of a trigram."""


@dataclass(frozen=True)
class Tokens:
    """`word_ids`, of shape (positions,), indexes `vocabulary`; id 0 is the empty padding word.

    `starts` and `lengths` have shape (utterances,).
    """

    vocabulary: list[str]
    word_ids: Array
    starts: Array
    lengths: Array

    @classmethod
    def from_utterances(cls, utterances: Utterances) -> Tokens:
        words = Column.from_strings(chain.from_iterable(utterances))
        lengths = np.fromiter(map(len, utterances), np.intp, len(utterances))
        starts = np.cumsum(lengths + PADDING) - lengths
        word_ids = np.zeros(len(words) + PADDING * (len(lengths) + 1), np.intp)
        word_ids[concatenate_ranges(starts, lengths)] = words.codes + 1
        return cls(["", *words.values], word_ids, starts, lengths)

    @cached_property
    def folded(self) -> list[str]:
        """The case-folded vocabulary: lower case, with ss for ß."""
        return [word.casefold() for word in self.vocabulary]
