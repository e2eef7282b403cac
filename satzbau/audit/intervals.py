"""Rates with exact intervals, their combination across strata, and inter-judge agreement."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from satzbau.core.pcfg import compute_clopper_pearson


class Rate(NamedTuple):
    """`hits` among `judged` strings, with a 95% interval. `rate` is NaN if none was judged."""

    hits: float
    judged: int
    rate: float
    low: float
    high: float

    def complement(self) -> Rate:
        misses = self.judged - self.hits
        return Rate(misses, self.judged, 1 - self.rate, 1 - self.high, 1 - self.low)


class Estimate(NamedTuple):
    """A number of strings, with a 95% interval."""

    strings: float
    low: float
    high: float


def estimate_rate(shares: Sequence[float], stratum_size: int) -> Rate:
    """Estimate a rate from each judged string's yes share. A census has no sampling error."""
    count, judged = math.fsum(shares), len(shares)
    rate = count / judged if judged else math.nan
    interval = (rate, rate) if judged == stratum_size else compute_clopper_pearson(count, judged)
    return Rate(int(count) if count.is_integer() else count, judged, rate, *interval)


def estimate_stratified_total(strata: Sequence[tuple[int, Rate]]) -> Estimate:
    """Estimate the total over (size, rate) strata, combining their intervals by MOVER."""
    strata = [(size, rate) for size, rate in strata if size]
    total = sum(size * rate.rate for size, rate in strata)
    below = math.hypot(*(size * (rate.rate - rate.low) for size, rate in strata))
    above = math.hypot(*(size * (rate.high - rate.rate) for size, rate in strata))
    return Estimate(total, total - below, total + above)


def compute_cohens_kappa(pairs: Sequence[tuple[bool, bool]]) -> float:
    """Return Cohen's kappa, or NaN if both judges always gave the same constant answer."""
    first, second = (sum(answers) for answers in zip(*pairs, strict=True))
    expected = first * (len(pairs) - second) + second * (len(pairs) - first)
    observed = len(pairs) * sum(a != b for a, b in pairs)
    return 1 - observed / expected if expected else math.nan
