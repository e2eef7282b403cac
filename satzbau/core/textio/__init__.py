"""Decoding, atomic writing, CSV and text formatting."""

lazy from satzbau.core.textio.checksum import (
    append_checksum,
    fill_checksum,
    format_checksum_marker,
    get_unedited_kind,
)
lazy from satzbau.core.textio.decoding import decode, read_text, translate_read_errors
lazy from satzbau.core.textio.delimited import (
    Cell,
    escape_csv_cell,
    format_csv,
    iter_csv_rows,
    iter_header_candidates,
    normalise_heading,
)
lazy from satzbau.core.textio.formatting import (
    ParseCount,
    escape_json_controls,
    format_count,
    format_location,
    format_parse_count,
    format_tagged_tokens,
    format_truncation_note,
    get_common_directory,
    join_names,
    replace_control_characters,
    to_parse_count,
)
lazy from satzbau.core.textio.workbook import Worksheet, load_workbook, read_worksheets
lazy from satzbau.core.textio.writing import (
    check_output_is_not_input,
    check_writable,
    write_atomically,
    write_text,
)

__all__ = [
    "Cell",
    "ParseCount",
    "Worksheet",
    "append_checksum",
    "check_output_is_not_input",
    "check_writable",
    "decode",
    "escape_csv_cell",
    "escape_json_controls",
    "fill_checksum",
    "format_checksum_marker",
    "format_count",
    "format_csv",
    "format_location",
    "format_parse_count",
    "format_tagged_tokens",
    "format_truncation_note",
    "get_common_directory",
    "get_unedited_kind",
    "iter_csv_rows",
    "iter_header_candidates",
    "join_names",
    "load_workbook",
    "normalise_heading",
    "read_text",
    "read_worksheets",
    "replace_control_characters",
    "to_parse_count",
    "translate_read_errors",
    "write_atomically",
    "write_text",
]
