"""Tables and results as CSV, HTML, terminal text and JSON."""

import csv
import io
import math
from dataclasses import dataclass

import numpy as np
import pytest
from rich.console import Console

from satzbau.rendering import Field, Result, Table
from satzbau.rendering.terminal import print_blocks


def create_table(*rows):
    return Table("t", "A title", [Field("text"), Field("number", ",.1f")], rows)


@dataclass(frozen=True, repr=False)
class StubResult(Result):
    value: object

    def iter_blocks(self):
        yield self.value


@pytest.mark.parametrize("text", ["=1+1", "+49", "-ne", "@Begin", " =1", "\t=1"])
def test_csv_escapes_formulas_and_keeps_full_precision(text):
    rows = csv.reader(
        io.StringIO(create_table((text, -1 / 3)).to_csv()), quoting=csv.QUOTE_NONNUMERIC
    )
    assert list(rows)[1] == [f"'{text}", -1 / 3]


def test_html_and_terminal_output_escape_markup():
    result = StubResult(create_table(("<b>[red]\x1b[2J", 1)))
    assert "&lt;b&gt;[red]\ufffd[2J" in result._repr_html_()
    assert "<b>[red]\ufffd[2J" in repr(result)


def test_narrow_terminal_wraps_text_but_not_numbers():
    out = io.StringIO()
    print_blocks(
        [create_table(("word " * 12, -1234567.89))],
        Console(file=out, width=40, force_terminal=True),
    )
    rows = out.getvalue().splitlines()[3:]
    assert "-1,234,567.9" in rows[0]
    assert max(map(len, rows)) <= 40
    assert " ".join(rows).count("word") == 12


def test_json_maps_non_finite_to_null_and_keeps_large_integers():
    value = {"zero": -math.inf, "array": np.array([0.1, math.nan]), "large": 10**40}
    assert StubResult(value).to_dict() == {
        "value": {"zero": None, "array": [0.1, None], "large": 10**40}
    }
