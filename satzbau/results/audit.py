"""The results of the audit commands, and the prompt that `audit_judge` shows."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from satzbau.audit.estimates import MisclassifiedString, PaperTable, Stratum, UngrammaticalTotal
from satzbau.audit.intervals import Rate
from satzbau.audit.pooling import Agreement, SheetSummary
from satzbau.audit.questions import QUESTIONS, Answers
from satzbau.audit.row_key import Population
from satzbau.core.textio import format_count
from satzbau.rendering import Block, Result, Text, Verbatim
from satzbau.results import audit_tables

_HELP = "y or j: yes   n: no   b: back   s: skip this row   q: quit"


@dataclass(frozen=True, repr=False)
class AuditPrompt(Result):
    """One question and its context. It omits the stratum, so that judging is blind."""

    heading: str
    utterance: str
    transcript: str
    gloss: str
    questions: tuple[str, ...]
    question: str
    answers: Answers

    def iter_blocks(self) -> Iterator[Block]:
        yield Text(self.heading, "quiet")
        if self.utterance:
            yield Text(self.utterance, "strong")
        yield Verbatim(self.gloss)
        if self.transcript not in ("", self.utterance):
            yield Text(f"As transcribed: {self.transcript}", "quiet")
        yield Verbatim("\n".join(map(self._format_question, self.questions)))
        yield Text(_HELP, "quiet")

    def _format_question(self, question: str) -> str:
        answer = {True: "yes", False: "no", None: ""}[getattr(self.answers, question)]
        marker = ">" if question == self.question else " "
        return f"{marker} {QUESTIONS[question]:<49}{answer}".rstrip()

    def __str__(self) -> str:
        return f"\n{self!r}\n"


@dataclass(frozen=True, repr=False)
class AuditJudgeResult(Result):
    """`given` counts the answers of this run, and `unanswered` the incomplete rows."""

    sheet: Path
    rows: int
    unanswered: int
    given: int
    notes: tuple[str, ...]

    def iter_blocks(self) -> Iterator[Block]:
        advice = "Run it again to continue." if self.unanswered else "Next: satzbau audit report."
        yield Text(
            f"Saved {format_count(self.given, 'answer')} in {self.sheet}. Answered: "
            f"{self.rows - self.unanswered:,} of {format_count(self.rows, 'row')}. {advice}"
        )


@dataclass(frozen=True, repr=False)
class AuditReportResult(Result):
    """Audit estimates. The totals are None until each stratum has a `tags_possible` answer."""

    population: Population
    sheets: list[SheetSummary]
    rows: int
    unanswered: int
    parsed: Stratum
    unparsed: Stratum
    table1: PaperTable | None
    table1_total: UngrammaticalTotal | None
    estimate: UngrammaticalTotal | None
    blame: dict[str, Rate]
    agreement: list[Agreement]
    disputed: list[tuple[str, ...]]
    """Tag strings that one judge finds possible and another does not."""
    grammar: str | None
    """The current grammar, if one was given."""
    missed: list[MisclassifiedString]
    """Grammatical strings that had no parse."""
    accepted: list[MisclassifiedString]
    """Ungrammatical strings that had a parse."""
    broken: list[MisclassifiedString]
    """Strings that the sampled grammar got right and the current one gets wrong."""
    notes: tuple[str, ...]

    def iter_blocks(self) -> Iterator[Block]:
        lines = [f"Audit of {self.population}."]
        for path, rows, unanswered in self.sheets:
            lines.append(f"{path}: {format_count(rows, 'row')}, {unanswered:,} unanswered.")
        yield Text("\n".join(lines))
        rates = audit_tables.build_rates_table(self.parsed, self.unparsed)
        if not rates.rows:
            yield Text("Nothing is judged yet.")
            yield Text("Answer with satzbau audit judge, or in a spreadsheet.", "quiet")
            return
        yield rates
        if self.table1 and self.table1_total and self.estimate:
            yield audit_tables.build_paper_table(self.table1)
            yield audit_tables.build_totals_table(self.estimate, self.table1_total)
        else:
            yield Text("Table 1 and the estimate need a judged tag string in each stratum.")
        if self.blame:
            yield audit_tables.build_causes_table(self.blame, self.unparsed.size)
        if self.agreement:
            yield audit_tables.build_agreement_table(self.agreement)
        grammar = self.grammar or ""
        yield from _iter_suite_blocks("Grammatical strings that fail", self.missed, grammar)
        yield from _iter_suite_blocks("Ungrammatical strings that parse", self.accepted, grammar)
        if self.grammar:
            title = f"Strings that were right, and that {self.grammar} now gets wrong"
            yield from _iter_suite_blocks(title, self.broken)
        if self.disputed:
            yield Text(f"Tag strings on which judges differ: {len(self.disputed):,}", "strong")
            yield Verbatim("\n".join(map(" ".join, self.disputed)))


def _iter_suite_blocks(
    title: str, strings: list[MisclassifiedString], grammar: str = ""
) -> Iterator[Block]:
    """Yield `strings` as test suite lines, marking those that the current `grammar` fixes."""
    fixes = f", of which {grammar} fixes {sum(bool(string.mended) for string in strings):,}"
    yield Text(f"{title}: {len(strings):,}{fixes if grammar and strings else ''}", "strong")
    if strings:
        lines = (f"{s.suite_line}  # fixed" if s.mended else s.suite_line for s in strings)
        yield Verbatim("\n".join(lines))


@dataclass(frozen=True, repr=False)
class AuditSampleResult(Result):
    """The path of a new sheet, its population and its sample size per stratum."""

    out: Path
    population: Population
    sampled_parsed: int
    sampled_unparsed: int
    seed: int
    notes: tuple[str, ...]

    def iter_blocks(self) -> Iterator[Block]:
        yield Text(f"Population: {self.population}.")
        rows = format_count(self.sampled_parsed + self.sampled_unparsed, "row")
        strata = f"{self.sampled_parsed:,} parsed and {self.sampled_unparsed:,} not"
        yield Text(f"Wrote {rows} to {self.out}: {strata}, shuffled.", "strong")
        advice = "Answer with satzbau audit judge, or with y and n in a spreadsheet."
        yield Text(f"{advice} Then run satzbau audit report.", "quiet")
