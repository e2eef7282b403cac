import random

import pytest

from satzbau.core import corpora
from satzbau.core.tagging.language_identification import find_foreign_lines, identify_language
from satzbau.core.tagging.wordlists import read_word_lists

LISTS = read_word_lists()
GERMAN = [
    "der Bagger gräbt ein tiefes Loch",
    "Papa baut Türme",
    "wir fliegen nach New York",
    "Tom will Jerry",
    "wir singen jetzt alle zusammen happy birthday",
    "was war in dem Sack",
    "man hat also Hunger",
    "okay",
]
ENGLISH = [
    "where did you put the shovel",
    "that's a very tall tower",
    "shall we feed the ducks",
    "grandpa is mowing the lawn",
    "no , it doesn't go there",
]
CHINESE = ["我们 去 公园 吧", "这个 是 Tom 的 车", "你要不要喝水"]
DUTCH = ["waar heb je de schep gelaten", "de poes ligt op het bed", "wij gaan naar buiten"]


def read_corpus(texts):
    return corpora.read_texts(texts).corpus


@pytest.mark.parametrize("shuffled", [False, True])
def test_foreign_lines_are_found_in_a_mostly_foreign_corpus(shuffled):
    texts = GERMAN * 200 + ENGLISH * 200 + CHINESE * 200 + DUTCH * 50
    if shuffled:
        random.Random(0).shuffle(texts)
    corpus = read_corpus(texts)
    assert identify_language(corpus, LISTS) == "deu"
    assert find_foreign_lines(corpus, "deu", LISTS).tolist() == [t not in GERMAN for t in texts]


def test_german_lines_are_foreign_in_an_english_corpus():
    corpus = read_corpus(ENGLISH * 20 + GERMAN[:1] + DUTCH)
    assert identify_language(corpus, LISTS) == "eng"
    assert find_foreign_lines(corpus, "eng", LISTS).tolist() == [False] * 100 + [True] * 4


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Hunde bellen laut"], "deu"),
        (["hoppe hoppe reiter"], "deu"),
        ([f"Hunde jagen Hase{index}" for index in range(60)], "deu"),
        (GERMAN, "deu"),
        (ENGLISH, "eng"),
        (["the dog barks"], "eng"),
        (DUTCH, "nld"),
        (CHINESE, "zho"),
        (["tu veux encore du pain", "il est dans la cuisine", "ne touche pas"], "fra"),
        (["bu araba çok güzel", "topu bana ver", "şimdi uyku zamanı"], "tur"),
    ],
)
def test_identify_language_of_tiny_corpus(texts, expected):
    assert identify_language(read_corpus(texts), LISTS) == expected


@pytest.mark.parametrize("language", ["jpn", "diary", ""])
def test_nothing_is_foreign_if_the_model_does_not_recognise_the_language(language):
    corpus = read_corpus(["kore wa nan desu ka", "ookii inu ga iru ne", "mou ikkai yatte"])
    assert not find_foreign_lines(corpus, language, LISTS).any()


def test_user_lists_override_the_model(write):
    lists = read_word_lists([write("own.txt", "[german]\nthe wheels on bus\n[foreign]\nhat man\n")])
    corpus = read_corpus(["the wheels on the bus", "man hat Hunger"])
    assert find_foreign_lines(corpus, "deu", LISTS).tolist() == [True, False]
    assert find_foreign_lines(corpus, "deu", lists).tolist() == [False, True]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("de-AT", "deu"), ("Deutsch", "deu"), ("Croatian", "hrv"), ("TR", "tur"), ("diary", "diary")],
)
def test_normalise_language(name, expected):
    assert corpora.normalise_language(name) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [("german-simone", "deu"), ("croatian-vjeran", "hrv"), ("japanese-tai", "")],
)
def test_identify_language_of_real_corpus(shared, name, expected):
    lines = (shared / "data/childes" / name / "adult.txt").read_text("utf-8").splitlines()
    assert identify_language(read_corpus(lines[:3000]), LISTS) == expected


@pytest.mark.parametrize(
    "name",
    ["ud/Dutch-Alpino.conllu", "childes/french-philippe/adult.txt", "childes/croatian-vjeran"],
)
def test_at_most_3_percent_of_foreign_lines_in_leo_are_kept(shared, name):
    german = (shared / "data/childes/german-leo/adult.txt").read_text("utf-8").splitlines()[:3000]
    other = corpora.read_sources([shared / "data" / name]).corpus
    other = other.take(other.lengths >= 5)
    foreign = [" ".join(other.words_of(index)) for index in range(700)]
    is_foreign = find_foreign_lines(read_corpus(german + foreign), "deu", LISTS)
    assert is_foreign[:3000].mean() <= 0.01
    assert is_foreign[3000:].mean() >= 0.97
