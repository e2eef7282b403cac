"""Strings of terminals as columns of integer codes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count
from typing import Self

import numpy as np

from satzbau.core.arrays import Floats, Ints, Mask, compute_offsets, concatenate_ranges, rank_rows
from satzbau.core.limits import MAX_STRING_LENGTH as MAX_STRING_LENGTH


@dataclass(frozen=True, eq=False)
class Strings:
    """String i is `tokens[offsets[i]:offsets[i + 1]]`, and occurs `counts[i]` times."""

    tokens: Ints
    offsets: Ints
    symbols: tuple[str, ...]
    counts: Ints

    @classmethod
    def from_sequences(cls, strings: Iterable[Sequence[str]]) -> Self:
        """Encode sequences of terminals in their given order, each with a count of 1.

        Args:
            strings: The sequences of terminal names.
        """
        strings = list(strings)
        index: dict[str, int] = defaultdict(count().__next__)
        tokens = np.fromiter(map(index.__getitem__, chain.from_iterable(strings)), np.intp)
        lengths = np.fromiter(map(len, strings), np.intp)
        return cls(tokens, compute_offsets(lengths), tuple(index), np.ones(len(strings), np.intp))

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, string: int) -> list[str]:
        codes = self.tokens[self.offsets[string] : self.offsets[string + 1]]
        return [self.symbols[new_codes] for new_codes in codes.tolist()]

    def __iter__(self) -> Iterator[list[str]]:
        return map(self.__getitem__, range(len(self)))

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    def take(self, strings: Ints | Mask) -> Self:
        """Select a subset of the strings.

        Args:
            strings: The indices to select, or a mask [string].
        """
        lengths = self.lengths[strings]
        tokens = self.tokens[concatenate_ranges(self.offsets[:-1][strings], lengths)]
        counts = self.counts[strings]
        return replace(self, tokens=tokens, offsets=compute_offsets(lengths), counts=counts)

    def shuffle_tokens(self, rng: np.random.Generator) -> Self:
        """Permute the tokens within each string.

        Args:
            rng: The random generator.
        """
        return self.sort_tokens(rng.random(len(self.tokens)), np.ones(len(self.tokens), bool))

    def sort_tokens(self, keys: Floats, is_movable: Mask) -> Self:
        """Sort the tokens within each string.

        Args:
            keys: [token], the sort keys, from 0 to 1.
            is_movable: A mask [token]. The other tokens keep their positions.
        """
        keys, tokens = np.arange(len(self)).repeat(self.lengths) + keys / 2, self.tokens.copy()
        tokens[is_movable] = tokens[is_movable][keys[is_movable].argsort()]
        return replace(self, tokens=tokens)

    def deduplicate(self) -> tuple[Self, Ints]:
        """Return the distinct strings with summed counts, and each string's index among them.

        The order is by length, longest first, and then alphabetical, so that no result depends on
        the order of a corpus. Symbols that do not occur are dropped.
        """
        occurring = np.bincount(self.tokens, minlength=len(self.symbols)).nonzero()[0].tolist()
        occurring.sort(key=self.symbols.__getitem__)
        new_codes = np.zeros(len(self.symbols), np.intp)
        new_codes[occurring] = np.arange(len(occurring))
        tokens = new_codes[self.tokens]

        distinct_ids = np.empty(len(self), np.intp)
        examples, total = [np.zeros(0, np.intp)], 0
        for length in np.bincount(self.lengths).nonzero()[0][::-1].tolist():
            members = (self.lengths == length).nonzero()[0]
            starts = self.offsets[members]
            columns = (tokens[i:][starts] for i in range(length))
            rank, example = rank_rows(np.zeros_like(members), columns, len(occurring))
            distinct_ids[members] = rank + total
            examples.append(members[example])
            total += len(example)

        symbols = tuple(self.symbols[old] for old in occurring)
        distinct = replace(self, tokens=tokens, symbols=symbols).take(np.concatenate(examples))
        counts = np.bincount(distinct_ids, self.counts, total).astype(np.intp)
        return replace(distinct, counts=counts), distinct_ids
