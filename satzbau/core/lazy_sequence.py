"""A sequence for large results of which only a few items are usually accessed."""

from collections.abc import Callable, Iterator, Sequence
from typing import overload


class LazySequence[Item](Sequence[Item]):
    """A sequence of `length` items that calls `create_item(index)` on each access."""

    def __init__(self, length: int, create_item: Callable[[int], Item]) -> None:
        self._indices, self._create_item = range(length), create_item

    def __len__(self) -> int:
        return len(self._indices)

    def __iter__(self) -> Iterator[Item]:
        return map(self._create_item, self._indices)

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | list[Item]:
        key = self._indices[index]
        return self._create_item(key) if isinstance(key, int) else list(map(self._create_item, key))

    def __repr__(self) -> str:
        return f"<list of length {len(self):,}>"
