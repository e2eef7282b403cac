"""Reading files and decoding their bytes."""

import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

lazy import ftfy
lazy from charset_normalizer import from_bytes

from satzbau.core import InputError


def decode(data: bytes, path: str | Path) -> str:
    """Decode UTF-8, UTF-16 or Windows-1252 to NFC text with LF line endings.

    Args:
        data: The file's content.
        path: The file's path, for error messages.
    """
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16"], threshold=100).best()
    text = _decode_windows_1252(data) if match is None else str(match)
    if "\0" in text:
        remedy = "Save it as plain text, in UTF-8."
        raise InputError("this is not a text file", remedy, code="not-text", path=path)
    return normalise_text(text)


def _decode_windows_1252(data: bytes) -> str:
    """Decode Windows-1252, or only the stray bytes as such if ftfy finds UTF-8 in `data`."""
    fix_encoding = ftfy.fix_encoding  # Importing ftfy registers the codec.
    text = data.decode("sloppy-windows-1252")
    if all(line.isascii() or fix_encoding(line) == line for line in text.split("\n")):
        return text
    # ftfy's own repair misses short words, such as Turkish şimdi.
    stray_bytes = dict(enumerate(bytes(range(256)).decode("sloppy-windows-1252"), 0xDC00))
    return data.decode("utf-8", "surrogateescape").translate(stray_bytes)


def normalise_text(text: str) -> str:
    """Return `text` in NFC, with LF line endings and without byte-order marks."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text.replace("\ufeff", ""))  # Concatenation repeats BOMs.


@contextmanager
def translate_read_errors(path: str | Path) -> Iterator[None]:
    """Convert an OSError in the block to an InputError.

    Args:
        path: The path to report if the OSError has no file name.
    """
    try:
        yield
    except OSError as error:
        code = "file-not-found" if isinstance(error, FileNotFoundError) else "unreadable-file"
        cause = f"cannot be read: {error.strerror or error}"
        raise InputError(cause, code=code, path=error.filename or path) from None


def read_text(path: Path) -> str:
    """Read the file at `path` and decode it with `decode`."""
    with translate_read_errors(path):
        return decode(path.read_bytes(), path)
