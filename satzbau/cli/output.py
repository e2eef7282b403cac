"""Print results and notes, and save plots.

All text leaves through `print_text`, `print_message` or `print_blocks`, which remove control
characters, since a corpus, a grammar or a file name may contain escape sequences.
"""

import json
import os
import stat
import sys
from pathlib import Path

import click
lazy from rich.console import Console

from satzbau.core import InputError, check_choice
lazy from satzbau.commands.output_files import check_output
lazy from satzbau.core.textio import escape_json_controls, replace_control_characters
lazy from satzbau.rendering import Result
lazy from satzbau.rendering.plots import encode_plot_file, get_plot_format
lazy from satzbau.rendering.terminal import print_blocks


def print_text(text: str) -> None:
    """Write `text` to standard output, without control characters."""
    sys.stdout.write(replace_control_characters(text))


def print_message(message: str) -> None:
    """Write the line `message` to standard error, without control characters."""
    click.echo(replace_control_characters(message), err=True)


def print_result(result: Result, output_format: str = "text", table: str | None = None) -> None:
    """Print `result`, or only its `table`, to standard output, and its notes to standard error."""
    if output_format == "json":
        text = json.dumps(result.to_dict(), ensure_ascii=False, allow_nan=False)
        print_text(f"{escape_json_controls(text)}\n")
    elif output_format == "text" and not table:
        print_blocks(result.iter_blocks())
    else:
        _print_tables(result, output_format, table)
    print_notes(result)


def print_notes(result: Result) -> None:
    """Flush standard output, then print the notes of `result` to standard error."""
    sys.stdout.flush()
    for note in getattr(result, "notes", ()):
        print_message(f"Note: {note}")


def _print_tables(result: Result, output_format: str, name: str | None) -> None:
    tables = result.tables
    if not tables or (name and name not in tables):  # The data decides; keep what was computed.
        print_blocks(result.iter_blocks(), Console(stderr=True))
    if not tables:
        raise InputError("this result has no table", "Omit --format and --table.", code="no-table")
    if name:
        check_choice("table", name, tables)
    selected = [tables[name]] if name else list(tables.values())
    if output_format == "csv":
        print_text(("\N{BYTE ORDER MARK}" if _is_output_new_file() else "") + selected[0].to_csv())
    elif output_format == "latex":
        print_text("\n".join(table.to_latex() for table in selected))
    else:
        print_blocks(selected)


def _is_output_new_file() -> bool:
    """Return whether standard output is an empty file. Excel needs a byte-order mark in one."""
    try:
        status = os.fstat(sys.stdout.fileno())
    except OSError, ValueError:
        return False
    return stat.S_ISREG(status.st_mode) and not status.st_size


def check_plot_files(path: Path, names: list[str], *, force: bool) -> None:
    """Raise InputError unless `save_plots` can write any of the plots `names`."""
    get_plot_format(path)
    for plot_path in (path, *(_get_plot_path(path, name) for name in names if names[1:])):
        check_output(plot_path, "plot", (), force=force)


def save_plots(result: Result, path: Path, *, force: bool) -> list[Path]:
    """Save a single plot to `path`, and each of several with its key appended; return the paths."""
    if not (plots := result.plots):
        raise InputError("this result has no plot", "Omit --plot.", code="no-plot")
    paths = [path if len(plots) == 1 else _get_plot_path(path, key) for key in plots]
    for plot, plot_path in zip(plots.values(), paths, strict=True):
        output = check_output(plot_path, "plot", (), force=force)
        output.write_bytes(encode_plot_file(plot, plot_path))
    return paths


def _get_plot_path(path: Path, name: str) -> Path:
    return path.with_stem(f"{path.stem}-{name}")
