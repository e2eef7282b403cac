"""Tests of the `generate` command."""

import math

import numpy as np
import pytest

import satzbau
from satzbau.analysis.budget import GENERATION_BUDGET
from satzbau.analysis.word_sampling import sample_words
from satzbau.core import pcfg
from satzbau.core.corpora import Column, Corpus
from satzbau.core.grammars import compile_text

PAIRS = "S -> A A\nA -> 'a' | 'b' | 'c'"


@pytest.fixture
def corpus(write):
    return write("c.tags", "a a\na a\na b\nb c\nb a\nx y\n")


def test_unseen_strings_have_trained_probabilities(corpus):
    result = satzbau.generate(compile_text(PAIRS), corpus, unseen=9)
    unseen = [("".join(s.tags), round(math.exp(s.log_probability), 9)) for s in result.unseen]
    assert unseen == [("bb", 0.09), ("ac", 0.06), ("ca", 0.06), ("cb", 0.03), ("cc", 0.01)]
    assert (result.probabilities, result.parsed) == ("trained", 5)


def test_samples_have_corpus_counts(corpus):
    samples = satzbau.generate(compile_text(PAIRS), corpus, n=500, unseen=0).samples
    counts = {"".join(sample.tags): sample.count for sample in samples}
    assert (counts["aa"], counts["bc"], counts["bb"]) == (2, 1, 0)
    assert 140 < sum(sample.tags == ["a", "a"] for sample in samples) < 220


def test_seed_determines_output(cli):
    first, again, other = (cli("generate", "-g", "sov_v2", "--seed", s).out for s in (1, 1, 2))
    assert first == again != other


def test_lexical_grammar_needs_no_corpus(cli, write):
    path = write("g.pcfg", "S -> 'we' 'go' [1.0] | 'no' [0.0]")
    output = cli("generate", "-g", path, "-n", 3, "--json").json
    assert (output["probabilities"], output["unseen"], output["notes"]) == ("file", [], [])
    assert [sample["words"] for sample in output["samples"]] == [["we", "go"]] * 3


def test_length_bounds_hold_for_inconsistent_grammar():
    grammar = compile_text("S -> S S [0.7] | S [0.1] | 'a' [0.15] | [0.05]")
    samples = satzbau.generate(grammar, n=50, min_length=2, max_length=3).samples
    assert len(samples) == 50
    assert {len(sample.tags) for sample in samples} == {2, 3}


def test_empty_language_raises_no_derivation():
    with pytest.raises(satzbau.InputError) as raised:
        satzbau.generate(compile_text("S -> S 'a'"))
    assert raised.value.code == "no-derivation"


def test_sampled_words_follow_corpus_context():
    words, tags = "der Hund die Katze bellt", "ART NN ART NN VVFIN"
    corpus = Corpus.from_words(
        np.array([0, 2, 4, 5]),
        Column.from_strings(words.split()),
        tags=Column.from_strings(tags.split()),
    )
    strings = pcfg.Strings.from_sequences([["ART", "NN", "VVFIN", "ADV"], []] * 30)
    assert {
        " ".join(sample) for sample in sample_words(strings, corpus, np.random.default_rng(0))
    } == {
        "der Hund bellt ADV",
        "die Katze bellt ADV",
        "",
    }


def test_training_budget_limits_iterations_and_adds_note(write, monkeypatch):
    budget = GENERATION_BUDGET._replace(total_cost=1)
    monkeypatch.setattr("satzbau.analysis.probabilities.GENERATION_BUDGET", budget)
    result = satzbau.generate(write("g.cfg", "S -> 'a' | 'b'"), write("c.tags", "a"), unseen=0)
    assert result.notes[0].startswith("Trained for 10 iterations only")
    assert {sample.text for sample in result.samples} == {"a"}
