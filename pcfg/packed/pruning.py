"""Top-down extraction of the edges of a chart that are part of a complete parse.

An inside value depends only on the symbol and the substring, so all occurrences of such a pair
become one node, and only one of them is expanded. An occurrence is identified by its address,
which is the index of its bit in the chart's pool.
"""

from typing import NamedTuple

import numpy as np

from satzbau.core.arrays import Floats, Ints, concatenate_ranges
from satzbau.core.pcfg.binarised import LEXICAL
from satzbau.core.pcfg.recognition import BIT, Block, Chart, Splits, Words, find_set_bits

LEAF = 0
"""The node shared by all terminals and the empty string. Its value is 1."""

_MAX_CANDIDATES_PER_EDGE = 4

type _Matches = tuple[Ints, Ints, Words]


class ForestSizeLimitError(Exception):
    """Raised when a forest would exceed `max_edges`."""


class Layer(NamedTuple):
    """Nodes whose children are all in lower layers or, if it is cyclic, in this one."""

    nodes: slice
    edges: slice
    cyclic: bool


class Edges(NamedTuple):
    """Arrays [edge] and layers in bottom-up order. A node's edges are sorted by rule and split."""

    parent: Ints
    left: Ints
    right: Ints
    rule: Ints
    roots: Ints
    node_count: int
    layers: list[Layer]


def prune(chart: Chart, roots: Ints, max_edges: Floats) -> Edges:
    """Extract the forest below the addresses `roots`.

    `max_edges` [width] limits the number of edges whose parent has that width or a larger one.
    """
    traversal = _Traversal(chart, max_edges)
    np.bitwise_or.at(traversal.required, roots >> 6, BIT[roots & 63])
    for block in reversed(chart.blocks):
        traversal.expand(block)
    node_ids = np.concatenate(traversal.node_ids)

    def get_node_ids(addresses: Ints) -> Ints:
        words = addresses >> 6
        earlier_bits = traversal.required[words] & (BIT - np.uint64(1))[addresses & 63]
        return node_ids[traversal.first_occurrence[words] + np.bitwise_count(earlier_bits)]

    parent, left, right, rule = map(np.concatenate, zip(*traversal.edges, strict=True))
    ends = get_node_ids(parent), get_node_ids(left), get_node_ids(right)
    return Edges(*ends, rule, get_node_ids(roots), traversal.node_count, traversal.layers[::-1])


class _Traversal:
    def __init__(self, chart: Chart, max_edges: Floats) -> None:
        self.chart, self.max_edges = chart, max_edges
        self.required = np.zeros(chart.end, np.uint64)
        """A bit set parallel to the pool: the non-leaf occurrences that an edge leads to."""
        self.first_occurrence = np.zeros(chart.end, np.int32)
        """For each word of `required`, the offset of its first bit in the joined `node_ids`."""
        self.node_ids = [np.array([LEAF])]
        self.edges: list[tuple[Ints, Ints, Ints, Ints]] = []
        self.layers: list[Layer] = []
        self.occurrence_count, self.node_count, self.edge_count = 1, 1, 0

    def expand(self, block: Block) -> None:
        required = self.required[block.start : block.stop]
        words = (required > 0).nonzero()[0]
        if not len(words):
            return
        splits = self.chart.find_splits(block.width, block.stratum)
        cyclic = block.stratum % 2 == 1
        while cyclic:
            previous = required.copy()
            self._match_splits(block, splits, words, required[words])
            if np.array_equal(required, previous):
                break
            words = required.nonzero()[0]

        first_node, first_edge = self.node_count, self.edge_count
        selected = self._assign_nodes(block, words, required[words])
        words, selected = words[selected > 0], selected[selected > 0]
        self._add_edges(block, splits, self._match_splits(block, splits, words, selected))
        nodes, edges = slice(first_node, self.node_count), slice(first_edge, self.edge_count)
        self.layers.append(Layer(nodes, edges, cyclic))

    def _assign_nodes(self, block: Block, words: Ints, bits: Words) -> Words:
        """Assign a node id to each occurrence, and return the bits of one occurrence per node."""
        index, lane = find_set_bits(bits)
        row, slot = np.divmod(words, self.chart.slots[block.width])
        cells = 64 * slot[index] + lane
        node, example = self.chart.rank_substrings(row[index], cells, block.width)

        sizes = np.bitwise_count(bits).astype(np.intp)
        self.first_occurrence[block.start + words] = self.occurrence_count + sizes.cumsum() - sizes
        self.node_ids.append(self.node_count + node)
        self.occurrence_count += len(node)
        self.node_count += len(example)
        selected = np.zeros(len(words), np.uint64)
        np.add.at(selected, index[example], BIT[lane[example]])
        return selected

    def _match_splits(self, block: Block, splits: Splits, words: Ints, bits: Words) -> _Matches:
        """Mark the children of `bits`. Return the split, word and bits of each match."""
        row, slot = np.divmod(words, self.chart.slots[block.width])
        first = splits.parent.searchsorted(block.symbols)
        candidates = (splits.parent.searchsorted(block.symbols, "right") - first)[row]
        if candidates.sum() > _MAX_CANDIDATES_PER_EDGE * self.max_edges[block.width]:
            raise ForestSizeLimitError
        split = concatenate_ranges(first[row], candidates)
        index = np.arange(len(words)).repeat(candidates)
        bits = bits[index]
        for child in (splits.left, splits.right):
            bits &= self.chart.pool[child[split] + slot[index]]
            nonzero = (bits > 0).nonzero()[0]
            split, index, bits = split[nonzero], index[nonzero], bits[nonzero]
        for child in (splits.left, splits.right):
            child_words = child[split] + slot[index]
            inner = child_words >= self.chart.end_of_leaves
            np.bitwise_or.at(self.required, child_words[inner], bits[inner])
        return split, words[index], bits

    def _add_edges(self, block: Block, splits: Splits, matches: _Matches) -> None:
        split, words, bits = matches
        self.edge_count += int(np.bitwise_count(bits).sum())
        if self.edge_count > self.max_edges[block.width]:
            raise ForestSizeLimitError
        index, lane = find_set_bits(bits)
        split, words = split[index], words[index]
        cells = 64 * (words % self.chart.slots[block.width]) + lane
        rule = self.chart.grammar.rule[splits.binary_rule[split]]
        if block.width == 1:
            lexical = rule == LEXICAL
            tokens, parents = self.chart.tokens[cells[lexical]], splits.parent[split[lexical]]
            rule[lexical] = self.chart.grammar.get_lexical_rules(tokens, parents)
        parent = 64 * (block.start + words) + lane
        left, right = 64 * splits.left[split] + cells, 64 * splits.right[split] + cells
        self.edges.append((parent, left, right, rule))
