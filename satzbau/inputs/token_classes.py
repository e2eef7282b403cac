"""Token classes: the observations that all grammars of a comparison generate.

A class is written as a tag, or as a tag with readings: `ART{case=nom,gen=f|case=acc,gen=f}`. Two
tokens are in one class if they have the same tag and match the same terminals.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from satzbau.core import grammars, tagging
from satzbau.core.arrays import encode_rows
from satzbau.core.corpora import Column, Corpus
from satzbau.core.grammars import Category, Grammar, get_base_tag, get_class_tag
from satzbau.core.tagging import Tagset

_FORM, _OTHER_FORM = "form", "…"
_CONTRADICTION = ""

type Reading = dict[str, str]


class TokenClassifier:
    """Classes tokens as finely as the terminals of some grammars need.

    Args:
        compared: The grammars.
        tagset: The tagset of the tokens. Only the tags that it describes have split forms.
    """

    def __init__(self, compared: Iterable[Grammar], tagset: Tagset | None) -> None:
        self._tagset = tagset
        self._patterns: dict[str, set[Category]] = defaultdict(set)
        for grammar in compared:
            for pattern in grammar.token_patterns.values():
                self._patterns[pattern.name].add(pattern)
        self.constraints = frozenset(p for ps in self._patterns.values() for p in ps if p.features)
        """The terminals that have features. Without any, the classes are the tags."""
        self._names: dict[object, str] = {}
        self._matches: dict[str, frozenset[Category]] = {}

    def _get_patterns(self, tag: str) -> set[Category]:
        """Return the terminals for `tag`. Those of a tag also apply to its split forms."""
        patterns, base = self._patterns.get(tag, set()), get_base_tag(tag)
        described = self._tagset.descriptions if self._tagset else {}
        is_split = described.get(base) and not described.get(tag)
        return patterns | self._patterns.get(base, set()) if is_split else patterns

    def match(self, symbol: str) -> frozenset[Category]:
        """Return the terminals with which one of the readings of the class `symbol` unifies."""
        if symbol not in self._matches:
            patterns, readings = self._get_patterns(get_class_tag(symbol)), _get_readings(symbol)
            self._matches[symbol] = frozenset(p for p in patterns if _is_match(p, readings))
        return self._matches[symbol]

    def classify(self, corpus: Corpus, language: str) -> Corpus:
        """Return `corpus` with the annotations `readings` and `classes`, if tags do not suffice."""
        if not self.constraints:
            kept = {name: c for name, c in corpus.annotations.items() if name != "classes"}
            return replace(corpus, annotations=kept)
        corpus = tagging.add_readings(corpus, self._tagset, language)
        forms = {form for pattern in self.constraints if (form := _flatten(pattern).get(_FORM))}
        tags = set(corpus.tags.values)

        def get_form(word: str) -> str:
            if word in tags and word.isupper():  # a bare tag stands for any word
                return word.partition("_")[2].casefold()
            return word.casefold() if word.casefold() in forms else _OTHER_FORM

        columns = [corpus.tags, corpus.annotations["readings"], corpus.words.map(get_form)]
        codes, first_rows = encode_rows([column.codes.astype(np.uint64) for column in columns])
        rows = list(zip(*([column[i] for i in first_rows] for column in columns), strict=True))
        # The first description of a class names it, so the order must not be that of the corpus.
        names = {row: self._get_name(*row) for row in sorted(rows, key=lambda r: (len(r[1]), r))}
        return corpus.annotate(
            classes=Column.from_strings(map(names.__getitem__, rows)).take(codes)
        )

    def _get_name(self, tag: str, text: str, form: str) -> str:
        patterns = self._get_patterns(tag)
        keys = {key for pattern in patterns for key in _flatten(pattern)}
        readings = tagging.parse_readings(text)
        if tagging.AGREEMENT in keys:
            readings = tagging.add_agreement(readings)
        readings = [{**reading, _FORM: form} if form else reading for reading in readings]
        projected = tagging.format_readings({k: r[k] for k in keys & r.keys()} for r in readings)
        symbol = f"{tag}{{{projected}}}" if projected else tag
        matched = self.match(symbol)
        return tag if matched == patterns else self._names.setdefault((tag, matched), symbol)


def match_classes(grammar: Grammar, classes: Sequence[str], tagset: Tagset | None) -> Grammar:
    """Return `grammar` with the emission rules that it needs to generate `classes`."""
    is_plain = not (grammar.categories or has_emission_rules(grammar))
    if grammar.induction_kind or (is_plain and not any("_" in c or "{" in c for c in classes)):
        return grammar
    return grammars.add_emission_rules(grammar, classes, TokenClassifier([grammar], tagset).match)


def has_emission_rules(grammar: Grammar) -> bool:
    return bool(grammar.rules) and grammars.is_emitter(grammar.rules[-1].lhs)


def get_classes(corpus: Corpus) -> Column:
    """Return the class of each token, which is its tag unless `corpus` was classified."""
    return corpus.annotations.get("classes") or corpus.tags


def _get_readings(symbol: str) -> list[Reading]:
    text = symbol[len(get_class_tag(symbol)) + 1 : -1]
    return list(map(dict, tagging.parse_readings(text)))


@lru_cache(maxsize=10_000)
def _flatten(pattern: Category) -> Reading:
    """Return the atoms of `pattern` by the last key of their paths, as readings are not nested."""
    atoms: Reading = {}
    for (*_, key), value in grammars.walk_features(pattern.features):
        if isinstance(value, str):
            value = value.casefold() if key == _FORM else value
            atoms[key] = value if atoms.get(key, value) == value else _CONTRADICTION
    return atoms


def _is_match(pattern: Category, readings: list[Reading]) -> bool:
    required = _flatten(pattern)
    is_possible = _CONTRADICTION not in required.values()
    return is_possible and any(tagging.is_compatible(r, required) for r in readings)
