"""The input and output types that all readers share."""

import io
import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePath
from typing import IO, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from satzbau.core import InputError
from satzbau.core.corpora.conllu_header import PreparedFile
from satzbau.core.corpora.corpus import Column, Corpus
from satzbau.core.textio import decode

type SourceKind = Literal["transcript", "tagged", "terminals"]

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;:]*[mK]")


def get_extension(name: str) -> str:
    """Return the extension of the file `name` in lower case, ignoring a final .gz."""
    return PurePath(name.lower().removesuffix(".gz")).suffix


@dataclass(frozen=True)
class Document:
    """A file on disk, a member of a zip archive, or standard input."""

    name: str  # stored in the corpus; independent of the source's location
    path: str  # shown in error messages
    size: int
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    text: str | None = None  # the decoded content, once `load_text` has read it
    is_segmented: bool = False  # whether each line is known to be one utterance

    @property
    def extension(self) -> str:
        return get_extension(self.name)

    def read_text(self) -> str:
        """Return the decoded content, without terminal colour codes."""
        if self.text is not None:
            return self.text
        with self.open() as stream:
            text = decode(stream.read(), self.path)
        return _COLOUR_CODE.sub("", text) if "\x1b" in text else text

    def load_bytes(self) -> Document:
        """Return a picklable copy that holds the file's content."""
        with self.open() as stream:
            return replace(self, open=partial(io.BytesIO, stream.read()))

    def load_text(self) -> Document:
        """Return a copy that does not read and decode the file again."""
        return self.replace_text(self.read_text())

    def replace_text(self, text: str) -> Document:
        return replace(self, text=text, open=lambda: io.BytesIO(text.encode()))

    def make_error(self, cause: str, remedy: str, code: str, **location: Any) -> InputError:
        """Build an error for this file. `location` may give `line` and `text`."""
        return InputError(cause, remedy, code=code, path=self.path, **location)


@dataclass(frozen=True, eq=False)
class ReadResult:
    """The utterances of all speakers, with the annotations of the source.

    Args:
        corpus: The utterances, in source order.
        kind: The annotation level of the source.
        unintelligible: Whether each utterance has unintelligible speech, shape (utterance_count,).
        analysis: Per word, the tab-separated UPOS, features, relation and signed offset to its head
            (0 for none), or "" for a word without an analysis.
        prepared: Whether `write_conllu` wrote the source.
        notes: Warnings for the user.
        prepared_files: The headers of the files that `write_conllu` wrote.
        layouts: The distinct layout names of the files.
    """

    corpus: Corpus
    kind: SourceKind
    unintelligible: NDArray[np.bool_]
    analysis: Column | None = None
    prepared: bool = False
    notes: tuple[str, ...] = ()
    prepared_files: tuple[PreparedFile, ...] = ()
    layouts: tuple[str, ...] = ()

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        """Concatenate `parts`, which must have the same `kind`."""
        if len(parts) == 1:
            return parts[0]
        analyses = [p.analysis or Column.from_constant("", len(p.corpus.words)) for p in parts]
        return cls(
            Corpus.concatenate([part.corpus for part in parts]),
            parts[0].kind,
            np.concatenate([part.unintelligible for part in parts]),
            Column.concatenate(analyses) if any(part.analysis for part in parts) else None,
            all(part.prepared for part in parts),
            tuple(dict.fromkeys(note for part in parts for note in part.notes)),
            tuple(file for part in parts for file in part.prepared_files),
            tuple(dict.fromkeys(layout for part in parts for layout in part.layouts)),
        )
