"""Tests of error formatting and name suggestions."""

from satzbau.core import InputError, suggest


def test_error_shows_location_cause_text_and_remedy():
    error = InputError(
        "invalid",
        "Fix it.",
        code="grammar-syntax",
        path="a.cfg",
        line=3,
        text="S -> \x1bx",
        column=7,
    )
    assert str(error) == "a.cfg:3: invalid\n    S ->  x\n          ^\nFix it."


def test_caret_is_aligned_in_truncated_line():
    error = InputError(
        "invalid", code="grammar-syntax", text="a" * 500 + "!" + "a" * 500, column=501
    )
    _, excerpt, caret = str(error).split("\n")
    assert excerpt[caret.index("^")] == "!"
    assert len(excerpt) < 130


def test_suggest_returns_only_close_matches():
    assert suggest("vvfn", ["VVFIN", "NN"]) == "Did you mean VVFIN?"
    assert suggest("Satz", ["VVFIN", "NN"]) == ""
