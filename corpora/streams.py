"""Standard input as a corpus source, and gzip-compressed files."""

import io
import sys
import zlib
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import IO
lazy import gzip

from satzbau.core import InputError
from satzbau.core.corpora.reading import Document

STANDARD_INPUT_NAME = "stdin"
_GZIP_MAGIC = b"\x1f\x8b"


def is_standard_input(path: Path) -> bool:
    """Return whether `path` is `-` or the device that stands for standard input."""
    return path.as_posix() in ("-", "/dev/stdin")


def open_source_file(path: Path) -> io.BufferedIOBase:
    """Open a file of `list_source_files`. Standard input can be opened any number of times."""
    return io.BytesIO(_read_standard_input()) if is_standard_input(path) else path.open("rb")


def build_standard_input_document() -> Document:
    data = _read_standard_input()
    name = f"{STANDARD_INPUT_NAME}.gz" if data.startswith(_GZIP_MAGIC) else STANDARD_INPUT_NAME
    return Document(name, "standard input", len(data), lambda: io.BytesIO(data))


def _read_standard_input() -> bytes:
    if not hasattr(sys.stdin, "buffer"):
        cause = "the corpus is -, but this process has no standard input"
        raise InputError(cause, "Give a file.", code="unreadable-file")
    return _read_once(sys.stdin.buffer)


@lru_cache(maxsize=1)
def _read_once(stream: IO[bytes]) -> bytes:
    return stream.read()


def decompress_document(document: Document, max_size: int) -> Document:
    """Return the content of a .gz `document`, or raise if it is larger than `max_size` bytes."""
    try:
        with document.open() as stream, gzip.GzipFile(fileobj=stream) as decompressed:
            data = decompressed.read(max_size + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        remedy = "Download it again, or remove .gz from its name if it is not compressed."
        raise document.make_error(
            f"cannot be unpacked: {error}", remedy, "corrupt-archive"
        ) from None
    if len(data) > max_size:
        cause = f"it would unpack to more than the limit of {max_size:,} bytes"
        raise document.make_error(cause, "If it is a corpus, unpack it first.", "limit-exceeded")
    return replace(document, size=len(data), open=lambda: io.BytesIO(data))
