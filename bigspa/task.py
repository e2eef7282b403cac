"""Bag-of-words incremental generation (BIG), and the interface of a learner."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from satzbau.core import InputError
from satzbau.core.bigspa.counts import Counts
from satzbau.core.bigspa.utterances import START, Codes, Mask, Utterances

type Scores = NDArray[Any]

_MAX_PAIRS_PER_BATCH = 1 << 18


@dataclass(frozen=True, eq=False)
class Step:
    """One next-word choice in each of a batch of utterances, one row per utterance.

    Both arrays hold codes of `Counts.vocabulary`.
    """

    past: Codes
    """Shape (rows, width): at least one START, the terminator, and the true words so far."""
    bag: Codes
    """Shape (rows, length): the remaining words in alphabetical order."""

    def __post_init__(self) -> None:
        # Several learners receive the same step, so it must be immutable.
        self.past.flags.writeable = self.bag.flags.writeable = False

    @property
    def length(self) -> int:
        """The number of words in each bag."""
        return self.bag.shape[1]

    def previous(self, distance: int = 1) -> Codes:
        """Return the word `distance` positions back, or START, in shape (rows, 1)."""
        return self.past[:, [max(self.past.shape[1] - distance, 0)]]

    def split_bag(self) -> list[Codes]:
        """Split the bag by columns, so that chunk size × `length` is within the batch limit."""
        width = max(1, _MAX_PAIRS_PER_BATCH // self.bag.size)
        return [self.bag[:, start : start + width] for start in range(0, self.length, width)]


class Learner:
    """A strategy for ordering a bag of words. A subclass sets `name` and defines `choice`.

    A learner receives the training counts, and then one step at a time. No step depends on the
    order of the remaining words.
    """

    name: str = ""
    note: str = ""
    """A warning set by `fit`: the rest of a sentence that starts with the learner's name."""
    counts: Counts

    def fit(self, counts: Counts) -> None:
        """Train the learner. The default stores `counts`.

        Args:
            counts: The statistics of the training data, which is in `counts.utterances`.
        """
        self.counts = counts

    def choice(self, step: Step) -> Scores:
        """Return a score per word, in the shape of `step.bag`. Each row's highest is chosen.

        Args:
            step: The words so far and the remaining words.
        """
        raise NotImplementedError(f"{type(self).__name__} must define choice(self, step)")


def compute_chance_probabilities(lengths: Codes) -> NDArray[np.float64]:
    """Return the probability 1/n! of guessing the order, for each n in `lengths`."""
    return np.array([math.exp(-math.lgamma(n + 1)) for n in range(lengths.max() + 1)])[lengths]


def evaluate_learners(learners: Sequence[Learner], test: Utterances) -> Mask:
    """Return whether each utterance is ordered correctly, in shape (learners, utterances).

    The remaining steps of an utterance are skipped once every learner has made an error in it.
    """
    correct, active = np.ones((len(learners), len(test)), bool), np.ones(len(test), bool)
    for indices, _, step, target in iter_steps(test, active):
        wrong = _mask_wrong_words(step, target, test)
        errors = [(wrong & _mask_top_scores(learner, step)).any(axis=1) for learner in learners]
        correct[:, indices] = still_correct = correct[:, indices] & ~np.array(errors)
        active[indices] = still_correct.any(axis=0)
    return correct


def predict_utterances(learner: Learner, test: Utterances) -> Utterances:
    """Return a fitted learner's output for each utterance. Ties resolve to a wrong word."""
    predicted = test.tokens.copy()
    for _, positions, step, target in iter_steps(test):
        is_wrong = _mask_wrong_words(step, target, test) & _mask_top_scores(learner, step)
        rows = np.flatnonzero(is_wrong.any(axis=1))
        predicted[positions[rows]] = step.bag[rows, is_wrong[rows].argmax(axis=1)]
    return Utterances(predicted, test.offsets, test.vocabulary)


def iter_steps(
    utterances: Utterances, is_active: Mask | None = None
) -> Iterator[tuple[Codes, Codes, Step, Codes]]:
    """Yield (utterance indices, token positions, step, true words) for each step with a choice.

    Each array has shape (rows,). An utterance is skipped once the caller clears it in `is_active`.
    """
    for batch in _iter_batches(utterances.lengths):
        rows = utterances.pad_rows(batch)
        for column in range(2, rows.shape[1] - 1):
            started = rows[:, column - 1] != START
            active = np.flatnonzero(started if is_active is None else started & is_active[batch])
            if len(active):
                step = Step(rows[active, :column], np.sort(rows[active, column:], axis=1))
                positions = utterances.offsets[batch[active] + 1] - step.length
                yield batch[active], positions, step, rows[active, column]


def _iter_batches(lengths: Codes) -> Iterator[Codes]:
    """Yield indices of utterances of similar length, within `_MAX_PAIRS_PER_BATCH`."""
    order = np.argsort(lengths.astype(np.uint16), kind="stable")
    pairs = np.maximum(lengths[order], 2) ** 2
    while len(order):
        candidates = pairs[: _MAX_PAIRS_PER_BATCH // 4]
        batch_pairs = np.maximum.accumulate(candidates) * np.arange(1, len(candidates) + 1)
        size = max(1, int(np.searchsorted(batch_pairs, _MAX_PAIRS_PER_BATCH, "right")))
        yield order[:size]
        order, pairs = order[size:], pairs[size:]


def _mask_wrong_words(step: Step, target: Codes, test: Utterances) -> Mask:
    """Mark the words of the bag that differ from `target`, ignoring repeat marks."""
    unmarked = test.vocabulary.unmarked
    return np.asfortranarray(unmarked[step.bag] != unmarked[target, None])


def _mask_top_scores(learner: Learner, step: Step) -> Mask:
    """Mark each row's top-scoring words. Short rows reduce faster in column-major order."""
    scores = np.asfortranarray(learner.choice(step))
    if scores.shape != step.bag.shape or scores.dtype.kind not in "biuf" or np.isnan(scores).any():
        cause = f"the learner {learner.name} did not return a number for each word of the bag"
        remedy = f"choice() must return an array shaped as step.bag, {step.bag.shape}, without NaN."
        raise InputError(cause, remedy, code="invalid-learner")
    return scores == scores.max(axis=1, keepdims=True)
