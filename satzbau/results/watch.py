"""The results that `watch` yields. The field `event` distinguishes them in JSON."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from satzbau.analysis.evaluation import compute_change
from satzbau.analysis.grammar_diff import GrammarMetrics
from satzbau.analysis.repair.error_mining import Suspect
from satzbau.analysis.repair.rule_evaluation import Proposal
from satzbau.analysis.repair.tag_corrections import TaggerFault
from satzbau.core.pcfg import Outcome
from satzbau.rendering import NOT_IN_JSON, Block, Result, Text, Verbatim
from satzbau.results.check import CheckResult
from satzbau.results.diff import GrammarChanges

_MAX_RULE_COUNT, _MAX_FINDING_COUNT = 10, 3


@dataclass(frozen=True, repr=False)
class CoverageUpdate(GrammarChanges):
    """The check, and the coverage relative to the last valid save. Save 0 is the initial state."""

    save: int
    files: list[str]
    check: CheckResult
    utterances: int
    parsed: int
    is_first: bool = field(metadata=NOT_IN_JSON)
    notes: tuple[str, ...]
    event: str = "coverage"

    def iter_blocks(self) -> Iterator[Block]:
        yield _build_heading(self.save, self.files)
        *findings, summary = self.check.iter_blocks()
        yield from findings[:_MAX_FINDING_COUNT]
        if len(findings) > _MAX_FINDING_COUNT:
            yield Text("… and more. `satzbau check` lists them all.", "quiet")
        yield summary
        share = self.parsed / self.utterances
        coverage = f"Parses {self.parsed:,} of {self.utterances:,} utterances ({share:.1%})"
        if self.is_first:
            yield Text(f"{coverage}.", "strong")
            return
        yield self.build_rules_block(_MAX_RULE_COUNT)
        yield Text(f"{coverage}: {self.gained:,} gained, {self.lost:,} lost.", "strong")
        yield from self.iter_example_tables()


@dataclass(frozen=True, repr=False)
class ErrorUpdate(Result):
    """An invalid save. The next valid save is compared with the last valid one."""

    save: int
    files: list[str]
    message: str
    path: str | None
    line: int | None
    event: str = "error"

    def iter_blocks(self) -> Iterator[Block]:
        yield _build_heading(self.save, self.files)
        yield Text("This cannot be used yet:", "bad")
        yield Verbatim(self.message)


@dataclass(frozen=True, repr=False)
class ScoreUpdate(Result):
    """The scores. `old` is None initially and after a corpus change, which changes the scale."""

    save: int
    old: GrammarMetrics | None
    new: GrammarMetrics
    notes: tuple[str, ...]
    outcome: Outcome | None = None
    """This, `winner` and `verdict` are as in `diff`, and None if `old` is."""
    winner: str | None = None
    verdict: str | None = None
    event: str = "scores"

    def iter_blocks(self) -> Iterator[Block]:
        old, new = self.old or self.new, self.new

        def format_metric(before: float | None, after: float | None, spec: str) -> str:
            change = compute_change(before, after) if self.old else None
            text = "–" if after is None else format(after, spec)
            return text if change is None else f"{text} ({change:+{spec}})"

        strict = format_metric(old.strict.log_posterior, new.strict.log_posterior, ",.0f")
        subset = format_metric(old.subset.log_posterior, new.subset.log_posterior, ",.0f")
        shuffles = format_metric(old.shuffles_accepted, new.shuffles_accepted, ".1%")
        moves = format_metric(old.moves_accepted, new.moves_accepted, ".1%")
        ambiguous = format_metric(old.ambiguity.ambiguous, new.ambiguity.ambiguous, ",d")
        yield Text(
            f"Strict score {strict}, subset score {subset}.\n"
            f"Shuffles accepted {shuffles}, moves {moves}. Ambiguous utterances {ambiguous}."
        )
        if self.verdict:
            yield Text(self.verdict)


@dataclass(frozen=True, repr=False)
class AdviceUpdate(Result):
    """The first entry of each of `explain`'s lists."""

    save: int
    proposal: Proposal | None
    suspect: Suspect | None
    tagger_fault: TaggerFault | None
    event: str = "advice"

    def iter_blocks(self) -> Iterator[Block]:
        advice = []
        if rule := self.proposal:
            effect = f"gains {rule.gained:,}, strict score {rule.strict_change:+,.0f}"
            advice.append((f"Add {rule.rule}  ({effect})", rule.examples))
        if suspect := self.suspect:
            effect = f"fails in {suspect.failed:,} of {suspect.utterances:,}"
            advice.append((f"Look at {' '.join(suspect.tags)}  ({effect})", suspect.examples))
        if fault := self.tagger_fault:
            effect = f"gains {fault.gained:,}, loses {fault.lost:,}"
            advice.append((f"Correct {fault.correction}  ({effect})", fault.examples))
        lines = [f"  {line}\n      {examples[0]}" for line, examples in advice]
        yield Verbatim("\n".join(["Next:", *lines]) if lines else "No change is worth making.")


type WatchUpdate = CoverageUpdate | ErrorUpdate | ScoreUpdate | AdviceUpdate


def _build_heading(save: int, files: list[str]) -> Text:
    return Text(f"{f'Save {save}:' if save else 'Watching'} {', '.join(files)}", "heading")
