"""Summaries of grammar fits, as `posterior`, `diff` and `watch` report them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from satzbau.core.grammars import Grammar
from satzbau.core.pcfg import Decision, GrammarFit, Margin, Strings


@dataclass(frozen=True)
class StrictSummary:
    """The strict score and its terms, in nats."""

    log_likelihood: float
    log_prior: float
    log_posterior: float
    noise_share: float
    converged: bool


@dataclass(frozen=True)
class SubsetSummary:
    """The subset score and its terms; all None for a grammar that parses nothing."""

    log_likelihood: float | None = None
    log_prior: float | None = None
    log_posterior: float | None = None


@dataclass(frozen=True)
class GrammarScore:
    """One grammar in a comparison.

    `margin` is the best grammar's lead over this one, and the sum of `likelihood_margin` and
    `prior_margin`. `bigram_margin` is that lead with tag bigrams as noise.
    """

    name: str
    named: bool
    rules: int
    parsed: int
    parsed_distinct: int
    strict: StrictSummary
    subset: SubsetSummary
    margin: Margin | None = None
    likelihood_margin: Margin | None = None
    prior_margin: float | None = None
    bigram_margin: Margin | None = None
    objection: str | None = None
    """Why this grammar is not ruled out; see `pcfg.selection.Objection`."""


@dataclass(frozen=True)
class BaselineGain:
    """The log-likelihood that the best grammar adds to the best n-gram model, in nats."""

    baseline: str
    gain: float
    per_word: float


@dataclass(frozen=True)
class CorpusSize:
    """The numbers of utterances, distinct strings and words in a corpus."""

    name: str
    utterances: int
    distinct: int
    words: int

    @classmethod
    def from_strings(cls, name: str, strings: Strings) -> CorpusSize:
        counts = strings.counts
        return cls(name, int(counts.sum()), len(strings), int(counts @ strings.lengths))

    def __str__(self) -> str:
        return (
            f"{self.name}: {self.utterances:,} utterances, {self.distinct:,} distinct tag strings, "
            f"{self.words:,} words"
        )


def rank_scores(
    decision: Decision,
    grammars: Sequence[Grammar],
    fits: Sequence[GrammarFit],
    strings: Strings,
    requested_names: set[str],
) -> list[GrammarScore]:
    """Return the scores of `grammars` in the order of `decision.ranking`, with their margins."""
    summaries = list(summarise_fits(grammars, fits, strings))
    margins = [{}, *(rival._asdict() for rival in decision.rivals)]
    return [
        GrammarScore(**summaries[index], **margin, named=grammars[index].name in requested_names)
        for index, margin in zip(decision.ranking, margins, strict=True)
    ]


def summarise_fits(
    grammars: Sequence[Grammar], fits: Sequence[GrammarFit], strings: Strings
) -> Iterator[dict[str, Any]]:
    """Yield, for each grammar, the fields that `GrammarScore` and `GrammarMetrics` share.

    The subset score is scaled by the smallest nonzero number of parsed utterances among `fits`.
    """
    parsed_counts = [int(strings.counts[fit.parsed].sum()) for fit in fits]
    subset_scale = min(filter(None, parsed_counts), default=0)
    for grammar, fit, parsed_count in zip(grammars, fits, parsed_counts, strict=True):
        yield {
            "name": grammar.name,
            "rules": len(grammar.written_rules),
            "parsed": parsed_count,
            "parsed_distinct": int(fit.parsed.sum()),
            "strict": _summarise_strict(fit),
            "subset": _summarise_subset(fit, subset_scale),
        }


def _summarise_strict(fit: GrammarFit) -> StrictSummary:
    terms = fit.strict.log_likelihood, fit.log_prior, fit.log_posterior
    converged = fit.strict.converged and fit.em_fit.converged
    return StrictSummary(*terms, fit.strict.noise_share, converged)


def _summarise_subset(fit: GrammarFit, scale: int) -> SubsetSummary:
    """Return the subset score of `fit`, with its likelihood scaled to `scale` utterances."""
    if fit.subset is None:
        return SubsetSummary()
    log_likelihood, log_prior = fit.subset.compute_log_likelihood(scale), fit.subset.log_prior
    return SubsetSummary(log_likelihood, log_prior, log_likelihood + log_prior)
