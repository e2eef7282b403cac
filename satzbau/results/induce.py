"""The result of `induce`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from satzbau.analysis.brackets import BracketScores
from satzbau.core.grammars import Grammar
from satzbau.core.textio import format_count
from satzbau.rendering import NOT_IN_JSON, Block, Field, Result, Table, Text
from satzbau.results.brackets import build_bracket_table


@dataclass(frozen=True)
class HeldOutResult:
    """The grammar's scores on the held-out utterances. `brackets` is None if they have no trees."""

    utterances: int
    parsed: int
    brackets: BracketScores | None


@dataclass(frozen=True, repr=False)
class InduceResult(Result):
    """An induced grammar. `utterances` counts those that it was induced from."""

    kind: str
    utterances: int
    rules: int
    nonterminals: int
    terminals: int
    held_out: HeldOutResult | None
    out: Path | None
    notes: tuple[str, ...]
    grammar: Grammar = field(metadata=NOT_IN_JSON)
    """The grammar, with relative frequencies as its probabilities."""

    def iter_blocks(self) -> Iterator[Block]:
        counts = ("utterances", "rules", "nonterminals", "terminals")
        fields = [Field("kind"), *(Field(name, ",d") for name in counts)]
        row = self.kind, self.utterances, self.rules, self.nonterminals, self.terminals
        yield Table("size", "The induced grammar", fields, [row])
        if held_out := self.held_out:
            total = format_count(held_out.utterances, "held-out utterance")
            share = held_out.parsed / held_out.utterances
            yield Text(f"It parses {held_out.parsed:,} of {total} ({share:.1%}).", "strong")
            if held_out.brackets:
                yield build_bracket_table({self.kind: held_out.brackets})
        if self.out:
            yield Text(f"Wrote {self.out}")
