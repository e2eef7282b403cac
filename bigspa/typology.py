"""The paper's division of corpora into analytic and synthetic ones (§3), at a fixed size."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from satzbau.core.bigspa.utterances import FIRST_WORD, Utterances

ANALYTIC, SYNTHETIC = "analytic", "synthetic"
SEGMENT_TOKEN_COUNT = 10_000
SYNTHETIC_RATIO_THRESHOLD = 0.17
"""A corpus with a higher `segment_ratio` is synthetic. This reproduces the paper's groups."""


class LexicalDiversity(NamedTuple):
    """`segment_ratio` is the mean type/token ratio in segments of SEGMENT_TOKEN_COUNT tokens.

    Unlike the ratio of a whole corpus, it does not fall as the corpus grows. It is None for a
    corpus that is shorter than one segment.
    """

    types: int
    tokens: int
    segment_ratio: float | None

    @property
    def typology(self) -> str | None:
        if self.segment_ratio is None:
            return None
        return SYNTHETIC if self.segment_ratio > SYNTHETIC_RATIO_THRESHOLD else ANALYTIC


def measure_diversity(datasets: Sequence[Utterances]) -> LexicalDiversity:
    """Count types and tokens, ignoring terminators and repeat marks.

    The segments are the fewest that cover the corpus, at equal distances.

    Args:
        datasets: Utterances with a common vocabulary.
    """
    words = np.concatenate([dataset.vocabulary.unmarked[dataset.tokens] for dataset in datasets])
    words = words[words >= FIRST_WORD]
    type_count, size = int(np.count_nonzero(np.bincount(words))), SEGMENT_TOKEN_COUNT
    if len(words) < size:
        return LexicalDiversity(type_count, len(words), None)
    starts = np.linspace(0, len(words) - size, math.ceil(len(words) / size), dtype=int)
    type_counts = [np.count_nonzero(np.bincount(words[start : start + size])) for start in starts]
    return LexicalDiversity(type_count, len(words), float(np.mean(type_counts)) / size)
