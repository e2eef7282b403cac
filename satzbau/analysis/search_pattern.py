"""The syntax of `search` patterns, compiled for the token matcher of the tagging package."""

import re
import unicodedata
from collections.abc import Iterable
from fnmatch import translate
from typing import NamedTuple

import numpy as np

from satzbau.core import InputError, suggest, tagging
from satzbau.core.arrays import Ints
from satzbau.core.corpora import Corpus
from satzbau.core.grammars import get_base_tag
from satzbau.core.tagging import TERMINATOR_TAGS, Matcher, Tagset, insert_boundaries

_GROUP = re.compile(r"\((?P<alternatives>.+)\)(?P<quantifier>[?*+]?)")
_BOUNDARY_VALUE = "\n"
_BOUNDARY = tagging.OneOf("tag", frozenset({_BOUNDARY_VALUE}))
_ANY_TOKEN = tagging.Not(_BOUNDARY)


class Matches(NamedTuple):
    """The matching utterances and the token span of each one's leftmost longest match."""

    utterance: Ints
    start: Ints
    stop: Ints


class SearchPattern:
    """A search pattern compiled for one corpus. `notes` lists its words that the corpus lacks."""

    def __init__(self, text: str, corpus: Corpus, tagset: Tagset) -> None:
        self._text, self._corpus = text, corpus
        self._words = corpus.words.map(_fold_case).drop_unused_values()
        self._has_constituents = tagset.name == "clauses"
        self._has_only_words = tagset.name == "words"
        tags = () if self._has_only_words else corpus.tags.drop_unused_values().values
        self._tags = {*tags, *map(get_base_tag, tags)}
        # A tag that the corpus lacks is no error, unless it may be meant as a word.
        self._tags.update(tag for tag in tagset.tags if tag.isupper() or tag[0] == "$")
        self.uses_tags = False
        self.notes: list[str] = []
        body = re.sub(r"\s*\|\s*", "|", text).strip()
        self._anchored_at_start, anchored_at_end = body.startswith("^"), body.endswith("$")
        parts = body.removeprefix("^").removesuffix("$").split()
        if parts and f"{parts[-1]}$" in self._tags and body.endswith(f"{parts[-1]}$"):
            parts[-1], anchored_at_end = f"{parts[-1]}$", False  # such as the Penn Treebank's PRP$
        self._elements = []
        for alternatives, quantifier in map(self._split_quantifier, parts):
            predicate = self._parse_alternatives(alternatives)
            if quantifier in ("", "+"):
                self._elements.append(tagging.Element(predicate))
            if quantifier:
                max_count = 1 if quantifier == "?" else len(corpus.words)
                self._elements.append(tagging.Element(predicate, True, max_count))
        if anchored_at_end:
            terminator = tagging.OneOf("tag", frozenset(TERMINATOR_TAGS))
            self._elements += [tagging.Element(terminator, True), tagging.Element(_BOUNDARY)]

    def find_matches(self) -> Matches:
        """Return the leftmost longest match in each utterance that has one."""
        offsets = self._corpus.offsets
        words = insert_boundaries(self._words, offsets, _BOUNDARY_VALUE)
        tags = insert_boundaries(self._corpus.tags, offsets, _BOUNDARY_VALUE)
        boundaries = offsets + np.arange(len(offsets))
        first_positions = boundaries[:-1] + 1
        starts = first_positions if self._anchored_at_start else np.arange(1, len(words))
        matcher = Matcher({"word": words, "tag": tags}, boundaries)
        starts, stops = matcher.match(self._elements, starts)
        # An utterance matches if a matching start lies between its two boundaries.
        leftmost = starts.searchsorted(boundaries, "right")
        utterances = np.flatnonzero(np.diff(leftmost))
        leftmost, origins = leftmost[utterances], first_positions[utterances]
        return Matches(utterances, starts[leftmost] - origins, stops[leftmost] - origins)

    def _split_quantifier(self, part: str) -> tuple[str, str]:
        if part in ("*", "...", "…"):
            return "_", "*"
        if part in self._tags:
            return part, ""
        if group := _GROUP.fullmatch(part):
            return group["alternatives"], group["quantifier"]
        last = re.split(r"[|/]", part[:-1].removeprefix("!"))[-1]
        # In ADJA* the star is a quantifier; in V* and geh* it is a wildcard.
        repeats = last == "_" or last in self._tags or (part[-1] != "*" and last not in ("", "$"))
        return (part[:-1], part[-1]) if repeats and part[-1] in "?*+" else (part, "")

    def _parse_alternatives(self, text: str) -> tagging.Predicate:
        if text in self._tags:
            return self._parse_atom(text)
        union = tagging.AnyOf(tuple(map(self._parse_atom, text.removeprefix("!").split("|"))))
        return tagging.AllOf((tagging.Not(union) if text[:1] == "!" else union, _ANY_TOKEN))

    def _parse_atom(self, text: str) -> tagging.Predicate:
        if text == "_":
            return _ANY_TOKEN
        if self._is_tag(text):
            self.uses_tags = True
            names = _filter_by_glob(text, self._tags)
            tags = (tag for tag in self._tags if tag in names or get_base_tag(tag) in names)
            return tagging.OneOf("tag", frozenset(tags))
        if not text or not set(text).isdisjoint("()[]{}^$\\"):
            cause = f"cannot read {text or 'an empty choice'} in this pattern"
            remedy = "Brackets hold a choice of single words, as in (ADV|nicht)*. "
            remedy += "^ must be first and $ last."
            raise InputError(cause, remedy, code="pattern-syntax", text=self._text)
        word, slash, tag = text.rpartition("/") if "/" in text else (text, "", "")
        if tag not in ("", "_") and not self._is_tag(tag):
            raise self._make_unknown_tag_error(tag)
        has_tag = self._parse_atom(tag or "_")
        if word in ("", "_"):
            return has_tag
        words = _filter_by_glob(_fold_case(word), self._words.values)
        if self._has_constituents:  # `dog` matches the_dog
            padded = _filter_by_glob(
                f"*_{_fold_case(word)}_*", map("_{}_".format, self._words.values)
            )
            words = frozenset(text[1:-1] for text in padded)
        if not words:
            if word.isupper() and len(word) > 1 and not slash:
                raise self._make_unknown_tag_error(word)
            finding = (
                "no word" if self._corpus.has_words or self._has_only_words else "only tags, no"
            )
            hint = suggest(word, self._tags) if word.upper() in self._tags else ""
            self.notes.append(f"The corpus has {finding} {word}. {hint}".strip())
        return tagging.AllOf((tagging.OneOf("word", words), has_tag))

    def _is_tag(self, text: str) -> bool:
        return text in self._tags or any(_filter_by_glob(text, map(get_base_tag, self._tags)))

    def _make_unknown_tag_error(self, tag: str) -> InputError:
        remedy = suggest(tag, self._tags) or "Write a word in lower case."
        return InputError(f"unknown tag {tag}", remedy, code="unknown-tag", text=self._text)


def _filter_by_glob(glob: str, names: Iterable[str]) -> frozenset[str]:
    """Return the `names` that match `glob`. Only `*` is special, since tags contain `?` and `[`."""
    return frozenset(filter(re.compile(translate(re.sub(r"[?[]", r"[\g<0>]", glob))).match, names))


def _fold_case(word: str) -> str:
    return unicodedata.normalize("NFC", word).lower()
