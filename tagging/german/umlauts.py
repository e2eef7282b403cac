"""Restoring ä, ö and ü from the digraphs ae, oe and ue."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import compress

import numpy as np

from satzbau.core.corpora import Corpus
from satzbau.core.tagging.german.lexicon import Lexicon, score_capitals
from satzbau.core.tagging.german.tag_ids import TAG_IDS
from satzbau.core.tagging.patterns import OneOf
from satzbau.core.tagging.tokens import Array
from satzbau.core.tagging.wordlists import fold_word

_DIGRAPH = re.compile(
    r"""(?: (?<!a) ae (?!i(?!sch))              # europaeisch, but not Sofaeingang
          | (?<!o) oe (?![iu])                  # not Zooende, Legoeisenbahn
          | (?: (?<![aeoq]) | (?<=ge) ) ue (?![iu])    # geuebt, but not bauen, Feuer, quer
        ) (?=\w)                                # not Statue, Oboe""",
    re.IGNORECASE | re.VERBOSE,
)
_UMLAUT = {"a": "ä", "o": "ö", "u": "ü", "A": "Ä", "O": "Ö", "U": "Ü"}
_MAX_ACRONYM_LENGTH = 3
_TITLES = ("Herr", "Herrn", "Frau", "Familie", "Doktor")
_MIN_NAME_PROBABILITY = 0.75
_MIN_DIGRAPH_NAME_PROBABILITY = 0.4


def restore_corpus_umlauts(corpus: Corpus, exceptions: OneOf) -> Corpus:
    """Apply `restore_umlauts` to all words but names, whose digraph may be the right spelling."""
    words = corpus.words
    respelt = {word: restore_umlauts(word, exceptions) for word in words.values}
    if capitalised := [old for old, new in respelt.items() if old != new and old.istitle()]:
        with_umlauts = map(respelt.__getitem__, capitalised)
        is_name = _compute_name_probabilities(with_umlauts) >= _MIN_NAME_PROBABILITY
        # A name that the tagger knows only with its umlaut, such as Muenchen, is respelt.
        is_name &= _compute_name_probabilities(capitalised) >= _MIN_DIGRAPH_NAME_PROBABILITY
        respelt |= {word: word for word in compress(capitalised, is_name)}
    is_surname = np.roll(words.mask(_TITLES.__contains__), 1) & words.mask(str.istitle)
    is_surname[corpus.offsets[:-1][corpus.lengths > 0]] = False
    new_words = words.map(respelt.__getitem__).overwrite(is_surname, words.take(is_surname))
    return replace(corpus, words=new_words.drop_unused_values())


def _compute_name_probabilities(words: Iterable[str]) -> Array:
    """Return P(NE | word) for capitalised `words`; shape (words,)."""
    log_odds = Lexicon().compute_log_odds([word.casefold() for word in words])
    is_capital = np.ones(len(log_odds), bool)
    odds = np.exp(score_capitals(log_odds, is_capital, ~is_capital))
    return odds[:, TAG_IDS["NE"]] / odds.sum(axis=1)


def restore_umlauts(word: str, exceptions: OneOf) -> str:
    """Replace digraphs, unless `word` has an umlaut, is an acronym or matches `exceptions`."""
    if not _DIGRAPH.search(word) or re.search("[äöü]", word, re.IGNORECASE):
        return word
    if exceptions.matches(fold_word(word)) or (word.isupper() and len(word) <= _MAX_ACRONYM_LENGTH):
        return word
    return _DIGRAPH.sub(_replace_digraph, word)


def _replace_digraph(match: re.Match[str]) -> str:
    # A capital E in a lower-case word begins a part of a compound: LegoEnte.
    return match[0] if match[0][0].islower() and match[0][1] == "E" else _UMLAUT[match[0][0]]
