"""Tests of the faults and warnings of grammars that compile."""

import subprocess
import sys

import pytest

from satzbau.core.grammars import compile_text, find_faults, get_warnings, load_grammar_file


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("S -> 'a' S | 'a'", []),
        ("S -> A\nA -> B 'x'?\nA -> 'a' B", [("undefined", 2), ("undefined", 3)]),
        ("S -> 'a'\nA -> B+\nB -> 'b'", [("unreachable", 2), ("unreachable", 3)]),
        ("S -> 'a' | A\nA -> 'a' A", [("unproductive", 2)]),
        ("S -> 'a'\n | 'b'\n | \"a\"", [("duplicate", 3)]),
        ("S -> 'a'\nS -> 'a' 'b'?", [("duplicate", 2)]),
        ("S -> 'a'+\nS -> 'a'+", [("duplicate", 2)]),
        ("S -> 'a'* 'b'\nS -> 'a'+ 'b'", [("duplicate", 2)]),
        ("S -> 'x'\nS -> S", [("cycle", 2)]),
        ("S -> A | 'x'\nA -> B\nB -> E A E | 'b'\nE -> | 'e'", [("cycle", 2)]),
        ("S -> A+\nA -> 'a'?", [("cycle", 1)]),
        ("S -> A | B\nA -> A | B\nB -> C | 'b'\nC -> B", [("cycle", 2), ("cycle", 3)]),
        ("S -> S S | 'a'", []),
        ("S -> S S | 'a' |", [("cycle", 1)]),
        ("S -> 'a'\n | ' '", [("terminal", 2)]),
        ("S -> ('a') 'b'", [("parentheses", 1)]),
        ("S -> 'a' + 'b'", [("plus", 1)]),
        ("S ->\n | 'a'", [("empty", 1)]),
        ("S -> 'a' [1.0]\n | 'b'", [("probability", 2)]),
    ],
)
def test_find_faults_reports_kind_and_line(text, expected):
    assert [(fault.kind, fault.line) for fault in find_faults(compile_text(text))] == expected


def test_all_undefined_symbols_are_listed_with_suggestions(write):
    path = write(
        "g.cfg", "%include stts\nS -> VVFN\n | Nounphrase\n | NounPhrase\nNounPhrase -> NN"
    )
    assert list(map(str, find_faults(load_grammar_file(path, lenient=True)))) == [
        f"{path}:2: no rule defines VVFN, so it derives nothing. Did you mean VVFIN?",
        f"{path}:3: no rule defines Nounphrase, so it derives nothing. Did you mean NounPhrase?",
    ]


def test_warnings_cover_only_faults_that_change_the_language():
    assert get_warnings(compile_text("S -> 'a' | 'a'\nA -> 'b'")) == ()
    (note,) = get_warnings(compile_text("S -> 'a' | A | B"))
    assert "no rule defines A" in note
    assert "1 more" in note


def test_acyclic_grammar_is_checked_without_scipy():
    code = (
        "import sys; from satzbau.core import grammars;"
        "print(grammars.find_faults(grammars.load_grammar_file('sov_v2')), 'scipy' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", code], text=True, timeout=120)
    assert output == "[] False\n"
