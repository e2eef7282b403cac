"""Test the array operations against NumPy and dictionaries."""

import numpy as np
import pytest

from satzbau.core.arrays import encode_rows, rank_rows, take_runs


def test_encode_rows_is_exact_despite_hash_collisions():
    table = np.random.default_rng(0).integers(200, size=(50_000, 2), dtype=np.uint64)
    ids, firsts = encode_rows(list(table.T))
    seen = {}
    assert ids.tolist() == [seen.setdefault(tuple(row), len(seen)) for row in table.tolist()]
    assert firsts.tolist() == np.unique(ids, return_index=True)[1].tolist()


@pytest.mark.parametrize("columns", [2, 70])
def test_rank_rows_matches_numpy_unique(columns):
    rng = np.random.default_rng(0)
    table = rng.integers(3, size=(40, columns))[rng.integers(40, size=300)]
    ranks, examples = rank_rows(table[:, 0], table.T[1:], 3)
    _, firsts, expected = np.unique(table, True, True, axis=0)
    assert (ranks.tolist(), examples.tolist()) == (expected.tolist(), firsts.tolist())


def test_take_runs_preserves_requested_order():
    offsets, positions = take_runs(np.array([0, 2, 2, 5]), np.array([2, 1, 0, 0]))
    assert (offsets.tolist(), positions.tolist()) == ([0, 3, 3, 5, 7], [2, 3, 4, 0, 1, 0, 1])
