"""The decision which layout a file has, from its extension and a bounded sample of its lines."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from satzbau.core import InputError
from satzbau.core.corpora.layouts import tagged
from satzbau.core.corpora.layouts.elan import is_elan_export
from satzbau.core.corpora.layouts.prefix_detection import (
    detect_prefixes,
    find_label_style,
    make_ambiguity_error,
)
from satzbau.core.corpora.layouts.prefixes import (
    PrefixFormat,
)
from satzbau.core.corpora.layouts.trees import TREE_START
from satzbau.core.corpora.layouts.turns import (
    COUNTED_LINE,
    CUE_TIMING,
    MAX_TITLE_LINES,
    is_comment_line,
)
from satzbau.core.corpora.reading import Document
from satzbau.core.corpora.roles import normalise_role
from satzbau.core.corpora.sentences import split_sentences
from satzbau.core.corpora.tables import has_table_header

LAYOUT_BY_EXTENSION = {
    ".cha": "chat",
    ".csv": "table",
    ".tsv": "table",
    ".conllu": "conllu",
    ".conllup": "conllu",
    ".conll": "conllu",
    ".tags": "tags",
    ".yld": "tags",
}
_CONTENT_NAMES = (*tagged.TAG_SEPARATORS, "trees", "tags")
_SAMPLE_BLOCK_COUNT, _SAMPLE_BLOCK_LENGTH = 5, 4000
_CHAT_HEADER = re.compile(r"@(?:utf8|begin|participants:|languages:)", re.IGNORECASE)
_MAIN_TIER = re.compile(r"\*\w+:\s")
_CONLLU_LINE = re.compile(r"\d+(?:[-.]\d+)?(?:\s+\S+){9}|\d+(?:\t[^\t]+){9}")
_CHAT_LABEL = re.compile(r"\n\*?([A-Z]{3}):\s")
_MAX_TAG_COUNT = 100
_SAVE_AS_TEXT = "Save or export it as plain text or as a table"
# Formats whose markup would be read as words: the start of the file, the name and the remedy.
_UNSUPPORTED_FORMATS = (
    (r"\{\\rtf", "an RTF document", _SAVE_AS_TEXT),
    (r'File type = "ooTextFile', "a Praat TextGrid", "Convert it with Down to Table"),
    (r"<\?xml|(?i:<!doctype|<html)|<(?![biu]>)(\w+)\b.*</\1>(?m:$)", "XML or HTML", _SAVE_AS_TEXT),
    (r'(?:\[\s*)?\{\s*"[^"]*"\s*:', "JSON", _SAVE_AS_TEXT),
)


class Layout(NamedTuple):
    """How a file is read.

    Args:
        structure: How it is divided into utterances: a layout name that is not a `content`.
        content: What an utterance consists of: `text`, `tags`, `trees`, or words with their tags.
        prefixes: What precedes the utterance on a line of `speakers` or `numbered`.
    """

    structure: str
    content: str = "text"
    prefixes: PrefixFormat = PrefixFormat()

    @property
    def name(self) -> str:
        if self.content == "text":
            return self.structure
        return self.content if self.structure == "lines" else f"{self.structure} {self.content}"


def detect_layout(document: Document, requested: str | None) -> Layout:
    """Return the layout of a text file, or raise `ambiguous-layout`.

    Args:
        document: The file. Its extension gives the default layout.
        requested: A layout name that overrides the detection.
    """
    if requested in _CONTENT_NAMES:
        return Layout("lines", requested)
    if requested not in (None, "speakers", "numbered", "counted"):
        return Layout(requested)
    text = document.read_text()
    lines = _sample_lines(text)
    default = LAYOUT_BY_EXTENSION.get(document.extension)
    if requested == "counted" or (document.extension == ".yld" and _has_counts(lines, document)):
        bodies = [line.split(maxsplit=1)[-1] for line in lines]
        return Layout("counted", "tags" if default == "tags" else _detect_content(bodies, document))
    if not requested and (layout := _detect_whole_file_layout(lines, default, document)):
        return layout
    if not requested:
        _check_supported_format(lines, document)
    prefixes = detect_prefixes(lines, requested, document)
    if prefixes is not None:
        parsed_lines = map(prefixes.parse_line, lines)
        bodies = [x.text for x in parsed_lines if x.label or x.number or x.has_time]
        bodies = list(filter(None, bodies)) or lines
        if not requested and sum("\t" in body for body in bodies) > len(bodies) / 2:
            raise _make_column_error(document)
        structure = "speakers" if prefixes.label_style else "numbered"
        return Layout(structure, _detect_content(bodies, document), prefixes)
    if (content := _detect_content(lines, document)) != "text":
        return Layout("lines", content)
    _check_plain_text(text, lines, document)
    if document.is_segmented:
        return Layout("lines")
    inner_boundary_count = sum(len(split_sentences(line)) - 1 for line in lines)
    return Layout("prose" if inner_boundary_count > len(lines) / 10 else "lines")


def _sample_lines(text: str) -> list[str]:
    """Return the non-empty lines of a few evenly spaced blocks, or of all of a short `text`."""
    blocks = [text]
    if len(text) > _SAMPLE_BLOCK_COUNT * _SAMPLE_BLOCK_LENGTH:
        blocks = []
        for start in range(0, len(text), len(text) // _SAMPLE_BLOCK_COUNT + 1):
            block = text[start : start + _SAMPLE_BLOCK_LENGTH]
            first, last = block.find("\n") + 1 if start else 0, block.rfind("\n")
            blocks.append(block[first:last] if first < last else block)
    return list(filter(None, map(str.strip, "\n".join(blocks).split("\n"))))


def _check_supported_format(lines: Sequence[str], document: Document) -> None:
    head = "\n".join(lines[:MAX_TITLE_LINES])
    for pattern, name, remedy in _UNSUPPORTED_FORMATS:
        if re.match(pattern, head):
            cause = f"this is {name}, whose markup would be read as words"
            remedy += ". If it is plain text, pass --layout lines."
            raise document.make_error(cause, remedy, "unsupported-format")
    rows = [line.split() for line in lines if "\t" in line]
    tags = [row[0] for row in rows if len(row) == 2]
    is_tag_first = len(set(tags)) > 2 and tagged.compute_tag_ratios(tags)[1] > 0.5
    if is_tag_first and len(tags) > 0.8 * len(lines):
        cause = "the first column has tags, and the second has words"
        raise document.make_error(cause, "Put the words first.", "unsupported-format")


def _make_column_error(document: Document) -> InputError:
    return make_ambiguity_error(
        document,
        "the lines have tab-separated columns",
        speakers="the first is the speaker and the others are text",
        columns="they are a word and its tag",
        table="they have a header that names the text column",
        lines="all are text",
    )


def _has_counts(lines: Sequence[str], document: Document) -> bool:
    if not lines or not all(map(COUNTED_LINE.fullmatch, lines)):
        return False
    if all(line.split()[1].isdecimal() for line in lines):
        candidates = {"counted": "the first is a count", "tags": "it is a terminal"}
        raise make_ambiguity_error(document, "each line starts with two numbers", **candidates)
    return True


def _detect_whole_file_layout(
    lines: Sequence[str], default: str | None, document: Document
) -> Layout | None:
    """Recognise the layouts that have a syntax of their own, and otherwise apply `default`."""
    head = lines[:MAX_TITLE_LINES]
    if default == "table" and has_table_header(head, is_table_expected=True):
        return Layout("table")
    if not lines:
        return Layout(default or "lines")
    if any(map(_CHAT_HEADER.match, head)) or _is_chat_excerpt(lines):
        return Layout("chat")
    if _has_trees(lines):
        return Layout("lines", "trees")
    token_lines = [line for line in lines if not tagged.is_structure_line(line)]
    if any(line.startswith("# global.columns") for line in head) or _is_conllu(token_lines):
        return Layout("conllu")
    # Tag strings of equal length look like columns, but have no tab and no empty line.
    may_have_columns = default != "tags" or re.search(r"\t|\n\s*\n\S", document.read_text())
    if may_have_columns and _has_tag_column(token_lines):
        return Layout("columns")
    if default == "tags":
        return Layout("lines", _detect_inline_tags(lines, needs_common_tags=True) or "tags")
    if is_elan_export(lines):
        return Layout("elan")
    if default:
        content = _detect_inline_tags(lines)
        is_labelled = default == "table" and find_label_style(lines, PrefixFormat())[1] == "tab"
        return None if content or is_labelled else Layout(default)
    if head[:1] == ["WEBVTT"] or any(map(CUE_TIMING.fullmatch, head)):
        return Layout("subtitles")
    return Layout("table") if has_table_header(head, is_table_expected=False) else None


def _is_chat_excerpt(lines: Sequence[str]) -> bool:
    """Return whether most turns are main tiers, and those are untagged."""
    tiers = [line for line in lines if _MAIN_TIER.match(line) and line.count("\t") < 2]
    other_count = sum(not is_comment_line(line) for line in lines) - len(tiers)
    return len(tiers) > other_count and not _detect_inline_tags(tiers)


def _is_conllu(lines: Sequence[str]) -> bool:
    matches = [line for line in lines if _CONLLU_LINE.fullmatch(line)]
    return sum(line.count("\t") == 9 or " _ " in line for line in matches) > len(lines) / 2


def _has_trees(lines: Sequence[str]) -> bool:
    bracketed_count = sum(line[0] in "([])" for line in lines)
    has_start = any(TREE_START.match(line) and line[1:].strip() for line in lines)
    closed_count = sum(line[-1] in "])" for line in lines)
    return has_start and bracketed_count >= len(lines) / 3 and closed_count >= len(lines) / 5


def _has_tag_column(lines: Sequence[str]) -> bool:
    table = list(map(tagged.split_fields, lines))
    width, count = max(Counter(map(len, table)).items(), key=lambda item: item[1], default=(0, 0))
    is_tabbed = sum("\t" in line for line in lines) > len(lines) / 2
    if not is_tabbed and count < max(0.8 * len(table), 3):
        return False
    if (index := tagged.find_tag_column(table)) is None:
        return False
    if is_tabbed:
        is_regular = sum(" " not in "".join(row) for row in table) >= 0.8 * len(table)
    else:
        common_ratio = tagged.compute_tag_ratios([row[index] for row in table if row[index:]])[1]
        is_regular = common_ratio >= tagged.MIN_COMMON_TAG_RATIO
    word_index = int(sum(row[0].isdecimal() for row in table) > 0.9 * len(table))
    words = [row[word_index] for row in table if row[word_index:]]
    has_words = word_index < index < width and max(tagged.compute_tag_ratios(words)) < 0.7
    prefix_count = sum(word[-1] == ":" or word[:2].lstrip("([{").isdecimal() for word in words)
    return is_regular and has_words and prefix_count < len(words) / 2


def _detect_inline_tags(lines: Sequence[str], *, needs_common_tags: bool = False) -> str | None:
    tokens = " ".join(lines).split()
    for name, separator in tagged.TAG_SEPARATORS.items():
        table = [token.split(separator) for token in tokens if separator in token[1:-1]]
        if len(table) <= 0.6 * len(tokens):
            continue
        # `KOUS_weil` and `NP/N` are terminals, and `und/oder` is a word.
        has_words = tagged.compute_tag_ratios([row[0] for row in table])[0] < 0.7
        is_uniform = len(table) >= max(0.9 * len(tokens), 5)
        is_uniform &= sum(row[-1][:1].isalpha() for row in table) > len(table) / 2
        if needs_common_tags:
            tags = [field for row in table for field in row[1:]]
            has_words &= tagged.compute_tag_ratios(tags)[1] >= tagged.MIN_COMMON_TAG_RATIO
        if has_words and (is_uniform or tagged.find_tag_column(table)):
            return name
    return None


def _detect_content(lines: Sequence[str], document: Document) -> str:
    """Return what the utterances `lines` consist of."""
    if _has_trees(lines):
        return "trees"
    if inline_tags := _detect_inline_tags(lines):
        return inline_tags
    tokens = " ".join(lines).split()
    for name, separator in tagged.TAG_SEPARATORS.items():
        suffixes = [token.rpartition(separator)[2] for token in tokens if separator in token[1:]]
        if len(suffixes) > len(tokens) / 10 and tagged.compute_tag_ratios(suffixes)[1] > 0.5:
            candidates = {name: "the words without a tag are errors", "lines": "it is text"}
            raise make_ambiguity_error(document, "only some words have a tag", **candidates)
    shaped_ratio, common_ratio = tagged.compute_tag_ratios(tokens)
    is_upper_case = shaped_ratio >= 0.7 and common_ratio >= tagged.MIN_COMMON_TAG_RATIO
    if is_upper_case or (common_ratio > 0.5 and len(set(tokens)) > 2):
        return "tags"
    if shaped_ratio >= 0.9:
        if len(set(tokens)) <= min(_MAX_TAG_COUNT, len(tokens) / 20):
            return "tags"
        if sum(not re.search("[AEIOUY]", token) for token in tokens if token.isalpha()) > (
            len(tokens) / 5
        ):
            candidates = {"tags": "they are tags", "lines": "they are words"}
            raise make_ambiguity_error(document, "all tokens are in capitals", **candidates)
    return "text"


def _check_plain_text(text: str, lines: Sequence[str], document: Document) -> None:
    """Raise if a file that is about to be read as plain text has columns, tags or labels."""
    if sum("\t" in line for line in lines) > max(len(lines) / 2, 1):
        raise _make_column_error(document)
    tokens = re.findall(r"[^\W\d_]{2,}", " ".join(lines))
    capitals = list(filter(str.isupper, tokens))
    if tagged.compute_tag_ratios(capitals)[1] * len(capitals) > max(len(tokens) / 5, 1):
        cause = "this text has part-of-speech tags, in a notation that is not supported"
        remedy = "Write word/TAG, or one word and its tag per line. For text, pass --layout lines."
        raise document.make_error(cause, remedy, "ambiguous-layout")
    if ":" in text:
        for label in dict.fromkeys(_CHAT_LABEL.findall(f"\n{text}")):
            if normalise_role("", label):
                candidates = {"speakers": "that is a speaker", "lines": "it is a word"}
                finding = f"only a few lines have a label, such as {label}:"
                raise make_ambiguity_error(document, finding, **candidates)
