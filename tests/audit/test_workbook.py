"""Audit sheets as .xlsx workbooks."""

import re
from zipfile import ZipFile

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference

import satzbau
from satzbau.audit.sheet import Sheet


def judge_sheet(path, keys):
    replies = iter(keys)
    return satzbau.audit_judge(path, ask=lambda _: next(replies, "q"))


def read_parts(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def path(make_sheet):
    return make_sheet(["..."], ["..."], suffix=".xlsx")


def test_workbook_and_csv_give_the_same_report(cli, tmp_path):
    reports = []
    for path in (tmp_path / "sheet.csv", tmp_path / "sheet.xlsx"):
        arguments = ("audit", "sample", "-g", "sov_v2", "-n", 2, "--out", path)
        assert (cli(*arguments).code, cli(*arguments).code) == (0, 0)
        assert judge_sheet(path, "yyynynyyyynn").unanswered == 0
        assert cli(*arguments).error_code == "file-exists"
        reports.append(satzbau.audit_report(path).to_dict() | {"sheets": None})
    assert reports[0] == reports[1]


def test_text_stays_text(make_sheet):
    texts = ["=1+1 ist", "3. Mai", "007", '"Bär" , -x', "#N/A", "a\x1bb"]
    path = make_sheet(["..."] * len(texts), texts=texts, suffix=".xlsx")
    cells = openpyxl.load_workbook(path).active["B"][1:]
    assert [cell.value for cell in cells] == [*texts[:-1], "a\N{REPLACEMENT CHARACTER}b"]
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}


def test_typed_answers_are_read_below_a_title(path):
    workbook = openpyxl.load_workbook(path)
    sheet = workbook.active
    sheet["E2"], sheet["F2"], sheet["G2"], sheet["E3"] = True, 0, "Ja ", 1.0
    sheet.insert_rows(1, 2)
    sheet["A1"] = "Judged in March"
    workbook.create_sheet("notes", 0)["A1"] = "key"
    workbook.save(path)
    assert [row.answers for row in Sheet(path).rows] == [(True, False, True), (True, None, None)]


def test_judge_changes_only_the_answer_cells(path):
    workbook = openpyxl.load_workbook(path)
    sheet, totals = workbook.active, workbook.create_sheet("totals", 0)
    sheet["K1"], sheet["K2"], sheet["H2"] = "length", "=LEN(B2)", "später prüfen"
    totals["A1"] = '=COUNTIF(audit!E:E, "y")'
    chart = BarChart()
    chart.add_data(Reference(totals, 1, 1, 1, 1))
    totals.add_chart(chart)
    workbook.save(path)
    before = read_parts(path)
    judge_sheet(path, "yn")
    after = read_parts(path)
    changed = {name for name in before if before[name] != after[name]}
    assert changed == {"xl/workbook.xml", "xl/worksheets/sheet2.xml"}
    cells = openpyxl.load_workbook(path)["audit"][2]
    assert [cell.value for cell in cells[4:8]] == ["y", "n", None, "später prüfen"]
    assert (cells[4].number_format, cells[10].value) == ("@", "=LEN(B2)")


def test_judge_inserts_cells_that_the_file_omits(path):
    parts = read_parts(path)
    with ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, re.sub(rb"<c [^>]*(/>|></c>)", b"", content))
    judge_sheet(path, "ynyn")
    assert [row.answers for row in Sheet(path).rows] == [(True, False, True), (False, None, None)]


def test_two_worksheets_with_headings_are_refused(cli, path):
    workbook = openpyxl.load_workbook(path)
    workbook.copy_worksheet(workbook.active)
    workbook.save(path)
    assert cli("audit", "report", path).error_code == "ambiguous-worksheet"
