"""Reading a file in the layout that `detect_layout` gives."""

import re
from collections.abc import Callable
from dataclasses import replace

from satzbau.core.corpora.chat import read_chat
from satzbau.core.corpora.chat_codes import strip_chat_codes
from satzbau.core.corpora.conllu import read_conllu
from satzbau.core.corpora.corpus import Column, Corpus
from satzbau.core.corpora.layouts import tagged, trees, turns
from satzbau.core.corpora.layouts.detection import LAYOUT_BY_EXTENSION, Layout, detect_layout
from satzbau.core.corpora.layouts.elan import read_elan
from satzbau.core.corpora.layouts.markup import strip_markup
from satzbau.core.corpora.layouts.rows import Rows
from satzbau.core.corpora.plain import read_tags
from satzbau.core.corpora.reading import Document, ReadResult
from satzbau.core.corpora.sentences import split_sentences
from satzbau.core.corpora.tables import read_table
from satzbau.core.corpora.tokeniser import tokenise_transcript

_CONLLU_START = re.compile(rb"^1(?:\t[^\t\n]*){9}\r?$", re.MULTILINE)
_CONLLU_START_BYTES = 1 << 16
_CLAN_SEPARATOR = re.compile(r"^(?:\*\*\* File .*|-{3,})$", re.MULTILINE)
_MIN_TAGGED_LEAF_RATIO = 0.8


def read_document(
    document: Document,
    requested_layout: str | None,
    with_analysis: bool,
    report_bytes: Callable[[int], None],
) -> ReadResult:
    """Read one file, and record its layout in the result.

    Args:
        document: The file.
        requested_layout: A layout name, or None to detect the layout.
        with_analysis: Also read CHAT's %mor and %gra tiers.
        report_bytes: Receives the number of bytes read so far.
    """
    if document.extension == ".xlsx":
        layout = Layout("table")
    elif _is_conllu_file(document, requested_layout):
        layout = Layout("conllu")  # It is read in blocks, and is not decoded as a whole.
    else:
        document = document.load_text()
        layout = detect_layout(document, requested_layout)
    match layout.structure:
        case "chat":
            result = read_chat(_remove_chat_surroundings(document), with_analysis)
        case "table":
            result = read_table(document)
        case "conllu":
            result = read_conllu(document, report_bytes)
        case "columns":
            result = tagged.read_columns(document.read_text(), document)
        case "lines" if layout.content == "tags":
            result = read_tags(_remove_title_of_tags(document), document.name)
        case _:
            rows = _split_rows(document, layout)
            result = replace(_read_rows(rows, layout, document), notes=tuple(rows.notes))
    return replace(result, layouts=(layout.name,))


def _is_conllu_file(document: Document, requested_layout: str | None) -> bool:
    """Return whether the file starts as CoNLL-U. `requested_layout` does not override .conllu."""
    if document.extension != ".conllu" and (document.extension != ".conll" or requested_layout):
        return False
    with document.open() as stream:
        start = stream.read(_CONLLU_START_BYTES)
    return bool(_CONLLU_START.search(start)) and b"\x1b" not in start


def _remove_chat_surroundings(document: Document) -> Document:
    """Blank a title and the separators of CLAN's search output, which keeps the line numbers."""
    if document.extension == ".cha":
        return document
    text = _CLAN_SEPARATOR.sub("", document.read_text())
    start = match.start() if (match := re.search(r"^[ \t]*[@*]", text, re.MULTILINE)) else 0
    return document.replace_text("\n" * text.count("\n", 0, start) + text[start:])


def _remove_title_of_tags(document: Document) -> str:
    """Blank the lines of words above the upper-case tags of a text file."""
    text = document.read_text()
    if LAYOUT_BY_EXTENSION.get(document.extension) == "tags":
        return text
    lines = text.split("\n", turns.MAX_TITLE_LINES)
    ratios = (tagged.compute_tag_ratios(line.split())[0] for line in lines[:-1])
    first = next((index for index, ratio in enumerate(ratios) if ratio > 0.5), 0)
    return "\n" * first + "\n".join(lines[first:])


def _split_rows(document: Document, layout: Layout) -> Rows:
    text = document.read_text()
    match layout.structure:
        case "speakers" | "numbered":
            return turns.read_turns(text, layout.prefixes, document)
        case "subtitles":
            return turns.read_subtitles(text)
        case "elan":
            return read_elan(text, document)
        case "prose":
            return turns.read_paragraphs(text)
        case "counted":
            return turns.read_counted_lines(text, document)
        case _:
            return Rows.from_text(text)


def _read_rows(rows: Rows, layout: Layout, document: Document) -> ReadResult:
    if not rows.texts:
        return _read_untagged_rows(rows, layout, document)
    if separator := tagged.TAG_SEPARATORS.get(layout.content):
        return tagged.read_inline_tags(rows, separator, document)
    if layout.content == "tags":
        return _read_terminal_rows(rows, document)
    if layout.content == "trees":
        return _read_tree_rows(trees.split_trees(rows, document), document)
    return _read_untagged_rows(rows, layout, document)


def _read_untagged_rows(rows: Rows, layout: Layout, document: Document) -> ReadResult:
    is_transcript = layout.structure not in ("lines", "prose", "counted")
    spoken = strip_markup(rows, is_transcript=is_transcript)
    if layout.structure != "lines":
        sentences = list(map(split_sentences, spoken))
        indices = [index for index, parts in enumerate(sentences) for _ in parts]
        spoken = [sentence for parts in sentences for sentence in parts]
        pairs = zip(indices, spoken, strict=True)
        texts = [rows.texts[i] if len(sentences[i]) == 1 else sentence for i, sentence in pairs]
        rows = rows.replace_texts(texts, indices)
    text = Column.from_strings(rows.texts)
    words = strip_chat_codes(text if spoken is rows.texts else Column.from_strings(spoken))
    return tokenise_transcript(words, text=text, **rows.build_metadata(document))


def _read_terminal_rows(rows: Rows, document: Document) -> ReadResult:
    result = read_tags("\n".join(rows.texts), document.name)
    return replace(result, corpus=replace(result.corpus, **rows.build_metadata(document)))


def _read_tree_rows(rows: Rows, document: Document) -> ReadResult:
    """Read trees. Without preterminals, the leaves are either bare tags or untagged words."""
    offsets, words, tags = trees.extract_leaves(rows.texts)
    tree = Column.from_strings(rows.texts)
    if tags.mask(bool).sum() >= _MIN_TAGGED_LEAF_RATIO * len(tags):
        metadata = rows.build_metadata(document)
        return tagged.build_tagged_result(offsets, words, tags, tree=tree, **metadata)
    leaves = Corpus.from_words(offsets, words)
    rows = replace(rows, texts=[" ".join(leaves.words_of(i)) or "?" for i in range(len(leaves))])
    if max(tagged.compute_tag_ratios(words.get_slice(0, 5000))) > 0.5:
        result = _read_terminal_rows(rows, document)
    else:
        result = _read_untagged_rows(rows, Layout("lines"), document)
    return replace(result, corpus=replace(result.corpus, tree=tree))
