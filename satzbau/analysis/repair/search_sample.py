"""Construction of the weighted corpus sample for the rule search."""

import math
from collections.abc import Sequence

import numpy as np

from satzbau.analysis.evaluation import GrammarEvaluation
from satzbau.analysis.repair.rule_search import MinimumGains, SearchSample
from satzbau.core import pcfg
from satzbau.core.arrays import Floats, Ints, compute_offsets

MAX_SEARCH_LENGTH, _MIN_LENGTH_CUTOFF = 30, 12
_PARSED_SHARE = 0.2
_MIN_STARRED_LIMIT = 400
# Limits on the sample's spans, and on its spans times the grammar's binary rules.
_MAX_SPANS, _MAX_SPAN_RULE_PAIRS = 30_000, 30_000_000
# Smoothing: training gives weight 0 to rules that are usable only with the missing rule.
_UNIFORM_SHARE = 0.1


def build_search_sample(
    baseline: GrammarEvaluation,
    starred: Sequence[Sequence[str]],
    starred_allowance: float,
    min_gains: MinimumGains,
    seed: int,
) -> SearchSample | None:
    """Sample failed and parsed strings. Return None if all failures exceed MAX_SEARCH_LENGTH."""
    forest, fit, rule_uses = baseline.forest, baseline.strict, baseline.fit.expected_counts
    grammar, strings = forest.grammar, forest.strings
    failed = ~forest.parsed & (strings.lengths <= MAX_SEARCH_LENGTH)
    if not failed.any():
        return None
    median = np.median(strings.lengths[failed].repeat(strings.counts[failed]))
    short = strings.lengths <= max(_MIN_LENGTH_CUTOFF, median)
    max_spans = min(_MAX_SPANS, _MAX_SPAN_RULE_PAIRS // (forest.binary_rule_count + 1))
    parts = [
        _draw_sample(strings, (short & part).nonzero()[0], max_spans * share, seed)
        for part, share in ((failed, 1 - _PARSED_SHARE), (forest.parsed, _PARSED_SHARE))
    ]
    chosen, utterances = map(np.concatenate, zip(*parts, strict=True))
    known, max_length = set(strings.symbols), strings.lengths[chosen].max()
    starred = [tags for tags in starred if 0 < len(tags) <= max_length and known.issuperset(tags)]
    starred = starred[: len(chosen) + _MIN_STARRED_LIMIT]
    sample = _append_strings(strings.take(chosen), starred)
    star_weight = 1 / starred_allowance if starred_allowance else 0.0

    indices = {name: index for index, name in enumerate(grammar.nonterminals)}
    lhs_ids = np.array([indices[rule.lhs] for rule in grammar.rules], np.intp)
    uses = np.bincount(lhs_ids, rule_uses, len(indices)).astype(float)
    uniform = pcfg.get_uniform_probabilities(grammar)
    trained = (rule_uses + uniform) / (uses[lhs_ids] + 1)
    # Clamp at 1, because the noise share of a low-coverage grammar falls once it is fixed.
    grammar_odds = max(1.0, (1 - fit.noise_share) / fit.noise_share)
    return SearchSample(
        strings=sample,
        fails=np.append(failed[chosen], np.zeros(len(starred), bool)),
        is_starred=np.arange(len(sample)) >= len(chosen),
        starred_allowance=starred_allowance,
        starred_slack=0,
        min_gains=min_gains,
        used_rules=forest.used_rules,
        utterances=np.append(utterances, np.full(len(starred), star_weight)),
        rule_weights=(1 - _UNIFORM_SHARE) * trained + _UNIFORM_SHARE * uniform,
        tag_weights=1 / fit.means.tags,
        string_weights=grammar_odds / fit.means.lengths[sample.lengths - 1],
        uses=uses,
        symbol_cost=math.log(2 * (len(grammar.nonterminals) + len(grammar.terminals))),
    )


def _append_strings(strings: pcfg.Strings, sequences: Sequence[Sequence[str]]) -> pcfg.Strings:
    added = pcfg.Strings.from_sequences(sequences)
    codes = np.array([strings.symbols.index(name) for name in added.symbols], np.intp)
    return pcfg.Strings(
        np.append(strings.tokens, codes[added.tokens]),
        compute_offsets(np.append(strings.lengths, added.lengths)),
        strings.symbols,
        np.append(strings.counts, added.counts),
    )


def _draw_sample(
    corpus: pcfg.Strings, string_ids: Ints, max_spans: float, seed: int
) -> tuple[Ints, Floats]:
    """Draw a priority sample of `string_ids`, and return it with unbiased utterance weights."""
    strings = corpus.take(string_ids)
    sizes = (strings.lengths + 1) * (strings.lengths + 2) // 2
    priority = strings.counts / sizes / (1 - np.random.default_rng(seed).random(len(strings)))
    order = np.argsort(-priority, kind="stable")
    size = max(1, int(sizes[order].cumsum().searchsorted(max_spans, "right")))
    threshold = priority[order[size]] if size < len(order) else 0.0
    chosen = np.sort(order[:size])
    return string_ids[chosen], np.maximum(strings.counts[chosen], threshold * sizes[chosen])
