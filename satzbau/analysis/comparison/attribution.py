"""Attribute the best grammar's margin over each rival to tag strings and rules."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from satzbau.analysis.comparison.context import ComparisonContext
from satzbau.core.arrays import Floats, Ints
from satzbau.core.grammars import Grammar, format_rule
from satzbau.core.pcfg import GrammarFit, Strings, parse
from satzbau.inputs import PreparedCorpus

_MAX_ROW_COUNT = 5
# A rule is omitted if at least this share of its strings also uses one higher-ranked rule.
_MAX_OVERLAP = 0.8


@dataclass(frozen=True)
class StringContribution:
    """The margin of all utterances with one tag string, and one of them as an example."""

    example: str
    utterances: int
    margin: float
    rival_parses: bool


@dataclass(frozen=True)
class RuleContribution:
    """The margin of all utterances whose best tree uses one rule."""

    rule: str
    utterances: int
    margin: float
    example: str


@dataclass(frozen=True)
class Attribution:
    """The largest contributions to the margin of `leader` over `rival`."""

    leader: str
    rival: str
    constructions: list[RuleContribution]
    utterances: list[StringContribution]


def attribute_margins(context: ComparisonContext, fits: list[GrammarFit]) -> list[Attribution]:
    """Return one attribution for each rival of the first grammar."""
    corpus, counts = context.corpus, context.corpus.strings.counts
    (leader, *rivals), (leader_fit, *rival_fits) = context.grammars, fits
    context.progress("Finding the best trees", 0, 1)
    strings_by_rule = _group_strings_by_rule(leader, leader_fit, corpus.strings)
    attributions = []
    for rival, fit in zip(rivals, rival_fits, strict=True):
        margins = counts * (leader_fit.strict.log_probabilities - fit.strict.log_probabilities)
        string_rows = []
        for i in np.argsort(-margins, kind="stable")[:_MAX_ROW_COUNT]:
            if (margin := float(margins[i])) > 0:
                example, is_parsed = corpus.tagged(corpus.first_utterances[i]), bool(fit.parsed[i])
                string_rows.append(StringContribution(example, int(counts[i]), margin, is_parsed))
        rival_rules = {format_rule(rival, rule) for rule in rival.written_rules}
        exclusive = {rule: ids for rule, ids in strings_by_rule.items() if rule not in rival_rules}
        rule_rows = _rank_rules(exclusive or strings_by_rule, margins, corpus)
        attributions.append(Attribution(leader.name, rival.name, rule_rows, string_rows))
    return attributions


def _group_strings_by_rule(grammar: Grammar, fit: GrammarFit, strings: Strings) -> dict[str, Ints]:
    """Map the text of each non-helper rule to the ids of the strings whose best tree uses it."""
    best_trees = parse(grammar, strings).find_best_trees(fit.em_fit.probabilities)
    string_ids = defaultdict(list)
    for string_id, trees in enumerate(best_trees):
        for rule_id in {grammar.written_indices[i] for i in trees[0].rules} if trees else ():
            string_ids[rule_id].append(string_id)
    return {
        format_rule(grammar, grammar.written_rules[rule_id]): np.array(string_ids[rule_id])
        for rule_id in sorted(string_ids)
        if rule_id < len(grammar.written_rules)
        and grammar.written_rules[rule_id].lhs not in grammar.helpers
    }


def _rank_rules(
    strings_by_rule: dict[str, Ints], margins: Floats, corpus: PreparedCorpus
) -> list[RuleContribution]:
    """Select the rules that contribute most to `margins`, of shape (strings,).

    Selection is by the margin above the corpus mean; otherwise rules in every tree would lead.
    """
    counts = corpus.strings.counts
    excess = margins - counts * max(margins.sum() / counts.sum(), 0.0)
    example_scores = margins / corpus.strings.lengths**2
    rows: list[RuleContribution] = []
    for rule, ids in sorted(strings_by_rule.items(), key=lambda item: -excess[item[1]].sum()):
        margin = float(margins[ids].sum())
        if len(rows) == _MAX_ROW_COUNT or margin <= 0:
            break
        if all(np.isin(ids, strings_by_rule[row.rule]).mean() < _MAX_OVERLAP for row in rows):
            utterance_id = corpus.first_utterances[ids[example_scores[ids].argmax()]]
            example = " ".join(corpus.corpus.words_of(utterance_id))
            rows.append(RuleContribution(rule, int(counts[ids].sum()), margin, example))
    return sorted(rows, key=lambda row: -row.margin)
