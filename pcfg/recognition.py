"""Bit-sliced CKY recognition: one AND applies a binary rule to 64 strings.

Strings are stored in groups of 64, longest first. A group has a slot for each position and one
empty slot, so that no span extends into the next group. A row records, for one symbol and width,
the slots from which the symbol derives that many tokens: one word per slot, one bit per string.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from satzbau.core import InputError
from satzbau.core.arrays import (
    Ints,
    Mask,
    compute_offsets,
    concatenate_ranges,
    find_run_starts,
    rank_rows,
)
from satzbau.core.grammars import Grammar
from satzbau.core.pcfg.binarised import EMPTY, BinarisedGrammar
from satzbau.core.pcfg.strings import MAX_STRING_LENGTH, Strings

type Words = NDArray[np.uint64]
BIT = np.uint64(1) << np.arange(64, dtype=np.uint64)

MIN_OUTLIER_LENGTH = 100
"""Strings of this length or more never share a shard with shorter ones."""

_MAX_CHART_WORDS = 1 << 25
_CACHED_WORDS = 1 << 15
_MIN_LONG_ROW_SLOTS = 512
_MAX_DIRECT_WIDTH = 32


class Block(NamedTuple):
    """The rows of one width and one stratum, which are contiguous in the pool."""

    width: int
    stratum: int
    symbols: Ints
    start: int
    stop: int


class Splits(NamedTuple):
    """Binary rules with a width for each child, sorted by parent.

    For a parent at slot s, the children's words are `pool[left + s]` and `pool[right + s]`.
    """

    binary_rule: Ints
    parent: Ints
    left: Ints
    right: Ints


class Chart:
    """The recognition chart. `strings` must be encoded, without unknowns, and longest first."""

    def __init__(self, grammar: BinarisedGrammar, strings: Strings) -> None:
        self.grammar, self.lengths = grammar, strings.lengths
        group_lengths = self.lengths[::64]
        first_slot = compute_offsets(group_lengths + 1)
        widths = np.arange(group_lengths[0] + 1)
        ends = first_slot[(-group_lengths).searchsorted(-widths, "right")]
        self.slots: list[int] = (ends - widths).tolist()
        """Per width, the row length. A row ends with the last slot at which such a span starts."""
        group, lane = np.divmod(np.arange(len(strings)), 64)
        self.origins = 64 * first_slot[group] + lane
        """[string], the first cell of each string. A cell index is 64 × slot + bit."""
        self.row = np.zeros((grammar.size, len(widths)), np.intp)
        """[symbol, width], the offset of the row in the pool, or 0 if no bit is set."""
        pool_size = min(_MAX_CHART_WORDS, grammar.size * sum(self.slots))
        self.pool: Words = np.zeros(pool_size, np.uint64)
        self.end = 1
        self.blocks: list[Block] = []
        self._part_ranks: dict[int, Ints] = {}

        rule_strata = grammar.stratum[grammar.parent]
        strata = np.bincount(rule_strata).nonzero()[0].tolist()
        self._stratum_rules = {stratum: (rule_strata == stratum).nonzero()[0] for stratum in strata}
        self._add_leaves(strings)
        self.end_of_leaves = self.end
        for width in range(int(grammar.nullable.sum() == 1), len(widths)):
            for stratum in strata:
                self._add_block(width, stratum)

    def find_roots(self) -> tuple[Mask, Ints]:
        """Return whether the start symbol derives each string, and the address of that bit."""
        rows = self.row[self.grammar.start, self.lengths]
        address = 64 * rows + self.origins
        words = self.pool[np.where(rows > 0, address >> 6, 0)]
        return words & BIT[address & 63] > 0, address

    def find_splits(self, width: int, stratum: int) -> Splits:
        """Find the splits of the stratum's binary rules for which both children have a row."""
        rules = self._stratum_rules[stratum]
        left = self.row[self.grammar.left[rules], : width + 1]
        right = self.row[self.grammar.right[rules], width::-1]
        index, split = np.logical_and(left, right).nonzero()
        rule = rules[index]
        parent = self.grammar.parent[rule]
        return Splits(rule, parent, left[index, split], right[index, split] + split)

    def rank_substrings(self, keys: Ints, cells: Ints, width: int) -> tuple[Ints, Ints]:
        """Apply `rank_rows` to each of `keys` followed by the `width` tokens from its cell.

        A long substring is represented by the ranks of two overlapping parts, whose length is a
        power of two (Karp, Miller & Rosenberg 1972).
        """
        if width <= _MAX_DIRECT_WIDTH:
            columns = (self.tokens[64 * offset :][cells] for offset in range(width))
            return rank_rows(keys, columns, len(self.grammar.terminals))
        size = 1 << ((width - 1).bit_length() - 1)
        if size not in self._part_ranks:
            starts = np.arange(64 * self.slots[size])
            self._part_ranks[size] = self.rank_substrings(np.zeros_like(starts), starts, size)[0]
        ranks = self._part_ranks[size]
        return rank_rows(keys, (ranks[cells], ranks[cells + 64 * (width - size)]), len(ranks))

    def _add_leaves(self, strings: Strings) -> None:
        self._allocate(np.array([EMPTY]), 0)[:] = ~np.uint64(0)
        cells = concatenate_ranges(self.origins, self.lengths, 64)
        self.tokens = np.zeros(64 * self.slots[0], np.intp)
        """[cell], the terminal ids."""
        self.tokens[cells] = strings.tokens
        if len(cells):
            classes = self.grammar.terminal_class
            occurring = np.bincount(classes[np.bincount(strings.tokens).nonzero()[0]]).nonzero()[0]
            self._allocate(occurring, 1)
            words = self.row[classes, 1][strings.tokens] + (cells >> 6)
            np.add.at(self.pool, words, BIT[cells & 63])

    def _add_block(self, width: int, stratum: int) -> None:
        start, previous = self.end, None
        while len((splits := self.find_splits(width, stratum)).binary_rule):
            symbols, rows = _apply_splits(splits, self.pool, self.slots[width])
            nonzero = rows.any(axis=1)
            symbols, rows = symbols[nonzero], rows[nonzero]
            self.end = start
            self._allocate(symbols, width)[:] = rows
            if stratum % 2 == 0 or (previous is not None and np.array_equal(rows, previous)):
                self.blocks.append(Block(width, stratum, symbols, start, self.end))
                break
            previous = rows

    def _allocate(self, symbols: Ints, width: int) -> Words:
        slots, start = self.slots[width], self.end
        self.row[symbols, width] = start + slots * np.arange(len(symbols))
        self.end += slots * len(symbols)
        # A right child is read past its row's end, where the left child's bits are all zero.
        required_size = self.end + len(self.slots)
        if required_size > len(self.pool):
            self.pool = np.concatenate([self.pool, np.zeros(required_size, np.uint64)])
        return self.pool[start : self.end].reshape(-1, slots)


def _apply_splits(splits: Splits, pool: Words, slots: int) -> tuple[Ints, Words]:
    """Return the parents and their rows: the OR over splits of the AND of the children's rows."""
    parents = splits.parent[find_run_starts(splits.parent)]
    target = parents.searchsorted(splits.parent)
    rows = np.zeros((len(parents), slots), np.uint64)
    if slots >= _MIN_LONG_ROW_SLOTS:  # One call per split is cheaper than copying long rows.
        matches = np.empty(slots, np.uint64)
        for i, left, right in np.column_stack([target, splits.left, splits.right]).tolist():
            np.bitwise_and(pool[left : left + slots], pool[right : right + slots], matches)
            np.bitwise_or(row := rows[i], matches, row)
        return parents, rows
    windows: Words = np.ndarray((len(pool) - slots + 1, slots), np.uint64, pool, strides=(8, 8))
    step = _CACHED_WORDS // slots
    for part in (slice(first, first + step) for first in range(0, len(target), step)):
        matches = windows[splits.left[part]]
        matches &= windows[splits.right[part]]
        starts = find_run_starts(target[part])
        rows[target[part][starts]] |= np.bitwise_or.reduceat(matches, starts)
    return parents, rows


def split_into_shards(grammar: BinarisedGrammar, encoded: Strings) -> Iterator[Ints]:
    """Yield the indices of strings without unknowns, longest first, in shards that fit memory."""
    if (length := encoded.lengths.max(initial=0)) > MAX_STRING_LENGTH:
        cause = f"a string has {length:,} tags, and the limit is {MAX_STRING_LENGTH}"
        raise InputError(cause, "Give one utterance per line.", code="limit-exceeded")
    known = np.ones(len(encoded), bool)
    known[encoded.offsets.searchsorted((encoded.tokens < 0).nonzero()[0], "right") - 1] = False
    order = (-encoded.lengths).argsort(kind="stable")
    order = order[known[order]]
    for part in np.split(order, [(encoded.lengths[order] >= MIN_OUTLIER_LENGTH).sum()]):
        if len(part):
            word_offsets = compute_offsets(grammar.size * (encoded.lengths[part[::64]] + 1) ** 2)
            shard_ids = word_offsets[:-1] // _MAX_CHART_WORDS
            yield from np.split(part, 64 * find_run_starts(shard_ids)[1:])


def recognise(grammar: Grammar, strings: Strings) -> Mask:
    """Return a mask [string] of the strings that `grammar` derives.

    Args:
        grammar: The grammar; its probabilities are ignored.
        strings: The strings, which may contain unknown terminals.
    """
    binarised = BinarisedGrammar(grammar)
    encoded = binarised.encode(strings)
    parsed = np.zeros(len(strings), bool)
    for shard in split_into_shards(binarised, encoded):
        parsed[shard] = Chart(binarised, encoded.take(shard)).find_roots()[0]
    return parsed


def find_set_bits(words: Words) -> tuple[Ints, Ints]:
    """Return the word index and the bit index of each set bit."""
    bits = np.unpackbits(words.view(np.uint8), bitorder="little").view(bool).nonzero()[0]
    return bits >> 6, bits & 63


class Phrases(NamedTuple):
    """Arrays of shape [phrase]. `nonterminal` indexes `Grammar.nonterminals`."""

    string: Ints
    start: Ints
    stop: Ints
    nonterminal: Ints


def find_phrases(grammar: Grammar, strings: Strings) -> Phrases:
    """Find every nonempty span that a nonterminal derives, whether or not it is in a parse.

    Args:
        grammar: The grammar; its probabilities are ignored.
        strings: The strings. Those with an unknown terminal are skipped.
    """
    binarised = BinarisedGrammar(grammar)
    encoded = binarised.encode(strings)
    columns = [np.zeros((4, 0), np.intp)]
    for shard in split_into_shards(binarised, encoded):
        chart = Chart(binarised, encoded.take(shard))
        first_slots = chart.origins[::64] >> 6
        for block in (block for block in chart.blocks if block.width):
            # Prefixes are numbered last, so the nonterminals' rows come first.
            nonterminals = block.symbols - binarised.leaf_count
            size = (nonterminals < len(grammar.nonterminals)).sum() * chart.slots[block.width]
            word, lane = find_set_bits(chart.pool[block.start : block.start + size])
            row, slot = np.divmod(word, chart.slots[block.width])
            group = first_slots.searchsorted(slot, "right") - 1
            start = slot - first_slots[group]
            string = shard[64 * group + lane]
            columns.append(np.stack([string, start, start + block.width, nonterminals[row]]))
    return Phrases(*np.concatenate(columns, axis=1))
