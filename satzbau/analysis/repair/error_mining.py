"""Error mining: the tag n-grams that most likely cause the parse failures.

An n-gram is a suspect only if its failure rate clearly exceeds that of both its (n-1)-grams; a
unigram is compared with the corpus (van Noord 2004). Each failed utterance distributes one unit of
blame among its suspects in proportion to their suspicion, which is their mean blame, until a fixed
point is approached (Sagot & de la Clergerie 2006).
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from satzbau.core.arrays import Floats, Ints, Mask, concatenate_ranges, find_run_starts
from satzbau.core.pcfg import Strings
from satzbau.inputs import PreparedCorpus, list_examples

_MAX_NGRAM_LENGTH, _ITERATIONS, _EXAMPLE_COUNT = 4, 30, 3


@dataclass(frozen=True)
class Suspect:
    """A tag n-gram that fails unusually often. `^` and `$` mark an utterance's start and end."""

    tags: tuple[str, ...]
    utterances: int
    failed: int
    blamed: float
    """The number of failed utterances attributed to the n-gram."""
    examples: list[str]


class _Occurrences(NamedTuple):
    """One entry per suspect and string that contains it, sorted by suspect."""

    suspect: Ints
    string: Ints


def find_suspects(corpus: PreparedCorpus, parsed: Mask, limit: int) -> list[Suspect]:
    """Return up to `limit` suspects by descending blame times suspicion."""
    strings = corpus.strings
    names = np.array([*strings.symbols, "^", "$"], object)
    padded = _pad_strings(strings)
    (suspect, string), spans = _locate_suspects(padded, strings, parsed)
    utterances = np.bincount(suspect, strings.counts[string], len(spans)).astype(float)
    failing = ~parsed[string]
    blamed = _distribute_blame(
        _Occurrences(suspect[failing], string[failing]), strings.counts, utterances
    )

    suspects = []
    for index in np.argsort(-(blamed**2) / utterances, kind="stable")[:limit].tolist():
        has_suspect = np.zeros(len(strings), bool)
        has_suspect[string[failing & (suspect == index)]] = True
        start, stop = spans[index]
        if blamed[index] >= 0.5:
            tags, failed = tuple(names[padded[start:stop]]), int(strings.counts[has_suspect].sum())
            examples = list_examples(corpus, has_suspect, _EXAMPLE_COUNT)
            suspects.append(Suspect(tags, int(utterances[index]), failed, blamed[index], examples))
    return suspects


def _pad_strings(strings: Strings) -> Ints:
    """Return all tokens, with a start and an end marker around each string."""
    ends = strings.offsets[1:] + 2 * np.arange(1, len(strings) + 1)
    tokens = np.full(ends[-1], len(strings.symbols))
    tokens[ends - 1] += 1
    tokens[concatenate_ranges(ends - 1 - strings.lengths, strings.lengths)] = strings.tokens
    return tokens


def _locate_suspects(padded: Ints, strings: Strings, parsed: Mask) -> tuple[_Occurrences, Ints]:
    """Return the suspects' occurrences, and one span of `padded` for each; shape (suspects, 2)."""
    string_at = np.arange(len(strings)).repeat(strings.lengths + 2)
    starts, gram_at = np.arange(len(padded)), np.zeros(len(padded), np.intp)
    rate_at = np.full(len(padded) + 1, np.average(~parsed, weights=strings.counts))
    suspect_ids, string_ids, spans, total = [], [], [], 0
    for length in range(1, _MAX_NGRAM_LENGTH + 1):
        last = np.minimum(starts + length - 1, len(padded) - 1)
        starts = starts[(string_at[last] == string_at[starts]) & (last == starts + length - 1)]
        keys = gram_at[starts] * (len(strings.symbols) + 2) + padded[starts + length - 1]
        order = keys.argsort(kind="stable")
        run_starts = find_run_starts(keys[order])
        gram_at[starts[order]] = np.arange(len(run_starts)).repeat(
            np.diff(run_starts, append=len(order))
        )
        pairs = gram_at[starts[order]] * len(strings) + string_at[starts[order]]
        gram, string = np.divmod(pairs[find_run_starts(pairs)], len(strings))
        utterances = np.bincount(gram, strings.counts[string])
        rate = np.bincount(gram, (strings.counts * ~parsed)[string]) / utterances

        position = starts[order[run_starts]]
        baseline_rate = np.maximum(rate_at[position], rate_at[position + 1])
        margin = np.sqrt(baseline_rate * (1 - baseline_rate) / utterances)
        is_boundary = (length == 1) & (padded[position] >= len(strings.symbols))
        suspected = (rate > baseline_rate + margin) & ~is_boundary
        rate_at[starts] = rate[gram_at[starts]]

        suspect_ids.append((total + suspected.cumsum() - 1)[gram[suspected[gram]]])
        string_ids.append(string[suspected[gram]])
        spans.append(position[suspected, None] + [0, length])
        total += int(suspected.sum())
    occurrences = _Occurrences(np.concatenate(suspect_ids), np.concatenate(string_ids))
    return occurrences, np.concatenate(spans)


def _distribute_blame(failures: _Occurrences, counts: Ints, utterances: Floats) -> Floats:
    """Return each suspect's blame. `counts` is per string, and `utterances` per suspect."""
    suspect, string = failures
    blamed, weights = utterances, counts[string]
    for _ in range(_ITERATIONS):
        suspicion = (blamed / utterances)[suspect]
        shares = suspicion / np.bincount(string, suspicion)[string]
        blamed = np.bincount(suspect, weights * shares, len(utterances)).astype(float)
    return blamed
