"""The intermediate form of a text file: one row per utterance, without numbers or labels."""

from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, Self

import numpy as np

from satzbau.core.corpora.corpus import Column
from satzbau.core.corpora.reading import Document
from satzbau.core.corpora.roles import normalise_role

ROLE_BY_FILE_NAME = {"adult.txt": "Adult", "child.txt": "Target_Child"}


@dataclass
class Rows:
    """Parallel lists with one entry per utterance. `speakers` is empty if there are no labels."""

    texts: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Make a row of each non-empty line of `text`."""
        lines = list(map(str.strip, text.split("\n")))
        return cls(list(filter(None, lines)), [n for n, line in enumerate(lines, 1) if line])

    def append(self, text: str, line: int, speaker: str = "") -> None:
        self.texts.append(text)
        self.lines.append(line)
        self.speakers.append(speaker)

    def replace_texts(self, texts: list[str], indices: list[int]) -> Rows:
        """Return the rows `texts`, each with the line and speaker of its index in `indices`."""
        speakers = [self.speakers[index] for index in indices] if self.speakers else []
        return Rows(texts, [self.lines[index] for index in indices], speakers, self.notes)

    def build_metadata(self, document: Document) -> dict[str, Any]:
        """Return the `Corpus` fields `file`, `line`, `role` and, if there are labels, `speaker`."""
        file_role = ROLE_BY_FILE_NAME.get(PurePath(document.name).name.lower().removesuffix(".gz"))
        metadata = {
            "file": Column.from_constant(document.name, len(self.texts)),
            "line": np.array(self.lines, np.int32),
            "role": Column.from_constant(file_role or "", len(self.texts)),
        }
        if any(self.speakers):
            speaker = metadata["speaker"] = Column.from_strings(self.speakers)
            metadata["role"] = speaker.map(lambda x: normalise_role("", x) if x else "Unknown")
        return metadata
