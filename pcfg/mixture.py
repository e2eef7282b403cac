"""The mixture weights of several grammars and of noise as sources of one corpus.

Two word orders derive many of the same strings, and either grammar can adapt its probabilities to
absorb those of the other. The ELBO penalises each source's parameters, so it shrinks the smaller
source to the strings that only it parses. Maximum likelihood has no such bias, but gives weight to
any source. The ELBO therefore selects the sources, and maximum likelihood estimates their weights.
"""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from satzbau.core import Progress, ignore_progress
from satzbau.core.arrays import Floats
from satzbau.core.pcfg.forest import Forest
from satzbau.core.pcfg.optimisation import MAX_ITERATIONS, Iterate, maximise
from satzbau.core.pcfg.strict import StrictModel
from satzbau.core.pcfg.training import get_rule_probabilities

# Below this tolerance, further iterations change the shares by less than their sampling error.
_TOLERANCE = 5e-8
_SELECT_ITERATIONS = 150
_EPSILON = 1e-9


class MixtureShares(NamedTuple):
    grammars: list[float]
    noise: float
    converged: bool


def estimate_mixture_shares(
    forests: Sequence[Forest], rule_counts: Sequence[Floats], progress: Progress = ignore_progress
) -> MixtureShares:
    """Estimate the share of the utterances that each grammar and the noise generate.

    Args:
        forests: One forest per grammar, over the same strings. A grammar that has probabilities
            keeps them fixed.
        rule_counts: Per grammar, the expected counts [rule] from training it alone.
        progress: Called once per iteration.
    """
    present = np.array([forest.grammar.has_probabilities for forest in forests])
    if not present.all():
        fit = StrictModel(forests, _SELECT_ITERATIONS).maximise_elbo(rule_counts, "warm", progress)
        # The prior adds one utterance per source. A source is present if the data adds another.
        present |= fit.means.sources[:-1] * (forests[0].strings.counts.sum() + len(forests) + 1) > 2
    shares, selected = np.zeros(len(forests)), present.nonzero()[0].tolist()
    if not selected:
        return MixtureShares(shares.tolist(), 1.0, True)

    model = StrictModel([forests[i] for i in selected])
    iteration = count()

    def run_step(counts: Floats) -> Iterate[None]:
        progress("Fitting the mixture", next(iteration), MAX_ITERATIONS)
        probabilities = model.normalise(counts + _EPSILON)
        for forest, rules in zip(model.forests, model.split(probabilities).rules, strict=True):
            if forest.grammar.has_probabilities:
                rules[:] = get_rule_probabilities(forest.grammar).clip(_EPSILON)
        log_probabilities, expected = model.compute_expectation(np.log(probabilities))
        return Iterate(float(model.counts @ log_probabilities), expected, None)

    start = model.build_warm_counts([rule_counts[i] + 1 for i in selected])
    last, converged = maximise(run_step, start, lambda _: None, tolerance=_TOLERANCE, mode="plain")
    sources = model.split(last.counts).sources
    shares[selected], noise = sources[:-1] / sources.sum(), sources[-1] / sources.sum()
    return MixtureShares(shares.tolist(), float(noise), converged)
