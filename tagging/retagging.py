"""Tagging utterances afresh, in their attested word order and in another one."""

from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

import numpy as np

from satzbau.core.arrays import Floats
from satzbau.core.corpora import Column, Corpus
from satzbau.core.tagging import annotation, columns
from satzbau.core.tagging.preparation import TAGSET_NAMES, Preparation
from satzbau.core.tagging.tag_map import read_tag_map
from satzbau.core.tagging.tagset import Tagset
from satzbau.core.tagging.tagsets import identify_tagset, resolve_tagset
from satzbau.core.tagging.terminals import convert_to_terminals
from satzbau.core.tagging.word_tagging import tag_words

_PUNCTUATION = (",", ".", "?", "!")


def tag_with_reordered_copies(
    corpus: Corpus,
    make_keys: Callable[[int], Floats],
    settings: Preparation,
    tagset: Tagset,
    terminals: Collection[str],
    language: str,
) -> Corpus:
    """Tag the utterances of `corpus`, followed by a copy of each with its words reordered.

    Both halves take the same route, so they differ in distribution only if the words have an order.

    Args:
        corpus: Prepared utterances, whose words a tagger of `WORD_TAGGER_NAMES` can tag.
        make_keys: Returns a sort key from 0 to 1 for each of a given number of words.
        settings: The tagging and terminal settings.
        tagset: The tagset of `corpus`.
        terminals: The terminals that `corpus` was loaded for.
        language: The ISO 639-3 code of the words.
    """
    is_word = corpus.words.mask(lambda word: word not in _PUNCTUATION)
    # A contraction such as `im` is repeated for its two universal tags, but is one word.
    is_repeated = corpus.words.codes == np.roll(corpus.words.codes, 1)
    is_repeated &= corpus.tags.mask("DET".__eq__) & np.roll(corpus.tags.mask("ADP".__eq__), 1)
    corpus = columns.filter_tokens(replace(corpus, annotations={}), is_word & ~is_repeated)
    styles = annotation.detect_source_capitalisation(corpus)
    # An initial capital would mark the attested first word in the copy.
    if language != "deu":
        is_first = np.isin(np.arange(len(corpus.words)), corpus.offsets)
        lowered = corpus.words.take(is_first).map(str.lower)
        corpus = replace(corpus, words=corpus.words.overwrite(is_first, lowered))
    elif "sentences" in styles.drop_unused_values().values:
        corpus = replace(corpus, words=corpus.words.map(str.lower))
        styles = Column.from_constant("none", len(corpus))
    keys = np.arange(len(corpus)).repeat(corpus.lengths) + make_keys(len(corpus.words)) / 2
    both = Corpus.concatenate([corpus, replace(corpus, words=corpus.words.take(keys.argsort()))])
    tag_map = read_tag_map(Path(settings.tag_map)) if settings.tag_map else None
    source = identify_tagset(tag_map.list_source_tags(terminals)) if tag_map else tagset
    name = settings.tagset or (source.name if source and source.name in TAGSET_NAMES else None)
    settings = replace(settings, tagset=name)
    both, name, *_ = tag_words(both, language, settings, Column.concatenate([styles, styles]))
    corrected_tagset = resolve_tagset(name, columns.count_values(both.tags))
    both = annotation.apply_corrections(both, settings.corrections, corrected_tagset)
    if tag_map:
        both = replace(both, tags=tag_map.apply(both.tags))
    return convert_to_terminals(both, settings, tagset, terminals)[0]
