"""`%remove`, `remove_rules` and `%replace`."""

import pytest

from satzbau.core import InputError
from satzbau.core.grammars import (
    compile_text,
    find_faults,
    format_rule,
    get_warnings,
    load_grammar_file,
    locate_grammar,
    remove_rules,
)

BASE = """S -> NP 'v' Call?
NP -> 'd'? 'a'* 'n' | 'p'
Call -> Name+
Name -> 'x'
"""
FEATURES = """S -> N[n=?n, c=nom] V[n=?n] | N[c=acc] V
N[n=sg] -> 'it'
N[n=pl] -> 'you'
V[n=sg] -> 'is'
V[n=pl] -> 'are'
"""


def list_rules(grammar):
    return [format_rule(grammar, rule) for rule in grammar.written_rules]


@pytest.mark.parametrize(
    ("base", "pattern", "expected"),
    [
        (BASE, "NP -> 'p'", BASE.replace(" | 'p'", "")),
        (BASE, "NP → p", BASE.replace(" | 'p'", "")),
        (BASE, "NP -> 'd'? 'a'* 'n'", BASE.replace("'d'? 'a'* 'n' | ", "")),
        (BASE, "NP -> 'd'? 'a'+ 'n' | 'p'", BASE.replace(" 'a'* 'n' | 'p'", " 'n'")),
        (BASE, "Call", "S -> NP 'v'\nNP -> 'd'? 'a'* 'n' | 'p'"),
        (BASE, "Name  # a comment", "S -> NP 'v'\nNP -> 'd'? 'a'* 'n' | 'p'"),
        (FEATURES, "S -> N[c=nom, n=?x] V[n=?x]", FEATURES.replace("N[n=?n, c=nom] V[n=?n] |", "")),
        (FEATURES, "N -> 'you'", FEATURES.replace("N[n=pl] -> 'you'", "")),
        (FEATURES, "V[n=pl]", FEATURES.replace("V[n=pl] -> 'are'", "")),
    ],
)
def test_removal_equals_the_grammar_without_the_rules(base, pattern, expected):
    expected_grammar = compile_text(expected)
    by_directive = compile_text(f"{base}%remove {pattern}")
    for grammar in (by_directive, remove_rules(compile_text(base), [pattern])):
        assert list_rules(grammar) == list_rules(expected_grammar)
        assert (grammar.rules, grammar.helpers) == (
            expected_grammar.rules,
            expected_grammar.helpers,
        )


def test_rules_after_a_removal_replace_the_removed_ones():
    grammar = compile_text(f"{BASE}%remove Call NP\nCall -> 'hey'\nNP -> 'p' | 'd'? 'a'* 'n'")
    expected = compile_text("S -> NP 'v' Call?\nCall -> 'hey'\nNP -> 'p' | 'd'? 'a'* 'n'")
    assert list_rules(grammar) == list_rules(expected)
    assert (grammar.start, find_faults(grammar)) == ("S", [])


def test_later_use_of_a_removed_symbol_is_a_fault():
    faults = find_faults(compile_text(f"{BASE}%remove Call\nS -> Call"))
    assert [(fault.kind, fault.line) for fault in faults] == [("undefined", 6)]


def test_removal_from_a_shipped_grammar_leaves_no_fault():
    grammar = compile_text('%include "sov_v2.cfg"\n%remove Vocative\n%remove NP -> PPOSS')
    assert (grammar.start, find_faults(grammar)) == ("Utterance", [])
    assert "Vocative" not in grammar.nonterminals
    assert "NP -> PPOSS" not in list_rules(grammar)


def test_removal_rescales_the_remaining_probabilities():
    text = "S -> 'a' [0.2] | 'b' [0.6] | 'c' [0.2]"
    by_directive = compile_text(f"{text}\n%remove S -> 'c'")
    for grammar in (by_directive, remove_rules(compile_text(text), ["S -> c"])):
        assert [rule.probability for rule in grammar.rules] == pytest.approx([0.25, 0.75])
        assert get_warnings(grammar) == ()


def test_removal_of_every_parse_raises_empty_grammar():
    with pytest.raises(InputError) as error:
        compile_text(f"{BASE}%remove NP")
    assert error.value.code == "empty-grammar"


@pytest.fixture
def edited_copy(write):
    text = locate_grammar("sov_v2").with_name("middle_field.cfg").read_text(encoding="utf-8")
    return write("middle_field.cfg", text + "\nWeak -> PRF PRF\n")


def test_unused_local_copy_gets_a_note(write, edited_copy):
    grammar = load_grammar_file(write("mine.cfg", '%include "sov_v2.cfg"'))
    assert "Weak -> PRF PRF" not in list_rules(grammar)
    assert [(f.kind, f.path) for f in find_faults(grammar)] == [("copy", str(edited_copy))]
    assert '%replace "middle_field.cfg"' in get_warnings(grammar)[0]


def test_replace_reads_the_local_copy_instead_of_the_shipped_file(write, edited_copy):
    grammar = load_grammar_file(write("mine.cfg", "%replace middle_field\n%include sov_v2"))
    assert set(list_rules(grammar)) - set(list_rules(load_grammar_file("sov_v2"))) == {
        "Weak -> PRF PRF"
    }
    assert (edited_copy in grammar.files, find_faults(grammar)) == (True, [])


@pytest.mark.parametrize(
    "text", ["%include sov_v2\n%replace middle_field", "%replace phrases\n%include sov_v2"]
)
def test_replace_without_effect_is_an_error(write, edited_copy, text):
    with pytest.raises(InputError) as error:
        load_grammar_file(write("mine.cfg", text))
    assert error.value.code == "file-not-found"
