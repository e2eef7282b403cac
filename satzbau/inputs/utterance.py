"""One utterance of a prepared corpus."""

import math
from dataclasses import dataclass, field, fields
from typing import Any, Self

from satzbau.core.corpora import Corpus


@dataclass(frozen=True)
class Utterance:
    """An utterance, or at the level of clauses a clause. A missing text attribute is ""."""

    words: list[str]
    tags: list[str]
    """The terminals that a grammar parses."""
    text: str
    """The text in the source, before cleaning."""
    terminator: str
    speaker: str
    role: str
    child: str
    age: float | None
    """The target child's age in months."""
    file: str
    line: int
    index: int = field(repr=False, compare=False)
    """The index in `parent`."""
    parent: Any = field(repr=False, compare=False)
    """The `PreparedCorpus` that it belongs to."""

    @classmethod
    def from_corpus(cls, corpus: Corpus, index: int, parent: object) -> Self:
        age = float(corpus.age[index])
        return cls(
            words=corpus.words_of(index),
            tags=corpus.tags_of(index),
            text=corpus.text[index],
            terminator=corpus.terminator[index],
            speaker=corpus.speaker[index],
            role=corpus.role[index],
            child=corpus.child[index],
            age=None if math.isnan(age) else age,
            file=corpus.file[index],
            line=int(corpus.line[index]),
            index=index,
            parent=parent,
        )


UTTERANCE_FIELDS = tuple(entry.name for entry in fields(Utterance) if entry.repr)
