"""The result of the `cache` command."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from satzbau.rendering import Block, Field, Result, Table, Text

CACHE_KINDS = {
    "corpus": "prepared corpora",
    "tags": "tagged utterances",
    "fit": "fitted grammars",
    "unfinished": "unfinished",
}


class CacheUsage(NamedTuple):
    kind: str
    files: int
    bytes: int


@dataclass(frozen=True, repr=False)
class CacheResult(Result):
    """The contents of the cache; if `cleared`, the contents before clearing."""

    folder: Path
    files: int
    bytes: int
    contents: tuple[CacheUsage, ...]
    cleared: bool

    def iter_blocks(self) -> Iterator[Block]:
        if self.contents:
            rows = [(CACHE_KINDS[kind], files, size / 1e6) for kind, files, size in self.contents]
            fields = [Field("kind"), Field("files", ",d"), Field("MB", ",.1f")]
            yield Table("cache", "Removed" if self.cleared else "In the cache", fields, rows)
        if self.cleared or not self.files:
            yield Text("The cache is empty.")
        yield Text(f"Directory: {self.folder}")
