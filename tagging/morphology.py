"""Batched word analysis under HanTa's hidden Markov model of morphemes (Wartena 2019).

A word is a sequence of morphemes, each of one category. A state is the last two categories, and
the word's tag is a final category that emits nothing.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from satzbau.core.arrays import concatenate_ranges
from satzbau.core.tagging.tokens import Array

# These must equal HanTa's settings to reproduce its scores.
_BEAM_WIDTH, _BEAM_MARGIN = 4, 1.0
_MAX_ENDING_LENGTH, _MAX_MORPHEME_LENGTH = 4, 24
_WHOLE_WORD_PENALTY = -4.6
_START = (0, 1)


class Morphology:
    """HanTa's morpheme model as arrays. `tags` lists HanTa's word tag ids."""

    def __init__(self, model: Any) -> None:
        self.tags: list[int] = list(model.LP_wtag)
        categories = [category for category in model.LP_m_t if category > 0]
        self._morphemes = [_merge_ss_spellings(model.LP_m_t[category]) for category in categories]
        self._read_transitions(model.LP_trans, categories)

        guessable = [category for category in model.LP_hapax_t if category in model.LP_s_t]
        self._guessable = [categories.index(category) for category in guessable]
        lengths = [np.add(model.LP_len_t[c], model.LP_hapax_t[c]) for c in guessable]
        self._log_length = np.array(lengths).T + model.Int_t
        self._endings = [model.LP_s_t[category] for category in guessable]
        self._known_endings = set().union(*self._endings)
        self._log_ending: dict[str, Array] = {}

    def _read_transitions(self, transitions: Any, categories: list[int]) -> None:
        reached = ((state[1], category) for state in transitions for category in transitions[state])
        states = list(dict.fromkeys([_START, *transitions, *reached]))
        state_ids = {state: index for index, state in enumerate(states)}
        successors = [transitions.get(state, {}) for state in states]
        self._fan_out = np.array([len(row) for row in successors])
        self._first_arc = np.cumsum(self._fan_out) - self._fan_out
        self._log_arc = np.array([p for row in successors for p in row.values()], np.float32)
        arcs = ((s[1], c) for s, row in zip(states, successors, strict=True) for c in row)
        self._arc_target = np.array([state_ids[state] for state in arcs])
        indices = {category: index for index, category in enumerate(categories)}
        self._category = np.array([indices.get(c, -1) for _, c in states])
        self._final = [(n, self.tags.index(-k)) for n, (_, k) in enumerate(states) if k < 0]

    def compute_log_joint(self, words: Sequence[str]) -> Array:
        """Return log P(word, tag), shape (words, tags), for case-folded words of equal length."""
        length = len(words[0])
        spans = [slice(i, j) for i in range(length) for j in range(i + 1, length + 1)]
        substrings: dict[str, int] = {}
        ids = [[substrings.setdefault(w[span], len(substrings)) for span in spans] for w in words]
        substring_ids = np.array(ids)
        log_emission = self._compute_log_emission(substrings, length)

        chart = np.full((len(words), len(self._category), length + 1), -np.inf, np.float32)
        chart[:, 0, 0] = 0
        for start in range(length):
            scores = np.ascontiguousarray(chart[:, :, start])
            cutoff = _find_kth_largest(scores, _BEAM_WIDTH) - _BEAM_MARGIN
            entered = self._apply_transitions(np.where(scores >= cutoff, scores, -np.inf))
            word, state = np.nonzero(np.isfinite(entered) & (self._category >= 0))
            current_ids, substring_ids = np.split(substring_ids, [length - start], axis=1)
            emitted = log_emission[self._category[state, None], current_ids[word]]
            cells = word, state, slice(start + 1, None)
            chart[cells] = np.maximum(chart[cells], emitted + entered[word, state, None])

        ended = self._apply_transitions(chart[:, :, length])
        log_joint = np.full((len(words), len(self.tags)), -np.inf)
        for final, tag in self._final:
            log_joint[:, tag] = np.logaddexp(log_joint[:, tag], ended[:, final])
        return log_joint

    def _apply_transitions(self, scores: Array) -> Array:
        """Return the best score for entering each state; both shapes are (words, states)."""
        word, state = np.nonzero(np.isfinite(scores))
        fan_out = self._fan_out[state]
        arc = concatenate_ranges(self._first_arc[state], fan_out)
        entered = np.full(scores.size, -np.inf, np.float32)
        targets = np.repeat(word * scores.shape[1], fan_out) + self._arc_target[arc]
        candidates = np.repeat(scores[word, state], fan_out) + self._log_arc[arc]
        np.maximum.at(entered, targets, candidates)
        return entered.reshape(scores.shape)

    def _compute_log_emission(self, substrings: dict[str, int], word_length: int) -> Array:
        """Return log P(substring | category), shape (categories, substrings).

        An unseen substring's probability is estimated from its length and ending.
        """
        table = np.full((len(self._morphemes), len(substrings)), -np.inf, np.float32)
        lengths = np.fromiter(map(len, substrings), np.intp, len(substrings))
        endings: dict[str, int] = {}
        ending = [endings.setdefault(p[1:][-_MAX_ENDING_LENGTH:], len(endings)) for p in substrings]
        guess = np.array([self._score_ending(letters) for letters in endings])[ending]
        guess += self._log_length[np.minimum(lengths, _MAX_MORPHEME_LENGTH)]
        guess[lengths == word_length] += _WHOLE_WORD_PENALTY
        if word_length > 3:
            guess[lengths < 3] = -np.inf
        table[self._guessable] = guess.T
        for row, morphemes in zip(table, self._morphemes, strict=True):
            known = list(morphemes.keys() & substrings.keys())
            row[[substrings[m] for m in known]] = [morphemes[m] for m in known]
        return table

    def _score_ending(self, letters: str) -> Array:
        """Return the score of the longest known ending, shape (guessable categories,)."""
        while letters not in self._known_endings:
            letters = letters[1:]
        if letters not in self._log_ending:
            shorter = [letters[cut:] for cut in range(len(letters) + 1)]
            self._log_ending[letters] = np.array(
                [next(scores[e] for e in shorter if e in scores) for scores in self._endings]
            )
        return self._log_ending[letters]


def _merge_ss_spellings(morphemes: dict[str, float]) -> dict[str, float]:
    """Add ss variants: the model and transcripts mix old and new spelling (laß, lass)."""
    respelt = {m.casefold(): p for m, p in morphemes.items() if "ß" in m}
    return morphemes | {m: max(p, morphemes.get(m, p)) for m, p in respelt.items()}


def _find_kth_largest(scores: Array, k: int) -> Array:
    """Return each row's `k`-th largest value, shape (rows, 1). Faster than `np.partition` here."""
    remaining, rows = scores.copy(), np.arange(len(scores))
    for _ in range(k - 1):
        remaining[rows, remaining.argmax(axis=1)] = -np.inf
    return np.asarray(remaining.max(axis=1, keepdims=True))
