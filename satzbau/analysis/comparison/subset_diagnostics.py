"""The diagnostics of Heuser & Tsvilodub (2021, §2.3) for the normalisation of the subset score."""

import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
lazy from scipy.special import betainc

from satzbau.analysis.comparison.context import ComparisonContext
from satzbau.core.arrays import Floats, Ints
from satzbau.core.grammars import Grammar
from satzbau.core.pcfg import GrammarFit, Strings, parse

MEASURE_NAMES = ("log-likelihood", "length", "parses")


@dataclass(frozen=True)
class GrammarDiagnostics:
    """Means and correlations over one grammar's parsed utterances."""

    name: str
    mean_log_likelihood: float
    mean_length: float
    mean_parses: float | str
    likelihood_with_length: float
    length_with_log_parses: float


@dataclass(frozen=True)
class Correlation:
    """Pearson's r between two of the means across the grammars, with its two-sided p-value."""

    between: tuple[str, str]
    r: float
    p: float


@dataclass(frozen=True)
class NormalisationStep:
    """Each grammar's value after one step of the subset score, and the ranking by that value."""

    step: str
    values: dict[str, float]
    ranking: list[str]


@dataclass(frozen=True)
class SubsetDiagnostics:
    """The diagnostics of all grammars that parse at least one utterance."""

    grammars: list[GrammarDiagnostics]
    correlations: list[Correlation]
    steps: list[NormalisationStep]


def compute_diagnostics(context: ComparisonContext, fits: list[GrammarFit]) -> SubsetDiagnostics:
    """Compute the diagnostics from the fit of each grammar in `context`."""
    strings = context.corpus.strings
    fits_by_name = {
        g.name: fit for g, fit in zip(context.grammars, fits, strict=True) if fit.subset
    }
    calls = ((grammar, strings) for grammar in context.grammars if grammar.name in fits_by_name)
    log_counts = context.run_fits("Counting parses", _compute_log_parse_counts, calls)
    rows = [
        _diagnose_grammar(name, strings, fit, log_parses)
        for (name, fit), log_parses in zip(fits_by_name.items(), log_counts, strict=True)
    ]
    steps = _iter_normalisation_steps(fits_by_name, strings.counts)
    return SubsetDiagnostics(rows, list(_iter_correlations(rows)), list(steps))


def _compute_log_parse_counts(grammar: Grammar, strings: Strings) -> Floats:
    """Return an array of shape (parsed strings,)."""
    return np.array([math.log(count) for count in parse(grammar, strings).count_parses() if count])


def _diagnose_grammar(
    name: str, strings: Strings, fit: GrammarFit, log_parses: Floats
) -> GrammarDiagnostics:
    counts, lengths = strings.counts[fit.parsed], strings.lengths[fit.parsed]
    log_likelihoods = fit.em_fit.log_probabilities[fit.parsed]
    log_mean_parses = np.logaddexp.reduce(log_parses + np.log(counts / counts.sum()))
    return GrammarDiagnostics(
        name,
        float(np.average(log_likelihoods, weights=counts)),
        float(np.average(lengths, weights=counts)),
        math.exp(log_mean_parses) if log_mean_parses < math.log(sys.float_info.max) else "infinite",
        _compute_pearson_r(log_likelihoods, lengths, counts),
        _compute_pearson_r(lengths, log_parses, counts),
    )


def _compute_pearson_r(x: Floats | Ints, y: Floats | Ints, counts: Ints | None = None) -> float:
    """Return r weighted by `counts`, or NaN if `x` or `y` is constant or not finite."""
    if not all(np.isfinite(values).all() and np.ptp(values) > 1e-12 for values in (x, y)):
        return math.nan
    covariance = np.cov(x, y, fweights=counts)
    return float(np.clip(covariance[0, 1] / np.sqrt(covariance.diagonal().prod()), -1, 1))


def _iter_correlations(rows: list[GrammarDiagnostics]) -> Iterator[Correlation]:
    if len(rows) < 3:
        return
    means = [(row.mean_log_likelihood, row.mean_length, row.mean_parses) for row in rows]
    columns = np.array([[math.inf if isinstance(m, str) else m for m in row] for row in means]).T
    for (x_name, x), (y_name, y) in combinations(zip(MEASURE_NAMES, columns, strict=True), 2):
        r = _compute_pearson_r(x, y)
        yield Correlation((x_name, y_name), r, float(betainc(len(rows) / 2 - 1, 0.5, 1 - r * r)))


def _iter_normalisation_steps(
    fits: dict[str, GrammarFit], counts: Ints
) -> Iterator[NormalisationStep]:
    parsed_counts = {name: int(counts[fit.parsed].sum()) for name, fit in fits.items()}
    totals = {name: fit.em_fit.log_likelihoods[-1] for name, fit in fits.items()}
    subsets = {name: fit.subset for name, fit in fits.items() if fit.subset}
    scale = min(parsed_counts.values(), default=0)
    steps = {
        "log-likelihood of all that is parsed": totals,
        "mean per utterance": {name: totals[name] / parsed_counts[name] for name in fits},
        "mean per word": {name: s.mean_per_word for name, s in subsets.items()},
        "divided by coverage of distinct strings": {
            name: s.compute_log_likelihood(1) for name, s in subsets.items()
        },
        "scaled, plus the prior": {
            name: s.compute_log_likelihood(scale) + s.log_prior for name, s in subsets.items()
        },
    }
    for step, values in steps.items():
        yield NormalisationStep(step, values, sorted(values, key=values.__getitem__, reverse=True))
