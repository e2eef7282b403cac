"""A memory layout of the forest in which a sweep is a few array operations per height.

One array holds all values. Every edge has a slot in it, and so has every node that sums several
edges. A node with a single edge shares that edge's slot. Slot 0 is the leaf.
"""

from copy import copy
from typing import NamedTuple

import numpy as np

from satzbau.core.arrays import Ints, Mask, compute_offsets, find_run_starts
from satzbau.core.pcfg.equations import Equations
from satzbau.core.pcfg.packed.pruning import LEAF, Edges

# The slot order within a step: sole edges with one child, with two, summed edges, sums.
_UNARY, _BINARY, _SUMMED, _SUM = _KINDS = range(4)


class Step(NamedTuple):
    """The slots of one height. `paired` and `summed` are suffixes of `edges`."""

    edges: slice
    left: Ints
    paired: slice
    right: Ints
    summed: slice
    parent: Ints
    """[summed edge], the slot of its sum."""
    sums: slice
    starts: Ints
    """[sum], the offset of its first edge within `summed`."""
    cycle: Equations | None
    """The equations, with the sums as x[1:], if the sums are children of their own edges."""


class Layout:
    """`rule`, `left` and `right` have shape [slot]. A sum has no rule and no children."""

    def __init__(self, edges: Edges, no_rule: int) -> None:
        level = _compute_levels(edges)
        is_sum = (np.bincount(edges.parent, minlength=edges.node_count) > 1) | (level % 2 == 1)
        sums = is_sum.nonzero()[0]
        # Move a sole child to the left. Trees are unaffected, because they omit leaves.
        is_unary = edges.left == LEAF
        left = np.where(is_unary, edges.right, edges.left)
        right = np.where(is_unary, LEAF, edges.right)
        kind = np.where(is_sum[edges.parent], _SUMMED, np.where(right == LEAF, _UNARY, _BINARY))

        node = np.concatenate([[LEAF], edges.parent, sums])
        key = len(_KINDS) * level[node] + np.concatenate([[0], kind, np.full(len(sums), _SUM)])
        order = (key * edges.node_count + node).argsort(kind="stable")
        node, key = node[order], key[order]
        node_slots = np.zeros(edges.node_count, np.intp)
        np.maximum.at(node_slots, node, np.arange(len(node)))

        def sort_by_slot(edge_values: Ints, fill_value: int) -> Ints:
            return np.pad(edge_values, (1, len(sums)), constant_values=fill_value)[order]

        self.roots, self.rule = node_slots[edges.roots], sort_by_slot(edges.rule, no_rule)
        self.left, self.right = (sort_by_slot(node_slots[nodes], LEAF) for nodes in (left, right))
        self.summed = (key % len(_KINDS) == _SUMMED).nonzero()[0]
        self.sum_slots = node_slots[node[self.summed]]
        """[summed edge], the slot of its sum."""
        levels = np.bincount(level).nonzero()[0][1:]
        cuts = key.searchsorted(len(_KINDS) * levels[:, None] + np.arange(len(_KINDS) + 1))
        self._build_steps(levels % 2 == 1, cuts)

    def take(self, roots: Ints) -> Layout:
        """Return the layout of the slots that are reachable from `self.roots[roots]`."""
        is_kept = self._find_reachable_slots(self.roots[roots])
        slots, is_summed_kept = compute_offsets(is_kept), is_kept[self.summed]
        layout = copy(self)
        layout.roots, layout.rule = slots[self.roots[roots]], self.rule[is_kept]
        layout.left, layout.right = slots[self.left[is_kept]], slots[self.right[is_kept]]
        layout.summed = slots[self.summed[is_summed_kept]]
        layout.sum_slots = slots[self.sum_slots[is_summed_kept]]
        cuts = slots[self._cuts]
        is_used = cuts[:, 0] < cuts[:, -1]
        layout._build_steps(self._is_cyclic[is_used], cuts[is_used])
        return layout

    def _find_reachable_slots(self, roots: Ints) -> Mask:
        is_reached = np.zeros(len(self.rule), bool)
        is_reached[LEAF] = is_reached[roots] = True
        for edges, left, paired, right, summed, parent, sums, _, cycle in self.steps[::-1]:
            while True:
                sum_count = np.count_nonzero(is_reached[sums])
                is_reached[summed] = is_reached[parent]
                is_reached[left[is_reached[edges]]] = is_reached[right[is_reached[paired]]] = True
                if not cycle or np.count_nonzero(is_reached[sums]) == sum_count:
                    break
        return is_reached

    def _build_steps(self, is_cyclic: Mask, cuts: Ints) -> None:
        """Set `steps`. `cuts` has the boundaries of the kinds of slot; shape (steps, kinds + 1)."""
        self._is_cyclic, self._cuts = is_cyclic, cuts
        self.steps = list(map(self._build_step, is_cyclic, cuts.tolist(), strict=True))

    def _build_step(self, cyclic: np.bool_, boundaries: list[int]) -> Step:
        first, paired, summed, sums, end = boundaries
        left, right = self.left[first:sums], self.right[paired:sums]
        parent = self.sum_slots[slice(*self.summed.searchsorted([summed, sums]))]
        cycle = None
        if cyclic:
            inner = (np.maximum(slots - sums + 1, 0) for slots in (parent, left, right))
            cycle = Equations(end - sums + 1, *inner)
        edges, pairs, terms = (slice(start, sums) for start in (first, paired, summed))
        starts = find_run_starts(parent)
        return Step(edges, left, pairs, right, terms, parent, slice(sums, end), starts, cycle)


def _compute_levels(edges: Edges) -> Ints:
    """Return twice the height of each node, plus 1 if it is in a cycle, shape [node]."""
    level = np.zeros(edges.node_count, np.intp)
    for nodes, span, cyclic in edges.layers:
        parent_level = (np.maximum(level[edges.left[span]], level[edges.right[span]]) | 1) + 1
        if cyclic:
            level[nodes] = parent_level.max() + 1
        else:
            np.maximum.at(level, edges.parent[span], parent_level)
    return level
