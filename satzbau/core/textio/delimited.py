"""Reading and writing CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from satzbau.core import InputError

type Cell = str | int | float | None


def normalise_heading(heading: str) -> str:
    """Convert `heading` to snake case: ` Speaker Role` becomes `speaker_role`."""
    return re.sub(r"[\W_]+", "_", heading.lower()).strip("_")


def iter_header_candidates(lines: Iterable[str]) -> Iterator[tuple[int, str, list[str]]]:
    """Yield (line index, delimiter, normalised headings) for each of `lines` and each delimiter."""
    for index, line in enumerate(lines):
        # Try the tab first, so that commas are text in a single-column table.
        for delimiter in "\t,;|":
            cells = next(csv.reader([line[:100_000]], delimiter=delimiter), [])
            yield index, delimiter, list(map(normalise_heading, cells))


def iter_csv_rows(
    lines: list[str], start: int, path: str | Path, **dialect: Any
) -> Iterator[tuple[int, list[str]]]:
    """Yield (1-based first line number, cells) for each row.

    Args:
        lines: The file's lines, with line endings.
        start: The index of the first line to parse.
        path: The file's path, for error messages.
        dialect: Keyword arguments for `csv.reader`.
    """
    reader = csv.reader(lines[start:], strict=True, **dialect)
    line = start + 1
    try:
        for cells in reader:
            yield line, cells
            line = start + 1 + reader.line_num
    except csv.Error as error:
        remedy = 'Put a cell that has quotes inside quotes, and double its own: "sag ""hallo""".'
        cause = f"this row cannot be read: {error}"
        raise InputError(
            cause, remedy, code="csv-syntax", path=path, line=line, text=lines[line - 1]
        ) from None


def escape_csv_cell(text: str) -> str:
    """Prefix `text` with an apostrophe if a spreadsheet would evaluate it as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def format_csv(rows: Iterable[Iterable[Cell]]) -> str:
    """Format `rows` as CSV, with text cells quoted and formulas escaped."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        writer.writerow(escape_csv_cell(cell) if isinstance(cell, str) else cell for cell in row)
    return buffer.getvalue()
