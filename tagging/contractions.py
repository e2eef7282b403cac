"""Contractions such as `im` and `du`: one token when read, and two in Universal or own tags.

Both tokens of a split contraction have the contraction as their word.
"""

from dataclasses import replace

import numpy as np

from satzbau.core.arrays import Ints, Mask, compute_offsets
from satzbau.core.corpora import (
    AnalysisField,
    Column,
    Corpus,
    get_analysis_field,
    get_head_offsets,
    join_analysis_fields,
)
from satzbau.core.tagging.columns import filter_tokens

_CONTRACTION = "ADP+DET"
_ARTICLE_FEATURES = "PronType=Art"


def split_contractions(corpus: Corpus, tagset: str) -> Corpus:
    """Split each contraction that has two tags in `tagset`, which is `upos` or `xpos`."""
    analyses = corpus.annotations.get("analysis")
    if tagset == "upos":
        is_contraction = corpus.tags.mask(_CONTRACTION.__eq__)
    elif analyses:
        is_contraction = analyses.mask(lambda value: value.startswith(_CONTRACTION))
        is_contraction &= corpus.tags.mask(lambda tag: "+" in tag)
    else:
        return corpus
    if not is_contraction.any():
        return corpus
    starts = compute_offsets(1 + is_contraction)
    tokens = np.repeat(np.arange(len(is_contraction)), 1 + is_contraction)
    corpus = corpus.take_tokens(starts[corpus.offsets], tokens)
    rows = starts[:-1][is_contraction]
    if analyses := corpus.annotations.get("analysis"):
        analyses = _replace_fields(analyses, rows, "ADP")
        analyses = _replace_fields(analyses, rows + 1, "DET", _ARTICLE_FEATURES, "det")
    xpos = corpus.annotations.get("xpos")
    corpus = replace(corpus, tags=_split_tags(corpus.tags, rows))
    return corpus.annotate(analysis=analyses, xpos=xpos and _split_tags(xpos, rows))


def merge_contractions(corpus: Corpus, tagset: str) -> Corpus:
    """Undo `split_contractions` in a prepared corpus, whose tags are of `tagset`."""
    analyses = corpus.annotations.get("analysis")
    if tagset == "upos":
        is_preposition, is_article = (corpus.tags.mask(tag.__eq__) for tag in ("ADP", "DET"))
    elif tagset == "xpos" and analyses:
        is_preposition = analyses.mask(lambda value: value.startswith("ADP\t"))
        is_article = analyses.mask(lambda value: value.startswith(f"DET\t{_ARTICLE_FEATURES}\t"))
    else:
        return corpus
    is_repeated = corpus.words.codes[:-1] == corpus.words.codes[1:]
    rows = np.flatnonzero(is_preposition[:-1] & is_article[1:] & is_repeated)
    rows = rows[~np.isin(rows + 1, corpus.offsets)]
    if not len(rows):
        return corpus
    xpos = corpus.annotations.get("xpos")
    corpus = replace(corpus, tags=_merge_tags(corpus.tags, rows)).annotate(
        analysis=analyses and _replace_fields(analyses, rows, _CONTRACTION),
        xpos=xpos and _merge_tags(xpos, rows),
    )
    keep: Mask = np.ones(len(corpus.words), bool)
    keep[rows + 1] = False
    return filter_tokens(corpus, keep)


def _split_tags(tags: Column, rows: Ints) -> Column:
    """Distribute each tag such as `IN+DT` over `rows` and `rows + 1`. A single tag is repeated."""
    merged = tags.take(rows).drop_unused_values()
    tags = tags.overwrite(rows, merged.map(lambda tag: tag.split("+", 1)[0]))
    return tags.overwrite(rows + 1, merged.map(lambda tag: tag.split("+", 1)[-1]))


def _merge_tags(tags: Column, rows: Ints) -> Column:
    merged = tags.take(rows).combine(tags.take(rows + 1), lambda a, b: a if a == b else f"{a}+{b}")
    return tags.overwrite(rows, merged)


def _replace_fields(analyses: Column, rows: Ints, *values: str) -> Column:
    """Set the first fields of the analyses at `rows` to `values`."""
    old = analyses.take(rows)
    fields = [get_analysis_field(old, index) for index in AnalysisField]
    fields[: len(values)] = (Column.from_constant(value, len(rows)) for value in values)
    return analyses.overwrite(rows, join_analysis_fields(fields, get_head_offsets(old)))
