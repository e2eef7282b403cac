"""Finding the header of a CSV file or a worksheet, and extracting the columns that it names."""

import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from csv import QUOTE_MINIMAL, QUOTE_NONE
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from satzbau.core import InputError
from satzbau.core.corpora.corpus import Column
from satzbau.core.corpora.reading import Document
from satzbau.core.corpora.roles import get_role_group, normalise_role
from satzbau.core.textio import Worksheet, iter_csv_rows, iter_header_candidates, normalise_heading

type Row = tuple[int, list[str]]

# The accepted headings of each column, in order of precedence.
_HEADINGS = {
    "text": (
        "gloss",
        "text",
        "utterance",
        "sentence",
        "äußerung",
        "äusserung",
        "aeusserung",
        "satz",
    ),
    "speaker": (
        *("speaker_code", "speaker", "participant", "sprecher", "sprecherin", "sprecher_in"),
        *("speaker_name", "speaker_id", "who", "person"),
    ),
    "role": ("speaker_role", "role", "rolle", "sprecherrolle"),
    "age": ("target_child_age", "child_age", "age_months", "age_in_months", "age", "alter"),
    "child": ("target_child_name", "child_name", "target_child", "child"),
    "corpus": ("corpus_name",),
    "language": ("language", "sprache"),
    "type": ("type", "utterance_type"),
    "transcript": (
        *("transcript_id", "transkript_id", "transcript", "transkript", "session_id", "session"),
        *("sitzung", "recording_id", "recording", "aufnahme", "filename", "file_name", "file"),
        "datei",
    ),
    "utterance_id": ("utterance_id", "sentence_id", "sent_id"),
    "token_order": ("token_order",),
    "replacement": ("replacement",),
}
_MISSING_VALUES = ("", "na", "n/a", "#n/a", "#nv", "nan", "null", "none", "-")
_SPREADSHEET_ERROR = re.compile(r"#(?:[A-Z/0]+[!?])")
# Many programs write TSV without quoting; a quotation mark is then literal text.
_LITERAL_QUOTE = re.compile(r'(?:^|\t)"[^"\t]*"[^"\t\n]')
_MAX_TITLE_LINES = 50


class Table(NamedTuple):
    """The line number of each row, and a column for each key of `_HEADINGS`, empty if absent."""

    lines: NDArray[np.int32]
    columns: dict[str, Column]


def has_table_header(lines: Sequence[str], *, is_table_expected: bool) -> bool:
    """Return whether one of `lines` is a header. In a text file, one known heading is too few."""
    for index, delimiter, names in iter_header_candidates(lines):
        is_delimited = index == 0 and all(delimiter in line for line in lines)
        if _score_header(names) >= (1 if is_table_expected or is_delimited else 2):
            return True
    return False


def read_csv_table(document: Document) -> Table:
    """Read a CSV or TSV file. A title may contain a text heading, so the best header is chosen."""
    lines = io.StringIO(document.read_text()).readlines()
    candidates = iter_header_candidates(lines[:_MAX_TITLE_LINES])
    header, delimiter, names = max(
        candidates, key=lambda c: _score_header(c[2]), default=(0, "", [])
    )
    if not _score_header(names):
        raise make_missing_column_error(document, line=1, text=lines[0] if lines else None)
    is_unquoted = delimiter == "\t" and any(map(_LITERAL_QUOTE.search, lines[header + 1 :]))
    dialect = {"delimiter": delimiter, "quoting": QUOTE_NONE if is_unquoted else QUOTE_MINIMAL}

    def iter_rows() -> Iterator[Row]:
        for line, row in iter_csv_rows(lines, header + 1, document.path, **dialect):
            if "".join(row[len(names) :]).strip():
                cause = f"this row has {len(row)} cells, but the header has {len(names)}"
                remedy, text = f"Quote any cell that contains {delimiter!r}.", lines[line - 1]
                raise document.make_error(cause, remedy, "csv-syntax", line=line, text=text)
            yield line, row

    return _extract_columns(names, iter_rows(), document)


def read_worksheet_table(sheet: Worksheet, document: Document) -> Table | None:
    """Return the table in `sheet`, or None if it has no text column."""
    headers = [list(map(normalise_heading, cells)) for _, cells in sheet.rows[:_MAX_TITLE_LINES]]
    names = max(headers, key=_score_header, default=[])
    if not _score_header(names):
        return None
    return _extract_columns(names, sheet.rows[headers.index(names) + 1 :], document)


def make_missing_column_error(document: Document, **location: object) -> InputError:
    remedy = "Give the column of utterances the heading text, gloss, utterance or sentence."
    return document.make_error(
        "this table has no text column", remedy, "missing-column", **location
    )


def _score_header(names: list[str]) -> int:
    """Count the recognised columns in `names`; return 0 if there is no text column."""
    keys = [key for key, headings in _HEADINGS.items() if set(headings) & set(names)]
    return len(keys) if "text" in keys else 0


def _extract_columns(names: list[str], rows: Iterable[Row], document: Document) -> Table:
    """Return the columns of the rows that have a text or a known speaker, unlike a row of sums."""
    indices = {
        key: next(names.index(name) for name in headings if name in names)
        for key, headings in _HEADINGS.items()
        if set(headings) & set(names)
    }
    rows = (
        (line, cells + [""] * (len(names) - len(cells)))
        for line, cells in rows
        if not _is_repeated_header(cells, names, indices["text"])
    )
    if "speaker" not in indices and "role" not in indices:
        rows = list(rows)
        indices |= _find_speaker_column(rows, set(range(len(names))) - set(indices.values()))
    labels = [indices[key] for key in ("speaker", "role") if key in indices]
    lines, selected = [], []
    for line, cells in rows:
        if cells[indices["text"]].strip() or any(_is_role(cells[index]) for index in labels):
            lines.append(line)
            selected.append([cells[index] for index in indices.values()])
    columns = dict.fromkeys(_HEADINGS, Column.from_constant("", len(lines)))
    for position, key in enumerate(indices):
        clean = _clean_text if key in ("text", "replacement") else _clean_metadata
        column = columns[key] = Column.from_strings(row[position] for row in selected).map(clean)
        if (errors := np.flatnonzero(column.mask(_SPREADSHEET_ERROR.fullmatch))).size:
            cause = f"the column {names[indices[key]]} has the formula error {column[errors[0]]}"
            remedy = (
                "Recalculate and save the file in a spreadsheet program. If the cell is text that "
                "starts with =, + or -, format it as Text and type it again."
            )
            raise document.make_error(cause, remedy, "formula-error", line=lines[errors[0]])
    return Table(np.array(lines, np.int32), columns)


@cache
def _is_role(label: str) -> bool:
    return bool(label) and get_role_group(label) is not None


def _is_repeated_header(cells: list[str], names: list[str], text_index: int) -> bool:
    if text_index >= len(cells) or len(cells[text_index].strip()) != len(names[text_index]):
        return False
    return list(map(normalise_heading, cells[: len(names)])) == names


def _find_speaker_column(rows: list[Row], unused_indices: set[int]) -> dict[str, int]:
    """Find a column with an unknown heading in which at least half of the labels are roles."""
    for index in sorted(unused_indices):
        labels = Column.from_strings(cells[index] for _, cells in rows[:1000] if cells[index])
        if len(labels) and labels.mask(lambda label: normalise_role("", label) != "").mean() >= 0.5:
            return {"speaker": index}
    return {}


def _clean_text(cell: str) -> str:
    """Collapse whitespace and map R's missing value `NA` to "". Lower-case `na` is a word."""
    return "" if cell in ("NA", "#N/A", "#NV") else " ".join(cell.split())


def _clean_metadata(cell: str) -> str:
    value = " ".join(unicodedata.normalize("NFKC", cell).split())
    return "" if value.lower() in _MISSING_VALUES else value
