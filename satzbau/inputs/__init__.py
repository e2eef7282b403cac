"""Load grammars, corpora and typed text in the forms that commands accept."""

lazy from satzbau.inputs.comparison import load_comparison
lazy from satzbau.inputs.compatibility import (
    format_no_parse_note,
    get_dropped_notes,
    get_grammar_notes,
)
lazy from satzbau.inputs.corpus import (
    CorpusSource,
    PreparedCorpus,
    classify_corpus,
    get_level,
    list_examples,
    load_corpus,
    load_stored_corpus,
    match_grammar,
    rank_by_frequency,
    reload_corpus,
    resolve_corpus,
    split_corpora,
    to_strings,
)
lazy from satzbau.inputs.file_watcher import FileWatcher
lazy from satzbau.inputs.frequency import drop_by_frequency, select_by_frequency
lazy from satzbau.inputs.git_revision import is_revision, load_revision
lazy from satzbau.inputs.grammar import (
    INDUCED_GRAMMARS,
    GrammarSource,
    GrammarSources,
    load_compared_grammars,
    load_grammar,
    load_grammars,
)
lazy from satzbau.inputs.levels import is_german_grammar, match_level
lazy from satzbau.inputs.paths import list_corpus_files, shorten_path_names
lazy from satzbau.inputs.terminal_mapping import Tagged, TerminalMapping
lazy from satzbau.inputs.text import get_split_notes, read_typed_text
lazy from satzbau.inputs.token_classes import get_classes, match_classes

__all__ = [
    "INDUCED_GRAMMARS",
    "CorpusSource",
    "FileWatcher",
    "GrammarSource",
    "GrammarSources",
    "PreparedCorpus",
    "Tagged",
    "TerminalMapping",
    "classify_corpus",
    "drop_by_frequency",
    "format_no_parse_note",
    "get_classes",
    "get_dropped_notes",
    "get_grammar_notes",
    "get_level",
    "get_split_notes",
    "is_german_grammar",
    "is_revision",
    "list_corpus_files",
    "list_examples",
    "load_compared_grammars",
    "load_comparison",
    "load_corpus",
    "load_grammar",
    "load_grammars",
    "load_revision",
    "load_stored_corpus",
    "match_classes",
    "match_grammar",
    "match_level",
    "rank_by_frequency",
    "read_typed_text",
    "reload_corpus",
    "resolve_corpus",
    "select_by_frequency",
    "shorten_path_names",
    "split_corpora",
    "to_strings",
]
