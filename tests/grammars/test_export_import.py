"""Tests of export to, and import from, the notations of NLTK and lark."""

import itertools
import math
import random
from collections import Counter
from dataclasses import replace

import lark
import nltk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from satzbau.core import InputError, grammars
from satzbau.core.grammars import (
    Grammar,
    Rule,
    Symbol,
    compile_text,
    format_rule,
    load_grammar_file,
    to_lark,
    to_text,
)

EDGE_CASE_GRAMMAR = """
%include stts
%start start
start -> (APPR ART | APPRART)? ADJA* NN ($, Größe)* | ADJA+ ADJA_plus | np/NP
ADJA_plus -> "it's" | NP
NP -> NE
np/NP -> ITJ |
Größe -> NE | 1
1 -> '"'
"""


def with_probabilities(grammar):
    rng = random.Random(0)
    weights, totals = [rng.random() ** 30 for _ in grammar.rules], Counter()
    for rule, weight in zip(grammar.rules, weights, strict=True):
        totals[rule.lhs] += weight
    pairs = zip(grammar.rules, weights, strict=True)
    return replace(
        grammar, rules=tuple(replace(r, probability=w / totals[r.lhs]) for r, w in pairs)
    )


def is_accepted_by_lark(parser, text):
    try:
        parser.parse(text)
    except lark.UnexpectedInput:
        return False
    return True


@pytest.mark.parametrize("name", [None, *grammars.SHIPPED_GRAMMARS])
def test_text_round_trips_and_loads_in_nltk(name):
    grammar = with_probabilities(
        load_grammar_file(name) if name else compile_text(EDGE_CASE_GRAMMAR)
    )
    reloaded = compile_text(to_text(grammar), grammar.name)
    assert reloaded == replace(grammar, files=())
    probabilities = [rule.probability for rule in grammar.rules]
    assert min(probabilities) < 1e-5
    assert [rule.probability for rule in reloaded.rules] == probabilities
    nltk_grammar = nltk.PCFG.fromstring(to_text(grammar))
    assert [rule.prob() for rule in nltk_grammar.productions()] == probabilities
    assert len({rule.lhs() for rule in nltk_grammar.productions()}) == len(grammar.nonterminals)


def test_nltk_gives_the_same_probability():
    grammar = compile_text("S -> 'a' 'b' 'c' [0.3] | 'a' [0.69999] | $, [1e-05]  # three")
    parser = nltk.ViterbiParser(nltk.PCFG.fromstring(to_text(grammar)))
    assert math.isclose(next(parser.parse(["a", "b", "c"])).prob(), 0.3)
    assert math.isclose(next(parser.parse(["$,"])).prob(), 1e-05)


def test_nltk_and_lark_accept_the_same_strings():
    grammar = with_probabilities(compile_text(EDGE_CASE_GRAMMAR))
    nltk_parser = nltk.ChartParser(nltk.PCFG.fromstring(to_text(grammar)))
    lark_parser = lark.Lark(to_lark(grammar))
    strings = [s for n in range(3) for s in itertools.product(grammar.terminals, repeat=n)]
    expected = {"", "NN", "ITJ", "APPRART NN", "ADJA NN", "ADJA it's", "ADJA NE"}
    assert {" ".join(s) for s in strings if any(nltk_parser.parse(s))} | {""} == expected
    assert {
        " ".join(s) for s in strings if is_accepted_by_lark(lark_parser, " ".join(s))
    } == expected
    assert is_accepted_by_lark(lark_parser, 'APPR ART NN $, " $, NE')


def test_lark_does_not_split_a_tag():
    parser = lark.Lark(to_lark(compile_text("S -> 'APPR' 'ART' 'NN' | 'APPRART' 'NE' | X")))
    assert is_accepted_by_lark(parser, "APPR ART NN")
    assert is_accepted_by_lark(parser, "APPRART NE")
    assert not is_accepted_by_lark(parser, "APPRART NN")


@settings(max_examples=60)
@given(st.text("a\\\"'/$(.|ünx名#\x07😀", min_size=1, max_size=4))
def test_any_terminal_round_trips_through_lark(tmp_path_factory, terminal):
    text = to_lark(Grammar("g", "S", (Rule("S", (Symbol(terminal, True),)),)))
    assert is_accepted_by_lark(lark.Lark(text), terminal)
    path = tmp_path_factory.getbasetemp() / "g.lark"
    assert load_grammar_file(path, read=lambda _: text).terminals == tuple(
        dict.fromkeys(terminal.split() or [terminal])
    )


def test_lark_export_preserves_rule_count(write):
    grammar = compile_text(EDGE_CASE_GRAMMAR)
    reloaded = load_grammar_file(write("g.lark", to_lark(grammar)))
    assert (len(reloaded.rules), reloaded.start) == (len(grammar.rules), "start_2")
    assert set(reloaded.terminals) == set(grammar.terminals)


def test_lark_file_compiles_with_origins_and_faults(write):
    write("words.lark", 'NOUN: "dog" | "cat"')
    text = """start: np "runs"
    np: ["the"] ADJ* NOUN | NUMBER
    unused: "x"
    %declare ADJ
    %import .words.NOUN
    %import common.NUMBER
    %ignore " "
    """
    grammar = load_grammar_file(write("g.lark", text))
    assert {format_rule(grammar, r): r.origin.line for r in grammar.rules if r.lhs != "NOUN"} == {
        "start -> np 'runs'": 1,
        **dict.fromkeys(["np -> 'the' 'ADJ'+ NOUN", "np -> 'the' NOUN", "np -> 'ADJ'+ NOUN"], 2),
        **dict.fromkeys(["np -> NOUN", "np -> 'NUMBER'"], 2),
        **dict.fromkeys(["'ADJ'+ -> 'ADJ'", "'ADJ'+ -> 'ADJ'+ 'ADJ'"], 2),
        "unused -> 'x'": 3,
    }
    assert {"dog", "cat"} < set(grammar.terminals)
    assert [file.name for file in grammar.files] == ["g.lark", "words.lark"]
    assert [(f.kind, f.line) for f in grammars.find_faults(grammar)] == [
        ("unreachable", 3),
        ("pattern", 6),
    ]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('start: a\na: ("x"', 2, "lark cannot read this"),
        ('start: "x"\n  | other', 2, "'other' used but not defined"),
        ("start -> 'x'", 1, "colon"),
        ('start: "x"\nb: §', 2, "Unexpected input"),
    ],
)
def test_lark_syntax_error_reports_line(write, text, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        load_grammar_file(write("g.lark", text))
    assert (caught.value.code, caught.value.line) == ("grammar-syntax", line)
