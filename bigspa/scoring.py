"""Training and testing of learners, and their sentence prediction accuracy (SPA)."""

import copy
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from satzbau.core.bigspa import task
from satzbau.core.bigspa.counts import Counts
from satzbau.core.bigspa.learners import Chance
from satzbau.core.bigspa.task import Learner
from satzbau.core.bigspa.utterances import Codes, Mask, Utterances

ADULT_ADULT, ADULT_CHILD, TRAIN_TEST = "adult-adult", "adult-child", "train-test"

_Z_95 = 1.959963984540054


@dataclass(frozen=True, eq=False)
class Trial:
    """A training set and a test set. One-word test utterances are not scored."""

    corpus: str
    condition: str
    training: Utterances
    test: Utterances


class LengthScore(NamedTuple):
    """The counts for the test utterances of `length` words."""

    length: int
    tested: int
    correct: float


class PredictionError(NamedTuple):
    """A test utterance that occurs `times` times, and the learner's incorrect output for it."""

    target: str
    produced: str
    times: int


@dataclass(frozen=True)
class LearnerScore:
    """One learner in one trial. `spa` and its 95% Wilson `interval` are in percent.

    For `chance`, `correct` is the expected number, and there is no interval.
    """

    corpus: str
    condition: str
    learner: str
    tested: int
    correct: float
    spa: float
    interval: tuple[float, float] | None
    by_length: tuple[LengthScore, ...]
    errors: tuple[PredictionError, ...]
    note: str


class MeanScore(NamedTuple):
    """A learner over the corpora of one condition: summed counts, and the mean of their SPA."""

    condition: str
    learner: str
    corpora: int
    tested: int
    correct: float
    spa: float


def build_paper_trials(corpus: str, adult: Utterances, child: Utterances) -> list[Trial]:
    """Return Adult–Adult, which holds out every tenth utterance, and Adult–Child.

    Args:
        corpus: The corpus name.
        adult: The adults' utterances.
        child: The target child's utterances. If there are none, Adult–Child is omitted.
    """
    held_out = np.arange(len(adult)) % 10 == 9
    trials = [Trial(corpus, ADULT_ADULT, adult.take(~held_out), adult.take(held_out))]
    return [*trials, Trial(corpus, ADULT_CHILD, adult, child)] if len(child) else trials


def score_learners(
    trial: Trial, learners: Sequence[Learner], max_errors: int | None = 0
) -> list[LearnerScore]:
    """Fit a copy of each learner and return its score.

    Args:
        trial: The training and test utterances.
        learners: Unfitted learners, which stay unchanged.
        max_errors: The number of incorrect utterances to list per learner, or None for all.
    """
    counts, test = Counts(trial.training), trial.test.take(trial.test.lengths > 1)
    copies = [copy.deepcopy(learner) for learner in learners]
    fitted = [learner for learner in copies if not isinstance(learner, Chance)]
    for learner in fitted:
        learner.fit(counts)
    masks = task.evaluate_learners(fitted, test) if fitted else ()
    outcomes = dict(zip(map(id, fitted), masks, strict=True))
    return [_build_score(trial, each, test, outcomes.get(id(each)), max_errors) for each in copies]


def _build_score(
    trial: Trial,
    learner: Learner,
    test: Utterances,
    is_correct: Mask | None,
    max_errors: int | None,
) -> LearnerScore:
    """Aggregate `is_correct`, of shape (test utterances,), or the chance level if it is None."""
    lengths, interval, errors = test.lengths, None, tuple[PredictionError, ...]()
    correct_by_length: NDArray[np.number]
    if is_correct is None:
        correct_by_length = np.bincount(lengths, task.compute_chance_probabilities(lengths))
    else:
        correct_by_length = np.bincount(lengths[is_correct], minlength=lengths.max() + 1)
        interval = compute_wilson_interval(int(is_correct.sum()), len(test))
        if max_errors != 0:
            errors = _list_errors(learner, test, np.flatnonzero(~is_correct), max_errors)
    rows = zip(np.bincount(lengths).tolist(), correct_by_length.tolist(), strict=True)
    by_length = tuple(LengthScore(length, *row) for length, row in enumerate(rows) if row[0])
    key, correct = (trial.corpus, trial.condition, learner.name), correct_by_length.sum().item()
    spa = 100 * correct / len(test)
    return LearnerScore(*key, len(test), correct, spa, interval, by_length, errors, learner.note)


def _list_errors(
    learner: Learner, test: Utterances, indices: Codes, limit: int | None
) -> tuple[PredictionError, ...]:
    """Return the `limit` most frequent distinct utterances among `indices`, with predictions."""
    first_indices: dict[bytes, int] = {}
    counter = Counter(first_indices.setdefault(test[i].tobytes(), i) for i in indices.tolist())
    counts = dict(counter.most_common(limit))
    targets = test.take(np.array(list(counts), np.intp))

    def to_text(codes: Codes) -> str:
        return " ".join(test.vocabulary.decode(np.roll(codes, -1)))

    rows = zip(targets, task.predict_utterances(learner, targets), counts.values(), strict=True)
    return tuple(PredictionError(to_text(target), to_text(output), n) for target, output, n in rows)


def compute_mean_scores(scores: Sequence[LearnerScore]) -> tuple[MeanScore, ...]:
    """Aggregate scores by condition and learner.

    Args:
        scores: One score per corpus, condition and learner.
    """
    groups, means = defaultdict(list), []
    for score in sorted(scores, key=lambda score: score.condition):
        groups[score.condition, score.learner].append((score.tested, score.correct, score.spa))
    for key, rows in groups.items():
        tested, correct, spa = zip(*rows, strict=True)
        means.append(MeanScore(*key, len(rows), sum(tested), sum(correct), fmean(spa)))
    return tuple(means)


def compute_wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """Return Wilson's 95% interval in percent. Importing SciPy's would dominate the run time."""
    centre = successes + _Z_95**2 / 2
    margin = _Z_95 * math.sqrt(successes * (trials - successes) / trials + _Z_95**2 / 4)
    scale = 100 / (trials + _Z_95**2)
    low = (centre - margin) * scale if successes else 0.0
    return low, (centre + margin) * scale if successes < trials else 100.0
