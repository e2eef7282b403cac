"""Array operations that NumPy lacks: ragged arrays, binned sums and ids for distinct rows."""

from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Ints = NDArray[np.intp]
type Mask = NDArray[np.bool_]

_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def compute_offsets(lengths: NDArray[np.integer] | Mask) -> Ints:
    """Return the start offset of each consecutive run and the total length, shape [run + 1].

    Args:
        lengths: [run], the run lengths.
    """
    offsets = np.zeros(len(lengths) + 1, np.intp)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def concatenate_ranges(starts: Ints, lengths: Ints, step: int = 1) -> Ints:
    """Concatenate `range(start, start + step * length, step)` for each start and length.

    Args:
        starts: [range], the first value of each range.
        lengths: [range], the number of values in each range.
        step: The increment within a range.
    """
    offsets = compute_offsets(lengths)
    positions = np.repeat(starts - step * offsets[:-1], lengths)
    positions += np.arange(0, step * offsets[-1], step)
    return positions


def take_runs(offsets: Ints, runs: NDArray[np.integer] | Mask) -> tuple[Ints, Ints]:
    """Return the new offsets of the selected runs, and the old indices of their items.

    Args:
        offsets: [run + 1], as returned by `compute_offsets`.
        runs: The indices of the runs to select, or a mask [run].
    """
    lengths = np.diff(offsets)[runs]
    return compute_offsets(lengths), concatenate_ranges(offsets[:-1][runs], lengths)


def find_run_starts(values: Ints) -> Ints:
    """Return the index at which each run of equal values starts.

    Args:
        values: A one-dimensional array.
    """
    differs = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=differs[1:])
    return differs.nonzero()[0]


def sum_by_bin(bins: Ints, weights: Floats | Ints, size: int = 0) -> Floats:
    """Sum the weights per bin. Unlike `np.bincount`, return floats for empty input too.

    Args:
        bins: [item], the bin indices.
        weights: [item], the values to sum.
        size: The minimum number of bins.
    """
    return np.bincount(bins, weights, size).astype(float, copy=False)


def compute_log(values: Floats) -> Floats:
    """Return the natural logarithm, with -inf for 0 and no warning.

    Args:
        values: Non-negative values of any shape.
    """
    with np.errstate(divide="ignore"):
        return np.log(values)


def rank_rows(first: Ints, columns: Iterable[Ints], base: int) -> tuple[Ints, Ints]:
    """Return the dense lexicographic rank of each row, and the first row index of each rank.

    Args:
        first: [row], the first column, non-negative.
        columns: The remaining columns, each [row] with values in `range(base)`.
        base: The exclusive upper limit of the values in `columns`.
    """
    key, key_limit = first.astype(np.intp), int(first.max(initial=0)) + 1
    for column in columns:
        if key_limit * base >= 2**63:
            key, examples = _rank(key)
            key_limit = len(examples)
        key *= base
        key += column
        key_limit *= base
    return _rank(key)


def _rank(key: Ints) -> tuple[Ints, Ints]:
    order = key.argsort()
    starts = find_run_starts(key[order])
    steps = np.zeros(len(key), np.intp)
    steps[starts[1:]] = 1
    rank = np.empty(len(key), np.intp)
    rank[order] = steps.cumsum()
    return rank, np.minimum.reduceat(order, starts)


def encode_rows(columns: Sequence[NDArray[np.uint64]]) -> tuple[NDArray[np.int32], Ints]:
    """Return ids [row] in order of first occurrence, and the first row index of each id.

    Hashing avoids the sort in `np.unique`. Each row is compared with the first row in its bucket,
    and is rehashed if the two differ, so the result is exact.

    Args:
        columns: The columns of the table, each [row].
    """
    size = len(columns[0])
    first_equal = rows = np.arange(size)
    hashes = np.zeros(size, np.uint64)
    while len(rows):
        bits = len(rows).bit_length()
        for column in columns:
            hashes ^= column
            hashes *= _HASH_MULTIPLIER
        buckets = (hashes >> np.uint64(64 - bits)).view(np.int64)
        table = np.full(1 << bits, len(rows))
        np.minimum.at(table, buckets, np.arange(len(rows)))
        heads = table.take(buckets)
        unequal = reduce(np.logical_or, (column.take(heads) != column for column in columns))
        if len(rows) == size:
            first_equal = heads
        else:
            first_equal[rows] = rows[heads]
        retry = np.flatnonzero(unequal)
        rows, hashes, columns = rows[retry], hashes[retry], [column[retry] for column in columns]
    firsts = np.flatnonzero(first_equal == np.arange(size))
    ids = np.empty(size, np.int32)
    ids[firsts] = np.arange(len(firsts))
    return ids.take(first_equal), firsts
