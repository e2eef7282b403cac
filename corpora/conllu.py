"""The CoNLL-U reader, for treebanks and for prepared corpora, which round-trip exactly."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any
lazy from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from satzbau.core.arrays import Ints, compute_offsets
from satzbau.core.corpora import conllu_writer, tokeniser
from satzbau.core.corpora.analysis import join_analysis_fields
from satzbau.core.corpora.conllu_header import (
    FORMAT_KEY,
    READABLE_VERSIONS,
    PreparedFile,
    iter_headers,
)
from satzbau.core.corpora.conllu_lines import Block, Field, iter_byte_blocks
from satzbau.core.corpora.conllu_variants import VariantConverter, assign_tag_columns
from satzbau.core.corpora.corpus import Column, Corpus
from satzbau.core.corpora.metadata import format_child, normalise_language, parse_age
from satzbau.core.corpora.reading import Document, ReadResult
from satzbau.core.corpora.roles import normalise_role
from satzbau.core.textio import decode, get_unedited_kind, join_names

type Mask = NDArray[np.bool_]

_MAX_HEADER_OFFSET = 10_000
_ID = re.compile(r"(\d{1,6})(?:([-.])(\d{1,6}))?")
_CHILDES_COMMENTS = ("speaker_role", "child_age", "child_name", "corpus_name")
_STTS_PUNCTUATION = ("$.", "$,", "$(")


def read_conllu(document: Document, report_bytes: Callable[[int], None]) -> ReadResult:
    """Read a file in blocks, calling `report_bytes` with the number of bytes read so far."""
    parts: list[ReadResult] = []
    headers: list[dict[str, str]] = []
    line, converter = 1, VariantConverter(document)
    with document.open() as stream:
        for data in iter_byte_blocks(stream):
            text = converter.convert_block(decode(data, document.path), line)
            if headers or (not parts and any(iter_headers(text[:_MAX_HEADER_OFFSET]))):
                headers += (_check_version(header, document) for header in iter_headers(text))
            block = Block(text, document.path, line)
            parts.append(_read_block(block, document, prepared=bool(headers)))
            line += block.line_count
            report_bytes(stream.tell())
    parts = parts or [_read_block(Block("", document.path, 1), document, prepared=False)]
    result = ReadResult.concatenate(parts)
    if headers:
        file = PreparedFile(headers, len(result.corpus), _is_edited(document, headers))
        return replace(result, prepared_files=(file,))
    is_untagged = result.analysis is None and not result.corpus.tags.mask(bool).any()
    return replace(result, kind="transcript") if is_untagged else result


def _check_version(header: dict[str, str], document: Document) -> dict[str, str]:
    """Return `header` if this release reads its format version."""
    if (version := header[FORMAT_KEY]) not in READABLE_VERSIONS:
        supported = join_names(READABLE_VERSIONS)
        cause = f"this file has format {version}, and this satzbau reads formats {supported}"
        remedy = "Update satzbau, or prepare the corpus again."
        raise document.make_error(cause, remedy, "unsupported-version")
    return header


def _is_edited(document: Document, headers: list[dict[str, str]]) -> bool:
    if all(header[FORMAT_KEY] == "1" for header in headers):
        return False
    with document.open() as stream:
        return get_unedited_kind(stream.read()) is None


def _read_block(block: Block, document: Document, prepared: bool) -> ReadResult:
    comments = block.get_comments([*conllu_writer.TEXT_COMMENTS, "line", "age", *_CHILDES_COMMENTS])
    metadata: dict[str, Any] = {key: comments[key] for key in conllu_writer.TEXT_COMMENTS}
    if not prepared:
        return _read_treebank(block, document, metadata | _read_speaker_metadata(comments))
    line = _parse_numeric_comment(block, "line", comments["line"], _parse_line_number)
    line = np.where(np.isnan(line), block.get_first_line_numbers(), line)
    metadata["line"] = line.astype(np.int32)
    age = _parse_numeric_comment(block, "age", comments["age"], parse_age)
    words, tags, misc = map(block.get_field, (Field.FORM, Field.XPOS, Field.MISC))
    has_comma = misc.mask(lambda value: conllu_writer.COMMA_AFTER in value.split("|"))
    is_word = words.mask(lambda word: word != "_") | tags.mask(bool)
    row_token_counts = (1 + has_comma) * is_word
    offsets = compute_offsets(row_token_counts)
    rows = np.repeat(np.arange(len(words)), row_token_counts)
    commas = offsets[:-1][has_comma & is_word] + 1
    words = _map_rows(words.take(rows), commas, lambda _: ",")
    tags = _map_rows(tags.take(rows), commas, lambda _: "$,")
    corpus = Corpus.from_words(offsets[block.offsets], words, tags=tags, age=age, **metadata)
    is_comma = np.zeros(len(rows), bool)
    is_comma[commas] = True
    for name, key in conllu_writer.MISC_KEYS.items():
        column = _get_misc_value(misc, key).take(rows)
        if name == "readings":  # a comma does not have those of the word that it follows
            column = _map_rows(column, commas, lambda _: "")
        corpus = corpus.annotate(**{name: column})
    analysis = _read_prepared_analysis(block, rows, is_comma)
    return ReadResult(corpus, "tagged", np.zeros(len(corpus), bool), analysis, prepared=True)


def _get_misc_value(misc: Column, key: str) -> Column:
    pattern = re.compile(rf"(?:^|\|){key}=([^|]*)")
    return misc.map(lambda text: unquote(match[1]) if (match := pattern.search(text)) else "")


def _read_prepared_analysis(block: Block, rows: Ints, is_comma: Mask) -> Column | None:
    """Build the analysis of the tokens on the lines `rows`. A comma shares its word's line."""
    upos = block.get_field(Field.UPOS)
    if not any(upos.values):
        return None
    word_id, range_end, is_empty_node = _parse_ids(block)
    analysis = _build_analysis(block, upos, rows, word_id, (range_end == 0) & ~is_empty_node)
    return _map_rows(analysis, np.flatnonzero(is_comma), lambda _: "PUNCT\t\tpunct\t0")


def _parse_line_number(value: str) -> float | None:
    if not value:
        return np.nan
    return int(value) if value.isdecimal() and len(value) < 10 else None


def _parse_numeric_comment(
    block: Block, key: str, column: Column, parse: Callable[[str], float | None]
) -> NDArray[np.float64]:
    """Parse the comment `key` of each sentence. `parse` returns None for an invalid value."""
    numbers = list(map(parse, column.values))
    if None in numbers:
        sentence = np.argmax(column.codes == numbers.index(None))
        cause = f"the preceding comment, {key} = {column[sentence]}, is not a number"
        remedy = "Give line as an integer, and age in months, as in 27.5."
        raise block.make_error(block.token_lines[block.offsets[sentence]], cause, remedy)
    return np.array(numbers, float)[column.codes]


def _read_speaker_metadata(comments: dict[str, Column]) -> dict[str, Any]:
    """Read role, language, age and child from non-standard comments. An invalid age becomes NaN."""
    age = comments["age"].fill_empty(comments["child_age"])
    role = comments["role"].fill_empty(comments["speaker_role"]).map(normalise_role)
    child = comments["corpus_name"].combine(comments["child_name"], format_child)
    return {
        "child": comments["child"].fill_empty(child),
        "role": role.fill_empty(comments["speaker"].map(lambda code: normalise_role("", code))),
        "language": comments["language"].map(normalise_language),
        "age": np.array(list(map(parse_age, age.values)), float)[age.codes],
    }


def _read_treebank(block: Block, document: Document, metadata: dict[str, Any]) -> ReadResult:
    """Read a treebank block, dropping all punctuation except commas, as the other readers do."""
    forms, upos, tags = map(block.get_field, (Field.FORM, Field.UPOS, Field.XPOS))
    upos, tags = assign_tag_columns(upos, tags)
    word_id, range_end, is_empty_node = _parse_ids(block)
    is_node = (range_end == 0) & ~is_empty_node

    # STTS tags a preposition-article contraction as one token, so `im` replaces its two parts.
    # Other multiword tokens, such as I'm, are split into their parts.
    first_parts = np.flatnonzero(range_end[:-2] == word_id[:-2] + 1) + 1
    is_preposition = upos.mask("ADP".__eq__) | tags.mask("APPR".__eq__)
    is_article = upos.mask("DET".__eq__) | tags.mask("ART".__eq__)
    contractions = first_parts[is_preposition[first_parts] & is_article[first_parts + 1]]
    forms.codes[contractions] = forms.codes[contractions - 1]
    upos = _map_rows(upos, contractions, lambda tag: tag and "ADP+DET")
    merged_tags = tags.take(contractions).combine(tags.take(contractions + 1), _merge_tags)
    tags = tags.overwrite(contractions, merged_tags)

    has_upos = upos.mask(bool)
    is_punctuation = upos.mask("PUNCT".__eq__) | tags.mask(_STTS_PUNCTUATION.__contains__)
    is_punctuation |= (
        ~has_upos & ~tags.mask(bool) & forms.mask(lambda form: not tokeniser.has_word(form))
    )
    forms = _map_rows(forms, np.flatnonzero(is_punctuation), tokeniser.normalise_punctuation)
    is_token = is_node & forms.mask(bool) & ~upos.mask("SPACE".__eq__) & ~tags.mask("_SP".__eq__)
    is_token[contractions + 1] = False
    tokens = np.flatnonzero(is_token)
    offsets = compute_offsets(is_token)[block.offsets]
    is_word = ~is_punctuation[tokens]
    keep, terminator = tokeniser.classify_punctuation(offsets, forms.take(tokens), is_word)
    tokens, offsets = tokens[keep], compute_offsets(keep)[offsets]

    commas = tokens[is_punctuation[tokens]]
    words = _map_rows(forms, commas, tokeniser.replace_terminator).take(tokens).drop_unused_values()
    tags = _map_rows(tags, commas, lambda tag: "$," if tag in _STTS_PUNCTUATION else tag)
    metadata["terminator"] = terminator.fill_empty(metadata["terminator"])
    metadata["file"] = Column.from_constant(document.name, len(offsets) - 1)
    metadata["line"] = block.get_first_line_numbers().astype(np.int32)
    metadata["tags"] = tags.take(tokens).drop_unused_values()
    corpus = Corpus.from_words(offsets, words, **metadata)
    analysis = _build_analysis(block, upos, tokens, word_id, is_node) if has_upos.any() else None
    return ReadResult(corpus, "tagged", tokeniser.flag_unintelligible(offsets, words), analysis)


def _merge_tags(preposition: str, article: str) -> str:
    """Return the XPOS of a contraction from those of its parts, which may be empty."""
    return "APPRART" if preposition == "APPR" else "+".join(filter(None, (preposition, article)))


def _map_rows(column: Column, positions: Ints, transform: Callable[[str], str]) -> Column:
    """Return `column` with `transform` applied to the strings at `positions`."""
    if not len(positions):
        return column
    return column.overwrite(positions, column.take(positions).drop_unused_values().map(transform))


def _parse_ids(block: Block) -> tuple[Ints, Ints, Mask]:
    """Return each token's ID, its multiword range end (else 0) and its empty-node flag."""
    ids, rows = block.get_field(Field.ID), []
    for code, value in enumerate(ids.values):
        if not (match := _ID.fullmatch(value)):
            line = block.token_lines[np.argmax(ids.codes == code)]
            raise block.make_error(line, f"{value} is not a valid word ID", "Write 3, 3-4 or 3.1.")
        rows.append((int(match[1]), int(match[3]) if match[2] == "-" else 0, match[2] == "."))
    word_id, range_end, is_empty_node = np.array(rows, np.intp).reshape(-1, 3)[ids.codes].T
    return word_id, range_end, is_empty_node.astype(bool)


def _build_analysis(
    block: Block, upos: Column, tokens: Ints, word_id: Ints, is_node: Mask
) -> Column:
    """Build `ReadResult.analysis` for the rows `tokens`, with head offsets relative to them."""
    heads = block.get_field(Field.HEAD)
    head_ids = [int(head) if head.isdecimal() and len(head) < 7 else 0 for head in heads.values]
    head = np.array(head_ids, np.intp)[heads.codes[tokens]]
    word_rows = np.flatnonzero(is_node)
    rank = (np.cumsum(is_node) - 1)[tokens]
    head_token = word_rows.take(rank + head - word_id[tokens], mode="clip")
    sentence = np.repeat(np.arange(len(block.offsets) - 1), np.diff(block.offsets))
    token_index = np.full(len(word_id), -1)
    token_index[tokens[::-1]] = np.arange(len(tokens))[::-1]  # the first token of each row
    has_head = (head > 0) & (token_index[head_token] >= 0)
    has_head &= sentence[head_token] == sentence[tokens]
    distance = np.where(has_head, token_index[head_token] - np.arange(len(tokens)), 0)

    features, relations = map(block.get_field, (Field.FEATS, Field.DEPREL))
    return join_analysis_fields(
        [column.take(tokens) for column in (upos, features, relations)], distance
    )
