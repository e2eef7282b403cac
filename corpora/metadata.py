"""Normalisation of utterance metadata: language, age and target child."""

import math
import re

lazy from iso639 import Lang, is_language

# German names, and the bibliographic codes of ISO 639-2. iso639 has all other names and codes.
_LANGUAGE_ALIASES = {
    "deutsch": "deu",
    "englisch": "eng",
    "französisch": "fra",
    "niederländisch": "nld",
    "spanisch": "spa",
    "italienisch": "ita",
    "türkisch": "tur",
    "russisch": "rus",
    "ger": "deu",
    "fre": "fra",
    "dut": "nld",
    "chi": "zho",
    "cze": "ces",
    "gre": "ell",
}
_PLACEHOLDER_NAMES = ("", "chi", "child", "kind", "target", "target_child", "unknown")
_CHAT_AGE = re.compile(r"(\d{1,2});(\d{1,2})?(?:\.(\d{1,2})?)?")
_NUMBER = re.compile(r"\d{1,9}([.,]\d*)?([eE][-+]?0?\d)?")


def parse_age(age: str) -> float | None:
    """Parse 27.5, 27,5 or 2;03.15 as months. Return NaN if `age` is empty, None if invalid."""
    if match := _CHAT_AGE.fullmatch(age):
        return convert_to_months(*map(int, match.groups("0")))
    if _NUMBER.fullmatch(age):
        return float(age.replace(",", "."))
    return None if age else math.nan


def convert_to_months(years: int, months: int, days: int) -> float:
    """Return an age in months. Days 30 and 31 stay within their month."""
    return years * 12 + months + min(days / 30, 0.99)


def format_child(corpus_name: str, name: str) -> str:
    """Identify a target child as `corpus_name/name`, or return "" if `name` is a placeholder."""
    return "" if name.lower() in _PLACEHOLDER_NAMES else f"{corpus_name}/{name}".removeprefix("/")


def normalise_language(languages: str) -> str:
    """Return the first name in `languages` as an ISO 639-3 code, or in lower case if unknown."""
    first = re.split(r"[\W_]", languages.strip().lower())[0]
    name = _LANGUAGE_ALIASES.get(first, first)
    if len(name) in (0, 3):
        return name  # without the cost of loading the table
    key, kind = (name, "pt1") if len(name) == 2 else (name.title(), "name")
    return (Lang(key).pt3 or name) if is_language(key, kind) else name


def get_language_name(code: str) -> str:
    """Return the English name of the ISO 639-3 `code`, or `code` itself if it is unknown."""
    return Lang(code).name if is_language(code, "pt3") else code
