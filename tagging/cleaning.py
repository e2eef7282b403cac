"""The cleaning steps. They are independent of any grammar."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from satzbau.core.arrays import Mask, compute_offsets
from satzbau.core.corpora import Column, Corpus, ReadResult, get_language_name
from satzbau.core.tagging import columns
from satzbau.core.tagging.columns import count_per_utterance, count_words
from satzbau.core.tagging.filter_statistics import UtteranceFilter
from satzbau.core.tagging.german.elisions import expand_elision
from satzbau.core.tagging.german.umlauts import restore_corpus_umlauts
from satzbau.core.tagging.language_identification import find_foreign_lines
from satzbau.core.tagging.preparation import Preparation
from satzbau.core.tagging.rewriting import rewrite_words
from satzbau.core.tagging.wordlists import RewriteRule, WordLists

MIN_WORD_COUNT = 3
REMOVAL_STEPS = ("fillers", "tag-questions")
EDIT_STEPS = ("umlauts", "colloquial", *REMOVAL_STEPS)
_CHAT_CODE = re.compile(r"[\[<&@(+^‡„\x15:0](?:(?<![:0])|(?<=\w:)\w|(?<=\b0)\w)")
_PARTLY_UNINTELLIGIBLE = re.compile("^xx|xx$")
_MIN_NOTED_FOREIGN_SHARE = 0.2
_MAX_PASSES = 5  # one rewrite can create the context for another: `ach ja nee`, `ham wer`


def needs_cleaning(source: ReadResult, settings: Preparation) -> bool:
    """Return True for a transcript, and for a tagged corpus only if `settings.clean` is set."""
    return source.kind == "transcript" or bool(settings.clean)


def clean_utterances(
    utterances: UtteranceFilter,
    source: ReadResult,
    settings: Preparation,
    lists: WordLists,
    language: str,
    german_steps: Sequence[str],
) -> None:
    """Run the enabled cleaning steps. `german_steps` is empty for other languages."""
    if not needs_cleaning(source, settings):
        return
    corpus = utterances.corpus
    if source.kind == "transcript" and settings.is_step_enabled("codes"):
        # The readers have already removed the codes; this only records the count.
        has_codes = corpus.text.drop_unused_values().mask(_CHAT_CODE.search)
        utterances.apply_edit("codes", corpus, has_codes & (corpus.lengths > 0))
    if settings.is_step_enabled("unintelligible"):
        partly = count_per_utterance(corpus, corpus.words.mask(_PARTLY_UNINTELLIGIBLE.search)) > 0
        utterances.drop("unintelligible", source.unintelligible[utterances.source_indices] | partly)
    utterances.drop("empty", count_words(utterances.corpus) == 0)
    if settings.is_step_enabled("other-languages"):
        _drop_other_languages(utterances, language, lists)
    for step in filter(settings.is_step_enabled, german_steps):
        utterances.apply_edit(step, *_run_edit_step(step, utterances.corpus, lists))
    if settings.is_step_enabled("fragments"):
        utterances.drop("fragments", count_words(utterances.corpus) < MIN_WORD_COUNT)


def _drop_other_languages(utterances: UtteranceFilter, language: str, lists: WordLists) -> None:
    is_foreign = find_foreign_lines(utterances.corpus, language, lists)
    if is_foreign.sum() > _MIN_NOTED_FOREIGN_SHARE * len(is_foreign):
        utterances.notes.append(
            f"{is_foreign.sum():,} of {len(is_foreign):,} utterances are not in "
            f"{get_language_name(language)} and were dropped. --language chooses another "
            "language, and --skip other-languages keeps them."
        )
    utterances.drop("other-languages", is_foreign)


def edit_words(corpus: Corpus, settings: Preparation, lists: WordLists) -> Corpus:
    """Run the enabled EDIT_STEPS, skipping a step for each utterance that it would empty."""
    for step in filter(settings.is_step_enabled, EDIT_STEPS):
        edited, _ = _run_edit_step(step, corpus, lists)
        has_words = edited.lengths > 0
        corpus = columns.replace_utterances(corpus, has_words, edited.take(has_words))
    return corpus


def restore_codes(corpus: Corpus) -> Corpus:
    """Replace the words of each line that has CHAT codes with the tokens of its source text."""
    utterances = columns.split_by_utterance(corpus, corpus.words)
    for index in np.flatnonzero(corpus.text.mask(_CHAT_CODE.search)).tolist():
        tokens = corpus.text[index].split()
        utterances[index] = [token for token in tokens if token != corpus.terminator[index]]
    words = Column.from_strings(token for tokens in utterances for token in tokens)
    offsets = compute_offsets(np.fromiter(map(len, utterances), np.intp, len(utterances)))
    return replace(corpus, offsets=offsets, words=words, tags=Column.from_constant("", len(words)))


def _run_edit_step(step: str, corpus: Corpus, lists: WordLists) -> tuple[Corpus, Mask]:
    """Return the edited corpus and a mask of the changed utterances."""
    if step == "umlauts":
        edited = restore_corpus_umlauts(corpus, lists.words["not-umlauts"])
        return edited, _find_respelt_utterances(corpus, edited)
    corpus, changed = _rewrite_repeatedly(corpus, lists.rules[step], _MAX_PASSES)
    if step != "colloquial":
        return corpus, changed
    edited = replace(corpus, words=corpus.words.map(expand_elision))
    if (expanded := _find_respelt_utterances(corpus, edited)).any():
        subset = columns.filter_utterances(edited, expanded)
        subset, _ = _rewrite_repeatedly(subset, lists.rules[step], _MAX_PASSES)
        corpus = columns.replace_utterances(corpus, expanded, subset)
    return corpus, changed | expanded


def _find_respelt_utterances(old: Corpus, new: Corpus) -> Mask:
    old_codes, new_codes = Column.concatenate([old.words, new.words]).codes.reshape(2, -1)
    return count_per_utterance(old, old_codes != new_codes) > 0


def _rewrite_repeatedly(
    corpus: Corpus, rules: Sequence[RewriteRule], max_passes: int
) -> tuple[Corpus, Mask]:
    corpus, changed = rewrite_words(corpus, rules)
    corpus = columns.remove_stray_commas(corpus)
    if max_passes > 1 and changed.any():
        subset = columns.filter_utterances(corpus, changed)
        subset, changed_again = _rewrite_repeatedly(subset, rules, max_passes - 1)
        if changed_again.any():
            corpus = columns.replace_utterances(corpus, changed, subset)
    return corpus, changed
