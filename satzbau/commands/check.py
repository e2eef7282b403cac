"""The `check` command: validate a grammar and run its test suite."""

from os import PathLike, fspath
from pathlib import Path

from satzbau.analysis.suite_runner import run_suite
from satzbau.core import InputError, Progress, grammars, ignore_progress
from satzbau.core.tagging import Preparation
from satzbau.inputs import CorpusSource, GrammarSource, load_grammar, match_grammar
from satzbau.results.check import CheckResult
lazy from satzbau.analysis.probabilities import choose_probabilities
lazy from satzbau.inputs import load_corpus


def check(
    grammar: GrammarSource,
    suite: str | Path | None = None,
    *,
    train: CorpusSource = None,
    preparation: Preparation | None = None,
    progress: Progress = ignore_progress,
) -> CheckResult:
    """List all of a grammar's faults with file and line, and run its test suite.

    Args:
        grammar: A shipped grammar's name, a file, or a loaded grammar.
        suite: A file of test items. The default is NAME.suite beside NAME.cfg, with the suites
            of the files that it includes.
        train: A corpus that supplies the probabilities for items `A > B`. Without one, the
            grammar's own are used, if it has any.
        preparation: How the items that are plain German words are cleaned and tagged.
        progress: Called with the task, the completed steps and the total steps.

    The result's `ok` is false if there is a fault or a failed item. Remarks, known gaps and
    skipped items do not count.
    """
    if isinstance(grammar, str | PathLike):
        grammar = grammars.load_grammar_file(fspath(grammar), lenient=True)
    grammar = load_grammar(grammar)
    if not isinstance(suite, str | PathLike | None):
        cause = f"suite must be a file path, got {suite!r:.60}"
        raise InputError(cause, "Write the items to a file.", code="invalid-argument")
    path = None if suite is None else Path(suite)
    corpus = (
        None if train is None else load_corpus(train, preparation, progress, grammars=[grammar])
    )
    grammar = match_grammar(grammar, corpus, preparation)
    items = grammars.collect_suite_items(grammar, path)
    if suite is not None and not items:
        raise InputError(
            "the suite is empty", "Write one item per line.", code="empty-input", path=path
        )
    probabilities, notes = None, tuple[str, ...]()
    if any(item.less_probable for item in items) and (corpus or grammar.has_probabilities):
        probabilities, _, notes, _, _ = choose_probabilities(grammar, corpus, progress)
    elif corpus:
        notes = ("The suite has no item A > B, so no probabilities were trained.",)
    settings = preparation or Preparation()
    outcomes = run_suite(grammar, items, settings, progress, probabilities) if items else ()
    statuses = [outcome.status for outcome in outcomes]
    diagnostics = grammars.find_faults(grammar)
    return CheckResult(
        grammar=grammar.name,
        rules=len(grammar.written_rules),
        faults=tuple(fault for fault in diagnostics if not fault.is_remark),
        remarks=tuple(fault for fault in diagnostics if fault.is_remark),
        suite=outcomes[0].path if outcomes else None,
        passed=statuses.count("passed"),
        failed=statuses.count("failed"),
        gaps=statuses.count("gap"),
        closed_gaps=statuses.count("closed gap"),
        items=outcomes,
        skipped=statuses.count("skipped"),
        notes=notes,
    )
