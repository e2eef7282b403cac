"""Converting tags to the terminals of a grammar: commas, terminators and split tags."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from satzbau.core import InputError, suggest
from satzbau.core.arrays import Ints
from satzbau.core.corpora import Column, Corpus
from satzbau.core.tagging.columns import filter_tokens, find_commas, normalise_terminator
from satzbau.core.tagging.preparation import Preparation
from satzbau.core.tagging.tagset import COMMA_TAG, Tagset
from satzbau.core.tagging.tagsets import fold_terminal
from satzbau.core.tagging.wordlists import fold_word, read_word_lists

_MARKS = ".?!"


def convert_to_terminals(
    corpus: Corpus, settings: Preparation, tagset: Tagset, terminals: Collection[str] = ()
) -> tuple[Corpus, tuple[str, ...]]:
    """Return the corpus with terminals as its tags, and notes on settings that had no effect.

    Args:
        corpus: A corpus with its commas, and with no split tags.
        settings: Supplies `keep_commas`, `keep_terminator`, `split` and `word_lists`.
        tagset: The tagset of `corpus`.
        terminals: The terminals of the grammars. Words are respelt to match them, and outside
            STTS the punctuation that they include is kept.
    """
    notes = []
    used = () if tagset.name == "stts" else terminals
    comma = COMMA_TAG if COMMA_TAG in terminals else tagset.comma
    terminators = tagset.terminators
    if any(f"${mark}" in terminals for mark in _MARKS):
        terminators = ("$.", "$?", "$!")
    if settings.keep_commas and not find_commas(corpus).any():
        notes.append("The corpus has no commas to keep.")
    if not settings.keep_commas and comma not in used:
        corpus = filter_tokens(corpus, ~find_commas(corpus))
    elif comma != COMMA_TAG:
        corpus = replace(corpus, tags=corpus.tags.map(lambda t: comma if t == COMMA_TAG else t))
    if tagset.name == "words":
        words = match_spelling(corpus.tags, terminals)
        corpus = replace(corpus, words=words, tags=words)
    if settings.split:
        corpus, unmatched = _split_tags(corpus, settings, tagset)
        notes += [f"--split {request} matches no word of the corpus." for request in unmatched]
    if settings.keep_terminator or any(terminator in used for terminator in terminators):
        if not corpus.terminator.mask(bool).any():
            notes.append(f"The corpus has no terminators, so every string ends in {terminators[0]}")
        corpus = _append_terminators(corpus, terminators)
    return corpus, tuple(notes)


def match_spelling(words: Column, terminals: Collection[str]) -> Column:
    """Respell each of `words` that is not in `terminals` as the terminal that differs in case."""
    spellings = {fold_terminal(terminal): terminal for terminal in sorted(terminals)}
    exact = set(terminals)
    return words.map(lambda w: w if w in exact else spellings.get(fold_terminal(w), w))


def _append_terminators(corpus: Corpus, terminators: Sequence[str]) -> Corpus:
    marks, empty = (
        corpus.terminator.map(normalise_terminator),
        Column.from_constant("", len(corpus)),
    )
    last_tags = marks.map(lambda mark: terminators[_MARKS.index(mark)])
    return replace(
        corpus,
        offsets=corpus.offsets + np.arange(len(corpus) + 1),
        words=_append_tokens(corpus.words, corpus.offsets, marks),
        tags=_append_tokens(corpus.tags, corpus.offsets, last_tags),
        annotations={
            name: _append_tokens(column, corpus.offsets, empty)
            for name, column in corpus.annotations.items()
        },
    )


def _split_tags(corpus: Corpus, settings: Preparation, tagset: Tagset) -> tuple[Corpus, list[str]]:
    """Apply `settings.split`; also return the requests that matched no token."""
    if tagset.name == "words":
        return corpus, []  # every word has its own terminal
    forms = read_word_lists(settings.word_lists).forms if tagset.name == "stts" else {}
    words, tags = corpus.words.map(fold_word), corpus.tags
    unmatched = []
    for request in settings.split:
        prefix, suffix, spellings = _parse_split_request(request, forms)
        # A split tag is not in the tagset, so no token is split twice.
        base_tags = {tag for tag in tagset.tags if tag.upper().startswith(prefix)}
        if not base_tags:
            cause = f"--split {request}: no tag begins with {prefix}"
            remedy = suggest(prefix, tagset.tags) or "Write a word, or TAG_word."
            raise InputError(cause, remedy, code="unknown-tag")
        rows = words.mask(spellings.__contains__) & tags.mask(base_tags.__contains__)
        split_names = tuple(f"{tag}_{suffix}" for tag in tags.values)
        tags = tags.overwrite(rows, Column(tags.codes[rows], split_names))
        if not rows.any():
            unmatched.append(request)
    return replace(corpus, tags=tags), unmatched


def _parse_split_request(request: str, forms: dict[str, list[str]]) -> tuple[str, str, set[str]]:
    """Return the prefix of the tags to split, the suffix to append, and the words to match."""
    prefix, _, word = request.rpartition("_" if "_" in request else ":")
    for name, spellings in forms.items():
        default_prefix, _, lemma = name.rpartition("_")
        if fold_word(lemma) == fold_word(word):
            return prefix.upper() or default_prefix, lemma, {fold_word(word), *spellings}
    return prefix.upper(), word.lower(), {fold_word(word)}


def _append_tokens(column: Column, offsets: Ints, last_tokens: Column) -> Column:
    """Append `last_tokens[i]` to utterance `i` of a token column."""
    combined = Column.concatenate([column, last_tokens])
    codes, last_codes = np.split(combined.codes, [len(column)])
    return Column(np.insert(codes, offsets[1:], last_codes), combined.values)
