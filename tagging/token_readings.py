"""The choice among the sources of a token's readings."""

from dataclasses import replace

from satzbau.core.corpora import AnalysisField, Column, Corpus, get_analysis_field
from satzbau.core.tagging.conversion import complete_analysis
from satzbau.core.tagging.german.stts import STTS
from satzbau.core.tagging.readings import ALL_READINGS, format_readings, parse_readings
from satzbau.core.tagging.selection import GERMAN
from satzbau.core.tagging.tagset import Tagset
from satzbau.core.tagging.ud_readings import convert_feats
lazy from satzbau.core.tagging.german.readings import compute_readings


def add_readings(corpus: Corpus, tagset: Tagset | None, language: str) -> Corpus:
    """Return `corpus` with a text for each token in `annotations["readings"]`.

    The first of these applies: readings that a file or a correction gives; the features of the
    token's analysis; German morphology, if the token has an STTS tag; all readings.

    Args:
        corpus: A tagged corpus. Its tags may be split.
        tagset: Its tagset.
        language: Its ISO 639-3 code.
    """
    given = corpus.annotations.get("readings") or Column.from_constant("", len(corpus.words))
    readings = given.map(_normalise_readings)
    if readings.mask(bool).all():
        return corpus.annotate(readings=readings)
    stts = corpus.tags if tagset and tagset.name == "stts" else corpus.annotations.get("xpos")
    has_morphology = language == GERMAN and corpus.has_words and stts is not None
    # The features that an STTS tag implies are no part of the source's annotation.
    if (
        analyses := corpus.annotations.get("analysis")
        if has_morphology
        else complete_analysis(corpus)
    ):
        features = get_analysis_field(analyses, AnalysisField.FEATURES)
        readings = readings.fill_empty(features.map(convert_feats))
    if has_morphology and stts is not None:
        base_tags = stts.map(lambda tag: base if (base := tag.partition("_")[0]) in STTS else "")
        is_word = corpus.words.mask(lambda word: word.partition("_")[0] not in STTS)
        tags = base_tags.overwrite(~is_word, Column.from_constant("", int((~is_word).sum())))
        readings = readings.fill_empty(compute_readings(replace(corpus, tags=tags)))
    return corpus.annotate(readings=readings.map(lambda text: text or ALL_READINGS))


def add_stored_readings(corpus: Corpus, tagset: Tagset, language: str) -> Corpus:
    """Return `corpus` with the readings that a prepared file stores beside its FEATS column.

    Args:
        corpus: A tagged corpus.
        tagset: Its tagset.
        language: Its ISO 639-3 code.
    """
    readings = corpus.annotations.get("readings") or Column.from_constant("", len(corpus.words))
    if language == GERMAN and "analysis" not in corpus.annotations:
        computed = add_readings(corpus, tagset, language).annotations["readings"]
        readings = readings.fill_empty(computed.map(lambda text: text.removeprefix(ALL_READINGS)))
    return corpus.annotate(readings=readings.map(lambda text: text.replace("|", ";")))


def _normalise_readings(text: str) -> str:
    return text and (format_readings(parse_readings(text)) or ALL_READINGS)
