"""The on-disk cache of prepared corpora, tagged utterances and fits.

Each file is named by a hash of its inputs, is written atomically and has a checksum. A corrupt or
missing file is therefore recomputed, and processes that share the directory need no lock.
"""

import gzip
import hashlib
import json
import os
import re
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

import numpy as np
lazy from platformdirs import user_cache_path

from satzbau.core import InputError, corpora
from satzbau.core.tagging.filter_statistics import Funnel, FunnelStep, PreparationOutput
from satzbau.core.tagging.fingerprint import hash_values
from satzbau.core.textio import write_atomically

MAX_CACHE_BYTES = 2 * 10**9
_MAX_UNFINISHED_AGE_SECONDS = 3600
_HEADER_FIELDS = ("notes", "tagger", "prepared_files", "properties")
_ENTRY_NAME = re.compile(
    r"(?P<corpus>corpus-[0-9a-f]{32}\.npz)"
    r"|(?P<tags>tags-[0-9a-f]{32}-[0-9a-f]{32}\.json\.gz)"
    r"|(?P<fit>fit-[0-9a-f]{32}\.bin)"
    r"|(?P<unfinished>\.(corpus|tags|fit)-[0-9a-f]{32}[\w.-]*\.part)"
)


class CacheEntry(NamedTuple):
    """A cache file. `kind` is `corpus`, `tags`, `fit` or `unfinished`, and `size` is in bytes."""

    path: Path
    kind: str
    size: int
    last_used: float


def get_cache_directory() -> Path:
    """Return the directory in SATZBAU_CACHE, or else the platform's cache directory."""
    if directory := os.environ.get("SATZBAU_CACHE"):
        return Path(os.path.expanduser(directory))  # noqa: PTH111 (pathlib's raises on `~nobody`)
    return user_cache_path("satzbau", appauthor=False)


def list_cache_entries() -> list[CacheEntry]:
    """List the cache files, least recently used first. Other files in the directory are ignored."""
    entries = []
    with suppress(OSError):
        for path in get_cache_directory().iterdir():
            with suppress(OSError):  # another process may remove it concurrently
                if (match := _ENTRY_NAME.fullmatch(path.name)) and path.is_file():
                    kind, status = str(match.lastgroup), path.stat()
                    entries.append(CacheEntry(path, kind, status.st_size, status.st_mtime))
    return sorted(entries, key=lambda entry: entry.last_used)


class Cache:
    """Cache access for the corpus in `sources`. `notes` reports a failed write.

    Tags are keyed by the paths of `sources`, not by their content, so that the unchanged lines of
    an edited file are not tagged again. A tag batch maps tab-joined words to tab-joined tags.
    """

    def __init__(self, sources: Iterable[Path]) -> None:
        self._directory = get_cache_directory()
        self._sources = [source.resolve() for source in sources]
        self.notes: tuple[str, ...] = ()

    def load_corpus(self, key: str) -> PreparationOutput | None:
        """Return the corpus saved under `key`, or None if its file is missing or corrupt."""
        path = self._directory / f"corpus-{key}.npz"
        try:
            corpus = corpora.load_npz(path)
            with path.open("rb") as stream, np.load(stream) as arrays:
                saved_key, header = json.loads(arrays["header"].tobytes())
                dropped_by = arrays["dropped_by"]
        except Exception:  # zipfile and NumPy raise many exception types on corrupt data
            return None
        if saved_key != key:
            return None
        with suppress(OSError):
            os.utime(path)
        funnel = Funnel(len(dropped_by), tuple(FunnelStep(*step) for step in header.pop("steps")))
        header["notes"] = tuple(header["notes"])
        header["prepared_files"] = tuple(starmap(corpora.PreparedFile, header["prepared_files"]))
        return PreparationOutput(corpus, funnel, dropped_by, **header)

    def save_corpus(self, key: str, prepared: PreparationOutput) -> None:
        values = {name: getattr(prepared, name) for name in _HEADER_FIELDS}
        text = json.dumps([key, values | {"steps": prepared.funnel.steps}])
        path, header = self._directory / f"corpus-{key}.npz", np.frombuffer(text.encode(), "u1")
        with self._catch_write_errors():
            corpora.save_npz(prepared.corpus, path, header=header, dropped_by=prepared.dropped_by)
        _evict_entries()

    def load_tags(self, *conditions: str) -> dict[str, str]:
        """Merge the batches saved under `conditions`: all that tags depend on besides the words."""
        key = hash_values(self._sources, conditions)
        tags: dict[str, str] = {}
        for entry in list_cache_entries():
            if entry.path.name.startswith(f"tags-{key}-"):
                with suppress(OSError, EOFError, ValueError, zlib.error):
                    content = gzip.decompress(entry.path.read_bytes())
                    if entry.path == self._get_tags_path(key, content):
                        tags |= json.loads(content)
        return tags

    def save_tags(self, batch: dict[str, str], *conditions: str) -> None:
        content = json.dumps(batch).encode()
        path = self._get_tags_path(hash_values(self._sources, conditions), content)
        with self._catch_write_errors(), write_atomically(path) as temporary_path:
            temporary_path.write_bytes(gzip.compress(content, compresslevel=1))

    def load_fit(self, key: str) -> bytes | None:
        """Return the content saved under `key`, or None if its file is missing or corrupt."""
        with suppress(OSError):
            data = (path := self._directory / f"fit-{key}.bin").read_bytes()
            if data[:32] == hashlib.sha256(key.encode() + data[32:]).digest():
                os.utime(path)
                return data[32:]
        return None

    def save_fit(self, key: str, content: bytes) -> None:
        path = self._directory / f"fit-{key}.bin"
        with self._catch_write_errors(), write_atomically(path) as temporary_path:
            temporary_path.write_bytes(hashlib.sha256(key.encode() + content).digest() + content)
        _evict_entries()

    def _get_tags_path(self, key: str, content: bytes) -> Path:
        checksum = hashlib.sha256(key.encode() + content).hexdigest()[:32]
        return self._directory / f"tags-{key}-{checksum}.json.gz"

    @contextmanager
    def _catch_write_errors(self) -> Iterator[None]:
        try:
            yield
        except (InputError, OSError) as error:
            cause = error.cause if isinstance(error, InputError) else error.strerror
            self.notes = (
                f"The cache {self._directory} was not updated ({cause}), so the next run will "
                "prepare the corpus again. Set SATZBAU_CACHE to use another directory.",
            )


def _evict_entries() -> None:
    """Remove stale unfinished files, and the least recently used files above MAX_CACHE_BYTES."""
    entries = list_cache_entries()
    excess_bytes = sum(entry.size for entry in entries) - MAX_CACHE_BYTES
    for entry in entries[:-1]:
        is_stale = time.time() - entry.last_used > _MAX_UNFINISHED_AGE_SECONDS
        if is_stale if entry.kind == "unfinished" else excess_bytes > 0:
            excess_bytes -= entry.size
            with suppress(OSError):
                entry.path.unlink()
