"""Stratified sampling of distinct tag strings, and the population fingerprint."""

import hashlib
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from satzbau.audit.row_key import Item, Population
from satzbau.core import pcfg
from satzbau.inputs import PreparedCorpus


def sample_items(
    prepared: PreparedCorpus,
    parsed: NDArray[np.bool_],
    population: Population,
    size: int,
    seed: int,
) -> Iterator[Item]:
    """Yield up to `size` strings per stratum, shuffled, each with a random utterance.

    `parsed` has shape (distinct_string_count,).
    """
    rng = np.random.default_rng(seed)
    order = rng.permutation(len(parsed))
    strata = order[parsed[order]][:size], order[~parsed[order]][:size]
    string_ids = rng.permutation(np.concatenate(strata))
    corpus = prepared.corpus
    for row, string_id in enumerate(string_ids, 1):
        utterances = np.flatnonzero(prepared.string_ids == string_id)
        utterance = int(rng.choice(utterances))
        yield Item(
            words=tuple(corpus.words_of(utterance)),
            tags=tuple(corpus.tags_of(utterance)),
            terminator=corpus.terminator[utterance],
            transcript=corpus.text[utterance],
            occurrences=len(utterances),
            row=row,
            rows=len(string_ids),
            seed=int(seed),
            parsed=bool(parsed[string_id]),
            population=population,
        )


def compute_fingerprint(strings: pcfg.Strings, parsed: NDArray[np.bool_]) -> str:
    """Hash the strings with their counts and `parsed` flags, independently of their order."""
    tokens = np.array(strings.symbols, object)[strings.tokens].tolist()
    rows = zip(parsed.tolist(), strings.counts.tolist(), strings.offsets.tolist(), strict=False)
    lines = (
        f"{is_parsed:d} {count} {' '.join(tokens[start : start + length])}\n"
        for (is_parsed, count, start), length in zip(rows, strings.lengths.tolist(), strict=True)
    )
    return hashlib.sha256("".join(sorted(lines)).encode()).hexdigest()[:16]
