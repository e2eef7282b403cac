"""The possible tags of each word in speech, with their scores."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np

from satzbau.core.tagging.german import data_files, hanta, inflection
from satzbau.core.tagging.german.tag_ids import BOUNDARY, TAG_IDS
from satzbau.core.tagging.morphology import Morphology
from satzbau.core.tagging.tokens import Array

type MapFunction = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]

_BATCH_SIZE_LETTERS = 4000
_MAX_ANALYSED_LETTERS = 30
NOUN_TAGS = [TAG_IDS["NN"], TAG_IDS["NE"]]
_NEVER_NOUNS = [
    TAG_IDS[tag] for tag in ("ART", "PPER", "PPOSAT", "PRF", "PWS", "KON", "KOUS", "APPR")
]
_FINITE, _IMPERATIVE = TAG_IDS["VVFIN"], TAG_IDS["VVIMP"]
_CAPITAL_SCORE, _LOWER_CASE_SCORE = 9.0, -8.0
"""The log odds that an informative first letter adds to the noun tags."""
_ALSO_CAPITALISED = {"ADJA": 7.0, "FM": 7.0}
_ELONGATION = re.compile(r"([a-zäöü])\1{2,}")
_MIN_IMPERATIVE_SCORE, _FINITE_MARGIN = -11.5, 1.1
_UNKNOWN_STEM_SCORE, _INTERJECTION_BONUS = -22.0, 0.5
_INFLECTED = re.compile(
    r"(en|[lr]n|e[mrs]|t|te|ig|ige|lich|isch|bar|sam|haft|los|\W|\d)$|^\w$|.{10}"
)
_SPEECH_PENALTIES = {"FM": -3.0, "XY": -7.0}
_SHAPES = {
    TAG_IDS[tag]: re.compile(shape)
    for tag, shape in {
        "ADJA": r".*(e|e[mnrs]|\d\.)$",
        "TRUNC": r".*-$",
        "VVINF": r".*n$",
        "VVIZU": r".+zu.+n$",
        "VVPP": r"(.*(ge|be|er|ent|emp|miss|voll)|um|durch).+[nt]$|.+iert$",
        "VVIMP": r"(?!.*ste$).*[^nt]$",
    }.items()
}
_OPEN_CLASSES = [
    tag_id
    for tag, tag_id in TAG_IDS.items()
    if tag.startswith(("AD", "N", "VV")) or tag in ("CARD", "FM", "XY", "TRUNC")
]


class Lexicon:
    """A memoising lexicon: each word is analysed once."""

    def __init__(self) -> None:
        self._rows: dict[str, Array] = {}

    def compute_log_odds(self, words: Sequence[str], map_function: MapFunction = map) -> Array:
        """Score case-folded `words`; shape (words, tags), 0 at best and -inf if impossible."""
        new = [word for word in dict.fromkeys(words) if word not in self._rows]
        for word in new:
            if listed := _look_up_word(word) or _classify_symbol(word):
                self._rows[word] = _build_row(listed.items())
        unlisted = [word for word in new if word not in self._rows]
        for word, row in zip(unlisted, _compute_hanta_scores(unlisted, map_function), strict=True):
            self._rows[word] = _add_spoken_tags(word, row)
        scores = np.array([self._rows[word] for word in words])
        return scores - scores.max(axis=1, keepdims=True)


def score_capitals(log_odds: Array, capital: Array, lower_case: Array) -> Array:
    """Raise the noun scores of the words in `capital` and lower those in `lower_case`.

    `log_odds` and the result have shape (words, tags); the masks have shape (words,).
    """
    adjusted = log_odds.copy()
    # Almost any word can be made a noun (das Aua), but Sie and Ihr have a capital for politeness.
    nominalised = capital & np.isinf(log_odds[:, [*NOUN_TAGS, *_NEVER_NOUNS]]).all(axis=1)
    adjusted[nominalised, TAG_IDS["NN"]] = 0
    as_noun = adjusted[:, NOUN_TAGS].max(axis=1)
    shift = np.where(
        capital & np.isfinite(as_noun), _CAPITAL_SCORE - as_noun, _LOWER_CASE_SCORE * lower_case
    )
    adjusted[:, NOUN_TAGS] += shift[:, None]
    for tag, odds in _ALSO_CAPITALISED.items():
        adjusted[capital, TAG_IDS[tag]] += odds
    return adjusted - adjusted.max(axis=1, keepdims=True)


def _add_spoken_tags(word: str, row: Array) -> Array:
    inflected = list(inflection.analyse_inflection(word))
    for tag, score in inflected:
        row[TAG_IDS[tag]] = max(row[TAG_IDS[tag]], score)
    # No imperative if a finite form is far more probable: sprach, or schreit from schreien.
    is_uncertain = word.endswith("t") or row[_IMPERATIVE] < _MIN_IMPERATIVE_SCORE
    if is_uncertain and row[_IMPERATIVE] < row[_FINITE] - _FINITE_MARGIN:
        row[_IMPERATIVE] = -np.inf
    best = row.max()
    if best == -np.inf:
        return _build_row([("XY", 0.0)])
    # A known word gets only the weak guesses, which matter if lower case excludes a noun.
    is_known = bool(inflected) or word in _load_frequent_words()
    for tag, odds in inflection.guess_tags_by_shape(word):
        if odds <= _LOWER_CASE_SCORE or not is_known:
            row[TAG_IDS[tag]] = max(row[TAG_IDS[tag]], best + odds)
    if not is_known and best < _UNKNOWN_STEM_SCORE and not _INFLECTED.search(word):
        # A non-noun with neither a known stem nor an ending is usually an interjection.
        best_non_noun = np.delete(row, [*NOUN_TAGS, TAG_IDS["FM"]]).max()
        row[TAG_IDS["ITJ"]] = best_non_noun + _INTERJECTION_BONUS
    return row


def _build_row(scored_tags: Iterable[tuple[str, float]]) -> Array:
    row = np.full(BOUNDARY + 1, -np.inf)
    for tag, score in scored_tags:
        row[TAG_IDS[tag]] = score
    return row


def _look_up_word(word: str) -> dict[str, float] | None:
    """Return the tag scores of a closed-class word, even if elongated (sooo, hmmmm)."""
    spellings = (word, *(_ELONGATION.sub(letters, word) for letters in (r"\1", r"\1\1")))
    return next(filter(None, map(data_files.read_closed_class_words().get, spellings)), None)


def _classify_symbol(word: str) -> dict[str, float]:
    """Return the single tag of a numeral or of a token without letters, else `{}`."""
    if re.fullmatch(r"\d+([.,:]\d+)*", word):
        return {"CARD": 0.0}
    if any(letter.isalnum() for letter in word):
        return {}
    if word == ",":
        return {"$,": 0.0}
    if re.fullmatch(r"\+?[/\"]*[.?!:;…]+", word):
        return {"$.": 0.0}
    is_punctuation = all(unicodedata.category(c)[0] == "P" or c in "`´" for c in word)
    return {"$(" if is_punctuation else "XY": 0.0}


def _compute_hanta_scores(words: Sequence[str], map_function: MapFunction) -> Array:
    """Return HanTa's log P(word, tag), shape (words, tags); rare words are analysed."""
    scores = np.full((len(words), BOUNDARY + 1), -np.inf)
    tag_ids, frequent = hanta.get_tag_id_map(), _load_frequent_words()
    rare = {}
    for index, word in enumerate(words):
        if word not in frequent:
            rare[index] = word[-_MAX_ANALYSED_LETTERS:]
        for tag, score in frequent.get(word, ()):
            scores[index, tag_ids[tag]] = max(scores[index, tag_ids[tag]], score)
    batches = _batch_by_length(rare)
    morphology = _load_morphology()
    word_batches = [[rare[index] for index in batch] for batch in batches]
    analyses = map_function(morphology.compute_log_joint, word_batches)
    for batch, analysis in zip(batches, analyses, strict=True):
        for tag, column in zip(morphology.tags, analysis.T, strict=True):
            if tag_ids[tag] in _OPEN_CLASSES:
                scores[batch, tag_ids[tag]] = np.maximum(scores[batch, tag_ids[tag]], column)
    for tag_id, shape in _SHAPES.items():
        scores[[not shape.match(word) for word in words], tag_id] = -np.inf
    for name, penalty in _SPEECH_PENALTIES.items():
        scores[:, TAG_IDS[name]] += penalty
    return scores


def _batch_by_length(words: dict[int, str]) -> list[list[int]]:
    """Group the keys of `words` into batches of equal word length and bounded size."""
    by_length = sorted(words, key=lambda index: -len(words[index]))
    batches = []
    for length, members in groupby(by_length, lambda index: len(words[index])):
        group, size = list(members), _BATCH_SIZE_LETTERS // length
        batches += [group[start : start + size] for start in range(0, len(group), size)]
    return batches


@cache
def _load_morphology() -> Morphology:
    return Morphology(hanta.load_model())


@cache
def _load_frequent_words() -> dict[str, list[tuple[int, float]]]:
    frequent = dict(hanta.load_model().cache)
    for word in [word for word in frequent if "ß" in word]:
        frequent[word.casefold()] = frequent[word] + frequent.get(word.casefold(), [])
    return frequent
