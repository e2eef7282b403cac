"""The result of `posterior`, and the text of its caveats."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from satzbau.analysis.comparison.attribution import Attribution
from satzbau.analysis.comparison.groups import PosteriorGroup
from satzbau.analysis.comparison.mixture import MixtureFit
from satzbau.analysis.comparison.robustness import HeldOutScores, RestartScores
from satzbau.analysis.comparison.subset_diagnostics import SubsetDiagnostics
from satzbau.analysis.scores import BaselineGain, CorpusSize, GrammarScore
from satzbau.core.grammars import Grammar
from satzbau.core.pcfg import Margin, Outcome
from satzbau.core.textio import join_names
from satzbau.rendering import NOT_IN_JSON, Block, Table, Text
from satzbau.results import posterior_sections as sections
from satzbau.results.groups import GroupedResult, build_group_scores_table, iter_posterior_blocks


@dataclass(frozen=True, repr=False)
class PosteriorResult(GroupedResult):
    """`grammars` are sorted by descending strict score. Optional parts are None by default."""

    corpus: CorpusSize
    grammars: list[GrammarScore]
    baselines: dict[str, float]
    baseline_gain: BaselineGain
    outcome: Outcome
    winner: str | None
    """None unless `outcome` is `supported` or `prior`."""
    verdict: str
    caveats: list[str]
    over_noise: Margin
    resampled: str
    """The unit of the bootstrap: `utterances` or `transcripts`."""
    restarts: RestartScores | None
    held_out: HeldOutScores | None
    details: SubsetDiagnostics | None
    why: list[Attribution] | None
    mixture: MixtureFit | None
    groups: list[PosteriorGroup] | None
    signature: str
    notes: tuple[str, ...]
    trained: dict[str, Grammar] = field(metadata=NOT_IN_JSON)
    """Each grammar with its EM probabilities."""

    @property
    def tables(self) -> dict[str, Table]:
        """The tables by key. `scores` joins the two tables of scores that the display shows."""
        scores = sections.build_scores_table(self.grammars, self.baselines, self.corpus)
        others = {k: table for k, table in super().tables.items() if k not in ("strict", "subset")}
        if self.groups:
            others["group-scores"] = build_group_scores_table(self.groups)
        main = {"scores": scores, "margins": self._build_margins_table()}
        return self.get_group_tables() | main | others

    def iter_group_blocks(self) -> Iterator[Block]:
        if self.groups:
            yield from iter_posterior_blocks(self.groups, self.grammars[0].name)

    def _build_margins_table(self) -> Table:
        scores = self.grammars[:1] if self.outcome == "noise" else self.grammars
        return sections.build_margins_table(scores, self.over_noise, self.resampled)

    def iter_blocks(self) -> Iterator[Block]:
        yield sections.build_strict_table(self.grammars, self.baselines, self.corpus)
        yield sections.build_subset_table(self.grammars)
        yield sections.build_coverage_plot(self.grammars, self.corpus)
        if self.outcome != "noise":
            yield self._build_margins_table()
            if len(self.grammars) > 1:
                yield sections.build_margins_plot(self.grammars)
        if self.restarts:
            yield sections.build_restarts_table(self.restarts)
        if self.held_out:
            yield sections.build_held_out_table(self.held_out)
        if self.details:
            yield from sections.iter_diagnostics_tables(self.details)
        for attribution in self.why or ():
            yield from sections.iter_attribution_tables(attribution)
        if self.mixture:
            yield sections.build_mixture_table(self.mixture)
        yield Text(self.verdict, "strong")
        if self.caveats:
            yield Text("\n".join(self.caveats))
        yield from self.iter_group_blocks()
        yield Text(f"Signature: {self.signature}", "quiet")


def iter_caveats(
    scores: list[GrammarScore], baselines: dict[str, float], gain: BaselineGain, outcome: Outcome
) -> Iterator[str]:
    """Yield the qualifications of the verdict. `scores` are sorted by descending strict score."""
    best = scores[0]
    subset = {s.name: s.subset.log_posterior for s in scores if s.subset.log_posterior is not None}
    subset_leader = max(subset, key=subset.__getitem__, default=best.name)
    if outcome != "noise":
        yield _describe_baseline(best, baselines[gain.baseline], gain)
        if subset_leader != best.name:
            yield (
                f"The subset score prefers {subset_leader}. It is no probability, and can favour a "
                "grammar that accepts anything, so it does not give the verdict."
            )
    if names := [score.name for score in scores if not score.strict.converged]:
        yield f"The scores of {join_names(names)} were still rising at the iteration limit."


def _describe_baseline(best: GrammarScore, baseline_score: float, gain: BaselineGain) -> str:
    """Compare the best grammar with the best n-gram model, alone and in a mixture with it."""
    label = sections.format_baseline_name(gain.baseline)
    lead = best.strict.log_posterior - baseline_score
    if lead < 0:
        standing = f"A {label} model has no rules, yet it beats even {best.name} by {-lead:,.0f}."
    else:
        standing = f"The best model without rules, a {label}, trails {best.name} by {lead:,.0f}."
    if gain.gain < 1:
        return f"{standing} Mixed with it, {best.name} adds nothing."
    return (
        f"{standing} Mixed with it, {best.name} adds {gain.gain:,.0f} to the likelihood "
        f"({gain.per_word:.3f} a word), for rules that cost {-best.strict.log_prior:,.0f}."
    )
