"""Tests of the suite file format."""

import math

import pytest

from satzbau.core import InputError
from satzbau.core.grammars import format_suite_item, read_suite


@pytest.mark.parametrize(
    ("line", "tokens", "parses", "gap"),
    [
        ("du/PPER kommst/VVFIN  # a comment", "du/PPER kommst/VVFIN", None, False),
        ("* NN ART", "NN ART", 0, False),
        ("*Hund der", "Hund der", 0, False),
        ("2085 : a b .", "a b .", 2085, False),
        ("2,085: a", "a", 2085, False),
        ("2:a", "a", 2, False),
        (f"{10**30} : a", "a", 10**30, False),
        ("infinite : x", "x", math.inf, False),
        ("True: a", "a", None, False),
        ("false : a", "a", 0, False),
        ("1 :", "", 1, False),
        ("gap: a", "a", None, True),
        ("GAP : * a", "a", 0, True),
        ("* gap: a", "a", 0, True),
        ("gap: 1 : a", "a", 1, True),
        ("1 : 10 : 30", "10 : 30", 1, False),
        ("(12) * a b", "a b", 0, False),
        ("(3) b. *a b", "a b", 0, False),
        ("4b) ?*a b", "a b", 0, False),
        ("7. * a b", "a b", 0, False),
        ("7\t*a b", "a b", 0, False),
        ("* (2) a b", "a b", 0, False),
        ("- ❌ a b", "a b", 0, False),
        ("✗ a b", "a b", 0, False),
        ("** a b", "a b", 0, False),
        ("✓ a b", "a b", None, False),
        ("[1] 2 : a b", "a b", 2, False),
        ("1. a b", "a b", None, False),
        ("3. Mai", "3. Mai", None, False),
        ("2 Hunde", "2 Hunde", None, False),
        ("12:30 ist es", "12:30 ist es", None, False),
        ("a/NN #/XY", "a/NN #/XY", None, False),
    ],
)
def test_read_suite_parses_marks_and_tokens(write, line, tokens, parses, gap):
    (item,) = read_suite(write("g.suite", f"\ufeff# one\r\n% two\r\n\r\n  {line}\r\n"))
    assert item[:3] == (tuple(tokens.split()), parses, gap)
    assert item.origin.line == 4


@pytest.mark.parametrize(
    "line",
    [
        "*",
        "gap:",
        "* 2 : a",
        "2 : * a",
        "2 : gap: a",
        "? a",
        "a b *",
        "a *b",
        "a >",
        "* a > b",
        "a > b > c",
    ],
)
def test_invalid_marks_raise_suite_syntax(write, line):
    with pytest.raises(InputError) as caught:
        read_suite(write("g.suite", f"a\n{line}"))
    assert (caught.value.code, caught.value.line, caught.value.text) == ("suite-syntax", 2, line)


def test_formatted_items_round_trip(write):
    lines = [
        format_suite_item(["#eins", "New York"], ["CARD", "NE"]),
        format_suite_item(["NN"], ["NN"], parses=False, gap=True),
    ]
    assert [item[:3] for item in read_suite(write("g.suite", "\n".join(lines)))] == [
        (("eins/CARD", "New_York/NE"), None, False),
        (("NN",), 0, True),
    ]


def test_terminals_are_not_read_as_labels_or_comparisons(write):
    items = read_suite(write("g.suite", "- 1 > 2 * 3\n(1) x"), {"-", ">", "*", "(1)"})
    assert [" ".join(item.tokens) for item in items] == ["- 1 > 2 * 3", "(1) x"]
