"""The features of a %mor item in the Universal Dependencies style, which batchalign writes.

The tier has feature values without their names, and a default where the tagger gave no value:

    VERB, AUX   VerbForm `Inf`, Number `S`
    PRON        PronType `Int`, Number `S`, Person `1`
    ADJ         Number `S`, Person `1`
    DET         Definite `Def`

A default is kept only if another value or the lexicon confirms it. The tier has no features at all
for adverbs and particles, so the lexicon supplies PronType=Int and Polarity=Neg.
"""

import re
from collections.abc import Iterable

from satzbau.core.corpora.mor.lexicon import (
    INTERROGATIVES,
    LANGUAGES_WITHOUT_INFINITIVE,
    NEGATIONS,
)

type Features = dict[str, str]

UPOS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN SCONJ SYM VERB X".split()  # noqa: SIM905
)
_NOMINAL_VALUES = {
    "Case": "Nom Acc Dat Gen Voc Loc Ins Abl Erg Abs Par Ess Tra Ine Ill Ela Ade All Equ Ben",
    "Gender": "Masc Fem Neut",
    "Number": "Sing Plur Dual",
    "PronType": "Prs Art Dem Int Rel Ind Neg Tot Rcp Exc Emp",
}
_VERBAL_VALUES = {
    "VerbForm": "Fin Inf Part Ger Sup Conv Vnoun",
    "Mood": "Ind Sub Cnd Opt Jus Pot Nec Des Qot",
    "Tense": "Past Pres Fut Pqp",
    "Polarity": "Neg",
    "VerbType": "Mod",
}
_NUMBERS = {"S": "Sing", "P": "Plur", "D": "Dual"}
_NUMBER_AND_PERSON = re.compile(r"([SPD])([1-4]?)")
_VALUE = re.compile(r"[A-Z][a-z]+")  # `Dem,Rel` and `DemRel` both hold two values


def read_features(upos: str, lemma: str, suffixes: list[str], language: str) -> Features:
    """Return the features that the hyphen-separated `suffixes` of an item state."""
    values = _VALUE.findall(" ".join(suffixes))
    matches = filter(None, map(_NUMBER_AND_PERSON.fullmatch, suffixes))
    number, person = next(((_NUMBERS[match[1]], match[2]) for match in matches), ("", ""))
    match upos:
        case "VERB" | "AUX":
            return _read_verb(values, number, person, language)
        case "PRON":
            features = _read_pronoun(lemma, values, number, person, language)
            return features | {"Reflex": "Yes" if "reflx" in suffixes else ""}
        case "DET":
            return _read_determiner(values)
        case "ADJ":
            features = _name_values(values, _NOMINAL_VALUES)
            return features | {"Number": number if features["Case"] or number != "Sing" else ""}
        case "NOUN" | "PROPN":
            features = _name_values(values, _NOMINAL_VALUES)
            is_inflected = features["Case"] and features["Gender"]
            return features | {"Number": features["Number"] or ("Sing" if is_inflected else "")}
        case "ADV" | "PART" if lemma in NEGATIONS.get(language, ()):
            return {"Polarity": "Neg"}
        case "ADV" if lemma in INTERROGATIVES.get(language, ()):
            return {"PronType": "Int"}
        case _:
            return {}


def _name_values(values: Iterable[str], inventory: dict[str, str]) -> Features:
    stated = sorted(set(values))
    return {
        name: ",".join(v for v in stated if v in known.split()) for name, known in inventory.items()
    }


def _read_verb(values: list[str], number: str, person: str, language: str) -> Features:
    features = _name_values(values, _VERBAL_VALUES)
    if features["VerbForm"] == "Inf":
        # Some infinitives have a person or a tense, but none has both, or a mood.
        if features["Mood"] or (person and (features["Tense"] or "Imp" in values)):
            features["VerbForm"] = "Fin"
        elif language in LANGUAGES_WITHOUT_INFINITIVE:
            features["VerbForm"] = ""
    # With another mood, or on a non-finite form, Imp is an aspect or a tense.
    if "Imp" in values and not features["Mood"] and features["VerbForm"] in ("Fin", ""):
        features["Mood"] = "Imp"
    return features | {"Person": person, "Number": number if person or number != "Sing" else ""}


def _read_pronoun(
    lemma: str, values: list[str], number: str, person: str, language: str
) -> Features:
    features = _name_values(values, _NOMINAL_VALUES)
    if features["PronType"] == "Int":
        interrogatives = INTERROGATIVES.get(language)
        if person == "2" or (interrogatives is not None and lemma not in interrogatives):
            features["PronType"] = ""
    is_personal = features["PronType"] == "Prs"
    is_inflected = is_personal or features["Case"] or person != "1"
    return features | {
        "Person": person if is_personal or person != "1" else "",
        "Number": number if is_inflected or number != "Sing" else "",
    }


def _read_determiner(values: list[str]) -> Features:
    """Read a determiner, whose first `Def` or `Ind` is Definite and whose next is PronType."""
    definite = next((value for value in values if value in ("Def", "Ind")), "")
    others = values.copy()
    if definite:
        others.remove(definite)
    features = _name_values(others, _NOMINAL_VALUES)
    return features | {"Definite": definite if "Art" in values or definite == "Ind" else ""}
