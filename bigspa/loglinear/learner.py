"""The log-linear learner and the estimation of its weights."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from satzbau.core.bigspa.counts import Counts
from satzbau.core.bigspa.learners import AdjacencyProminence
from satzbau.core.bigspa.loglinear.features import Features
from satzbau.core.bigspa.loglinear.lookahead import Floats
from satzbau.core.bigspa.task import Scores, Step, iter_steps
from satzbau.core.bigspa.utterances import Utterances

type Vector = NDArray[np.float64]

_MIN_FOLD_COUNT = 8
_EXAMPLE_UTTERANCE_COUNT = 12_000
_MAX_EXAMPLE_BAG_SIZE = 10
_MIN_EXAMPLE_COUNT = 100
_RIDGE = 30
# Feature extraction needs memory quadratic in the bag size.
_MAX_BAG_SIZE = 200


class LogLinear(AdjacencyProminence):
    """P(word | past, bag) ∝ exp(weights · features).

    It falls back to Adjacency–Prominence above `_MAX_BAG_SIZE` and below `_MIN_EXAMPLE_COUNT`.
    """

    name = "loglinear"

    def fit(self, counts: Counts) -> None:
        super().fit(counts)
        self._weights = _fit_weights(list(_iter_examples(counts.utterances)))
        self._features = Features(counts.utterances)
        if not len(self._weights):
            self.note = "has too few training utterances, and falls back to adjacency-prominence"

    def choice(self, step: Step) -> Scores:
        if step.length > _MAX_BAG_SIZE or not len(self._weights):
            return super().choice(step)
        # Round, so that words with equal features tie, as the task requires.
        return np.einsum("nkf,f->nk", self._features.extract(step), self._weights).round(3)


def _iter_examples(training: Utterances) -> Iterator[Floats]:
    """Yield each candidate's features minus the true word's, in shape (rows, bag, features).

    A fold's features use the counts of the other folds, as for test utterances. Its own counts
    would leak the targets.
    """
    fold_count = max(_MIN_FOLD_COUNT, len(training) // _EXAMPLE_UTTERANCE_COUNT)
    fold_ids, used_count = np.arange(len(training)) % fold_count, 0
    for fold in range(fold_count):
        held_out = training.take((fold_ids == fold) & (training.lengths > 1))
        if used_count >= _EXAMPLE_UTTERANCE_COUNT or len(held_out) in (0, len(training)):
            continue
        used_count += len(held_out)
        features = Features(training.take(fold_ids != fold))
        for _, _, step, target in iter_steps(held_out):
            if step.length <= _MAX_EXAMPLE_BAG_SIZE:
                values = features.extract(step)
                yield values - values[step.bag == target[:, None]][:, None]


def _fit_weights(examples: list[Floats]) -> Vector:
    """Maximise the ridge-penalised log-likelihood by Newton's method; return shape (features,).

    The result is empty if there are too few examples. scipy.optimize's trust-exact method is not
    used: it evaluates about three times as many Hessians, and its weights change reported counts.
    """
    if sum(map(len, examples)) < _MIN_EXAMPLE_COUNT:
        return np.zeros(0)
    weights = np.zeros(examples[0].shape[2])
    loss = _compute_loss(examples, weights)
    while True:
        gradient, hessian = _compute_derivatives(examples, weights)
        direction = np.linalg.solve(hessian, -gradient)
        while (new_loss := _compute_loss(examples, weights + direction)) > loss:
            direction /= 2
        weights += direction
        if loss - new_loss <= 1e-4 * loss:
            return weights
        loss = new_loss


def _compute_loss(examples: list[Floats], weights: Vector) -> float:
    scores = (example @ weights.astype(np.float32) for example in examples)
    surprisal = sum(np.logaddexp.reduce(score, axis=1).sum(dtype=float) for score in scores)
    return float(surprisal + _RIDGE * weights @ weights / 2)


def _compute_derivatives(examples: list[Floats], weights: Vector) -> tuple[Vector, Vector]:
    gradient, hessian = _RIDGE * weights, _RIDGE * np.eye(len(weights))
    for example in examples:
        scores = example @ weights.astype(np.float32)
        probabilities = np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))
        means = np.einsum("nk,nkf->nf", probabilities, example)
        deviations = (example - means[:, None]) * np.sqrt(probabilities)[:, :, None]
        deviations = deviations.reshape(-1, len(weights))
        gradient += means.sum(axis=0)
        hessian += deviations.T @ deviations
    return gradient, hessian
