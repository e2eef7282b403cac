"""The strict score: each utterance comes from a grammar or from noise.

    P(s) = Σ share_g · P_g(s)  +  ε · P(length of s) · ∏ P(tag)

Every distribution has a Dirichlet(1) prior, and variational Bayes integrates it out (Kurihara &
Sato 2004). One grammar gives the strict score; several give a mixture.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np
lazy from scipy.sparse import csr_array
lazy from scipy.special import digamma, expit, gammaln

from satzbau.core import Progress, ignore_progress
from satzbau.core.arrays import Floats, Ints, compute_offsets
from satzbau.core.pcfg.forest import Forest
from satzbau.core.pcfg.noise import NoiseModel, build_unigram_noise
from satzbau.core.pcfg.optimisation import (
    MAX_ITERATIONS,
    TOLERANCE,
    Iterate,
    estimate_iteration_count,
    maximise,
)
from satzbau.core.pcfg.training import EMFit, get_lhs_ids, train


class StrictParameters(NamedTuple):
    """One value for each outcome of each distribution of the model."""

    sources: Floats
    """[grammar + 1]; the last source is the noise."""
    lengths: Floats
    """[maximum length], for the noise lengths from 1 upwards."""
    tags: Floats
    """[symbol], for the noise tags in the order of `Strings.symbols`, or [bigram]."""
    rules: list[Floats]
    """One array [rule] per grammar."""


@dataclass(frozen=True, eq=False)
class StrictFit:
    log_likelihood: float
    """The ELBO on ln P(corpus | grammars): `counts @ log_probabilities - kl_divergence`."""
    log_probabilities: Floats
    """[string], under the variational weights."""
    kl_divergence: float
    """The total KL divergence of the variational posteriors from their priors."""
    means: StrictParameters
    """The posterior means."""
    counts: StrictParameters
    """The expected counts."""
    elbo_trace: list[float]
    """The ELBO after 0, 1, … iterations."""
    converged: bool
    start: str
    """The initialisation: `warm`, `cold`, `all noise`, or the caller's label."""

    @property
    def noise_share(self) -> float:
        return float(self.means.sources[-1])


class StrictModel:
    """The mixture of grammars and noise, fitted by variational Bayes.

    Parameters are flat vectors [outcome] in the field order of `StrictParameters`. As in the
    paper, `u` is the vector of Dirichlet parameters.

    Args:
        forests: One forest per grammar, over the same strings. String counts may be zero.
        max_iterations: The iteration limit for each initialisation.
        noise: The noise model; by default that of the strict score.
        tolerance: The relative change of the ELBO at which the iteration stops.
    """

    def __init__(
        self,
        forests: Sequence[Forest],
        max_iterations: int = MAX_ITERATIONS,
        noise: NoiseModel | None = None,
        tolerance: float = TOLERANCE,
    ) -> None:
        self.forests, strings = forests, forests[0].strings
        self.counts, self._max_iterations = strings.counts.astype(float), max_iterations
        self._tolerance, noise = tolerance, noise or build_unigram_noise(strings)
        distributions = [np.zeros(len(forests) + 1, np.intp), noise.distribution_ids]
        distributions += [get_lhs_ids(forest.grammar) for forest in forests]
        first = compute_offsets(np.array([ids.max(initial=-1) + 1 for ids in distributions]))
        self._group = np.concatenate([d + n for d, n in zip(distributions, first, strict=False)])
        cuts = compute_offsets(np.array([len(ids) for ids in distributions]))
        self._cuts = np.insert(cuts, 2, cuts[1] + noise.length_count)

        # The Dirichlet parameters of the prior [outcome], and their sums [distribution].
        self._prior, self._prior_totals = np.ones(cuts[-1]), np.bincount(self._group).astype(float)
        self._prior[cuts[1] : cuts[2]] = noise.concentration
        self._prior_totals[first[1] : first[2]] = noise.concentration * noise.support_sizes
        self._prior_normaliser = gammaln(self._prior_totals).sum() - gammaln(self._prior).sum()

        # [string, outcome]: the noise draws the source, and then the outcomes of its model.
        indices = np.arange(len(strings) + 1)
        draws = np.insert(noise.draws + cuts[1], (strings.offsets + indices)[:-1], len(forests))
        rows = strings.offsets + 2 * indices
        self._noise = csr_array((np.ones(len(draws)), draws, rows), (len(strings), cuts[-1]))
        self._all_noise = self.counts @ self._noise

    def fit(
        self, fits: Sequence[EMFit] | None = None, progress: Progress = ignore_progress
    ) -> StrictFit:
        """Return the fit with the highest ELBO among the warm, cold and all-noise starts.

        Args:
            fits: The grammars' EM fits, or None to train them.
            progress: Called once per iteration.
        """
        limit = self._max_iterations
        fits = fits or [train(f, max_iterations=limit, progress=progress) for f in self.forests]
        candidates = [
            self.maximise_elbo([fit.expected_counts for fit in fits], "warm", progress),
            self._optimise(np.zeros(len(self._group)), "cold", progress),
            self.fit_noise_only(),
        ]
        return max(candidates, key=lambda candidate: candidate.log_likelihood)

    def maximise_elbo(
        self, rule_counts: Sequence[Floats], name: str, progress: Progress = ignore_progress
    ) -> StrictFit:
        """Maximise the ELBO from a warm start.

        Args:
            rule_counts: Per grammar, the initial expected counts [rule].
            name: The label to store in `StrictFit.start`.
            progress: Called once per iteration.
        """
        return self._optimise(self.build_warm_counts(rule_counts), name, progress)

    def build_warm_counts(self, rule_counts: Sequence[Floats]) -> Floats:
        """Return counts [outcome]: 0 for sources, the corpus's for noise, then `rule_counts`."""
        noise = self._all_noise[self._cuts[1] : self._cuts[3]]
        return np.concatenate([np.zeros(self._cuts[1]), noise, *rule_counts])

    def predict_log_probabilities(self, fit: StrictFit) -> Floats:
        """Return ln P [string] under the posterior means of `fit`, also for counts of zero."""
        means = np.concatenate([*fit.means[:3], *fit.means.rules])
        return self.compute_expectation(np.log(means))[0]

    def _optimise(self, counts: Floats, name: str, progress: Progress) -> StrictFit:
        task = f"Scoring {' + '.join(forest.grammar.name for forest in self.forests)}"
        trace: list[float] = []

        def run_step(counts: Floats) -> Iterate[tuple[Floats, Floats, float]]:
            total = estimate_iteration_count(trace, self._max_iterations, self._tolerance)
            progress(task, min(len(trace), total), total)
            log_weights, divergence = self._compute_weights(counts)
            log_probabilities, expected = self.compute_expectation(log_weights)
            elbo = float(self.counts @ log_probabilities) - divergence
            return Iterate(elbo, expected, (counts, log_probabilities, divergence))

        last, converged = maximise(
            run_step,
            counts,
            lambda iterate: trace.append(iterate.objective),
            self._max_iterations,
            tolerance=self._tolerance,
        )
        counts, log_probs, divergence = last.state
        parameters = self._summarise_counts(counts)
        return StrictFit(trace[-1], log_probs, divergence, *parameters, trace, converged, name)

    def fit_noise_only(self) -> StrictFit:
        """Fit noise alone. The ELBO is then the exact Dirichlet-multinomial log marginal."""
        log_weights, divergence = self._compute_weights(self._all_noise)
        elbo = float(self._all_noise @ log_weights) - divergence
        log_probs, parameters = self._noise @ log_weights, self._summarise_counts(self._all_noise)
        return StrictFit(elbo, log_probs, divergence, *parameters, [elbo], True, "all noise")

    def _compute_weights(self, counts: Floats) -> tuple[Floats, float]:
        """Return ln π = ψ(u) − ψ(Σu), shape [outcome], and the total KL from the priors."""
        u, totals = self._prior + counts, self._prior_totals + np.bincount(self._group, counts)
        log_weights = digamma(u) - digamma(totals)[self._group]
        normalisers = gammaln(totals).sum() - gammaln(u).sum() - self._prior_normaliser
        return log_weights, float(normalisers + counts @ log_weights)

    def _summarise_counts(self, counts: Floats) -> tuple[StrictParameters, StrictParameters]:
        """Return the posterior means and `counts` [outcome], each split by distribution."""
        totals = self._prior_totals + np.bincount(self._group, counts)
        return self.split((self._prior + counts) / totals[self._group]), self.split(counts)

    def compute_expectation(self, log_weights: Floats) -> tuple[Floats, Floats]:
        """Run the E-step: return ln P [string] and the expected counts [outcome]."""
        sources, _, _, rules = self.split(log_weights)
        *others, last = self.forests
        insides = [f.compute_inside(np.exp(w)) for f, w in zip(others, rules, strict=False)]
        joint = [i.log_probabilities + share for i, share in zip(insides, sources, strict=False)]
        noise = self._noise @ log_weights
        rest = reduce(np.logaddexp, joint, noise)

        # Given the other sources, the last grammar needs a single pass for inside and outside.
        def weigh(strings: Ints, log_probabilities: Floats) -> Floats:
            return self.counts[strings] * expit(log_probabilities + sources[-2] - rest[strings])

        values, last_counts = last.compute_expectation(np.exp(rules[-1]), weigh)
        joint.append(values + sources[-2])
        total = np.logaddexp(rest, joint[-1])
        *posteriors, noise_posterior = (self.counts * np.exp(j - total) for j in (*joint, noise))
        expected = self._noise.T @ noise_posterior
        expected[: len(posteriors)] = [posterior.sum() for posterior in posteriors]
        counts = [i.compute_expected_counts(p) for i, p in zip(insides, posteriors, strict=False)]
        expected[self._cuts[3] :] = np.concatenate([*counts, last_counts])
        return total, expected

    def normalise(self, counts: Floats) -> Floats:
        return counts / np.bincount(self._group, counts)[self._group]

    def split(self, flat: Floats) -> StrictParameters:
        """Split a vector [outcome] into views, one per distribution."""
        sources, lengths, tags, *rules = np.split(flat, self._cuts[1:-1])
        return StrictParameters(sources, lengths, tags, rules)


def fit_strict(
    forest: Forest, fit: EMFit | None = None, progress: Progress = ignore_progress
) -> StrictFit:
    """Fit the mixture of one grammar and noise.

    Args:
        forest: The grammar's parses.
        fit: The grammar's EM fit, or None to train it.
        progress: Called once per iteration.
    """
    return StrictModel([forest]).fit([fit] if fit else None, progress)
