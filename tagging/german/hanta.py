"""Access to HanTa's German model."""

from functools import cache
from typing import Any

from satzbau.core import Progress
from satzbau.core.tagging import hanta_tagger
from satzbau.core.tagging.german.stts import normalise_stts
from satzbau.core.tagging.german.tag_ids import TAG_IDS
from satzbau.core.tagging.tokens import Utterances


def load_model() -> Any:
    return hanta_tagger.load_model("ger")


@cache
def get_tag_id_map() -> dict[int, int]:
    """Map each of HanTa's word tag ids to an STTS tag id."""
    names = load_model().int2tag
    return {tag: TAG_IDS[normalise_stts(names[tag]) or "XY"] for tag in load_model().LP_wtag}


def get_morpheme_scores(category: str) -> dict[str, float]:
    """Return log P(morpheme | category) for one of HanTa's morpheme categories."""
    return load_model().LP_m_t[load_model().tag2int[category]]


def get_stem_variants(category: str) -> dict[str, str]:
    """Map each irregular stem of one of HanTa's morpheme categories to its regular stem."""
    return load_model().stemdict[load_model().tag2int[category]]


def tag_with_library(utterances: Utterances, progress: Progress) -> list[list[str]]:
    """Return the tags of HanTa's own tagger, converted to STTS."""
    tagged = []
    for done, words in enumerate(utterances):
        progress("Tagging", done, len(utterances))
        tags = load_model().tag_sent([word or "_" for word in words], taglevel=0)
        tagged.append([normalise_stts(tag) or "XY" for tag in tags])
    return tagged
