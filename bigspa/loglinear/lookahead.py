"""Lookahead features: how well the rest of a bag can be ordered after each word.

`first[n, i]`, `follows[n, i, j]` and `last[n, i]` weigh word i of bag n coming next, word j
directly after word i, and word i at the end. The diagonal of `follows` is zero.
"""

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating]

_SINKHORN_ITERATIONS = 6
_MAX_ENUMERATED_BAG_SIZE = 6


def compute_log_matching(first: Floats, follows: Floats, last: Floats) -> Floats:
    """Return each word's log weight to come next, in shape (rows, bag length).

    Sinkhorn balancing gives each word one predecessor and one successor, in quadratic time.
    """
    as_successor, end = np.ones_like(first), np.ones_like(first[:, :1])
    for _ in range(_SINKHORN_ITERATIONS):
        as_predecessor = 1 / (np.einsum("nij,nj->ni", follows, as_successor) + last * end)
        start = 1 / (first * as_successor).sum(axis=1, keepdims=True)
        as_successor = 1 / (np.einsum("nij,ni->nj", follows, as_predecessor) + first * start)
        end = 1 / (last * as_predecessor).sum(axis=1, keepdims=True)
    return np.log(first * as_successor)


def compute_log_completions(follows: Floats, last: Floats, log_precedes: Floats) -> Floats:
    """Return the log total weight of the orders starting with each word; shape (rows, bag length).

    An order also gets `log_precedes[n, i, j]` for each word i anywhere before a word j. The result
    is zero for bags above `_MAX_ENUMERATED_BAG_SIZE`.
    """
    rows, size = last.shape
    if size > _MAX_ENUMERATED_BAG_SIZE:
        return np.zeros_like(last)
    # Indexed by subset of the bag (a bit mask), row and first word.
    weight = np.zeros((2**size, rows, size))
    for subset in range(1, 2**size):
        members = [i for i in range(size) if subset >> i & 1]
        for i in members:
            rest = subset ^ 1 << i
            tail = (follows[:, i] * weight[rest]).sum(axis=1) if rest else last[:, i]
            weight[subset, :, i] = tail * np.exp(log_precedes[:, i, members].sum(axis=1))
    return np.log(weight[-1]).astype(np.float32)
