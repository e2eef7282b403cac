"""Render blocks as terminal text."""

import io
from collections.abc import Iterable, Iterator
from itertools import groupby, zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text as Styled

from satzbau.core.textio import replace_control_characters
from satzbau.rendering.blocks import Block, Field, Plot, Table, Text, Verbatim

_STYLES = {
    "plain": "",
    "heading": "bold underline",
    "strong": "bold",
    "quiet": "dim",
    "good": "green",
    "bad": "bold red",
}
_SEPARATOR = "  "
_MAX_PROSE_WIDTH = 100
_MIN_TEXT_WIDTH = 16
_UNLIMITED_WIDTH = 10_000


def print_blocks(blocks: Iterable[Block], console: Console | None = None) -> None:
    """Print blocks with an empty line between them. Plots are left out."""
    console = console or Console()
    visible = (block for block in blocks if not isinstance(block, Plot))
    for index, block in enumerate(visible):
        if index:
            console.print()
        for text, style in _render_block(block, console):
            console.out(text, style=style, highlight=False)


def render_text(blocks: Iterable[Block]) -> str:
    """Return the output of `print_blocks` as unstyled text."""
    out = io.StringIO()
    print_blocks(blocks, Console(file=out, force_terminal=False, force_jupyter=False))
    return out.getvalue().rstrip("\n")


def _render_block(block: Table | Text | Verbatim, console: Console) -> Iterator[tuple[str, str]]:
    """Yield (text, style) pairs. Lines wrap only on a terminal, so piped output is searchable."""
    width = console.width if console.is_terminal else _UNLIMITED_WIDTH
    prose_width = min(width, _MAX_PROSE_WIDTH) if console.is_terminal else width

    def wrap_prose(text: str) -> str:
        return "\n".join(_wrap_text(replace_control_characters(text), prose_width, console))

    if isinstance(block, Verbatim):
        yield replace_control_characters(block.text).rstrip("\n"), ""
    elif isinstance(block, Text):
        yield wrap_prose(block.text), _STYLES[block.tone]
    else:
        if block.title:
            yield wrap_prose(block.title), "bold"
        yield from _render_table(block, width, console)
        if block.note:
            yield wrap_prose(block.note), "dim"


def _wrap_text(text: str, width: int, console: Console) -> list[str]:
    if "\n" not in text and cell_len(text) <= width:
        return [text]
    return [line.plain.rstrip() for line in Styled(text).wrap(console, width)]


def _render_table(table: Table, width: int, console: Console) -> Iterator[tuple[str, str]]:
    """Yield (text, style) pairs. rich's Table truncates numbers and takes 1 ms per row."""
    rows = [[replace_control_characters(cell) for cell in row] for row in table.format_rows()]
    widths = _compute_widths(table, rows, width)

    def pad_cell(field: Field, cell: str, size: int) -> str:
        padding = " " * (size - cell_len(cell))
        return padding + cell if field.format else cell + padding

    def format_row(cells: list[str]) -> str:
        wrapped = [
            _wrap_text(cell, size, console) for cell, size in zip(cells, widths, strict=True)
        ]
        lines = zip_longest(*wrapped, fillvalue="")
        padded = (map(pad_cell, table.fields, line, widths, strict=True) for line in lines)
        return "\n".join(_SEPARATOR.join(line).rstrip() for line in padded)

    if any(field.group for field in table.fields):
        labels = []
        for group, members in groupby(range(len(widths)), lambda i: table.fields[i].group):
            size = sum(widths[i] + len(_SEPARATOR) for i in members) - len(_SEPARATOR)
            label = f" {replace_control_characters(group)} "
            labels.append(label.center(size, "─") if group else " " * size)
        yield _SEPARATOR.join(labels).rstrip(), "dim"
    yield format_row([replace_control_characters(field.header) for field in table.fields]), "bold"
    yield _SEPARATOR.join("─" * size for size in widths), "dim"
    if rows:
        yield "\n".join(map(format_row, rows)), ""


def _compute_widths(table: Table, rows: list[list[str]], width: int) -> list[int]:
    """Fit the columns into `width` by wrapping the headers, then the widest text columns."""

    def get_width(texts: Iterable[str]) -> int:
        return max((cell_len(line) for text in texts for line in text.split("\n")), default=0)

    available = width - len(_SEPARATOR) * (len(table.fields) - 1)
    cells = [get_width(row[i] for row in rows) for i in range(len(table.fields))]
    pairs = list(zip(table.fields, cells, strict=True))
    widths = [max(size, get_width([field.header]), 1) for field, size in pairs]
    if sum(widths) > available:
        widths = [max(size, get_width(field.header.split()), 1) for field, size in pairs]
    text_columns = [i for i, field in enumerate(table.fields) if not field.format]
    while sum(widths) > available and text_columns:
        widest = max(text_columns, key=widths.__getitem__)
        if widths[widest] <= _MIN_TEXT_WIDTH:
            break
        widths[widest] -= 1
    return widths
