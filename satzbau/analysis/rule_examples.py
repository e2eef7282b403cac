"""Find a trained grammar's best trees for corpus utterances, and an example for each rule."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from satzbau.analysis.written_rules import compute_written_probabilities, sum_by_written_rule
from satzbau.core.grammars import (
    Grammar,
    Symbol,
    format_category,
    format_rule,
    format_symbol,
    get_display_name,
)
from satzbau.core.pcfg import Forest, Tree, get_rule_probabilities
from satzbau.inputs import PreparedCorpus, rank_by_frequency

_MAX_LISTED_RULES, _MAX_RULES_PER_LHS = 800, 25
_MAX_STRING_COUNT = 30_000
_MAX_CONTEXT_WORDS, _MAX_PHRASE_WORDS = 3, 12


class BestParse(NamedTuple):
    """A distinct string's best tree, with the words of one utterance that has the string."""

    tree: Tree
    words: list[str]
    utterance_count: int


class PhraseExample(NamedTuple):
    """A phrase with its left and right context."""

    before: str
    phrase: str
    after: str


class ListedRule(NamedTuple):
    """A rule's formatted rhs, its probability, and a phrase that it derives.

    If the lhs has features, `rhs` is the whole rule.
    """

    rhs: str
    probability: float
    example: PhraseExample | None


class RuleGroup(NamedTuple):
    """The listed rules of one lhs by descending probability, and the number of omitted ones."""

    lhs: str
    rules: list[ListedRule]
    omitted_count: int


class RuleListing(NamedTuple):
    """The rules of a grammar, grouped by lhs."""

    grammar: Grammar
    groups: list[RuleGroup]
    is_trained: bool
    """False if the grammar parses nothing."""
    listed_count: int
    """The number of rules in `groups`."""


def find_best_parses(forest: Forest, corpus: PreparedCorpus) -> list[BestParse]:
    """Return the best parse of each frequent string, by descending count, then probability."""
    counts, first_utterances = corpus.strings.counts, corpus.first_utterances
    string_ids = rank_by_frequency(corpus.strings, np.ones(len(counts), bool), _MAX_STRING_COUNT)
    best_trees = forest.find_best_trees(
        get_rule_probabilities(forest.grammar), string_indices=string_ids
    )
    parses = (
        BestParse(trees[0], corpus.corpus.words_of(first_utterances[i]), int(counts[i]))
        for i in string_ids
        if (trees := best_trees[i])
    )
    return sorted(parses, key=lambda parse: (-parse.utterance_count, -parse.tree.log_probability))


def build_rule_listing(grammar: Grammar, parses: list[BestParse]) -> RuleListing:
    """Group a trained grammar's written rules by lhs: the start first, then in source order."""
    instance_counts, written_rules = [0.0] * len(grammar.rules), grammar.written_rules
    first_uses: dict[int, tuple[int, BestParse]] = {}
    for parse in parses:
        for index in parse.tree.rules:
            instance_counts[index] += parse.utterance_count
            first_uses.setdefault(grammar.written_indices[index], (index, parse))
    use_counts = sum_by_written_rule(grammar, np.array(instance_counts)).tolist()
    ids_by_lhs: dict[str, list[int]] = defaultdict(list, {(grammar.written or grammar).start: []})
    for rule_id, rule in enumerate(written_rules):
        ids_by_lhs[rule.lhs].append(rule_id)
    probabilities = compute_written_probabilities(grammar, np.array(instance_counts)).tolist()
    for rule_ids in ids_by_lhs.values():
        rule_ids.sort(key=lambda rule_id: -probabilities[rule_id])

    def describe_rule(rule_id: int) -> ListedRule:
        (_, lhs_features), *items = written_rules[rule_id].categories
        rhs = " ".join(format_category(format_symbol(grammar, s), f) for s, f in items)
        if lhs_features:
            rhs = format_rule(grammar, written_rules[rule_id])
        example = _extract_example(*first_uses[rule_id]) if rule_id in first_uses else None
        return ListedRule(rhs, probabilities[rule_id], example)

    selected_ids = _select_rules(list(ids_by_lhs.values()), use_counts)
    groups = []
    for lhs, rule_ids in ids_by_lhs.items():
        if rules := [describe_rule(rule_id) for rule_id in rule_ids if rule_id in selected_ids]:
            groups.append(RuleGroup(get_display_name(lhs), rules, len(rule_ids) - len(rules)))
    return RuleListing(grammar, groups, bool(parses), len(selected_ids))


def _select_rules(groups: list[list[int]], use_counts: list[float]) -> set[int]:
    """Return all rule ids or, above _MAX_LISTED_RULES, the most used, with a limit per lhs."""
    if sum(map(len, groups)) <= _MAX_LISTED_RULES:
        return {rule_id for group in groups for rule_id in group}
    candidates = [rule_id for group in groups for rule_id in group[:_MAX_RULES_PER_LHS]]
    used_ids = [rule_id for rule_id in candidates if use_counts[rule_id]]
    return set(sorted(used_ids or candidates, key=lambda i: -use_counts[i])[:_MAX_LISTED_RULES])


def _extract_example(rule_id: int, parse: BestParse) -> PhraseExample:
    start, end = _find_span(parse.tree, parse.tree.rules.index(rule_id))
    before, phrase, after = parse.words[:start], parse.words[start:end], parse.words[end:]
    width = _MAX_CONTEXT_WORDS
    if len(before) > width:
        before = ["…", *before[-width:]]
    if len(phrase) > _MAX_PHRASE_WORDS:
        phrase = [*phrase[: _MAX_PHRASE_WORDS - width], "…", *phrase[1 - width :]]
    if len(after) > width:
        after = [*after[:width], "…"]
    return PhraseExample(" ".join(before), " ".join(phrase), " ".join(after))


def _find_span(tree: Tree, target_step: int) -> tuple[int, int]:
    """Return the word span of one derivation step. `Tree.walk` omits the steps of helpers."""
    steps = enumerate(tree.rules)
    # None marks the end of the target's children.
    stack: list[Symbol | None] = [Symbol(tree.grammar.start, False)]
    start = position = 0
    while symbol := stack.pop():
        if symbol.terminal:
            position += 1
            continue
        step, rule_id = next(steps)
        if step == target_step:
            start = position
            stack.append(None)
        stack += tree.grammar.rules[rule_id].rhs[::-1]
    return start, position
