"""Render tables as LaTeX, with all text escaped."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

from satzbau.core.textio import replace_control_characters
from satzbau.rendering.blocks import Field, Table
from satzbau.rendering.page_layout import Line, Panel, arrange_columns, wrap_text

_MAX_LINE_COUNT = 38
"""The height of one `tabular`, which leaves room for a caption on a page of 44 lines."""
_ROW_SPACE_LINES = 0.25
_SUPERSCRIPTS = dict(zip("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹", strict=True))
_EXPONENT = re.compile(r"(?<=\d)e\+?(-?)0*(\d+)$")
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # else an argument of \\ or \midrule
    | {superscript: f"$^{{{character}}}$" for character, superscript in _SUPERSCRIPTS.items()}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "–": "--",
        "−": "$-$",
        "×": r"$\times$",
        "∞": r"$\infty$",
        "ε": r"$\varepsilon$",
        "κ": r"$\kappa$",
        "Δ": r"$\Delta$",
        "≥": r"$\geq$",
        "≤": r"$\leq$",
        "′": "$'$",
        "∅": r"$\emptyset$",
        "→": r"$\rightarrow$",
        "\n": " ",
        "\N{REPLACEMENT CHARACTER}": r"{\fboxsep=0pt\fbox{?}}",  # LuaTeX rejects the character.
    }
)
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=[!?`])(?=`)|(?<=')(?=')|(?<=,)(?=,)")
"""Matches between two characters that TeX would combine into a ligature."""
_LINE_ENDS = {"": r"\allowbreak{}", " ": " ", "\n": r"\newline "}
_UNCOMMON_CHARACTER = re.compile(r"[^\0-\x7fÄÖÜäöüßàáâçèéêñòóôùúû…]")
_FALLBACK_DEFINITION = r"""% pdfLaTeX prints a boxed ? for a character that it lacks.
\edef\current{\encodingdefault}\def\basic{OT1}\ifx\current\basic\fontencoding{T1}\selectfont\fi
\def\fallback#1#2{\ifcsname u8:\detokenize{#1}\endcsname\else
  \expandafter\def\csname u8:\detokenize{#1}\endcsname{{\fboxsep=0pt\fbox{?}}%
  \PackageWarning{satzbau}{U+#2 needs LuaLaTeX or XeLaTeX and a font that has it}}\fi}%"""


def escape_text(text: str) -> str:
    """Escape `text` so that LaTeX typesets it literally."""
    parts = _LIGATURE.split(replace_control_characters(text))
    return "{}".join(part.translate(_ESCAPES) for part in parts)


def render_tabular(table: Table) -> str:
    """Return `table` as `tabular` environments that each fit a page. They need only booktabs."""
    fields = [
        f._replace(header=_clean_text(f.header), group=_clean_text(f.group)) for f in table.fields
    ]
    rows = [list(map(_typeset_cell, fields, row, strict=True)) for row in table.format_rows()]
    size, panels = arrange_columns(fields, rows)
    body = "\\par\\medskip\n".join(part for panel in panels for part in _iter_tabulars(panel))
    comments = replace_control_characters(f"{table.title or table.key}\n{table.note}").splitlines()
    lines = [f"% {comment}".replace("\N{REPLACEMENT CHARACTER}", "?") for comment in comments]
    size_command = f"\\{size}" if size else ""
    lines.append(rf"\begingroup{size_command}\frenchspacing")
    if characters := sorted(set(_UNCOMMON_CHARACTER.findall(body))):
        lines.append(_FALLBACK_DEFINITION)
        lines += [rf"\fallback{{{c}}}{{{ord(c):04X}}}%" for c in characters]
    return "\n".join([*lines, rf"{body}\par\endgroup\medskip", ""])


def _clean_text(text: str) -> str:
    """Compose accents, drop empty lines, and reduce other whitespace to single spaces."""
    lines = unicodedata.normalize("NFC", replace_control_characters(text)).split("\n")
    return "\n".join(" ".join(words) for line in lines if (words := line.split()))


def _typeset_cell(field: Field, cell: str) -> str:
    """Use a minus sign and a power of ten in a number, and an arrow in a rule."""
    if field.format:
        superscripts = str.maketrans(_SUPERSCRIPTS)
        cell = _EXPONENT.sub(lambda m: f"×10{(m[1] + m[2]).translate(superscripts)}", cell)
        cell = cell.replace("-", "−")
    elif field.header == "rule":
        cell = cell.replace(" -> ", " → ")
    return _clean_text(cell)


def _iter_tabulars(panel: Panel) -> Iterator[str]:
    """Yield one `tabular` for each page of `panel`, each with the header."""
    cells = [[wrap_text(cell, width) for cell in column.cells] for column, width in panel.columns]
    is_wrapped = [any(len(lines) > 1 for lines in column) for column in cells]
    specification = "".join(
        f"p{{{width:.2f}em}}" if wraps else "r" if column.field.format else "l"
        for (column, width), wraps in zip(panel.columns, is_wrapped, strict=True)
    )
    # \raggedright redefines \\ in its cell.
    row_end = r" \tabularnewline" if is_wrapped[-1] else r" \\"
    separator = "\n\\addlinespace[0.3em]\n" if any(is_wrapped) else "\n"
    row_space = _ROW_SPACE_LINES if any(is_wrapped) else 0
    header = _render_header(panel)
    max_height = max(_MAX_LINE_COUNT - len(header), _MAX_LINE_COUNT // 4)
    pages: list[list[str]] = [[]]
    page_height = 0.0
    for row in zip(*cells, strict=True):
        row_height = max(map(len, row))
        for start in range(0, row_height, max_height):  # A row can be higher than a page.
            height = min(row_height - start, max_height)
            if pages[-1] and page_height + height > max_height:
                pages.append([])
                page_height = 0
            page_height += height + row_space
            texts = (
                ("\\raggedright " if wraps else "") + _join_lines(lines[start : start + height])
                for lines, wraps in zip(row, is_wrapped, strict=True)
            )
            pages[-1].append(" & ".join(texts) + row_end)
    for page in pages:
        begin = rf"\tabcolsep={panel.gap / 2:.3f}em\noindent"
        begin += rf"\begin{{tabular}}{{@{{}}{specification}@{{}}}}"
        body = [separator.join(page)] if page else []
        yield "\n".join(
            [begin, r"\toprule", *header, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"]
        )


def _join_lines(lines: Sequence[Line]) -> str:
    """Return the source of a cell. TeX may break it elsewhere, if the font is narrower."""
    parts = [part for text, end in lines for part in (escape_text(text), _LINE_ENDS[end])]
    return "".join(parts[:-1])


def _render_header(panel: Panel) -> list[str]:
    """Return the source lines of the group headings and the column headers."""
    headings, spans, rules = [], list[int](), ""
    for group, members in groupby(panel.columns, lambda item: item[0].field.group):
        widths = [width for _, width in members]
        headings.append(wrap_text(group, sum(widths) + panel.gap * (len(widths) - 1)))
        first, last = sum(spans) + 1, sum(spans) + len(widths)
        trim = ("l" if first > 1 else "") + ("r" if last < len(panel.columns) else "")
        rules += rf"\cmidrule({trim}){{{first}-{last}}}" if group else ""
        spans.append(len(widths))
    source = []
    if rules:
        alignments = ["c"] * len(spans)
        alignments[0] = f"@{{}}{alignments[0]}"
        alignments[-1] += "@{}"
        for row in _align_bottom(headings):
            cells = [
                rf"\multicolumn{{{span}}}{{{alignment}}}{{{text}}}"
                for span, alignment, text in zip(spans, alignments, row, strict=True)
            ]
            source.append(" & ".join(cells) + r" \\")
        source.append(rules)
    headers = [wrap_text(column.field.header, width) for column, width in panel.columns]
    return source + [" & ".join(row) + r" \\" for row in _align_bottom(headers)]


def _align_bottom(cells: Sequence[Sequence[Line]]) -> list[tuple[str, ...]]:
    """Return rows of escaped text, in which the last lines of all `cells` share the last row."""
    columns = ([escape_text(line.text) for line in reversed(lines)] for lines in cells)
    return list(zip_longest(*columns, fillvalue=""))[::-1]
