"""Render parse trees as text, SVG and LaTeX, without recursion so that any depth works."""

import shutil
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal
lazy from xml.etree.ElementTree import Element, SubElement, tostring

from rich.cells import cell_len
lazy import nltk

from satzbau.core.pcfg import Tree
from satzbau.core.textio import replace_control_characters
from satzbau.rendering.blocks import Verbatim
from satzbau.rendering.latex import escape_text

_SIBLING_SPACING, _MAX_WIDTH = 2, 100
_COLUMN_WIDTH, _ROW_HEIGHT, _LINE_HEIGHT, _FONT_SIZE = 8.4, 30, 17, 13
"""SVG dimensions in pixels."""

type _NltkTree = nltk.Tree
type _NodeKind = Literal["phrase", "terminal", "word"]


@dataclass(frozen=True, eq=False, repr=False)
class ParseTree:
    """A parse with its utterance's words, if it has any. `str` returns bracket notation."""

    tree: Tree
    words: Sequence[str] | None = None

    @property
    def log_probability(self) -> float:
        return self.tree.log_probability

    def __str__(self) -> str:
        return self.tree.to_brackets(self.words)

    def to_dict(self) -> str:
        return str(self)

    def to_text(self, width: int = _MAX_WIDTH) -> str:
        """Draw the tree top-down, or as an outline if it would exceed `width` columns."""
        nodes = _compute_layout(self)
        return _draw_top_down(nodes) if nodes[0].width <= width else _draw_outline(nodes[0])

    def to_svg(self) -> str:
        return render_svg([self])

    def to_latex(self) -> str:
        """Return LaTeX for the package `forest` with its option `linguistics`."""
        parts, stack = [], list[_Node | None](_build_nodes(self)[:1])
        while stack:
            node = stack.pop()
            if node is None:
                parts.append("]")
                continue
            parts.append(f" [{{{escape_text(node.label)}}}")
            stack += [None, *node.children[::-1]]
        return f"\\begin{{forest}}\n{''.join(parts)[1:]}\n\\end{{forest}}"

    def to_nltk(self) -> _NltkTree:
        """Return an `nltk.Tree`. If there are words, they are its leaves, each under its tag."""
        path, words = [nltk.Tree("", [])], iter(self.words or ())
        for item in self.tree.walk():
            if item is None:
                path.pop()
            elif item.terminal:
                path[-1].append(nltk.Tree(item.name, [next(words)]) if self.words else item.name)
            else:
                path[-1].append(phrase := nltk.Tree(item.name, []))
                path.append(phrase)
        return path[0][0]

    def to_block(self) -> Verbatim:
        columns = shutil.get_terminal_size((_MAX_WIDTH, 0)).columns
        return Verbatim(self.to_text(min(columns, _MAX_WIDTH)), self.to_svg)

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_svg_(self) -> str:
        return self.to_svg()


@dataclass(eq=False, repr=False)
class _Node:
    """A node whose subtree spans `width` columns from `left`; its label is at `left + middle`."""

    label: str
    kind: _NodeKind
    row: int
    children: list[_Node] = field(default_factory=list)
    left: int = 0
    middle: int = 0
    width: int = 0

    @property
    def column(self) -> int:
        return self.left + self.middle


def _build_nodes(parse: ParseTree) -> list[_Node]:
    """Return the nodes in preorder, with `row` set to the depth."""
    nodes: list[_Node] = []
    path, words = [_Node("", "phrase", -1)], iter(parse.words or ())

    def add_node(parent: _Node, label: str, kind: _NodeKind) -> _Node:
        label = replace_control_characters(" ".join(label.split()))
        nodes.append(_Node(label, kind, parent.row + 1))
        parent.children.append(nodes[-1])
        return nodes[-1]

    for item in parse.tree.walk():
        if item is None:
            phrase = path.pop()
            if not phrase.children:
                add_node(phrase, "ε", "terminal")
        elif item.terminal:
            terminal = add_node(path[-1], item.name, "terminal")
            if parse.words:
                add_node(terminal, next(words), "word")
        else:
            path.append(add_node(path[-1], item.name, "phrase"))
    return nodes


def _compute_layout(parse: ParseTree) -> list[_Node]:
    """Position the nodes: terminals in one row, each parent centred over its outer children."""
    nodes = _build_nodes(parse)
    bottom = max(node.row for node in nodes if node.kind == "terminal")
    for node in reversed(nodes):
        node.row = {"phrase": node.row, "terminal": bottom, "word": bottom + 1}[node.kind]
        end = -_SIBLING_SPACING
        for child in node.children:
            child.left = end + _SIBLING_SPACING
            end = child.left + child.width
        middle = (node.children[0].column + node.children[-1].column) // 2 if node.children else 0
        size = max(cell_len(node.label), 1)
        overhang = max((size - 1) // 2 - middle, 0)
        for child in node.children:
            child.left += overhang
        node.middle = middle + overhang
        node.width = max(end + overhang, node.middle + size // 2 + 1)
    for node in nodes:
        for child in node.children:
            child.left += node.left
    return nodes


def _draw_top_down(nodes: list[_Node]) -> str:
    """Draw the labels of row r in line 2r, and its branches, if any, in line 2r + 1."""
    lines: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for node in nodes:
        lines[2 * node.row].append((node.column - (cell_len(node.label) - 1) // 2, node.label))
        if len(node.children) > 1:
            lines[2 * node.row + 1].append((node.children[0].column, _draw_branches(node)))
    for node in nodes:
        below = 2 * node.row + 1 + (len(node.children) > 1)
        for child in node.children:
            for line in lines.keys() & range(below, 2 * child.row):
                lines[line].append((child.column, "│"))
    output_lines = []
    for _, segments in sorted(lines.items()):
        text = ""
        for column, segment in sorted(segments):
            text += " " * (column - cell_len(text)) + segment
        output_lines.append(text)
    return "\n".join(output_lines)


def _draw_branches(node: _Node) -> str:
    columns = [child.column for child in node.children]
    inner = (
        "─┬┴┼"[(column in columns) + 2 * (column == node.column)]
        for column in range(columns[0] + 1, columns[-1])
    )
    return f"┌{''.join(inner)}┐"


def _draw_outline(root: _Node) -> str:
    """Draw one line per branching node or leaf, with each unary chain on a single line."""
    lines, stack = [], [(root, "", "")]
    while stack:
        node, branch, indent = stack.pop()
        labels = [node.label]
        while len(node.children) == 1:
            node = node.children[0]
            labels.append(f"{'  ' if node.kind == 'word' else ' ─ '}{node.label}")
        lines.append(branch + "".join(labels))
        for index, child in enumerate(reversed(node.children)):
            first, later = ("├ ", "│ ") if index else ("└ ", "  ")
            stack.append((child, indent + first, indent + later))
    return "\n".join(lines)


def render_svg(trees: Sequence[ParseTree]) -> str:
    """Return one SVG document with `trees` stacked vertically."""
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", fill="currentColor")
    font = {"font-family": "sans-serif", "font-size": str(_FONT_SIZE), "text-anchor": "middle"}
    root.attrib |= font
    branches = SubElement(root, "path", stroke="currentColor", fill="none", opacity="0.6")
    strokes, top, columns = [], 0, 0

    def get_position(node: _Node) -> tuple[int, int]:
        x = (node.column + 2.5) * _COLUMN_WIDTH
        offset = _ROW_HEIGHT - _LINE_HEIGHT if node.kind == "word" else 0
        return round(x), top + _LINE_HEIGHT + _ROW_HEIGHT * node.row - offset

    for nodes in map(_compute_layout, trees):
        for node in nodes:
            x, y = get_position(node)
            label = SubElement(root, "text", x=str(x), y=str(y))
            label.text = "".join(c if c.isprintable() else " " for c in node.label)
            label.attrib |= {"font-style": "italic"} if node.kind == "word" else {}
            for to_x, to_y in map(get_position, node.children if node.kind == "phrase" else ()):
                bend_y = y + _ROW_HEIGHT - _FONT_SIZE
                strokes.append(f"M{x} {y + 5}L{to_x} {bend_y}V{to_y - _FONT_SIZE}")
        top = max(get_position(node)[1] for node in nodes) + _ROW_HEIGHT // 2
        columns = max(columns, nodes[0].width)
    width = round((columns + 4) * _COLUMN_WIDTH)
    branches.set("d", "".join(strokes))
    root.attrib |= {"width": str(width), "height": str(top), "viewBox": f"0 0 {width} {top}"}
    return tostring(root, "unicode")
