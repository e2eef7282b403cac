"""The result of the `prepare` command."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from satzbau.core.tagging import SELECTION_STEPS, Funnel, FunnelStep
from satzbau.core.textio import Cell
from satzbau.rendering import Block, Field, Result, Table, Text

_DESCRIPTIONS = {
    "role": "speakers in other roles",
    "unknown-role": "speakers whose role is not understood",
    "speaker": "other speakers",
    "age": "other ages",
    "language": "marked as another language",
    "codes": "transcription codes removed",
    "unintelligible": "xxx or the like in the line",
    "empty": "no words",
    "other-languages": "other language, judged by words",
    "umlauts": "ae, oe, ue to ä, ö, ü",
    "colloquial": "clitic and colloquial forms written out",
    "fillers": "fillers and interjections removed",
    "tag-questions": "tag questions removed",
    "fragments": "fewer than three words",
    "untagged": "analysis missing or misaligned",
    "no-clause": "no finite clause of three constituents",
    "min-count": "strings rarer than --min-count",
    "types": "repeats of a string",
    "edited": "removed from the prepared file afterwards",
}


@dataclass(frozen=True, repr=False)
class PrepareResult(Result):
    """`read` counts every speaker's utterances, and is `kept` plus all of `dropped`."""

    read: int
    kept: int
    dropped: dict[str, int]
    steps: tuple[FunnelStep, ...]
    words: int
    tagger: str
    out: Path | None
    notes: tuple[str, ...]
    layout: str

    def iter_blocks(self) -> Iterator[Block]:
        yield build_funnel_table(Funnel(self.read, self.steps), self.layout)
        origins = {"none": "not tagged", "source": "with their own tags"}
        origin = origins.get(self.tagger, f"tagged by {self.tagger}")
        text = f"Kept {self.kept:,} of {self.read:,} utterances, {self.words:,} words, {origin}."
        yield Text(f"{text} Wrote {self.out}" if self.out else text, "strong")


def build_funnel_table(funnel: Funnel, layout: str = "") -> Table:
    """Build the table of changed, dropped and remaining utterances for each step of `funnel`."""
    selected = remaining = funnel.read
    source = f"all speakers; layout: {layout}" if layout else "all speakers"
    rows: list[tuple[Cell, ...]] = [("read", source, None, None, remaining, None)]
    for name, changed, dropped in funnel.steps:
        remaining -= dropped
        selected = remaining if name in SELECTION_STEPS else selected
        ratio = None if name in SELECTION_STEPS or not selected else remaining / selected
        rows.append((name, _DESCRIPTIONS.get(name, ""), changed, dropped, remaining, ratio))
    counts = [Field(header, ",d") for header in ("changed", "dropped", "left")]
    fields = [Field("step"), Field("what"), *counts, Field("of selected", ".1%")]
    return Table("funnel", "Utterances, step by step", fields, rows)
