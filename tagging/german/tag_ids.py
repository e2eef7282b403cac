"""The integer ids of the STTS tags, which the German tagger computes with."""

from itertools import chain

import numpy as np

from satzbau.core.tagging.german.stts import STTS
from satzbau.core.tagging.tokens import Array, Tokens, Utterances

TAG_NAMES = (*STTS, "")
TAG_IDS = {tag: tag_id for tag_id, tag in enumerate(STTS)}
BOUNDARY = len(STTS)
"""The tag id of the padding positions."""


def encode_tags(tokens: Tokens, tags: Utterances) -> Array:
    """Convert the tag names of each utterance to tag ids of shape (positions,)."""
    tag_ids = np.full(len(tokens.word_ids), BOUNDARY)
    tag_ids[tokens.word_ids > 0] = [TAG_IDS[tag] for tag in chain.from_iterable(tags)]
    return tag_ids


def decode_tags(tokens: Tokens, tag_ids: Array) -> list[list[str]]:
    """Convert tag ids of shape (positions,) to the tag names of each utterance."""
    names = np.array(TAG_NAMES, object)[tag_ids].tolist()
    spans = zip(tokens.starts.tolist(), (tokens.starts + tokens.lengths).tolist(), strict=True)
    return [names[start:stop] for start, stop in spans]
