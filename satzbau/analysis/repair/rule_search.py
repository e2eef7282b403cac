"""Beam search for missing rules in the partial charts of the strings that fail.

Each rhs grows from the left, one symbol per step, over the phrases in the chart. A rule is *closed*
where its lhs would complete a parse; its estimate is then its gain in the strict score. It is
*open* where the lhs would have to span more tokens; its estimate is then its gain if any tags could
follow. The open rules with the highest estimates are extended.

The strict score alone would favour overly general rules such as Name -> MiddleField, which act as a
second noise model. Such rules add parses to strings that already parse, so the sample includes
parsed strings and _EXTRA_PARSE_PENALTY is subtracted per added parse. The sample also has the
starred suite items, and a rule that would parse one is dropped.

Among thousands of arbitrary rules, some always fit a few speech errors and tagging errors. A rule
therefore has to fix a minimum number of utterances, which is much lower for a small change that has
a precedent. The search does not extend a prefix that cannot reach its minimum.
"""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from satzbau.analysis.repair.rule_similarity import ChangeClassifier, ChangeIndex, SmallChange
from satzbau.core import Progress, arrays, pcfg
from satzbau.core.arrays import Floats, Ints, Mask
from satzbau.core.grammars import Grammar, Rule, Symbol
from satzbau.core.pcfg import Strings

_MAX_RHS_LENGTH = 6
_MAX_MATCHES_PER_STEP = 1_000_000
_MAX_SCORED_PER_STEP = 200_000
_MAX_KEPT_PER_STEP, _MAX_KEPT_PER_LHS, _MAX_RULE_IDS = 150, 30, 2_000_000
_OPEN_TOKEN_DECAY = 0.5
_EXTRA_PARSE_PENALTY = 1.0
# Added per fixed utterance. It ranks rules when the grammar is no better than the noise model.
_COVERAGE_BONUS = 0.25
_SYMBOL_PENALTY, _UNRELATED_RULE_PENALTY, _RARE_LHS_PENALTY = 0.05, 0.15, 0.8
_NEW_RULE_PENALTY = 0.1
# The sample and the single use of a rule per string both underestimate what some rules fix.
_ESTIMATE_TOLERANCE = 0.6


class MinimumGains(NamedTuple):
    """The number of utterances that a rule must fix to be proposed."""

    small_change: float
    new_rule: float

    def get_minimum(self, change: SmallChange | None) -> float:
        return self.small_change if change and change.has_precedent else self.new_rule


class SearchSample(NamedTuple):
    """A corpus sample with the weights of the baseline grammar's strict fit.

    Attributes:
        strings: The sampled strings, followed by the starred suite items.
        fails: Shape (strings,). True where a string needs a new parse.
        is_starred: Shape (strings,). True for the suite items.
        starred_allowance: The number of starred items that a rule may admit per fixed utterance.
        starred_slack: The number of further items that it may admit, as features may reject them.
        min_gains: The thresholds for a proposal.
        used_rules: Shape (rules,). True for the rules that parses of the corpus use.
        utterances: Shape (strings,). The number of utterances that each string represents.
        rule_weights: Shape (rules,). The smoothed rule probabilities.
        tag_weights: Shape (symbols,). The reciprocal of each tag's noise probability.
        string_weights: Shape (strings,). The remaining factor of the odds of grammar to noise.
        uses: Shape (nonterminals,). Expected counts in the parsed utterances.
        symbol_cost: The decrease in the log prior per rhs symbol.
    """

    strings: Strings
    fails: Mask
    is_starred: Mask
    starred_allowance: float
    starred_slack: int
    min_gains: MinimumGains
    used_rules: Mask
    utterances: Floats
    rule_weights: Floats
    tag_weights: Floats
    string_weights: Floats
    uses: Floats
    symbol_cost: float


class Candidate(NamedTuple):
    rule: Rule
    estimate: float
    """The estimated change in the strict score, if the rule is used once per string."""
    newly_parsed: Ints
    """Indices of the sample's strings that the rule fixes."""
    change: SmallChange | None


class _Matches(NamedTuple):
    """Spans that the rhs prefix of a rule covers. Each array has shape (matches,)."""

    rule: Ints
    span: Ints
    weight: Floats

    def take(self, indices: Ints) -> _Matches:
        return _Matches(self.rule[indices], self.span[indices], self.weight[indices])


class _GainEstimates(NamedTuple):
    """Rules with their estimates. Rule i fixes `strings[first[i]:first[i + 1]]`."""

    rule: Ints
    estimate: Floats
    utterances: Floats
    first: Ints
    strings: Ints


def find_candidates(grammar: Grammar, sample: SearchSample, progress: Progress) -> list[Candidate]:
    """Return candidate rules by descending estimate."""
    search, scorer = _ChartSearch(grammar, sample, progress), _CandidateScorer(grammar, sample)
    symbols = search.symbols
    similar = ChangeIndex(grammar.rules, symbols, _MAX_RHS_LENGTH)
    classifier = ChangeClassifier(grammar, sample.used_rules)
    small_minimum, new_minimum = _ESTIMATE_TOLERANCE * np.array(sample.min_gains)
    # rule ID = prefix index * len(symbols) + index of the last symbol
    prefixes = np.zeros((1, 0), np.intp)
    lhs_ids = np.arange(len(symbols))
    matches = search.find_empty_matches()
    candidates = []

    def decode_rules(rules: Ints) -> Ints:
        return np.column_stack([prefixes[rules // len(symbols)], rules % len(symbols)])

    def build_rule(row: Ints) -> Rule:
        lhs, *rhs = (symbols[symbol_id] for symbol_id in row.tolist())
        return Rule(lhs.name, tuple(rhs))

    def select_sufficient(gains: _GainEstimates, mask_small: Callable[[Ints], Mask]) -> Ints:
        indices = (gains.utterances >= small_minimum).nonzero()[0]
        is_small = mask_small(decode_rules(gains.rule[indices]))
        return indices[is_small | (gains.utterances[indices] >= new_minimum)]

    for length in range(_MAX_RHS_LENGTH + 1):
        progress("Searching for rules", length, _MAX_RHS_LENGTH + 1)
        if length:
            select = partial(select_sufficient, mask_small=similar.mask_prefixes)
            extended, matches = search.extend_rules(matches, lhs_ids, select)
            prefixes = decode_rules(extended)
            lhs_ids = prefixes[:, 0].repeat(len(symbols))
        elif all(rule.rhs for rule in grammar.rules):
            continue  # Propose an empty rule only if the grammar already has one.
        closed = search.close_rules(matches, lhs_ids)
        kept = select_sufficient(closed, similar.mask_changes)
        kept = kept[np.isfinite(closed.estimate[kept])]
        rows = decode_rules(closed.rule[kept])
        changes = {
            row: change
            for row in similar.mask_changes(rows).nonzero()[0].tolist()
            if (change := classifier.classify_rule(build_rule(rows[row])))
        }
        has_precedent = np.zeros(len(rows), bool)
        has_precedent[[row for row, change in changes.items() if change.has_precedent]] = True
        is_large = ~has_precedent & (closed.utterances[kept] >= new_minimum)
        # Each class has its own quota, so that the larger gains of one cannot displace the other.
        for part in (has_precedent.nonzero()[0], is_large.nonzero()[0]):
            for row in part[_select_best(closed.estimate[kept[part]], rows[part, 0])].tolist():
                rule, i = build_rule(rows[row]), kept[row]
                fixed = closed.strings[closed.first[i] : closed.first[i + 1]]
                candidates.append(
                    scorer.score_rule(rule, closed.estimate[i], fixed, changes.get(row))
                )
    return sorted(candidates, key=lambda candidate: -candidate.estimate)


def _select_best(estimates: Floats, lhs_ids: Ints) -> Ints:
    """Return the indices of the highest `estimates`, at most _MAX_KEPT_PER_LHS per lhs."""
    order = np.lexsort((-estimates, lhs_ids))
    rank = np.arange(len(order)) - lhs_ids[order].searchsorted(lhs_ids[order])
    order = order[rank < _MAX_KEPT_PER_LHS]
    return order[np.argsort(-estimates[order], kind="stable")[:_MAX_KEPT_PER_STEP]]


class _CandidateScorer:
    """Penalises linguistically implausible rules among those with similar gains.

    A plausible rule is short and a small change to an existing rule. An unrelated rule shares no
    symbol with the rules of its lhs; it is penalised further if its uses would outnumber those of
    a rare lhs.
    """

    def __init__(self, grammar: Grammar, sample: SearchSample) -> None:
        self.sample, self.undefined = sample, grammar.undefined
        self.uses = dict(zip(grammar.nonterminals, sample.uses.tolist(), strict=True))
        self.lhs_symbol_pairs = {
            (rule.lhs, symbol) for rule in grammar.rules for symbol in rule.rhs
        }

    def score_rule(
        self, rule: Rule, gain: float, newly_parsed: Ints, change: SmallChange | None
    ) -> Candidate:
        length = max(len(rule.rhs), 1)
        factor = (1 - _SYMBOL_PENALTY * length) * (1 if change else 1 - _NEW_RULE_PENALTY)
        is_unrelated = self.lhs_symbol_pairs.isdisjoint(product([rule.lhs], rule.rhs))
        if is_unrelated and not change and rule.lhs not in self.undefined:
            factor *= 1 - _UNRELATED_RULE_PENALTY
            if length > 1:
                uses = self.sample.utterances[newly_parsed].sum()
                factor *= 1 - _RARE_LHS_PENALTY * uses / (uses + self.uses[rule.lhs])
        estimate = gain - self.sample.symbol_cost * length
        return Candidate(rule, float(estimate - (1 - factor) * abs(estimate)), newly_parsed, change)


class _ChartSearch:
    """Matches rhs prefixes in a partial chart. A slot's spans have consecutive IDs by width.

    `closing` and `opening` have shape (spans, nonterminals). They hold the outside odds of an lhs
    that ends with the span, and of one that continues after it.
    """

    def __init__(self, grammar: Grammar, sample: SearchSample, progress: Progress) -> None:
        self.sample, strings = sample, sample.strings
        self.symbols = [Symbol(name, False) for name in grammar.nonterminals]
        self.symbols += [Symbol(name, True) for name in strings.symbols]
        token_weights = sample.tag_weights[strings.tokens]
        weights = sample.rule_weights
        chart = pcfg.compute_partial_chart(grammar, weights, strings, token_weights, progress)

        slot_strings = np.arange(len(strings)).repeat(strings.lengths + 1)
        slots = np.arange(len(slot_strings))
        span_counts = chart.first_slots[slot_strings + 1] - slots
        self.first_span = arrays.compute_offsets(span_counts)
        self.span_strings = slot_strings.repeat(span_counts)
        self.span_fails = sample.fails[self.span_strings]
        self.span_ends = arrays.concatenate_ranges(slots, span_counts)

        outside = chart.outside
        self.closing = np.zeros((self.first_span[-1], len(grammar.nonterminals)))
        self.closing[self.first_span[outside.slot] + outside.width, outside.nonterminal] = (
            outside.weight * sample.string_weights[slot_strings[outside.slot]]
        )
        # Helper nonterminals implement `+` and cannot be the lhs of a user's rule.
        self.closing[:, [name in grammar.helpers for name in grammar.nonterminals]] = 0
        self.opening = np.zeros_like(self.closing)
        for width in reversed(range(int(strings.lengths.max()))):
            spans = self.first_span[:-1][span_counts > width + 1] + width
            next_odds = self.closing[spans + 1] + self.opening[spans + 1]
            self.opening[spans] = _OPEN_TOKEN_DECAY * next_odds

        tokens = pcfg.SpanWeights(
            arrays.concatenate_ranges(chart.first_slots[:-1], strings.lengths),
            np.ones_like(strings.tokens),
            strings.tokens + len(grammar.nonterminals),
            token_weights,
        )
        items = [np.concatenate(pair) for pair in zip(chart.inside, tokens, strict=True)]
        by_slot = items[0].argsort(kind="stable")
        self.items = pcfg.SpanWeights(*(column[by_slot] for column in items))
        self.first_item = arrays.compute_offsets(np.bincount(self.items.slot, minlength=len(slots)))

    def find_empty_matches(self) -> _Matches:
        empty = self.first_span[:-1]
        slot, lhs = (self.closing[empty] + self.opening[empty]).nonzero()
        return _Matches(lhs, empty[slot], np.ones(len(slot)))

    def close_rules(self, matches: _Matches, lhs_ids: Ints) -> _GainEstimates:
        """Estimate each rule's gain as a complete rule, less the penalty for added parses.

        The estimate is -inf if the rule admits too many starred items.
        """
        odds = matches.weight * self.closing[matches.span, lhs_ids[matches.rule]]
        gains = self._estimate_gains(matches, lhs_ids, odds)
        extra = matches.take(((odds > 0) & ~self.span_fails[matches.span]).nonzero()[0])
        utterances = self.sample.utterances[self.span_strings[extra.span]]
        extra_counts = np.bincount(extra.rule, utterances, len(lhs_ids))[gains.rule]
        estimate = gains.estimate - _EXTRA_PARSE_PENALTY * extra_counts
        strings, string_count = self.span_strings[extra.span], len(self.sample.strings)
        pairs = np.unique((extra.rule * string_count + strings)[self.sample.is_starred[strings]])
        starred_counts = np.bincount(pairs // string_count, minlength=len(lhs_ids))[gains.rule]
        limits = self.sample.starred_slack + self.sample.starred_allowance * gains.utterances
        estimate[starred_counts > limits] = -np.inf
        return gains._replace(estimate=estimate)

    def _estimate_gains(self, matches: _Matches, lhs_ids: Ints, odds: Floats) -> _GainEstimates:
        """Estimate Σ ln(1 + p · odds) over strings, less the loss of the lhs's other rules."""
        kept = _select_largest(odds * self.span_fails[matches.span], _MAX_SCORED_PER_STEP)
        string_count = len(self.sample.strings)
        keys = matches.rule[kept] * string_count + self.span_strings[matches.span[kept]]
        keys, pair = np.unique(keys, return_inverse=True)
        odds = np.bincount(pair, odds[kept]).astype(float)
        rule, string = np.divmod(keys, string_count)
        first = np.append(arrays.find_run_starts(rule), len(rule))
        group = np.arange(len(first) - 1).repeat(np.diff(first))
        utterances = self.sample.utterances[string]
        other_uses = self.sample.uses[lhs_ids[rule[first[:-1]]]] + 1

        fixed = np.bincount(group, utterances)
        initial_odds = (fixed / (fixed + other_uses))[group] * odds
        uses = np.bincount(group, utterances * initial_odds / (1 + initial_odds))
        gains = np.log1p((uses / (uses + other_uses))[group] * odds)
        estimate = np.bincount(group, utterances * gains) - other_uses * np.log1p(uses / other_uses)
        # Subtract half a standard error, since the maximum over many rules favours sampling noise.
        unsampled = utterances - self.sample.strings.counts[string]
        error = np.sqrt(np.bincount(group, utterances * unsampled * gains**2))
        estimate = np.maximum(estimate - error / 2, 0) + _COVERAGE_BONUS * fixed
        return _GainEstimates(rule[first[:-1]], estimate, fixed, first, string)

    def extend_rules(
        self, matches: _Matches, lhs_ids: Ints, select: Callable[[_GainEstimates], Ints]
    ) -> tuple[Ints, _Matches]:
        """Return the open rules that `select` and the budget allow, and their extended matches."""
        odds = matches.weight * self.opening[matches.span, lhs_ids[matches.rule]]
        opened = self._estimate_gains(matches, lhs_ids, odds)
        sizes = np.diff(self.first_item)[self.span_ends[matches.span]] * (odds > 0)
        selected = select(opened)
        rules = opened.rule[selected]
        costs = np.bincount(matches.rule, sizes)[rules]
        order = np.argsort(-opened.estimate[selected] / np.sqrt(costs + 1), kind="stable")
        extended = rules[order[costs[order].cumsum() <= _MAX_MATCHES_PER_STEP]]
        extended = extended[: _MAX_RULE_IDS // len(self.symbols)]
        prefix_ids = np.full(len(lhs_ids), -1)
        prefix_ids[extended] = np.arange(len(extended))
        indices = ((prefix_ids[matches.rule] >= 0) & (sizes > 0)).nonzero()[0]
        matches, sizes = matches.take(indices), sizes[indices]
        prefix = prefix_ids[matches.rule]
        item = arrays.concatenate_ranges(self.first_item[self.span_ends[matches.span]], sizes)
        return extended, _Matches(
            (prefix * len(self.symbols)).repeat(sizes) + self.items.nonterminal[item],
            matches.span.repeat(sizes) + self.items.width[item],
            matches.weight.repeat(sizes) * self.items.weight[item],
        )


def _select_largest(values: Floats, limit: int) -> Ints:
    """Return the indices of the `limit` largest positive `values`, including ties."""
    positive = (values > 0).nonzero()[0]
    if len(positive) <= limit:
        return positive
    return (values >= np.partition(values[positive], -limit)[-limit]).nonzero()[0]
