"""Readers for tagged text: word/TAG and its variants, and one token per line. Any tagset works."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from satzbau.core.arrays import Ints, compute_offsets
from satzbau.core.corpora import tokeniser
from satzbau.core.corpora.corpus import Column, Corpus
from satzbau.core.corpora.layouts.rows import Rows
from satzbau.core.corpora.reading import Document, ReadResult
from satzbau.core.corpora.scanning import split_lines

TAG_SEPARATORS = {"word/tag": "/", "word_tag": "_", "word|tag": "|"}
TAG_SHAPE = re.compile(r"[A-Z][A-Z0-9]*(?:[$+*]|[-_:.(|/][\w.,:()|$+=*-]*)?|\$\S{0,5}|-[A-Z]+-")
# Frequent tags of STTS, Universal Dependencies and the Penn Treebank that are not also words.
_COMMON_TAG = re.compile(
    r"N|V|NN[SP]?|NE|ART|ADJ[AD]?|AD[VP]|APPR(?:ART)?|V[VAM](?:FIN|INF|IMP|PP)|PPER|PPOSAT|PRF"
    r"|P[DIW](?:S|AT)|PWAV|PTK[A-Z]+|KON|KOUS|ITJ|NOUN|VERB|PRON|DET|AUX|PROPN|[CS]CONJ|INTJ|PUNCT"
    r"|DT|JJ|RB|PRP\$?|VB[DGNPZ]?|\$[.,(]",
    re.IGNORECASE,
)
_TAG_HEADINGS = frozenset({"tag", "pos", "xpos", "upos", "stts", "wortart", "pos_tag"})
_STRUCTURE_LINE = re.compile(r"<[/?!]?\w.*>$|#(?:[^\t]*$(?<!#)| )|%%|```|-DOCSTART-")
_SENTENCE_ELEMENT = re.compile(r"</?(?:s|u|sentence|seg)\b")
_BRACKET_WORDS = frozenset({"-LRB-", "-RRB-", "-LCB-", "-RCB-", "-LSB-", "-RSB-", "*LRB*", "*RRB*"})
_MIN_TAG_RATIO = 0.9
_MAX_TITLE_ROWS = 10
_MAX_INNER_TERMINATOR_RATIO = 0.25
MIN_COMMON_TAG_RATIO = 0.3


def is_punctuation(word: str) -> bool:
    """Return whether the token `word` of a tagged text is a punctuation mark."""
    if word.isalpha():
        return False
    is_mark = (c in "`´" or (unicodedata.category(c)[0] == "P" and c not in "%&§#@") for c in word)
    return word in _BRACKET_WORDS or all(is_mark)


def compute_tag_ratios(tokens: Sequence[str]) -> tuple[float, float]:
    """Return the shares of `tokens` that have the form of a tag, and that are well-known tags."""
    counts = Counter(tokens)
    words = [token for token in counts if not is_punctuation(token)]
    total, shaped, common = (
        sum(map(counts.__getitem__, subset))
        for subset in (
            words,
            filter(TAG_SHAPE.fullmatch, words),
            filter(_COMMON_TAG.fullmatch, words),
        )
    )
    return shaped / max(total, 1), common / max(total, 1)


def find_tag_column(table: Sequence[Sequence[str]]) -> int | None:
    """Return the index of the column of `table` that holds tags. The first column never does."""
    width = min(max(map(len, table), default=0), 8)
    ratios = {
        index: compute_tag_ratios([row[index] if index < len(row) else "?x" for row in table])
        for index in range(1, width)
    }
    common = [index for index, (_, ratio) in ratios.items() if ratio >= MIN_COMMON_TAG_RATIO]
    shaped = [index for index, (ratio, _) in ratios.items() if ratio >= _MIN_TAG_RATIO]
    return next(iter(common or shaped), None)


def build_tagged_result(offsets: Ints, words: Column, tags: Column, **metadata: Any) -> ReadResult:
    """Build a corpus whose punctuation is reduced to commas and a terminator, as in other readers.

    Args:
        offsets: Utterance boundaries in `words`, shape (utterance_count + 1,).
        words: All tokens, including punctuation.
        tags: The tag of each token.
        metadata: Other `Corpus` fields. `text` defaults to the tokens.
    """
    if "text" not in metadata:
        tokens, bounds = words.get_slice(0, len(words)), offsets.tolist()
        texts = (" ".join(tokens[a:b]) for a, b in pairwise(bounds))
        metadata["text"] = Column.from_strings(texts)
    is_mark = words.mask(is_punctuation) & ~tags.mask("POS".__eq__)  # the possessive of `dogs '`
    marks = words.take(is_mark).drop_unused_values().map(tokeniser.normalise_punctuation)
    words = words.overwrite(is_mark, marks)
    is_token = words.mask(bool)
    offsets, words, tags = (
        compute_offsets(is_token)[offsets],
        *(column.take(is_token) for column in (words, tags)),
    )
    is_mark = is_mark[is_token]
    keep, terminator = tokeniser.classify_punctuation(offsets, words, ~is_mark)
    commas = Column.from_constant(",", int(is_mark.sum()))
    words = words.overwrite(is_mark, commas).take(keep).drop_unused_values()
    is_stts_mark = is_mark & tags.mask(lambda tag: tag.startswith("$"))
    tags = tags.overwrite(is_stts_mark, Column.from_constant("$,", int(is_stts_mark.sum())))
    offsets, tags = compute_offsets(keep)[offsets], tags.take(keep).drop_unused_values()
    corpus = Corpus.from_words(offsets, words, tags=tags, terminator=terminator, **metadata)
    return ReadResult(corpus, "tagged", tokeniser.flag_unintelligible(offsets, words))


def read_inline_tags(rows: Rows, separator: str, document: Document) -> ReadResult:
    """Read rows of word/TAG, word/TAG/lemma or word/lemma/TAG. A word may lack its tag."""
    offsets, chunks = split_lines("\n".join(rows.texts))
    fields = [value.split(separator) for value in chunks.values]
    triples = [parts for parts in fields if len(parts) == 3]
    tag_index = (find_tag_column(triples) or 1) if len(triples) > len(fields) / 2 else None

    def split_token(token: str) -> tuple[str, str]:
        parts = token.split(separator)
        if tag_index and len(parts) >= 3 and len(parts) % 2:  # The lemma repeats separators.
            length = len(parts) // 2
            return separator.join(parts[:length]), parts[length if tag_index == 1 else -1]
        word, _, tag = token.rpartition(separator)
        return (word, tag) if word else (token, "")

    words, tags = (chunks.map(lambda token, i=i: split_token(token)[i]) for i in (0, 1))  # type: ignore[misc]
    if document.is_segmented:
        starts = offsets[:-1]
    else:
        starts = _find_sentence_starts(words, _find_row_breaks(rows, offsets, words))
    indices = (np.searchsorted(offsets, starts, "right") - 1).tolist()
    metadata = rows.replace_texts([""] * len(indices), indices).build_metadata(document)
    return build_tagged_result(np.append(starts, len(words)), words, tags, **metadata)


def _find_row_breaks(rows: Rows, offsets: Ints, words: Column) -> list[int]:
    """Return the token indices at which rows start, or paragraphs if sentences span rows."""
    is_terminator = words.mask(_is_terminator)
    final_count = int(is_terminator[offsets[1:] - 1].sum())
    is_wrapped = final_count < min(len(rows.texts), int(is_terminator.sum())) / 2
    is_vertical = len(words) == len(rows.texts)
    is_break = np.diff(rows.lines, prepend=-1) > 1
    is_break |= any(rows.speakers) or not (is_wrapped or is_vertical)
    return list(offsets[:-1][is_break].tolist())


def _is_terminator(word: str) -> bool:
    return word != "..." and not word.strip(".?!")


def is_structure_line(line: str) -> bool:
    """Return whether `line` of a file with one token per line is an XML element or a comment."""
    return line[0] in "<#%-`" and bool(_STRUCTURE_LINE.match(line)) and "\t" not in line


def split_fields(line: str) -> list[str]:
    """Split a token line at tabs or, if it has none, at spaces."""
    return list(filter(None, map(str.strip, line.split("\t")))) if "\t" in line else line.split()


def read_columns(text: str, document: Document) -> ReadResult:
    """Read one token per line, as TreeTagger, the Corpus Workbench and the CoNLL tasks write it."""
    table: list[list[str]] = []
    line_numbers, breaks = [], set()
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or _SENTENCE_ELEMENT.match(line):
            breaks.add(len(table))
        elif not is_structure_line(line):
            table.append(split_fields(line))
            line_numbers.append(number)
    sample = table[:: 1 + len(table) // 1000]
    tag_index = find_tag_column(sample) or 1
    is_numbered = tag_index > 1 and sum(row[0].isdecimal() for row in sample) > 0.9 * len(sample)
    cells = [row[tag_index] if tag_index < len(row) else "" for row in table]
    first = _count_title_rows(table, cells)
    words = Column.from_strings(row[min(is_numbered, len(row) - 1)] for row in table[first:])
    if is_numbered:
        breaks.update(index for index, row in enumerate(table) if row[0] == "1")
    indices = [index - first for index in breaks if first < index < len(table)]
    if words.mask(_is_terminator).sum() > 2 * len(indices):  # Empty lines are accidental.
        indices = [i for i in indices if is_punctuation(words[i - 1]) or not words[i].islower()]
    starts = _find_sentence_starts(words, indices)
    rows = Rows([""] * len(starts), [line_numbers[first + start] for start in starts.tolist()])
    offsets, tags = np.append(starts, len(words)), Column.from_strings(cells[first:])
    return build_tagged_result(offsets, words, tags, **rows.build_metadata(document))


def _count_title_rows(table: list[list[str]], tags: list[str]) -> int:
    """Count the rows up to a header row, or else those above the first upper-case tag."""
    head = list(enumerate(tags[:_MAX_TITLE_ROWS]))
    headers = (i + 1 for i, tag in head if tag.lower() in _TAG_HEADINGS and table[i][0].isalpha())
    first_tags = (i for i, tag in head if TAG_SHAPE.fullmatch(tag) or _COMMON_TAG.fullmatch(tag))
    is_upper_case = compute_tag_ratios(tags[:1000])[0] > 0.5
    return next(headers, next(first_tags, 0) if is_upper_case else 0)


def _find_sentence_starts(words: Column, breaks: list[int]) -> Ints:
    """Return the token indices `breaks`, and those after terminators unless these are rare."""
    starts = np.unique([index for index in (0, *breaks) if 0 <= index < len(words)]).astype(np.intp)
    word_indices = np.flatnonzero(~words.mask(is_punctuation))
    following = np.unique(np.searchsorted(word_indices, np.flatnonzero(words.mask(_is_terminator))))
    following = following[(following > 0) & (following < len(word_indices))]
    before, after = (np.searchsorted(starts, word_indices[following - i], "right") for i in (1, 0))
    inner_starts = word_indices[following][before == after]
    is_split = len(inner_starts) > _MAX_INNER_TERMINATOR_RATIO * (len(starts) - 1)
    return np.union1d(starts, inner_starts) if is_split else starts
