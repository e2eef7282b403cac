"""Tests of the edits that write a new rule into a source line."""

import pytest

from satzbau.core import grammars

LEXICON = "\nA -> 'a'\nB -> 'b'\nC -> 'c'\nX -> 'x'\n"


def get_rule(text):
    grammar = grammars.compile_text(text + LEXICON)
    return grammar.written_rules[0]


def list_edits(grammar, new, base):
    (base,) = (rule for rule in grammar.written_rules if rule == get_rule(base))
    return grammars.list_source_edits(grammar, get_rule(new), base)


@pytest.mark.parametrize(
    ("line", "base", "new", "expected"),
    [
        ("S -> A B", "S -> A B", "S -> A", "S -> A B?"),
        ("S -> A B", "S -> A B", "S -> X A B", "S -> X? A B"),
        ("S -> C | A B", "S -> A B", "S -> A X B", "S -> C | A X? B"),
        ("S -> A (B | C)", "S -> A B", "S -> A X", "S -> A (B | C | X)"),
        ("S -> A B?", "S -> A B", "S -> A X", "S -> A (B | X)?"),
        ("S -> A | B", "S -> A", "S -> X", "S -> A | X | B"),
        ("S -> A B", "S -> A B", "S -> B A", "S -> A B | B A"),
        ("S → A '#' '|'  # a | b", "S -> A '#' '|'", "S -> A '#'", "S → A '#' '|'?  # a | b"),
        ("S -> A B      # ab", "S -> A B", "S -> A B X", "S -> A B X?   # ab"),
        ("S -> C\n  | A B", "S -> A B", "S -> B", "| A? B"),
        ("S -> A B | C+", "S -> A B", "S -> A", "S -> A B? | C+"),
        ("S -> A B C*", "S -> A B", "S -> A", "S -> A B C* | A"),
        ("S -> (A B)? C", "S -> A B C", "S -> A C", "S -> (A B)? C | A C"),
        ("S -> A[n=1] B[n=1]", "S -> A[n=1] B[n=1]", "S -> A[n=1]", "S -> A[n=1] B[n=1]?"),
        (
            "S[n=?n, m=1] -> A[n=?n] B",
            "S[n=?n, m=1] -> A[n=?n] B",
            "S[n=?n, m=1] -> X[n=?n] B",
            "S[n=?n, m=1] -> (A[n=?n] | X[n=?n]) B",
        ),
        ("S[n=1] -> A[n=1] B\n%erase", "S -> A B", "S -> A X", "S[n=1] -> A[n=1] (B | X)"),
        ("S -> A[n=1, m=2] B\n%erase m", "S -> A[n=1] B", "S -> A[n=1]", "S -> A[n=1, m=2] B?"),
    ],
)
def test_edited_and_appended_source_compile_to_extended_grammar(line, base, new, expected):
    grammar = grammars.compile_text(line + LEXICON)
    edits = list_edits(grammar, new, base)
    assert edits[0].new_line == expected
    assert edits[-1].rules == (get_rule(new),)
    for edit in edits:
        extended = set(grammars.add_rules(grammar, edit.rules).written_rules)
        edited = line.replace(edit.origin.text, edit.new_line)
        for text in (edited + LEXICON, line + LEXICON + edit.text):
            assert set(grammars.compile_text(text).written_rules) == extended


def test_edit_of_shorthand_is_followed_by_the_single_rule():
    grammar = grammars.compile_text("S -> A? B" + LEXICON)
    edits = list_edits(grammar, "S -> A B X", "S -> A B")
    assert [edit.text for edit in edits] == ["S -> A? B X", "S -> A B X"]


def test_line_of_a_removed_rule_is_not_edited():
    grammar = grammars.compile_text("S -> A B | A\nS -> X" + LEXICON + "%remove S -> A")
    (edit,) = list_edits(grammar, "S -> A", "S -> A B")
    assert edit.origin is None


def test_continued_line_is_not_edited():
    grammar = grammars.compile_text("S -> A \\\n B" + LEXICON)
    (edit,) = list_edits(grammar, "S -> A", "S -> A B")
    assert (edit.origin, edit.text) == (None, "S -> A")


def test_edit_of_pcfg_has_a_probability_and_no_shorthand():
    grammar = grammars.compile_text("S -> A B [1.0]\nA -> 'a' [1.0]\nB -> 'b' [1.0]")
    (edit,) = list_edits(grammar, "S -> A", "S -> A B")
    assert edit.new_line == "S -> A B [1.0] | A [0.001]"
