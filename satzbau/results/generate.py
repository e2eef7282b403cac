"""The result of `generate`."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from satzbau.analysis.generation import GeneratedString
from satzbau.rendering import Block, Field, Result, Table, Text


@dataclass(frozen=True, repr=False)
class GenerateResult(Result):
    """Sampled strings. `probabilities` names their source: `trained`, `file` or `uniform`."""

    name: str
    probabilities: str
    seed: int
    parsed: int | None
    """The number of utterances that the grammar parses."""
    samples: list[GeneratedString]
    unseen: list[GeneratedString]
    notes: tuple[str, ...]

    def iter_blocks(self) -> Iterator[Block]:
        source = "the file's" if self.probabilities == "file" else self.probabilities
        title = f"Samples from {self.name} ({source} probabilities, seed {self.seed})"
        log_p, string = Field("log p", ".1f"), Field("string")
        rows: list[tuple[float | str | None, ...]]
        if self.parsed is None:
            rows = [(s.log_probability, s.text) for s in self.samples]
            yield Table("samples", title, [log_p, string], rows)
            return
        rows = [(s.log_probability, s.count, s.text) for s in self.samples]
        note = "Seen: how often the corpus has these tags."
        yield Table("samples", title, [log_p, Field("seen", ",d"), string], rows, note)
        if self.unseen:
            yield Table(
                "unseen",
                "The likeliest strings that the corpus never has",
                [log_p, Field("expected", ",.1f"), string],
                [
                    (s.log_probability, math.exp(s.log_probability) * self.parsed, s.text)
                    for s in self.unseen
                ],
                f"Expected: how often it would occur in {self.parsed:,} utterances, which is as "
                "many as the grammar parses.",
            )
        if any(sample.words != sample.tags for sample in self.samples):
            note = "The grammar gives only the tags. Judge their order, not the words."
            yield Text(note, "quiet")
