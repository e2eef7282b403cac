"""The result of `search`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from satzbau.analysis.group_shares import SearchGroup
from satzbau.core import textio
from satzbau.core.textio import format_count, format_truncation_note
from satzbau.rendering import NOT_IN_JSON, Block, Field, Table, Text
from satzbau.results.groups import GroupedResult, iter_search_blocks


class SearchMatch(NamedTuple):
    """The pattern matches from `start` up to `stop`. `parsed` is None without a grammar."""

    file: str
    line: int
    speaker: str
    words: list[str]
    tags: list[str]
    start: int
    stop: int
    parsed: bool | None
    age: float | None
    """The target child's, in months."""

    def format_tokens(self) -> str:
        """Format the tagged tokens, with brackets around a partial match."""
        tokens = textio.format_tagged_tokens(self.words, self.tags)
        if 0 < self.stop - self.start < len(tokens):
            tokens[self.start] = f"[{tokens[self.start]}"
            tokens[self.stop - 1] += "]"
        return " ".join(tokens)


@dataclass(frozen=True, repr=False)
class SearchResult(GroupedResult):
    """`found` of the searched `utterances` match, and `parsed` of those have a parse."""

    pattern: str
    unless: str | None
    among: str | None
    name: str | None
    utterances: int
    found: int
    found_distinct: int
    parsed: int | None
    groups: list[SearchGroup] | None
    notes: tuple[str, ...]
    matches: Sequence[SearchMatch] = field(metadata=NOT_IN_JSON)
    show: int = field(metadata=NOT_IN_JSON)
    common_directory: str = field(metadata=NOT_IN_JSON)
    """The prefix of all file names, which the display omits."""

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"matches": [match._asdict() for match in self.matches]}

    @property
    def tables(self) -> dict[str, Table]:
        """The table `matches` has all matches, and separate location columns."""
        return self.get_group_tables() | {"matches": self._build_table(self.matches, compact=False)}

    def iter_blocks(self) -> Iterator[Block]:
        if shown := self.matches[: self.show]:
            table = self._build_table(shown, compact=True)
            yield replace(table, note=format_truncation_note(self.found, self.show, "matches"))
        searched = format_count(self.utterances, "utterance")
        searched += f" with {self.among}" if self.among else ""
        summary = (
            f"Found {self.found:,} of {searched} "
            f"({self.found / self.utterances:.1%}), with "
            f"{format_count(self.found_distinct, 'distinct string')}."
        )
        if self.parsed is not None and self.found:
            summary += f" {self.name} parses {self.parsed:,} ({self.parsed / self.found:.1%})."
        yield Text(summary, "strong")
        yield from self.iter_group_blocks()

    def iter_group_blocks(self) -> Iterator[Block]:
        if self.groups:
            yield from iter_search_blocks(self.groups)

    def _build_table(self, matches: Sequence[SearchMatch], *, compact: bool) -> Table:
        """Build the match table. `compact` has one column for the location, and no age."""
        fields = [Field("file"), Field("line", "d"), Field("speaker")]
        fields = [Field("place")] if compact else fields
        fields += [] if self.name is None else [Field("parsed")]
        parsed_cells = {None: (), True: ("yes",), False: ("no",)}
        rows: list[Sequence[textio.Cell]] = []
        matches = list(matches)  # The sequence may build a match on each access.
        for match in matches:
            cells = *parsed_cells[match.parsed], match.format_tokens()
            if compact:
                file = match.file.removeprefix(self.common_directory)
                rows.append((file and f"{file}:{match.line}", *cells))
            else:
                rows.append((*match[:3], *cells, match.age))
        fields += [Field("utterance")] if compact else [Field("utterance"), Field("age", ".1f")]
        table = Table("matches", "", fields, rows)
        if compact:
            return table
        plain_rows = [
            (
                *row[:-2],
                " ".join(textio.format_tagged_tokens(m.words, m.tags)),
                m.age,
                m.start,
                m.stop,
            )
            for row, m in zip(rows, matches, strict=True)
        ]
        return table.with_plain([*fields, Field("start", "d"), Field("stop", "d")], plain_rows)
