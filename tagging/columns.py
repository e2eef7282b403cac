"""Vectorised operations on the columns of a corpus."""

from collections import defaultdict
from dataclasses import replace
from itertools import count, pairwise

import numpy as np

from satzbau.core.arrays import Ints, Mask, compute_offsets, take_runs
from satzbau.core.corpora import Column, Corpus


def count_values(column: Column) -> dict[str, int]:
    """Return the frequency of each value that occurs in `column`, in descending order."""
    counts = np.bincount(column.codes, minlength=len(column.values)).tolist()
    pairs = sorted(zip(column.values, counts, strict=True), key=lambda pair: (-pair[1], pair[0]))
    return {value: frequency for value, frequency in pairs if frequency}


def count_per_utterance(corpus: Corpus, tokens: Mask) -> Ints:
    """Count the selected tokens of each utterance; the result has shape (utterances,).

    Args:
        corpus: The corpus that defines the utterances.
        tokens: A mask of shape (tokens,).
    """
    return np.diff(compute_offsets(tokens)[corpus.offsets])


def find_commas(corpus: Corpus) -> Mask:
    values = corpus.words.values
    return corpus.words.codes == (values.index(",") if "," in values else -1)


def count_words(corpus: Corpus) -> Ints:
    """Return the number of tokens other than commas in each utterance of `corpus`."""
    return count_per_utterance(corpus, ~find_commas(corpus))


def filter_tokens(corpus: Corpus, keep: Mask) -> Corpus:
    if keep.all():
        return corpus
    return corpus.take_tokens(compute_offsets(keep)[corpus.offsets], np.flatnonzero(keep))


def filter_utterances(corpus: Corpus, keep: Mask) -> Corpus:
    """Return the utterances selected by `keep`, with the vocabulary reduced to their words."""
    subset = corpus.take(keep)
    return replace(subset, words=subset.words.drop_unused_values())


def replace_utterances(corpus: Corpus, rows: Mask, new: Corpus) -> Corpus:
    """Replace the tokens of the utterances selected by `rows` with those of `new`."""
    indices = np.arange(len(corpus))
    indices[rows] = len(corpus) + np.arange(len(new))
    offsets, tokens = take_runs(compute_offsets(np.append(corpus.lengths, new.lengths)), indices)
    words = Column.concatenate([corpus.words, new.words]).take(tokens)
    tags = Column.concatenate([corpus.tags, new.tags]).take(tokens)
    annotations = {
        name: Column.concatenate([column, new.annotations[name]]).take(tokens)
        for name, column in corpus.annotations.items()
    }
    return replace(corpus, offsets=offsets, words=words, tags=tags, annotations=annotations)


def remove_stray_commas(corpus: Corpus) -> Corpus:
    """Remove leading, trailing and repeated commas from each utterance."""
    for side in (-1, 1) if "," in corpus.words.values else ():
        is_comma = find_commas(corpus)
        lacks_neighbour = np.roll(is_comma, -side)
        outermost = corpus.offsets[:-1] if side < 0 else corpus.offsets[1:] - 1
        lacks_neighbour[outermost[corpus.lengths > 0]] = True
        corpus = filter_tokens(corpus, ~(is_comma & lacks_neighbour))
    return corpus


def deduplicate_utterances(corpus: Corpus) -> tuple[Corpus, Ints]:
    """Return the utterances that differ in words, tags or terminator, and the inverse index."""
    tokens = np.stack([corpus.words.codes, corpus.tags.codes], axis=1, dtype=np.int32).tobytes()
    slices = (tokens[start:stop] for start, stop in pairwise((8 * corpus.offsets).tolist()))
    ids: dict[tuple[bytes, int], int] = defaultdict(count().__next__)
    keys = zip(slices, corpus.terminator.codes.tolist(), strict=True)
    inverse = np.fromiter(map(ids.__getitem__, keys), np.intp, len(corpus))
    return corpus.take(np.unique(inverse, return_index=True)[1]), inverse


def split_by_utterance(corpus: Corpus, column: Column) -> list[list[str]]:
    """Return a token column as one list of strings per utterance."""
    strings = column.get_slice(0, len(column))
    return [strings[start:stop] for start, stop in pairwise(corpus.offsets.tolist())]


def normalise_terminator(terminator: str) -> str:
    """Map a CHAT terminator, or the empty string, to `?`, `!` or `.`."""
    return next((mark for mark in "?!" if mark in terminator), ".")
