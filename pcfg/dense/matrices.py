"""A binarised grammar as matrices over its symbols."""

from functools import cached_property
from typing import Any

import numpy as np
lazy from scipy.sparse import csr_array

from satzbau.core.arrays import Floats, Ints, Mask, concatenate_ranges, sum_by_bin
from satzbau.core.pcfg.binarised import (
    EMPTY,
    LEXICAL,
    BinarisedGrammar,
    UnaryLinks,
    find_productive,
)
from satzbau.core.pcfg.equations import Equations, SparsityPattern

# The minimum share of nonzero entries at which a dense product is faster than indexing.
_MIN_DENSITY = 1 / 16


def build_matrix(shape: tuple[int, int], rows: Ints, columns: Ints, values: Floats) -> Any:
    """Build a NumPy matrix, or a SciPy sparse matrix if its density is below `_MIN_DENSITY`."""
    if len(values) >= _MIN_DENSITY * shape[0] * shape[1]:
        return sum_by_bin(rows * shape[1] + columns, values, shape[0] * shape[1]).reshape(shape)
    return csr_array((values, (rows, columns)), shape)


def build_summing_matrix(row_count: int, rows: Ints) -> Any:
    """Build the matrix that adds the ith row of its right operand to row `rows[i]`."""
    return build_matrix((row_count, len(rows)), rows, np.arange(len(rows)), np.ones(len(rows)))


class DenseGrammar:
    """The non-lexical binary rules and the lexicon, renumbered over the symbols that they use.

    A terminal that occurs in a non-lexical rule has a lexicon entry whose rule is `no_rule`.
    `rules` is a mask [rule + 1] of the non-lexical rules to keep, by default all.
    """

    def __init__(self, grammar: BinarisedGrammar, rules: Mask | None = None) -> None:
        self.no_rule = grammar.no_rule
        self.rules = np.ones(self.no_rule + 1, bool) if rules is None else rules
        phrasal = (grammar.rule != LEXICAL) & self.rules[grammar.rule]
        is_nonterminal = np.arange(grammar.size) >= grammar.leaf_count
        is_nonterminal[grammar.parent[grammar.rule == self.no_rule]] = False
        # A prefix is kept if a rule that is kept has it as its left child.
        kept = find_productive(is_nonterminal, grammar.left[phrasal], grammar.parent[phrasal], 1)
        phrasal &= kept[grammar.parent]
        kept[np.r_[EMPTY, grammar.left[phrasal], grammar.right[phrasal]]] = True
        new_ids = kept.cumsum() - 1
        self.size, self.leaf_count = int(kept.sum()), int(kept[: grammar.leaf_count].sum())
        self.start, self.cyclic = int(new_ids[grammar.start]), grammar.cyclic[kept]
        self.rule = grammar.rule[phrasal]
        columns = [grammar.parent, grammar.left, grammar.right]
        self.parent, self.left, self.right = (new_ids[column[phrasal]] for column in columns)
        self.equations = Equations(self.size, self.parent, self.left, self.right)
        """The equations for the empty string's inside weights; terminals have no terms."""

        linking, *columns = (column[phrasal[grammar.links.binary_rule]] for column in grammar.links)
        self.links = UnaryLinks((phrasal.cumsum() - 1)[linking], *(new_ids[ids] for ids in columns))
        ends = np.array([self.links.parent, self.links.child])
        self.linked, link_ends = np.unique(ends, return_inverse=True)
        """The symbols that are the parent or the child of a link."""
        self.link_ends: tuple[Ints, Ints] = link_ends[0], link_ends[1]
        """Each link's parent and child, as indices into `linked`."""
        self.link_pattern = SparsityPattern(len(self.linked), *self.link_ends)
        self.link_entries = MatrixEntries(*ends)

        direct = kept[grammar.terminal_class].nonzero()[0]
        terminal = np.r_[grammar.lexicon.terminal, direct]
        order = terminal.argsort(kind="stable")
        self.entry_terminal = terminal[order]
        symbols = np.r_[grammar.lexicon.parent, grammar.terminal_class[direct]]
        self.entry_symbol = new_ids[symbols][order]
        self.entry_rule = np.r_[grammar.lexicon.rule, np.full(len(direct), self.no_rule)][order]

        self.binary = (self.right != EMPTY).nonzero()[0]
        self.first_rule: list[int] = self.parent.searchsorted(np.arange(self.size + 1)).tolist()
        is_wide = grammar.is_wide[kept]
        self.channels = channels = Channels(
            self.parent[self.binary], self.right[self.binary], is_wide
        )
        has_weight = self.rule[self.binary] != self.no_rule
        self.weighted = self.rule[self.binary][has_weight]
        """The rules with two or more symbols on the right."""
        left = self.left[self.binary][has_weight]
        self.rule_entries = MatrixEntries(channels.of_rule[has_weight], left)
        narrow, wide = np.split(channels.right, [channels.narrow_count])
        self.narrow_right_matrix = build_summing_matrix(self.size, narrow)
        self.wide_rights, self.wide_right_rows = np.unique(wide, return_inverse=True)
        self.wide_right_matrix = build_summing_matrix(len(self.wide_rights), self.wide_right_rows)

    @cached_property
    def lexical_rules(self) -> dict[tuple[int, int], int]:
        """The rule for each pair of a terminal and a symbol."""
        pairs = zip(self.entry_terminal.tolist(), self.entry_symbol.tolist(), strict=True)
        return dict(zip(pairs, self.entry_rule.tolist(), strict=True))

    def find_entries(self, tokens: Ints) -> tuple[Ints, Ints]:
        """Return the token index and the entry index of each lexicon entry that matches."""
        first = self.entry_terminal.searchsorted(tokens)
        sizes = self.entry_terminal.searchsorted(tokens, "right") - first
        return np.arange(len(tokens)).repeat(sizes), concatenate_ranges(first, sizes)


class Channels:
    """The groups of binary rules that share a parent and a right child.

    The left children of a channel are summed, with their rules' weights, once per span (the hook
    trick of Eisner & Blatz 2007). A split then costs one product per channel instead of per rule.
    The narrow channels come first: their right child covers one token, so they have one split.

    Args:
        parents, rights: [binary rule].
        is_wide: [symbol], whether the symbol can cover two or more tokens.
    """

    def __init__(self, parents: Ints, rights: Ints, is_wide: Mask) -> None:
        size = len(is_wide)
        keys = (is_wide[rights] * size + parents) * size + rights
        keys, self.of_rule = np.unique(keys, return_inverse=True)
        self.parent, self.right = np.divmod(keys % size**2, size)
        self.narrow_count = int((keys < size**2).sum())


class MatrixEntries:
    """The entries at `rows` and `columns` of a product of two matrices."""

    def __init__(self, rows: Ints, columns: Ints) -> None:
        self._rows, self._columns = rows, columns
        self._distinct_rows, self._row_ids = np.unique(rows, return_inverse=True)
        self._distinct_columns, self._column_ids = np.unique(columns, return_inverse=True)
        block_size = len(self._distinct_rows) * len(self._distinct_columns)
        self._is_dense = len(rows) >= _MIN_DENSITY / 2 * block_size

    def sum_products(self, first: Floats, second: Floats) -> Floats:
        """Return the entries of `first @ second.T`."""
        if self._is_dense:
            block = first[self._distinct_rows] @ second[self._distinct_columns].T
            return block[self._row_ids, self._column_ids]
        return np.vecdot(first.take(self._rows, 0), second.take(self._columns, 0))
