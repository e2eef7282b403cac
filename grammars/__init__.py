"""The grammar notation, its compiler, and the shipped grammars."""

lazy from satzbau.core.grammars.category_syntax import parse_category
lazy from satzbau.core.grammars.emission import add_emission_rules
lazy from satzbau.core.grammars.features import (
    Category,
    Features,
    format_category,
    is_variable,
    walk_features,
)
lazy from satzbau.core.grammars.grammar import (
    Fault,
    Grammar,
    Rule,
    Symbol,
    get_base_tag,
    get_class_tag,
    is_emitter,
)
lazy from satzbau.core.grammars.lark_writer import to_lark
lazy from satzbau.core.grammars.loading import compile_text, load_grammar_file
lazy from satzbau.core.grammars.rule_patterns import find_matching_rules, remove_rules
lazy from satzbau.core.grammars.shapes import erase_grammar, group_by_shape
lazy from satzbau.core.grammars.source_edits import SourceEdit, list_source_edits
lazy from satzbau.core.grammars.sources import (
    AGREEMENT_GRAMMARS,
    CLAUSE_GRAMMARS,
    SHIPPED_GRAMMARS,
    format_path,
    is_shipped,
    locate_grammar,
)
lazy from satzbau.core.grammars.suite import (
    SuiteItem,
    format_suite_item,
    get_suite_path,
    read_suite,
)
lazy from satzbau.core.grammars.suite_inheritance import collect_suite_items
lazy from satzbau.core.grammars.transforms import add_rules
lazy from satzbau.core.grammars.validation import find_faults, get_warnings
lazy from satzbau.core.grammars.weighted_formats import to_io
lazy from satzbau.core.grammars.writing import format_rule, format_symbol, get_display_name, to_text

__all__ = [
    "AGREEMENT_GRAMMARS",
    "CLAUSE_GRAMMARS",
    "SHIPPED_GRAMMARS",
    "Category",
    "Fault",
    "Features",
    "Grammar",
    "Rule",
    "SourceEdit",
    "SuiteItem",
    "Symbol",
    "add_emission_rules",
    "add_rules",
    "collect_suite_items",
    "compile_text",
    "erase_grammar",
    "find_faults",
    "find_matching_rules",
    "format_category",
    "format_path",
    "format_rule",
    "format_suite_item",
    "format_symbol",
    "get_base_tag",
    "get_class_tag",
    "get_display_name",
    "get_suite_path",
    "get_warnings",
    "group_by_shape",
    "is_emitter",
    "is_shipped",
    "is_variable",
    "list_source_edits",
    "load_grammar_file",
    "locate_grammar",
    "parse_category",
    "read_suite",
    "remove_rules",
    "to_io",
    "to_lark",
    "to_text",
    "walk_features",
]
