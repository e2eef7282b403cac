"""A counter of integer keys with vectorised lookup."""

import numpy as np
from numpy.typing import NDArray

from satzbau.core.bigspa.utterances import Codes

# Multiplying by an odd number permutes the 64-bit integers, so hashes never collide.
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SENTINEL = np.uint64(2**64 - 1)


class KeyCounter:
    """The number of occurrences of each key.

    The keys are hashed and sorted. A lookup starts at the bucket given by a hash's leading bits and
    probes linearly, which is several times as fast as a binary search.
    """

    def __init__(self, keys: Codes) -> None:
        distinct, counts = np.unique(_hash_keys(keys), return_counts=True)
        self._hashes = np.append(distinct, _SENTINEL)
        self.counts: Codes = np.append(counts, 0)
        bits = len(distinct).bit_length() + 1
        self._shift = np.uint64(64 - bits)
        buckets = (distinct >> self._shift).view(np.intp)
        self._bucket_starts = np.bincount(buckets + 1, minlength=2**bits + 1).cumsum(dtype=np.int32)

    def __getitem__(self, keys: Codes) -> Codes:
        return self.counts.take(self.find(keys))

    def find(self, keys: Codes) -> Codes:
        """Return each key's index in `counts`, in the shape of `keys`; the last one if unseen."""
        queries = _hash_keys(keys).ravel()
        indices = self._bucket_starts.take((queries >> self._shift).view(np.intp)).astype(np.intp)
        probed = self._hashes.take(indices)
        pending = np.flatnonzero(probed < queries)
        while len(pending):
            indices[pending] += 1
            probed[pending] = next_hashes = self._hashes[indices[pending]]
            pending = pending[next_hashes < queries[pending]]
        return np.where(probed == queries, indices, len(self._hashes) - 1).reshape(np.shape(keys))


def _hash_keys(keys: Codes) -> NDArray[np.uint64]:
    return np.atleast_1d(np.asarray(keys, np.int64)).view(np.uint64) * _HASH_MULTIPLIER
