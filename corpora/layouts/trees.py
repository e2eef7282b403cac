"""Bracketed trees in the conventions of the Penn Treebank."""

import re
from typing import NamedTuple

import numpy as np

from satzbau.core.arrays import Ints, compute_offsets
from satzbau.core.corpora.corpus import Column
from satzbau.core.corpora.layouts.rows import Rows
from satzbau.core.corpora.layouts.tagged import is_punctuation
from satzbau.core.corpora.reading import Document

# A label and then another node, or a preterminal that fills the line.
TREE_START = re.compile(
    r"\(\s*(?:\(\s*)?[A-Z][^\s()]*(?:\s*\(\s*[A-Z$.,`'-]|\s+[^\s()]+\)+$|$)|\($"
    r"|\([a-z]+ \([a-z]+ .*\)\)$|\[\.?[A-Z][^\s\][]*\s*\[\.?[A-Z]"
)
_EMPTY_ELEMENT = "-NONE-"
# STTS has the tag `$(`, and some treebanks do not escape brackets that are words.
_LITERAL_BRACKET = re.compile(r"\(\$\((?:-\S*)? +([^\s()]+|[()])\)")
_ESCAPES = {"(": "-LRB-", ")": "-RRB-"}
_TOKEN = re.compile(r"[()]|[^\s()]+")
_LEAF = re.compile(r"\(([^\s()]+) ([^\s()]+)\)|(?<= )([^\s()]+)")
_LABEL_SUFFIX = re.compile(r"(?<=[^-=])[-=].*")
_COMMENT = re.compile(r"[#%;*]|</?\w")


class Tree(NamedTuple):
    """A node of a source's tree. A child is a node or a word."""

    label: str
    children: tuple[Tree | str, ...]


def parse_tree(text: str) -> Tree | None:
    """Parse a value of `Corpus.tree`. Return None if it has no words.

    Empty elements, punctuation, the nodes that dominate nothing else, and the function tags and
    indices of phrases are removed. A root without a label is dropped if it has one child, and is
    otherwise named ROOT.
    """
    stack: list[list[Tree | str]] = [[]]
    previous = ""
    for token in _TOKEN.findall(text):
        if previous == "(" and token in "()":
            stack[-1].append("")
        if token == "(":
            stack.append([])
        elif token != ")":
            stack[-1].append(token)
        elif node := _build_node(stack.pop()):
            stack[-1].append(node)
        previous = token
    return next((node for node in stack[0] if isinstance(node, Tree)), None)


def _build_node(items: list[Tree | str]) -> Tree | None:
    label = str(items[0])
    children = tuple(
        child
        for child in items[1:]
        if isinstance(child, Tree) or label == "POS" or not is_punctuation(child)
    )
    if not children or label == _EMPTY_ELEMENT:
        return None
    if len(children) == 1 and isinstance(child := children[0], str):
        return Tree(label, children)
    if len(children) == 1 and not label and isinstance(child := children[0], Tree):
        return child
    return Tree(_LABEL_SUFFIX.sub("", label) or "ROOT", children)


def split_trees(rows: Rows, document: Document) -> Rows:
    """Regroup `rows` into one row per tree, with normalised whitespace."""
    texts = rows.texts
    first_tree = next(filter(TREE_START.match, texts), "(")
    if first_tree[0] == "[":
        texts = [re.sub(r"\[\.?", "(", text).replace("]", ")") for text in texts]
    trees: list[str] = []
    indices: list[int] = []
    parts: list[str] = []
    depth = start = 0
    for index, original in enumerate(texts):
        if not depth and original[0] != "(" and (not trees or _COMMENT.match(original)):
            continue
        line = _LITERAL_BRACKET.sub(lambda m: f"($LRB {_ESCAPES.get(m[1], m[1])})", original)
        position = 0
        for bracket in re.finditer(r"[()]", line):
            if not depth:
                if bracket[0] == ")" or line[position : bracket.start()].strip():
                    raise _make_syntax_error("this text is outside a tree", rows, index, document)
                start = index
            depth += 1 if bracket[0] == "(" else -1
            if not depth:
                trees.append(_normalise_spacing(" ".join([*parts, line[position : bracket.end()]])))
                indices.append(start)
                parts, position = [], bracket.end()
        if depth:
            parts.append(line[position:])
        elif (rest := line[position:].strip()) and not _COMMENT.match(rest):
            raise _make_syntax_error("this text is outside a tree", rows, index, document)
    if depth:
        raise _make_syntax_error("this tree lacks a closing bracket", rows, start, document)
    return rows.replace_texts(_strip_edge_labels(trees), indices)


def _make_syntax_error(cause: str, rows: Rows, index: int, document: Document) -> Exception:
    remedy = "Balance the brackets, and write a bracket that is a word as -LRB- or -RRB-."
    location = {"line": rows.lines[index], "text": rows.texts[index]}
    return document.make_error(cause, remedy, "tree-syntax", **location)


def _normalise_spacing(tree: str) -> str:
    spaced = " ".join(tree.replace("(", " (").replace(")", ") ").split())
    return spaced.replace("( ", "(").replace(" )", ")")


def _strip_edge_labels(trees: list[str]) -> list[str]:
    """Remove the suffix of `NN-HD` if most preterminals have one, as in TIGER and TüBa-D/Z."""
    tags = [tag for tag, word, _ in _LEAF.findall(" ".join(trees[:200])) if word]
    if sum(bool(re.fullmatch(r"[A-Z]+[-:][A-Z]+", tag)) for tag in tags) <= len(tags) / 2:
        return trees
    suffix = re.compile(r"(\([A-Z$][^\s():-]*)[-:][^\s()]*(?= [^\s()]+\))")
    return [suffix.sub(r"\1", tree) for tree in trees]


def extract_leaves(trees: list[str]) -> tuple[Ints, Column, Column]:
    """Return the offsets, words and tags of `trees`. A leaf without a preterminal has no tag."""
    leaves = [[x for x in _LEAF.findall(tree) if x[0] != _EMPTY_ELEMENT] for tree in trees]
    offsets = compute_offsets(np.fromiter(map(len, leaves), np.intp, len(leaves)))
    words = Column.from_strings(word or bare for row in leaves for _, word, bare in row)
    return offsets, words, Column.from_strings(tag for row in leaves for tag, _, _ in row)
