"""The form of a verb does not depend on its position. The utterances are model-written."""

import pytest

from satzbau.core.tagging.german.tagger import make_tagger

# The verb, its expected tag, and the other phrases of the utterance.
CASES = [
    ("bauen", "VVINF", ["Turm"]),
    ("essen", "VVINF", ["Keks"]),
    ("holen", "VVINF", ["Mama", "Buch"]),
    ("holen", "VVINF", ["Emma", "Ball"]),
    ("trinken", "VVINF", ["ich", "Saft"]),
    ("waschen", "VVINF", ["Hände"]),
    ("waschen", "VVINF", ["nicht", "Haare"]),
    ("schaukeln", "VVINF", ["nochmal"]),
    ("holen", "VVINF", ["die Kerze"]),
    ("spielen", "VVINF", ["mit den Kindern"]),
    ("aufmachen", "VVINF", ["Tür"]),
    ("anziehen", "VVINF", ["die Schuhe"]),
    ("ausbreiten", "VVINF", ["Handtuch"]),
    ("haben", "VAINF", ["Keks"]),
    ("füttern", "VVINF", ["wir wollen", "die Enten"]),
    ("holen", "VVFIN", ["wir", "Saft"]),
    ("holen", "VVFIN", ["wenn wir", "Saft"]),
    ("spielen", "VVFIN", ["die Kinder", "draußen"]),
    ("kommen", "VVFIN", ["da", "Autos"]),
    ("haben", "VAFIN", ["wir", "Hunger"]),
    ("können", "VMFIN", ["wir", "das"]),
    ("mache", "VVFIN", ["ich", "jetzt", "Quatsch"]),
    ("verloren", "VVPP", ["Schuh"]),
    ("vergessen", "VVPP", ["Papa hat", "den Schlüssel"]),
    ("gehört", "VVFIN", ["der Ball", "mir"]),
]


@pytest.fixture(scope="module")
def tagger():
    return make_tagger()


@pytest.mark.parametrize("capitalisation", ["nouns", "none"])
def test_verb_tag_is_independent_of_position(tagger, capitalisation):
    errors = []
    for verb, expected, phrases in CASES:
        for index in range(len(phrases) + 1):
            text = " ".join([*phrases[:index], verb, *phrases[index:]])
            words = (text.lower() if capitalisation == "none" else text).split()
            tag = tagger.tag([words], capitalisation=capitalisation)[0][words.index(verb)]
            if tag != expected:
                errors.append((text, tag))
    assert errors == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("die Kinder singen und tanzen", "VVFIN"),
        ("erst singen und dann tanzen", "VVINF"),
        ("die Hunde , die der Opa mag , bellen", "VVFIN"),
        ("die Hunde , die den Ball suchen , bellen", "VVFIN"),
        ("du darfst den Keks , den wir backen , essen", "VVINF"),
    ],
)
def test_subject_is_found_across_coordination_and_relative_clause(tagger, text, expected):
    assert tagger.tag([text.split()])[0][-1] == expected


def test_particle_tag_is_independent_of_verb_position(tagger):
    utterances = [["rein", "Ball", "werfen"], ["werfen", "Ball", "rein"], ["Ball", "rein"]]
    rows = zip(utterances, tagger.tag(utterances), strict=True)
    assert [tags[words.index("rein")] for words, tags in rows] == ["PTKVZ", "PTKVZ", "ADV"]


def test_root_infinitives_file(tagger, shared):
    path = next(shared.glob("cases/**/root_infinitives.txt"))
    utterances = [line.split() for line in path.read_text(encoding="utf-8").splitlines()]
    verb_tags = [tag for tags in tagger.tag(utterances) for tag in tags if tag.startswith("V")]
    assert verb_tags == ["VVINF"] * 6 + ["VVFIN"]
