"""The parse forest of a set of strings, which is the only interface to the engines."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np

from satzbau.core import Progress, ignore_progress
from satzbau.core.arrays import Floats, Ints, Mask, compute_log
from satzbau.core.grammars import Grammar
from satzbau.core.pcfg.binarised import BinarisedGrammar
from satzbau.core.pcfg.engine import Engine, OutsidePass, StringWeigher
from satzbau.core.pcfg.packed.pruning import ForestSizeLimitError, prune
from satzbau.core.pcfg.packed.sweeps import PackedEngine
from satzbau.core.pcfg.recognition import MIN_OUTLIER_LENGTH, Chart, split_into_shards
from satzbau.core.pcfg.strings import Strings
from satzbau.core.pcfg.trees import Tree, iter_best_derivations
lazy from satzbau.core.grammars import group_by_shape
lazy from satzbau.core.pcfg.dense.engine import DenseEngine
lazy from satzbau.core.pcfg.shape_counts import count_shapes, select_shapes

# The edge limit for all packed forests of one corpus: a constant plus an amount per token.
_MAX_EDGES, _MAX_EDGES_PER_TOKEN = 6_000_000, 4
# Building an edge costs as much as this many iterations over it. A forest of up to
# `_MIN_EDGE_LIMIT` edges is always built.
_BUILD_COST_PER_EDGE, _MIN_EDGE_LIMIT = 16, 200_000
# Ranking scores have a floor, so that a rule of probability 0 still yields a tree, and a penalty
# per rule, so that a cycle of probability 1 terminates.
_MIN_SCORE, _RULE_PENALTY = -1e4, 1e-10
# The number of derivations that are searched for trees which differ in more than their features.
_MAX_DERIVATIONS_PER_STRING = 20_000


@dataclass(frozen=True, eq=False)
class Inside:
    """The result of an inside pass under one vector of rule weights."""

    log_probabilities: Floats
    """[string]; -inf for a string without a parse."""
    _rule_count: int
    _parts: list[tuple[Ints, OutsidePass]]

    def compute_expected_counts(self, string_weights: Floats | Ints) -> Floats:
        """Run the outside pass and return the expected rule counts, shape [rule].

        Args:
            string_weights: [string], the factor for each string's expected counts.
        """
        weights = np.where(self.log_probabilities > -np.inf, string_weights, 0.0)
        counts = (outside(weights[strings])[:-1] for strings, outside in self._parts)
        return sum(counts, np.zeros(self._rule_count))


@dataclass(frozen=True, eq=False)
class Forest:
    """All parses of `strings` under `grammar`. Rule weights need not be normalised."""

    grammar: Grammar
    strings: Strings
    parsed: Mask
    binary_rule_count: int
    """The number of rules after binarisation."""
    _cyclic_rules: Mask
    _parts: list[tuple[Ints, Engine]]

    @property
    def has_cycles(self) -> bool:
        return bool(self._cyclic_rules.any())

    @property
    def cost_per_iteration(self) -> int:
        """The cost of one EM iteration, in packed-forest edges or their equivalent."""
        return sum(engine.cost_per_iteration for _, engine in self._parts)

    @cached_property
    def used_rules(self) -> Mask:
        """A mask [rule] of the rules that occur in at least one parse."""
        used = np.zeros(len(self.grammar.rules), bool)
        for _, engine in self._parts:
            used |= engine.find_used_rules()[:-1]
        return used

    def take(self, indices: Ints, strings: Strings) -> Forest:
        """Return the forest of a subset of the strings, which is faster than parsing them again.

        Args:
            indices: Distinct indices into `self.strings`.
            strings: The strings at `indices`, with the counts and symbols of the subset.
        """
        new_indices = np.full(len(self.strings), -1)
        new_indices[indices] = np.arange(len(indices))
        parts = [
            (new_indices[old_indices[selected]], engine.take(selected))
            for old_indices, engine in self._parts
            if len(selected := np.flatnonzero(new_indices[old_indices] >= 0))
        ]
        return replace(self, strings=strings, parsed=self.parsed[indices], _parts=parts)

    def compute_inside(self, weights: Floats) -> Inside:
        """Run the inside algorithm (Baker 1979; Lari & Young 1990).

        Args:
            weights: [rule], non-negative.
        """
        log_weights = np.append(compute_log(weights), 0.0)
        log_probabilities = np.full(len(self.strings), -np.inf)
        parts = []
        for strings, engine in self._parts:
            log_probabilities[strings], outside = engine.compute_inside(log_weights)
            parts.append((strings, outside))
        return Inside(log_probabilities, len(weights), parts)

    def compute_expectation(self, weights: Floats, weigh: StringWeigher) -> tuple[Floats, Floats]:
        """Return the log-probabilities [string] and the expected counts [rule].

        This is faster than `compute_inside` followed by an outside pass, as no chart is recomputed.

        Args:
            weights: [rule], non-negative.
            weigh: Called with some strings' indices and log-probabilities, possibly from several
                threads. It returns the factor for each string's expected counts.
        """
        log_weights = np.append(compute_log(weights), 0.0)
        log_probabilities, counts = np.full(len(self.strings), -np.inf), np.zeros(len(log_weights))
        for strings, engine in self._parts:
            log_probabilities[strings], part_counts = engine.compute_expectation(
                log_weights,
                lambda indices, values: weigh(strings[indices], values),  # noqa: B023
            )
            counts += part_counts
        return log_probabilities, counts[:-1]

    def find_strings_using(self, rules: Mask) -> Mask:
        """Return a mask [string] of the strings that have a parse with one of `rules`.

        Args:
            rules: A mask of shape [rule].
        """
        uses_rules = np.zeros(len(self.strings), bool)
        for strings, engine in self._parts if rules.any() else ():
            uses_rules[strings] = engine.compute_maxima(np.append(rules, 0.0)) > 0
        return uses_rules

    def count_parses(self) -> list[int | float]:
        """Return the exact number of parses of each string, or `math.inf`.

        If terminals have features, the derivations that differ only in features are one parse.
        """
        counts = np.zeros(len(self.strings), object)
        for strings, engine in self._parts:
            counts[strings] = np.array(engine.count_parses(), object)
        counts[self.find_strings_using(self._cyclic_rules)] = math.inf
        if self.grammar.has_token_features:
            ambiguous = (counts > 1).nonzero()[0]
            shape_counts = count_shapes(self.grammar, self.strings.take(ambiguous), _MAX_EDGES)
            counts[ambiguous[list(shape_counts)]] = np.array(list(shape_counts.values()), object)
        return counts.tolist()

    def find_best_trees(
        self, weights: Floats, k: int = 1, string_indices: Ints | None = None
    ) -> list[list[Tree]]:
        """Return each string's `k` most probable trees, in descending order.

        Args:
            weights: [rule], non-negative.
            k: The maximum number of trees per string.
            string_indices: The strings to search, or None for all. Others get no trees.
        """
        log_weights = compute_log(weights)
        scores = np.append(np.maximum(log_weights, _MIN_SCORE) - _RULE_PENALTY, 0.0)
        get_log_weight = log_weights.tolist().__getitem__
        trees: list[list[Tree]] = [[] for _ in range(len(self.strings))]
        shape_ids, limit = np.arange(len(weights)), k
        if k > 1 and self.grammar.has_token_features:
            limit = max(_MAX_DERIVATIONS_PER_STRING, k)
            for shape_id, group in enumerate(group_by_shape(self.grammar)[1]):
                shape_ids[group] = shape_id
        for strings, engine in self._parts:
            selected = np.isin(
                strings, strings if string_indices is None else string_indices
            ).nonzero()[0]
            searches = engine.iter_searches(scores, selected, limit) if len(selected) else ()
            for index, search in searches:
                derivations = iter_best_derivations(search, limit, len(weights))
                trees[strings[index]] = [
                    Tree(self.grammar, rules, math.fsum(map(get_log_weight, rules)))
                    for rules in (
                        derivations if limit == k else select_shapes(derivations, shape_ids, k)
                    )
                ]
        return trees


def parse(grammar: Grammar, strings: Strings, progress: Progress = ignore_progress) -> Forest:
    """Build the forest with the packed engine, or the dense one if that is cheaper.

    Args:
        grammar: The grammar; its probabilities are ignored.
        strings: The strings. Those with an unknown terminal have no parse.
        progress: Called once per shard.
    """
    binarised = BinarisedGrammar(grammar)
    encoded = binarised.encode(strings)
    edge_budget = _MAX_EDGES + _MAX_EDGES_PER_TOKEN * len(strings.tokens)
    parsed = np.zeros(len(strings), bool)
    parts: list[tuple[Ints, Engine]] = []
    all_shards = list(split_into_shards(binarised, encoded))
    # Short strings come first, so only long, ambiguous ones exceed the edge limit.
    for index, shard in enumerate(reversed(all_shards)):
        progress(f"Parsing with {grammar.name}", index, len(all_shards))
        selected = encoded.take(shard)
        if len(shard) <= 64 and selected.lengths[-1] >= MIN_OUTLIER_LENGTH:
            key = grammar.start, grammar.rules, selected.tokens.tobytes(), tuple(selected.lengths)
            has_parse, engine = _parse_outliers(_Outliers(key, binarised, selected))
        else:
            has_parse, engine = _parse_shard(binarised, selected, edge_budget)
            if engine:
                is_packed = isinstance(engine, PackedEngine)
                edge_budget = max(edge_budget - engine.cost_per_iteration, 0) if is_packed else 0
        parsed[shard] = has_parse
        if engine:
            parts.append((shard[has_parse], engine))
    cyclic_rules = binarised.cyclic[binarised.lhs]
    return Forest(grammar, strings, parsed, len(binarised.parent), cyclic_rules, parts)


def _parse_shard(
    grammar: BinarisedGrammar, strings: Strings, edge_budget: int
) -> tuple[Mask, Engine | None]:
    """Return which of the encoded `strings` have a parse, and the engine for those."""
    chart = Chart(grammar, strings)
    has_parse, roots = chart.find_roots()
    if not has_parse.any():
        return has_parse, None
    try:
        edges = prune(chart, roots[has_parse], np.minimum(_get_edge_limits(chart), edge_budget))
    except ForestSizeLimitError:
        return has_parse, DenseEngine(grammar, strings.take(has_parse.nonzero()[0]))
    return has_parse, PackedEngine(edges, grammar.no_rule)


@dataclass(frozen=True)
class _Outliers:
    """A few very long strings, which can cost more to parse than all the others."""

    key: Hashable
    grammar: BinarisedGrammar = field(compare=False)
    strings: Strings = field(compare=False)


@lru_cache(maxsize=12)
def _parse_outliers(outliers: _Outliers) -> tuple[Mask, Engine | None]:
    """Parse once for all the folds, subsamples and analyses that contain these strings."""
    return _parse_shard(outliers.grammar, outliers.strings, _MAX_EDGES)


def _get_edge_limits(chart: Chart) -> Floats:
    """Return for each width the edge count, from the top down, above which dense is cheaper."""
    costs = chart.grammar.estimate_dense_costs(chart.lengths)
    return np.maximum(costs[::-1].cumsum()[::-1] / _BUILD_COST_PER_EDGE, _MIN_EDGE_LIMIT)
