"""Overgeneration: the share of a corpus that a grammar accepts with permuted word order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from satzbau.core import InputError, check_at_least, pcfg, suggest, to_list
from satzbau.core.arrays import Ints, Mask, find_run_starts
from satzbau.core.grammars import Grammar, get_base_tag, get_class_tag
from satzbau.core.pcfg import Strings
from satzbau.core.tagging import TERMINATOR_TAGS, Tagset, identify_tagset

MIN_PROBE_LENGTH, MAX_PROBE_LENGTH = 6, 12
# Repeat a small corpus and sample a large one, for an error of about one percentage point.
_TARGET_PROBE_COUNT, _MAX_REPEATS, _MAX_PROBE_COUNT = 10_000, 10, 30_000
_TERMINATORS = (*TERMINATOR_TAGS, ".", "?", "!", "PUNCT")
_PUNCTUATION = (*_TERMINATORS, "$,", ",", "cm")


class PermutedStrings(NamedTuple):
    """Strings of a corpus with their tokens in another order."""

    strings: Strings
    source: Ints
    """For each string, the index of its original among the corpus's distinct strings."""


@dataclass(frozen=True, eq=False)
class Overgeneration:
    """Masks of shape (probes,). A share is None if no probe was tried."""

    shuffle_parsed: Mask
    move_tried: Mask
    """The moves whose original parses."""
    move_parsed: Mask
    """The tried moves that parse."""

    @property
    def shuffles_accepted(self) -> float | None:
        return _compute_share(self.shuffle_parsed)

    @property
    def moves_accepted(self) -> float | None:
        return _compute_share(self.move_parsed[self.move_tried])


@dataclass(frozen=True, eq=False)
class Probes:
    """Permuted strings that depend only on the corpus and the seed, not on the grammar."""

    corpus: Strings
    shuffles: PermutedStrings
    moves: PermutedStrings
    moved_tags: tuple[str, ...]

    def measure(self, grammar: Grammar, parsed: Mask | None = None) -> Overgeneration:
        """Parse the probes. Passing `parsed`, the mask of parsed corpus strings, saves a pass."""
        source = self.moves.source
        if parsed is None:
            tried = pcfg.recognise(grammar, self.corpus.take(source))
        else:
            tried = parsed[source]
        accepted = np.zeros_like(tried)
        accepted[tried] = pcfg.recognise(grammar, self.moves.strings.take(tried))
        return Overgeneration(pcfg.recognise(grammar, self.shuffles.strings), tried, accepted)


def build_probes(
    strings: Strings, *, seed: int = 0, move: Sequence[str] = (), tagset: Tagset | None = None
) -> Probes:
    """Build probes from the distinct `strings` of a corpus.

    `move` names the tags to move instead of the finite verbs of `tagset`, which by default is
    identified from `strings`. A probe always differs from its original, and a terminator
    stays last.
    """
    check_at_least(0, seed=seed)
    tagset = tagset or identify_tagset(strings.symbols)
    finite_verbs = tagset.finite_verbs if tagset else frozenset()
    tags = list(dict.fromkeys(map(get_class_tag, strings.symbols)))
    moved_tags = _select_moved_tags(tags, to_list(move or None), finite_verbs)
    punctuation = _get_string_ids(strings)[_mask_tags(strings, _PUNCTUATION)]
    word_counts = strings.lengths - np.bincount(punctuation, minlength=len(strings))
    source = ((word_counts >= MIN_PROBE_LENGTH) & (word_counts <= MAX_PROBE_LENGTH)).nonzero()[0]

    sample_rng, shuffle_rng, move_rng = np.random.default_rng(seed).spawn(3)
    if len(source) > _MAX_PROBE_COUNT:
        source = np.sort(sample_rng.choice(source, _MAX_PROBE_COUNT, replace=False))
    source = source.repeat(np.clip(_TARGET_PROBE_COUNT // max(len(source), 1), 1, _MAX_REPEATS))
    originals = strings.take(source)
    return Probes(
        strings,
        _apply_permutation(originals, source, _draw_shuffles(originals, shuffle_rng)),
        _apply_permutation(originals, source, _draw_moves(originals, moved_tags, move_rng)),
        moved_tags,
    )


def _select_moved_tags(
    symbols: Sequence[str], requested: Sequence[str], finite_verbs: frozenset[str]
) -> tuple[str, ...]:
    """Return the requested symbols, including split forms such as VAFIN_werden for VAFIN."""
    forms = {symbol: {symbol, get_base_tag(symbol)} for symbol in symbols}
    for tag in requested:
        if not any(tag in names for names in forms.values()):
            remedy = suggest(tag, symbols) or "Name one of its terminals."
            raise InputError(f"the corpus has no tag {tag} to move", remedy, code="unknown-tag")
    return tuple(s for s, names in forms.items() if not names.isdisjoint(requested or finite_verbs))


def _draw_shuffles(strings: Strings, rng: np.random.Generator) -> Ints:
    """Return a permutation of shape (tokens,) that shuffles each string, except punctuation."""
    order = np.arange(len(strings.tokens))
    words = order[~_mask_tags(strings, _PUNCTUATION)]
    word_indices = replace(strings, tokens=words, offsets=words.searchsorted(strings.offsets))
    order[words] = word_indices.shuffle_tokens(rng).tokens
    return order


def _draw_moves(strings: Strings, tags: Sequence[str], rng: np.random.Generator) -> Ints:
    """Return a permutation of shape (tokens,) that moves one of `tags` in each string."""
    string_ids = _get_string_ids(strings)
    candidates = rng.permutation(_mask_tags(strings, tags).nonzero()[0])
    selected_ids, first = np.unique(string_ids[candidates], return_index=True)
    token = candidates[first]
    start, stop = strings.offsets[selected_ids], strings.offsets[selected_ids + 1]
    stop = stop - _mask_tags(strings, _TERMINATORS)[stop - 1]

    # Exclude targets within the token's run of equal tags, which would not change the string.
    runs = find_run_starts(string_ids * len(strings.symbols) + strings.tokens)
    run = runs.searchsorted(token, "right") - 1
    run_length = np.diff(runs, append=len(string_ids))[run]
    target_counts = stop - start - run_length
    target = start + rng.integers(np.maximum(target_counts, 1))
    rank = np.arange(len(string_ids), dtype=float)
    new_rank = np.where(target < runs[run], target - 0.25, target + run_length + 0.25)
    movable = (target_counts > 0) & (token < stop)
    rank[token[movable]] = new_rank[movable]
    return rank.argsort(kind="stable")


def _apply_permutation(originals: Strings, source: Ints, order: Ints) -> PermutedStrings:
    """Reorder the tokens of `originals` by `order`, and drop the unchanged strings."""
    string_ids, tokens = _get_string_ids(originals), originals.tokens[order]
    changed = np.bincount(string_ids[tokens != originals.tokens], minlength=len(source)) > 0
    strings = replace(originals, tokens=tokens, counts=np.ones_like(source)).take(changed)
    return PermutedStrings(strings, source[changed])


def _get_string_ids(strings: Strings) -> Ints:
    return np.arange(len(strings)).repeat(strings.lengths)


def _mask_tags(strings: Strings, tags: Sequence[str]) -> Mask:
    return np.array([get_class_tag(symbol) in tags for symbol in strings.symbols], bool)[
        strings.tokens
    ]


def _compute_share(accepted: Mask) -> float | None:
    return float(accepted.mean()) if len(accepted) else None
