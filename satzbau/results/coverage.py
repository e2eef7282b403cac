"""The result of `coverage`, with its tables and plot."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
lazy from matplotlib.axes import Axes
lazy from matplotlib.ticker import PercentFormatter

from satzbau.analysis.ambiguity import Ambiguity
from satzbau.analysis.brackets import BracketScores
from satzbau.analysis.coverage import LengthCoverage
from satzbau.analysis.group_shares import CoverageGroup
from satzbau.analysis.overgeneration import MAX_PROBE_LENGTH, MIN_PROBE_LENGTH
from satzbau.analysis.rule_usage import AmbiguousRule, RuleUsage
from satzbau.core.textio import format_location, format_parse_count, format_truncation_note
from satzbau.rendering import NOT_IN_JSON, Block, Field, Plot, Table, Text
from satzbau.results.brackets import build_bracket_table
from satzbau.results.coverage_summary import CoverageSummary
from satzbau.results.groups import GroupedResult, iter_coverage_blocks
lazy from satzbau.rendering.plots import MARKERS, add_legend_below

# The longest utterances, at least _MIN_TAIL_SHARE of the corpus, are pooled into the last row.
_MIN_TAIL_SHARE, _MAX_ROW_COUNT = 0.02, 25


@dataclass(frozen=True, repr=False)
class CoverageResult(CoverageSummary, GroupedResult):
    """Coverage statistics. `shuffles` and `moves` count probes; a share of 0 probes is None."""

    shuffles: int
    shuffles_accepted: float | None
    moves: int
    moves_accepted: float | None
    moved_tags: tuple[str, ...]
    seed: int
    lengths: list[LengthCoverage]
    ambiguity: Ambiguity
    ambiguous_rules: list[AmbiguousRule]
    rules: list[RuleUsage]
    unused_rules: list[str]
    brackets: BracketScores | None
    """None if the corpus has no trees."""
    groups: list[CoverageGroup] | None
    notes: tuple[str, ...]
    show: int = field(metadata=NOT_IN_JSON)

    @property
    def tables(self) -> dict[str, Table]:
        """All tables, without truncation."""
        tables = [_build_length_table(self.lengths), self._build_overgeneration_table()]
        tables += [self._build_ambiguity_table(), *_build_rule_tables(self.rules)]
        if self.brackets:
            tables.append(build_bracket_table({self.name: self.brackets}))
        return self.get_group_tables() | {table.key: table for table in tables}

    def iter_blocks(self) -> Iterator[Block]:
        yield from self._iter_corpus_blocks()
        yield from self.iter_group_blocks()

    def iter_group_blocks(self) -> Iterator[Block]:
        if self.groups:
            yield from iter_coverage_blocks(self.groups, self.name)

    def _iter_corpus_blocks(self) -> Iterator[Block]:
        tables = self.tables
        yield Text(self.format_coverage(), "strong")
        yield tables["lengths"]
        yield build_length_plot({self.name: self.lengths})
        if self.brackets:
            yield tables["brackets"]
        yield tables["overgeneration"]
        if not self.parsed:
            return
        yield Text(_format_ambiguity(self.ambiguity))
        for table in (tables["ambiguity"], tables["rules"], tables["unused"]):
            if table.rows:
                truncation = format_truncation_note(len(table.rows), self.show, table.key)
                note = f"{table.note} {truncation}".strip()
                yield replace(table, rows=table.rows[: self.show], note=note)
        if not self.unused_rules:
            yield Text("Every rule is used.")

    def _build_overgeneration_table(self) -> Table:
        lengths = f"{MIN_PROBE_LENGTH} to {MAX_PROBE_LENGTH}"
        note = f"On the distinct strings of {lengths} words; seed {self.seed}."
        if self.moved_tags:
            note += f" Moved: {' '.join(self.moved_tags)}."
        else:
            note += " No terminal is known to be a finite verb: name a tag with --move."
        fields = [Field("probe"), Field("tried", ",d"), Field("accepted", ".1%")]
        shuffles = "all words shuffled", self.shuffles, self.shuffles_accepted
        moves = "one word moved in a parsed string", self.moves, self.moves_accepted
        return Table("overgeneration", "Overgeneration", fields, [shuffles, moves], note)

    def _build_ambiguity_table(self) -> Table:
        counts = (Field(header, ",d", "without it") for header in ("fewer", "lost"))
        fields = [Field("rule"), Field("place"), *counts, Field("example")]
        rows = [
            (r.rule, format_location(r.path, r.line), r.fewer, r.lost, r.example)
            for r in self.ambiguous_rules
        ]
        note = "Without the rule, so many utterances would have fewer parses, or none."
        table = Table("ambiguity", "The rules behind most of the ambiguity", fields, rows, note)
        return _split_locations(table, self.ambiguous_rules)


def _split_locations(table: Table, rules: Sequence[AmbiguousRule | RuleUsage]) -> Table:
    """Add a plain table with the file of each of `rules` in column 1, and its line at the end."""
    fields = [table.fields[0], Field("file"), *table.fields[2:], Field("line", "d")]
    rows = [
        (row[0], rule.path, *row[2:], rule.line if rule.path else None)
        for row, rule in zip(table.rows, rules, strict=True)
    ]
    return table.with_plain(fields, rows)


def _format_ambiguity(ambiguity: Ambiguity) -> str:
    if not (count := ambiguity.ambiguous):
        return "No utterance has more than one parse."
    median, maximum = format_parse_count(ambiguity.median), format_parse_count(ambiguity.most)
    return (
        f"{count:,} of the parsed utterances ({count / ambiguity.parsed:.1%}) "
        f"{'has' if count == 1 else 'have'} more than one parse. The median one has "
        f"{median}, and the worst {maximum}."
    )


def _build_length_table(rows: Sequence[LengthCoverage]) -> Table:
    counts = [("all", ",d"), ("parsed", ",d"), ("share", ".1%")]
    fields = [Field(*field, group) for group in ("utterances", "distinct") for field in counts]
    fields.insert(0, Field("length", "d"))

    def get_cells(row: LengthCoverage) -> tuple[float, ...]:
        share, distinct_share = row.parsed / row.utterances, row.parsed_distinct / row.distinct
        return *row[1:3], share, *row[3:], distinct_share

    pooled: list[tuple[str | float, ...]] = [
        (label, *get_cells(row)) for label, row in _pool_rows(rows).items()
    ]
    table = Table("lengths", "Coverage by length", fields, pooled)
    return table.with_plain(fields, [(row.length, *get_cells(row)) for row in rows])


def build_length_plot(by_grammar: Mapping[str, Sequence[LengthCoverage]]) -> Plot:
    """Plot coverage by length per grammar; for a single grammar, also of distinct strings."""

    def draw_lines(axes: Axes) -> None:
        names = list(by_grammar)
        for index, rows in enumerate(by_grammar.values()):
            pooled = _pool_rows(rows)
            lengths = [row.length for row in pooled.values()]
            shares = [row.parsed / row.utterances for row in pooled.values()]
            marker = MARKERS[index % len(MARKERS)]
            axes.plot(lengths, shares, marker=marker, clip_on=False)
            if len(by_grammar) == 1:
                shares = [row.parsed_distinct / row.distinct for row in pooled.values()]
                names.append("distinct strings")
                axes.plot(lengths, shares, "--s", clip_on=False)
            axes.set_xticks(lengths, list(pooled))
        axes.set(xlabel="length in words", ylabel="utterances parsed", ylim=(0, 1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        add_legend_below(axes, names)

    return Plot("lengths", "Coverage by length", draw_lines)


def _pool_rows(rows: Sequence[LengthCoverage]) -> dict[str, LengthCoverage]:
    """Map labels to rows, summing the longest lengths into one row such as `14+`."""
    table = np.array(rows)
    tail_counts = table[::-1, 1].cumsum()[::-1]
    last = min(int((tail_counts >= _MIN_TAIL_SHARE * tail_counts[0]).sum()), _MAX_ROW_COUNT) - 1
    pooled = {str(row.length): row for row in rows[:last]}
    label = f"{rows[last].length}{'+' if last < len(rows) - 1 else ''}"
    pooled[label] = LengthCoverage(rows[last].length, *table[last:, 1:].sum(axis=0).tolist())
    return pooled


def _build_rule_tables(rules: list[RuleUsage]) -> tuple[Table, Table]:
    """Build the tables of used and of unused rules."""
    used = [(r.rule, r.uses, r.example) for r in rules if r.example is not None]
    unused = [r for r in rules if r.example is None]
    locations = [(r.rule, format_location(r.path, r.line)) for r in unused]
    unused_table = Table("unused", "Rules in no parse", [Field("rule"), Field("place")], locations)
    fields = [Field("rule"), Field("uses", ",.1f"), Field("example")]
    return (
        Table("rules", "The most used rules", fields, sorted(used, key=lambda row: -row[1])),
        _split_locations(unused_table, unused),
    )
