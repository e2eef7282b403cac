"""Intervals for sums and shares over utterances."""

from statistics import NormalDist

import numpy as np
lazy from scipy.special import betaincinv, stdtrit

from satzbau.core.arrays import Floats, Ints, Mask

_CONFIDENCE_LEVEL = 0.95
_REPLICATES = 2000
_MAX_UNITS = 1000


class Bootstrap:
    """Fixed resamples of one corpus, shared by all statistics so that intervals are comparable.

    Args:
        string_ids: [utterance], the index of each utterance's string.
        transcript_ids: [utterance], or None. Utterances of one transcript are correlated, so
            transcripts are also resampled as clusters.
        seed: The random seed.
    """

    def __init__(self, string_ids: Ints, transcript_ids: Ints | None, seed: int) -> None:
        rng = np.random.default_rng(seed)
        # Sorting makes the result independent of the order of the corpus.
        self._resamplers = [_Resampler(np.sort(string_ids), np.arange(len(string_ids)), rng)]
        if transcript_ids is not None:
            self._resamplers.append(_Resampler(string_ids, transcript_ids, rng))

    def compute_interval(self, string_values: Floats) -> tuple[float, float]:
        """Compute a 95% interval for the sum of `string_values` over all utterances.

        The interval is the hull of the utterance-level and transcript-level intervals, because a
        few transcripts can agree by chance.

        Args:
            string_values: [string], the value that each occurrence of a string contributes.
        """
        intervals = [resampler.compute_interval(string_values) for resampler in self._resamplers]
        return min(low for low, _ in intervals), max(high for _, high in intervals)


def compute_share_interval(
    is_counted: Mask, transcript_ids: Ints | None, seed: int
) -> tuple[float, float]:
    """Compute a 95% interval for a share of the utterances, with the units of `Bootstrap`.

    The exact binomial interval replaces the resampling of utterances, which would give an interval
    of width 0 for a share of 0 or 1.

    Args:
        is_counted: A non-empty mask [utterance].
        transcript_ids: [utterance], or None.
        seed: The random seed.
    """
    total = len(is_counted)
    low, high = compute_clopper_pearson(int(is_counted.sum()), total)
    if transcript_ids is None:
        return low, high
    resampler = _Resampler(is_counted.astype(np.intp), transcript_ids, np.random.default_rng(seed))
    cluster_low, cluster_high = resampler.compute_interval(np.array([0, 1 / total]))
    return max(min(low, cluster_low), 0.0), min(max(high, cluster_high), 1.0)


def compute_clopper_pearson(count: float, trials: int) -> tuple[float, float]:
    """Return the exact 95% interval for `count` successes, possibly fractional, in `trials`."""
    tail = (1 - _CONFIDENCE_LEVEL) / 2
    low = betaincinv(count, trials - count + 1, tail) if count > 0 else 0
    high = betaincinv(count + 1, trials - count, 1 - tail) if count < trials else 1
    return float(low), float(high)


class _Resampler:
    """Resample units, pooled at random into `_MAX_UNITS` groups. Pooling preserves variance."""

    def __init__(self, string_ids: Ints, unit_ids: Ints, rng: np.random.Generator) -> None:
        unit_count = min(int(unit_ids.max()) + 1, _MAX_UNITS)
        self._string_ids = string_ids
        self._unit_ids = (rng.permutation(unit_ids.max() + 1) % unit_count)[unit_ids]
        draws = rng.integers(unit_count, size=(_REPLICATES, unit_count))
        draws += unit_count * np.arange(_REPLICATES)[:, None]
        counts = np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape)
        # Each resample is scaled to the size of the corpus.
        self._weights = counts * (len(string_ids) / (counts @ np.bincount(self._unit_ids)))[:, None]

    def compute_interval(self, string_values: Floats) -> tuple[float, float]:
        """Compute the expanded percentile interval (Hesterberg 2015), which suits few units."""
        sums = np.bincount(self._unit_ids, string_values[self._string_ids])
        if len(sums) < 2:
            return -np.inf, np.inf
        upper = (1 + _CONFIDENCE_LEVEL) / 2
        expansion = stdtrit(len(sums) - 1, upper) / NormalDist().inv_cdf(upper)
        expansion *= (len(sums) / (len(sums) - 1)) ** 0.5
        deviations = np.sort(np.einsum("ru,u->r", self._weights, sums) - sums.sum())
        tail = round(_REPLICATES * (1 - upper))
        low, high = sums.sum() + expansion * deviations[[tail, -1 - tail]]
        return float(low), float(high)
