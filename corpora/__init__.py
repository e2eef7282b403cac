"""The corpus type, readers for each source format, and the CoNLL-U writer."""

from pathlib import Path

lazy from satzbau.core.corpora.analysis import (
    AnalysisField,
    get_analysis_field,
    get_head_offsets,
    join_analysis_fields,
)
lazy from satzbau.core.corpora.conllu_header import PreparedFile
lazy from satzbau.core.corpora.conllu_writer import write_conllu
lazy from satzbau.core.corpora.corpus import Column, Corpus
lazy from satzbau.core.corpora.layouts.trees import Tree, parse_tree
lazy from satzbau.core.corpora.length_limit import check_utterance_lengths
lazy from satzbau.core.corpora.memory import MemoryFile
lazy from satzbau.core.corpora.metadata import get_language_name, normalise_language
lazy from satzbau.core.corpora.plain import read_texts
lazy from satzbau.core.corpora.reading import ReadResult
lazy from satzbau.core.corpora.roles import get_role_group, normalise_role
lazy from satzbau.core.corpora.source_paths import build_source_names
lazy from satzbau.core.corpora.sources import list_source_files, read_sources
lazy from satzbau.core.corpora.storage import load_npz, save_npz
lazy from satzbau.core.corpora.streams import is_standard_input, open_source_file

SAMPLE_DIRECTORY = Path(__file__).with_name("sample")
LAYOUT_NAMES = (
    *("lines", "prose", "numbered", "counted", "speakers", "subtitles", "elan", "chat", "table"),
    *("word/tag", "word_tag", "word|tag", "columns", "conllu", "trees", "tags"),
)

__all__ = [
    "LAYOUT_NAMES",
    "SAMPLE_DIRECTORY",
    "AnalysisField",
    "Column",
    "Corpus",
    "MemoryFile",
    "PreparedFile",
    "ReadResult",
    "Tree",
    "build_source_names",
    "check_utterance_lengths",
    "get_analysis_field",
    "get_head_offsets",
    "get_language_name",
    "get_role_group",
    "is_standard_input",
    "join_analysis_fields",
    "list_source_files",
    "load_npz",
    "normalise_language",
    "normalise_role",
    "open_source_file",
    "parse_tree",
    "read_sources",
    "read_texts",
    "save_npz",
    "write_conllu",
]
