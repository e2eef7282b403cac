"""The two file formats of a sheet, CSV and `.xlsx`, as tables in which one cell can be changed."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from satzbau.audit.cells import format_text_cells
from satzbau.audit.questions import QUESTIONS
from satzbau.audit.row_key import Item, encode_key
from satzbau.core import InputError, textio
lazy from satzbau.audit.workbook import encode_workbook, set_workbook_cell

HEADINGS = ("row", "utterance", "tagged", "tags", *QUESTIONS, "comment", "transcript", "key")
REQUIRED_HEADINGS = ("key", *QUESTIONS)
_COLUMN_WIDTHS = (5, 36, 44, 30, 13, 17, 14, 24, 36, 12)
_OTHER_WORKBOOK_EXTENSIONS = (".xls", ".xlsb", ".ods", ".numbers")
# The header of a comma-separated file that was opened and saved with semicolons.
_UNSPLIT = re.compile(r""","*key"*;|^"row,.*,"*key"+$""")
_NUMBER = re.compile(r"\s*[+-][\d.,]+\s*%?")


class TableRow(NamedTuple):
    """A row with its 1-based line or row number, and its text for error messages."""

    line: int
    cells: list[str]
    text: str


class CsvFile:
    """A CSV sheet. `rows` starts with the headings."""

    def __init__(self, data: bytes, path: Path) -> None:
        lines = io.StringIO(textio.decode(data, path)).readlines()
        header, self.separator = self._find_header(lines, path)
        self._title = "".join(lines[:header])
        dialect = {"delimiter": self.separator, "skipinitialspace": True}
        rows = textio.iter_csv_rows(lines, header, path, **dialect)
        self.rows = [TableRow(line, cells, lines[line - 1]) for line, cells in rows]

    @staticmethod
    def _find_header(lines: list[str], path: Path) -> tuple[int, str]:
        """Return the header's line index and separator."""
        for index, separator, names in textio.iter_header_candidates(lines):
            if _UNSPLIT.search(lines[index]):
                raise _make_unsplit_error(path, index + 1)
            if _is_header(names):
                return index, separator
        raise _make_no_header_error(path)

    def encode_change(self, line: int, index: int, text: str) -> bytes:
        """Return the file's content after the cell `index` of the row at `line` became `text`."""
        return _encode_csv((row.cells for row in self.rows), self.separator, self._title)


class WorkbookFile:
    """The worksheet of a workbook that has a sheet's headings. `rows` starts with them."""

    separator = ""

    def __init__(self, data: bytes, path: Path) -> None:
        self._data, tables = data, {}
        for sheet in textio.read_worksheets(data, path):
            rows = [TableRow(line, cells, " | ".join(cells)) for line, cells in sheet.rows]
            for index, row in enumerate(rows):
                if _is_header(map(textio.normalise_heading, row.cells)):
                    tables[sheet.name] = rows[index:]
                    break
                if re.fullmatch(r'"?row\W.*\Wkey"?', "".join(row.cells)):
                    raise _make_unsplit_error(path, row.line)
        if not tables:
            raise _make_no_header_error(path)
        if len(tables) > 1:
            cause = f"several worksheets are audit sheets: {textio.join_names([*tables])}"
            remedy = "Save each of them as a file of its own. audit report takes several files."
            raise InputError(cause, remedy, code="ambiguous-worksheet", path=path)
        ((self._name, self.rows),) = tables.items()

    def encode_change(self, line: int, index: int, text: str) -> bytes:
        """Return the file's content after the cell `index` of the row at `line` became `text`."""
        self._data = set_workbook_cell(self._data, self._name, line, index + 1, text)
        return self._data


def open_sheet_file(data: bytes, path: Path) -> CsvFile | WorkbookFile:
    """Parse `data`, the content of the sheet at `path`."""
    if path.suffix.lower() in _OTHER_WORKBOOK_EXTENSIONS:
        cause, remedy = f"{path.suffix} workbooks are not supported", "Save it as .xlsx or CSV."
        raise InputError(cause, remedy, code="unsupported-format", path=path)
    return WorkbookFile(data, path) if _is_workbook(path) else CsvFile(data, path)


def encode_new_sheet(items: Iterable[Item], path: Path, separator: str) -> bytes:
    """Return an unanswered sheet of `items`, in the format that the extension of `path` names."""
    table: list[Sequence[str]] = [HEADINGS]
    for item in items:
        cells = {"row": str(item.row), "key": encode_key(item)}
        cells |= format_text_cells(item, for_csv=not _is_workbook(path))
        table.append([cells.get(heading, "") for heading in HEADINGS])
    if _is_workbook(path):
        return encode_workbook(table, _COLUMN_WIDTHS)
    return _encode_csv(table, separator)


def _is_workbook(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xlsm")


def _is_header(names: Iterable[str]) -> bool:
    return len(set(REQUIRED_HEADINGS).intersection(names)) > 1


def _make_unsplit_error(path: Path, line: int) -> InputError:
    cause = "the spreadsheet has put each row into one cell"
    remedy = (
        "Split the first column at its commas (Data > Text to Columns) and save again. "
        "For a German Excel, create sheets as .xlsx or with --separator semicolon."
    )
    return InputError(cause, remedy, code="unsplit-rows", path=path, line=line)


def _make_no_header_error(path: Path) -> InputError:
    cause = f"not an audit sheet: no line has the headings {', '.join(REQUIRED_HEADINGS)}"
    remedy = "Restore the headings, or create a sheet with audit sample."
    return InputError(cause, remedy, code="missing-column", path=path)


def _encode_csv(table: Iterable[Sequence[str]], separator: str, title: str = "") -> bytes:
    """Encode `table` as CSV, with the byte-order mark that Excel needs to detect UTF-8."""
    buffer = io.StringIO(newline="\r\n")
    buffer.write(title)
    # Quoting keeps cells intact if a spreadsheet splits at several delimiters.
    writer = csv.writer(buffer, delimiter=separator, quoting=csv.QUOTE_ALL, lineterminator="\n")
    for cells in table:
        writer.writerow(c if _NUMBER.fullmatch(c) else textio.escape_csv_cell(c) for c in cells)
    return buffer.getvalue().encode("utf-8-sig")
