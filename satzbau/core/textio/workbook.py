"""Reading Excel workbooks with openpyxl."""

import io
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple
lazy from zipfile import ZipFile

lazy import openpyxl
lazy from openpyxl.utils.escape import unescape

from satzbau.core import InputError
from satzbau.core.textio.decoding import normalise_text

MAX_UNPACKED_WORKBOOK_BYTES = 10**9
UNCALCULATED_FORMULA = "#UNCALCULATED!"
"""The text of a formula cell whose value was not saved, in the style of Excel's error values."""


class Worksheet(NamedTuple):
    """A worksheet's non-empty rows, each with its 1-based row number and its cells as text."""

    name: str
    is_visible: bool
    rows: list[tuple[int, list[str]]]


@contextmanager
def _translate_workbook_errors(path: str | Path) -> Iterator[None]:
    try:
        # openpyxl warns about features that it ignores, such as conditional formatting.
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on the errors of zipfile and of its XML parser
        cause = f"this is not an .xlsx workbook, or it is damaged or encrypted: {error}"
        remedy = "Save it as an Excel workbook (.xlsx) without a password, or as CSV."
        raise InputError(cause, remedy, code="corrupt-workbook", path=path) from None


def load_workbook(data: bytes, path: str | Path, **options: Any) -> Any:
    """Return the openpyxl workbook in `data`.

    Args:
        data: The file's content.
        path: The file's path, for error messages.
        options: Keyword arguments for `openpyxl.load_workbook`.
    """
    with _translate_workbook_errors(path):
        with ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > (limit := MAX_UNPACKED_WORKBOOK_BYTES):
            cause = f"it would unpack to {size:,} bytes, and the limit is {limit:,}"
            raise InputError(cause, "Save it as CSV.", code="limit-exceeded", path=path)
        return openpyxl.load_workbook(io.BytesIO(data), **options)


def read_worksheets(data: bytes, path: str | Path) -> list[Worksheet]:
    """Read all worksheets. Dates and times are in ISO format, and a formula gives its saved value.

    Args:
        data: The file's content.
        path: The file's path, for error messages.
    """
    # openpyxl reads either formulas or their values, so only formulas need a second pass.
    sheets, formula_cells = [], {}
    with _translate_workbook_errors(path):
        with closing(load_workbook(data, path, read_only=True)) as workbook:
            for sheet in workbook.worksheets:
                rows = []
                for number, cells in _iter_rows(sheet):
                    texts = [_format_cell(cell) for cell in cells]
                    if any(cell.data_type == "f" for cell in cells):
                        indices = [i for i, cell in enumerate(cells) if cell.data_type == "f"]
                        formula_cells[sheet.title, number] = texts, indices
                    if any(texts):
                        rows.append((number, texts))
                sheets.append(Worksheet(sheet.title, sheet.sheet_state == "visible", rows))
        if formula_cells:
            with closing(load_workbook(data, path, read_only=True, data_only=True)) as workbook:
                _fill_formula_values(workbook, formula_cells)
    return sheets


def _fill_formula_values(
    workbook: Any, formula_cells: dict[tuple[str, int], tuple[list[str], list[int]]]
) -> None:
    """Overwrite the given indices of each row in `formula_cells` with the saved values."""
    for sheet in workbook.worksheets:
        for number, cells in _iter_rows(sheet):
            texts, indices = formula_cells.get((sheet.title, number), ([], []))
            for index in indices:
                is_saved = cells[index].value is not None or cells[index].data_type == "str"
                texts[index] = _format_cell(cells[index]) if is_saved else UNCALCULATED_FORMULA


def _iter_rows(sheet: Any) -> Iterator[tuple[int, Any]]:
    sheet.reset_dimensions()  # Some programs declare a wrong size, which would hide rows.
    return enumerate(sheet.iter_rows(), 1)


def _format_cell(cell: Any) -> str:
    match cell.value:
        case None:
            return ""
        case str(text):
            return normalise_text(unescape(text))
        case float(number) if number.is_integer():
            return str(int(number))
        case value:
            return str(value).removesuffix(" 00:00:00")
