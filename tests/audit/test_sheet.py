"""Tests of the audit sheet format and of sheets that a spreadsheet has modified."""

import csv
import re

import pytest

import satzbau
from satzbau import InputError
from satzbau.audit.sheet import Sheet

TEXTS = [
    *("=1+1", "+< ja", "-3", "@SUM(A1)", "3. Mai", "Mai 3", "007", "WAHR"),
    *('"sag hallo, du; =2+2,-1', "Größe 你好 ą"),
]
ANSWERS = ["yyy", "yny", "nyn", "ynn", "y.."] * 2


@pytest.fixture
def sheet(make_sheet):
    return make_sheet(ANSWERS[:5], ANSWERS[5:], texts=TEXTS)


def read_sheet_rows(path):
    return sorted((row.item.row, row.item, row.answers) for row in Sheet(path).rows)


def test_format_version_1_is_readable(write):
    key = (
        "audit1_eNpNjk1qAkEQha8y1LoJOppE-wCCBGbpJohUempmGuwfqrt1Id7MnRdLTYeAq3rvVfG9usE1cJ9Af8"
        "PX8zERKHBlIg9HBRnHuug6SQ-H3b6rKbGzHnNg0PAmm8zok2EbswRopkY1FdVUUDOfBGMKM3lDAlwp4HAFvaw"
        "zVZGIetALBRE5zTJzIXEhljNmGzzoG4yMzuFcm8LldGkFbALHIggYkJ34kuU9_OvZvuDWoov_d624wfqROLL1"
        "89uLZbtav398brb4Y3oa4H7_Ba0qWyI"
    )
    path = write("old.csv", f"grammatical,tagged_correctly,tags_possible,key\ny,n,,{key}\n")
    [(_, item, answers)] = read_sheet_rows(path)
    assert item[:-1] == (
        ("Kühe", "muhen"),
        ("NN", "VVFIN"),
        ".",
        "ach , Kühe muhen .",
        3,
        1,
        1,
        0,
        True,
    )
    assert item.population == ("sov_v2", "farm", 90, 40, 20, "0123456789abcdef")
    assert answers == (True, False, None)


def test_no_cell_is_a_formula_or_a_number_under_any_separator(make_sheet, spreadsheet):
    path = make_sheet(["..."] * len(TEXTS), texts=TEXTS)
    fragments = re.split(r"[,;\t\n]", path.read_text(encoding="utf-8"))
    assert not [
        fragment for fragment in fragments if fragment.lstrip('" ').startswith(tuple("=+-@"))
    ]
    assert [cells[1] for cells in spreadsheet.load(path)[1:9]] == [f"'{t}" for t in TEXTS[:8]]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("delimiter", [";", "\t"])
def test_sheet_survives_spreadsheet_round_trip(sheet, spreadsheet, encoding, delimiter):
    expected = read_sheet_rows(sheet)
    header, *rows = spreadsheet.load(sheet)
    for cells in rows[2:8]:
        cells[:3] = "1,00", "03.05.2027", "#NAME?"
    table = [[name.upper() for name in header], *rows[::-1], header]
    table = [["Notiz", *cells[::-1], ""] for cells in table]
    table[2:2] = [[], [""] * 12]
    spreadsheet.save(sheet, [["Audit, Mai"], *table[:-1]], encoding, delimiter=delimiter)
    assert read_sheet_rows(sheet) == expected
    assert [item.transcript for _, item, _ in expected] == TEXTS


@pytest.mark.parametrize("delimiter", [",", ";"])
def test_sheet_without_quotes_is_readable(sheet, spreadsheet, delimiter):
    expected = read_sheet_rows(sheet)
    sheet.write_text("\n".join(map(delimiter.join, spreadsheet.load(sheet))), encoding="utf-8")
    assert read_sheet_rows(sheet) == expected


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        *(("ja", "nein"), ("J", "N"), (" Yes ", "no"), ("1", "0"), ("1,00", "0.0")),
        *(("WAHR", "FALSCH"), ("True", "False"), ("x", "n"), ("'1", "'0")),
    ],
)
def test_answer_spellings_are_accepted(make_sheet, yes, no):
    assert read_sheet_rows(make_sheet([(yes, no, "NA")]))[0][2] == (True, False, None)


@pytest.mark.parametrize("answer", ["vielleicht", "?", "-", "2", "10", "0,5", "y/n"])
def test_invalid_answer_reports_its_line(make_sheet, spreadsheet, cli, answer):
    path = make_sheet(["yyy", ("y", answer, "y")])
    table = spreadsheet.load(path)
    table[1][7] = "a comment\nof two lines"
    spreadsheet.save(path, table)
    run = cli("audit", "report", path)
    assert run.code == 2
    assert run.error_code == "invalid-answer"
    assert f"sheet1.csv:4: {answer!r} in the column tagged_correctly" in run.err


def test_crosses_without_no_require_blank_is_no(make_sheet):
    path = make_sheet(["xxx", "x.x", "..."])
    with pytest.raises(InputError, check=lambda error: error.code == "ambiguous-answers"):
        satzbau.audit_report(path)
    assert satzbau.audit_report(path, blank_is_no=True).parsed.tags_possible[:2] == (2, 3)


def _make_cell_edit(row, column, transform):
    def apply_edit(table):
        table[row][column] = transform(table[row][column])

    return apply_edit


def _append_conflicting_row(table):
    table.append([*table[1][:4], *"nnn", *table[1][7:]])


def _swap_keys(table):
    table[1][9], table[2][9] = table[2][9], table[1][9]


@pytest.mark.parametrize(
    ("edit", "code", "line"),
    [
        (_make_cell_edit(2, 9, lambda key: key[:-9]), "corrupt-key", 3),
        (_make_cell_edit(2, 9, lambda key: ""), "corrupt-key", 3),
        (_make_cell_edit(2, 9, lambda key: "audit2_" + key[7:]), "unsupported-version", 3),
        (_make_cell_edit(0, 9, lambda name: "secret"), "missing-column", 1),
        (_make_cell_edit(0, 7, lambda name: "Grammatical"), "duplicate-column", 1),
        (_swap_keys, "misaligned-cells", 2),
        (lambda table: table[2].insert(4, "y"), "misaligned-cells", 3),
        (_append_conflicting_row, "conflicting-answers", 12),
        (lambda table: table.pop(0), "missing-column", None),
    ],
)
def test_corrupted_sheet_reports_code_and_line(sheet, spreadsheet, edit, code, line):
    table = spreadsheet.load(sheet)
    edit(table)
    spreadsheet.save(sheet, table)
    with pytest.raises(InputError) as raised:
        satzbau.audit_report(sheet)
    assert (raised.value.code, raised.value.path, raised.value.line) == (code, sheet, line)


@pytest.mark.parametrize("extra_cells", [[], ["j"]])
def test_unsplit_rows_from_german_excel_are_rejected(sheet, spreadsheet, extra_cells):
    table = [[",".join(cells), *extra_cells] for cells in spreadsheet.load(sheet)]
    spreadsheet.save(sheet, table, delimiter=";", quoting=csv.QUOTE_ALL)
    with pytest.raises(InputError, check=lambda error: error.code == "unsplit-rows"):
        Sheet(sheet)


def test_missing_duplicate_and_extra_rows_are_noted(sheet, spreadsheet):
    header, *rows = spreadsheet.load(sheet)
    spreadsheet.save(sheet, [header, *rows[2:], header, rows[2], ["Summe", "", "", "", "8"]])
    report = satzbau.audit_report(sheet)
    assert report.rows == 8
    for note, part in zip(report.notes, (":12 has no key", "repeats 1", "lacks 2"), strict=True):
        assert part in note
