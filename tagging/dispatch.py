"""Choosing the selection, cleaning and tagging steps by a corpus's format and language."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from satzbau.core import InputError, Progress, corpora
from satzbau.core.corpora import Column, Corpus, ReadResult
from satzbau.core.tagging import annotation, cleaning, columns, filter_statistics
from satzbau.core.tagging.cache import Cache
from satzbau.core.tagging.conversion import Conversion, convert_tags
from satzbau.core.tagging.filter_statistics import PreparationOutput, UtteranceFilter
from satzbau.core.tagging.german.stts import STTS_TAGSET
from satzbau.core.tagging.language_identification import identify_language
from satzbau.core.tagging.preparation import Preparation
from satzbau.core.tagging.provenance import read_provenance
from satzbau.core.tagging.selection import GERMAN, apply_selection, get_language
from satzbau.core.tagging.tagset import COMMA_TAG, Tagset
from satzbau.core.tagging.tagsets import identify_tagset, resolve_tagset
from satzbau.core.tagging.word_tagging import (
    has_tagger,
    identify_text_language,
    make_no_tagger_error,
    tag_words,
)
from satzbau.core.tagging.wordlists import WordLists, read_word_lists


def process_sources(
    sources: Sequence[Path], settings: Preparation, cache: Cache, progress: Progress
) -> PreparationOutput:
    """Read, select, clean and tag a corpus. The result has commas, and no split or mapped tags."""

    def read_source(*, with_analysis: bool) -> ReadResult:
        source = corpora.read_sources(
            sources, layout=settings.layout, with_analysis=with_analysis, progress=progress
        )
        return replace(source, corpus=source.corpus.annotate(analysis=source.analysis))

    lists = read_word_lists(settings.word_lists)
    uses_mor = settings.tagger == "ud" or settings.tagset == "mor"
    source = read_source(with_analysis=uses_mor)
    if source.kind == "terminals":
        output = _process_terminals(source, settings)
    elif uses_mor or (source.kind == "tagged" and not _needs_tagger(source, settings)):
        output = _process_tagged(source, settings, lists)
    else:
        output = _process_words(source, read_source, settings, lists, cache, progress)
    layout = {} if source.prepared else {"layout": "+".join(source.layouts)}
    properties = layout | output.properties
    return replace(output, prepared_files=source.prepared_files, properties=properties)


def _process_terminals(source: ReadResult, settings: Preparation) -> PreparationOutput:
    """Keep bare tags as they are, but select among their speakers if they have labels."""
    if not any(source.corpus.speaker.values):
        return filter_statistics.wrap_unprocessed(source, settings)
    utterances = UtteranceFilter(source.corpus)
    apply_selection(utterances, settings)
    return utterances.build_output(source.notes, "terminals")


def _get_source_properties(source: ReadResult) -> dict[str, str]:
    """Return the properties that prepared files record, with the name of the source's tagset."""
    properties = read_provenance(source.prepared_files).properties if source.prepared else {}
    if "+" in (name := properties.get("tagset", "")):
        cause = f"the prepared files have different tagsets ({name.replace('+', ', ')})"
        raise InputError(cause, "Prepare them with the same --tagset.", code="mixed-formats")
    if not name and source.prepared and identify_tagset(source.corpus.tags.values) is STTS_TAGSET:
        name = "stts"  # format 1 does not record the tagset
    return properties | {"tagset": name or ("mor" if source.kind == "transcript" else "xpos")}


def _needs_tagger(source: ReadResult, settings: Preparation) -> bool:
    """Return whether a source of the kind `tagged` is to be tagged (again)."""
    has_only_words = not source.corpus.annotations and set(source.corpus.tags.values) <= {
        "",
        COMMA_TAG,
    }
    return bool(settings.tagger) or (has_only_words and settings.tagset not in (None, "words"))


def _process_words(
    source: ReadResult,
    read_source: Callable[..., ReadResult],
    settings: Preparation,
    lists: WordLists,
    cache: Cache,
    progress: Progress,
) -> PreparationOutput:
    """Process a corpus whose words need a tagger, unless it is better served by its %mor tier."""
    corpus = replace(source.corpus, annotations={})
    if source.kind == "transcript" and not settings.is_step_enabled("codes"):
        corpus = cleaning.restore_codes(corpus)
    utterances = UtteranceFilter(corpus)
    apply_selection(utterances, settings, defaults=not source.prepared)
    language = _detect_language(utterances.corpus, settings, lists)
    prefers_mor = settings.tagset == "upos" or (language != GERMAN and settings.tagset != "words")
    prefers_mor |= settings.level == "clauses"
    is_chat = "chat" in source.layouts
    if prefers_mor and is_chat and source.kind == "transcript" and not settings.tagger:
        analysed = read_source(with_analysis=True)
        if analysed.analysis is not None:
            note = "The corpus is not German, so the tags come from its %mor tier (--tagger ud)."
            notes = (*analysed.notes, note) if settings.tagset in (None, "stts") else analysed.notes
            return _process_tagged(replace(analysed, notes=notes), settings, lists)

    tagger_name, notes = settings.tagger or "hanta", source.notes
    if settings.tagset != "words" and not has_tagger(language, settings):
        error = make_no_tagger_error(language, settings)
        if settings.tagset or settings.tagger:
            raise error
        notes += (f"The corpus is not tagged: {error.cause}. {error.remedy}",)
    is_tagged = settings.tagset != "words" and has_tagger(language, settings)
    # The convention is detected before cleaning, which removes some of the evidence.
    is_german, selected = language == GERMAN, utterances.source_indices
    styles = (
        annotation.detect_source_capitalisation(utterances.corpus)
        if is_german and is_tagged
        else None
    )
    steps = cleaning.EDIT_STEPS if is_german else ()
    cleaning.clean_utterances(utterances, source, settings, lists, language, steps)
    corpus = utterances.corpus
    if is_tagged and len(corpus):
        styles = styles and styles.take(np.searchsorted(selected, utterances.source_indices))
        converted = tag_words(corpus, language, settings, styles, cache, progress)
    else:
        tagger_name, converted = "none", Conversion(replace(corpus, tags=corpus.words), "words")
    utterances.corpus = converted.corpus
    properties = {"tagset": converted.tagset, "language": language}
    return _finalise_output(utterances, settings, notes, tagger_name, properties)


def _process_tagged(
    source: ReadResult, settings: Preparation, lists: WordLists
) -> PreparationOutput:
    """Process a corpus that provides its tags. Cleaning may remove words but not respell them."""
    properties = _get_source_properties(source)
    current, derive = properties["tagset"], settings.tagger == "ud"
    requested = settings.tagset or (current if source.prepared and not derive else None)
    converted = convert_tags(source.corpus, current, requested, derive=derive)
    utterances = UtteranceFilter(converted.corpus)
    apply_selection(utterances, settings, defaults=not source.prepared)
    language = properties.get("language") if not settings.language else None
    if language is None and source.kind == "tagged" and not source.prepared:
        has_own_stts = converted.tagset == "stts" and not converted.is_derived
        language = get_language(utterances.corpus, settings) or (GERMAN if has_own_stts else None)
    if language is None:
        language = _detect_language(utterances.corpus, settings, lists)
    properties["language"] = language
    if cleaning.needs_cleaning(source, settings):
        steps = cleaning.REMOVAL_STEPS if language == GERMAN else ()
        cleaning.clean_utterances(utterances, source, settings, lists, language, steps)
    notes, origin = (*source.notes, *converted.notes), "ud" if converted.is_derived else "source"
    properties["tagset"] = converted.tagset
    return _finalise_output(utterances, settings, notes, origin, properties)


def process_texts(texts: Sequence[str], settings: Preparation) -> tuple[Corpus, Tagset]:
    """Clean and tag `texts` like a corpus, but without dropping any utterance."""
    if settings.tagger == "ud" or settings.tagset == "mor":
        option = "--tagger ud" if settings.tagger == "ud" else "--tagset mor"
        remedy = "Type the tags, or choose another tagger or tagset."
        raise InputError(f"{option} cannot tag plain text", remedy, code="conflicting-options")
    corpus, lists = corpora.read_texts(texts).corpus, read_word_lists(settings.word_lists)
    language, styles = get_language(corpus, settings), None
    if not language:
        language = (
            GERMAN if settings.tagset in (None, "stts") else identify_text_language(corpus, lists)
        )
    if language == GERMAN:
        styles = annotation.detect_source_capitalisation(corpus)
        corpus = cleaning.edit_words(corpus, settings, lists)
    converted = tag_words(corpus, language, settings, styles)
    corpus, tagset = _correct_tags(converted.corpus, converted.tagset, settings)
    return _remove_punctuation(corpus, tagset), tagset


def _correct_tags(
    corpus: Corpus, tagset_name: str, settings: Preparation, notes: list[str] | None = None
) -> tuple[Corpus, Tagset]:
    """Tag the commas and apply the corrections; also return the tagset."""
    commas = columns.find_commas(corpus)
    tags = corpus.tags.overwrite(commas, Column.from_constant(COMMA_TAG, int(commas.sum())))
    tagset = resolve_tagset(tagset_name, columns.count_values(tags))
    corpus = replace(corpus, tags=tags)
    return annotation.apply_corrections(corpus, settings.corrections, tagset, notes), tagset


def _detect_language(corpus: Corpus, settings: Preparation, lists: WordLists) -> str:
    """Return an ISO 639-3 code, or the empty string if the language is not recognised."""
    return get_language(corpus, settings) or identify_language(corpus, lists)


def _finalise_output(
    utterances: UtteranceFilter,
    settings: Preparation,
    notes: Sequence[str],
    tagger: str,
    properties: dict[str, str],
) -> PreparationOutput:
    """Tag commas, apply corrections, remove punctuation, and drop untagged and empty utterances."""
    corpus, tagset = _correct_tags(
        utterances.corpus, properties["tagset"], settings, utterances.notes
    )
    utterances.corpus = corpus
    if (untagged := columns.count_per_utterance(corpus, ~corpus.tags.mask(bool)) > 0).any():
        utterances.drop("untagged", untagged)
    utterances.corpus = _remove_punctuation(utterances.corpus, tagset)
    utterances.drop("empty", columns.count_words(utterances.corpus) == 0)
    if not (funnel := utterances.funnel).kept:
        dropped = ", ".join(f"{step} {count:,}" for step, count in funnel.dropped.items())
        cause = f"none of the corpus's {funnel.read:,} utterances is left; dropped: {dropped}"
        remedy = "--skip STEP turns off one cleaning step, and --no-clean all of them."
        raise InputError(cause, remedy, code="empty-corpus")
    return replace(utterances.build_output(notes, tagger), properties=properties)


def _remove_punctuation(corpus: Corpus, tagset: Tagset) -> Corpus:
    """Remove all punctuation but commas. A word that is mistagged as punctuation is kept."""
    is_symbol = corpus.words.mask(lambda word: not any(c.isalnum() or c == "$" for c in word))
    removed = (
        corpus.tags.mask(tagset.punctuation.__contains__) & is_symbol & ~columns.find_commas(corpus)
    )
    return columns.remove_stray_commas(columns.filter_tokens(corpus, ~removed))
