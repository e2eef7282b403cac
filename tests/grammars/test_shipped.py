"""Tests of the four shipped grammars: their suites, size and shared files."""

from pathlib import Path

import pytest

import satzbau
from satzbau.core import grammars, pcfg
from satzbau.core.tagging.preparation import Preparation

PARAMETERS = {
    "sov": {"order_ov", "v2_off"},
    "svo": {"order_vo", "v2_off"},
    "sov_v2": {"order_ov", "v2_on"},
    "svo_v2": {"order_vo", "v2_on"},
}
each_grammar = pytest.mark.parametrize("name", grammars.SHIPPED_GRAMMARS)


def compute_coverage(name, corpus):
    parsed = pcfg.recognise(grammars.load_grammar_file(name), corpus.strings)
    return corpus.strings.counts @ parsed / len(corpus)


@each_grammar
def test_suite_passes_and_grammar_has_no_fault(name):
    result = satzbau.check(name)
    assert result.faults == ()
    assert [item.text for item in result.failures] == []
    assert result.closed_gaps == 0
    assert result.passed >= 40


def test_half_of_the_german_suite_is_starred():
    suite = grammars.read_suite(grammars.get_suite_path(grammars.load_grammar_file("sov_v2")))
    items = [item for item in suite if not item.gap]
    assert len(items) >= 150
    assert sum(item.parses == 0 for item in items) >= len(items) / 2


@each_grammar
def test_suite_distinguishes_its_grammar_from_the_others(name):
    suite = grammars.get_suite_path(grammars.load_grammar_file(name))
    for other in set(grammars.SHIPPED_GRAMMARS) - {name}:
        assert satzbau.check(other, suite).failed >= 5


@each_grammar
def test_grammars_differ_only_in_the_files_of_their_parameters(name):
    common = set.intersection(
        *({*grammars.load_grammar_file(other).files} for other in grammars.SHIPPED_GRAMMARS)
    )
    grammar = grammars.load_grammar_file(name)
    assert {path.stem for path in {*grammar.files} - common} == {name, *PARAMETERS[name]}

    names = {path.name for path in common}
    shared_rule_count = sum(Path(rule.origin.path).name in names for rule in grammar.rules)
    assert shared_rule_count >= 0.78 * len(grammar.rules)
    assert len(grammar.rules) <= 600


@pytest.mark.parametrize(
    "settings", [{"keep_terminator": True}, {"keep_commas": True}, {"split": ("weil", "werden")}]
)
def test_finer_terminals_keep_the_coverage(settings):
    finer = satzbau.load_corpus(None, Preparation(**settings))
    assert (
        compute_coverage("sov_v2", finer) > compute_coverage("sov_v2", satzbau.load_corpus()) - 0.02
    )


def test_german_grammar_covers_child_directed_speech(shared):
    assert (
        compute_coverage("sov_v2", satzbau.load_corpus(shared / "data/childes/german-leo")) >= 0.8
    )


def test_german_grammar_rejects_permuted_word_orders(shared):
    result = satzbau.coverage("sov_v2", shared / "data/childes/german-leo")
    assert result.shuffles_accepted <= 0.12
    assert result.moves_accepted <= 0.35
