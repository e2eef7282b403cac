"""Filtering of search matches by parse status and by the rules that they use."""

import re
from contextlib import suppress
from pathlib import PurePath

import numpy as np

from satzbau.analysis.search_pattern import Matches
from satzbau.core import InputError, Progress, grammars, pcfg, suggest
from satzbau.core.arrays import Mask
from satzbau.core.grammars import Grammar, Rule
from satzbau.inputs import PreparedCorpus


def filter_matches(
    grammar: Grammar,
    corpus: PreparedCorpus,
    matches: Matches,
    rule_sets: list[Mask],
    progress: Progress,
) -> tuple[Mask, Mask]:
    """Return two masks of shape (matches,): has a parse, and uses a rule of each rule set."""
    distinct, string_ids = np.unique(corpus.string_ids[matches.utterance], return_inverse=True)
    strings = corpus.strings.take(distinct)
    if not rule_sets:
        return pcfg.recognise(grammar, strings)[string_ids], np.ones(len(string_ids), bool)
    forest = pcfg.parse(grammar, strings, progress)
    has_all = np.logical_and.reduce([forest.find_strings_using(rules) for rules in rule_sets])
    return forest.parsed[string_ids], has_all[string_ids]


def select_rules(text: str, grammar: Grammar) -> Mask:
    """Return a mask of shape (rules,) for `text`: a rule, a nonterminal or `FILE:LINE`."""
    text = text.strip().replace("→", "->")
    if "->" in text:
        key, rules = _normalise_rule(text), grammar.written_rules
        matches = {r for r in rules if _normalise_rule(grammars.format_rule(grammar, r)) == key}
        # A repetition's own rule, such as ADJA+ -> ADJA, is not valid in the notation.
        with suppress(InputError):
            matches |= grammars.find_matching_rules(grammar, text)
        selected = [rule.written in matches for rule in grammar.rules]
    elif location := re.fullmatch(r"(.*):(\d{1,9})", text):
        selected = [_is_defined_at(rule, location[1], int(location[2])) for rule in grammar.rules]
    else:
        selected = [text in (rule.lhs, rule.written.lhs) for rule in grammar.rules]
    if not any(selected):
        texts = (grammars.format_rule(grammar, rule) for rule in grammar.written_rules)
        raise InputError(
            f"{grammar.name} has no rule {text}",
            suggest(text, texts if "->" in text else (grammar.written or grammar).nonterminals)
            or "Give a rule such as 'NP -> ART NN', a nonterminal, or FILE:LINE.",
            code="unknown-rule",
        )
    return np.array(selected)


def _normalise_rule(rule: str) -> str:
    """Normalise whitespace and remove quotes, which are awkward to type in a shell."""
    return " ".join(re.sub("['\"]", "", rule).replace("->", " -> ").split())


def _is_defined_at(rule: Rule, file: str, line: int) -> bool:
    return rule.origin.line == line and PurePath(rule.origin.path).name == PurePath(file).name
