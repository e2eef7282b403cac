"""Readings: the text form, UD features and German morphology. The examples are model-written."""

import numpy as np
import pytest

from satzbau.core import InputError
from satzbau.core.corpora import Column, Corpus
from satzbau.core.tagging.german.readings import analyse_token, compute_readings
from satzbau.core.tagging.german.stts import STTS
from satzbau.core.tagging.readings import format_readings, is_compatible, parse_readings
from satzbau.core.tagging.ud_readings import convert_feats


def build_corpus(lines):
    words, tags = zip(*(token.split("/") for line in lines for token in line.split()), strict=True)
    offsets = np.cumsum([0, *(len(line.split()) for line in lines)])
    return Corpus.from_words(offsets, Column.from_strings(words), tags=Column.from_strings(tags))


def unify_tokens(phrase, **features):
    unified = [features]
    for token in phrase.split():
        readings = parse_readings(analyse_token(*token.split("/")))
        unified = [{**a, **b} for a in unified for b in readings if is_compatible(a, b)]
    return unified


def test_text_form_is_canonical():
    text = "case=nom,num=sg,gen=f|case=acc,num=sg,gen=f"
    assert format_readings(parse_readings("gen=f, num=sg, case=acc|num=sg,case=nom,gen=f")) == text
    assert format_readings([{"num": "pl"}, {"num": "pl", "case": "dat"}]) == "num=pl"
    assert parse_readings("") == [{}]
    assert format_readings([{}, {"num": "pl"}]) == ""


@pytest.mark.parametrize("text", ["nom", "case=", "case=nom|", "num=sg,num=pl", "a=b=c"])
def test_malformed_text_raises(text):
    with pytest.raises(InputError) as error:
        parse_readings(text)
    assert error.value.code == "reading-syntax"


@pytest.mark.parametrize(
    ("feats", "expected"),
    [
        ("Case=Acc,Nom|Gender=Fem|Number=Sing", "case=nom,num=sg,gen=f|case=acc,num=sg,gen=f"),
        ("Mood=Ind|Number=Plur|Person=1", "num=pl,per=1"),
        ("Case=Erg|Gender=Com|Number[psor]=Sing", "case=erg,gen=com"),
        ("Number=Plur|Person=1|Poss=Yes", "num=pl"),
        ("Case=Nom|Person=2|Polite=Form", "case=nom"),
        ("_", ""),
        ("Case=", ""),
    ],
)
def test_convert_feats(feats, expected):
    assert convert_feats(feats) == expected


@pytest.mark.parametrize(
    ("token", "expected"),
    [
        ("Ihn/PPER", "case=acc,num=sg,per=3,gen=m"),
        ("sich/PRF", "case=acc,per=3|case=dat,per=3"),
        ("denen/PRELS", "case=dat,num=pl"),
        ("wem/PWS", "case=dat,num=sg"),
        (
            "keiner/PIS",
            "case=nom,num=sg,gen=m|case=dat,num=sg,gen=f|case=gen,num=sg,gen=f|case=gen,num=pl",
        ),
        ("zur/APPRART", "case=dat,num=sg,gen=f,decl=weak"),
        ("mit/APPR", "case=dat"),
        ("auf/APPR", "case=acc|case=dat"),
        ("Katze/NN", "num=sg,gen=f"),
        ("Kindern/NN", "case=dat,num=pl"),
        ("gibt/VVFIN", "num=sg,per=3"),
        ("wolltest/VMFIN", "num=sg,per=2"),
        ("kam/VVFIN", "num=sg,per=1|num=sg,per=3"),
        ("sind/VAFIN", "num=pl,per=1|num=pl,per=3"),
        ("Blorf/NN", ""),
        ("lila/ADJA", ""),
        ("dessen/PRELAT", ""),
        ("gern/ADV", ""),
    ],
)
def test_analyse_token(token, expected):
    assert analyse_token(*token.split("/")) == expected


@pytest.mark.parametrize(
    ("phrase", "expected_cases"),
    [
        ("der/ART Hund/NN", "nom"),
        ("den/ART Hund/NN", "acc"),
        ("den/ART Hunden/NN", "dat"),
        ("des/ART Hauses/NN", "gen"),
        ("dem/ART Löwen/NN", "dat"),
        ("der/ART Zeitung/NN", "dat gen"),
        ("ein/ART großer/ADJA Ball/NN", "nom"),
        ("das/ART kleine/ADJA Ferkelchen/NN", "nom acc"),
        ("meine/PPOSAT neuen/ADJA Handschuhe/NN", "nom acc"),
        ("im/APPRART Garten/NN", "dat"),
        ("einem/ART Kleinen/NN", "dat"),
        ("beim/APPRART Baden/NN", "dat"),
        ("für/APPR diesen/PDAT Teller/NN", "acc"),
        ("ein/ART große/ADJA Ball/NN", ""),
        ("das/ART großes/ADJA Haus/NN", ""),
        ("eine/ART Katzen/NN", ""),
        ("die/ART Hund/NN", ""),
        ("mit/APPR die/ART Katze/NN", ""),
    ],
)
def test_noun_phrase_cases(phrase, expected_cases):
    assert {reading["case"] for reading in unify_tokens(phrase)} == set(expected_cases.split())


@pytest.mark.parametrize(
    ("article", "singular", "plural"),
    [
        *(("der", *pair.split("/")) for pair in ["Bäcker/Bäcker", "Vater/Väter", "Arzt/Ärzte"]),
        *(("der", *pair.split("/")) for pair in ["Student/Studenten", "Motor/Motoren"]),
        *(("die", *pair.split("/")) for pair in ["Mutter/Mütter", "Schwester/Schwestern"]),
        *(("die", *pair.split("/")) for pair in ["Gärtnerin/Gärtnerinnen", "Firma/Firmen"]),
        *(("das", *pair.split("/")) for pair in ["Kind/Kinder", "Auto/Autos", "Museum/Museen"]),
        ("das", "Bilderbuch", "Bilderbücher"),
    ],
)
def test_subject_number(article, singular, plural):
    for phrase, number in ((f"{article}/ART {singular}/NN", "sg"), (f"die/ART {plural}/NN", "pl")):
        assert {reading["num"] for reading in unify_tokens(phrase, case="nom")} == {number}


def test_verbs_agree_only_with_their_pronouns():
    paradigms = ["lache lachst lacht lachen lacht", "lese liest liest lesen lest"]
    paradigms += ["fuhr fuhrst fuhr fuhren fuhrt", "darf darfst darf dürfen dürft"]
    paradigms += ["käme kämest käme kämen kämet", "warte wartest wartet warten wartet"]
    for forms in map(str.split, paradigms):
        for pronoun, form in zip(["ich", "du", "er", "wir", "ihr"], forms, strict=True):
            assert unify_tokens(f"{pronoun}/PPER {form}/VVFIN", case="nom"), form
        assert not unify_tokens(f"er/PPER {forms[3]}/VVFIN")
        assert not unify_tokens(f"wir/PPER {forms[2]}/VVFIN")


def test_compute_readings_matches_analyse_token_on_unusual_words():
    words = ["der", "Die", "-", "e", "n", "3", "E-Mail-", "中文", "ß" * 500, "'s", ""]
    tokens = [(word, tag) for word in words for tag in (*STTS, "", "NOUN")]
    corpus = build_corpus([" ".join(map("/".join, tokens))])
    texts = compute_readings(corpus).get_slice(0, len(tokens))
    assert texts == [analyse_token(*token) for token in tokens]
    assert all(format_readings(parse_readings(text)) == text for text in texts)


def test_empty_corpus_has_no_readings():
    corpus = Corpus.from_words(np.zeros(1, np.intp), Column.from_strings([]))
    assert len(compute_readings(corpus)) == 0
