"""Joining the rows of a table that has one token per row, such as childes-db's token table."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from satzbau.core.corpora.corpus import Column
from satzbau.core.corpora.reading import Document
from satzbau.core.corpora.table_columns import Table


def is_token_table(table: Table) -> bool:
    """Return whether the tokens are numbered, or consecutive single words share an utterance ID."""
    text, ids = table.columns["text"], table.columns["utterance_id"]
    if any(table.columns["token_order"].values):
        return True
    has_single_words = not any(" " in value for value in text.values)
    return has_single_words and all(ids.values) and bool((np.diff(ids.codes) == 0).any())


def join_tokens(table: Table, document: Document) -> tuple[Table, NDArray[np.bool_]]:
    """Return one row per utterance, and a mask of those whose token numbers have gaps."""
    columns, numbers = table.columns, _parse_token_numbers(table, document)
    if numbers is not None and not any(columns["utterance_id"].values):
        utterance_ids = np.cumsum(np.diff(numbers, prepend=np.inf) <= 0)
    else:
        utterance_ids = columns["utterance_id"].codes.astype(np.int64)
    keys = np.stack([columns["transcript"].codes, utterance_ids], axis=1)
    _, first_rows, inverse = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    first_row = first_rows[inverse]
    order = np.lexsort((first_row,) if numbers is None else (numbers, first_row))
    offsets = np.append(np.flatnonzero(np.diff(first_row[order], prepend=-1)), len(order))
    starts = order[offsets[:-1]]

    # As in CHAT's `is [: ist]`, the replacement is the word.
    tokens = columns["replacement"].fill_empty(columns["text"]).take(order).get_slice(0, len(order))
    joined = {key: column.take(starts) for key, column in columns.items()}
    joined["text"] = Column.from_strings(" ".join(tokens[a:b]) for a, b in pairwise(offsets))
    has_gaps = np.zeros(len(starts), bool)
    if numbers is not None:
        positions = np.arange(len(order)) - np.repeat(offsets[:-1], np.diff(offsets))
        is_misnumbered = numbers[order] != positions + min(numbers.min(), 1)
        has_gaps = np.logical_or.reduceat(is_misnumbered, offsets[:-1])
    return Table(table.lines[starts], joined), has_gaps


def _parse_token_numbers(table: Table, document: Document) -> NDArray[np.intp] | None:
    column = table.columns["token_order"].map(lambda value: value.removesuffix(".0"))
    if not any(column.values):
        return None
    if (invalid := np.flatnonzero(~column.mask(lambda v: v.isdecimal() and len(v) < 10))).size:
        cause = f"token_order must be an integer, got {column[invalid[0]]!r}"
        remedy, line = "Number the tokens of each utterance from 1.", int(table.lines[invalid[0]])
        raise document.make_error(cause, remedy, "invalid-token-order", line=line)
    return np.array(list(map(int, column.values)), np.intp)[column.codes]
