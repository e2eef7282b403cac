"""The `watch` command: on each save, report the check and coverage, then scores and advice."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from threading import Event
from typing import NamedTuple

import numpy as np

from satzbau.analysis.evaluation import GrammarEvaluation
from satzbau.analysis.grammar_diff import (
    compare_coverage,
    compare_rules,
    compute_metrics,
    decide_between_versions,
)
from satzbau.analysis.overgeneration import build_probes
from satzbau.commands.check import check
from satzbau.commands.explain import explain_evaluation
from satzbau.core import InputError, Progress, check_at_least, grammars, ignore_progress
from satzbau.core.arrays import Mask
from satzbau.core.grammars import Grammar
from satzbau.core.tagging import Preparation
from satzbau.core.textio import read_text
from satzbau.inputs import (
    CorpusSource,
    FileWatcher,
    GrammarSource,
    PreparedCorpus,
    classify_corpus,
    get_grammar_notes,
    load_corpus,
    load_grammar,
    match_grammar,
    match_level,
    reload_corpus,
)
from satzbau.results.verdict import describe_versions
from satzbau.results.watch import (
    AdviceUpdate,
    CoverageUpdate,
    ErrorUpdate,
    ScoreUpdate,
    WatchUpdate,
)


def watch(
    grammar: GrammarSource,
    corpus: CorpusSource = None,
    *,
    suite: str | Path | None = None,
    show: int = 3,
    seed: int = 0,
    preparation: Preparation | None = None,
    stop: Event | None = None,
    progress: Progress = ignore_progress,
) -> Iterator[WatchUpdate]:
    """Yield results for the current version of a grammar, and again after each save.

    Its includes, its suite and the preparation's word lists and corrections are also watched. A
    result's `event` is `coverage`, then `scores` and `advice` unless a new save cancels them; or
    `error`, after which watching continues.

    Args:
        grammar: A shipped name, a path, or a grammar that was loaded from a file.
        corpus: A path or a loaded corpus; by default the bundled sample.
        suite: A file of test items. The default is NAME.suite beside NAME.cfg.
        show: The maximum number of gained and of lost examples.
        seed: The seed of the overgeneration probes and of the sample for the rule search.
        preparation: How a raw corpus is selected, cleaned and tagged.
        stop: An event that ends the iteration when it is set, from any thread.
        progress: Called during the initial preparation of the corpus.
    """
    check_at_least(0, show=show)
    if not isinstance(grammar, str | os.PathLike):
        grammar = load_grammar(grammar)
    if isinstance(grammar, Grammar) and not grammar.files:
        cause = f"grammar {grammar.name} has no file to watch"
        raise InputError(cause, "Save it, and pass the path.", code="invalid-argument")
    source = grammar.files[0] if isinstance(grammar, Grammar) else os.fspath(grammar)
    path, suite_path = grammars.locate_grammar(source), Path(suite) if suite else None
    initial = []
    with suppress(InputError):  # the loop reports a faulty grammar, and waits for the next save
        initial.append(grammars.load_grammar_file(path))
    prepared = load_corpus(corpus, preparation, progress, grammars=initial)
    if initial:
        path = match_level(initial[0], prepared.level).files[0]
    return _WatchLoop(path, suite_path, prepared, show, seed, stop or Event()).iter_updates()


class _CancelledError(Exception):
    """A newer save or the stop event has cancelled the current computation."""


class _Version(NamedTuple):
    """A valid saved grammar, with the corpus as it was prepared at that time."""

    corpus: PreparedCorpus
    evaluation: GrammarEvaluation

    def get_parsed_mask(self, corpus: PreparedCorpus, default: Mask) -> Mask:
        """Mark the utterances of `corpus` that this version parsed; shape (utterances,).

        `corpus` may be prepared differently. Utterances new to it take their value from `default`.
        """
        parsed = self.evaluation.parsed[self.corpus.string_ids]
        if corpus is self.corpus:
            return parsed
        parsed_by_key = dict(zip(_iter_utterance_keys(self.corpus), parsed.tolist(), strict=True))
        values = map(parsed_by_key.get, _iter_utterance_keys(corpus), default.tolist(), strict=True)
        return np.fromiter(values, bool)


@dataclass
class _WatchLoop:
    """The state that `watch` keeps between saves."""

    path: Path
    suite: Path | None
    corpus: PreparedCorpus
    show: int
    seed: int
    stop: Event

    def __post_init__(self) -> None:
        self.probes = build_probes(self.corpus.strings, seed=self.seed, tagset=self.corpus.tagset)
        self.preparation_texts = [read_text(path) for path in self.corpus.preparation.files]
        self.watcher = FileWatcher()
        self.latest: _Version | None = None
        self.previous: _Version | None = None
        self.is_advice_sent = False
        self.sent_notes: set[str] = set()

    def iter_updates(self) -> Iterator[WatchUpdate]:
        changed_paths = [self.path]
        for save_index in count():
            self.watcher, file_names = FileWatcher(), list(map(str, changed_paths))
            try:
                update = self._compute_coverage(save_index, file_names)
                yield update
                yield from self._iter_scores_and_advice(save_index)
            except _CancelledError:
                pass
            except InputError as error:
                if not self.watcher.list_changed():
                    path = None if error.path is None else str(error.path)
                    yield ErrorUpdate(save_index, file_names, str(error), path, error.line)
            if not (changed_paths := self.watcher.wait(self.stop)):
                return

    def _raise_if_cancelled(self, task: str = "", done: int = 0, total: int = 0) -> None:
        """Raise _CancelledError after a save or stop. Long computations call it as `progress`."""
        if self.stop.is_set() or self.watcher.list_changed():
            raise _CancelledError

    def _compute_coverage(self, save_index: int, file_names: list[str]) -> CoverageUpdate:
        preparation, progress = self.corpus.preparation, self._raise_if_cancelled
        self.watcher.add(self.suite or self.path.with_suffix(".suite"), *preparation.files)
        grammar = self._load_grammar()
        self.watcher.add(*(path.with_suffix(".suite") for path in grammar.files if not self.suite))
        self._reload_corpus_if_changed(grammar)
        check_result = check(grammar, self.suite, preparation=preparation, progress=progress)
        old, corpus = self.latest, self.corpus
        grammar = match_grammar(grammar, corpus)
        new = _Version(corpus, GrammarEvaluation(grammar, self.probes, progress))
        if old and old.corpus is corpus and old.evaluation.grammar == grammar:
            new = old
        elif old:
            new.evaluation.reuse_coverage(old.evaluation)
        parsed = new.evaluation.parsed[corpus.string_ids]
        # A file that was read in the middle of a save must not become the latest version.
        self._raise_if_cancelled()
        if new is not old:
            self.previous, self.latest, self.is_advice_sent = old, new, False
        baseline = old or new
        return CoverageUpdate(
            **compare_rules(baseline.evaluation.grammar, grammar),
            **compare_coverage(corpus, baseline.get_parsed_mask(corpus, parsed), parsed, self.show),
            save=save_index,
            files=file_names,
            check=check_result,
            utterances=len(corpus),
            parsed=int(parsed.sum()),
            is_first=old is None,
            notes=self._filter_new_notes((*corpus.notes, *get_grammar_notes([grammar], corpus))),
        )

    def _load_grammar(self) -> Grammar:
        try:
            grammar = grammars.load_grammar_file(self.path, read=self.watcher.read)
        except InputError:
            # With a custom `read`, an undecodable include is reported as missing. Load without it
            # to raise the accurate error.
            grammars.load_grammar_file(self.path)
            raise
        self.watcher.add(*grammar.files)
        return grammar

    def _reload_corpus_if_changed(self, grammar: Grammar) -> None:
        preparation = self.corpus.preparation
        texts = [read_text(path) for path in preparation.files]
        if texts == self.preparation_texts:
            corpus = load_corpus(self.corpus, None, self._raise_if_cancelled, grammars=[grammar])
        else:
            corpus = reload_corpus(self.corpus, preparation, [grammar], self._raise_if_cancelled)
        # Two versions are scored on the same token classes, which may be finer than before.
        old = self.latest if corpus.corpus.tags is self.corpus.corpus.tags else None
        if old and corpus.classifier is not self.corpus.classifier:
            corpus = classify_corpus(self.corpus, [grammar, old.evaluation.grammar])
        if corpus is not self.corpus:
            self._raise_if_cancelled()
            self.corpus, self.preparation_texts = corpus, texts
            self.probes = build_probes(corpus.strings, seed=self.seed, tagset=corpus.tagset)
            if old:
                matched = match_grammar(old.evaluation.grammar, corpus)
                evaluation = GrammarEvaluation(matched, self.probes, self._raise_if_cancelled)
                self.latest = _Version(corpus, evaluation)

    def _iter_scores_and_advice(self, save_index: int) -> Iterator[WatchUpdate]:
        if self.is_advice_sent or self.latest is None:
            return
        old, new, corpus = self.previous, self.latest.evaluation, self.corpus
        evaluations = [old.evaluation, new] if old and old.corpus is corpus else [new]
        metrics = compute_metrics(evaluations)
        update = ScoreUpdate(save_index, None, metrics[-1], ())
        if len(evaluations) > 1:
            decision = decide_between_versions(corpus, evaluations, self.seed)
            outcome, winner, verdict = describe_versions(decision)
            update = replace(
                update, old=metrics[0], outcome=outcome, winner=winner, verdict=verdict
            )
        self._raise_if_cancelled()
        yield replace(update, notes=self._filter_new_notes(new.notes))
        result = explain_evaluation(
            new, corpus, self.suite, top=1, seed=self.seed, jobs=1, progress=new.progress
        )
        self._raise_if_cancelled()
        self.is_advice_sent = True
        yield AdviceUpdate(
            save_index,
            next(iter(result.proposals), None),
            next(iter(result.suspects), None),
            next(iter(result.tagger_faults), None),
        )

    def _filter_new_notes(self, notes: tuple[str, ...]) -> tuple[str, ...]:
        """Return the notes that no earlier update had, and record them as sent."""
        new_notes = tuple(note for note in notes if note not in self.sent_notes)
        self.sent_notes.update(new_notes)
        return new_notes


def _iter_utterance_keys(prepared: PreparedCorpus) -> Iterator[tuple[str, int, str]]:
    """Yield each utterance's file, line and text, which cleaning and tagging do not change."""
    corpus, size = prepared.corpus, len(prepared)
    columns = corpus.file.get_slice(0, size), corpus.line.tolist(), corpus.text.get_slice(0, size)
    return zip(*columns, strict=True)
