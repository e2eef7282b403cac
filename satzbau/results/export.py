"""The result of `export`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from satzbau.core.textio import format_count
from satzbau.rendering import Block, Result, Text, Verbatim


@dataclass(frozen=True, repr=False)
class ExportResult(Result):
    """An exported grammar: `text` in the format `to`, also written to `out` unless that is None."""

    grammar: str
    to: str
    rules: int
    probabilities: bool
    text: str
    out: Path | None
    notes: tuple[str, ...]

    def iter_blocks(self) -> Iterator[Block]:
        if self.out is None:
            yield Verbatim(self.text)
            return
        rules = format_count(self.rules, "plain rule")
        nltk_reader = "nltk.PCFG.fromstring" if self.probabilities else "nltk.CFG.fromstring"
        readers = {"nltk": f"{nltk_reader}(text)", "lark": "lark.Lark(text)", "io": "io -g"}
        yield Text(f"Wrote {self.out}: {rules}, for {readers[self.to]}.")
