"""The `bigspa` command: score learners and grammars on ordering bags of words."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from satzbau.analysis.bigspa.datasets import DatasetBuilder, Source
from satzbau.core import (
    InputError,
    Progress,
    check_at_least,
    check_choice,
    corpora,
    ignore_progress,
    to_list,
)
from satzbau.core.bigspa import (
    PAPER_LEARNERS,
    Learner,
    LearnerScore,
    Trial,
    compute_mean_scores,
    run_paired_tests,
    run_welch_tests,
    score_learners,
)
from satzbau.core.parallel import run_tasks
from satzbau.core.tagging import Preparation
from satzbau.results.bigspa import BigSpaResult
lazy from satzbau.analysis.bigspa.pcfg_learner import GrammarLearner
lazy from satzbau.analysis.budget import MIN_PARALLEL_BIGSPA_TOKENS
lazy from satzbau.core.bigspa import LogLinear
lazy from satzbau.inputs import (
    CorpusSource,
    GrammarSource,
    get_grammar_notes,
    load_grammars,
    resolve_corpus,
    split_corpora,
)
lazy from satzbau.inputs.levels import match_level, require_level

type LearnerLike = str | Learner | type[Learner]

_PAPER_LEARNERS_BY_NAME = {learner.name: learner for learner in PAPER_LEARNERS}
_LEARNER_NAMES = (*_PAPER_LEARNERS_BY_NAME, "loglinear")
_LEARNER_GROUPS = {"paper": tuple(_PAPER_LEARNERS_BY_NAME), "all": _LEARNER_NAMES}


def bigspa(
    corpus: CorpusSource | Sequence[CorpusSource] = None,
    *,
    train: CorpusSource = None,
    test: CorpusSource = None,
    learners: LearnerLike | Sequence[LearnerLike] = (),
    grammars: GrammarSource | Sequence[GrammarSource] = (),
    level: str | None = None,
    errors: int | None = 0,
    preparation: Preparation | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = ignore_progress,
) -> BigSpaResult:
    """Score learners on the BIG–SPA task of Chang, Lieven & Tomasello (2008).

    A learner receives the words of a test utterance as a bag and chooses one word at a time. Its
    sentence prediction accuracy (SPA) is the percentage of utterances that it orders correctly.

    Args:
        corpus: One corpus or several, in any language; by default the bundled sample. Each is
            run Adult–Adult, and Adult–Child if it has a target child.
        train, test: Instead of `corpus`, train on all of one corpus and test on all of another.
        learners: Names, or subclasses of `Learner` or their instances. `paper`, the default,
            selects the paper's nine, and `all` adds `loglinear`.
        grammars: Grammars to train on the training part and score as further learners.
        level: `words`, as they were transcribed, or `tags`, from the corpus that `posterior`
            uses. The default is `tags` if there are grammars, and else `words`.
        errors: The number of incorrect utterances to list per result, or None for all.
        preparation: For words, only its roles, speakers, ages and language may be set.
        jobs, scheduler: The number of worker processes, or the address of a Dask scheduler.
        progress: The progress callback.
    """
    given = to_list(corpus) if _are_files(corpus) else split_corpora(corpus)
    sources, grammar_list = list(map(_resolve_source, given)), to_list(grammars)
    level = level or ("tags" if grammar_list else "words")
    check_choice("level", level, ("words", "tags"))
    check_at_least(0, errors=errors, allow_none=True)
    if (train is None) != (test is None) or (sources and train is not None):
        cause = "--train and --test must be given together, and without --corpus"
        remedy = "Give one file, directory or zip to each of them, or use --corpus alone."
        raise InputError(cause, remedy, code="conflicting-options")
    if grammar_list and level != "tags":
        cause = "a grammar orders tags, not words"
        raise InputError(cause, "Use --level tags.", code="conflicting-options")
    named_learners = _create_learners(to_list(learners) or ["paper"])
    grammar_learners = (
        _create_grammar_learners(grammar_list, named_learners) if grammar_list else []
    )

    compared = [learner.grammar for learner in grammar_learners]
    if compared:
        preparation = require_level(compared, preparation or Preparation())
    datasets = DatasetBuilder(level == "tags", preparation, progress, compared)
    if train is not None and test is not None:
        datasets.add_pair(_resolve_source(train), _resolve_source(test))
    else:
        datasets.add_corpora(sources or [corpora.SAMPLE_DIRECTORY])

    if grammar_list and datasets.prepared[0].level == "clauses":
        matched = [match_level(grammar, "clauses") for grammar in load_grammars(grammar_list)]
        grammar_learners = _create_grammar_learners(matched, named_learners)
    all_learners = [*named_learners, *grammar_learners]
    run = partial(run_tasks, jobs=jobs, scheduler=scheduler, progress=progress)
    scores = _run_trials(datasets.trials, all_learners, errors, run)
    typology = {summary.name: summary.typology or "" for summary in datasets.summaries}
    notes = datasets.notes
    notes += _collect_grammar_notes(grammar_learners, datasets) if grammar_learners else []
    notes += [f"{s.corpus}, {s.condition}: {s.learner} {s.note}." for s in scores if s.note]
    return BigSpaResult(
        level=level,
        corpora=tuple(datasets.summaries),
        results=tuple(scores),
        means=compute_mean_scores(scores),
        paired_tests=tuple(run_paired_tests(scores)),
        welch_tests=tuple(run_welch_tests(scores, typology)),
        notes=tuple(dict.fromkeys(notes)),
    )


def _create_learners(requested: Sequence[LearnerLike]) -> list[Learner]:
    """Return one learner for each distinct name, class or instance."""
    expanded: list[Any] = []
    for item in requested:
        if isinstance(item, str):
            for name in item.lower().replace("–", "-").replace(",", " ").split() or [item]:
                expanded += map(_get_builtin_learner, _LEARNER_GROUPS.get(name, [name]))
        else:
            expanded.append(item)
    distinct = {id(item): item for item in expanded}.values()
    learners = [item() if isinstance(item, type) else item for item in distinct]
    for learner in learners:
        if not isinstance(learner, Learner) or not learner.name:
            cause = f"{type(learner).__name__} is not a learner with a name"
            remedy = "Derive its class from satzbau.Learner, and set its `name`."
            raise InputError(cause, remedy, code="invalid-learner")
        if sum(other.name == learner.name for other in learners if isinstance(other, Learner)) > 1:
            cause = f"two learners are called {learner.name}"
            raise InputError(cause, "Give each its own `name`.", code="invalid-learner")
    return learners


def _get_builtin_learner(name: str) -> type[Learner]:
    check_choice("learner", name, (*_LEARNER_NAMES, *_LEARNER_GROUPS))
    return _PAPER_LEARNERS_BY_NAME.get(name) or LogLinear


def _are_files(corpus: object) -> bool:
    """Return whether `corpus` is certainly paths. Resolving other values imports the engine."""
    items = corpus if isinstance(corpus, list | tuple) else [corpus]
    return all(isinstance(item, os.PathLike | None) for item in items)


def _resolve_source(corpus: CorpusSource) -> Source:
    if isinstance(corpus, str | os.PathLike):
        return corpus
    resolved = resolve_corpus(corpus)
    if not isinstance(resolved, tuple):
        return resolved
    if len(resolved) > 1:
        cause = f"train and test must be one corpus each, got {len(resolved)} paths"
        raise InputError(cause, "Give their directory.", code="invalid-argument")
    return resolved[0]


def _create_grammar_learners(
    sources: Sequence[GrammarSource], others: Sequence[Learner]
) -> list[GrammarLearner]:
    by_name = {grammar.name: grammar for grammar in load_grammars(sources)}
    learners = [GrammarLearner(grammar) for grammar in by_name.values()]
    for learner in learners:
        if learner.name in (*_LEARNER_NAMES, *(other.name for other in others)):
            learner.name += " (grammar)"
    return learners


def _collect_grammar_notes(
    learners: Sequence[GrammarLearner], datasets: DatasetBuilder
) -> list[str]:
    compared = [learner.grammar for learner in learners]
    notes = [note for corpus in datasets.prepared for note in get_grammar_notes(compared, corpus)]
    if any(corpus.corpus.terminator.mask("?".__eq__).any() for corpus in datasets.prepared):
        notes.append("Unlike the other learners, a grammar is not told which bags are questions.")
    return notes


def _run_trials(
    trials: list[Trial], learners: list[Learner], max_errors: int | None, run: Callable[..., Any]
) -> list[LearnerScore]:
    """Score learners through `run`. The paper's share a task per trial; others get one each."""
    shared = [learner for learner in learners if type(learner) in PAPER_LEARNERS]
    separate = [[learner] for learner in learners if learner not in shared]
    groups = [*separate, shared] if shared else separate
    tasks = [(trial, group, max_errors) for group in groups for trial in trials]
    token_count = len(separate) * sum(len(trial.training.tokens) for trial in trials)
    # The budget module imports the grammar engine, which the paper's learners do not need.
    heavy = bool(separate) and token_count > MIN_PARALLEL_BIGSPA_TOKENS
    results = run(score_learners, tasks, task="Ordering bags", heavy=heavy)
    by_key = {(s.corpus, s.condition, s.learner): s for scores in results for s in scores}
    return [by_key[t.corpus, t.condition, learner.name] for t in trials for learner in learners]
