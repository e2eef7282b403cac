"""Candidate tags for regularly inflected forms of known stems.

HanTa's newspaper training data has few first and second persons and no imperatives, so it knows
`spiel` and `male` only as nouns. All scores are log P(word, tag), on HanTa's scale.
"""

import re
from collections.abc import Iterator
from functools import cache

from satzbau.core.tagging.german import data_files, hanta

_VERB_SCORE, _ADJECTIVE_SCORE, _NOUN_SCORE, _NAME_SCORE = -9.0, -10.0, -10.0, -9.5
_VERB_PRIOR = -4.5
_PARTICLE_PENALTY, _COMPOUND_PENALTY = -1.5, -6.0
_MIN_HEAD_LENGTH = 4

_VERB_ENDINGS = {
    "": {"VVFIN": -1.5, "VVIMP": -1.5},
    "e": {"VVFIN": -2.0, "VVIMP": -2.0},
    **{ending: {"VVFIN": -1.0} for ending in ("st", "est", "t", "et")},
    **{ending: {"VVFIN": -3.5} for ending in ("te", "ten", "test", "tet", "ete", "eten", "ste")},
    "en": {"VVINF": -0.7, "VVFIN": -1.4},
    "n": {"VVINF": -1.5, "VVFIN": -2.2},
}
_ADJECTIVE_ENDINGS = {
    "": {"ADJD": 0.0},
    "er": {"ADJA": -1.0, "ADJD": -2.0},
    "sten": {"ADJA": -4.0, "ADJD": -4.0},
    **{ending: {"ADJA": -1.0} for ending in ("e", "en", "es", "em")},
}
_NOUN_ENDINGS = {"": 0.0, "n": -1.0, "e": -2.5, "en": -2.5, "s": -2.5, "er": -3.5}
_INSEPARABLE = re.compile(r"(be|ent|emp|er|ge|miss|ver|zer|über|unter|wider).{3}|.*ier$")
_PREFIX = re.compile(r"^(be|ent|er|ver|zer)(?=.{4})")
_NUMERAL = re.compile(
    r"(?!(ein|und|sech|sieb|zwan|zig|sig)+$)"
    r"(eins?|zwei|drei|vier|fünf|sechs?|sieb(en)?|acht|neun|zehn|elf|zwölf|zwan|s?sig|zig|und"
    r"|hundert|tausend)+"
)
_DIMINUTIVE = re.compile(r".{2,}([^aeiouäöüsrl]chen|[^aeiouäöü]lein)$")

# Tags for a word with an unknown stem, by shape, as log odds against its best other tag.
_SHAPE_LOG_ODDS = {
    r"{particle}ge\w{{3,}}(t|en)": {"VVPP": 2.0},
    r"{particle}zu\w{{3,}}(en|ln|rn)": {"VVIZU": 0.0},
    r"{particle}(?!ge|zu)\w{{3,}}(en|ln|rn)": {"VVINF": -2.0, "VVFIN": -4.0},
    r"{particle}(?!ge)\w{{3,}}t": {"VVFIN": -4.0},
    r"ge\w{{3,}}t": {"VVPP": 1.0},
    r"ge\w{{3,}}en": {"VVPP": -1.0},
    r"\w+(weise|wärts|mals|rum|herum)": {"ADV": 2.0},
    r"\w{{3,}}(en|ln|rn)": {"VVINF": -8.0, "VVFIN": -9.0},
    r"\w{{3,}}[et]": {"VVFIN": -11.0},
    r"\w{{3,}}e[mnrs]?": {"ADJA": -9.5},
    r"\w{{2,6}}(i|y|[^rgf]ie)": {"NE": 0.5},
    r"\w{{3,}}[^iaeou]ste": {"VVFIN": 0.0},
    r"\w{{3,}}(el|er|ier)st": {"VVFIN": 1.0},
    r"\w{{3,}}ieren": {"VVINF": 0.0, "VVFIN": -1.0},
    r"\w+(zig|ssig|dert|send)ste[mnrs]?": {"ADJA": 9.0},
    r"\w+getan": {"VVPP": 9.0},
    r"wo\w*(drin|dran|drauf|vor|bei|nach|durch|gegen|rum|rüber)": {"PWAV": 9.0},
    r"(?!wo)\w+(drin|dran|drauf|drunter|drüber)": {"PAV": 9.0},
    r"\w": {"XY": 3.0},
    r"@\w+": {"NE": 9.0},
    r"#\w+|\w+://.+|www\..+|\w+@\w.+": {"XY": 20.0},
}

type ScoredTag = tuple[str, float]


def analyse_inflection(word: str) -> Iterator[ScoredTag]:
    """Yield the scored tags of a lower-case `word`. A tag may be yielded more than once."""
    yield from _analyse_simple_verb(word)
    yield from _analyse_particle_verb(word)
    for stem, ending in _split_endings(word):
        if ending in _ADJECTIVE_ENDINGS:
            for score in _score_listed_stem(stem, "adjectives.txt", _ADJECTIVE_SCORE):
                yield from _shift_scores(_ADJECTIVE_ENDINGS[ending], score)
        if ending in _NOUN_ENDINGS:
            for score in _score_listed_stem(stem, "nouns.txt", _NOUN_SCORE):
                yield "NN", score + _NOUN_ENDINGS[ending]
        if ending in ("", "s") and stem in data_files.read_words("names.txt"):
            yield "NE", _NAME_SCORE - 3 * len(ending)
    if _NUMERAL.fullmatch(word):
        yield "CARD", _NOUN_SCORE
    if _DIMINUTIVE.match(word):
        yield "NN", _NOUN_SCORE + _COMPOUND_PENALTY


def has_separable_particle(word: str) -> bool:
    """Return whether the lower-case verb `word` is a particle and a known verb (aufmachen)."""
    return any(_analyse_particle_verb(word))


def guess_tags_by_shape(word: str) -> Iterator[ScoredTag]:
    """Yield tags that fit the shape of `word`, with log odds against its most probable tag."""
    for shape, scores in _compile_shapes():
        if shape.fullmatch(word):
            yield from scores.items()


@cache
def _compile_shapes() -> list[tuple[re.Pattern[str], dict[str, float]]]:
    particle = f"(?:{'|'.join(sorted(data_files.read_words('particles.txt')))})"
    return [
        (re.compile(s.format(particle=particle)), scores) for s, scores in _SHAPE_LOG_ODDS.items()
    ]


def _split_endings(word: str) -> list[tuple[str, str]]:
    return [(word[:i], word[i:]) for i in range(max(2, len(word) - 4), len(word) + 1)]


def _shift_scores(scores: dict[str, float], offset: float) -> Iterator[ScoredTag]:
    return ((tag, score + offset) for tag, score in scores.items())


def _score_listed_stem(stem: str, name: str, score: float) -> Iterator[float]:
    """Yield a score if `stem`, or its head as a compound, is in the data file `name`."""
    stems = data_files.read_words(name)
    if stem in stems:
        yield score
    elif any(stem[index:] in stems for index in range(3, len(stem) - _MIN_HEAD_LENGTH + 1)):
        yield score + _COMPOUND_PENALTY


def _analyse_simple_verb(word: str) -> Iterator[ScoredTag]:
    stems = load_verb_stems()
    for stem, ending in _split_endings(word):
        if ending == "e" and stem.endswith("l") and stem not in stems:
            stem = stem[:-1] + "el"  # ich wackle
        if ending in _VERB_ENDINGS and (score := _score_verb_stem(stem)) is not None:
            yield from _shift_scores(_VERB_ENDINGS[ending], score)
            if ending in ("t", "et") and _INSEPARABLE.match(stem):
                yield "VVPP", score - 1
        if ending in ("t", "et", "en") and stem.startswith("ge") and stem[2:] in stems:
            yield "VVPP", stems[stem[2:]] - 1.5


def _score_verb_stem(stem: str) -> float | None:
    stems = load_verb_stems()
    if stem in stems:
        return stems[stem]
    root = _PREFIX.sub("", stem)
    return stems[root] + _COMPOUND_PENALTY if root in stems else None


def _analyse_particle_verb(word: str) -> Iterator[ScoredTag]:
    particles = data_files.read_words("particles.txt")
    for index in range(2, len(word) - 2):
        if word[:index] not in particles:
            continue
        verb = word[index:]
        forms = list(_analyse_simple_verb(verb))
        # runtergefallen is from fallen, not from gefallen.
        participles = [form for form in forms if form[0] == "VVPP" and verb.startswith("ge")]
        for tag, score in participles or forms:
            if tag != "VVIMP":
                yield tag, score + _PARTICLE_PENALTY - (1 if tag == "VVFIN" else 0)
            elif not verb.endswith(("e", "t")):  # anzieh, colloquial for anziehen
                yield "VVINF", score + _PARTICLE_PENALTY - (0 if verb.endswith("h") else 2)
        if verb.startswith("zu"):
            infinitives = (score for tag, score in _analyse_simple_verb(verb[2:]) if tag == "VVINF")
            yield from (("VVIZU", score + _PARTICLE_PENALTY) for score in infinitives)


@cache
def load_verb_stems() -> dict[str, float]:
    """Return the score of each known present stem."""
    model_scores = hanta.get_morpheme_scores("VVnp") | hanta.get_morpheme_scores("VV")
    stems = {stem.casefold(): score + _VERB_PRIOR for stem, score in model_scores.items()}
    for infinitive in data_files.read_words("verbs.txt"):
        stem = re.sub("e?n$", "", infinitive)
        stems[stem] = max(_VERB_SCORE, stems.get(stem, _VERB_SCORE))
    return stems
