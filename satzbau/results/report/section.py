"""The structure of the report page, and the finished results that it is built from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from satzbau.analysis.rule_examples import BestParse, RuleListing
from satzbau.core.grammars import Grammar
from satzbau.inputs import PreparedCorpus, get_grammar_notes
from satzbau.rendering import Block, Text
from satzbau.results.audit import AuditReportResult
from satzbau.results.bigspa import BigSpaResult
from satzbau.results.coverage import CoverageResult
from satzbau.results.curve import CurveResult
from satzbau.results.explain import ExplainResult
from satzbau.results.posterior import PosteriorResult


@dataclass(frozen=True)
class CollapsibleBlock:
    """Blocks that are hidden until the reader clicks on `summary`."""

    summary: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Section:
    """One section of the page. `key` is its anchor, and `lead` its introductory paragraph."""

    key: str
    title: str
    lead: str
    blocks: Sequence[Block | CollapsibleBlock]


@dataclass(frozen=True)
class ReportContext:
    """All results on the page. Lists with one entry per grammar follow the posterior's order."""

    corpus: PreparedCorpus
    grammars: list[Grammar]
    descriptions: list[str]
    posterior: PosteriorResult
    rule_listings: list[RuleListing]
    focus_index: int
    """The grammar of `focus_parses` and `explanation`: the best requested one, or else the best
    of all, preferring grammars that parse at least one utterance."""
    focus_parses: list[BestParse]
    coverages: list[CoverageResult]
    curve: CurveResult | str
    """A string, here and in `bigspa`, is the reason why the analysis was skipped."""
    bigspa: BigSpaResult | str
    development: PosteriorResult | str | None
    """The comparison by age; None if the corpus has no range of ages."""
    explanation: ExplainResult | None
    """None if the grammar parses every utterance."""
    audit: AuditReportResult | None

    def build_note_blocks(self, notes: Iterable[str]) -> list[Text]:
        """Return a block for each of `notes` that is not already at the top of the page."""
        shown_notes = set(self.posterior.notes)
        # The same note may recur with its grammars in another order, or with only one of them.
        for grammars in (self.grammars, [self.grammars[self.focus_index]]):
            shown_notes.update(get_grammar_notes(grammars, self.corpus))
        return [Text(note, "quiet") for note in notes if note not in shown_notes]
