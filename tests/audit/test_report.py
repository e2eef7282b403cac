"""Tests of `audit report`."""

import pytest

import satzbau
from satzbau import InputError


def test_paper_counts_reproduce_table_1(make_sheet):
    sheet = make_sheet(["yyy"] * 88 + ["nyn"] * 12, ["yyy"] * 11 + ["nyn"] * 89)
    report = satzbau.audit_report(sheet)
    # The paper prints 12,732 for 0.80 × 15,916 = 12,732.8, and rounds the other three.
    assert report.table1.parsed == pytest.approx((0.20, 12_732.8, 3_183.2))
    assert report.tables["table1"].format_rows() == [
        ["parsed", "0.20", "12,733", "3,183"],
        ["not parsed", "0.19", "11,180", "47,662"],
    ]
    assert report.tables["estimate"].format_rows() == [
        ["stratified estimate", "54,279", "49,585", "57,692", "72.61%", "33.79%"],
        ["sum of Table 1", "50,845", "–", "–", "68.01%", "31.65%"],
    ]
    assert (len(report.missed), len(report.accepted)) == (11, 12)
    assert max(len(line) for line in repr(report).splitlines() if ".csv" not in line) <= 100


def test_failure_causes_rank_grammar_then_speaker_then_tagger(make_sheet):
    unparsed = ["yyy", "nyy", "yny", "nny", "ynn", "nyn", "nnn", "yyn", "..n"]
    report = satzbau.audit_report(make_sheet(["nnn"], unparsed))
    shares = {cause: rate.rate for cause, rate in report.blame.items()}
    assert shares == {"grammar": 4 / 8, "tagger": 1 / 8, "speaker": 2 / 8, "unclear": 1 / 8}
    assert "sheet1.csv:10" in report.notes[0]


def test_rates_exclude_unanswered_questions(make_sheet, cli):
    result = cli("audit", "report", make_sheet(["yyy", "n..", "..."], ["yn."]), "--json").json
    assert (result["rows"], result["unanswered"]) == (4, 3)
    assert [result["parsed"][q]["judged"] for q in ("grammatical", "tags_possible")] == [2, 1]
    assert result["unparsed"]["tags_possible"]["rate"] is None
    assert result["estimate"] is result["table1"] is None


def test_report_of_unanswered_sheet_hides_strata(make_sheet, cli):
    run = cli("audit", "report", make_sheet(["..."], ["..."]))
    assert run.code == 0
    assert "2 rows, 2 unanswered" in run.out
    assert "P0" not in run.out


def test_small_and_empty_strata_are_counted_exactly(make_sheet):
    report = satzbau.audit_report(make_sheet(["yyy", "yyy", "nyn"], [], sizes=(3, 0)))
    assert report.estimate[:3] == pytest.approx((1, 1, 1))
    assert report.table1_total.strings == pytest.approx(1)
    assert report.table1.unparsed == (0, 0, 0)


def test_two_judges_of_the_same_rows_do_not_double_the_sample(make_sheet, spreadsheet):
    first = make_sheet(["yyy"] * 25 + ["nyn"] * 25, ["yyy"])
    second = make_sheet(["yyy"] * 20 + ["nyn"] * 5 + ["yyy"] * 10 + ["nyn"] * 15, ["..."])
    header, *rows = spreadsheet.load(second)
    spreadsheet.save(second, [header, *reversed(rows)])
    report = satzbau.audit_report([first, second])
    assert report.parsed.tags_possible[:3] == (27.5, 50, 0.55)
    assert report.agreement[2][2:] == ("tags_possible", 50, 35, pytest.approx(0.4))
    assert report.to_dict()["agreement"][1]["kappa"] is None
    assert (len(report.disputed), len(report.accepted)) == (15, 15)
    assert satzbau.audit_report([second, first]).estimate == report.estimate


def test_samples_of_one_population_are_pooled(make_sheet):
    first = make_sheet(["yyy"] * 3, ["nnn"] * 3)
    second = make_sheet(["yyy", "nnn", "nnn"], ["nnn"] * 3, start=2, grammar="renamed")
    report = satzbau.audit_report([first, second, first])
    assert report.parsed.tags_possible[:2] == (3, 5)
    assert report.agreement[0].rows == 2
    assert "named twice" in report.notes[0]


def test_different_populations_are_rejected(make_sheet):
    sheets = [make_sheet(["yyy"]), make_sheet(["yyy"], fingerprint="other", grammar="svo")]
    with pytest.raises(InputError, match="svo on") as raised:
        satzbau.audit_report(sheets)
    error = raised.value
    assert (error.code, error.path, error.line) == ("population-mismatch", sheets[1], 2)


def test_misclassified_strings_form_a_suite_and_mark_fixes(make_sheet, write):
    sheet = make_sheet(["nyn", "ynn", "yyy"], ["yyy", "yny", "nnn"])
    grammar = write("now.cfg", "S -> 'P1' 'ADV' | 'U0' 'ADV'")
    report = satzbau.audit_report(sheet, grammar=grammar)
    misclassified = [*report.missed, *report.accepted, *report.broken]
    assert [(string.suite_line, string.mended) for string in misclassified] == [
        ("Wörter0/U0 hier/ADV", True),
        ("U1 ADV", False),
        ("* Wörter0/P0 hier/ADV", True),
        ("* P1 ADV", False),
        ("Wörter2/P2 hier/ADV", False),
    ]
    write("now.suite", "\n".join(line for line in repr(report).splitlines() if "ADV" in line))
    assert [failure.line for failure in satzbau.check(grammar).failures] == [2, 4, 5]
    assert report.estimate == satzbau.audit_report(sheet).estimate
