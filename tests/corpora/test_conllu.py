"""Tests of the CoNLL-U reader and writer, and of .npz storage."""

from dataclasses import replace

import numpy as np
import pytest

from satzbau.core import InputError, corpora
from satzbau.core.corpora import Column, conllu_lines


def format_conllu(*lines):
    """Expand lines of ID, FORM, UPOS, XPOS, HEAD and DEPREL to ten fields."""
    template = "{}\t{}\t_\t{}\t{}\t_\t{}\t{}\t_\t_"
    return "".join(
        f"{template.format(*line.split()) if line[:1].isdigit() else line}\n" for line in lines
    )


TREEBANK = format_conllu(
    "# text = „Ja, geht's im Zoo?“",
    "1 „ PUNCT $( 4 punct",
    "2 Ja INTJ PTKANT 4 discourse",
    "3 , PUNCT $, 4 punct",
    "4-5 geht's _ _ _ _",
    "4 geht VERB VVFIN 0 root",
    "5 es PRON PPER 4 nsubj",
    "5.1 gut ADJ ADJD _ _",
    "6-7 im _ _ _ _",
    "6 in ADP APPR 8 case",
    "7 dem DET ART 8 det",
    "8 Zoo NOUN NN 4 obl",
    "9 ? PUNCT $. 4 punct",
    "10 “ PUNCT $( 4 punct",
    "",
    "# speaker_role = mother",
    "# child_age = 2;03.15",
    "1-2 Zum _ _ _ _",
    "1 Zu ADP APPR 3 case",
    "2 dem DET ART 3 det",
    "3 Bär NOUN NN 0 root",
    "",
)
FIELDS = "words tags terminator role age"
EXPECTED = [
    ("Ja , geht es im Zoo", "PTKANT $, VVFIN PPER APPRART NN", "?", "", None),
    ("Zum Bär", "APPRART NN", "", "Mother", 27.5),
]


def test_treebank_yields_words_commas_and_heads(read_file, get_rows):
    result = read_file("a.conllu", TREEBANK)
    assert get_rows(result.corpus, FIELDS) == EXPECTED
    assert get_rows(result.corpus, "text line") == [("„Ja, geht's im Zoo?“", 2), ("", 18)]
    assert (result.kind, result.prepared) == ("tagged", False)
    analysis = [row.split("\t") for row in result.analysis.get_slice(0, 8)]
    assert [int(row[3]) for row in analysis] == [2, 1, 0, -1, 1, -3, 1, 0]
    assert analysis[4][:3] == ["ADP+DET", "", "case"]


@pytest.mark.parametrize(
    "text",
    [
        TREEBANK.rstrip(),
        TREEBANK.replace("\n", " \r\n"),
        TREEBANK.replace("\n", "\r"),
        TREEBANK.replace("\t", "  "),
        TREEBANK.replace("\n\n", "\n"),
        TREEBANK.replace("\n\n", "\n" + "\t" * 9 + "\n\n"),
        TREEBANK.encode("utf-16"),
        TREEBANK.encode("cp1252"),
    ],
)
@pytest.mark.parametrize("block_bytes", [7, 10**6])
def test_encoding_and_whitespace_variants_read_identically(
    read_file, get_rows, monkeypatch, text, block_bytes
):
    monkeypatch.setattr(conllu_lines, "_BLOCK_BYTES", block_bytes)
    assert get_rows(read_file("a.conllu", text).corpus, FIELDS) == EXPECTED


def test_untagged_file_is_read_as_transcript(read_file, get_rows):
    result = read_file("a.conllu", format_conllu("1 komm _ _ _ _", "2 ! _ _ _ _"))
    assert (result.kind, get_rows(result.corpus, "words terminator")) == (
        "transcript",
        [("komm", "!")],
    )


@pytest.fixture
def tagged_corpus(read_file, make_chat):
    text = make_chat("*MOT:\tja , der Bär [/] Bär ?", "*CHI:\t0 .", "*XYZ:\t[- eng] a = b +...")
    corpus = read_file("a = b.cha", text).corpus
    tags = corpus.words.map(lambda word: {",": "$,", "der": "ART", "b": ""}.get(word, "NN"))
    return replace(corpus, tags=tags, age=np.array([1 / 3, np.nan, 24]))


def test_written_corpus_round_trips(tagged_corpus, tmp_path, get_rows, monkeypatch):
    monkeypatch.setattr(conllu_lines, "_BLOCK_BYTES", 100)
    path = tmp_path / "out.conllu"
    corpora.write_conllu(tagged_corpus, path, header={"tagger": "two\nlines"})
    result = corpora.read_sources([path])
    assert get_rows(result.corpus) == get_rows(tagged_corpus)
    assert get_rows(result.corpus, "file") == ["a = b.cha"] * 3
    assert (result.kind, result.prepared) == ("tagged", True)


def test_prepared_corpus_with_comma_rows_is_read(read_file, get_rows):
    text = "# satzbau_format = 1\n" + format_conllu(
        "1 ja _ PTKANT _ _", "2 , _ $, _ _", "3 da _ ADV _ _"
    )
    assert get_rows(read_file("a.conllu", text).corpus, "words tags") == [
        ("ja , da", "PTKANT $, ADV")
    ]


def test_writer_output_is_exact(tagged_corpus, tmp_path):
    path = tmp_path / "out.conllu"
    corpora.write_conllu(tagged_corpus.take(np.array([0])), path, header={"tagger": "hanta"})
    version, checksum, content = path.read_text(encoding="utf-8").split("\n", 2)
    assert (version, checksum[:-16]) == ("# satzbau_format = 2", "# checksum = satzbau-corpus:")
    assert content == (
        "# tagger = hanta\n# sent_id = 1\n# text = ja , der Bär [/] Bär ?\n"
        "# speaker = MOT\n# role = Mother\n# language = deu\n# terminator = ?\n"
        "# file = a = b.cha\n# child = test/Leo\n# line = 8\n# age = 0.3333333333333333\n"
        "1\tja\t_\t_\tNN\t_\t_\t_\t_\tCommaAfter=Yes\n"
        "2\tder\t_\t_\tART\t_\t_\t_\t_\t_\n"
        "3\tBär\t_\t_\tNN\t_\t_\t_\t_\t_\n\n"
    )


@pytest.mark.parametrize(
    ("text", "code", "line", "detail"),
    [
        (TREEBANK + "1\tja\tNN\n", "conllu-syntax", 23, "10 tab-separated"),
        ("komm her\n", "conllu-syntax", 1, "10 tab-separated"),
        (TREEBANK.replace("3\tBär", "3x\tBär"), "conllu-syntax", 21, "3x"),
        (TREEBANK.replace("3\tBär", "\n3\tBär"), "conllu-syntax", 22, "word 1"),
        (TREEBANK.replace("Bär", ""), "conllu-syntax", 21, "second field"),
        ("# satzbau_format = 3\n" + TREEBANK, "unsupported-version", None, "format 3"),
        ("# satzbau_format = 1\n# age = two\n" + TREEBANK, "conllu-syntax", 4, "age = two"),
    ],
)
def test_malformed_file_reports_code_and_line(read_file, monkeypatch, text, code, line, detail):
    monkeypatch.setattr(conllu_lines, "_BLOCK_BYTES", 50)
    with pytest.raises(InputError, match=detail) as raised:
        read_file("a.conllu", text)
    assert (raised.value.code, raised.value.line) == (code, line)
    assert raised.value.path.endswith("a.conllu")


def test_npz_round_trips_and_detects_truncation(tagged_corpus, tmp_path, get_rows):
    path = tmp_path / "a.npz"
    for corpus in (
        tagged_corpus.take(np.zeros(3, bool)),
        replace(tagged_corpus, text=Column.from_strings(["", "\n", "語"])),
    ):
        corpora.save_npz(corpus, path, extra=np.arange(3))
        assert get_rows(corpora.load_npz(path)) == get_rows(corpus)
    with np.load(path, allow_pickle=False) as arrays:
        assert arrays["extra"].tolist() == [0, 1, 2]
    path.write_bytes(path.read_bytes()[:-50])
    with pytest.raises(InputError, check=lambda error: error.code == "corrupt-cache"):
        corpora.load_npz(path)
