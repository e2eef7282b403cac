"""Tests of a PCFG as a BIG–SPA learner."""

import math

import numpy as np
import pytest

import satzbau
from satzbau.analysis.bigspa.pcfg_learner import GrammarLearner
from satzbau.core import grammars, pcfg
from satzbau.core.bigspa.counts import Counts
from satzbau.core.bigspa.task import iter_steps


def test_choices_are_prefix_probabilities_of_the_mixture(encode_lines):
    """The grammar has one rule for each string, so its prefix probabilities are plain sums."""
    language = ["a b c", "a c b", "b a", "a b a c"]
    rules = " | ".join(" ".join(f"'{tag}'" for tag in line.split()) for line in language)
    grammar = grammars.compile_text(f"S -> {rules}")
    lines = [*language, *["a b c"] * 20, *["b a"] * 9, "c c d", "d a"]
    strings, _ = pcfg.Strings.from_sequences(line.split() for line in lines).deduplicate()
    means = pcfg.fit_strict(pcfg.parse(grammar, strings)).means
    tags = dict(zip(strings.symbols, means.tags, strict=True)) | {"new": means.tags.min()}

    def compute_probability(prefix):
        pairs = zip(language, means.rules[0], strict=True)
        by_grammar = sum(p for line, p in pairs if line.split()[: len(prefix)] == prefix)
        by_noise = means.lengths[min(len(prefix), 4) - 1 :].sum() * math.prod(map(tags.get, prefix))
        return means.sources @ [by_grammar, by_noise]

    training, test = encode_lines(lines, ["a b a c", "c b a ?", "a new d b c a b", "b a"])
    learner, decode = GrammarLearner(grammar), test.vocabulary.decode
    learner.fit(Counts(training))
    for _, _, step, _ in iter_steps(test):
        for past, bag, scores in zip(step.past, step.bag, learner.choice(step), strict=True):
            prefix = [tag for tag in decode(past) if tag.isalpha()]
            assert np.exp(scores) == pytest.approx(
                [compute_probability([*prefix, tag]) for tag in decode(bag)]
            )


def test_grammars_are_listed_with_learners(cli, write):
    corpus = write("c.tags", "A A B C\nA A A B C\nA A A B\n" * 30)
    matching = write("bigram.cfg", "S -> X 'B' | X 'B' 'C'\nX -> X 'A' | 'A'")
    foreign = write("foreign.cfg", "S -> 'Q'")
    result = cli("bigspa", "-c", corpus, "-l", "chance", "-g", matching, "-g", foreign, "--json")
    spa = {row["learner"]: row["spa"] for row in result.json["results"]}
    assert result.json["level"] == "tags"
    assert list(spa) == ["chance", "bigram (grammar)", "foreign"]
    assert spa["bigram (grammar)"] == 100
    assert "foreign parses no training utterance" in result.err


def test_grammar_is_trained_on_training_data_only(write):
    grammar = write("g.cfg", "S -> 'A' 'B' | 'B' 'A'")
    training, test = write("train.tags", "A B\n" * 10), write("test.tags", "B A\n" * 500 + "A B\n")
    result = satzbau.bigspa(train=training, test=satzbau.load_corpus(test), grammars=grammar)
    assert (result.results[-1].tested, result.results[-1].correct) == (501, 1)
