"""Fit a grammar to a corpus, and compute the margins between fits."""

from dataclasses import dataclass
from typing import NamedTuple

from satzbau.core import Progress, ignore_progress
from satzbau.core.arrays import Floats, Mask
from satzbau.core.pcfg.bootstrap import Bootstrap
from satzbau.core.pcfg.forest import Forest
from satzbau.core.pcfg.noise import build_bigram_noise
from satzbau.core.pcfg.optimisation import MAX_ITERATIONS, TOLERANCE
from satzbau.core.pcfg.prior import compute_log_structure_prior
from satzbau.core.pcfg.strict import StrictFit, StrictModel
from satzbau.core.pcfg.subset import SubsetScore, compute_subset_score
from satzbau.core.pcfg.training import EMFit, get_tolerance, train

_TIE_TOLERANCE = 1e-6
# The fit with bigram noise is only compared by intervals, which are far wider than its error.
_BIGRAM_TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class GrammarFit:
    """The fits and scores of one grammar on one corpus."""

    parsed: Mask
    """Shape (strings,)."""
    em_fit: EMFit
    subset: SubsetScore | None
    """None if the grammar parses nothing."""
    strict: StrictFit
    log_prior: float
    """The structure prior of the strict score."""
    noise_only: StrictFit

    @property
    def log_posterior(self) -> float:
        """The strict score."""
        return self.strict.log_likelihood + self.log_prior


def score_grammar(
    forest: Forest,
    start: Floats | None = None,
    max_iterations: int = MAX_ITERATIONS,
    progress: Progress = ignore_progress,
    tolerance: float = TOLERANCE,
) -> GrammarFit:
    """Train a grammar, and compute its strict and subset scores.

    Args:
        forest: The grammar's parse forest of distinct strings.
        start: Initial rule probabilities, shape (rules,). The strict fit then uses this start
            alone. By default EM starts from uniform probabilities, and the strict fit is the
            best of the model's own starts.
        max_iterations: The iteration cap of EM and of each start of the strict fit.
        progress: Called once per iteration.
        tolerance: The relative change of the objective at which the strict fit stops.
    """
    em_fit = train(forest, max_iterations=max_iterations, start=start, progress=progress)
    model = StrictModel(
        [forest], max_iterations, tolerance=get_tolerance(forest.grammar, tolerance)
    )
    if start is None:
        strict = model.fit([em_fit], progress)
    else:
        strict = model.maximise_elbo([em_fit.expected_counts], "random", progress)
    subset = compute_subset_score(forest, em_fit)
    log_prior = compute_log_structure_prior(forest.grammar.written_rules)
    return GrammarFit(forest.parsed, em_fit, subset, strict, log_prior, model.fit_noise_only())


@dataclass(frozen=True, eq=False)
class ComparisonFit(GrammarFit):
    """Everything that a comparison needs from one grammar's forest, as arrays and numbers."""

    bigram: StrictFit
    """The strict fit with tag bigrams as noise."""
    bigram_noise_only: StrictFit


def add_bigram_fit(
    forest: Forest,
    fit: GrammarFit,
    max_iterations: int = MAX_ITERATIONS,
    progress: Progress = ignore_progress,
) -> ComparisonFit:
    """Fit the grammar again with tag bigrams as noise, starting from its strict fit.

    Args:
        forest: The forest that `fit` was computed from.
        fit: The result of `score_grammar`.
        max_iterations: The iteration cap.
        progress: Called once per iteration.
    """
    noise = build_bigram_noise(forest.strings)
    model = StrictModel([forest], max_iterations, noise, _BIGRAM_TOLERANCE)
    noise_only = model.fit_noise_only()
    warm = model.maximise_elbo(fit.strict.counts.rules, "warm", progress)
    bigram = max(warm, noise_only, key=lambda candidate: candidate.log_likelihood)
    return ComparisonFit(**vars(fit), bigram=bigram, bigram_noise_only=noise_only)


class Margin(NamedTuple):
    """A difference of log scores with its 95% bootstrap interval."""

    margin: float
    low: float
    high: float

    def add_offset(self, offset: float) -> Margin:
        return Margin(self.margin + offset, self.low + offset, self.high + offset)

    @property
    def is_positive(self) -> bool:
        return self.low > _TIE_TOLERANCE

    @property
    def is_zero(self) -> bool:
        return max(map(abs, self)) <= _TIE_TOLERANCE


def compute_likelihood_margin(fit: StrictFit, baseline: StrictFit, bootstrap: Bootstrap) -> Margin:
    """Return the log-likelihood of `fit` minus that of `baseline`, with its interval.

    The weights stay fixed in the resamples: at a maximum, refitting has a second-order effect.

    Args:
        fit: The fit whose lead is measured.
        baseline: Another fit to the same strings.
        bootstrap: The resamples of those strings.
    """
    low, high = bootstrap.compute_interval(fit.log_probabilities - baseline.log_probabilities)
    kl_difference = fit.kl_divergence - baseline.kl_divergence
    margin = fit.log_likelihood - baseline.log_likelihood
    return Margin(margin, low - kl_difference, high - kl_difference)
