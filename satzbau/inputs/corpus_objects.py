"""Convert a corpus argument to sources: paths, or one in-memory file for lists and frames."""

import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any
lazy from difflib import get_close_matches

lazy import nltk

from satzbau.core import InputError, corpora, to_list
from satzbau.core.frames import DataFrame, is_frame, is_series

_CORPUS_EXTENSION = re.compile(
    r"\S\.(?:cha|txt|[ct]sv|xlsx|conll(?:up?)?|tags|yld|zip|gz|srt|vtt|vrt|mrg|ptb)$", re.IGNORECASE
)
_PATH_SYNTAX = re.compile(r"\w\.[a-z]{2,7}$|^(?:~|\.{1,2})?/\w|\w\\|:\\")
_MIN_PATH_SHARE, _MIN_NAME_SIMILARITY = 0.25, 0.8
_MAX_INSPECTED_ITEMS = 200
_ACCEPTED_FORMS = (
    "Give a path, a pandas frame, or a list of one kind: paths, sentences, token lists, lists of "
    "(word, tag) pairs, or nltk trees."
)
SENTENCE_REMEDY = (
    "These strings were taken for paths. If they are sentences, give each as a list of tokens."
)


def resolve_sources(corpus: object) -> tuple[Path, ...]:
    """Return the sources that `corpus` denotes. None is the bundled sample."""
    if corpus is None:
        return (corpora.SAMPLE_DIRECTORY,)
    if is_frame(corpus):
        return (_convert_frame(corpus),)
    if isinstance(corpus, Mapping | bytes):
        raise _make_argument_error(corpus)
    items = list_items(corpus)
    if isinstance(corpus, str) or are_paths(items):
        return tuple(item if isinstance(item, Path) else Path(item) for item in items)
    if not isinstance(corpus, Iterable) or not items:
        raise _make_argument_error(corpus)
    return (_convert_items("<series>" if is_series(corpus) else "<list>", items),)


def resolve_gold_source(gold: object) -> Path:
    """Return the path `gold`, or its tagged sentences as a file with one token per line."""
    if isinstance(gold, str | os.PathLike):
        return Path(gold)
    lines = []
    for item in list_items(gold):
        if (pairs := list_pairs(item)) is None:
            cause = f"gold must be a path, or a list of trees or tagged sentences, got {item!r:.60}"
            remedy = "A tagged sentence is a list of (word, tag)."
            raise InputError(cause, remedy, code="invalid-argument")
        lines += [*(f"{word}\t{tag}" for word, tag in pairs if tag != "-NONE-"), ""]
    return corpora.MemoryFile.from_lines("<list>", "lines", lines)


def list_items(value: object) -> list[Any]:
    """Return the items of a list or series, with None for a missing value. A tree is one item."""
    if is_series(value):
        return [None if gap else item for item, gap in zip(value, value.isna(), strict=True)]
    return [value] if _is_tree(value) else to_list(value)


def are_paths(items: Sequence[object]) -> bool:
    """Return whether `items` are paths and not sentences. In doubt they are paths."""
    if not items or not all(isinstance(item, str | os.PathLike) for item in items):
        return False
    texts = [item for item in items if isinstance(item, str)]
    if len(texts) < len(items) or not any(len(text.split()) > 1 for text in texts):
        return True
    sample = texts[:: 1 + len(texts) // _MAX_INSPECTED_ITEMS]
    if len(sample) == len(texts) and any(map(_CORPUS_EXTENSION.search, texts)):
        return True
    names = os.listdir() if os.access(os.curdir, os.R_OK) else []  # noqa: PTH208
    return sum(_is_path_like(text, names) for text in sample) >= _MIN_PATH_SHARE * len(sample)


def _is_path_like(text: str, directory_entries: list[str]) -> bool:
    """Return whether `text` exists, has the syntax of a path, or resembles a directory entry."""
    if not any(map(str.isalnum, text)):
        return False
    if os.path.lexists(text) or _PATH_SYNTAX.search(text):
        return True
    tokens = text.split()
    if "/" in text and not text.startswith("("):
        is_tagged = all(re.search(r"./(?:[^a-z]+|[a-z]+:[a-z:]+)(?:/|$)", t) for t in tokens)
        return not is_tagged or os.path.isdir(os.path.dirname(text))  # noqa: PTH112, PTH120
    return len(tokens) > 1 and bool(
        get_close_matches(text, directory_entries, 1, _MIN_NAME_SIMILARITY)
    )


def format_line(item: object) -> str:
    """Return a sentence or a list of tokens as one line. A missing value is an empty line."""
    if _is_missing(item):
        return ""
    tokens = [item] if isinstance(item, str) else to_list(item)
    if isinstance(item, Mapping | set) or not all(isinstance(token, str) for token in tokens):
        raise _make_argument_error(item, "an utterance")
    return unicodedata.normalize("NFC", " ".join(" ".join(tokens).split()))


def list_pairs(item: Any) -> list[tuple[str, str]] | None:
    """Return the (word, tag) pairs of a tagged sentence or a tree, or None for another `item`."""
    tokens = item.pos() if _is_tree(item) else [] if isinstance(item, str) else to_list(item)
    if not tokens or not all(isinstance(t, tuple | list) and len(t) == 2 for t in tokens):
        return None
    return [(_format_token(word), _format_token(tag)) for word, tag in tokens]


def _format_token(token: object) -> str:
    return format_line(token).replace(" ", "_")


def _convert_items(name: str, items: list[Any]) -> Path:
    def is_empty(item: Any) -> bool:
        return _is_missing(item) or (hasattr(item, "__len__") and not len(item))

    present = [item for item in items if not is_empty(item)]
    if any(map(_is_tree, present)):
        if not all(map(_is_tree, present)):
            raise _make_argument_error(next(x for x in present if not _is_tree(x)), "a tree")
        lines = ("" if is_empty(item) else _format_tree(item) for item in items)
        return corpora.MemoryFile.from_lines(name, "trees", lines)
    if not present or list_pairs(present[0]) is None:
        sample = [item for item in present[:_MAX_INSPECTED_ITEMS] if not isinstance(item, str)]
        tokens = [str(token).strip() for item in sample for token in to_list(item)]
        if sum(" " in token for token in tokens) > len(tokens) / 2:
            raise _make_argument_error(sample[0], "tokens, not a nested list of sentences")
        return corpora.MemoryFile.from_lines(name, "lines", map(format_line, items))
    rows = [[] if is_empty(item) else list_pairs(item) for item in items]
    if None in rows:
        raise _make_argument_error(items[rows.index(None)], "a list of (word, tag) pairs")
    return corpora.MemoryFile.from_rows(name, "pairs", rows)


def _convert_frame(frame: DataFrame) -> Path:
    def format_cell(cell: object) -> str:
        return format_line(cell) if isinstance(cell, Iterable) else str(cell)

    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    cells = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
    rows = [list(map(str, frame.columns)), *(list(map(format_cell, row)) for row in cells)]
    return corpora.MemoryFile.from_rows("<frame>", "table", rows)


def _format_tree(tree: Any) -> str:
    """Return an nltk tree in brackets, with brackets and spaces in its labels escaped."""

    def escape(label: object) -> str:
        return _format_token(str(label)).replace("(", "-LRB-").replace(")", "-RRB-")

    parts, stack = [], [tree]
    while stack:
        node = stack.pop()
        if node is None:
            parts.append(")")
        elif _is_tree(node):
            label = "$LRB" if node.label() == "$(" else escape(node.label())
            parts.append(f" ({label}")
            stack += [None, *reversed(node)]
        elif isinstance(node, tuple) and len(node) == 2:  # a leaf of a chunk tree
            parts.append(f" ({escape(node[1])} {escape(node[0])})")
        else:
            parts.append(f" {escape(node)}")
    return "".join(parts).strip()


def _is_tree(value: object) -> bool:
    return isinstance(value, list) and "nltk" in sys.modules and isinstance(value, nltk.Tree)


def _is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float) and value != value)


def _make_argument_error(value: object, expected: str = "a corpus") -> InputError:
    cause = f"expected {expected}, got {value!r:.60}"
    return InputError(cause, _ACCEPTED_FORMS, code="invalid-argument")
