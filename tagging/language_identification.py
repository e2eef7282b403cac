"""Identifying the language of a corpus, and its utterances in other languages, with py3langid."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import NDArray
lazy from py3langid.langid import MODEL_FILE, LanguageIdentifier

from satzbau.core.arrays import Ints, Mask
from satzbau.core.corpora import Corpus, normalise_language
from satzbau.core.tagging.columns import count_per_utterance, count_words, find_commas
from satzbau.core.tagging.german.vocabulary import is_german_word
from satzbau.core.tagging.selection import GERMAN
from satzbau.core.tagging.wordlists import WordLists, fold_word

# A deficit is the amount by which a language's log score for a line trails the best language's.
_MAX_MATCH_DEFICIT = 3.0
_MIN_FOREIGN_DEFICIT = 10.0
_SAMPLE_SIZE = 300
_MIN_SAMPLE_WORD_COUNT = 3
_MAX_SCORED_WORD_COUNT = 50
_FIRST_BATCH_SIZE = 250
_MIN_LANGUAGE_SHARE = 0.25
_MIN_MAIN_LANGUAGE_SHARE = 0.45
_MIN_GERMAN_TOKEN_SHARE = 0.85
_UNSPACED_SCRIPT = re.compile("[\\u0e00-\\u109f\\u1780-\\u17ff\\u3040-\\u9fff]")  # Thai to Chinese
# The model confuses the languages of a group in short lines, so none is foreign to another.
_RELATED_LANGUAGES = (
    *({"deu", "ltz"}, {"eng", "pcm"}, {"nld", "afr"}, {"hrv", "srp", "bos"}, {"msa", "ind"}),
    *({"zho", "cmn", "yue", "wuu"}, {"nor", "nob", "nno"}, {"ara", "ary", "arz"}, {"sot", "nso"}),
)
_PREFERRED_LANGUAGES = (GERMAN, "eng", "nld")  # these have taggers, and win a near tie


def identify_language(corpus: Corpus, lists: WordLists) -> str:
    """Return the ISO 639-3 code of the main language of `corpus`, or "" if there is none.

    The result is German if a quarter of the utterances are, or if there is too little evidence.

    Args:
        corpus: The corpus; its `language` column is ignored.
        lists: Supplies the user's sections `german` and `foreign`.
    """
    sample = _take_sample(corpus)
    is_word = ~find_commas(sample) & ~_find_non_initial_capitals(sample)
    is_known = sample.words.mask(_make_german_predicate(lists))
    if is_known[is_word].sum() >= _MIN_GERMAN_TOKEN_SHARE * is_word.sum():
        return GERMAN  # without the cost of loading the model
    deficits, languages = _compute_deficits(sample), _list_languages()
    shares = (deficits <= _MAX_MATCH_DEFICIT).mean(axis=0)
    if shares[languages.index(GERMAN)] >= _MIN_LANGUAGE_SHARE and len(sample) >= _SAMPLE_SIZE / 10:
        return GERMAN
    best = np.minimum(deficits, _MIN_FOREIGN_DEFICIT).sum(axis=0).argmin()
    totals = deficits.sum(axis=0)
    for language in _PREFERRED_LANGUAGES:
        if totals[languages.index(language)] <= totals[best] + _MIN_FOREIGN_DEFICIT:
            return language
    return languages[best] if shares[best] >= _MIN_MAIN_LANGUAGE_SHARE else ""


def find_foreign_lines(corpus: Corpus, language: str, lists: WordLists) -> Mask:
    """Return a mask of the utterances that are not in `language`.

    Only utterances with many unknown words are scored. A word is known if the German tagger knows
    it, or if it recurs in the utterances that were found to be in `language`.

    Args:
        corpus: The corpus; its `language` column is ignored.
        language: An ISO 639-3 code. If the model does not recognise it, nothing is foreign.
        lists: Supplies the user's sections `german` and `foreign`, which apply to German.
    """
    words = corpus.words.map(fold_word)
    is_foreign = np.zeros(len(corpus), bool)
    in_lexicon = np.zeros(len(words.values), bool)
    if language == GERMAN:
        in_lexicon[:] = list(map(_make_german_predicate(lists), words.values))
        listed_counts = count_per_utterance(corpus, words.mask(lists.words["foreign"].matches))
        is_foreign = (listed_counts >= 2) & (2 * listed_counts >= count_words(corpus))
    elif not _is_recognised(corpus, language):
        return is_foreign
    is_word = ~find_commas(corpus) & ~_find_non_initial_capitals(corpus)
    is_word &= ~_find_repetitions(corpus)
    word_counts = count_per_utterance(corpus, is_word)
    # One unknown word is a name or a nursery word, unless its script may have no spaces.
    is_unspaced = words.mask(_UNSPACED_SCRIPT.search)
    min_unknown_counts = np.where(count_per_utterance(corpus, is_unspaced) > 0, 1, 2)
    deficits = np.full(len(corpus), np.nan)
    batch_size = _FIRST_BATCH_SIZE
    while True:
        matching, foreign = (
            np.bincount(words.codes[np.repeat(lines, corpus.lengths)], minlength=len(in_lexicon))
            for lines in (deficits == 0, deficits > _MIN_FOREIGN_DEFICIT)
        )
        is_known = in_lexicon | (matching >= 2 + foreign)
        unknown_counts = count_per_utterance(corpus, is_word & ~is_known[words.codes])
        is_suspect = (3 * unknown_counts > word_counts) & (unknown_counts >= min_unknown_counts)
        pending = np.flatnonzero(is_suspect & np.isnan(deficits))
        if not pending.size:
            break
        batch = _take_evenly(pending, batch_size)
        deficits[batch] = _compute_language_deficits(corpus.take(batch), language)
        batch_size *= 2
    return is_foreign | (is_suspect & (deficits > _MIN_FOREIGN_DEFICIT))


def _is_recognised(corpus: Corpus, language: str) -> bool:
    """Return False for a language that the model lacks, or knows only in another script."""
    if not language or not len(corpus):
        return False
    deficits = _compute_language_deficits(_take_sample(corpus), language)
    return bool((deficits <= _MAX_MATCH_DEFICIT).mean() >= _MIN_LANGUAGE_SHARE)


def _make_german_predicate(lists: WordLists) -> Callable[[str], bool]:
    german, foreign = lists.words["german"], lists.words["foreign"]

    def is_known(word: str) -> bool:
        folded = fold_word(word)
        return german.matches(folded) or (is_german_word(folded) and not foreign.matches(folded))

    return is_known


def _find_non_initial_capitals(corpus: Corpus) -> Mask:
    """Mask capitalised words after the first, which are nouns or names: `der Teddy`."""
    capital = corpus.words.mask(lambda word: word[:1].isupper() and not word.isupper())
    capital[corpus.offsets[:-1][corpus.lengths > 0]] = False
    return capital


def _find_repetitions(corpus: Corpus) -> Mask:
    """Mask the words that repeat the previous word of their utterance: `hopp hopp`."""
    repeated = np.diff(corpus.words.codes, prepend=-1) == 0
    repeated[corpus.offsets[:-1][corpus.lengths > 0]] = False
    return repeated


def _take_sample(corpus: Corpus) -> Corpus:
    """Return evenly spaced utterances, of at least three words if there are any."""
    is_long = count_words(corpus) >= _MIN_SAMPLE_WORD_COUNT
    indices = np.flatnonzero(is_long if is_long.any() else corpus.lengths)
    sample = corpus.take(_take_evenly(indices, _SAMPLE_SIZE))
    return replace(sample, words=sample.words.drop_unused_values())


def _take_evenly(indices: Ints, max_count: int) -> Ints:
    count = min(len(indices), max_count)
    return indices[np.arange(count) * len(indices) // max(count, 1)]


def _compute_language_deficits(corpus: Corpus, language: str) -> NDArray[np.float64]:
    """Return the least deficit of `language` and its relatives; shape (utterances,)."""
    group = next((group for group in _RELATED_LANGUAGES if language in group), {language})
    columns = np.isin(_list_languages(), sorted(group))
    return _compute_deficits(corpus)[:, columns].min(axis=1, initial=np.inf)


def _compute_deficits(corpus: Corpus) -> NDArray[np.float64]:
    """Return the deficit of each of `_list_languages()`; shape (utterances, languages)."""
    model = _load_model()
    scores = np.empty((len(corpus), len(model.labels)))
    labels = model.labels
    rows: dict[str, int] = {}
    for index in range(len(corpus)):
        text = f" {' '.join(corpus.words_of(index)[:_MAX_SCORED_WORD_COUNT])} "
        if text not in rows:
            rows[text] = index
            scores[index] = list(map(dict(model.rank(text)).__getitem__, labels))
        scores[index] = scores[rows[text]]
    return scores.max(axis=1, keepdims=True) - scores


@cache
def _load_model() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE)


@cache
def _list_languages() -> list[str]:
    return list(map(normalise_language, _load_model().labels))
