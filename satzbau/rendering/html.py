"""Render blocks as HTML, for Jupyter and the report. Every text is escaped."""

import math
import os
import re
import zlib
from collections.abc import Iterable
from functools import cache
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
lazy from matplotlib.axes import Axes
lazy from matplotlib.ticker import FuncFormatter

from satzbau.core.textio import replace_control_characters
from satzbau.rendering.blocks import Block, Plot, Table, Verbatim
from satzbau.rendering.plots import render_plot

_CHARACTERS_PER_INCH = 6
_TAG = re.compile(r"<[^>]*>")
_ID_CONTEXT = re.compile(r' id="|href="#|url\(#')


@cache
def get_environment() -> Environment:
    """Return the Jinja environment for this package's templates."""
    jinja = Environment(
        loader=PackageLoader("satzbau.rendering"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_sanitise_value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters |= {
        "svg": _render_svg,
        "groups": _list_groups,
        "kind": lambda b: type(b).__name__,
    }
    return jinja


def render_fragment(blocks: Iterable[Block], notes: Iterable[str] = ()) -> str:
    """Render `blocks` and `notes` as an HTML fragment for Jupyter."""
    return get_environment().get_template("fragment.html").render(blocks=blocks, notes=notes)


def remove_directories(html: str, paths: Iterable[Path]) -> str:
    """Remove the directories of `paths` from the start of each absolute path in `html`.

    Only known directories are removed, since a pattern for any path would match corpus text.
    """
    forms = {form for path in paths for form in (path, path.absolute(), path.resolve())}
    parents = {parent for form in forms if form.is_absolute() for parent in form.parents}
    names = {f"{parent}{os.sep}" for parent in parents if parent.name}
    prefixes = {re.escape(escape(replace_control_characters(name))) for name in names}
    alternatives = "|".join(sorted(prefixes, key=len, reverse=True))
    return re.sub(rf"(?<![\w<.])(?:{alternatives})", "", html) if prefixes else html


def _sanitise_value(value: object) -> object:
    """Replace control characters in text, since they are invalid in HTML."""
    is_text = isinstance(value, str) and not isinstance(value, Markup)
    return replace_control_characters(str(value)) if is_text else value


def _render_svg(block: Plot | Verbatim, max_inches: float = math.inf) -> Markup:
    """Return inline SVG. It is safe markup, because XML libraries wrote and escaped it."""
    if isinstance(block, Plot):
        document = _render_inline_plot(block, min(block.size[0], max_inches))
    else:
        document = block.svg() if block.svg else "<svg/>"
    return Markup(_prefix_ids(document[document.index("<svg") :], block))


def _render_inline_plot(plot: Plot, inches: float) -> str:
    """Render SVG that is `inches` wide, with long labels truncated and without the title."""

    def truncate_label(name: str) -> str:
        half = int(inches * _CHARACTERS_PER_INCH) // 2
        label = name if len(name) <= 2 * half else f"{name[:half]}…{name[-half:]}"
        return replace_control_characters(label)

    def draw_plot(axes: Axes) -> None:
        plot.draw(axes)
        if isinstance(formatter := axes.yaxis.get_major_formatter(), FuncFormatter):
            axes.yaxis.set_major_formatter(lambda *tick: truncate_label(formatter(*tick)))
        for legend in filter(None, [axes.get_legend(), *axes.figure.legends]):
            for label in legend.get_texts():
                label.set_text(truncate_label(label.get_text()))

    return render_plot(Plot(plot.key, "", draw_plot, (inches, plot.size[1])), "svg").decode()


def _prefix_ids(svg: str, block: Plot | Verbatim) -> str:
    """Prefix the element IDs with a hash, so that they are unique within a page."""
    title = block.title if isinstance(block, Plot) else ""
    prefix = f"s{zlib.crc32((title + svg).encode()):08x}-"
    return _TAG.sub(lambda tag: _ID_CONTEXT.sub(rf"\g<0>{prefix}", tag[0]), svg)


def _list_groups(table: Table) -> list[tuple[str, int]]:
    """Return (group heading, column count) pairs, or `[]` if no column has a group."""
    groups = [(name, len(list(run))) for name, run in groupby(f.group for f in table.fields)]
    return groups if any(name for name, _ in groups) else []
