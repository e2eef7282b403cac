"""From a raw corpus to a prepared one: selection, German cleaning, taggers and the cache.

The imports are lazy, so that a command's options can name the settings without loading NumPy.
"""

lazy from satzbau.core.tagging.annotation import apply_corrections
lazy from satzbau.core.tagging.cache import Cache, get_cache_directory, list_cache_entries
lazy from satzbau.core.tagging.clauses.level import has_relations
lazy from satzbau.core.tagging.clauses.tagset import are_clause_terminals
lazy from satzbau.core.tagging.columns import count_per_utterance, count_values, count_words
lazy from satzbau.core.tagging.conversion import complete_analysis, drop_redundant_annotations
lazy from satzbau.core.tagging.corrections import correct_tags, format_correction, read_corrections
lazy from satzbau.core.tagging.english.penn import PENN_TAGSET
lazy from satzbau.core.tagging.evaluation import (
    Confusion,
    count_confusions,
    identify_gold_language,
    read_gold,
)
lazy from satzbau.core.tagging.filter_statistics import (
    Funnel,
    FunnelStep,
    PreparationOutput,
    UtteranceFilter,
)
lazy from satzbau.core.tagging.fingerprint import hash_files
lazy from satzbau.core.tagging.german.stts import (
    FINITE_VERBS,
    PUNCTUATION,
    STTS,
    STTS_DESCRIPTIONS,
    TERMINATOR_TAGS,
    normalise_stts,
)
lazy from satzbau.core.tagging.german.tagger import get_tag_probabilities, make_tagger
lazy from satzbau.core.tagging.language_identification import identify_language
lazy from satzbau.core.tagging.matching import Matcher, insert_boundaries
lazy from satzbau.core.tagging.patterns import AllOf, AnyOf, Element, Not, OneOf, Predicate
lazy from satzbau.core.tagging.pipeline import DEMO_NOTE, prepare_tags, prepare_terminals, tag_texts
lazy from satzbau.core.tagging.preparation import (
    CLEANING_STEPS,
    TAGGER_NAMES,
    TAGSET_NAMES,
    WORD_TAGGER_NAMES,
    Preparation,
)
lazy from satzbau.core.tagging.provenance import (
    READ_TIME_SETTINGS,
    Provenance,
    build_provenance,
    format_setting,
)
lazy from satzbau.core.tagging.readings import (
    AGREEMENT,
    add_agreement,
    format_readings,
    is_compatible,
    parse_readings,
    split_readings,
)
lazy from satzbau.core.tagging.retagging import tag_with_reordered_copies
lazy from satzbau.core.tagging.selection import SELECTION_STEPS, apply_selection
lazy from satzbau.core.tagging.tag_aliases import resolve_tag_aliases
lazy from satzbau.core.tagging.tag_map import read_tag_map
lazy from satzbau.core.tagging.tagger import Tagger, UniversalTagger, make_universal_tagger
lazy from satzbau.core.tagging.tagset import Tagset
lazy from satzbau.core.tagging.tagset_choice import make_german_grammar_error
lazy from satzbau.core.tagging.tagsets import UPOS_TAGSET, fold_terminal, identify_tagset
lazy from satzbau.core.tagging.terminals import convert_to_terminals
lazy from satzbau.core.tagging.token_readings import add_readings, add_stored_readings
lazy from satzbau.core.tagging.wordlists import read_word_lists

__all__ = [
    "AGREEMENT",
    "CLEANING_STEPS",
    "DEMO_NOTE",
    "FINITE_VERBS",
    "PENN_TAGSET",
    "PUNCTUATION",
    "READ_TIME_SETTINGS",
    "SELECTION_STEPS",
    "STTS",
    "STTS_DESCRIPTIONS",
    "TAGGER_NAMES",
    "TAGSET_NAMES",
    "TERMINATOR_TAGS",
    "UPOS_TAGSET",
    "WORD_TAGGER_NAMES",
    "AllOf",
    "AnyOf",
    "Cache",
    "Confusion",
    "Element",
    "Funnel",
    "FunnelStep",
    "Matcher",
    "Not",
    "OneOf",
    "Predicate",
    "Preparation",
    "PreparationOutput",
    "Provenance",
    "Tagger",
    "Tagset",
    "UniversalTagger",
    "UtteranceFilter",
    "add_agreement",
    "add_readings",
    "add_stored_readings",
    "apply_corrections",
    "apply_selection",
    "are_clause_terminals",
    "build_provenance",
    "complete_analysis",
    "convert_to_terminals",
    "correct_tags",
    "count_confusions",
    "count_per_utterance",
    "count_values",
    "count_words",
    "drop_redundant_annotations",
    "fold_terminal",
    "format_correction",
    "format_readings",
    "format_setting",
    "get_cache_directory",
    "get_tag_probabilities",
    "has_relations",
    "hash_files",
    "identify_gold_language",
    "identify_language",
    "identify_tagset",
    "insert_boundaries",
    "is_compatible",
    "list_cache_entries",
    "make_german_grammar_error",
    "make_tagger",
    "make_universal_tagger",
    "normalise_stts",
    "parse_readings",
    "prepare_tags",
    "prepare_terminals",
    "read_corrections",
    "read_gold",
    "read_tag_map",
    "read_word_lists",
    "resolve_tag_aliases",
    "split_readings",
    "tag_texts",
    "tag_with_reordered_copies",
]
