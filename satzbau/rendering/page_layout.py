"""Fit a table to the text area of LaTeX's `article` class on A4 at 11 pt: 360 pt by 44 lines.

All widths are in em, and are upper bounds for Computer Modern, which is wider than Times.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from satzbau.rendering.blocks import Field

_MIN_COLUMN_GAP, _MAX_COLUMN_GAP = 0.65, 1.1
_FONT_SIZES = {"": 32.8, "small": 35.9, "footnotesize": 38.8}
"""The width of the text area for each font size command. The smallest is 9 pt."""
_MAX_UNBROKEN_WIDTH, _MIN_WRAPPED_WIDTH = 12.0, 7.0
_TARGET_LINE_COUNT = 8
"""A column of long text is wider than _MIN_WRAPPED_WIDTH, to approach this many lines per cell."""
_MAX_KEY_COLUMNS, _MAX_KEY_WIDTH = 3, 23.0
_KERNING_FACTOR = 1.03
_CHARACTER_WIDTHS = {
    character: width
    for width, characters in {
        0.28: "il.,:;!'`[]|′",
        0.34: " fj-",
        0.40: "Irst()",
        0.45: "cez",
        0.50: "0123456789⁰¹²³⁴⁵⁶⁷⁸⁹ag/\\*?${}–",
        0.56: 'bdhknopquvxyJS"',
        0.70: "EFLPZ~^⁻",
        0.78: "wABCDGHKNOQRTUVXY&+=<>@_−×≤≥",
        0.92: "mM%#",
    }.items()
    for character in characters
}
_WORD_SEGMENT = re.compile(r"[^/_,.:+-]*[/_,.:+-]+|.+")


class Line(NamedTuple):
    """A line of a wrapped cell. `end` is the whitespace that follows it, if any."""

    text: str
    end: str


@dataclass(frozen=True)
class Column:
    """A column's cells, with its width if nothing wraps and its smallest legible width."""

    field: Field
    cells: Sequence[str]
    cell_width: float
    natural_width: float
    min_width: float


class Panel(NamedTuple):
    """The columns that are set side by side, each with its width, and the gap between them."""

    columns: list[tuple[Column, float]]
    gap: float


@lru_cache(maxsize=1 << 16)
def measure_text(text: str) -> float:
    """Return an upper bound of the width of `text` on one line."""
    return _KERNING_FACTOR * sum(map(_measure_character, text))


def _measure_character(character: str) -> float:
    if character in _CHARACTER_WIDTHS:
        return _CHARACTER_WIDTHS[character]
    if character.islower():  # An accent can be wider than its letter, and a fallback box too.
        base = unicodedata.normalize("NFD", character)[0]
        return max(_CHARACTER_WIDTHS.get(base, 0.85), 0.6)
    return 1.2


def wrap_text(text: str, width: float) -> list[Line]:
    """Break `text` at whitespace. A word wider than `width` breaks at punctuation, or anywhere."""
    lines = []
    for paragraph in text.split("\n"):
        line, line_width = "", 0.0
        for word in paragraph.split():
            for index, piece in enumerate(_split_word(word, width)):
                space = " " if line and not index else ""
                if line and line_width + measure_text(space + piece) > width + 1e-9:
                    lines.append(Line(line, space))
                    line, line_width, space = "", 0.0, ""
                line += space + piece
                line_width += measure_text(space + piece)
        lines.append(Line(line, "\n"))
    return lines


def _split_word(word: str, width: float) -> Iterator[str]:
    for segment in [word] if measure_text(word) <= width else _WORD_SEGMENT.findall(word):
        yield from [segment] if measure_text(segment) <= width else segment


def arrange_columns(
    fields: Sequence[Field], rows: Sequence[Sequence[str]]
) -> tuple[str, list[Panel]]:
    """Return the name of the font size and the panels, which are set one below the other.

    In order of preference: no cell wraps, cells wrap, the columns are split into several panels.
    """
    columns = []
    for group, members in groupby(enumerate(fields), lambda item: item[1].group):
        run = list(members)
        group_width = min(measure_text(group), _MAX_UNBROKEN_WIDTH) / len(run)
        columns += [_measure_column(f, [row[i] for row in rows], group_width) for i, f in run]
    unwrapped_width = _sum_widths([max(c.cell_width, c.min_width) for c in columns])
    for size in ("", "small"):
        if unwrapped_width <= _FONT_SIZES[size]:
            return size, [_assign_widths(columns, _FONT_SIZES[size])]
    splits = {size: _split_columns(columns, _FONT_SIZES[size]) for size in _FONT_SIZES if size}
    size = min(splits, key=lambda size: len(splits[size]))
    return size, [_assign_widths(part, _FONT_SIZES[size]) for part in splits[size]]


def _measure_column(field: Field, cells: list[str], group_width: float) -> Column:
    lines = {line for cell in set(cells) for line in cell.split("\n")}
    cell_width = max(map(measure_text, lines), default=0.0)
    if field.format:
        text_width = cell_width
    else:
        words = {word for line in lines for word in line.split()}
        segments = (segment for word in words for segment in _WORD_SEGMENT.findall(word))
        segment_width = max(map(measure_text, segments), default=0.0)
        wrapped_width = max(segment_width, _MIN_WRAPPED_WIDTH, cell_width / _TARGET_LINE_COUNT)
        text_width = min(cell_width, wrapped_width)
    header_width = measure_text(field.header)
    limits = text_width, group_width, header_width / 3, *map(measure_text, field.header.split())
    min_width = min(max(limits), _MAX_UNBROKEN_WIDTH)
    return Column(field, cells, cell_width, max(cell_width, header_width, min_width), min_width)


def _sum_widths(widths: Sequence[float]) -> float:
    return sum(widths) + _MIN_COLUMN_GAP * (len(widths) - 1)


def _split_columns(columns: list[Column], width: float) -> list[list[Column]]:
    """Split `columns` into parts that fit `width`. Each repeats the columns that identify a row."""

    def is_fitting(part: list[Column], limit: float = width) -> bool:
        return _sum_widths([column.min_width for column in part]) <= limit

    key = columns[:1]
    for column in columns[1:_MAX_KEY_COLUMNS]:
        is_unique = len(set(zip(*(c.cells for c in key), strict=True))) == len(column.cells)
        if is_unique or not is_fitting([*key, column], _MAX_KEY_WIDTH):
            break
        key.append(column)
    parts = [list(key)]
    for group, members in groupby(columns[len(key) :], lambda column: column.field.group):
        run = list(members)
        for unit in [run] if group and is_fitting(key + run) else ([column] for column in run):
            if not is_fitting(parts[-1] + unit):
                parts.append(list(key))
            parts[-1] += unit
    return parts


def _assign_widths(columns: list[Column], width: float) -> Panel:
    """Share the spare `width` equally among wrapped cells, then among headers, then gaps."""
    widths = [column.min_width for column in columns]
    for targets in ([c.cell_width for c in columns], [c.natural_width for c in columns]):
        deficits = sorted((t - widths[i], i) for i, t in enumerate(targets) if t > widths[i])
        for rank, (deficit, index) in enumerate(deficits):
            share = (width - _sum_widths(widths)) / (len(deficits) - rank)
            widths[index] = targets[index] if deficit <= share else widths[index] + max(share, 0)
    gap = _MIN_COLUMN_GAP + max(width - _sum_widths(widths), 0) / len(widths)
    return Panel(list(zip(columns, widths, strict=True)), min(gap, _MAX_COLUMN_GAP))
