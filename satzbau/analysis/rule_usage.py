"""Usage counts and examples of each rule, and its contribution to ambiguity."""

from dataclasses import dataclass, replace

import numpy as np

from satzbau.analysis.ambiguity import AmbiguityAnalyzer
from satzbau.analysis.written_rules import sum_by_written_rule
from satzbau.core import grammars, pcfg
from satzbau.core.arrays import Floats, Ints, Mask
from satzbau.core.grammars import Grammar
from satzbau.core.pcfg import Forest, Strings
from satzbau.inputs import PreparedCorpus, rank_by_frequency

_STRING_BATCH_SIZE = 500


@dataclass(frozen=True)
class RuleUsage:
    """A rule's usage, with a total weight of 1 per utterance. An unused rule has no example."""

    rule: str
    path: str
    line: int
    uses: float
    example: str | None


@dataclass(frozen=True)
class AmbiguousRule:
    """Without the rule, `fewer` utterances would have fewer parses and `lost` would have none."""

    rule: str
    path: str
    line: int
    fewer: int
    lost: int
    example: str


def compute_rule_usage(
    analyzer: AmbiguityAnalyzer, corpus: PreparedCorpus
) -> tuple[list[RuleUsage], list[AmbiguousRule]]:
    """Return each written rule's usage in order, and the ambiguous rules by descending effect."""
    forest, grammar, frequency = analyzer.forest, analyzer.forest.grammar, corpus.strings.counts
    ranking = analyzer.sort_by_ambiguity(rank_by_frequency(corpus.strings, forest.parsed))
    inside = forest.compute_inside(analyzer.weights)
    counts, written_ids = (
        inside.compute_expected_counts(frequency),
        np.array(grammar.written_indices),
    )
    # Of the instances of a written rule, the most used one provides the example.
    instance_examples, order = _find_examples(analyzer, ranking), counts.argsort(kind="stable")
    example_ids = np.full(len(grammar.written_rules) + 1, -1)  # the last is for emission rules
    example_ids[written_ids[order]] = instance_examples[order]
    totals, usages = sum_by_written_rule(grammar, counts).tolist(), []
    for rule, count, string_id in zip(grammar.written_rules, totals, example_ids[:-1], strict=True):
        example = corpus.tagged(corpus.first_utterances[string_id]) if string_id >= 0 else None
        usages.append(
            RuleUsage(grammars.format_rule(grammar, rule), *rule.origin[:2], count, example)
        )
    if not (analyzer.log_counts > 0).any():
        return usages, []

    before, ambiguous = inside.log_probabilities, []
    del inside  # Free the chart before the next passes allocate theirs.
    for index in np.setdiff1d(written_ids[analyzer.find_candidate_rules()], len(usages)).tolist():
        weights, usage = analyzer.weights.copy(), usages[index]
        weights[written_ids == index] = 0.0
        after = forest.compute_inside(weights).log_probabilities
        has_fewer = (after > -np.inf) & (after < before - 1e-9)
        if has_fewer.any():
            fewer = int(frequency[has_fewer].sum())
            lost = int(frequency[forest.parsed & (after == -np.inf)].sum())
            example = corpus.tagged(corpus.first_utterances[ranking[has_fewer[ranking].argmax()]])
            ambiguous.append(
                AmbiguousRule(usage.rule, usage.path, usage.line, fewer, lost, example)
            )
    # A rule that most of its utterances require is rarely the one to change, so it ranks lower.
    return usages, sorted(ambiguous, key=lambda rule: -(rule.fewer**2) / (rule.fewer + rule.lost))


def _find_examples(analyzer: AmbiguityAnalyzer, candidates: Ints) -> Ints:
    """Return for each rule a string of `candidates` that uses it, or -1; shape (rules,)."""
    forest, examples = analyzer.forest, np.full(len(analyzer.weights), -1)
    while len(candidates):
        # Each query for one string costs a pass over the forest, so parse small batches.
        batch, candidates = np.split(candidates, [_STRING_BATCH_SIZE])
        strings = forest.strings.take(batch)
        rules, grammar = _select_usable_rules(forest.grammar, strings)
        pending = examples[rules] < 0
        first_uses = _find_first_uses(
            pcfg.parse(grammar, strings), analyzer.weights[rules], pending
        )
        examples[rules[first_uses >= 0]] = batch[first_uses[first_uses >= 0]]
        has_pending_rule = forest.find_strings_using(forest.used_rules & (examples < 0))
        candidates = candidates[has_pending_rule[candidates]]
    return examples


def _select_usable_rules(grammar: Grammar, strings: Strings) -> tuple[Ints, Grammar]:
    """Return the indices and the grammar of the rules whose terminals all occur in `strings`."""
    present = {strings.symbols[code] for code in strings.tokens.tolist()}
    absent = {(name, True) for name in grammar.terminals if name not in present}
    usable = [index for index, rule in enumerate(grammar.rules) if absent.isdisjoint(rule.rhs)]
    return np.array(usable), replace(grammar, rules=tuple(grammar.rules[i] for i in usable))


def _find_first_uses(forest: Forest, weights: Floats, pending: Mask) -> Ints:
    """Return for each `pending` rule a string that uses it, preferring best trees; else -1."""
    string_ids, pending = np.full(len(weights), -1), pending & forest.used_rules
    for string, trees in enumerate(forest.find_best_trees(weights)):
        new_rules = [rule for rule in trees[0].rules if pending[rule]]
        string_ids[new_rules], pending[new_rules] = string, False
    inside, untried = forest.compute_inside(weights), np.ones(len(forest.strings), bool)
    while (untried := untried & forest.find_strings_using(pending)).any():
        string = int(untried.argmax())
        used = inside.compute_expected_counts(np.eye(1, len(untried), string)[0]) > 0
        string_ids[used & pending], pending[used], untried[string] = string, False, False
    return string_ids
