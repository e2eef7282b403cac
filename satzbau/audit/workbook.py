"""Audit sheets as Excel workbooks.

openpyxl creates and reads them. It does not save an answer, because it would drop the charts,
shapes and formula values that a judge has added. Instead, one cell is changed in the XML.
"""

import io
import posixpath
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any
from xml.dom.minidom import parseString
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import openpyxl
from openpyxl.styles import Alignment, Font
from openpyxl.utils import coordinate_to_tuple, get_column_letter
from openpyxl.writer.excel import ExcelWriter

from satzbau.core import InputError

_TEXT_FORMAT = "@"
_FIXED_DATE = datetime(2000, 1, 1)  # Without the real date, the same rows give the same file.
_WORKBOOK_PART, _RELATIONS_PART = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"


def encode_workbook(table: Sequence[Sequence[str]], widths: Sequence[int]) -> bytes:
    """Return a workbook whose cells are all text, never a formula, a number or a date.

    Args:
        table: The headings and the rows. The last column is not wrapped.
        widths: The width of each column, in characters.
    """
    workbook = openpyxl.Workbook()
    sheet: Any = workbook.active
    sheet.title, sheet.freeze_panes = "audit", "A2"
    for row, texts in enumerate(table, 1):
        for column, text in enumerate(texts, 1):
            cell = sheet.cell(row, column, text or None)
            cell.data_type, cell.number_format = "s" if text else "n", _TEXT_FORMAT
            cell.alignment = Alignment(vertical="top", wrap_text=column < len(texts))
    for cell, width in zip(sheet[1], widths, strict=True):
        cell.font = Font(bold=True)
        sheet.column_dimensions[cell.column_letter].width = width
    workbook.properties.created = workbook.properties.modified = _FIXED_DATE
    buffer = io.BytesIO()
    ExcelWriter(workbook, ZipFile(buffer, "w")).save()
    return _pack_parts(_unpack_parts(buffer.getvalue()))


def set_workbook_cell(data: bytes, sheet_name: str, row: int, column: int, text: str) -> bytes:
    """Return the workbook `data` with `text` in one cell, and everything else unchanged.

    Args:
        data: The file's content.
        sheet_name: The name of the worksheet.
        row: The 1-based number of an existing row.
        column: The 1-based number of the column.
        text: The new value. The cell keeps its style.
    """
    parts = _unpack_parts(data)
    workbook = parseString(parts[_WORKBOOK_PART])
    part_name = _get_part_name(workbook, parseString(parts[_RELATIONS_PART]), sheet_name)
    document = parseString(parts[part_name])
    cell = _get_cell(_get_row(document, row), row, column)
    if _find_all(cell, "f"):
        cause = f"the cell {get_column_letter(column)}{row} has a formula, which would be lost"
        raise InputError(
            cause, "Clear the cell, or answer in the spreadsheet.", code="formula-cell"
        )
    cell.childNodes.clear()
    cell.setAttribute("t", "inlineStr")
    value = cell.appendChild(_create_element(cell, "is")).appendChild(_create_element(cell, "t"))
    value.appendChild(document.createTextNode(text))
    for settings in _find_all(workbook, "calcPr"):  # formulas may count the answers
        settings.setAttribute("fullCalcOnLoad", "1")
    parts[part_name], parts[_WORKBOOK_PART] = document.toxml("utf-8"), workbook.toxml("utf-8")
    return _pack_parts(parts)


def _get_part_name(workbook: Any, relations: Any, sheet_name: str) -> str:
    sheet = next(s for s in _find_all(workbook, "sheet") if s.getAttribute("name") == sheet_name)
    relation_id = next(value for (_, name), value in sheet.attributes.itemsNS() if name == "id")
    targets = {r.getAttribute("Id"): r for r in _find_all(relations, "Relationship")}
    target: str = targets[relation_id].getAttribute("Target")
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _get_row(document: Any, row: int) -> Any:
    elements, number = {}, 0
    for element in _find_all(_find_all(document, "sheetData")[0], "row"):
        number = int(element.getAttribute("r") or number + 1)  # the reference is optional
        elements[number] = element
    return elements[row]


def _get_cell(row_element: Any, row: int, column: int) -> Any:
    """Return the element of a cell, inserting it in column order if it is empty."""
    elements, number = {}, 0
    for element in _find_all(row_element, "c"):
        reference = element.getAttribute("r")
        number = coordinate_to_tuple(reference)[1] if reference else number + 1
        element.setAttribute("r", f"{get_column_letter(number)}{row}")
        elements[number] = element
    if column not in elements:
        following = next((element for n, element in elements.items() if n > column), None)
        elements[column] = row_element.insertBefore(_create_element(row_element, "c"), following)
        elements[column].setAttribute("r", f"{get_column_letter(column)}{row}")
    return elements[column]


def _find_all(node: Any, name: str) -> list[Any]:
    return list(node.getElementsByTagNameNS("*", name))


def _create_element(relative: Any, name: str) -> Any:
    """Create an element in the namespace of the element `relative`."""
    qualified_name = f"{relative.prefix}:{name}" if relative.prefix else name
    return relative.ownerDocument.createElementNS(relative.namespaceURI, qualified_name)


def _unpack_parts(data: bytes) -> dict[str, bytes]:
    with ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _pack_parts(parts: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in parts.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return buffer.getvalue()
