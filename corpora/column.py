"""The column type: a dictionary-encoded sequence of strings."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, compress, count
from typing import Self

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Column:
    """A dictionary-encoded sequence of strings.

    Args:
        codes: Indices into `values`, shape (length,).
        values: The distinct strings. Some may be unused.
    """

    codes: NDArray[np.int32]
    values: tuple[str, ...]

    @classmethod
    def from_strings(cls, strings: Iterable[str]) -> Self:
        """Encode `strings`, assigning codes in order of first occurrence."""
        index: dict[str, int] = defaultdict(count().__next__)
        return cls(np.fromiter(map(index.__getitem__, strings), np.int32), tuple(index))

    @classmethod
    def from_constant(cls, value: str, length: int) -> Self:
        """Return a column that repeats `value` `length` times."""
        return cls(np.zeros(length, np.int32), (value,))

    @classmethod
    def concatenate(cls, columns: Sequence[Column]) -> Self:
        """Concatenate `columns`, merging their values."""
        merged = cls.from_strings(chain.from_iterable(column.values for column in columns))
        starts = accumulate((len(column.values) for column in columns), initial=0)
        parts = [merged.codes[i:].take(c.codes) for i, c in zip(starts, columns, strict=False)]
        return cls(np.concatenate(parts), merged.values)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, position: int | np.integer) -> str:
        return self.values[self.codes[position]]

    def get_slice(self, start: int, stop: int) -> list[str]:
        """Return the strings from index `start` up to, but excluding, `stop`."""
        codes = self.codes[start:stop]
        if len(codes) > len(self.values):
            return np.array(self.values, object).take(codes).tolist()
        return [self.values[code] for code in codes.tolist()]

    def take(self, positions: NDArray[np.integer] | NDArray[np.bool_]) -> Self:
        """Select the strings at `positions`, an index array or a mask."""
        return replace(self, codes=self.codes[positions])

    def map(self, transform: Callable[[str], str]) -> Self:
        """Apply `transform` to every string, calling it once per distinct value."""
        return self.from_strings(map(transform, self.values)).take(self.codes)

    def combine(self, other: Column, function: Callable[[str, str], str]) -> Self:
        """Apply `function` to the strings of both columns, calling it once per distinct pair."""
        keys = self.codes.astype(np.int64) * len(other.values) + other.codes
        unique_keys, inverse = np.unique(keys, return_inverse=True)
        pairs = (divmod(key, len(other.values)) for key in unique_keys.tolist())
        results = (function(self.values[i], other.values[j]) for i, j in pairs)
        return self.from_strings(results).take(inverse)

    def mask(self, predicate: Callable[[str], object]) -> NDArray[np.bool_]:
        """Evaluate `predicate` for every string, calling it once per distinct value."""
        return np.fromiter(map(predicate, self.values), bool, len(self.values)).take(self.codes)

    def fill_empty(self, other: Column) -> Self:
        """Replace each empty string with the string of `other` at the same index."""
        positions = np.arange(len(self)) + np.where(self.mask(bool), 0, len(self))
        return self.concatenate([self, other]).take(positions)

    def overwrite(self, rows: NDArray[np.integer] | NDArray[np.bool_], new: Column) -> Self:
        """Return a copy in which `rows`, indices or a mask, hold the strings of `new` in order."""
        combined = self.concatenate([self, new])
        codes = combined.codes[: len(self)]
        codes[rows] = combined.codes[len(self) :]
        return replace(combined, codes=codes)

    def drop_unused_values(self) -> Self:
        """Return an equal column whose `values` are all in use."""
        is_used = np.zeros(len(self.values), bool)
        is_used[self.codes] = True
        codes = (np.cumsum(is_used, dtype=np.int32) - 1)[self.codes]
        return replace(self, codes=codes, values=tuple(compress(self.values, is_used.tolist())))
