"""Detection of tagger errors: words whose retagging makes many utterances parse."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from satzbau.core import Progress, pcfg, tagging
from satzbau.core.arrays import Ints, Mask
from satzbau.core.corpora import Corpus
from satzbau.core.grammars import Grammar, get_base_tag
from satzbau.core.tagging import Tagset
from satzbau.core.textio import format_tagged_tokens, write_text
from satzbau.inputs import PreparedCorpus, load_stored_corpus, to_strings

_MIN_UTTERANCES, _EXAMPLE_COUNT = 2, 3
_MAX_WORDS, _MAX_TOKENS = 250, 50_000
_MIN_TAG_SHARE, _MIN_COVERAGE_RATIO = 0.05, 0.5
# The share of its changed utterances that a correction must fix. Less indicates a missing rule.
_MIN_FIXED_SHARE = 0.5
_MIN_GAIN_PER_LOSS = 4


@dataclass(frozen=True)
class TaggerFault:
    """A verified correction. `correction` is a corrections file line; counts are utterances."""

    word: str
    tag: str
    better_tag: str
    correction: str
    changed: int
    gained: int
    lost: int
    examples: list[str]


class _Candidate(NamedTuple):
    fixed: int
    word: str
    tag: str
    better_tag: str
    correction: str


def find_tagger_faults(
    grammar: Grammar, prepared: PreparedCorpus, parsed: Mask, limit: int, progress: Progress
) -> list[TaggerFault]:
    """Return up to `limit` corrections by net gain, each verified by retagging and parsing."""
    corpus, tagset = prepared.corpus, prepared.tagset
    # A correction applies before a tag map, and to tags of words only.
    if not corpus.has_words or tagset.name not in ("stts", "upos", "xpos", "mor"):
        return []
    progress("Trying other tags", 0, limit)
    utterance_ids = np.arange(len(corpus)).repeat(corpus.lengths)
    fails = ~parsed[prepared.string_ids][utterance_ids]
    token, tag = _find_alternative_tags(corpus, tagset, fails, progress)
    fixes = _recognise_retagged(grammar, corpus, tagset, utterance_ids[token], token, tag)
    candidates: dict[tuple[str, str], _Candidate] = {}
    unverified = _iter_candidates(corpus, tagset, token[fixes], tag[fixes])
    for candidate in sorted(unverified, key=lambda candidate: -candidate.fixed):
        candidates.setdefault((candidate.word, candidate.tag), candidate)
    if not candidates:
        return []

    with_commas = load_stored_corpus(
        prepared.sources, prepared.preparation, prepared.terminals, selections=prepared.selections
    ).corpus
    faults = []
    for index, candidate in enumerate(list(candidates.values())[:limit]):
        progress("Trying other tags", index, limit)
        fault = _verify_candidate(grammar, with_commas, prepared, candidate)
        if fault.gained >= max(_MIN_UTTERANCES, _MIN_GAIN_PER_LOSS * fault.lost):
            faults.append(fault)
    return sorted(faults, key=lambda fault: fault.lost - fault.gained)


def _find_alternative_tags(
    corpus: Corpus, tagset: Tagset, fails: Mask, progress: Progress
) -> tuple[Ints, Ints]:
    """Return pairs of a token index where `fails` is true and a plausible other tag index."""
    words, tags = corpus.words.codes, _get_tag_ids(corpus, tagset)
    failing = np.bincount(words[fails], minlength=len(corpus.words.values))
    excess = failing - fails.mean() * np.bincount(words, minlength=len(failing))
    selected = np.argsort(-excess, kind="stable")
    selected = selected[failing[selected] >= _MIN_UTTERANCES][:_MAX_WORDS]
    rows = np.full(len(failing), len(selected))
    rows[selected] = np.arange(len(selected))

    shares = np.zeros((len(selected) + 1, len(tagset.tags) + 1))
    np.add.at(shares, (rows[words], tags), 1)
    likely = shares > _MIN_TAG_SHARE * shares.sum(axis=1, keepdims=True)
    in_lexicon = np.zeros_like(likely)
    if (
        tagset.name == "stts"
        and tagging.identify_language(corpus, tagging.read_word_lists(())) == "deu"
    ):
        for row, word in enumerate(selected.tolist()):
            progress("Looking up words", row, len(selected))
            for tag, share in tagging.get_tag_probabilities(corpus.words.values[word]):
                in_lexicon[row, tagset.tags.index(tag)] = share >= _MIN_TAG_SHARE
    likely |= in_lexicon
    nouns = np.flatnonzero([tag in tagset.nouns for tag in tagset.tags])
    # If the corpus capitalises nouns, a lower-case word is not a noun.
    is_lower = np.array([word[:1].islower() for word in corpus.words.values])
    if is_lower[words[np.isin(tags, nouns)]].sum() < np.isin(tags, nouns).sum() / 2:
        likely[np.ix_(is_lower[selected].nonzero()[0], nouns)] = False
    likely[-1] = likely[:, -1] = False

    tokens = (fails & (rows[words] < len(selected))).nonzero()[0]
    tokens = tokens[rows[words[tokens]].argsort(kind="stable")]
    index, tag = likely[rows[words[tokens]]].nonzero()
    tokens, row = tokens[index], rows[words[tokens[index]]]
    # A tag that fails with all words indicates a missing rule, unless the lexicon contradicts it.
    min_coverage = _MIN_COVERAGE_RATIO * (~fails).mean()
    is_covered = np.bincount(tags, ~fails) >= min_coverage * np.bincount(tags)
    is_unlikely = ~in_lexicon[row, tags[tokens]] & in_lexicon[row, tag]
    kept = ((tag != tags[tokens]) & (is_covered[tags[tokens]] | is_unlikely)).nonzero()[0]
    return tokens[kept[:_MAX_TOKENS]], tag[kept[:_MAX_TOKENS]]


def _get_tag_ids(corpus: Corpus, tagset: Tagset) -> Ints:
    """Return the tag index of each token's base tag, or the tag count; shape (tokens,)."""
    base_tags = map(get_base_tag, corpus.tags.values)
    tag_ids = [
        tagset.tags.index(tag) if tag in tagset.tags else len(tagset.tags) for tag in base_tags
    ]
    return np.array(tag_ids)[corpus.tags.codes]


def _recognise_retagged(
    grammar: Grammar, corpus: Corpus, tagset: Tagset, utterance: Ints, token: Ints, tag: Ints
) -> Mask:
    """Return whether each `utterance` parses when its `token` has the tag index `tag`."""
    strings = to_strings(corpus).take(utterance)
    symbols = tuple(dict.fromkeys([*tagset.tags, *strings.symbols]))
    tokens = np.array([symbols.index(symbol) for symbol in strings.symbols])[strings.tokens]
    tokens[strings.offsets[:-1] + token - corpus.offsets[utterance]] = tag
    return pcfg.recognise(grammar, replace(strings, tokens=tokens, symbols=symbols))


def _iter_candidates(
    corpus: Corpus, tagset: Tagset, token: Ints, tag: Ints
) -> Iterator[_Candidate]:
    """Yield corrections for a word in any context, then after or before a specific word."""
    words, size = corpus.words.codes.astype(np.intp), len(corpus.words.values)
    tags = _get_tag_ids(corpus, tagset)
    for side, boundaries in ((0, []), (-1, corpus.offsets[:-1]), (1, corpus.offsets[1:] - 1)):
        context = words * size + np.roll(words, -side)
        context[boundaries] = -1
        keys, first, fixed = np.unique(
            context[token] * len(tagset.tags) + tag, return_index=True, return_counts=True
        )
        all_contexts, with_tags = np.sort(context), np.sort(context * (len(tagset.tags) + 1) + tags)
        queries = context[token[first]]
        changed = _count_occurrences(all_contexts, queries)
        changed -= _count_occurrences(with_tags, queries * (len(tagset.tags) + 1) + tag[first])
        accepted = (keys >= 0) & (fixed >= np.maximum(_MIN_UTTERANCES, _MIN_FIXED_SHARE * changed))
        for i, count in zip(first[accepted].tolist(), fixed[accepted].tolist(), strict=True):
            index, better_tag = int(token[i]), tagset.tags[tag[i]]
            window = corpus.words.get_slice(index + min(side, 0), index + max(side, 0) + 1)
            line = tagging.format_correction(window, int(side < 0), better_tag, abs(side), tagset)
            yield _Candidate(count, corpus.words[index], corpus.tags[index], better_tag, line)


def _count_occurrences(ascending: Ints, queries: Ints) -> Ints:
    return ascending.searchsorted(queries, "right") - ascending.searchsorted(queries)


def _verify_candidate(
    grammar: Grammar, with_commas: Corpus, prepared: PreparedCorpus, candidate: _Candidate
) -> TaggerFault:
    """Apply the correction as a corrections file, and count the changes in coverage."""
    tagset, settings, terminals = prepared.tagset, prepared.preparation, prepared.terminals
    is_word = with_commas.words.mask(lambda word: word.casefold() == candidate.word.casefold())
    subset = with_commas.take(tagging.count_per_utterance(with_commas, is_word) > 0)
    with tempfile.TemporaryDirectory() as directory:
        write_text(path := Path(directory, "correction.txt"), candidate.correction)
        versions = subset, tagging.apply_corrections(subset, [path], tagset)
    before, after = (
        tagging.convert_to_terminals(v, settings, tagset, terminals)[0] for v in versions
    )
    was_parsed, is_parsed = (pcfg.recognise(grammar, to_strings(v)) for v in (before, after))
    is_retagged = _get_tag_ids(before, tagset) != _get_tag_ids(after, tagset)
    changed = tagging.count_per_utterance(before, is_retagged) > 0
    gained = (is_parsed & ~was_parsed).nonzero()[0]
    shortest = gained[before.lengths[gained].argsort(kind="stable")].tolist()
    tokens = (format_tagged_tokens(before.words_of(u), before.tags_of(u)) for u in shortest)
    examples = list(dict.fromkeys(map(" ".join, tokens)))[:_EXAMPLE_COUNT]
    lost = int((was_parsed & ~is_parsed).sum())
    return TaggerFault(*candidate[1:], int(changed.sum()), len(gained), lost, examples)
