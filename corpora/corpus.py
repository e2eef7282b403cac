"""The corpus type, which stores strings in dictionary-encoded columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from satzbau.core.arrays import compute_offsets, take_runs
from satzbau.core.corpora.analysis import take_analyses
from satzbau.core.corpora.column import Column

__all__ = ["FIELD_NAMES", "Column", "Corpus"]


@dataclass(frozen=True, eq=False)
class Corpus:
    """Utterances in order. Utterance i has the tokens `offsets[i]:offsets[i + 1]`."""

    offsets: NDArray[np.intp]
    # One entry per token. In a corpus of bare tags, `words` equals `tags`.
    words: Column
    tags: Column  # "" where a token is not tagged
    # One entry per utterance; "" if the source has no value.
    speaker: Column
    role: Column  # CHAT's role names: Mother, Target_Child, …
    language: Column  # ISO 639-3
    terminator: Column
    text: Column  # the original text, with transcription codes
    tree: Column  # the source's bracketed tree on one line; see `parse_tree`
    file: Column
    transcript: Column  # the transcript's name or ID, if a file has several
    child: Column  # the target child; see `format_child`
    line: NDArray[np.int32]
    age: NDArray[np.float64]  # the target child's, in months; NaN where unknown
    annotations: Mapping[str, Column] = field(default_factory=dict, kw_only=True)
    """Further columns with one entry per token: `analysis` (see that module), `xpos`, `mor`."""

    @classmethod
    def from_words(cls, offsets: NDArray[np.intp], words: Column, **metadata: Any) -> Self:
        """Build a corpus, with defaults for the fields that are not given.

        Args:
            offsets: Utterance boundaries in `words`, shape (utterance_count + 1,).
            words: All tokens, concatenated.
            metadata: Values for other fields, by name.
        """
        length = len(offsets) - 1
        empty = Column.from_constant("", length)
        defaults: dict[str, Any] = dict.fromkeys(FIELD_NAMES[2:], empty)
        defaults["tags"] = Column.from_constant("", len(words))
        defaults["line"] = np.arange(1, length + 1, dtype=np.int32)
        defaults["age"] = np.full(length, np.nan)
        return cls(offsets, words, **(defaults | metadata))

    @classmethod
    def concatenate(cls, corpora: Sequence[Corpus]) -> Self:
        """Concatenate the utterances of `corpora` in order."""
        merged: dict[str, Any] = {"annotations": _concatenate_annotations(corpora)}
        for name in FIELD_NAMES[1:]:
            parts = [getattr(corpus, name) for corpus in corpora]
            is_column = isinstance(parts[0], Column)
            merged[name] = Column.concatenate(parts) if is_column else np.concatenate(parts)
        lengths = np.concatenate([corpus.lengths for corpus in corpora])
        return cls(compute_offsets(lengths), **merged)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> NDArray[np.intp]:
        return np.diff(self.offsets)

    @property
    def has_words(self) -> bool:
        """False for a corpus of bare tags, whose `words` column repeats its `tags` column."""
        same_values = self.words.values == self.tags.values
        return not (same_values and np.array_equal(self.words.codes, self.tags.codes))

    def words_of(self, utterance: int) -> list[str]:
        return self.words.get_slice(self.offsets[utterance], self.offsets[utterance + 1])

    def tags_of(self, utterance: int) -> list[str]:
        return self.tags.get_slice(self.offsets[utterance], self.offsets[utterance + 1])

    def get_age(self, utterance: int) -> float | None:
        """Return the target child's age in months, or None if it is unknown."""
        return None if np.isnan(age := self.age[utterance]) else float(age)

    def take(self, utterances: NDArray[np.intp] | NDArray[np.bool_]) -> Self:
        """Select `utterances`, an index array or a mask of shape (utterance_count,)."""
        offsets, tokens = take_runs(self.offsets, utterances)
        selected: dict[str, Any] = {"offsets": offsets}
        selected["annotations"] = {name: c.take(tokens) for name, c in self.annotations.items()}
        for name in FIELD_NAMES[1:]:
            column = getattr(self, name)
            rows = tokens if name in ("words", "tags") else utterances
            selected[name] = column.take(rows) if isinstance(column, Column) else column[rows]
        return replace(self, **selected)

    def take_tokens(self, offsets: NDArray[np.intp], tokens: NDArray[np.intp]) -> Self:
        """Remove or repeat tokens within their utterances.

        Args:
            offsets: The new utterance boundaries in `tokens`, shape (utterance_count + 1,).
            tokens: The current index of each new token.
        """
        annotations = {
            name: take_analyses(column, tokens) if name == "analysis" else column.take(tokens)
            for name, column in self.annotations.items()
        }
        words, tags = self.words.take(tokens), self.tags.take(tokens)
        return replace(self, offsets=offsets, words=words, tags=tags, annotations=annotations)

    def annotate(self, **columns: Column | None) -> Self:
        """Add those of the token `columns` that have a non-empty value to `annotations`."""
        added = {name: c for name, c in columns.items() if c is not None and any(c.values)}
        return replace(self, annotations={**self.annotations, **added})


FIELD_NAMES = tuple(f.name for f in fields(Corpus) if f.name != "annotations")
"""The names of the fields of `Corpus` that are one array or column each."""


def _concatenate_annotations(corpora: Sequence[Corpus]) -> dict[str, Column]:
    def get_annotation(corpus: Corpus, name: str) -> Column:
        return corpus.annotations.get(name) or Column.from_constant("", len(corpus.words))

    names = dict.fromkeys(name for corpus in corpora for name in corpus.annotations)
    return {name: Column.concatenate([get_annotation(c, name) for c in corpora]) for name in names}
