"""Tests of the CHAT reader."""

import random

import pytest

from satzbau.core import InputError, corpora
from satzbau.core.corpora import chat_codes
from satzbau.core.corpora.tokeniser import split_chunk


@pytest.mark.parametrize(
    ("tier", "words", "terminator"),
    [
        ("<ich will> [/-] komm her .", "komm her", "."),
        ("der Ball [/] der Ball rollt .", "der der Ball rollt", "."),
        ("das is [: ist] nich(t) gut .", "das ist nicht gut", "."),
        ("Eisen+bahn scho:n gu^t ja: so .", "Eisenbahn schon gut ja so", "."),
        ("Leo ‡ das geht „ oder ?", "Leo , das geht , oder", "?"),
        ("&-äh &+ko &=lacht 0ist (.) wauwau@o da [*] ! [+ bch] \x15100_200\x15", "wauwau da", "!"),
        ("+< ⌈2 und ⌉2 ↫d-d↫dann °so° ↗ +...", "und dann so", "+..."),
        ("ja, ist das okay@s:eng?", "ja , ist das okay", "?"),
        ("komm her!", "komm her", "!"),
        ("ach , &-äh , na ja , .", "ach , na ja", "."),
        ('er sagt “nein” +"/.', "er sagt nein", '+"/.'),
        ("das ist\n\tein Haus .", "das ist ein Haus", "."),
        ("das ist\nein Haus .", "das ist ein Haus", "."),
        ("0 [=! lacht] .", "", "."),
        ("] <<komm [her .", "komm her", "."),
        ("", "", ""),
    ],
)
def test_transcription_codes_are_stripped(read_file, make_chat, get_rows, tier, words, terminator):
    result = read_file("a.cha", make_chat(f"*MOT:\t{tier}"))
    assert get_rows(result.corpus, "words terminator") == [(words, terminator)]
    assert not result.unintelligible.any()


def test_unintelligible_speech_is_flagged_unless_retraced(read_file, make_chat, get_rows):
    tiers = ["das xxx ist gut .", "yyy@a .", "www.", "<das xxx> [//] das geht .", "xxxl passt ."]
    result = read_file("a.cha", make_chat(*(f"*MOT:\t{tier}" for tier in tiers)))
    assert result.unintelligible.tolist() == [True, True, True, False, False]
    assert get_rows(result.corpus, "words")[0] == "das xxx ist gut"


def test_utterance_metadata_is_read(read_file, make_chat, get_rows):
    text = make_chat(
        "*MOT:\tkomm mal\n\ther . \x151_2\x15",
        "%com:\tein Kommentar,\nder weitergeht",
        "@Comment:\ta header in mid-file",
        "*WIL:\t[- eng] no .",
        "*MOT:\t[- diary] er läuft .",
        "*FAT:\tna ?",
    )
    assert get_rows(
        read_file("a.cha", text).corpus, "speaker role language text file line age"
    ) == [
        ("MOT", "Mother", "deu", "komm mal her .", "a.cha", 8, 27.5),
        ("WIL", "Sister", "eng", "[- eng] no .", "a.cha", 13, 27.5),
        ("MOT", "Mother", "diary", "[- diary] er läuft .", "a.cha", 14, 27.5),
        ("FAT", "Father", "deu", "na ?", "a.cha", 15, 27.5),
    ]


def test_concatenated_transcripts_keep_their_headers(read_file, make_chat, get_rows):
    transcript = "\ufeff" + make_chat("*MOT:\tja .")
    corpus = read_file("a.cha", transcript + transcript.replace("2;03.15", "3;00.")).corpus
    assert get_rows(corpus, "age line") == [(27.5, 8), (36, 17)]


@pytest.mark.parametrize(
    "transform",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("cp1252"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " \r\n"),
        lambda text: text.replace("\t", " "),
        lambda text: text.replace("\n", "\n  "),
        lambda text: text.replace("ü", "u\u0308"),
        lambda text: text.lower().replace("brücke", "Brücke"),
    ],
)
def test_encoding_and_whitespace_variants_read_identically(
    read_file, make_chat, get_rows, transform
):
    text = make_chat("*MOT:\tüber die Brücke .", "*CHI:\tgroß !")
    assert get_rows(read_file("B.CHA", transform(text)).corpus) == get_rows(
        read_file("a.cha", text).corpus
    )


@pytest.mark.parametrize("line", ["*MOT\tkomm her .", "*MOT komm her .", "MOT:\tkomm .", "komm ."])
def test_malformed_utterance_reports_its_line(read_file, make_chat, line):
    with pytest.raises(InputError) as raised:
        read_file("a.cha", make_chat("*CHI:\tda .", line))
    assert (raised.value.code, raised.value.line, raised.value.text) == ("chat-syntax", 9, line)
    assert raised.value.path.endswith("a.cha")


def test_plain_text_in_cha_file_is_rejected(read_file):
    with pytest.raises(InputError, check=lambda error: error.code == "not-chat"):
        read_file("a.cha", "komm her .\n")


def test_misaligned_mor_tier_keeps_all_words(read_file, make_chat, get_rows):
    text = make_chat("*MOT:\tder Ball rollt .", "%mor:\tdet|der-Def-Art noun|Ball .")
    assert get_rows(read_file("a.cha", text).corpus, "words") == ["der Ball rollt"]
    result = read_file("a.cha", text, with_analysis=True)
    assert get_rows(result.corpus, "words") == ["der Ball rollt"]
    assert result.analysis.get_slice(0, 3) == ["", "", ""]


def test_sample_corpus_is_read_completely():
    files = corpora.list_source_files(corpora.SAMPLE_DIRECTORY)
    utterance_count = sum(file.read_bytes().count(b"\n*") for file in files)
    assert len(corpora.read_sources([corpora.SAMPLE_DIRECTORY]).corpus) == utterance_count > 2000


def test_plain_tiers_give_the_words_that_the_parser_gives():
    generator = random.Random(0)
    words = ["is(t)", "könn(e)n", "(ei)ne", "Über", "xxx", "www", "yy", "ça", "a ,", "(.)", "ß"]
    tiers = [
        " ".join([*generator.choices(words, k=generator.randint(1, 5)), generator.choice(".?!")])
        for _ in range(300)
    ]

    def tokenise(lines):
        return [[token for chunk in line.split() for token in split_chunk(chunk)] for line in lines]

    expected = tokenise(chat_codes._parse_tiers(tiers))
    assert tokenise(chat_codes.extract_spoken_words(tiers)) == expected
