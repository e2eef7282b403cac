"""Tests of which rules `explain` proposes, and of how it shows them."""

from itertools import product

import numpy as np
import pytest

import satzbau
from satzbau.analysis.repair.rule_similarity import ChangeClassifier, ChangeIndex
from satzbau.core import grammars, pcfg
from satzbau.core.grammars import Rule, Symbol

GRAMMAR = "S -> NP 'v' NP? 'adv'?\nNP -> 'pron' | 'name'\n    | 'det' 'n'  # the dog\n"
PARSED = "pron v\nname v pron\ndet n v adv\npron v det n\n" * 20
FAILED = "det adj n v\npron v det adj n\nname v det adj n adv\n" * 10


def is_parsed(grammar, line):
    return bool(pcfg.recognise(grammar, pcfg.Strings.from_sequences([line.split()]))[0])


@pytest.fixture
def corpus(write):
    return write("c.tags", PARSED + FAILED)


def test_small_change_is_a_diff_of_the_included_line(write, cli, corpus):
    part = write("part.cfg", GRAMMAR)
    main = write("main.cfg", '%include "part.cfg"')
    first = satzbau.explain(main, corpus).proposals[0]
    assert (first.rule, first.changed_rule) == ("NP -> 'det' 'adj' 'n'", "NP -> 'det' 'n'")
    assert (first.diff.path, first.diff.line, first.diff.is_shipped) == (str(part), 3, False)
    assert "+ | 'det' 'adj'? 'n'  # the dog" in cli("explain", "-g", main, "-c", corpus).out
    write("part.cfg", GRAMMAR.replace(first.diff.old, first.diff.new))
    assert satzbau.explain(main, corpus).parsed == 80 + first.gained == 110


def test_admitted_sentences_are_new_and_need_the_rule(write, corpus):
    first = satzbau.explain(write("g.cfg", GRAMMAR), corpus).proposals[0]
    old, new = (grammars.compile_text(GRAMMAR + added) for added in ("", first.rule))
    assert len(set(first.admits)) == 3
    for line in first.admits:
        assert is_parsed(new, line)
        assert not is_parsed(old, line)
        assert line not in FAILED.splitlines()


def test_inherited_starred_item_excludes_proposals_and_variants(write, corpus):
    starred = "det adj n v det adj n"
    write("part.cfg", GRAMMAR)
    write("part.suite", f"* {starred}\n")
    proposals = satzbau.explain(write("main.cfg", '%include "part.cfg"'), corpus).proposals
    assert proposals
    for rule in (rule for p in proposals for rule in (p.rule, *p.variants)):
        assert not is_parsed(grammars.compile_text(GRAMMAR + rule), starred)


def test_starred_item_that_already_parses_is_ignored(write, corpus):
    write("g.suite", "* pron v\n")
    assert satzbau.explain(write("g.cfg", GRAMMAR), corpus).proposals[0].gained == 30


def test_no_rule_is_worth_adding_for_scattered_errors(write, cli):
    corpus = write("c.tags", PARSED * 10 + "n adv det\nv v pron n\nadv n n det v\n")
    grammar = write("g.cfg", GRAMMAR)
    result = satzbau.explain(grammar, corpus)
    assert (result.proposals, result.parsed) == ([], 800)
    assert "No rule is worth adding" in cli("explain", "-g", grammar, "-c", corpus).out


def test_change_to_shipped_line_names_the_rule_to_write(write, cli):
    text = '%include "sov_v2.cfg"\n'
    lines = "".join(
        f"er/PPER holt/VVFIN den/ART {noun}\nder/ART rote/ADJA {noun} rollt/VVFIN\n"
        f"sie/PPER spielt/VVFIN im/APPRART {noun}\nhol/VVIMP mal/ADV meinen/PPOSAT {noun}\n"
        for noun in ("Ball/NN", "x/XY")
    )
    grammar, corpus = write("g.cfg", text), write("c.txt", lines * 20)
    first = satzbau.explain(grammar, corpus, top=1).proposals[0]
    assert first.diff.is_shipped
    assert first.diff.path.startswith("grammars/")
    assert any("x/XY" in line for line in first.admits)
    assert satzbau.check(write("g.cfg", text + first.rule)).failed == 0


def test_german_grammar_without_suite_borrows_starred_items(write):
    parsed = "PPER VAFIN ART NN VVPP\nPPER VAFIN VVPP\nPPER VAFIN PPER VVPP\n" * 400
    corpus = write("c.tags", parsed + "PPER VAFIN VVPP ART NN\n" * 5)
    rules = "S -> PPER VAFIN NP? VVPP\nNP -> PPER | ART NN"
    grammar = write("g.cfg", f'%include "stts.cfg"\n%start S\n{rules}')
    assert satzbau.explain(grammar, corpus).proposals == []
    write("g.suite", "* VVPP PPER\n")
    assert satzbau.explain(grammar, corpus).proposals[0].gained == 5


FEATURE_GRAMMAR = """
S -> NP[num=?n] V[num=?n] NP?
NP[num=?n] -> 'the' N[num=?n]
N[num=sg] -> 'dog'
N[num=pl] -> 'dogs'
V[num=sg] -> 'sees'
V[num=pl] -> 'see'
"""


def test_change_to_feature_grammar_keeps_agreement(write):
    lines = "the dog sees\nthe dogs see the dog\nthe old dog sees the dogs\nthe old dogs see\n"
    corpus = write("c.tags", lines * 20 + "the dog see\n")
    write("g.suite", "* the old dog see\n")
    result = satzbau.explain(write("g.fcfg", FEATURE_GRAMMAR), corpus)
    first = result.proposals[0]
    assert (first.diff.new, first.gained) == ("NP[num=?n] -> 'the' 'old'? N[num=?n]", 40)
    assert all(
        is_parsed(grammars.compile_text(FEATURE_GRAMMAR + first.rule), s) for s in first.admits
    )
    assert any("1 utterance that would parse without features" in note for note in result.notes)


@pytest.mark.parametrize(
    ("rhs", "expected"),
    [("a x", True), ("x a c", True), ("c a", True), ("a c z", True), ("c", False), ("b b", None)],
)
def test_precedent_is_a_like_difference_between_existing_rules(rhs, expected):
    grammar = grammars.compile_text("S -> 'a' 'c' | T\nT -> 'x'? 'b' ('c' | 'x') 'a' 'a'")
    classifier = ChangeClassifier(grammar, np.ones(len(grammar.rules), bool))
    change = classifier.classify_rule(Rule("S", tuple(Symbol(s, True) for s in rhs.split())))
    assert (change and change.has_precedent) is expected


def test_change_index_covers_every_classified_rule():
    grammar = grammars.compile_text("S -> 'a' S 'b' | T | 'b' 'b'\nT -> 'a' | 'b' |")
    symbols = [Symbol("S", False), Symbol("T", False), *(Symbol(s, True) for s in "abc")]
    index = ChangeIndex(grammar.rules, symbols, 4)
    classifier = ChangeClassifier(grammar, np.ones(len(grammar.rules), bool))
    for length in range(5):
        rows = np.array(list(product(range(2), *[range(5)] * length)))
        rules = (Rule(symbols[lhs].name, tuple(symbols[i] for i in rhs)) for lhs, *rhs in rows)
        changes = rows[
            [r not in grammar.rules and bool(classifier.classify_rule(r)) for r in rules]
        ]
        assert len(changes) or not length
        assert index.mask_changes(changes).all()
        assert all(index.mask_prefixes(changes[:, :n]).all() for n in range(1, length + 1))
    assert not index.mask_changes(np.array([[1, 4, 4, 4]])).any()


def test_report_proposes_no_rule(write, corpus):
    html = satzbau.report(
        write("g.cfg", GRAMMAR), corpus, against=[write("h.cfg", "S -> 'v'")]
    ).html
    assert "Tags that most likely cause the failures" in html
    assert "Rules to add" not in html
