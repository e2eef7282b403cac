"""The default tagger on model-written speech. Words without a tag are context."""

import random

import pytest

from satzbau.core import InputError
from satzbau.core.tagging import tag_texts
from satzbau.core.tagging.german import data_files
from satzbau.core.tagging.german.capitalisation import detect_capitalisation
from satzbau.core.tagging.german.stts import STTS
from satzbau.core.tagging.german.tagger import get_tag_probabilities, make_tagger
from satzbau.core.tagging.preparation import Preparation

SPEECH = """
wir/PPER sind/VAFIN im/APPRART Zoo/NN ./$.
komm/VVIMP her/PTKVZ !/$.
guck/VVIMP mal/ADV .
gib/VVIMP mir/PPER bitte/PTKANT den/ART Becher/NN .
mal/VVIMP mal/ADV eine Sonne/NN .
jetzt spiel/VVIMP doch/ADV mit/APPR dem Kran .
sei/VAIMP schön leise/ADJD .
helft/VVIMP mir beim Tragen .
komm/VVIMP ich zeig/VVFIN dir die Ziege .
ich komm/VVFIN gleich zu dir .
den Turm bau/VVFIN ich nachher .
ich male/VVFIN eine Blume .
der Kleine schreit/VVFIN so laut .
ach/ITJ .
hm/ITJ ?
oh/ITJ ein Marienkäfer/NN .
hmmmm/ITJ das duftet/VVFIN sooo/ADV gut .
ja/PTKANT die Suppe ist ja/ADV noch heiß/ADJD .
doch/PTKANT die Mütze passt doch/ADV .
nee/PTKANT der Kater schläft ne/PTKANT ?
ich hole ne/ART Decke .
wo bleibt denn/ADV der Kran ?
zieh/VVIMP die Stiefel aus/PTKVZ .
der Saft kommt aus/APPR der Flasche .
mach die Dose zu/PTKVZ .
der Pulli ist zu/PTKA klein .
du brauchst nicht zu/PTKZU weinen/VVINF .
hör auf/PTKVZ Lena/NE .
wirf den Klotz rein/PTKVZ .
die Ente ist weg/ADV .
da ist der Mann der/PRELS die/ART Briefe bringt/VVFIN .
wo sind die Klötze die/PRELS wir gekauft haben/VAFIN ?
die Katze die/PDS hat Hunger .
Emma/NE hol mal den/ART Papa/NN .
der/PDS bellt aber/ADV laut .
der/ART Dackel bellt .
das/PDS sind Gänse/NN .
ich nehme den/PDS da .
magst du noch einen/PIS ?
willst du was/PIS trinken/VVINF ?
weißt du was/PWS die Kuh frisst/VVFIN ?
wir wollen die Enten füttern/VVINF .
wir füttern/VVFIN die Enten .
wenn wir die Enten füttern/VVFIN .
erstmal Zähne putzen/VVINF .
du hast den Schuh verloren/VVPP .
der Becher ist runtergefallen/VVPP .
du freust dich/PRF .
ich kitzle/VVFIN dich/PPER .
das Kamel brummt wie/KOKOM ein Bär .
wie/PWAV heißt die Puppe ?
der König sprach/VVFIN mit dem Frosch .
du hättest die Jacke anziehen/VVINF sollen/VMINF .
darf der Teddy mitfahr/VVINF ?
wenn ich die Dose aufmach/VVFIN .
wart/VAFIN ihr im Schwimmbad ?
wir bleiben hier bis/KOUS es aufhört/VVFIN .
füttere die Hühner die/PRELS weggelaufen sind/VAFIN .
"""
CASES = [[item.partition("/")[::2] for item in line.split()] for line in SPEECH.strip().split("\n")]


@pytest.fixture(scope="module")
def tagger():
    return make_tagger()


@pytest.mark.parametrize("capitalisation", ["nouns", "sentences", "none"])
def test_speech_is_tagged_under_each_capitalisation(tagger, capitalisation):
    utterances = [[word for word, _ in case] for case in CASES]
    if capitalisation == "sentences":
        utterances = [[words[0].capitalize(), *words[1:]] for words in utterances]
    if capitalisation == "none":
        utterances = [[word.lower() for word in words[:-1]] for words in utterances]
    assert detect_capitalisation(utterances) == capitalisation
    errors = [
        (" ".join(words), word, tag)
        for case, words, tags in zip(CASES, utterances, tagger.tag(utterances), strict=True)
        for (word, expected), tag in zip(case, tags, strict=False)
        if expected and expected != tag
    ]
    assert errors == []


@pytest.mark.parametrize(
    ("typed", "standard"),
    [
        ("meinste das ?", "meinst du das ?"),
        ("geht's dir gut ?", "geht es dir gut ?"),
        ("das ist 'ne Kuh .", "das ist eine Kuh ."),
        ("wir koennen ueber die Bruecke gehen .", "wir können über die Brücke gehen ."),
        ("das sollen wer machen", "das sollen wir machen"),
        ("isses gut ?", "ist es gut ?"),
        ("was ist ein das ?", "was ist denn das ?"),
    ],
)
def test_colloquial_forms_are_tagged_like_standard_forms(tagger, typed, standard):
    corpus = tag_texts([typed], Preparation())
    expected = [tag for tag in tagger.tag([standard.split()])[0] if tag != "$."]
    assert corpus.tags.get_slice(0, len(corpus.words)) == expected


def test_capitalised_names_do_not_imply_capitalised_nouns():
    assert detect_capitalisation([["da", "hat", "Emma", "einen", "ball"]] * 30) == "none"


def test_capital_selects_noun_tag(tagger):
    utterances = [["das", "Essen", "ist", "kalt"], ["das", "essen", "wir"], ["ein", "Aua"]]
    assert [tags[1] for tags in tagger.tag(utterances)] == ["NN", "VVFIN", "NN"]
    mixed = tagger.tag([["Guck", "mal", "das", "Rote", "Meer"]], capitalisation="nouns")
    assert mixed == [["VVIMP", "ADV", "ART", "ADJA", "NN"]]


def test_empty_utterances_and_symbols_keep_alignment(tagger):
    unusual_tokens = ["", "3", ",", "„", "中文", "x" * 500, "🙂", "?"]
    tags = tagger.tag([[], ["komm", "her"], [], unusual_tokens, []])
    assert [len(row) for row in tags] == [0, 2, 0, 8, 0]
    assert tags[1] == ["VVIMP", "PTKVZ"]
    assert tags[3][1:4] == ["CARD", "$,", "$("]
    assert set(tags[3]) <= set(STTS)
    assert tagger.tag([]) == []
    assert tagger.tag([[]]) == [[]]


def test_tags_are_independent_of_jobs_and_order(tagger):
    words = [word for case in CASES for word, _ in case]
    rng = random.Random(0)
    utterances = [rng.choices(words, k=rng.randrange(15)) for _ in range(6000)]
    together = make_tagger(jobs=3).tag(utterances, capitalisation="nouns")
    assert make_tagger(jobs=1).tag(utterances[::-1], capitalisation="nouns")[::-1] == together
    assert [tagger.tag([u], capitalisation="nouns")[0] for u in utterances[:10]] == together[:10]


def test_closed_class_list_has_only_stts_tags():
    assert {tag for tags in data_files.read_closed_class_words().values() for tag in tags} <= set(
        STTS
    )


def test_identity_depends_on_layer_but_not_jobs():
    assert make_tagger(jobs=1).identity == make_tagger().identity
    assert make_tagger(layer=False).identity != make_tagger().identity


def test_get_tag_probabilities():
    assert [tag for tag, _ in get_tag_probabilities("das")] == ["PDS", "ART", "PRELS"]
    assert sum(probability for _, probability in get_tag_probabilities("das")) == pytest.approx(1)
    assert get_tag_probabilities("Schaufelbagger")[0][0] == "NN"


def test_invalid_tagger_options_raise(tmp_path):
    with pytest.raises(InputError, match="stansa") as error:
        make_tagger("stansa")
    assert error.value.code == "invalid-choice"
    with pytest.raises(InputError) as error:
        make_tagger("hanta", model=tmp_path)
    assert error.value.code == "conflicting-options"
