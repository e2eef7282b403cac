"""Converting the annotations of a corpus to the tags of a requested tagset."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from satzbau.core import InputError
from satzbau.core.corpora import (
    AnalysisField,
    Column,
    Corpus,
    get_analysis_field,
    get_head_offsets,
    join_analysis_fields,
)
from satzbau.core.tagging.columns import count_values
from satzbau.core.tagging.contractions import merge_contractions, split_contractions
from satzbau.core.tagging.german.source_tags import get_unknown_tag_notes, normalise_source_tags
from satzbau.core.tagging.german.ud import derive_stts_tags
from satzbau.core.tagging.tagset import Tagset
from satzbau.core.tagging.tagsets import MAPPED, UPOS_TAGSET, identify_tagset
from satzbau.core.textio import join_names

_MISSING = {
    "stts": ("STTS tags, and no Universal POS tags to derive them from", "--tagset xpos"),
    "upos": ("Universal POS tags, and no tags that they follow from", "--tagset xpos"),
    "xpos": ("tags of its own (XPOS)", "--tagset upos"),
    "mor": ("%mor tier", "--tagset upos or xpos"),
}


class Conversion(NamedTuple):
    """A corpus whose tags are of the tagset named `tagset`."""

    corpus: Corpus
    tagset: str
    is_derived: bool = False
    """Whether the tags are STTS tags that were derived from the analysis."""
    notes: tuple[str, ...] = ()


def convert_tags(
    corpus: Corpus, current: str, requested: str | None, *, derive: bool = False
) -> Conversion:
    """Replace the tags of `corpus` with those of another tagset, and keep them as an annotation.

    Args:
        corpus: The corpus, with its annotations.
        current: The name of the tagset of `corpus.tags`.
        requested: A value of `--tagset`. None keeps a tagger's tags and the older style of
            %mor, and otherwise gives STTS if the corpus has it or has an analysis.
        derive: Derive STTS tags from the analysis even if the corpus has STTS tags.
    """
    is_source_tagset = current in ("xpos", "mor")
    is_final = current not in ("xpos", "mor", "words") and not derive
    if is_final and _is_requested(corpus, current, requested):
        return Conversion(corpus, current)
    corpus = merge_contractions(corpus, current)
    if is_source_tagset and current not in corpus.annotations:
        corpus = corpus.annotate(**{current: corpus.tags})
    elif current == "stts" and "xpos" not in corpus.annotations and requested != "xpos":
        corpus = corpus.annotate(xpos=corpus.tags)
    if requested is None and current == "mor" and not derive and _is_classic_mor(corpus):
        requested = "mor"
    match requested:
        case "words":
            return Conversion(replace(corpus, tags=corpus.words), "words")
        case "upos":
            upos = get_analysis_field(_require_analysis(corpus, "upos"), AnalysisField.UPOS)
            tags = upos.map(lambda tag: UPOS_TAGSET.normalise_tag(tag) or tag)
            return Conversion(split_contractions(replace(corpus, tags=tags), "upos"), "upos")
        case "xpos" | "mor":
            own = corpus.annotations.get(requested)
            if requested == current or (own is None and requested == "xpos" and current != "words"):
                own = corpus.tags
            if own is None or not own.mask(bool).any():
                raise make_missing_tagset_error(requested)
            corpus = replace(corpus, tags=own)
            if requested == "xpos":
                corpus = split_contractions(corpus, "xpos")
            return Conversion(corpus, requested)
        case _:
            return _convert_to_stts(corpus, current, is_required=bool(requested), derive=derive)


def _is_requested(corpus: Corpus, current: str, requested: str | None) -> bool:
    if current == MAPPED and (known := identify_tagset(count_values(corpus.tags))):
        return requested in (None, MAPPED, known.name)
    return requested in (None, current)


def _is_classic_mor(corpus: Corpus) -> bool:
    counts = count_values(corpus.tags)
    counts = {tag.upper(): count for tag, count in counts.items() if tag not in ("cm", "unk")}
    return identify_tagset(counts) is not UPOS_TAGSET


def _convert_to_stts(
    corpus: Corpus, current: str, *, is_required: bool, derive: bool
) -> Conversion:
    empty = Column.from_constant("", len(corpus.words))
    own = corpus.tags if current == "xpos" else corpus.annotations.get("xpos", empty)
    tags, other_tagset = normalise_source_tags(replace(corpus, tags=own))
    if derive:
        other_tagset[:] = True
        if "analysis" not in corpus.annotations:
            cause = "the ud tagger needs a CoNLL-U file with UPOS, or CHAT with a %mor tier"
            remedy = "Tag plain text with --tagger hanta or --tagger stanza."
            raise InputError(cause, remedy, code="missing-analysis")
    if other_tagset.any() and ("analysis" in corpus.annotations or is_required):
        analyses = _require_analysis(corpus, "stts")
        tags = tags.overwrite(
            other_tagset, derive_stts_tags(analyses, corpus.words).take(other_tagset)
        )
        notes = () if derive or current == "mor" else (_format_derivation_note(corpus, analyses),)
        return Conversion(replace(corpus, tags=tags), "stts", True, notes)
    if other_tagset.all():
        return Conversion(corpus, "xpos")
    return Conversion(replace(corpus, tags=tags), "stts", notes=tuple(get_unknown_tag_notes(tags)))


def _format_derivation_note(corpus: Corpus, completed: Column) -> str:
    """Name the annotations of `corpus` that gave the analyses `completed`."""
    given = corpus.annotations.get("analysis") or Column.from_constant("", 0)
    fields = {
        "UPOS": AnalysisField.UPOS,
        "features": AnalysisField.FEATURES,
        "relations": AnalysisField.RELATION,
    }
    used = [name for name, index in fields.items() if any(get_analysis_field(given, index).values)]
    if completed is not given:
        used.insert(1, "XPOS")
    return f"XPOS is not STTS, so the tags come from {join_names(used)} (--tagger ud)."


def _require_analysis(corpus: Corpus, requested: str) -> Column:
    if (analyses := complete_analysis(corpus)) is None:
        raise make_missing_tagset_error(requested)
    return analyses


def complete_analysis(corpus: Corpus) -> Column | None:
    """Return the analysis of `corpus`, with the UPOS or features that it lacks taken from XPOS.

    The result is None if the corpus has neither an analysis nor XPOS of a known tagset.
    """
    given, xpos = corpus.annotations.get("analysis"), corpus.annotations.get("xpos")
    if xpos is None or (given and any(get_analysis_field(given, AnalysisField.FEATURES).values)):
        return given
    tagset = identify_tagset(count_values(xpos))
    if tagset is None or not tagset.universal:
        return given
    implied = xpos.map(lambda tag: _get_implied_analysis(tagset, tag))
    if given is None:
        return implied
    upos, relations = (
        get_analysis_field(given, i) for i in (AnalysisField.UPOS, AnalysisField.RELATION)
    )
    features = get_analysis_field(implied, AnalysisField.FEATURES)
    return join_analysis_fields([upos, features, relations], get_head_offsets(given))


def _get_implied_analysis(tagset: Tagset, tag: str) -> str:
    default = "X\t" if any(map(str.isalpha, tag)) and tag not in tagset.punctuation else "PUNCT\t"
    return tag and f"{tagset.universal.get(tagset.normalise_tag(tag) or tag, default)}\t\t0"


def make_missing_tagset_error(requested: str) -> InputError:
    """Build the error for a corpus that has no tags of the tagset named `requested`."""
    missing, alternative = _MISSING[requested]
    remedy = f"Use a grammar over other terminals, with {alternative}, or over words."
    return InputError(f"the corpus has no {missing}", remedy, code="missing-tagset")


def drop_redundant_annotations(corpus: Corpus, tagset: str) -> Corpus:
    """Return `corpus` as a prepared file stores it: each annotation once, and no words as tags."""
    if tagset == "words":
        return replace(corpus, tags=Column.from_constant("", len(corpus.words)))
    is_word = corpus.words.mask(",".__ne__)

    def differs_from_tags(column: Column) -> bool:
        tags, other = np.split(Column.concatenate([corpus.tags, column]).codes, 2)
        return bool((tags != other)[is_word].any())

    annotations = {name: c for name, c in corpus.annotations.items() if differs_from_tags(c)}
    return replace(corpus, annotations=annotations)
