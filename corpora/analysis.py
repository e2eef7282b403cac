"""The column of token analyses: UPOS, features, relation and the signed offset to the head.

The four fields are separated by tabs. The offset is 0 for a token without a head, and the whole
value is "" for a token without an analysis.
"""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from satzbau.core.arrays import Ints, encode_rows
from satzbau.core.corpora.column import Column

_HEAD_OFFSET = 3


class AnalysisField(IntEnum):
    """The indices of the text fields."""

    UPOS, FEATURES, RELATION = range(3)


def get_analysis_field(analysis: Column, index: AnalysisField) -> Column:
    """Return the field `index` of each token of `analysis`."""
    return analysis.map(lambda value: value and value.split("\t")[index])


def get_head_offsets(analysis: Column) -> Ints:
    """Return the offset from each token of `analysis` to its head; shape (tokens,)."""
    offsets = [int(value.split("\t")[_HEAD_OFFSET]) if value else 0 for value in analysis.values]
    return np.array(offsets, np.intp)[analysis.codes]


def join_analysis_fields(columns: Sequence[Column], head_offsets: Ints) -> Column:
    """Build the analyses from the `columns` UPOS, features and relation, and the `head_offsets`."""
    keys: list[NDArray[np.integer]] = [*(column.codes for column in columns), head_offsets]
    codes, first_rows = encode_rows([key.astype(np.uint64) for key in keys])
    values = [column.take(first_rows).get_slice(0, len(first_rows)) for column in columns]
    rows = zip(*values, map(str, head_offsets[first_rows].tolist()), strict=True)
    return Column.from_strings("\t".join(row) if row[0] else "" for row in rows).take(codes)


def take_analyses(analysis: Column, tokens: Ints) -> Column:
    """Select `tokens` and update their head offsets. A token whose head is removed has none."""
    new_index = np.full(len(analysis), -1)
    new_index[tokens[::-1]] = np.arange(len(tokens))[::-1]
    offsets = get_head_offsets(analysis)[tokens]
    heads = new_index[tokens + offsets]
    new_offsets = np.where((heads >= 0) & (offsets != 0), heads - np.arange(len(tokens)), 0)
    selected = analysis.take(tokens)
    if not (is_changed := new_offsets != offsets).any():
        return selected
    changed = selected.take(is_changed).drop_unused_values()
    fields = [get_analysis_field(changed, index) for index in AnalysisField]
    return selected.overwrite(is_changed, join_analysis_fields(fields, new_offsets[is_changed]))
