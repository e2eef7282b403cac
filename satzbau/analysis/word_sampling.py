"""Sampling of corpus words for strings of tags."""

from dataclasses import replace

import numpy as np

from satzbau.core.corpora import Column, Corpus
from satzbau.core.grammars import get_class_tag
from satzbau.core.pcfg import Strings
from satzbau.inputs import get_classes


def sample_words(strings: Strings, corpus: Corpus, rng: np.random.Generator) -> list[list[str]]:
    """Draw a word for each token class of `strings`. For one that `corpus` lacks, it is the tag.

    Each word is drawn from the corpus tokens with its tag, preferring those after the same word,
    and among these those before the same tag. Adjacent words then mostly agree in case and number,
    so that remaining errors are errors of word order.
    """
    corpus = replace(corpus, tags=get_classes(corpus))
    tag_codes = {tag: code for code, tag in enumerate(corpus.tags.values)}
    end, unknown, start = len(tag_codes), len(tag_codes) + 1, len(corpus.words.values)
    tag_base, word_base = unknown + 1, start + 1

    previous, following = np.roll(corpus.words.codes, 1), np.roll(corpus.tags.codes, -1)
    nonempty = corpus.lengths > 0
    previous[corpus.offsets[:-1][nonempty]], following[corpus.offsets[1:][nonempty] - 1] = (
        start,
        end,
    )
    keys = (corpus.tags.codes.astype(np.int64) * word_base + previous) * tag_base + following
    order = keys.argsort(kind="stable")
    keys, words = keys[order], corpus.words.codes[order]

    tags = np.array([tag_codes.get(s, unknown) for s in strings.symbols], np.int64)[strings.tokens]
    chosen = strings.tokens + word_base  # The strings' own symbols are listed after the words.
    for position in range(strings.lengths.max(initial=0)):
        active = strings.lengths > position
        indices = strings.offsets[:-1][active] + position
        before = np.minimum(chosen[indices - 1], start) if position else start
        after = np.where(
            strings.lengths[active] > position + 1, tags[(indices + 1) % len(tags)], end
        )
        key = (tags[indices] * word_base + before) * tag_base + after
        for span in (word_base * tag_base, tag_base, 1):
            min_key = key - key % span
            first, stop = keys.searchsorted(min_key), keys.searchsorted(min_key + span)
            has_match = stop > first
            chosen[indices[has_match]] = words[rng.integers(first[has_match], stop[has_match])]
    column = Column(
        chosen.astype(np.int32), (*corpus.words.values, "", *map(get_class_tag, strings.symbols))
    )
    return [column.get_slice(*strings.offsets[i : i + 2]) for i in range(len(strings))]
