"""The paper's learners, against its examples and a literal transcription of its pseudocode."""

import tracemalloc
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from satzbau.core.bigspa.counts import Counts
from satzbau.core.bigspa.key_counter import KeyCounter
from satzbau.core.bigspa.learners import (
    PAPER_LEARNERS,
    Adjacency,
    AdjacencyProminence,
    Backoff,
    Bigram,
)
from satzbau.core.bigspa.scoring import Trial, score_learners
from satzbau.core.bigspa.task import iter_steps, predict_utterances


def build_lines_strategy(words):
    line = st.tuples(
        st.lists(st.sampled_from(words), min_size=1, max_size=7), st.sampled_from(".?!")
    )
    return st.lists(line.map(lambda pair: " ".join([*pair[0], pair[1]])), min_size=1, max_size=12)


def predict_texts(learner_class, training, test):
    learner = learner_class()
    learner.fit(Counts(training))
    return [
        " ".join(test.vocabulary.decode(words[1:])) for words in predict_utterances(learner, test)
    ]


@settings(max_examples=40)
@given(
    training=build_lines_strategy("abcdA"),
    test=build_lines_strategy("abcdez"),
    small_budgets=st.booleans(),
)
def test_paper_learners_match_pseudocode(literal, encode_lines, training, test, small_budgets):
    test = [*test, *training, "a b ."]
    expected = literal.run(training, test)
    statistics = literal.Statistics(map(literal.parse_line, training))
    parts = encode_lines(training, test)
    with pytest.MonkeyPatch.context() as patch:
        if small_budgets:  # Exercise the code paths for utterances that exceed the budgets.
            patch.setattr("satzbau.core.bigspa.task._MAX_PAIRS_PER_BATCH", 20)
            patch.setattr("satzbau.core.bigspa.counts._BASE_PAIR_BUDGET", 15)
            patch.setattr("satzbau.core.bigspa.counts._PAIR_BUDGET_PER_TOKEN", 0)
        scores = score_learners(
            Trial("", "", *parts), [learner_class() for learner_class in PAPER_LEARNERS]
        )
        produced = {
            learner_class.name: predict_texts(learner_class, *parts)
            for learner_class in PAPER_LEARNERS[1:]
        }
    assert {s.tested for s in scores} == {expected["tested"]}
    assert {s.learner: s.correct for s in scores} == pytest.approx(expected["correct"], abs=1e-9)
    for name, choice in statistics.get_learners().items():
        expected_words = [literal.predict_words(choice, literal.parse_line(line)) for line in test]
        assert produced[name] == [" ".join(words) for words in expected_words]


@given(
    st.lists(st.integers(-(2**63), 2**63 - 1) | st.integers(0, 50)), st.lists(st.integers(0, 60))
)
def test_key_counter_matches_counter(keys, others):
    key_counter, counter = KeyCounter(np.array(keys, np.intp)), Counter(keys)
    assert key_counter[np.array(keys + others, np.intp)].tolist() == [
        counter[k] for k in keys + others
    ]


def test_repeat_marks_match_paper_example(encode_lines):
    (encoded,) = encode_lines(["Normally when you press those you get a nice tune, don't you?"])
    tokens, vocabulary = encoded[0], encoded.vocabulary
    pairs = zip(vocabulary.decode(tokens), tokens - vocabulary.unmarked[tokens], strict=True)
    marked = " ".join(f"{word}-{mark}" if mark else word for word, mark in pairs)
    assert marked == "? normally when you-2 press those you-1 get a nice tune don't you"


def test_counts_match_figure_4(encode_lines):
    (training,) = encode_lines(["Is that a nice home for the bus?"])
    counts, words = Counts(training), training[0]
    first, second = words[:, None], words[None, :]
    assert counts.tokens == 9
    assert (counts.bigram(first, second) == np.eye(9, k=1)).all()
    assert (counts.before(first, second) == np.triu(np.ones((9, 9)), 1)).all()
    assert (counts.paired(first, second) == 1 - np.eye(9)).all()


def test_choice_scores_match_figure_5(encode_lines):
    seen = ["is that a nice home for the bus ?", "that is nice .", "does that look nice ?"]
    training, test = encode_lines(seen, ["is that nice ?"])
    learner = AdjacencyProminence()
    learner.fit(Counts(training))
    first_step = next(iter_steps(test))[2]
    assert test.vocabulary.decode(first_step.bag[0]) == ["is", "nice", "that"]
    # "is" always follows "?" and precedes "nice"; "is" and "that" occur in both orders.
    assert (learner.choice(first_step) / 10**7).tolist() == [[3 + 1 + 0.5, 0, 1 + 0.5]]
    assert predict_texts(AdjacencyProminence, training, test) == ["is that nice"]


def test_frequent_word_causes_error_in_bigram_but_not_adjacency(encode_lines):
    target = "do you want me to draw a cat ?"
    parts = encode_lines([target, "do you want to go ?", "do you want to eat ?"], [target])
    assert predict_texts(Bigram, *parts) == ["do you want to to draw a cat"]
    assert predict_texts(Adjacency, *parts) == ["do you want me to draw a cat"]


def test_tie_resolves_to_wrong_word_except_among_repeats(encode_lines):
    parts = encode_lines(["x y ."], ["a b .", "b a .", "a a ."])
    assert predict_texts(Bigram, *parts) == ["b b", "a a", "a a"]


def test_backoff_keeps_context_seen_only_utterance_finally(encode_lines):
    parts = encode_lines(["a b .", "z b c ."], ["a b c d ."])
    assert predict_texts(Bigram, *parts) == ["a b c d"]
    assert predict_texts(Backoff, *parts) == ["a b d d"]


def test_long_utterances_use_bounded_memory(encode_lines):
    words = [f"w{index}" for index in range(30_000)]
    test = [" ".join(words[2000::-1]), "w7 w29000", "w29000 w7"]
    parts = encode_lines([" ".join(words)], test)
    tracemalloc.start()
    (result,) = score_learners(Trial("", "", *parts), [AdjacencyProminence()])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (result.tested, result.correct) == (3, 1)
    assert peak < 80e6
