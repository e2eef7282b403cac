"""Decide whether the data selects one of several grammars."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from satzbau.core.pcfg.bootstrap import Bootstrap
from satzbau.core.pcfg.scoring import ComparisonFit, Margin, compute_likelihood_margin
from satzbau.core.pcfg.strings import Strings

type Outcome = Literal["supported", "prior", "undecided", "inadequate", "noise"]
type ControlResult = Literal["passed", "no-order", "reversed"]
"""`no-order`: a grammar fits a shuffled corpus as well. `reversed`: it prefers the reversed one."""
type Objection = Literal["tie", "interval", "weak-prior", "few-strings", "bigram-noise", "size"]
"""Why a rival is not ruled out.

- `tie`: both grammars have the same score.
- `interval`: the interval of the margin includes zero.
- `weak-prior`: the lead rests on the prior, and does not hold with the prior at half weight.
- `few-strings`: the rival parses all that the leader parses, which is too few distinct strings.
- `bigram-noise`: the lead does not hold with tag bigrams as noise.
- `size`: the rival fits better, and the sizes of the two grammars say nothing about the corpus.
"""

MIN_DISTINCT_STRINGS = 6
"""The smallest sample on which a two-sided sign test can reach the 5% level."""
# Odds of 20 to 1. Even a grammar that explains nothing gains a fraction of a nat over noise alone.
_MIN_NOISE_MARGIN = 3.0
_PRIOR_WEIGHT = 0.5
_MIN_COVERAGE_FOR_BIGRAM_PRIOR = 0.5


class RivalMargins(NamedTuple):
    """The leader's margins over one rival."""

    margin: Margin
    likelihood_margin: Margin
    prior_margin: float
    bigram_margin: Margin
    """The log-posterior margin with tag bigrams as noise."""
    objection: Objection | None


class Decision(NamedTuple):
    """How the leader, which has the highest strict score, compares with its rivals and noise."""

    outcome: Outcome
    ranking: list[int]
    """The grammar indices by descending strict score."""
    rivals: list[RivalMargins]
    """In the order of `ranking[1:]`."""
    over_noise: Margin
    """The leader's log-likelihood margin over the noise-only model."""
    rank_above_noise: int | None
    """The first index into `ranking` of a grammar that beats noise and a shuffled corpus."""
    control: ControlResult | None
    """The result for that grammar; else `no-order`, or None if no grammar was tested."""
    coverage: float
    """The share of the utterances that the leader parses."""
    inadequacy: str | None
    """What `find_inadequacy` returned for the leader."""

    @property
    def winner_index(self) -> int | None:
        return self.ranking[0] if self.outcome in ("supported", "prior") else None


def decide_comparison(
    fits: Sequence[ComparisonFit],
    strings: Strings,
    bootstrap: Bootstrap,
    run_control: Callable[[int], ControlResult],
    find_inadequacy: Callable[[int], str | None] = lambda _: None,
    review_objection: Callable[[int, int, RivalMargins], Objection | None] | None = None,
) -> Decision:
    """Rank the grammars, and decide whether the leader wins.

    Args:
        fits: The fit of each grammar.
        strings: The strings that the grammars were fitted to.
        bootstrap: The resamples of `strings`.
        run_control: Tests the grammar at an index on reordered copies of the corpus. It is called
            only where it can change the outcome.
        find_inadequacy: Returns why the grammar at an index cannot win, or None.
        review_objection: Returns the final objection, given the indices of the leader and of a
            rival, and their margins.
    """
    ranking = sorted(range(len(fits)), key=lambda index: -fits[index].log_posterior)
    leader = fits[ranking[0]]
    rivals = [_compare_with_rival(leader, fits[i], strings, bootstrap) for i in ranking[1:]]
    if review_objection:
        pairs = zip(ranking[1:], rivals, strict=True)
        rivals = [r._replace(objection=review_objection(ranking[0], i, r)) for i, r in pairs]
    over_noise = [compute_likelihood_margin(f.strict, f.noise_only, bootstrap) for f in fits]
    candidates = [rank for rank, index in enumerate(ranking) if _beats_noise(over_noise[index])]
    controls = ((rank, run_control(ranking[rank])) for rank in candidates)
    failure: tuple[None, ControlResult | None] = None, "no-order" if candidates else None
    rank, control = next((pair for pair in controls if pair[1] != "no-order"), failure)
    coverage = _compute_coverage(leader, strings)
    inadequacy = find_inadequacy(ranking[0])
    outcome: Outcome
    if rank is None:
        outcome = "noise"
    elif inadequacy or (rank == 0 and control == "reversed"):
        outcome = "inadequate"
    elif rank > 0 or any(rival.objection for rival in rivals):
        outcome = "undecided"
    else:
        outcome = "supported" if all(r.likelihood_margin.is_positive for r in rivals) else "prior"
    noise_tests = over_noise[ranking[0]], rank, control
    return Decision(outcome, ranking, rivals, *noise_tests, coverage, inadequacy)


def _compare_with_rival(
    leader: ComparisonFit, rival: ComparisonFit, strings: Strings, bootstrap: Bootstrap
) -> RivalMargins:
    prior = leader.log_prior - rival.log_prior
    likelihood = compute_likelihood_margin(leader.strict, rival.strict, bootstrap)
    bigram = compute_likelihood_margin(leader.bigram, rival.bigram, bootstrap)
    posterior = likelihood.add_offset(prior)
    # Where the rival parses little, its second score is mostly that of the bigram model, which
    # pays no prior. A lead in likelihood then suffices.
    is_prior_waived = _compute_coverage(rival, strings) < _MIN_COVERAGE_FOR_BIGRAM_PRIOR
    bigram_lead = bigram.add_offset(max(prior, 0.0) if is_prior_waived else prior)
    rival_over_bigrams = compute_likelihood_margin(rival.bigram, rival.bigram_noise_only, bootstrap)
    objection: Objection | None = None
    if posterior.is_zero:
        objection = "tie"
    elif not posterior.is_positive:
        objection = "interval"
    elif not likelihood.add_offset(_PRIOR_WEIGHT * prior).is_positive:
        objection = "weak-prior"
    elif leader.parsed.sum() < MIN_DISTINCT_STRINGS and rival.parsed[leader.parsed].all():
        objection = "few-strings"
    elif _beats_noise(rival_over_bigrams) and not bigram_lead.is_positive:
        objection = "bigram-noise"
    return RivalMargins(posterior, likelihood, prior, bigram.add_offset(prior), objection)


def _beats_noise(margin: Margin) -> bool:
    return margin.low > _MIN_NOISE_MARGIN


def _compute_coverage(fit: ComparisonFit, strings: Strings) -> float:
    return float(strings.counts[fit.parsed].sum() / strings.counts.sum())
