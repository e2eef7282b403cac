"""The morphological readings of a token, and their text form. Independent of the language.

A reading maps features to values, and a feature that it does not state has every value. A token's
readings are written `case=nom,num=sg|case=acc,num=sg`. The empty text stands for all readings.
"""

from collections.abc import Iterable, Mapping

from satzbau.core import InputError

type Reading = Mapping[str, str]

FEATURE_VALUES = {
    "case": ("nom", "acc", "dat", "gen"),
    "num": ("sg", "pl"),
    "per": ("1", "2", "3"),
    "gen": ("m", "f", "n"),
    "decl": ("strong", "weak"),
}
"""The order of features and values in the text form. Others follow in alphabetical order."""
ALL_READINGS = "*"
"""All readings, in a column where the empty text means that none are given."""
AGREEMENT = "agr"
_AGREEMENT_VALUES = {
    **{f"{per}{num}": {"per": per, "num": num} for per in "12" for num in ("sg", "pl")},
    **{f"3{gen}": {"per": "3", "num": "sg", "gen": gen} for gen in "mfn"},
    "3pl": {"per": "3", "num": "pl"},
}
_FEATURE_RANKS = {feature: rank for rank, feature in enumerate(FEATURE_VALUES)}


def format_readings(readings: Iterable[Reading]) -> str:
    """Return the canonical text of `readings`, without those that another one subsumes."""
    distinct = {frozenset(reading.items()) for reading in readings}
    general = (pairs for pairs in distinct if not any(other < pairs for other in distinct))
    rows = [sorted(pairs, key=_get_sort_key) for pairs in general]
    rows.sort(key=lambda row: list(map(_get_sort_key, row)))
    return "|".join(",".join(map("=".join, row)) for row in rows)


def parse_readings(text: str) -> list[Reading]:
    """Parse the text form. The empty `text` gives one reading that states no feature.

    A semicolon can replace the bar, which separates the items of CoNLL-U's MISC column.
    """
    if text.strip() in ("", ALL_READINGS):
        return [{}]
    return [_parse_reading(part, text) for part in text.replace(";", "|").split("|")]


def split_readings(token: str) -> tuple[str, str]:
    """Split `NN[gen=m|gen=n]` into its tag and the canonical text of its readings, or else ""."""
    tag, _, text = token.removesuffix("]").rpartition("[")
    if not (tag and token.endswith("]") and ("=" in text or text == ALL_READINGS)):
        return token, ""
    return tag, format_readings(parse_readings(text)) or ALL_READINGS


def add_agreement(readings: Iterable[Reading]) -> list[Reading]:
    """Split `readings` by `agr`, which is person, number and gender in one value, such as `3f`.

    A reading that states some feature but no person is of the third person.
    """
    return [
        {**values, AGREEMENT: name, **reading}
        for reading in readings
        for name, values in _AGREEMENT_VALUES.items()
        if is_compatible({**values, AGREEMENT: name}, reading)
        and (
            values["per"] == "3" or not reading or not reading.keys().isdisjoint(("per", AGREEMENT))
        )
    ]


def is_compatible(first: Reading, second: Reading) -> bool:
    """Return whether two readings unify: no feature has different values in them."""
    return all(second.get(feature, value) == value for feature, value in first.items())


def _parse_reading(part: str, text: str) -> Reading:
    reading = {}
    for item in part.split(","):
        feature, _, value = map(str.strip, item.partition("="))
        if not (feature and value) or "=" in value or feature in reading:
            cause = f"expected feature=value, each feature once, got {part!r} in {text!r}"
            remedy = "Write, for example: case=nom,num=sg|case=acc,num=sg"
            raise InputError(cause, remedy, code="reading-syntax")
        reading[feature] = value
    return reading


def _get_sort_key(pair: tuple[str, str]) -> tuple[int, str, int, str]:
    feature, value = pair
    values = FEATURE_VALUES.get(feature, ())
    value_rank = values.index(value) if value in values else len(values)
    return _FEATURE_RANKS.get(feature, len(_FEATURE_RANKS)), feature, value_rank, value
