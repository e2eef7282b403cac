"""Parse counts of a grammar whose terminals have features.

A token with several readings gives one tree several derivations. So the trees of the grammar
without features are enumerated in its packed forest, and each node's count is split by its *state*:
the set of nonterminals with features that derive the subtree. A tree with an empty state is
dropped.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

import numpy as np

from satzbau.core.arrays import Ints, concatenate_ranges, find_run_starts
from satzbau.core.grammars import Grammar, group_by_shape
from satzbau.core.pcfg.binarised import BinarisedGrammar
from satzbau.core.pcfg.packed.pruning import LEAF, Edges, ForestSizeLimitError, prune
from satzbau.core.pcfg.recognition import Chart, split_into_shards
from satzbau.core.pcfg.strings import Strings

type _State = frozenset[str]

_DEAD = -1


class _Automaton:
    """Numbers the sequences of states that the nonterminals of a rhs prefix have."""

    def __init__(self, grammar: Grammar, groups: list[list[int]]) -> None:
        self._rules, self._groups = grammar.rules, groups
        self.sequences: list[tuple[_State, ...]] = [()]
        self._ids: dict[tuple[_State, ...], int] = {(): 0}
        self._index_children = cache(self._index_children)  # type: ignore[method-assign]
        self._select_rules = cache(self._select_rules)  # type: ignore[method-assign]
        self._get_state = cache(self._get_state)  # type: ignore[method-assign]

    def combine(self, shape: int, left: int, right: int) -> int:
        """Concatenate two sequences. Unless `shape` is that of a prefix, reduce them to a state."""
        sequence = self.sequences[left] + self.sequences[right]
        if shape < len(self._groups):
            rule_bits = (1 << len(self._groups[shape])) - 1
            for position, state in enumerate(sequence):
                rule_bits &= self._select_rules(shape, position, state)
            if not rule_bits:
                return _DEAD
            sequence = (self._get_state(shape, rule_bits),)
        if sequence not in self._ids:
            self._ids[sequence] = len(self.sequences)
            self.sequences.append(sequence)
        return self._ids[sequence]

    def _index_children(self, shape: int) -> dict[tuple[int, str], int]:
        """Map a position among the nonterminals and a name to a bit set of the shape's rules."""
        rule_bits: dict[tuple[int, str], int] = defaultdict(int)
        for bit, index in enumerate(self._groups[shape]):
            for key in enumerate(name for name, terminal in self._rules[index].rhs if not terminal):
                rule_bits[key] |= 1 << bit
        return rule_bits

    def _select_rules(self, shape: int, position: int, state: _State) -> int:
        rule_bits = self._index_children(shape)
        return sum(rule_bits.get((position, name), 0) for name in state)

    def _get_state(self, shape: int, rule_bits: int) -> _State:
        indices = enumerate(self._groups[shape])
        return frozenset(self._rules[index].lhs for bit, index in indices if rule_bits >> bit & 1)


def select_shapes(
    derivations: Iterable[tuple[int, ...]], shape_ids: Ints, k: int
) -> Iterable[tuple[int, ...]]:
    """Return the first of the `derivations` with each shape, up to `k`. `shape_ids` is [rule]."""
    first: dict[bytes, tuple[int, ...]] = {}
    for rules in derivations:
        first.setdefault(shape_ids[list(rules)].tobytes(), rules)
        if len(first) == k:
            break
    return first.values()


def count_shapes(grammar: Grammar, strings: Strings, max_edges: int) -> dict[int, int]:
    """Count each string's trees, without regard to the values of their features.

    Args:
        grammar: A grammar with emission rules.
        strings: The strings of token classes.
        max_edges: The limit on the size of each shard's forest.

    Returns:
        The counts by string index. A shard is omitted if its forest is cyclic or too large.
    """
    shapes, groups = group_by_shape(grammar)
    automaton, binarised = _Automaton(grammar, groups), BinarisedGrammar(shapes)
    encoded, counts = binarised.encode(strings), dict[int, int]()
    for shard in split_into_shards(binarised, encoded):
        chart = Chart(binarised, encoded.take(shard))
        has_parse, roots = chart.find_roots()
        try:
            limits = np.full(len(chart.slots), float(max_edges))
            edges = prune(chart, roots[has_parse], limits) if has_parse.any() else None
        except ForestSizeLimitError:
            continue
        if edges and not any(layer.cyclic for layer in edges.layers):
            totals = _count_roots(edges, automaton, grammar.start)
            counts |= zip(shard[has_parse].tolist(), totals, strict=True)
    return counts


def _count_roots(edges: Edges, automaton: _Automaton, start: str) -> list[int]:
    """Return the number of trees at each root. A node's entries are pairs of sequence and count."""
    first, sizes = np.zeros(edges.node_count, np.intp), np.zeros(edges.node_count, np.intp)
    sequence_ids, counts, end = np.zeros(1, np.intp), np.ones(1, object), 1
    sizes[LEAF] = 1
    for layer in edges.layers:
        columns = edges.parent, edges.left, edges.right, edges.rule
        parent, left, right, rule = (column[layer.edges] for column in columns)
        edge = np.arange(len(parent)).repeat(sizes[left])
        left_entry, right = concatenate_ranges(first[left], sizes[left]), right[edge]
        edge, left_entry = edge.repeat(sizes[right]), left_entry.repeat(sizes[right])
        right_entry = concatenate_ranges(first[right], sizes[right])

        base = len(automaton.sequences)
        keys = (rule[edge] * base + sequence_ids[left_entry]) * base + sequence_ids[right_entry]
        distinct, inverse = np.unique(keys, return_inverse=True)
        triples = ((*divmod(key // base, base), key % base) for key in distinct.tolist())
        results = np.array([automaton.combine(*triple) for triple in triples], np.intp)[inverse]

        base, alive = len(automaton.sequences), (results != _DEAD).nonzero()[0]
        keys = parent[edge[alive]].astype(np.int64) * base + results[alive]
        order = keys.argsort()
        starts, alive = find_run_starts(keys[order]), alive[order]
        if not len(alive):
            continue
        nodes, new_ids = np.divmod(keys[order][starts], base)
        if (stop := end + len(nodes)) > len(counts):
            sequence_ids, counts = np.resize(sequence_ids, 2 * stop), np.resize(counts, 2 * stop)
        products = counts[left_entry[alive]] * counts[right_entry[alive]]
        sequence_ids[end:stop], counts[end:stop] = new_ids, np.add.reduceat(products, starts)
        runs = find_run_starts(nodes)
        first[nodes[runs]], sizes[nodes[runs]] = end + runs, np.diff(runs, append=len(nodes))
        end = stop
    is_start = np.array([len(s) == 1 and start in s[0] for s in automaton.sequences])
    counts = np.where(is_start[sequence_ids], counts, 0)
    return [sum(counts[first[root] : first[root] + sizes[root]]) for root in edges.roots]
