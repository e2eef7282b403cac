"""The iteration loop of EM and variational Bayes, accelerated by SQUAREM."""

import math
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from satzbau.core.arrays import Floats

MAX_ITERATIONS = 1000
TOLERANCE = 1e-9
# The factor by which the limit on SQUAREM's step length grows and shrinks.
_STEP_FACTOR = 4.0


class Iterate[T](NamedTuple):
    """The result of one E-step."""

    objective: float
    """The objective at the parameters that the input counts determine."""
    counts: Floats
    """The expected counts under these parameters, which are the next input."""
    state: T


def estimate_iteration_count(objectives: Sequence[float], limit: int, tolerance: float) -> int:
    """Estimate the iterations in all, if the gains in `objectives` keep falling geometrically."""
    count, window = len(objectives), len(objectives) // 3
    if window < 2:
        return limit
    first, second, third = (objectives[-1 - lag * window] for lag in (2, 1, 0))
    target = window * tolerance * abs(third)
    if not 0 < target < third - second < second - first:
        return limit if third - second > target else min(count + 1, limit)
    windows = math.log(target / (third - second)) / math.log((third - second) / (second - first))
    return min(count + math.ceil(windows * window), limit)


def maximise[T](
    run_step: Callable[[Floats], Iterate[T]],
    counts: Floats,
    on_iterate: Callable[[Iterate[T]], None],
    max_iterations: int = MAX_ITERATIONS,
    *,
    tolerance: float = TOLERANCE,
    mode: Literal["accelerated", "plain", "exact"] = "accelerated",
) -> tuple[Iterate[T], bool]:
    """Iterate `run_step` to a fixed point, and return the last iterate and whether it converged.

    After two plain steps, the square roots of the counts are extrapolated (SQUAREM, Varadhan &
    Roland 2008). The result is discarded if its objective is lower, so the objective never falls.

    Args:
        run_step: Maps non-negative counts to an iterate. A plain step never lowers the objective.
        counts: The first input.
        on_iterate: Called with each accepted iterate, including the first.
        max_iterations: The limit on the calls of `run_step` after the first.
        tolerance: Convergence means that a plain step changes the objective by at most this share.
        mode: `plain` does not extrapolate, and `exact` runs exactly `max_iterations` plain steps.
    """
    current, converged, max_step = run_step(counts), False, _STEP_FACTOR
    on_iterate(current)
    history = [current.counts]
    for _ in range(max_iterations):
        if len(history) == 3 and mode == "accelerated":
            first, second, third = map(np.sqrt, history)
            slope, curvature = second - first, third - 2 * second + first
            ratio = math.sqrt(slope @ slope / (curvature @ curvature or math.inf))
            step = min(max(ratio, 1.0), max_step)
            candidate = run_step((first + 2 * step * slope + step**2 * curvature) ** 2)
            if candidate.objective >= current.objective:
                on_iterate(current := candidate)
                max_step *= _STEP_FACTOR if step == max_step else 1.0
            else:
                max_step = max(max_step / _STEP_FACTOR, 2.0)
            history = [current.counts]
            continue
        previous, current = current.objective, run_step(current.counts)
        on_iterate(current)
        history = [*history[-2:], current.counts]
        scale = max(abs(current.objective), tolerance)
        converged = abs(current.objective - previous) <= tolerance * scale
        if converged and mode != "exact":
            break
    return current, converged
