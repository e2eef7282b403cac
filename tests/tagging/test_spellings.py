"""Tests of elisions, clitic `denn`, digraphs in names, and time marks without delimiters."""

import pytest

from satzbau.core import corpora
from satzbau.core.tagging import Preparation, cleaning, read_word_lists


def edit_text(text):
    corpus = corpora.read_texts([text]).corpus
    return " ".join(cleaning.edit_words(corpus, Preparation(), read_word_lists()).words_of(0))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ich hab es g'sehn und g'seh'n", "ich hab es gesehen und gesehen"),
        ("gib es z'rück", "gib es zurück"),
        ("has' du die Katz' geseh'n", "hast du die Katze gesehen"),
        ("Kanns' du steh'n", "Kannst du stehen"),
        ("du bis' heut' dran", "du bist heut dran"),
        ("was soll'n wir spiel'n", "was sollen wir spielen"),
        ("wir war'n bei den ander'n", "wir waren bei den anderen"),
        ("das war'n Traktor", "das war ein Traktor"),
        ("ich hab'n Traktor", "ich hab ein Traktor"),
        ("komm' jetz' 'rein", "komm jetzt rein"),
        ("lass' das , ich les' vor", "lass das , ich les vor"),
        ("das ist Hans' Rock'n'Roll", "das ist Hans' Rock'n'Roll"),
        ("was suchstn du", "was suchst denn du"),
        ("was suchst'n du", "was suchst denn du"),
        ("was has'n du da", "was hast denn du da"),
        ("wo hastn das her", "wo hast du denn das her"),
        ("wer kommtn da", "wer kommt denn da"),
        ("Oelkers holt Juergen", "Oelkers holt Juergen"),
        ("Frau Baecker kennt den Baecker", "Frau Baecker kennt den Bäcker"),
        ("der Baer faehrt nach Muenchen", "der Bär fährt nach München"),
    ],
)
def test_spelling_is_normalised(text, expected):
    assert edit_text(text) == expected


@pytest.mark.parametrize("mark", ["10_2500", "•10_2500•", "\x1510_2500\x15"])
def test_chat_time_mark_is_removed(write, mark):
    path = write("a.cha", f"@Begin\n*MOT:\tda {mark} sind 3 Kühe . {mark}\n@End\n")
    corpus = corpora.read_sources([path]).corpus
    assert (corpus.words_of(0), corpus.terminator[0]) == (["da", "sind", "3", "Kühe"], ".")
