"""Tests of the location, code and diagnosis of errors in grammar files."""

import re

import pytest

from satzbau.core import InputError
from satzbau.core.grammars import compile_text, load_grammar_file

# Rows of (text, part of the cause, part of the remedy); ‸ marks the expected caret position. The
# diagnosis is the behaviour under test, so these rows check its wording as well as the code.
SYNTAX_CASES = [
    ("S -> A\nNP ‸ART NN", "arrow is missing", "start the line with |"),
    ("S -> A |\n  B‸", "arrow is missing", "start the line with |"),
    ("NP‸: ART NN", "not an arrow", "->"),
    ("NP ‸= ART NN", "not an arrow", "->"),
    ("NP ‸- > ART NN", "not an arrow", "->"),
    ("Noun ‸Phrase -> ART NN", "one name", "single name"),
    ("NP‸.1 -> ART NN", "one name", "single name"),
    ("S -> A\n‸-> B", "no left side", "|"),
    ("‸| A", "no rule above", "left side"),
    ("%start S\n‸| A", "no rule above", "left side"),
    ("‸'a' -> B", "terminal cannot be a left side", "without quotes"),
    ("%terminals NN\n‸NN -> 'Hund'", "declared a terminal", "another name"),
    ("S -> A B ‸-> C", "second arrow", "line of its own"),
    ("S -> ‸'a", "never closed", "Close it"),
    ("S -> A ‸“a", "never closed", "Close it"),
    ("S -> 'geht‸'s' 'gut'", "apostrophe", '"geht\'s"'),
    ("%remove‸", "%remove cannot be read", "a rule or a left side"),
    ("N‸' -> A N", "prime", "N_bar"),
    ("NP -> Det N‸'", "prime", "N_bar"),
    ("S -> A ‸(B (C | D) '('  # )\nT -> A", "still open", "Close it"),
    ("S -> A B‸)", "closes nothing", "opening one"),
    ("S -> A ‸()", "are empty", "write nothing"),
    ("S -> ‸* A", "must follow a symbol", "A*"),
    ("S -> A+‸?", "must follow a symbol", "A*"),
    ("X -> (ADV?)‸*", "repeated part can be empty", "at least one"),
    ("X -> (A* | B)‸+", "repeated part can be empty", "at least one"),
    ("S -> ‸[ADJ] N", "only for probabilities", "?"),
    ("S -> ‸{A B}", "braces", "(A | B)"),
    ("S -> A‸, B", "no commas", "space"),
    ("S -> A B‸.", "ends with its line", "Remove"),
    ("S -> A B ‸;", "ends with its line", "Remove"),
    ("S -> ‸∅", "empty rule", "Remove"),
    ("S -> NP ‸[CASE=nom] VP", "features", "directly after"),
    ("NP‸[NUM=?n -> N", "features", "close them"),
    ("‸<S> ::= <NP> <VP>", "angle brackets", "NP -> ART NN"),
    ("S -> A ‸; a comment", "comment starts with #", "#"),
    ("S -> A ‸% a comment", "comment starts with #", "#"),
    ("‸// a comment\nS -> A", "comment starts with #", "#"),
    ("S -> A ‸\\ B", "backslash", "Remove"),
    ("S -> A ‸& B", "& is not allowed", "'&'"),
    ("S -> A‸\u200b B", "zero width space", "Delete"),
    ("S -> A\n‸<<<<<<< HEAD", "merge conflict", "one version"),
    ("‸{\\rtf1\\ansi", "rich text", "plain text"),
    ("‸%inclde 'a.cfg'", "no directive %inclde", "Did you mean %include?"),
    ("‸% my grammar", "no directive %my", "# starts a comment"),
    ("%include‸", "%include cannot be read", "one file name"),
    ("%start A ‸B", "%start cannot be read", "one name"),
    ("%terminals A‸, B", "%terminals cannot be read", "spaces between"),
    ("%include ‸'g.lark'", "cannot be included", "export"),
    ("S -> A‸? B [1.0]", "cannot have one probability", "plain rules"),
    ("S -> A [1.0]\nA -> 'a'‸+", "grammar with probabilities", "plain rules"),
    ("S -> (A ‸[0.5] | B [0.5])", "inside parentheses", "plain rules"),
    ("S -> A ‸[1/2]", "not a probability", "[0.25]"),
    ("S -> A ‸[50%]", "not a probability", "[0.25]"),
    ("S -> A [0.5] B ‸[0.5]", "already has a probability", "|"),
]
CASES_BY_CODE = {
    "grammar-syntax": SYNTAX_CASES,
    "file-not-found": [("%include ‸'sts.cfg'", "no file sts.cfg", "Did you mean stts.cfg?")],
    "unknown-rule": [
        ("S -> A B\n%remove ‸S -> A C", "no rule S -> A C", "Did you mean S -> A B?"),
        ("Satz -> 'a'\n%remove ‸Sats", "no rule for Sats", "Did you mean Satz?"),
        ("%remove ‸S\nS -> 'a'", "no rule for S", "before this point"),
    ],
    "undefined-symbol": [
        ("%start ‸Sats\nSatz -> 'a'", "no rule defines Sats", "Did you mean Satz?"),
        ("%include stts\nS -> 'VVFN_x' (NN | ‸VVFN)+", "VVFN is neither", "Did you mean VVFIN?"),
        ("%include stts\nS -> ‸KOUS_weil", "KOUS_weil is neither", "'KOUS_weil'"),
        ("%include stts\nS -> NN | ‸ε", "ε is neither", "write nothing"),
    ],
    "invalid-probability": [
        ("S -> A ‸[1e999]", "1e999 is not a probability", "from 0 to 1"),
        ("S -> A ‸[-0.5] | B [1]", "-0.5 is not a probability", "from 0 to 1"),
        ("S -> A ‸[0] | B [0]", "are all 0", "train"),
        ("S -> A [0.5] | ‸B", "has no probability", "every alternative"),
    ],
}


@pytest.mark.parametrize(
    ("code", "marked", "cause", "remedy"),
    [(code, *case) for code, cases in CASES_BY_CODE.items() for case in cases],
)
def test_error_reports_location_cause_and_remedy(code, marked, cause, remedy):
    text = marked.replace("‸", "")
    before = marked[: marked.index("‸")].split("\n")
    with pytest.raises(InputError) as caught:
        compile_text(text, "g.cfg")
    error = caught.value
    assert error.code == code
    assert cause in error.cause
    assert remedy in error.remedy
    assert (error.path, error.line, error.column) == ("g.cfg", len(before), len(before[-1]) + 1)
    assert error.text == text.split("\n")[error.line - 1]
    assert not re.search("SYMBOL|HEAD\n|_END|Token|OPERATOR", error.cause + error.remedy)


@pytest.mark.parametrize("text", ["", "# nothing\n", "%terminals A"])
def test_grammar_without_rules_is_rejected(text):
    with pytest.raises(InputError) as caught:
        compile_text(text)
    assert caught.value.code == "empty-grammar"


def test_error_in_included_file_reports_its_path(write):
    core = write("core.cfg", "A -> 'a'\nB 'b'")
    with pytest.raises(InputError) as caught:
        load_grammar_file(write("g.cfg", "%include core.cfg\nS -> A"))
    assert (caught.value.path, caught.value.line) == (str(core), 2)


def test_circular_include_is_rejected(write):
    write("b.cfg", "B -> 'b'\n%include './a.cfg'")
    with pytest.raises(InputError, match=r"b\.cfg:2: .*a\.cfg -> .*b\.cfg -> .*a\.cfg") as caught:
        load_grammar_file(write("a.cfg", "%include 'b.cfg'"))
    assert caught.value.code == "circular-include"
