"""Tests of the CSV form of tables whose display marks, merges or pools values."""

import csv
import io

import pytest

import satzbau


def read_rows(table):
    return list(csv.DictReader(io.StringIO(table.to_csv()), quoting=csv.QUOTE_NONNUMERIC))


@pytest.fixture
def grammar(write):
    return write("right.cfg", "S -> 'A' S | 'B'\nS -> 'C'\n")


def test_coverage_has_each_length_and_separate_location(grammar, write):
    corpus = write("c.tags", "A B\n" * 200 + "A A B\nA A A A B\n")
    tables = satzbau.coverage(grammar, corpus).tables
    assert [row[0] for row in tables["lengths"].rows] == ["2+"]
    lengths = [(row["length"], row["utterances all"]) for row in read_rows(tables["lengths"])]
    assert lengths == [(2, 200), (3, 1), (5, 1)]
    (unused,) = read_rows(tables["unused"])
    assert (unused["file"], unused["line"]) == (str(grammar), 2)


def test_search_has_match_bounds_instead_of_brackets(write):
    table = satzbau.search("B", write("c.tags", "A B C\n")).tables["matches"]
    (row,) = read_rows(table)
    assert (row["utterance"], row["start"], row["stop"]) == ("A B C", 1, 2)


def test_groups_have_numeric_bounds(grammar, write):
    result = satzbau.coverage(grammar, write("c.tags", "A B\n" * 4), by="lines:2")
    assert [(r["start"], r["stop"]) for r in read_rows(result.tables["groups"])] == [(1, 3), (3, 5)]


def test_posterior_tables_join_on_grammar_name(grammar, write):
    rival, corpus = write("left.cfg", "S -> S 'A' | 'B'\n"), write("c.tags", "B\nA B\nA A B\n" * 50)
    tables = satzbau.posterior(grammar, corpus, against=rival, details=True, jobs=1).tables
    names = {row["grammar"] for row in read_rows(tables["steps"])}
    assert names == {"left", "right"} <= {row["grammar"] for row in read_rows(tables["scores"])}
