"""Readers for input with one utterance per line: typed text and tag strings."""

from collections.abc import Sequence
from unicodedata import normalize

import numpy as np

from satzbau.core.corpora.chat_codes import strip_chat_codes
from satzbau.core.corpora.corpus import Column, Corpus
from satzbau.core.corpora.reading import ReadResult
from satzbau.core.corpora.scanning import split_lines
from satzbau.core.corpora.tokeniser import expand_chunks, tokenise_transcript


def read_texts(texts: Sequence[str]) -> ReadResult:
    """Tokenise `texts` like the lines of a .txt file. An empty text gives an empty utterance."""
    text = Column.from_strings(normalize("NFC", " ".join(text.split())) for text in texts)
    return tokenise_transcript(strip_chat_codes(text), text=text)


def read_tags(content: str, file_name: str) -> ReadResult:
    """Read the non-empty lines of `content` as whitespace-separated terminals."""
    offsets, tags = split_lines(content)
    if any(tag.split() != [tag] for tag in tags.values):  # non-ASCII whitespace
        offsets, tags = expand_chunks(offsets, tags, str.split)
    line_indices = np.flatnonzero(np.diff(offsets)).astype(np.int32)
    corpus = Corpus.from_words(
        np.append(offsets[line_indices], len(tags)),
        tags,
        tags=tags,
        # Deduplicating the lines would double the reading time.
        text=Column(line_indices, tuple(content.split("\n"))),
        file=Column.from_constant(file_name, len(line_indices)),
        line=line_indices + 1,
    )
    return ReadResult(corpus, "terminals", np.zeros(len(corpus), bool))
