"""The data of a sheet row, and its serialisation in the `key` cell.

Spreadsheets sort rows, convert date-like text and drop characters that their encoding lacks. The
other cells are therefore for display only, and all data except the answers is packed into the key.
docs/audit.md specifies the format. The fields of `Item` and `Population` are part of it, and every
release must read all earlier versions.
"""

import base64
import json
import re
import zlib
from typing import NamedTuple

from satzbau.core import InputError

FORMAT_VERSION = 1
KEY = re.compile(r"audit(?P<version>\d{1,4})_(?P<packed>[\w-]*)", re.ASCII)


class Population(NamedTuple):
    """A corpus's distinct strings, split by a grammar into the two strata."""

    grammar: str
    corpus: str
    utterances: int
    parsed: int
    unparsed: int
    fingerprint: str
    """A hash of the strings and their strata, independent of the grammar and corpus names."""

    def __str__(self) -> str:
        return (
            f"{self.grammar} on {self.corpus}, {self.parsed:,} distinct strings parsed "
            f"and {self.unparsed:,} not"
        )


class Item(NamedTuple):
    """A sampled string with one of its utterances: row `row` in a sample of `rows` rows."""

    words: tuple[str, ...]
    tags: tuple[str, ...]
    terminator: str
    transcript: str
    occurrences: int
    row: int
    rows: int
    seed: int
    parsed: bool
    population: Population

    @property
    def has_words(self) -> bool:
        return self.words != self.tags


def encode_key(item: Item) -> str:
    """Serialise `item`. The words come first, so that sorting by key does not group a stratum."""
    record = item._asdict() | {"population": item.population._asdict()}
    text = json.dumps(record, ensure_ascii=False, separators=(",", ":"))
    packed = base64.urlsafe_b64encode(zlib.compress(text.encode(), 9)).decode().rstrip("=")
    return f"audit{FORMAT_VERSION}_{packed}"


def decode_key(key: str) -> Item:
    """Deserialise the item in `key`."""
    match = KEY.fullmatch(key)
    if match and int(match["version"]) > FORMAT_VERSION:
        cause = f"this sheet has format {match['version']}, from a later release"
        raise InputError(cause, "Update satzbau.", code="unsupported-version")
    try:
        packed = base64.urlsafe_b64decode((match["packed"] if match else "") + "==")
        record = json.loads(zlib.decompress(packed))
        record["population"] = Population(*(record["population"][f] for f in Population._fields))
        record["words"], record["tags"] = tuple(record["words"]), tuple(record["tags"])
        return Item(*(record[field] for field in Item._fields))
    except ValueError, KeyError, TypeError, zlib.error:
        cause = "this row's key is missing or damaged"
        remedy = "Copy it from another copy of the sheet, or delete the row."
        raise InputError(cause, remedy, code="corrupt-key") from None
