"""Readings from the FEATS of Universal Dependencies, in any language."""

from itertools import product

from satzbau.core.tagging.readings import format_readings

_FEATURES = {"Case": "case", "Number": "num", "Person": "per", "Gender": "gen"}
_VALUES = {"Sing": "sg", "Plur": "pl", "Masc": "m", "Fem": "f", "Neut": "n"}
# Subtypes that agree as a singular or a plural.
_VALUES |= {"Coll": "sg", "Ptan": "pl"}


def convert_feats(feats: str) -> str:
    """Return the readings, in text form, of a FEATS value such as `Case=Acc,Nom|Number=Sing`.

    Values without a short name are written in lower case (`case=erg`, `gen=com`). Other features,
    including layered ones such as `Number[psor]`, are ignored.
    """
    choices = {}
    for item in feats.split("|"):
        name, _, text = map(str.strip, item.partition("="))
        values = [value for value in map(str.strip, text.split(",")) if value.isalnum()]
        if name in _FEATURES and values:
            choices[_FEATURES[name]] = [_VALUES.get(value, value.lower()) for value in values]
    # A possessive's Person is its possessor's, and a polite pronoun's is not the one that agrees.
    if not {"Poss=Yes", "Polite=Form"}.isdisjoint(feats.split("|")):
        choices.pop("per", None)
    combinations = product(*choices.values())
    return format_readings(dict(zip(choices, values, strict=True)) for values in combinations)
