"""The readings of German tokens, from the word and its STTS tag and never from its position.

A determiner's `decl` is the declension that it requires of a following adjective. A plural has no
gender. Only personal pronouns and verbs have a person. A preposition has the case that it governs.
"""

import re
from collections import defaultdict
from functools import cache

import numpy as np

from satzbau.core.corpora import Column, Corpus
from satzbau.core.tagging.german import conjugation, data_files, declension
from satzbau.core.tagging.german.declension import ALL_CELLS, CASES, GENDERS, Cells, parse_cells
from satzbau.core.tagging.readings import Reading, format_readings, parse_readings

_DETERMINER_TAGS = ("ART", "APPRART", "PDAT", "PIAT", "PIDAT", "PPOSAT", "PWAT")
_PRONOUN_TAGS = ("PDS", "PIS", "PPOSS", "PRELS", "PWS")
_EIN_STEM = r"(irgend|k|m|d|s|so|was ?für)?ein|ihr|uns(er|r)|eu(er|r)|son|[md]ei|'?n"
_DER_STEM = r"dies|jen|jed|jeglich|(irgend)?welch|all"
_ADJECTIVAL_STEM = r"(so|wie|zu)?viel|wenig|einig|mehrer|etlich|ander|andr|beid|meist"
_ADJECTIVAL_STEM += "|manch|solch|sämtlich"
_DECLINED = re.compile(
    rf"(?:(?P<ein>{_EIN_STEM})|{_DER_STEM}|(?P<adjectival>{_ADJECTIVAL_STEM}))"
    r"(?P<ending>e[mnrs]?)?"
)
_DEFINITE_ENDINGS = {"der": "er", "die": "e", "den": "en", "dem": "em"}
_COMPOUND_DEMONSTRATIVE = re.compile(r"(d(?:e[mnrs]|ie|as))(selbe|jenige)(n?)")
_LISTED_DETERMINERS = ("das", "des", "dat", "det", "dies", "s", "'s")
_SHORT_FORMS = {"unsern": "unseren", "unserm": "unserem", "euern": "eueren", "andern": "anderen"}
_PRONOMINAL_ENDINGS = declension.STRONG_ENDINGS | {
    "en": parse_cells("acc: m; dat: pl"),
    "es": parse_cells("nom acc: n; gen: m n"),
}
_ENDINGLESS_CELLS = parse_cells("nom: m n; acc: n")
_CONTRACTION_CELLS = {
    "m": parse_cells("dat: m n"),
    "r": parse_cells("dat: f"),
    "s": parse_cells("acc: n"),
    "n": parse_cells("acc: m; dat: pl"),
}


def compute_readings(corpus: Corpus) -> Column:
    """Return the readings of each token of `corpus`, in text form.

    Args:
        corpus: Words with STTS tags.
    """
    words, tags = corpus.words.map(str.casefold), corpus.tags
    keys = words.codes.astype(np.int64) * len(tags.values) + tags.codes
    distinct, inverse = np.unique(keys, return_inverse=True)
    pairs = (divmod(key, len(tags.values)) for key in distinct.tolist())
    texts = (analyse_token(words.values[w], tags.values[t]) for w, t in pairs)
    return Column.from_strings(texts).take(inverse)


def analyse_token(word: str, tag: str) -> str:
    """Return the readings of `word` with the STTS `tag` in text form; "" for all readings."""
    word = word.casefold().replace("’", "'")
    match tag:
        case "NN":
            return _format_cells(declension.analyse_noun(word))
        case "NE":
            # Names are singular, except for those such as Alpen, USA and Müllers.
            return "" if word.endswith(("s", "en", "usa", "lande")) else "num=sg"
        case "ADJA":
            return _format_adjective(word[-2:] if word[-2:-1] == "e" else word[-1:])
        case "PPER" | "PRF":
            return _load_listed("personal").get(word, "")
        case "APPR" | "APPO":
            return _load_listed("preposition").get(word, "")
        case "VVFIN" | "VAFIN" | "VMFIN":
            listed = _load_listed("verb").get(word)
            return listed or _format_persons(conjugation.analyse_finite_verb(word))
        case "VVIMP" | "VAIMP":
            if word.endswith("en"):
                return ""
            return "per=2" if word.endswith(("t", "d")) else "num=sg,per=2"
        case _ if tag in _DETERMINER_TAGS + _PRONOUN_TAGS:
            return format_readings(_analyse_pronoun(word, tag))
    return ""


def _analyse_pronoun(word: str, tag: str) -> list[Reading]:
    is_determiner = tag in _DETERMINER_TAGS
    weak = {"decl": "weak"} if is_determiner else {}
    if tag == "APPRART":
        return _convert_cells(_CONTRACTION_CELLS.get(word[-1:], ALL_CELLS), weak)
    if compound := _COMPOUND_DEMONSTRATIVE.fullmatch(word):
        word = compound[1]
    if word in _DEFINITE_ENDINGS:
        return _convert_cells(_PRONOMINAL_ENDINGS[_DEFINITE_ENDINGS[word]], weak)
    # Before a noun, deren, wessen, etwas and nichts do not agree with it.
    listed = _load_listed("pronoun").get(word)
    if listed and (not is_determiner or word in _LISTED_DETERMINERS):
        return [{**reading, **weak} for reading in parse_readings(listed)]
    if not (match := _DECLINED.fullmatch(_SHORT_FORMS.get(word, word))):
        return [{}]
    if not (ending := match["ending"]):
        if not match["ein"] or word.lstrip("'") in ("n", "son"):  # n is ein or einen
            return [{}]
        return _convert_cells(_ENDINGLESS_CELLS, {"decl": "strong"} if is_determiner else {})
    cells = _PRONOMINAL_ENDINGS[ending]
    if match["adjectival"]:
        return _convert_cells(cells | declension.WEAK_ENDINGS.get(ending, frozenset()), {})
    if ending == "en" and not match["ein"]:  # jeden Tages
        cells |= declension.STRONG_ENDINGS[ending]
    if match["ein"] and is_determiner:
        cells -= _ENDINGLESS_CELLS
    if re.fullmatch(r"(ein|jed|'?n)e[mnrs]?", word):
        cells = frozenset(cell for cell in cells if cell[1] != "pl")
    if word in ("eine", "einen") and tag != "ART":  # der eine, die einen
        cells |= declension.WEAK_ENDINGS[ending]
    return _convert_cells(cells, weak)


@cache
def _format_adjective(ending: str) -> str:
    if ending not in declension.STRONG_ENDINGS:
        return ""
    strong = _convert_cells(declension.STRONG_ENDINGS[ending], {"decl": "strong"})
    weak = _convert_cells(declension.WEAK_ENDINGS.get(ending, frozenset()), {"decl": "weak"})
    return format_readings(strong + weak)


@cache
def _format_cells(cells: Cells) -> str:
    return format_readings(_convert_cells(cells, {}))


@cache
def _format_persons(persons: conjugation.Persons) -> str:
    if persons == conjugation.ALL_PERSONS:
        return ""
    return format_readings({"per": person[0], "num": person[1:]} for person in persons)


def _convert_cells(cells: Cells, extra: Reading) -> list[Reading]:
    """Return readings for `cells` with `extra` added, omitting features that have all values."""
    if cells == ALL_CELLS:
        return [extra]
    cases_by_column = defaultdict(list)
    for case in CASES:
        genders = {column for cell_case, column in cells if cell_case == case}
        for column in genders - GENDERS | {"sg"} if genders >= GENDERS else genders:
            cases_by_column[column].append(case)
    readings: list[Reading] = []
    for column, cases in cases_by_column.items():
        base = {"num": "sg", "gen": column} if column in GENDERS else {"num": column}
        by_case = [{}] if len(cases) == len(CASES) else [{"case": case} for case in cases]
        readings += [{**reading, **base, **extra} for reading in by_case]
    return readings


@cache
def _load_listed(word_class: str) -> dict[str, str]:
    readings: dict[str, list[Reading]] = defaultdict(list)
    for label, words in data_files.read_word_classes("readings.txt").items():
        name, _, text = label.partition(" ")
        for word in words if name == word_class else ():
            readings[word] += parse_readings(text)
    return {word: format_readings(listed) for word, listed in readings.items()}
