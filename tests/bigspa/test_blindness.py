"""No learner has access to the order of the remaining words."""

import itertools
import pickle

import numpy as np
import pytest

from satzbau.analysis.bigspa.pcfg_learner import GrammarLearner
from satzbau.core import grammars
from satzbau.core.bigspa.counts import Counts
from satzbau.core.bigspa.learners import PAPER_LEARNERS
from satzbau.core.bigspa.loglinear.learner import LogLinear
from satzbau.core.bigspa.task import Learner, evaluate_learners, predict_utterances

GRAMMAR = "S -> 'la' S | 'un' S | 'in' S | 'beos' | 'beit'"
LEARNERS = [learner_class() for learner_class in (*PAPER_LEARNERS[1:], LogLinear)]
LEARNERS.append(GrammarLearner(grammars.compile_text(GRAMMAR)))


class Spy(Learner):
    """Records every argument, and all data reachable from it."""

    def fit(self, counts):
        self.seen = [pickle.dumps(counts)]

    def choice(self, step):
        self.seen.append(pickle.dumps((step, step.past.base, step.bag.base)))
        return np.zeros(step.bag.shape)


def test_steps_are_independent_of_remaining_word_order(encode_lines):
    """The test words are new, so their codes must not follow their order of appearance either."""
    for prefix_length in range(3):
        views = set()
        for rest in itertools.permutations(["z", "y", "z", "x"]):
            training, test = encode_lines(["a b ."], [" ".join([*"ba"[:prefix_length], *rest])])
            spy = Spy()
            spy.fit(Counts(training))
            predict_utterances(spy, test)
            views.add(tuple(spy.seen[: prefix_length + 2]))
        assert len(views) == 1


@pytest.mark.parametrize("learner", LEARNERS, ids=lambda learner: learner.name)
def test_at_most_one_permutation_of_a_bag_is_correct(encode_lines, generate_lines, learner):
    orders = [" ".join(order) for order in itertools.permutations(["la", "beos", "in", "beit"])]
    training, test = encode_lines(generate_lines(100, seed=1, stem_count=5), orders)
    learner.fit(Counts(training))
    assert evaluate_learners([learner], test).sum() <= 1
