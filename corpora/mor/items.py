"""Parsing of single %mor items, such as `pron|it-Prs-Nom-S3~aux|be-Fin-Ind-Pres-S3`."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from satzbau.core.corpora.corpus import Column
from satzbau.core.corpora.mor import classic_style, ud_style

_PUNCTUATION_CATEGORIES = frozenset({"", "cm", "beg", "end", "bq", "eq"})
_UD_ONLY_ITEM = re.compile(r"(?:noun|verb|pron|propn|adp|intj|cconj|sconj)\||.*-(?:Fin|Art)\b")
_CLASSIC_ONLY_ITEM = re.compile(
    r"(?:n|v|pro|prep|mod|cop|conj|coord|qn)\||\w+:(?!let)|.*[-&]\d*[A-Z]{3}"
)
_CLITIC_BOUNDARY = re.compile(r"[~$](?=[\w:#]+\|)")
# An apostrophe belongs to the word that lost a sound: c'|est, but it|'s and do|n't.
_WRITTEN_BOUNDARY = re.compile(
    r"(?<=.)(?=n't$)|(?<=.')(?=[aeiouyhàâéèêîô])|(?<=.)(?='[^aeiouyhàâéèêîô])(?!(?<=n)'t$)|(?<=.)(?=-.)",
    re.IGNORECASE,
)


class Part(NamedTuple):
    """The analysis of a word or of one of its clitics."""

    category: str
    lemma: str
    upos: str
    features: str

    @property
    def is_spoken(self) -> bool:
        """False for an omitted word, and for punctuation, which may have any category."""
        if self.category in _PUNCTUATION_CATEGORIES or self.category.startswith("0"):
            return False
        return self.lemma != "cm" and (not self.lemma or any(map(str.isalnum, self.lemma)))


class Token(NamedTuple):
    """A piece of a main-tier word, which covers `part_count` parts of its item."""

    form: str
    category: str
    morphology: str  # the tab-separated UPOS and features
    part_count: int


def is_classic_style(items: Column) -> bool:
    """Return whether more of `items` are particular to the classic style than to the UD style."""
    return bool(items.mask(_CLASSIC_ONLY_ITEM.match).sum() > items.mask(_UD_ONLY_ITEM.match).sum())


@lru_cache(maxsize=1 << 16)
def parse_item(item: str, is_classic: bool, language: str) -> tuple[Part, ...]:
    """Return the parts of `item`. Of alternatives separated by ^, the first is read."""
    parts = _CLITIC_BOUNDARY.split(item.partition("^")[0])
    return tuple(_parse_part(part, is_classic, language) for part in parts)


def _parse_part(part: str, is_classic: bool, language: str) -> Part:
    category, separator, rest = part.partition("|")
    category = category.rpartition("#")[2] if separator else ""  # un#v has the prefix un
    if is_classic:
        lemma, *suffixes = re.split(r"[-&]", rest.partition("=")[0])
        upos, features = classic_style.read_category(category, suffixes)
    else:
        lemma, *suffixes = rest.split("-")
        upos = category.upper()
        if upos not in ud_style.UPOS:  # a special form, such as wau@o, keeps its classic category
            upos = classic_style.read_category(category, [])[0]
        features = ud_style.read_features(upos, lemma.lower(), suffixes, language)
    text = "|".join(f"{name}={value}" for name, value in sorted(features.items()) if value)
    return Part(category, lemma, upos, text)


@lru_cache(maxsize=1 << 16)
def split_word(word: str, parts: tuple[Part, ...]) -> tuple[Token, ...]:
    """Split `word` into one token per part if its spelling shows the boundaries.

    Otherwise it stays one token, with the analysis of its first part and a category such as
    `adp~det`, so that no word appears that is not on the main tier.
    """
    if forms := _find_forms(word, parts):
        pairs = zip(forms, parts, strict=True)
        return tuple(Token(form, p.category, f"{p.upos}\t{p.features}", 1) for form, p in pairs)
    upos, features = parts[0].upos, parts[0].features
    if [part.upos for part in parts] == ["ADP", "DET"]:
        upos, features = "ADP+DET", parts[1].features
    category = "~".join(part.category for part in parts)
    return (Token(word, category, f"{upos}\t{features}", len(parts)),)


def _find_forms(word: str, parts: tuple[Part, ...]) -> list[str] | None:
    if len(parts) == 1:
        return [word]
    if len(forms := _WRITTEN_BOUNDARY.split(word)) == len(parts):
        return forms
    boundaries = [len(word)]
    for part in parts[:0:-1]:
        if not part.lemma or not word[1 : boundaries[0]].endswith(part.lemma):
            return None
        boundaries.insert(0, boundaries[0] - len(part.lemma))
    return [word[start:stop] for start, stop in pairwise([0, *boundaries])]
