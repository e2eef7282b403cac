"""Test that each outcome arises where it should, and that no input below gets a wrong winner."""

import os
import random
from itertools import pairwise
from pathlib import Path

import pytest

import satzbau
from satzbau.core.tagging import Preparation

DATA_DIRECTORY = Path(os.environ.get("SATZBAU_DATA") or "missing")
needs_data = pytest.mark.skipif(not DATA_DIRECTORY.is_dir(), reason="SATZBAU_DATA is not set")


@pytest.fixture(scope="module")
def sample_words():
    corpus = satzbau.load_corpus().corpus
    return [corpus.words_of(index) for index in range(len(corpus))]


def shuffle_lines(lines, seed=0):
    rng = random.Random(seed)
    return [rng.sample(line, len(line)) for line in lines]


def write_text(write, lines):
    return write("speech.txt", "".join(f"{' '.join(line)} .\n" for line in lines))


@pytest.mark.parametrize("is_prepared", [False, True])
def test_word_order_imposed_by_tagger_is_noise(write, sample_words, is_prepared):
    corpus = write_text(write, shuffle_lines(sample_words * 4))
    # A grammar of the tag bigrams gains most from the tagger's preferences.
    tag_strings = list(satzbau.load_corpus(corpus).strings)
    rules = {f"S -> '{string[0]}' Q{string[0]}" for string in tag_strings}
    rules |= {f"Q{string[-1]} ->" for string in tag_strings}
    rules |= {f"Q{a} -> '{b}' Q{b}" for s in tag_strings for a, b in pairwise(s)}
    grammar = write("bigrams.cfg", "%start S\n" + "\n".join(sorted(rules)))
    tags_only = write("speech.tags", "\n".join(map(" ".join, tag_strings * 2)))
    assert satzbau.posterior(corpus=tags_only, against=grammar).winner == "bigrams"
    if is_prepared:
        corpus = satzbau.prepare(corpus, corpus.with_suffix(".conllu")).out
    result = satzbau.posterior(corpus=corpus, against=grammar)
    assert result.over_noise.low > 0
    assert (result.outcome, result.winner) == ("noise", None)
    assert "shuffled copy" in result.verdict


@pytest.mark.parametrize(
    ("rules", "preparation"),
    [
        (
            "S -> 'PPER' ('VVFIN' | 'VAFIN') ('ADV' | 'NN' | 'ART' | 'PPER' | 'ADJD')* '$.'",
            Preparation(keep_terminator=True, split="und"),
        ),
        ("S -> 'PRON' ('VERB' | 'AUX') ('ADV' | 'NOUN' | 'DET' | 'PRON')*", None),
    ],
)
def test_word_control_uses_terminals_of_comparison(write, sample_words, rules, preparation):
    grammar = write("subject_first.cfg", rules)
    outcomes = [
        satzbau.posterior(
            corpus=write_text(write, lines), against=grammar, preparation=preparation
        ).outcome
        for lines in (sample_words, shuffle_lines(sample_words))
    ]
    assert outcomes == ["supported", "noise"]


def test_noise_outcome_shows_no_lead(toy):
    corpus = toy.write_corpus(["NN NN ART"] * 9)
    result = satzbau.posterior(toy.vo, corpus, against=toy.ov)
    assert result.outcome == "noise"
    assert "lead" not in repr(result)
    assert [row[0] for row in result.tables["margins"].rows] == ["noise alone"]
    assert list(result.plots) == ["coverage"]


def test_grammar_that_accepts_any_order_is_noise_on_shuffled_tags(toy, write):
    lines = shuffle_lines(line.split() for line in toy.sample_lines("vo", 600))
    free = write("free.cfg", "S -> W* 'VVFIN' W* '$.'\nW -> 'PPER' | 'ART' | 'ADJA' | 'NN'")
    corpus = toy.write_corpus(" ".join([*line, "$."]) for line in lines)
    result = satzbau.posterior(free, corpus, against=toy.ov)
    assert result.grammars[0].strict.noise_share < 0.1
    assert result.outcome == "noise"


def test_reversed_text_is_inadequate(write, sample_words):
    result = satzbau.posterior(corpus=write_text(write, [line[::-1] for line in sample_words]))
    assert (result.outcome, result.winner) == ("inadequate", None)
    assert "read backwards" in result.verdict


@pytest.fixture
def extended(toy, write):
    """Return a corpus with formulas that tag bigrams predict, and a grammar that also has them."""
    formulas = ["ITJ ADV PTKANT", "ITJ ADV ADV PTKANT", "ITJ PTKANT"] * 40
    rules = "S -> NP 'VAFIN' NP | 'ITJ' 'ADV'* 'PTKANT'\n"
    grammar = write("extended.cfg", toy.vo.read_text() + rules)
    return grammar, toy.write_corpus(toy.sample_lines("vo", 600) + formulas)


def test_lead_that_bigram_noise_removes_is_undecided(toy, extended):
    grammar, corpus = extended
    result = satzbau.posterior(grammar, corpus, against=toy.vo)
    assert result.grammars[0].name == "extended"
    assert result.grammars[1].margin.low > 0
    assert (result.outcome, result.grammars[1].objection) == ("undecided", "bigram-noise")
    assert "tag bigrams" in result.verdict


def test_union_wins_on_corpus_with_both_orders(toy, write):
    union = write("union.cfg", toy.vo.read_text() + "S -> NP NP 'VVFIN'\n")
    corpus = toy.write_corpus(toy.sample_lines("vo", 700) + toy.sample_lines("ov", 300))
    result = satzbau.posterior(union, corpus, against=[toy.vo, toy.ov])
    assert (result.outcome, result.winner) == ("supported", "union")


def test_repeated_line_is_undecided(write):
    result = satzbau.posterior(corpus=write("one.txt", "ich sehe den Hund .\n" * 1000))
    assert result.outcome == "undecided"
    assert "few-strings" in [grammar.objection for grammar in result.grammars]


@pytest.mark.parametrize(("padding", "outcome"), [(300, "prior"), (60, "undecided")])
def test_better_fit_loses_only_to_twice_its_lead_in_prior(toy, write, padding, outcome):
    rules = "S -> 'PPER' 'VVFIN' 'PPER'\n" + f"Unused -> {' '.join(['NP'] * padding)}"
    large = write("large.cfg", toy.vo.read_text() + rules)
    corpus = toy.write_corpus(toy.sample_lines("vo", 900) + ["PPER VVFIN PPER"] * 500)
    result = satzbau.posterior(large, corpus, against=toy.vo)
    rival = result.grammars[1]
    assert rival.name == "large"
    assert rival.likelihood_margin.high < 0 < rival.margin.low
    assert rival.margin.margin == pytest.approx(rival.likelihood_margin.margin + rival.prior_margin)
    assert (result.outcome, rival.objection) == (outcome, None if result.winner else "weak-prior")


def test_curve_and_diff_agree_with_posterior(toy, extended):
    grammar, corpus = extended
    for old, new, outcome, winner in [
        (toy.vo, grammar, "undecided", None),
        (toy.ov, toy.vo, "supported", "new"),
    ]:
        changes = satzbau.diff(old, new, corpus)
        assert (changes.outcome, changes.winner) == (outcome, winner)
        assert satzbau.posterior(new, corpus, against=old).outcome == outcome
        assert satzbau.curve(new, corpus, against=old, sizes=[10]).outcome == outcome


@needs_data
def test_regular_grammar_beats_list_of_corpus_by_prior():
    directory = DATA_DIRECTORY / "bench" / "perfors"
    grammars = sorted(directory.glob("*.cfg"))
    result = satzbau.posterior(corpus=directory / "types.tags", against=grammars)
    assert (result.outcome, result.winner) == ("prior", "regular")
