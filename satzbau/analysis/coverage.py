"""Coverage counts of a grammar on a corpus, in total and by length."""

from typing import NamedTuple

import numpy as np

from satzbau.core.arrays import Mask
from satzbau.core.pcfg import Strings


class CoverageCounts(NamedTuple):
    """Total and parsed counts of utterances and of distinct strings."""

    utterances: int
    parsed: int
    distinct: int
    parsed_distinct: int

    @classmethod
    def from_strings(cls, strings: Strings, parsed: Mask) -> CoverageCounts:
        counts = strings.counts
        return cls(int(counts.sum()), int(counts[parsed].sum()), len(counts), int(parsed.sum()))


class LengthCoverage(NamedTuple):
    """Coverage counts of the utterances with `length` terminals."""

    length: int
    utterances: int
    parsed: int
    distinct: int
    parsed_distinct: int


def count_by_length(strings: Strings, parsed: Mask) -> list[LengthCoverage]:
    """Return one entry per length that occurs. `parsed` has shape (strings,)."""
    weights = (strings.counts, strings.counts * parsed, np.ones_like(parsed), parsed)
    table = np.column_stack([np.bincount(strings.lengths, w) for w in weights]).astype(int)
    return [LengthCoverage(length, *row) for length, row in enumerate(table.tolist()) if row[0]]
