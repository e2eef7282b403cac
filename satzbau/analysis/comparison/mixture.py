"""Model one corpus as a mixture of several grammars and noise, as in bilingual input."""

from dataclasses import dataclass

import numpy as np

from satzbau.analysis.comparison.context import ComparisonContext
from satzbau.core import pcfg


@dataclass(frozen=True)
class MixtureFit:
    """The estimated mixture weights. `shares` and `noise_share` sum to 1."""

    shares: dict[str, float]
    noise_share: float
    parsed_alone: dict[str, float]
    """The share of utterances that this grammar parses and no other does."""
    fitted: list[str]
    """The grammars whose rule probabilities were also fitted, because their files have none."""
    converged: bool


def fit_mixture(context: ComparisonContext, fits: list[pcfg.GrammarFit]) -> MixtureFit:
    """Estimate the mixture weights, starting from the grammars' separate `fits`."""
    strings, names = context.corpus.strings, [grammar.name for grammar in context.grammars]
    forests = [pcfg.parse(grammar, strings, context.progress) for grammar in context.grammars]
    rule_counts = [fit.em_fit.expected_counts for fit in fits]
    shares = pcfg.estimate_mixture_shares(forests, rule_counts, context.progress)
    parsed = np.array([forest.parsed for forest in forests])
    exclusive_shares = (parsed & (parsed.sum(axis=0) == 1)) @ strings.counts / strings.counts.sum()
    return MixtureFit(
        shares=dict(zip(names, shares.grammars, strict=True)),
        noise_share=shares.noise,
        parsed_alone=dict(zip(names, exclusive_shares.tolist(), strict=True)),
        fitted=[grammar.name for grammar in context.grammars if not grammar.has_probabilities],
        converged=shares.converged,
    )
