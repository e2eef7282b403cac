"""The cleaning steps, word lists and language detection."""

import random
import re

import pytest

from satzbau.core import InputError, corpora, tagging
from satzbau.core.tagging import Preparation, cleaning
from satzbau.core.tagging.wordlists import read_word_lists

LISTS = read_word_lists()


def edit_text(text, lists=LISTS, **settings):
    corpus = cleaning.edit_words(corpora.read_texts([text]).corpus, Preparation(**settings), lists)
    return " ".join(corpus.words_of(0))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("meinste das ?", "meinst du das"),
        ("Haste Durst?", "Hast du Durst"),
        ("geht's dir gut ?", "geht es dir gut"),
        ("geht’s dir gut ?", "geht es dir gut"),
        ("jetzt gehts los", "jetzt geht es los"),
        ("das ist 'ne Kuh .", "das ist eine Kuh"),
        ("da steht ne kuh", "da steht eine kuh"),
        ("leg's auf's Sofa", "leg es aufs Sofa"),
        ("das sollen wer machen", "das sollen wir machen"),
        ("ham wer das ?", "haben wir das"),
        ("wenn wer das zusammen bauen", "wenn wir das zusammen bauen"),
        ("isses gut ?", "ist es gut"),
        ("was ist ein das ?", "was ist denn das"),
        ("wo is ein des Pferd ?", "wo ist denn das Pferd"),
        ("das kann mer nich eßen", "das kann man nicht essen"),
        ("wir koennen ueber die Bruecke gehen .", "wir können über die Brücke gehen"),
        ("Aepfel und Baeume geuebt", "Äpfel und Bäume geübt"),
        ("ach , das ist äh , ein hmmm Esel", "das ist , ein Esel"),
        ("Oh, na ja, nee das passt", "das passt"),
        ("so , jetzt wird geputzt", "jetzt wird geputzt"),
        ("der Turm wackelt , ne ?", "der Turm wackelt"),
        ("der Turm wackelt oder hm ?", "der Turm wackelt"),
        ("der Turm wackelt , nicht wahr ?", "der Turm wackelt"),
        ("das ist ein Dachs genau .", "das ist ein Dachs"),
        ("du hältst fest , ja ?", "du hältst fest"),
        ("der Turm wackelt , nicht ?", "der Turm wackelt"),
    ],
)
def test_colloquial_forms_are_normalised(text, expected):
    assert edit_text(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "wer hat das gemacht ?",
        "mal sehen wer da klingelt",
        "wenn wer kommt bellt er",
        "was ist ein Zebra ?",
        "wer steigt ein da vorne ?",
        "die nächste kiste musste weg",
        "das Dach des Hauses",
        "wir bauen neue Feuer für den Poet",
        "Michael spielt zuerst aktuelle Duette auf der Oboe",
        "die Legoeisenbahn steht quer neben der Statue",
        "das Ei ist ja eh kalt",
        "der Turm wackelt nicht ?",
        "das ist doch nicht wahr ?",
        "Saft oder Milch ?",
        "ja oder nein ?",
        "so geht das",
        "ich kenne den Weg genau",
        "der Ball macht bumm",
    ],
)
def test_standard_forms_are_unchanged(text):
    assert edit_text(text) == text.removesuffix(" ?")


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("umlauts", "hast du Kaese"),
        ("colloquial", "haste Käse"),
        ("fillers", "ach hast du Käse"),
        ("tag-questions", "hast du Käse gell"),
    ],
)
def test_skip_disables_step(step, expected):
    assert edit_text("ach haste Kaese gell ?", skip=step) == expected


def test_rule_context_stops_at_utterance_boundary():
    texts = ["das sollen", "wer denn", "", "was ist", "ein das"]
    corpus = cleaning.edit_words(corpora.read_texts(texts).corpus, Preparation(), LISTS)
    assert [" ".join(corpus.words_of(index)) for index in range(5)] == texts


def test_cleaning_is_independent_of_other_utterances():
    words = re.findall(r"\S+", "ach ja ne , wer ein was ist haben das oder haste so des Kuh ham")
    rng = random.Random(0)
    texts = [
        " ".join(rng.choices(words, k=rng.randrange(7))) + rng.choice(["", " ?", " ."])
        for _ in range(60)
    ]
    corpus = cleaning.edit_words(corpora.read_texts(texts).corpus, Preparation(), LISTS)
    assert [" ".join(corpus.words_of(i)) for i in range(60)] == [edit_text(text) for text in texts]


def test_user_lists_extend_and_override_shipped_lists(write):
    user_list = write(
        "own.txt",
        "[Fillers]\nschwuppdiwupp  # a family word\nhm = hm\n\n[colloquial]\nnet wahr = gell\n"
        "i = ich / {dialect} _\n[classes]\ndialect = woaß\ndu-verb = hämmerst\n"
        "[not-umlauts]\nRaes*\n",
    )
    lists = read_word_lists([user_list])
    assert (
        edit_text("schwuppdiwupp hm oh hämmerste in Raesfeld", lists)
        == "hm hämmerst du in Raesfeld"
    )
    assert edit_text("des woaß i , net wahr ?", lists) == "das woaß ich"


@pytest.mark.parametrize(
    ("text", "line", "code"),
    [
        ("hm\n", 1, "word-list-syntax"),
        ("[filers]\n", 1, "word-list-syntax"),
        ("[fillers]\nhm = ja\n", 2, "word-list-syntax"),
        ("[fillers]\nhm, tja\n", 2, "word-list-syntax"),
        ("[colloquial]\n\nhaste\n", 3, "word-list-syntax"),
        ("[colloquial]\na = b / c\n", 2, "word-list-syntax"),
        ("[colloquial]\na = b / {w} _\n", 2, "undefined-class"),
        ("[fillers]\n+a\n", 2, "word-list-syntax"),
        ("[fillers]\na||b\n", 2, "word-list-syntax"),
        ("[classes]\nwh\n", 2, "word-list-syntax"),
    ],
)
def test_invalid_list_reports_code_and_line(write, text, line, code):
    path = write("user.txt", text)
    with pytest.raises(InputError) as error:
        read_word_lists([path])
    assert (error.value.code, error.value.path, error.value.line) == (code, path, line)


def test_user_rule_cannot_match_across_boundary(write):
    lists = read_word_lists([write("user.txt", "[colloquial]\nda = dort / _ !nie Hund\n")])
    corpus = corpora.read_texts(["wir sind da", "Hund bellt"]).corpus
    assert cleaning.edit_words(corpus, Preparation(), lists).words_of(0) == ["wir", "sind", "da"]


def test_random_lists_apply_or_raise_input_error(write):
    fragments = [*"a*+_/=!|{},?$^(\\.ä", "ach", "{wh}", "{wh}e", "...", *" " * 12]
    rng, valid_count = random.Random(1), 0
    for _ in range(60):
        section = rng.choice(["fillers", "colloquial", "foreign", "not-umlauts"])
        line = "".join(rng.choices(fragments, k=rng.randrange(1, 7)))
        try:
            lists = read_word_lists([write("own.txt", f"[{section}]\n{line}")])
        except InputError:
            continue
        valid_count += isinstance(edit_text("ach was , a ist das ?", lists), str)
    assert valid_count >= 5


def test_cleaning_keeps_60_percent_of_leo(shared):
    funnel = tagging.prepare_terminals(
        [shared / "data/childes/german-leo/adult.txt"], Preparation()
    ).funnel
    assert funnel.kept >= 0.6 * funnel.read
    assert funnel.dropped.get("other-languages", 0) < 0.001 * funnel.read
