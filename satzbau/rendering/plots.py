"""Render plots with colour-blind-safe colours and markers."""

import io
import warnings
from pathlib import Path
from typing import Any

lazy import matplotlib
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure
lazy from matplotlib.rcsetup import cycler

from satzbau.core import InputError
from satzbau.core.textio import append_checksum, write_atomically
from satzbau.rendering.blocks import Plot

# Okabe and Ito's palette.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#777777")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*", "<", ">")

# Without a date, the same plot gives the same file.
_METADATA: dict[str, dict[str, None]] = {
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "pdf": {"CreationDate": None},
    "png": {},
}


def get_plot_format(path: Path) -> str:
    """Return `svg`, `pdf` or `png` according to the extension of `path`."""
    extension = path.suffix.lower().removeprefix(".")
    if extension not in _METADATA:
        cause = "the extension of a plot file must be .svg, .pdf or .png"
        raise InputError(cause, code="unsupported-format", path=path)
    return extension


def add_legend_below(axes: Axes, names: list[str]) -> None:
    """Label the first lines of `axes` with `names`, which may begin with an underscore."""
    width = 12 * axes.figure.bbox.width / axes.figure.dpi
    columns = max(1, int(width / (max(map(len, names)) + 7)))
    axes.figure.legend(axes.lines[: len(names)], names, loc="outside lower center", ncols=columns)


def render_plot(plot: Plot, file_format: str) -> bytes:
    """Return the file content of `plot` in `file_format`."""
    style: Any = {
        "axes.prop_cycle": cycler(color=COLOURS),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlesize": 11,
        "font.size": 9.5,
        "legend.frameon": False,
        "pdf.fonttype": 42,
        "svg.fonttype": "none",
        "svg.hashsalt": plot.key,
        "text.parse_math": False,  # $. and $, are tags
    }
    buffer = io.BytesIO()
    with matplotlib.rc_context(style), warnings.catch_warnings():
        if file_format == "svg":  # The viewer renders the text with its own fonts.
            warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure(figsize=plot.size, layout="constrained")
        axes = figure.add_subplot()
        axes.set_title(plot.title, loc="left")
        plot.draw(axes)
        figure.savefig(buffer, format=file_format, dpi=200, metadata=_METADATA[file_format])
    return buffer.getvalue()


def encode_plot_file(plot: Plot, path: Path) -> bytes:
    """Return the content of the file `path`, with a checksum after the end of the image."""
    file_format = get_plot_format(path)
    comment = "<!-- {} -->" if file_format == "svg" else "% {}"
    return append_checksum(render_plot(plot, file_format), "plot", comment)


def save_plot(plot: Plot, path: Path) -> None:
    """Write `plot` to `path` atomically."""
    content = encode_plot_file(plot, path)
    with write_atomically(path) as temporary_path:
        temporary_path.write_bytes(content)
