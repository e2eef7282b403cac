"""Vectorised splitting of text into columns, without a Python loop over the words."""

from collections.abc import Sequence

import numpy as np

from satzbau.core.arrays import Ints, compute_offsets, encode_rows
from satzbau.core.corpora.corpus import Column

_BLOCK_LENGTH = 1 << 17  # characters; the arrays of one block fit in the CPU cache
_WINDOW_BYTES = 8  # compared as one uint64
_MAX_KEY_BYTES = 3 * _WINDOW_BYTES  # longer strings are rare and are encoded with a dict
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(_WINDOW_BYTES + 1)], np.uint64)


class Scanner:
    """UTF-8 encoded text from which many substrings are extracted in one operation."""

    def __init__(self, text: str) -> None:
        """Encode `text` and append a newline."""
        self._data = text.encode(errors="replace") + b"\n" + bytes(_MAX_KEY_BYTES)
        self.bytes = np.frombuffer(self._data, np.uint8)[:-_MAX_KEY_BYTES]
        # Overlapping views: element i is bytes i to i + 7 as a little-endian integer.
        window_count = len(self._data) - _WINDOW_BYTES + 1
        self._windows = np.ndarray(window_count, "<u8", self._data, strides=(1,))

    def get_text(self, start: int, stop: int) -> str:
        return self._data[start:stop].decode()

    def match_prefixes(self, starts: Ints, prefixes: Sequence[str]) -> list[Ints]:
        """Return, for each prefix, the indices into the byte offsets `starts` where it occurs."""
        first_windows, matches_per_prefix = self._windows[starts], []
        for prefix in map(str.encode, prefixes):
            matches = np.arange(len(starts))
            for offset in range(0, len(prefix), _WINDOW_BYTES):
                segment = prefix[offset : offset + _WINDOW_BYTES]
                windows = self._windows[starts[matches] + offset] if offset else first_windows
                expected = int.from_bytes(segment, "little")
                matches = matches[windows & _MASKS[len(segment)] == expected]
            matches_per_prefix.append(matches)
        return matches_per_prefix

    def extract_column(self, starts: Ints, stops: Ints) -> Column:
        """Return the substrings between the byte offsets `starts` and `stops`, both shape (n,)."""
        sizes = stops - starts
        max_size = int(sizes.max(initial=1))
        if max_size <= _MAX_KEY_BYTES:
            keys = [
                self._windows[offset:][starts] & _MASKS.take(sizes - offset, mode="clip")
                for offset in range(0, max_size, _WINDOW_BYTES)
            ]
            codes, first_rows = encode_rows(keys)
            return Column(codes, tuple(self._decode_ranges(starts[first_rows], stops[first_rows])))
        is_long = sizes > _MAX_KEY_BYTES
        short = self.extract_column(starts[~is_long], stops[~is_long])
        long = Column.from_strings(self._decode_ranges(starts[is_long], stops[is_long]))
        codes = np.empty(len(starts), np.int32)
        codes[~is_long], codes[is_long] = short.codes, long.codes + len(short.values)
        return Column(codes, short.values + long.values)

    def _decode_ranges(self, starts: Ints, stops: Ints) -> list[str]:
        data = self._data
        return [data[a:b].decode() for a, b in zip(starts.tolist(), stops.tolist(), strict=True)]


def split_lines(text: str) -> tuple[Ints, Column]:
    """Split `text` at ASCII whitespace. Return each line's offset and all chunks."""
    blocks, start = [], 0
    while (stop := text.find("\n", start + _BLOCK_LENGTH)) >= 0:
        blocks.append(_split_block(text[start:stop]))
        start = stop + 1
    lengths, columns = zip(*blocks, _split_block(text[start:]), strict=True)
    return compute_offsets(np.concatenate(lengths)), Column.concatenate(columns)


def _split_block(text: str) -> tuple[Ints, Column]:
    scanner = Scanner(text)
    separators = np.flatnonzero(scanner.bytes <= ord(" "))
    starts = np.concatenate([[0], separators[:-1] + 1])
    offsets = np.concatenate([[0], np.flatnonzero(scanner.bytes[separators] == ord("\n")) + 1])
    is_empty = starts == separators
    offsets -= np.searchsorted(np.flatnonzero(is_empty), offsets)
    return np.diff(offsets), scanner.extract_column(starts[~is_empty], separators[~is_empty])
