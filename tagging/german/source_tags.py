"""STTS tags for a corpus that has tags or an analysis of its own."""

from dataclasses import replace

import numpy as np

from satzbau.core.arrays import Mask
from satzbau.core.corpora import Column, Corpus
from satzbau.core.tagging import columns
from satzbau.core.tagging.german.stts import STTS, normalise_stts

_MIN_STTS_RATIO = 0.9


def normalise_source_tags(corpus: Corpus) -> tuple[Column, Mask]:
    """Return the tags of `corpus` in standard STTS, and a mask of the tokens of other tagsets.

    A file has another tagset if too few of its tags are STTS. Its tags are unchanged.
    """
    tags = _replace_variants(corpus)
    other_tagset = _find_tokens_of_other_tagsets(replace(corpus, tags=tags))
    return tags.overwrite(other_tagset, corpus.tags.take(other_tagset)), other_tagset


def get_unknown_tag_notes(tags: Column) -> list[str]:
    """Return a note on those of `tags` that are not STTS, if there are any."""
    unknown = [tag for tag in columns.count_values(tags) if tag and tag not in STTS]
    listing = ", ".join(unknown[:8]) + (", …" if len(unknown) > 8 else "")
    return [f"Tags that are not STTS stay as they are: {listing}"] if unknown else []


def _replace_variants(corpus: Corpus) -> Column:
    is_variant = corpus.tags.mask(lambda tag: normalise_stts(tag) not in (None, tag))
    tags, words = corpus.tags.take(is_variant), corpus.words.take(is_variant)
    pairs = tags.codes.astype(np.int64) * len(words.values) + words.codes
    _, indices, inverse = np.unique(pairs, return_index=True, return_inverse=True)
    standard = Column.from_strings(str(normalise_stts(tags[i], words[i])) for i in indices)
    return corpus.tags.overwrite(is_variant, standard.take(inverse))


def _find_tokens_of_other_tagsets(corpus: Corpus) -> Mask:
    stts_counts = columns.count_per_utterance(corpus, corpus.tags.mask(STTS.__contains__))
    stts, total = (np.bincount(corpus.file.codes, n) for n in (stts_counts, corpus.lengths))
    return np.repeat((stts < _MIN_STTS_RATIO * total)[corpus.file.codes], corpus.lengths)
