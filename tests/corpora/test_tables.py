"""Tests of the CSV, TSV and workbook readers."""

import datetime
import io
import re
from zipfile import ZipFile

import openpyxl
import pytest

import satzbau
from satzbau.core import InputError
from satzbau.core.textio import workbook
from satzbau.inputs.corpus import load_corpus

EXPORT = """,gloss,type,language,speaker_code,speaker_role,target_child_age
1,wo ist der Bär,question,deu,MOT,Mother,24.5
2,na,trail off,deu eng,CHI,Target_Child,NA
3,,declarative,deu,CHI,Target_Child,24.5
"""
FIELDS = "words terminator language speaker role age"
EXPECTED = [
    ("wo ist der Bär", "?", "deu", "MOT", "Mother", 24.5),
    ("na", "+...", "deu", "CHI", "Target_Child", None),
    ("", ".", "deu", "CHI", "Target_Child", 24.5),
]


@pytest.mark.parametrize(
    "text",
    [
        EXPORT,
        EXPORT.replace(",", "\t"),
        "sep=;\n" + EXPORT.replace(",", ";").replace("24.5", "24,5"),
        "Text\nexported, with care\n\n" + EXPORT.replace("\n", "\n,,,\n\n"),
        EXPORT.replace("gloss", " GLOSS ").replace("speaker_role", "Speaker Role"),
        EXPORT.replace("Target_Child", "target child").replace("MOT", "mot").replace("deu", "DE"),
        EXPORT.replace("24.5", "2;00.15").replace("3,,", "3,NA,"),
        EXPORT.replace("\n2,", "\n" + EXPORT.split("\n")[0] + "\n2,"),
        EXPORT.encode("cp1252"),
    ],
)
def test_export_variants_read_identically(read_file, get_rows, text):
    assert get_rows(read_file("a.csv", text).corpus, FIELDS) == EXPECTED


def test_multiline_quoted_cells_keep_line_numbers(read_file, get_rows):
    corpus = read_file("a.csv", 'id,Text\n1,"ja,\nsag ""hallo""!"\n2,nein\n').corpus
    assert get_rows(corpus, "words terminator line") == [
        ("ja , sag hallo", "!", 2),
        ("nein", "", 4),
    ]


@pytest.mark.parametrize("name", ["a.csv", "a.tsv"])
def test_single_column_table_needs_no_quotes(read_file, get_rows, name):
    corpus = read_file(name, 'text\nja, gut; danke\n"nein", sagt er\n').corpus
    assert get_rows(corpus, "words") == ["ja , gut , danke", "nein , sagt er"]


def test_ages_in_days_are_converted_with_a_note(read_file):
    result = read_file("a.csv", "text,target_child_age\nja,730.485\n")
    assert result.corpus.age.tolist() == pytest.approx([24])
    assert "read as days" in result.notes[0]


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        ("", "missing-column", 1),
        ("a,b\n1,2\n", "missing-column", 1),
        ("id,text\n1,ja\n2,ja, gut\n", "csv-syntax", 3),
        ('id,text\n1,"ja\n2,nein\n', "csv-syntax", 2),
        ("text,age\nja,24\nja,zwei\n", "invalid-age", 3),
        ("id,text\n1,ja\n2,#NAME?\n", "formula-error", 3),
        ("gloss,token_order\nja,1\ngut,x\n", "invalid-token-order", 3),
        ("id,text\n", "empty-corpus", None),
    ],
)
def test_malformed_table_reports_code_and_line(read_file, text, code, line):
    with pytest.raises(InputError, match=r"a\.csv") as raised:
        read_file("a.csv", text)
    assert (raised.value.code, raised.value.line) == (code, line)


def test_row_without_speaker_has_unknown_role(read_file, get_rows):
    corpus = read_file("a.csv", "speaker,text\nKind,ja\n,nein\n").corpus
    assert get_rows(corpus, "role") == ["Child", "Unknown"]


def test_speaker_column_is_found_by_its_values(read_file, get_rows):
    corpus = read_file("a.csv", "Nr,Wer spricht,Text\n1,Mama,ja\n2,Kind,nein\n").corpus
    assert get_rows(corpus, "role") == ["Mother", "Child"]


def test_speaker_labels_in_the_text_column_are_split_off(read_file, get_rows):
    corpus = read_file("a.csv", "n,text\n1,MOT: komm her\n2,Kind: nein\n").corpus
    assert get_rows(corpus, "role words") == [("Mother", "komm her"), ("Child", "nein")]


def test_row_of_sums_is_skipped(read_file, get_rows):
    corpus = read_file("a.csv", "speaker,text,age\nMOT,ja,24\nSumme,,24\n").corpus
    assert get_rows(corpus, "words") == ["ja"]


TOKEN_HEADER = "gloss,replacement,token_order,utterance_type,speaker_code,utterance_id"
TOKEN_ROWS = ["wer,,1,question,MOT,8", "is,ist,2,question,MOT,8", "da,,3,question,MOT,8"]
TOKEN_ROWS += ["na,,1,declarative,CHI,9", "ich,NA,2,declarative,CHI,9"]


@pytest.mark.parametrize(
    "lines",
    [
        [TOKEN_HEADER, *TOKEN_ROWS],
        [TOKEN_HEADER, *(TOKEN_ROWS[index] for index in (2, 4, 1, 3, 0))],
        [TOKEN_HEADER.replace("token_order", "other"), *TOKEN_ROWS],
        [TOKEN_HEADER.replace("utterance_id", "other"), *TOKEN_ROWS],
    ],
)
def test_token_table_is_joined_into_utterances(read_file, get_rows, lines):
    result = read_file("a.csv", "\n".join(lines))
    expected = [("wer ist da", "?", "Mother"), ("na ich", ".", "Target_Child")]
    assert get_rows(result.corpus, "words terminator role") == expected
    assert not result.unintelligible.any()


def test_utterance_with_missing_token_is_unintelligible(read_file):
    result = read_file("a.csv", "\n".join([TOKEN_HEADER, TOKEN_ROWS[0], *TOKEN_ROWS[2:]]))
    assert result.unintelligible.tolist() == [True, False]


@pytest.mark.parametrize("heading", ["transcript_id", "Sitzung"])
def test_transcript_column_is_the_bootstrap_unit_after_prepare(tmp_path, heading):
    table, prepared = tmp_path / "a.csv", tmp_path / "a.conllu"
    table.write_text(f"text,{heading}\n" + "".join(f"der Hund bellt,{n}\n" for n in (7, 7, 9)))
    satzbau.prepare(table, out=prepared)
    for path in (table, prepared):
        assert load_corpus(path).transcript_ids.tolist() == [0, 0, 1]


def build_workbook(hidden=(), **sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def test_workbook_reads_like_csv(read_file, get_rows):
    rows = [line.split(",") for line in EXPORT.splitlines()]
    rows = [[24.5 if cell == "24.5" else cell or None for cell in row] for row in rows]
    corpus = read_file("a.xlsx", build_workbook(data=[["Text"], [], *rows])).corpus
    assert get_rows(corpus, FIELDS) == EXPECTED
    assert get_rows(corpus, "file line")[0] == ("a.xlsx", 4)


def test_visible_sheets_with_a_text_column_are_read(read_file, get_rows):
    sheets = {"Info": [["Legende"]], "Mai": [["Satz"], [3.0]], "Alt": [["Satz"], ["weg"]]}
    data = build_workbook(hidden=["Alt"], **sheets, Juni=[["Satz", "n"], ["da", "=1+1"]])
    result = read_file("a.xlsx", data)
    assert get_rows(result.corpus, "words file") == [("3", "a.xlsx/Mai"), ("da", "a.xlsx/Juni")]
    assert "Info and Alt" in result.notes[0]


@pytest.mark.parametrize(
    ("row", "code"),
    [
        (["ja", datetime.date(2027, 3, 2)], "invalid-age"),
        (["ja", datetime.time(2, 3)], "invalid-age"),
        (["ja", "=12*2"], "formula-error"),
        (["#NAME?", 24], "formula-error"),
    ],
)
def test_cell_that_excel_converted_is_an_error(read_file, row, code):
    with pytest.raises(InputError) as raised:
        read_file("a.xlsx", build_workbook(data=[["text", "age"], row]))
    assert (raised.value.code, raised.value.line) == (code, 2)


def test_formula_gives_its_saved_value(read_file, get_rows):
    stream = io.BytesIO()
    data = build_workbook(data=[["text", "age"], ["ja", "=12*2"]])
    with ZipFile(io.BytesIO(data)) as source, ZipFile(stream, "w") as target:
        for name in source.namelist():
            target.writestr(name, re.sub(rb"<v ?/>|<v></v>", b"<v>24</v>", source.read(name)))
    assert get_rows(read_file("a.xlsx", stream.getvalue()).corpus, "age") == [24]


def test_damaged_or_oversized_workbook_is_an_error(read_file, monkeypatch):
    data = build_workbook(data=[["text"], ["ja"]])
    monkeypatch.setattr(workbook, "MAX_UNPACKED_WORKBOOK_BYTES", 1000)
    for content, code in ((data[:-100], "corrupt-workbook"), (data, "limit-exceeded")):
        with pytest.raises(InputError) as raised:
            read_file("a.xlsx", content)
        assert raised.value.code == code
