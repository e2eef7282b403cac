"""The result of `explain`."""

from collections.abc import Iterator
from dataclasses import dataclass

from satzbau.analysis.repair.error_mining import Suspect
from satzbau.analysis.repair.rule_evaluation import Proposal
from satzbau.analysis.repair.starred_items import REFERENCE_GRAMMAR
from satzbau.analysis.repair.tag_corrections import TaggerFault
from satzbau.core.textio import format_count
from satzbau.rendering import Block, Field, Table, Text, Verbatim
from satzbau.results.coverage_summary import CoverageSummary


@dataclass(frozen=True, repr=False)
class ExplainResult(CoverageSummary):
    """Likely causes of parse failures and proposed fixes. Each list is sorted best first."""

    shuffles_accepted: float | None
    moves_accepted: float | None
    suspects: list[Suspect]
    tagger_faults: list[TaggerFault]
    proposals: list[Proposal]
    no_proposal_reason: str
    """What a rule would have had to achieve, if the search found none."""
    notes: tuple[str, ...]

    @property
    def tables(self) -> dict[str, Table]:
        tables = [
            self._build_effect_table(),
            self._build_example_table(),
            self._build_suspect_table(),
            self._build_fault_table(),
        ]
        return {table.key: table for table in tables}

    def iter_blocks(self) -> Iterator[Block]:
        yield Text(self.format_coverage(), "strong")
        if self.parsed == self.utterances:
            yield Text("Nothing fails, so there is nothing to explain.")
        tables = self._build_suspect_table(), self._build_fault_table(), self._build_effect_table()
        yield from (table for table in tables if table.rows)
        if self.no_proposal_reason:
            yield Text(self.no_proposal_reason, "strong")
        for number, proposal in enumerate(self.proposals, 1):
            yield Verbatim("\n".join(_iter_proposal_lines(number, proposal)))
        if self.proposals:
            advice = (
                "The new sentences have random words, so judge only their order. To rule a change "
                "out, copy one into the grammar's .suite file with a * before it."
            )
            if any(p.diff and p.diff.is_shipped for p in self.proposals):
                advice += (
                    " Do not edit a shipped file: write the rule in your own file, below a line "
                    'such as %include "sov_v2.cfg".'
                )
            yield Text(advice, "quiet")

    def _build_suspect_table(self) -> Table:
        return Table(
            "suspects",
            "Tags that most likely cause the failures",
            [Field("tags"), Field("failed", ",d"), Field("of", ",d"), Field("example")],
            [(" ".join(s.tags), s.failed, s.utterances, s.examples[0]) for s in self.suspects],
            "^ and $ are the start and the end of an utterance.",
        )

    def _build_fault_table(self) -> Table:
        return Table(
            "corrections",
            "Words that may be tagged wrongly",
            [Field("correction"), Field("gained", ",d"), Field("lost", ",d"), Field("example")],
            [(f.correction, f.gained, f.lost, f.examples[0]) for f in self.tagger_faults],
            "Each is a line for a corrections file.",
        )

    def _build_effect_table(self) -> Table:
        overgeneration = [Field(name, "+.1%", "overgeneration") for name in ("shuffles", "moves")]
        fields = [
            Field("rule"),
            Field("gained", ",d"),
            *overgeneration,
            Field("strict score", "+,.0f"),
        ]
        rows = [
            (p.rule, p.gained, p.shuffles_change, p.moves_change, p.strict_change)
            for p in self.proposals
        ]
        note = ""
        if any(p.strict_change < 0 for p in self.proposals):
            note = "A rule with a negative score costs more than it explains."
        return Table("proposals", "Rules to add, one at a time", fields, rows, note)

    def _build_example_table(self) -> Table:
        rows = [
            ("\nor ".join([p.rule, *p.variants]), "\n".join(p.examples), "\n".join(p.admits))
            for p in self.proposals
        ]
        fields = [Field("rule"), Field("examples"), Field("admits")]
        return Table("gains", "What they would gain", fields, rows).with_plain(
            [Field("rule"), Field("example"), Field("in corpus")],
            [
                (p.rule, example, attested)
                for p in self.proposals
                for examples, attested in ((p.examples, "yes"), (p.admits, "no"))
                for example in examples
            ],
        )


def _iter_proposal_lines(number: int, proposal: Proposal) -> Iterator[str]:
    """Yield the change to the source, and the sentences by which to judge it."""
    if diff := proposal.diff:
        yield f"{number}. Change {diff.path}:{diff.line}"
        yield from (f"   - {diff.old}", f"   + {diff.new}")
    else:
        yield from (f"{number}. Add a rule", f"   + {proposal.rule}")
    sections = {
        "Or add to your own file:": [proposal.rule] if diff and diff.is_shipped else [],
        "It gains, from the corpus:": proposal.examples,
        "It also admits:": proposal.admits,
        f"It admits {format_count(proposal.starred_accepted, 'error')} from "
        f"{REFERENCE_GRAMMAR}.suite, such as:": proposal.starred[:1],
        "Rules with similar gains:": proposal.variants,
    }
    for heading, lines in sections.items():
        if lines:
            yield from (f"   {heading}", *(f"     {line}" for line in lines))
