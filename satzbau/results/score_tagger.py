"""The result of the `score-tagger` command."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from satzbau.core.corpora import get_language_name
from satzbau.core.tagging import Confusion
from satzbau.rendering import Block, Field, Result, Table, Text


@dataclass(frozen=True, repr=False)
class ScoreTaggerResult(Result):
    """A tagger's accuracy, without punctuation. `right_sentences` counts those with no error."""

    gold: str
    tagger: str
    layer: bool
    form: str
    words: int
    errors: int
    accuracy: float
    sentences: int
    right_sentences: int
    confusions: tuple[Confusion, ...]
    notes: tuple[str, ...]
    language: str = "deu"
    tagset: str = "xpos"

    def iter_blocks(self) -> Iterator[Block]:
        layer = "with" if self.layer else "without"
        subject = f"{self.tagger}, {layer} the layer for speech"
        if self.language != "deu":
            subject = (
                f"{self.tagger} for {get_language_name(self.language)}, --tagset {self.tagset}"
            )
        yield Text(f"{subject}, on {Path(self.gold).name} in {self.form} form", "heading")
        counts = [("words", self.words, self.errors)]
        counts.append(("sentences", self.sentences, self.sentences - self.right_sentences))
        fields = [Field("unit"), Field("scored", ",d"), Field("wrong", ",d"), Field("right", ".1%")]
        rows = [(unit, total, errors, 1 - errors / total) for unit, total, errors in counts]
        yield Table("accuracy", "Accuracy", fields, rows, "Punctuation is not scored.")
        if self.confusions:
            fields = [
                Field("gold"),
                Field("tagged"),
                Field("count", ",d"),
                Field("commonest words"),
            ]
            cells = [(c.gold, c.tagged, c.count, " ".join(c.words)) for c in self.confusions]
            yield Table("confusions", "Commonest confusions", fields, cells)
