"""Vectorised alignment of the %mor and %gra tiers with the words of the main tier.

A word has one %mor item, which has one part for each clitic. %gra numbers the parts, punctuation
included.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain

import numpy as np

from satzbau.core.arrays import Ints, Mask, compute_offsets, encode_rows, take_runs
from satzbau.core.corpora.corpus import Column, Corpus
from satzbau.core.corpora.mor.classic_style import convert_relation
from satzbau.core.corpora.mor.items import Token, is_classic_style, parse_item, split_word
from satzbau.core.corpora.reading import ReadResult
from satzbau.core.corpora.scanning import split_lines
from satzbau.core.corpora.tokeniser import UNINTELLIGIBLE_MARKERS

_DEPENDENCY = re.compile(r"\d+\|(\d{1,6})\|(\S+)")
_COMMA = Token(",", "cm", "PUNCT\t", 0)
_TOKENS_WITHOUT_ITEM = {",": _COMMA} | {
    w: Token(w, "unk", "X\t", 0) for w in UNINTELLIGIBLE_MARKERS
}
_MISALIGNED, _WITHOUT_ITEM = -2, -1


def add_morphology(
    result: ReadResult, mor: Mapping[int, str], gra: Mapping[int, str], language: str
) -> ReadResult:
    """Split off clitics, and add the %mor categories as tags and both tiers as the analysis.

    Args:
        result: The utterances of one session.
        mor: The %mor tiers, by utterance index. An utterance stays untagged if its tier is missing
            or has a different number of words.
        gra: The %gra tiers, by utterance index.
        language: The ISO 639-3 code of the session.
    """
    corpus = result.corpus
    if not mor or not len(corpus.words):
        return result
    item_offsets, items = _split_tiers(mor, len(corpus))
    is_classic = is_classic_style(items)
    parts = [parse_item(item, is_classic, language) for item in items.values]
    is_spoken = np.array([item[0].is_spoken for item in parts], bool)[items.codes]
    part_offsets = compute_offsets(np.fromiter(map(len, parts), np.intp)[items.codes])

    word_items = _align_words(corpus, item_offsets, is_spoken)
    item_codes = np.append(items.codes, [_MISALIGNED, _WITHOUT_ITEM])[word_items]
    pair_codes, rows = encode_rows([c.astype(np.uint64) for c in (corpus.words.codes, item_codes)])
    splits: list[tuple[Token, ...]] = []
    for word, code in zip(
        map(corpus.words.__getitem__, rows), item_codes[rows].tolist(), strict=True
    ):
        if code >= 0:
            splits.append(split_word(word, parts[code]))
        else:
            splits.append(
                (_TOKENS_WITHOUT_ITEM[word] if code == _WITHOUT_ITEM else Token(word, "", "", 0),)
            )
    split_offsets = compute_offsets(np.fromiter(map(len, splits), np.intp))
    word_offsets, positions = take_runs(split_offsets, pair_codes)
    forms, categories, morphologies, part_counts = zip(*chain.from_iterable(splits), strict=True)
    words, tags, morphology = (
        Column.from_strings(strings).take(positions)
        for strings in (forms, categories, morphologies)
    )

    # The tokens cover the parts of the aligned items, in order.
    part_tokens = np.full(part_offsets[-1], -1)
    aligned_parts = take_runs(part_offsets, word_items[word_items >= 0])[1]
    part_tokens[aligned_parts] = np.repeat(np.arange(len(words)), np.array(part_counts)[positions])
    heads, relations = _read_dependencies(gra, part_offsets[item_offsets], is_classic)
    analysis = _build_analysis(morphology, part_tokens, heads, relations)
    corpus = replace(corpus, offsets=word_offsets[corpus.offsets], words=words, tags=tags)
    return replace(result, corpus=corpus, analysis=analysis)


def _split_tiers(tiers: Mapping[int, str], utterance_count: int) -> tuple[Ints, Column]:
    return split_lines("\n".join([tiers.get(index, "") for index in range(utterance_count)]))


def _align_words(corpus: Corpus, item_offsets: Ints, is_spoken: Mask) -> Ints:
    """Return the item index of each word, or `_WITHOUT_ITEM` or `_MISALIGNED`."""
    needs_item = ~corpus.words.mask(_TOKENS_WITHOUT_ITEM.__contains__)
    word_counts = np.diff(compute_offsets(needs_item)[corpus.offsets])
    is_aligned = word_counts == np.diff(compute_offsets(is_spoken)[item_offsets])
    in_aligned = np.repeat(is_aligned, corpus.lengths)
    word_items = np.where(in_aligned, _WITHOUT_ITEM, _MISALIGNED)
    is_used = is_spoken & np.repeat(is_aligned, np.diff(item_offsets))
    word_items[needs_item & in_aligned] = np.flatnonzero(is_used)
    return word_items


def _read_dependencies(
    gra: Mapping[int, str], utterance_offsets: Ints, is_classic: bool
) -> tuple[Ints, Column]:
    """Return each part's head (-1 for none) and UD relation ("" for none).

    `utterance_offsets` are the utterance boundaries among the parts.
    """
    part_counts = np.diff(utterance_offsets)
    offsets, entries = _split_tiers(gra, len(part_counts))
    matches = list(map(_DEPENDENCY.fullmatch, entries.values))
    head_ids = np.array([int(match[1]) if match else 0 for match in matches], np.intp)
    names = Column.from_strings(match[2] if match else "dep" for match in matches)
    names = names.map(convert_relation if is_classic else lambda n: n.lower().replace("-", ":"))

    missing_counts = part_counts - np.diff(offsets)
    is_aligned = (missing_counts == 0) | (missing_counts == 1)  # a terminator may have no relation
    utterances = np.repeat(np.arange(len(part_counts)), np.diff(offsets))
    rows = np.flatnonzero(is_aligned[utterances])
    utterances, codes = utterances[rows], entries.codes[rows]
    starts = utterance_offsets[utterances]
    dependents, head_id = starts + rows - offsets[utterances], head_ids[codes]
    heads = np.full(utterance_offsets[-1], -1)
    has_head = (head_id > 0) & (head_id <= part_counts[utterances])
    heads[dependents] = np.where(has_head, starts + head_id - 1, -1)
    return heads, Column.from_constant("", len(heads)).overwrite(dependents, names.take(codes))


def _build_analysis(
    morphology: Column, part_tokens: Ints, heads: Ints, relations: Column
) -> Column:
    """Give each token the dependency of its first part whose head is outside the token."""
    is_attached = (heads >= 0) & ~relations.mask("root".__eq__)
    head_tokens = np.where(is_attached, part_tokens[heads], -1)
    external = np.flatnonzero((part_tokens >= 0) & (head_tokens != part_tokens))
    tokens, first_rows = np.unique(part_tokens[external], return_index=True)
    parts = external[first_rows]
    distance = np.zeros(len(morphology), np.intp)
    distance[tokens] = np.where(head_tokens[parts] >= 0, head_tokens[parts] - tokens, 0)
    relation = Column.from_constant("", len(morphology)).overwrite(tokens, relations.take(parts))
    keys = (morphology.codes, relation.codes, distance)
    codes, rows = encode_rows([key.astype(np.uint64) for key in keys])
    values = (morphology[i] and f"{morphology[i]}\t{relation[i]}\t{distance[i]}" for i in rows)
    return Column.from_strings(values).take(codes)
