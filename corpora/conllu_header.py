"""The header of a prepared corpus: its format version, checksum and provenance comments."""

import re
from collections.abc import Iterator
from typing import NamedTuple

FORMAT_KEY, FORMAT_VERSION = "satzbau_format", "2"
READABLE_VERSIONS = ("1", FORMAT_VERSION)

_HEADER = re.compile(rf"{FORMAT_KEY} *=.*(?:\n+[ \t]*#(?! *sent_id\b).*)*")
_COMMENT = re.compile(r"(?:^|#) *(\w+) *=(.*)", re.MULTILINE)


class PreparedFile(NamedTuple):
    """What a file that `write_conllu` wrote states about itself.

    Args:
        headers: The comments of each header. Concatenated files have several.
        utterance_count: The number of utterances that the file has now.
        is_edited: Whether the checksum is wrong. False for version 1, which has none.
    """

    headers: list[dict[str, str]]
    utterance_count: int
    is_edited: bool


def iter_headers(text: str) -> Iterator[dict[str, str]]:
    """Yield the comments of each header in `text`, by key."""
    for header in _HEADER.finditer(text):
        line_start = text.rfind("\n", 0, header.start()) + 1
        if text[line_start : header.start()].strip() == "#":
            yield {key: value.strip() for key, value in _COMMENT.findall(header[0])}
