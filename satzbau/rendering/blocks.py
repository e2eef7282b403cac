"""The display elements of a result. All text in a block is plain text, never markup."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path
from typing import Literal, NamedTuple

lazy from matplotlib.axes import Axes

from satzbau.core.frames import DataFrame, build_frame
from satzbau.core.textio import Cell
lazy from satzbau.core.textio import format_csv
lazy from satzbau.rendering.latex import render_tabular
lazy from satzbau.rendering.plots import save_plot

# A dataclass evaluates its annotations, which would import matplotlib without this lazy alias.
type DrawFunction = Callable[[Axes], None]


class Field(NamedTuple):
    """A table's column. One with a `format`, such as `,d` or `.1%`, holds numbers."""

    header: str
    format: str = ""
    group: str = ""
    """A heading that neighbouring columns share."""

    @property
    def full_header(self) -> str:
        return f"{self.group} {self.header}".strip()

    def format_cell(self, cell: Cell) -> str:
        """Format `cell` for display; None and NaN become a dash."""
        if cell is None or (isinstance(cell, float) and math.isnan(cell)):
            return "–"
        if isinstance(cell, float) and math.isinf(cell):
            return "∞" if cell > 0 else "-∞"
        return format(cell, self.format) if isinstance(cell, Real) else str(cell)


@dataclass(frozen=True)
class Table:
    """A table of unformatted cells. `key` is its name for `--table`."""

    key: str
    title: str
    fields: Sequence[Field]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    plain: Table | None = None
    """The same data with one plain value per cell, if `rows` mark, merge or pool values."""

    def with_plain(self, fields: Sequence[Field], rows: Sequence[Sequence[Cell]]) -> Table:
        """Return a copy whose `plain` table has `fields` and `rows`."""
        return replace(self, plain=Table(self.key, self.title, fields, rows))

    def format_rows(self) -> list[list[str]]:
        """Return the rows with each cell formatted by its field."""
        return [
            [field.format_cell(cell) for field, cell in zip(self.fields, row, strict=True)]
            for row in self.rows
        ]

    def to_csv(self) -> str:
        """Return CSV with numbers at full precision and spreadsheet formulas escaped."""
        table = self.plain or self
        return format_csv([[field.full_header for field in table.fields], *table.rows])

    def to_pandas(self) -> DataFrame:
        """Return a frame with the columns of `to_csv`. Text is not escaped."""
        table = self.plain or self
        return build_frame(table.rows, [field.full_header for field in table.fields])

    def to_latex(self) -> str:
        """Return LaTeX for the package booktabs, wrapped and split to fit A4 at 11 pt."""
        return render_tabular(self)


@dataclass(frozen=True)
class Text:
    """A paragraph."""

    text: str
    tone: Literal["plain", "heading", "strong", "quiet", "good", "bad"] = "plain"


@dataclass(frozen=True)
class Verbatim:
    """Lines that are never wrapped. HTML shows the result of `svg` instead, if it is set."""

    text: str
    svg: Callable[[], str] | None = None


@dataclass(frozen=True)
class Plot:
    """A figure that is drawn on demand."""

    key: str
    title: str
    draw: DrawFunction
    size: tuple[float, float] = (6.4, 3.6)
    """Width and height in inches."""

    def save(self, path: str | Path) -> None:
        """Write SVG, PDF or PNG, depending on the extension of `path`."""
        save_plot(self, Path(path))


type Block = Table | Text | Verbatim | Plot
