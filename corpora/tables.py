"""The readers for tables with a text column, such as childes-db exports."""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from satzbau.core.corpora import table_columns
from satzbau.core.corpora.chat_codes import strip_chat_codes
from satzbau.core.corpora.corpus import Column
from satzbau.core.corpora.metadata import format_child, normalise_language, parse_age
from satzbau.core.corpora.reading import Document, ReadResult
from satzbau.core.corpora.roles import normalise_role
from satzbau.core.corpora.table_columns import Table, has_table_header
from satzbau.core.corpora.token_tables import is_token_table, join_tokens
from satzbau.core.corpora.tokeniser import tokenise_transcript
from satzbau.core.textio import (
    Worksheet,
    format_count,
    join_names,
    normalise_heading,
    read_worksheets,
)

__all__ = ["has_table_header", "read_table", "read_worksheet"]

_TERMINATOR_BY_TYPE = {
    "declarative": ".",
    "question": "?",
    "imperative": "!",
    "imperative_emphatic": "!",
    "trail_off": "+...",
    "trail_off_question": "+..?",
    "question_exclamation": "+!?",
    "interruption": "+/.",
    "interruption_question": "+/?",
    "self_interruption": "+//.",
    "self_interruption_question": "+//?",
    "quotation_next_line": '+"/.',
    "quotation_precedes": '+".',
    "broken_for_coding": "+.",
}
_DATE_OR_TIME = re.compile(r"\d[-:/]\d|\d\.\d+\.\d|\d[-. ]+[A-Z][a-zä]{2}|[a-z][- ]\d")
_LABEL = re.compile(r"\*?(\w[\w ]{0,20}):\s")
_MAX_AGE_MONTHS = 18 * 12
_DAYS_PER_MONTH = 365.2425 / 12


def read_table(document: Document) -> ReadResult:
    """Read a CSV, TSV or .xlsx file."""
    if document.extension == ".xlsx":
        return _read_workbook(document)
    return _build_corpus(table_columns.read_csv_table(document), document)


def read_worksheet(sheet: Worksheet, document: Document) -> ReadResult:
    """Read rows of cells that are already split, such as those of a pandas frame."""
    if (table := table_columns.read_worksheet_table(sheet, document)) is None:
        raise table_columns.make_missing_column_error(document)
    return _build_corpus(table, document)


def _read_workbook(document: Document) -> ReadResult:
    """Read the visible worksheets of an .xlsx file that have a text column."""
    with document.open() as stream:
        sheets = [sheet for sheet in read_worksheets(stream.read(), document.path) if sheet.rows]
    parts = {}
    for sheet in sheets:
        suffix = f"/{sheet.name}" if len(sheets) > 1 else ""
        member = replace(document, name=document.name + suffix, path=document.path + suffix)
        if sheet.is_visible and (table := table_columns.read_worksheet_table(sheet, member)):
            parts[sheet.name] = _build_corpus(table, member)
    if not parts:
        raise table_columns.make_missing_column_error(document)
    result = ReadResult.concatenate(list(parts.values()))
    if len(sheets) == 1:
        return result
    note = f"{document.name}: read {format_count(len(parts), 'sheet')}: {join_names(list(parts))}."
    if skipped := [sheet.name for sheet in sheets if sheet.name not in parts]:
        note += f" Hidden or without a text column, and not read: {join_names(skipped)}."
    return replace(result, notes=(note, *result.notes))


def _build_corpus(table: Table, document: Document) -> ReadResult:
    """Build the utterances of `table`, converting ages in days to months."""
    notes, has_gaps = [], np.zeros(len(table.lines), bool)
    if is_token_table(table):
        table, has_gaps = join_tokens(table, document)
    if has_gaps.any():
        notes.append(
            f"{document.name}: token_order has gaps or duplicates in "
            f"{format_count(int(has_gaps.sum()), 'utterance')}, which count as unintelligible."
        )
    cells, age = table.columns, _parse_ages(table, document)
    if not np.isnan(age).all() and np.nanmedian(age) > _MAX_AGE_MONTHS:
        age /= _DAYS_PER_MONTH
        notes.append(f"{document.name}: the ages are too high for months, and were read as days.")
    labels, spoken = _split_speaker_labels(cells["text"])
    speaker = cells["speaker"].fill_empty(labels)
    speaker = speaker.map(lambda code: code.upper() if len(code) == 3 else code)
    result = tokenise_transcript(
        strip_chat_codes(spoken),
        text=cells["text"],
        speaker=speaker,
        role=_get_roles(cells["role"], speaker),
        language=cells["language"].map(normalise_language),
        file=Column.from_constant(document.name, len(speaker)),
        transcript=cells["transcript"],
        child=cells["corpus"].combine(cells["child"], format_child),
        line=table.lines,
        age=age,
    )
    by_type = cells["type"].map(lambda name: _TERMINATOR_BY_TYPE.get(normalise_heading(name), ""))
    corpus = replace(result.corpus, terminator=result.corpus.terminator.fill_empty(by_type))
    unintelligible = result.unintelligible | has_gaps
    return replace(result, corpus=corpus, unintelligible=unintelligible, notes=tuple(notes))


def _split_speaker_labels(text: Column) -> tuple[Column, Column]:
    """Split cells such as `MOT: komm her` if at least half have a label and one is a role."""
    labels = text.map(lambda cell: match[1] if (match := _LABEL.match(cell)) else "")
    has_role = any(normalise_role("", label) for label in labels.values)
    if not has_role or 2 * labels.mask(bool).sum() < len(text):
        return Column.from_constant("", len(text)), text
    return labels, text.map(lambda cell: cell.partition(":")[2] if _LABEL.match(cell) else cell)


def _get_roles(role: Column, speaker: Column) -> Column:
    """Return CHAT roles. If other rows have a role or speaker, a row with neither is `Unknown`."""
    roles = role.map(normalise_role).fill_empty(speaker.map(lambda code: normalise_role("", code)))
    is_blank = ~roles.mask(bool) & ~speaker.mask(bool)
    if is_blank.all():
        return roles
    return roles.overwrite(is_blank, Column.from_constant("Unknown", int(is_blank.sum())))


def _parse_ages(table: Table, document: Document) -> NDArray[np.float64]:
    cells = table.columns["age"].drop_unused_values()
    ages = list(map(parse_age, cells.values))
    if None in ages:
        row = np.argmax(cells.codes == ages.index(None))
        cause, remedy = f"{cells[row]} is not an age", "Give months, as in 27.5, or 2;03.15."
        if _DATE_OR_TIME.search(cells[row]):
            remedy += " If a spreadsheet made a date or time of it, format the column as Text."
        raise document.make_error(cause, remedy, "invalid-age", line=int(table.lines[row]))
    return np.array(ages, float)[cells.codes]
