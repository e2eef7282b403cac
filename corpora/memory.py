"""A corpus source that is held in memory, and its reader."""

import io
import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np

from satzbau.core import InputError
from satzbau.core.arrays import compute_offsets
from satzbau.core.corpora.corpus import Column
from satzbau.core.corpora.reading import Document, ReadResult
from satzbau.core.textio import Worksheet
lazy from satzbau.core.corpora.layouts.reader import read_document
lazy from satzbau.core.corpora.layouts.rows import Rows
lazy from satzbau.core.corpora.layouts.tagged import build_tagged_result
lazy from satzbau.core.corpora.tables import read_worksheet

type Content = Literal["lines", "trees", "pairs", "table"]


class MemoryFile(Path):
    """Data that is accepted wherever the path of a corpus file is. It is never written to disk.

    Its rows are numbered from 1, and that number is the `line` of an utterance.

    Args:
        name: The name in results and messages.
        content: `lines` and `trees` have one utterance per line. `pairs` is a JSON list of
            utterances, each a list of [word, tag]. `table` is a JSON list of rows, header first.
        data: The content in UTF-8.
    """

    def __init__(self, name: str, content: Content, data: bytes) -> None:
        super().__init__(name)
        self.content, self.data = content, data

    @classmethod
    def from_lines(cls, name: str, content: Content, lines: Iterable[str]) -> Self:
        return cls(name, content, "\n".join(lines).encode(errors="replace"))

    @classmethod
    def from_rows(cls, name: str, content: Content, rows: Sequence[object]) -> Self:
        return cls(name, content, json.dumps(rows, ensure_ascii=False).encode(errors="replace"))

    def with_segments(self, *segments: str | os.PathLike[str]) -> Any:
        """Return derived paths, such as `parent`, as ordinary paths."""
        return Path(*segments)

    def open(self, *_: Any, **__: Any) -> Any:
        return io.BytesIO(self.data)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.name, self.content, self.data)


def read_memory_file(file: MemoryFile, layout: str | None, with_analysis: bool) -> ReadResult:
    """Read `file`. `layout` overrides the detection for the content `lines`."""
    text = file.data.decode()
    document = Document(file.name, file.name, len(file.data), file.open, text, is_segmented=True)
    if file.content == "pairs":
        result = replace(_read_pairs(json.loads(text), document), layouts=("word/tag",))
    elif file.content == "table":
        sheet = Worksheet(file.name, True, list(enumerate(json.loads(text))))
        result = replace(read_worksheet(sheet, document), layouts=("table",))
    else:
        layout = "trees" if file.content == "trees" else layout
        result = read_document(document, layout, with_analysis, lambda _: None)
    if not len(result.corpus):
        raise InputError("the corpus has no utterances", code="empty-corpus", path=file.name)
    return result


def _read_pairs(utterances: list[list[list[str]]], document: Document) -> ReadResult:
    lines = [number for number, pairs in enumerate(utterances, 1) if pairs]
    offsets = compute_offsets(np.array([len(pairs) for pairs in utterances if pairs], np.intp))
    words = Column.from_strings(word for pairs in utterances for word, _ in pairs)
    tags = Column.from_strings(tag for pairs in utterances for _, tag in pairs)
    metadata = Rows([""] * len(lines), lines).build_metadata(document)
    return build_tagged_result(offsets, words, tags, **metadata)
