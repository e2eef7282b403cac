"""Export every table that the invocations in expected/commands/ produce, as CSV and as LaTeX."""

import csv
import io
import re
from fnmatch import filter as filter_names

import pytest

from satzbau.cli.table_names import TABLE_NAMES
from tests.interface.test_commands import run_invocations
from tests.latex import compile_tables

DISPLAY_TEXT = re.compile(r".* \*|.*\.\w+:\d+|\d+\+|\d+;\d+|[\w/]+ \(\w+\)|.*\n.*", re.DOTALL)
"""A marked name, `file:line`, a pooled length, an age, `name (outcome)` or several lines."""


def assert_csv_is_plain(table):
    header, *rows = csv.reader(io.StringIO(table.to_csv()), quoting=csv.QUOTE_NONNUMERIC)
    assert len(set(header)) == len(header), table.key
    for row in rows:
        for field, cell in zip((table.plain or table).fields, row, strict=True):
            if isinstance(cell, str) and cell:
                assert not field.format, (table.key, field.header, cell)
                assert not DISPLAY_TEXT.fullmatch(cell), (table.key, field.header, cell)


@pytest.mark.parametrize("name", sorted({*TABLE_NAMES, "parse"}))
def test_tables_are_plain_in_csv_and_fit_page_in_latex(name, capsys, monkeypatch, tmp_path):
    results = run_invocations(name, capsys, monkeypatch)
    tables = [table for result in results for table in result.tables.values()]
    patterns = [entry.partition(":")[0] for entry in TABLE_NAMES.get(name, "").split()]
    keys = [table.key for table in tables]
    assert [pattern for pattern in patterns if not filter_names(keys, pattern)] == []
    for table in tables:
        assert_csv_is_plain(table)
    compile_tables(tables, tmp_path)
