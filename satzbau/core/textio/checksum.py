"""The checksum that a written file carries, which shows whether it was edited afterwards."""

import hashlib
import re
from pathlib import Path

_DIGEST_LENGTH = 16
_MAX_OFFSET = 100  # of a marker, from the start or the end of its file
_PLACEHOLDER = "0" * _DIGEST_LENGTH
_MARKER = re.compile(rb"satzbau-([a-z]+):([0-9a-f]{%d})" % _DIGEST_LENGTH)


def format_checksum_marker(kind: str) -> str:
    """Return the text that a file of `kind` has in a comment, for `fill_checksum` to complete."""
    return f"satzbau-{kind}:{_PLACEHOLDER}"


def fill_checksum(path: Path) -> None:
    """Write the checksum of the file at `path` into its first marker."""
    data = path.read_bytes()
    if marker := _MARKER.search(data):
        with path.open("rb+") as stream:
            stream.seek(marker.start(2))
            stream.write(_compute_digest(data, marker))


def append_checksum(content: bytes, kind: str, comment: str) -> bytes:
    """Return `content` with the line `comment`, in which `{}` becomes the checksum marker."""
    data = content + f"{comment.format(format_checksum_marker(kind))}\n".encode()
    marker = _MARKER.search(data, len(content))
    assert marker is not None
    return data[: marker.start(2)] + _compute_digest(data, marker) + data[marker.end(2) :]


def get_unedited_kind(data: bytes) -> str | None:
    """Return the kind in the marker of `data`, or None if it has no marker or was edited."""
    markers = _MARKER.search(data, 0, _MAX_OFFSET), _MARKER.search(data, len(data) - _MAX_OFFSET)
    valid = (m for m in markers if m and m[2] == _compute_digest(data, m))
    return next((marker[1].decode() for marker in valid), None)


def _compute_digest(data: bytes, marker: re.Match[bytes]) -> bytes:
    if b"\r" in data:  # git converts line endings on Windows, which is not an edit
        parts = (data[: marker.start(2)], data[marker.end(2) :])
        digest = hashlib.sha256(b"".join(parts).replace(b"\r\n", b"\n"))
    else:
        digest = hashlib.sha256(data[: marker.start(2)])
        digest.update(memoryview(data)[marker.end(2) :])
    return digest.hexdigest()[:_DIGEST_LENGTH].encode()
