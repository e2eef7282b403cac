"""Assigning tags to a corpus: from a tagger and from corrections."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import batched, chain
from pathlib import Path
from typing import cast

import numpy as np

from satzbau.core import Progress, corpora, ignore_progress
from satzbau.core.arrays import Ints, compute_offsets, take_runs
from satzbau.core.corpora import Column, Corpus
from satzbau.core.parallel import iter_results
from satzbau.core.tagging import columns
from satzbau.core.tagging.cache import Cache
from satzbau.core.tagging.corrections import correct_tags, read_corrections
from satzbau.core.tagging.german.capitalisation import Capitalisation, detect_capitalisation
from satzbau.core.tagging.german.stts import STTS_TAGSET
from satzbau.core.tagging.preparation import Preparation
from satzbau.core.tagging.readings import split_readings
from satzbau.core.tagging.tagger import TaggedWord, UniversalTagger, Utterances
from satzbau.core.tagging.tagset import Tagset

BATCH_SIZES = {"hanta": 20_000, "stanza": 2_000}
"""The number of distinct utterances that each tagger processes between two cache writes."""
_MIN_PARALLEL_BATCHES = 4
_CAPITALISATION_SAMPLE_SIZE = 5_000
_MIN_SOURCE_UTTERANCES = 200
_SEPARATOR, _UNTAGGED = "\x1f", "\0"


def detect_source_capitalisation(corpus: Corpus) -> Column:
    """Return the capitalisation of each utterance's source; for a small source, the corpus's."""

    def detect_in_sample(indices: Ints) -> str:
        sample = indices[:: 1 + len(indices) // _CAPITALISATION_SAMPLE_SIZE]
        return detect_capitalisation(_build_tagger_input(corpus.take(sample)))

    def detect_in_source(name: str) -> str:
        indices = np.flatnonzero(sources.mask(name.__eq__))
        is_large_subset = _MIN_SOURCE_UTTERANCES <= len(indices) < len(corpus)
        return detect_in_sample(indices) if is_large_subset else overall

    sources = corpus.file.map(lambda name: name.partition("/")[0]).drop_unused_values()
    overall = detect_in_sample(np.arange(len(corpus)))
    return sources.map(detect_in_source)


def tag_corpus(
    corpus: Corpus,
    capitalisation: Column,
    settings: Preparation,
    cache: Cache | None = None,
    progress: Progress = ignore_progress,
) -> Corpus:
    """Tag each distinct German utterance once, reusing and extending the tags in `cache`."""
    corpora.check_utterance_lengths(corpus, columns.count_words(corpus))
    tagger, batch_size = settings.create_tagger(), BATCH_SIZES[settings.tagger or "hanta"]
    corpus = replace(corpus, tags=Column.from_constant("", len(corpus.words)))
    for style in capitalisation.drop_unused_values().values:
        rows = capitalisation.mask(style.__eq__)
        subset = corpus.take(rows)
        distinct, inverse = columns.deduplicate_utterances(subset)
        tag_batch = partial(tagger.tag, capitalisation=cast(Capitalisation, style))
        tags = _tag_distinct(
            distinct, tag_batch, batch_size, cache, progress, tagger.identity, style
        )
        subset = replace(subset, tags=_broadcast_tags(distinct, inverse, tags))
        corpus = columns.replace_utterances(corpus, rows, subset)
    if cache:
        cache.notes += tuple(tagger.notes)
    return corpus


def _tag_distinct(
    distinct: Corpus,
    tag_batch: Callable[[Utterances, Progress], list[list[str]]],
    batch_size: int,
    cache: Cache | None,
    progress: Progress,
    *conditions: str,
) -> list[list[str]]:
    """Return the labels of each utterance, from `cache` under `conditions` or from `tag_batch`."""

    def report_progress(task: str, done: int, total: int) -> None:
        count = min(batch_size, len(missing) - tagged_count)
        progress(task, tagged_count + done * count // max(total, 1), len(missing))

    lines = ["\t".join(words) for words in _build_tagger_input(distinct)]
    known = {"": ""} | (cache.load_tags(*conditions) if cache else {})
    missing = [line for line in dict.fromkeys(lines) if line not in known]
    batches, tagged_count = list(batched(missing, batch_size, strict=False)), 0
    # stanza has its own threads.
    is_parallel = batch_size == BATCH_SIZES["hanta"] and len(batches) >= _MIN_PARALLEL_BATCHES
    tag_lines = partial(_tag_lines, tag_batch, ignore_progress if is_parallel else report_progress)
    with closing(iter_results(tag_lines, batches, heavy=is_parallel)) as results:
        for batch in batches:
            progress("Tagging", tagged_count, len(missing))
            known |= (tagged := dict(zip(batch, next(results), strict=True)))
            tagged_count += len(batch)
            if cache:
                cache.save_tags(tagged, *conditions)
    return [known[line].split("\t") if line else [] for line in lines]


def _tag_lines(
    tag_batch: Callable[[Utterances, Progress], list[list[str]]],
    progress: Progress,
    lines: Sequence[str],
) -> list[str]:
    return list(map("\t".join, tag_batch([line.split("\t") for line in lines], progress)))


def apply_corrections(
    corpus: Corpus,
    paths: Sequence[str | Path],
    tagset: Tagset = STTS_TAGSET,
    notes: list[str] | None = None,
) -> Corpus:
    """Return `corpus` with the user's corrections applied to its tags and readings.

    Args:
        corpus: A tagged corpus. The rules see its commas and terminators, as the taggers do.
        paths: The corrections files.
        tagset: The tagset of `corpus`. Words are never corrected.
        notes: Receives a note on the corrections that match nothing.
    """
    if not paths or tagset.name == "words":
        return corpus
    rules = read_corrections(paths, tagset)
    # To the rules, the empty tag is an utterance boundary.
    masked_tags = corpus.tags.map(lambda tag: tag or _UNTAGGED)
    distinct, inverse = columns.deduplicate_utterances(replace(corpus, tags=masked_tags))
    utterances = _build_tagger_input(distinct)
    pairs = zip(utterances, columns.split_by_utterance(distinct, distinct.tags), strict=True)
    tags = [[*row, "$."][: len(words)] for words, row in pairs]
    corrected = _broadcast_tags(
        distinct, inverse, correct_tags(rules, utterances, tags, tagset, notes)
    )
    new_tags = corrected.map(lambda label: split_readings(label)[0].removeprefix(_UNTAGGED))
    readings = corrected.map(lambda label: split_readings(label)[1])
    if stored := corpus.annotations.get("readings"):
        # Stored readings apply only as long as the tag does.
        old_codes, new_codes = np.split(Column.concatenate([corpus.tags, new_tags]).codes, 2)
        is_kept = (old_codes == new_codes) & ~readings.mask(bool)
        readings = readings.overwrite(is_kept, stored.take(is_kept))
    return replace(corpus, tags=new_tags).annotate(readings=readings)


def analyse_corpus(
    corpus: Corpus,
    tagger: UniversalTagger,
    batch_size: int,
    cache: Cache | None = None,
    progress: Progress = ignore_progress,
) -> Corpus:
    """Split off clitics, and add the tagger's own tags and its analysis, as `tag_corpus` does."""

    def analyse_batch(utterances: Utterances, report: Progress) -> list[list[str]]:
        rows = tagger.analyse(utterances, report)
        return [[_SEPARATOR.join(map(str, word)) for word in _strip_terminator(r)] for r in rows]

    distinct, inverse = columns.deduplicate_utterances(corpus)
    rows = _tag_distinct(distinct, analyse_batch, batch_size, cache, progress, tagger.identity)
    labels = Column.from_strings(chain.from_iterable(rows))
    offsets, tokens = take_runs(compute_offsets(np.fromiter(map(len, rows), np.intp)), inverse)
    parts = [label.split(_SEPARATOR) for label in labels.values]
    texts = [p[0] for p in parts], [p[1] for p in parts], ["\t".join(p[2:]) for p in parts]
    words, tags, analysis = (Column.from_strings(t).take(labels.codes[tokens]) for t in texts)
    if cache:
        cache.notes += tuple(tagger.notes)
    corpus = replace(corpus, offsets=offsets, words=words, tags=tags)
    return replace(corpus, annotations={"analysis": analysis})


def _strip_terminator(words: list[TaggedWord]) -> list[TaggedWord]:
    """Remove a final terminator, and any dependency on it."""
    if len(words) < 2 or words[-1].form not in (".", "?", "!"):
        return words
    last = len(words) - 1
    pairs = enumerate(words[:last])
    return [w._replace(head_offset=0) if i + w.head_offset == last else w for i, w in pairs]


def _build_tagger_input(corpus: Corpus) -> list[list[str]]:
    """Return the words and commas of each utterance, followed by its terminator if known."""
    marks = corpus.terminator.map(lambda mark: mark and columns.normalise_terminator(mark))
    utterances = columns.split_by_utterance(corpus, corpus.words)
    pairs = zip(utterances, marks.get_slice(0, len(corpus)), strict=True)
    return [[*words, mark] if words and mark else words for words, mark in pairs]


def _broadcast_tags(distinct: Corpus, inverse: Ints, tags: Iterable[Sequence[str]]) -> Column:
    """Expand the `tags` of the `distinct` utterances to a token column, without terminators."""
    word_tags = (row[:length] for row, length in zip(tags, distinct.lengths.tolist(), strict=True))
    column = Column.from_strings(chain.from_iterable(word_tags))
    return column.take(take_runs(distinct.offsets, inverse)[1])
