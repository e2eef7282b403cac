"""Batched Viterbi decoding under a trigram model."""

import numpy as np

from satzbau.core.arrays import concatenate_ranges
from satzbau.core.tagging.tokens import PADDING, Array


class Decoder:
    """Exact Viterbi decoding over the tags that each word can have.

    Args:
        log_emission: Shape (vocabulary, tags); -inf where a word cannot have a tag. The padding
            word has exactly one tag, which stands for both start and end.
        log_transition: Shape (tags, tags, tags); `[a, b, c]` is log P(c | a, b).
    """

    def __init__(self, log_emission: Array, log_transition: Array) -> None:
        is_possible = np.isfinite(log_emission)
        self._counts = is_possible.sum(axis=1)
        self._first_entry = np.cumsum(self._counts) - self._counts
        self._entry_tags = np.nonzero(is_possible)[1]
        self._log_emission = log_emission[is_possible]
        self._tag_count = len(log_transition)
        self._log_transition = log_transition.ravel()

    def decode(self, word_ids: Array, starts: Array, lengths: Array, out: Array) -> None:
        """Write the best tag ids into `out`, which has the shape (positions,) of `word_ids`.

        `starts` and `lengths` have shape (utterances,) and are sorted by descending length.
        """
        # A state is the tag pair of the last two positions. An utterance's states are contiguous,
        # with the earlier tag varying fastest, so a new state's predecessors are adjacent.
        boundary = self._entry_tags[self._first_entry[word_ids[0]]]
        offsets = np.arange(len(starts))
        pair = np.full(len(starts), boundary * self._tag_count + boundary)
        score = np.zeros(len(starts))
        steps = []
        for step in range(lengths[0] + PADDING):
            positions = starts[: np.count_nonzero(lengths + PADDING > step)] + step
            offsets, pair, score, parents = self._advance(word_ids, positions, offsets, pair, score)
            steps.append((positions, offsets, pair, parents))
        state = np.zeros(0, np.intp)
        for positions, offsets, pair, parents in reversed(steps):
            state = np.concatenate([state, offsets[len(state) :]])
            out[positions] = pair[state] % self._tag_count
            state = parents[state]

    def _advance(
        self, word_ids: Array, positions: Array, offsets: Array, pair: Array, score: Array
    ) -> tuple[Array, Array, Array, Array]:
        """Return the offsets, tag pairs, scores and backpointers of the states at `positions`."""
        before_last, last, current = (self._counts[word_ids[positions - lag]] for lag in (2, 1, 0))
        sizes = last * current
        new_offsets = np.cumsum(sizes) - sizes
        utterance = np.repeat(np.arange(len(positions)), sizes)
        state_index = np.arange(len(utterance)) - new_offsets[utterance]
        tag_index, previous = np.divmod(state_index, last[utterance])
        entry = self._first_entry[word_ids[positions]][utterance] + tag_index
        tag, width = self._entry_tags[entry], before_last[utterance]

        source = concatenate_ranges(offsets[utterance] + previous * width, width)
        target = np.repeat(np.arange(len(utterance)), width)
        trigrams = pair[source] * self._tag_count + tag[target]
        candidates = score[source] + self._log_transition[trigrams]
        groups = np.cumsum(width) - width
        best = np.maximum.reduceat(candidates, groups)
        parents = np.maximum.reduceat(np.where(candidates == best[target], source, 0), groups)
        new_pair = pair[parents] % self._tag_count * self._tag_count + tag
        return new_offsets, new_pair, best + self._log_emission[entry], parents
