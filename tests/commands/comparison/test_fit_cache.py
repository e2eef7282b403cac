"""Fits are reused between runs, and never for another grammar or corpus."""

import pytest

import satzbau.commands.posterior  # before `parse_and_score` is patched
from satzbau.analysis.comparison import context


@pytest.fixture
def fitted_names(monkeypatch, tmp_path):
    monkeypatch.setenv("SATZBAU_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    names, parse_and_score = [], context.parse_and_score

    def record_fit(grammar, strings):
        names.append(grammar.name)
        return parse_and_score(grammar, strings)

    monkeypatch.setattr(context, "parse_and_score", record_fit)
    (tmp_path / "left.cfg").write_text("S -> 'a' S | 'b'\n")
    (tmp_path / "right.cfg").write_text("S -> 'b' S | 'a'\n")
    (tmp_path / "c.tags").write_text("a a b\na b\nb a\n" * 9)
    return names


def compare():
    return satzbau.posterior("left.cfg", "c.tags", against="right.cfg").to_dict()


def test_second_run_fits_nothing_and_gives_the_same_result(fitted_names):
    assert compare() == compare()
    assert fitted_names == ["left", "right"]


def test_only_the_edited_grammar_is_fitted_again(fitted_names, tmp_path):
    compare()
    (tmp_path / "left.cfg").write_text("S -> 'a' S | 'b' | 'b' 'a'\n")
    result = compare()
    assert fitted_names == ["left", "right", "left"]
    satzbau.cache(clear=True)
    assert compare() == result


def test_changed_counts_are_fitted_again(fitted_names, tmp_path):
    compare()
    (tmp_path / "c.tags").write_text("a a b\na b\nb a\n" * 8)
    compare()
    assert len(fitted_names) == 4


def test_corrupt_fits_are_computed_again(fitted_names, tmp_path):
    expected = compare()
    for path in (tmp_path / "cache").glob("fit-*"):
        path.write_bytes(path.read_bytes()[:-9])
    assert compare() == expected
    assert len(fitted_names) == 4
