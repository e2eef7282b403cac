"""Tests of the plain text and tag readers, and of the tokeniser."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from satzbau.core import corpora
from satzbau.core.corpora import scanning


@pytest.mark.parametrize(
    ("text", "words", "terminator"),
    [
        ("ja , komm her !", "ja , komm her", "!"),
        ("ja,komm her!!", "ja , komm her", "!"),
        ("  ja,\u00a0komm\ther ", "ja , komm her", ""),
        ("„ja“, sagt er, »komm her?!«", "ja , sagt er , komm her", "?"),
        ("sag 'guten Tag' und ‚das geht’s‘.", "sag guten Tag und das geht's", "."),
        ("geht’s mit 'ne Kuh (oder so)?", "geht's mit 'ne Kuh oder so", "?"),
        ("komm. was ist – na: los …", "komm , was ist , na , los", "+..."),
        ("- um 14:30 z.B. 1,5 S-Bahnen 😀.", "um 14:30 z.B. 1,5 S-Bahnen", "."),
        ("<i>Eisen+bahn</i> scho:n Bil\u00adder", "Eisenbahn schon Bilder", ""),
        ("<ich will> [/-] &-äh komm her .", "komm her", "."),
        ("¿dónde está?", "dónde está", "?"),
        ("你 好，我 在 這。", "你 好 , 我 在 這", "."),
        ("\u200fأين، أنت؟", "أين , أنت", "?"),
        ("यह किताब है।", "यह किताब है", "."),
        ("?", "", "?"),
        ("", "", ""),
    ],
)
def test_punctuation_and_markup_are_normalised(get_rows, text, words, terminator):
    corpus = corpora.read_texts(["davor .", text, "danach ?"]).corpus
    expected = [("davor", "."), (words, terminator), ("danach", "?")]
    assert get_rows(corpus, "words terminator") == expected


def test_read_texts_accepts_empty_list():
    assert len(corpora.read_texts([]).corpus) == 0


def test_txt_keeps_line_numbers_and_duplicates(read_file, get_rows):
    result = read_file("a.txt", "ja.\n\n  \ndas xxx da\nja.")
    assert get_rows(result.corpus, "words text line role") == [
        ("ja", "ja.", 1, ""),
        ("das xxx da", "das xxx da", 4, ""),
        ("ja", "ja.", 5, ""),
    ]
    assert result.unintelligible.tolist() == [False, True, False]
    assert result.kind == "transcript"


def test_tags_are_not_normalised(read_file, get_rows):
    result = read_file("a.tags", " ART\tNN  $. \r\n\r\nxxx ,\u00a0'a'")
    assert get_rows(result.corpus, "words tags terminator line") == [
        ("ART NN $.", "ART NN $.", "", 1),
        ("xxx , 'a'", "xxx , 'a'", "", 3),
    ]
    assert (result.kind, result.unintelligible.any()) == ("terminals", False)


@given(st.lists(st.sampled_from([" ", "\n", "\t", "a", "b", "ß", "語", "a" * 8, "a" * 23])))
def test_split_lines_matches_str_split(fragments):
    text = "".join(fragments)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scanning, "_BLOCK_LENGTH", 16)
        offsets, chunks = scanning.split_lines(text)
    lines = [chunks.get_slice(a, b) for a, b in pairwise(offsets)]
    assert lines == [line.split() for line in text.split("\n")]
    assert sorted(chunks.values) == sorted(set(text.split()))
