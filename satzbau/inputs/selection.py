"""Slices and masks of a prepared corpus, and their transfer to another preparation of it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from satzbau.core import InputError
from satzbau.core.arrays import Ints
from satzbau.core.corpora import Corpus
from satzbau.core.frames import is_series
from satzbau.core.tagging import Funnel, FunnelStep, Preparation, PreparationOutput

FRAME_INDEX_NAME = "utterance_index"
_MASK_REMEDY = "Preparation drops utterances, so compute the mask from corpus.to_pandas()."

type _Key = tuple[str, int, str]


@dataclass(frozen=True, eq=False)
class Selection:
    """The entries `indices` of `corpus`, which was prepared with `min_count`."""

    corpus: Corpus
    indices: Ints
    min_count: int

    def find_indices(self, other: Corpus) -> Ints:
        """Return the indices of the selected utterances in another preparation, in order.

        An utterance is identified by its file, line and text. Where several entries share them,
        as the clauses of an utterance do, the i-th of n maps to the same fraction of the others.
        """
        positions: dict[_Key, list[int]] = defaultdict(list)
        for index, key in enumerate(_iter_keys(other)):
            positions[key].append(index)
        keys, counts, ranks = list(_iter_keys(self.corpus)), Counter[_Key](), []
        for key in keys:
            ranks.append(counts[key])
            counts[key] += 1
        indices: list[int] = []
        first_ranks: dict[int, int] = {}
        for index in self.indices.tolist():
            rank, count, targets = ranks[index], counts[keys[index]], positions[keys[index]]
            start, stop = rank * len(targets) // count, -(-(rank + 1) * len(targets) // count)
            # Two clauses of one utterance select it once, and a repeated index repeats it.
            indices += [i for i in targets[start:stop] if first_ranks.setdefault(i, rank) == rank]
        return np.array(indices, np.intp)


def _iter_keys(corpus: Corpus) -> Iterator[_Key]:
    files, texts = (column.get_slice(0, len(corpus)) for column in (corpus.file, corpus.text))
    return zip(files, corpus.line.tolist(), texts, strict=True)


def resolve_indices(key: object, length: int) -> Ints:
    """Return the indices that a slice, a mask or a list of indices selects among `length`."""
    if isinstance(key, slice):
        return np.arange(length)[key]
    if is_series(key) and key.dtype.kind == "b":
        # A mask from a sorted `to_pandas` frame is aligned by its index, as pandas would do.
        ordered = key.sort_index() if key.index.name == FRAME_INDEX_NAME else key
        key = ordered.fillna(False).to_numpy(bool)
    array = np.asarray(list(key) if isinstance(key, Iterator) else key)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "biu"):
        cause = f"a corpus index must be an integer, a slice, a mask or a list, got {key!r:.60}"
        raise InputError(cause, "For columns, use corpus.to_pandas().", code="invalid-argument")
    if array.dtype.kind == "b" and len(array) != length:
        cause = f"the mask has {len(array):,} values, but the corpus has {length:,} utterances"
        raise InputError(cause, _MASK_REMEDY, code="invalid-argument")
    return np.arange(length)[array if array.size else slice(0)]


def add_selection_step(funnel: Funnel, corpus: Corpus, indices: Ints) -> Funnel:
    """Return `funnel` with the step `selection`. A repeated utterance counts as read again."""
    if len(corpus) == funnel.kept:
        kept_count, repeat_count = len(indices), len(indices) - len(np.unique(indices))
    else:  # The entries are clauses, and the funnel counts utterances.
        kept_count, repeat_count = len(set(_iter_keys(corpus.take(indices)))), 0
    step = FunnelStep("selection", 0, funnel.kept + repeat_count - kept_count)
    return Funnel(funnel.read + repeat_count, (*funnel.steps, step))


def take_utterances(corpus: Corpus, indices: Ints) -> Corpus:
    """Return the utterances at `indices`, without the words and tags that only others have."""
    taken = corpus.take(indices)
    words, tags = (column.drop_unused_values() for column in (taken.words, taken.tags))
    return replace(taken, words=words, tags=tags)


def apply_selections(
    output: PreparationOutput, selections: Sequence[Selection]
) -> PreparationOutput:
    """Return the part of `output` that `selections` select, one after the other."""
    if not selections:
        return output
    indices = np.arange(len(output.corpus))
    for selection in selections:
        indices = indices[selection.find_indices(output.corpus.take(indices))]
    if not len(indices):
        cause = "no selected utterance is left after the corpus was prepared again"
        remedy = "Load the whole corpus with these settings, and select from that."
        raise InputError(cause, remedy, code="empty-corpus")
    funnel = add_selection_step(output.funnel, output.corpus, indices)
    dropped_by = np.pad(output.dropped_by, (0, funnel.read - output.funnel.read))
    if len(output.corpus) == output.funnel.kept:
        dropped_by[np.delete(np.flatnonzero(output.dropped_by == 0), indices)] = len(funnel.steps)
    corpus = take_utterances(output.corpus, indices)
    return replace(output, corpus=corpus, funnel=funnel, dropped_by=dropped_by)


def get_frequency_settings(settings: Preparation, selections: Sequence[Selection]) -> Preparation:
    """Return `settings` without a `min_count` that the selected utterances have already passed."""
    is_applied = any(selection.min_count == settings.min_count for selection in selections)
    return replace(settings, min_count=1) if is_applied else settings
