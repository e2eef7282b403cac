"""Vectorised access to the lines of a CoNLL-U file, one block of sentences at a time."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import IO

import numpy as np

from satzbau.core import InputError
from satzbau.core.arrays import Ints
from satzbau.core.corpora.corpus import Column
from satzbau.core.corpora.scanning import Scanner

_BLOCK_BYTES = 1 << 22
_TABS_PER_TOKEN = 9


class Field(IntEnum):
    """The column indices of a token line."""

    ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)


def iter_byte_blocks(stream: IO[bytes]) -> Iterator[bytes]:
    """Yield blocks that end in an empty line. Without LF or CRLF, the file is one block."""
    while block := stream.read(_BLOCK_BYTES):
        lines = [block, stream.readline()]
        for line in stream:
            lines.append(line)
            if line in (b"\n", b"\r\n"):
                break
        yield b"".join(lines)


class Block:
    """Complete sentences, with the byte offsets of their comments and token fields."""

    def __init__(self, text: str, path: str, first_line: int) -> None:
        self._path, self._first_line = path, first_line
        self._scan(text)
        if self._find_malformed_lines().size:
            self._scan("\n".join(map(_normalise_line, text.split("\n"))))
        if (malformed := self._find_malformed_lines()).size:
            cause = "this is not CoNLL-U: a token line must have 10 tab-separated fields"
            raise self.make_error(malformed[0], cause, "Write _ if empty, and # before a comment.")
        self.line_count = len(self._starts) - 1
        self.token_lines = np.flatnonzero(self._tab_counts.astype(bool) & ~self._is_comment)
        self._comment_lines = np.flatnonzero(self._is_comment)
        self._first_breaks = self._line_breaks[self.token_lines] - _TABS_PER_TOKEN
        self.offsets = np.append(self._find_sentence_starts(), len(self.token_lines))

    def _find_sentence_starts(self) -> Ints:
        """Return the token indices at which IDs restart, even without a preceding empty line."""
        is_first = np.zeros(len(self.token_lines), bool)
        follows_opening = np.zeros(len(self.token_lines) + 1, bool)
        starts = self._starts[self.token_lines]
        first_words, *openings = self._scanner.match_prefixes(starts, ["1\t", "1-", "0."])
        is_first[np.concatenate([first_words, *openings])] = True
        follows_opening[np.concatenate(openings) + 1] = True
        follows_break = np.diff(self.token_lines, prepend=-2) > 1
        if (bad_starts := self.token_lines[follows_break & ~is_first]).size:
            remedy = "Number its words from 1, or remove the line above if the sentence continues."
            raise self.make_error(bad_starts[0], "this sentence does not start at word 1", remedy)
        return np.flatnonzero(follows_break | (is_first & ~follows_opening[:-1]))

    def _scan(self, text: str) -> None:
        self._scanner = Scanner(text)
        data = self._scanner.bytes
        self._breaks = np.flatnonzero(data - np.uint8(ord("\t")) < 2)  # tabs and line ends
        self._line_breaks = np.flatnonzero(data[self._breaks] == ord("\n"))
        self._stops = self._breaks[self._line_breaks]
        self._starts = np.concatenate([[0], self._stops[:-1] + 1])
        self._tab_counts = np.diff(self._line_breaks, prepend=-1) - 1
        self._first_bytes = data[self._starts]
        self._is_comment = self._first_bytes == ord("#")

    def _find_malformed_lines(self) -> Ints:
        starts_with_digit = self._first_bytes - np.uint8(ord("0")) < 10
        is_token = (self._tab_counts == _TABS_PER_TOKEN) & starts_with_digit
        ends_in_space = self._scanner.bytes[self._stops - 1] == ord(" ")
        is_comment = self._is_comment & (self._tab_counts == 0) & ~ends_in_space
        return np.flatnonzero(~(is_token | is_comment | (self._starts == self._stops)))

    def make_error(self, line: int | np.integer, cause: str, remedy: str) -> InputError:
        """Build a `conllu-syntax` error for the line with index `line` in this block."""
        text = self._scanner.get_text(int(self._starts[line]), int(self._stops[line]))
        path, line = self._path, self._first_line + int(line)
        return InputError(cause, remedy, code="conllu-syntax", path=path, line=line, text=text)

    def get_first_line_numbers(self) -> Ints:
        """Return the 1-based file line number of each sentence's first token."""
        return self.token_lines[self.offsets[:-1]] + self._first_line

    def get_field(self, index: Field) -> Column:
        """Return field `index` of every token. In all fields except FORM, `_` becomes ""."""
        stops = self._breaks[self._first_breaks + index]
        starts = self._breaks[self._first_breaks + index - 1] + 1
        if index == Field.ID:
            starts = self._starts[self.token_lines]
        column = self._scanner.extract_column(starts, stops)
        if " " in "".join(column.values):
            column = column.map(str.strip)
        if index != Field.FORM:
            return column.map(lambda value: "" if value == "_" else value)
        if "" in column.values:
            line = self.token_lines[np.argmin(column.mask(bool))]
            raise self.make_error(line, "the second field (FORM) is empty", "Write the word.")
        return column

    def get_comments(self, keys: Sequence[str]) -> dict[str, Column]:
        """Map each key to a column of its value per sentence, with "" where it is absent."""
        prefixes = [f"# {key} = " for key in keys]
        matches_per_key = self._scanner.match_prefixes(self._starts[self._comment_lines], prefixes)
        first_lines = self.token_lines[self.offsets[:-1]]
        values = {}
        for key, prefix, matches in zip(keys, prefixes, matches_per_key, strict=True):
            lines = self._comment_lines[matches]
            comment_line = np.full(len(first_lines) + 1, -1)
            comment_line[np.searchsorted(first_lines, lines)] = lines
            comment_line = comment_line[:-1]
            stops = self._stops[comment_line]
            starts = np.where(comment_line < 0, stops, self._starts[comment_line] + len(prefix))
            values[key] = self._scanner.extract_column(starts, stops)
        return values


def _normalise_line(line: str) -> str:
    """Strip surrounding whitespace, and restore tabs that an editor replaced with spaces."""
    line = line.strip()
    if line.startswith("#"):
        return line.replace("\t", " ")
    if line.count("\t") != _TABS_PER_TOKEN and len(fields := line.split()) == len(Field):
        return "\t".join(fields)
    return line
