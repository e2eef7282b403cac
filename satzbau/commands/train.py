"""The `train` command: fit a grammar's rule probabilities to a corpus."""

import math
from numbers import Real
from pathlib import Path

from satzbau.analysis.probabilities import choose_probabilities
from satzbau.commands.output_files import check_output
from satzbau.core import (
    InputError,
    Progress,
    check_at_least,
    check_choice,
    grammars,
    ignore_progress,
    pcfg,
)
from satzbau.core.tagging import Preparation
from satzbau.inputs import (
    CorpusSource,
    GrammarSource,
    list_corpus_files,
    load_corpus,
    load_grammar,
    match_grammar,
)
from satzbau.results.train import TrainResult

_UNIFORM_TOLERANCE = 0.01


def train(
    grammar: GrammarSource,
    corpus: CorpusSource = None,
    *,
    iterations: int | None = None,
    start: str = "uniform",
    pseudocount: float = 0.0,
    out: str | Path | None = None,
    force: bool = False,
    preparation: Preparation | None = None,
    progress: Progress = ignore_progress,
) -> TrainResult:
    """Fit a grammar's rule probabilities by inside-outside.

    Args:
        grammar: A shipped name, a path or a loaded grammar.
        corpus: A path or a loaded corpus; by default the bundled sample.
        iterations: The exact number of iterations. By default training stops when an iteration
            changes the log-likelihood by less than 1e-9 of its value, or after 1,000.
        start: The initial probabilities: `uniform`, or `file` for the grammar's own.
        pseudocount: Added to each rule's expected count in each iteration. A rule of a `.lt` file
            that has its own pseudocount keeps it.
        out: A `.pcfg` file for the trained grammar, which NLTK reads too, or a `.lt` file for io.
        force: Replace `out` even if it is not satzbau's own unedited output.
        preparation: How a raw corpus is selected, cleaned and tagged.
        progress: Called with the task, the completed steps and the total steps.
    """
    check_at_least(0, iterations=iterations, allow_none=True)
    check_choice("start", start, ("uniform", "file"))
    if not (isinstance(pseudocount, Real) and 0 <= float(pseudocount) < math.inf):
        cause = f"pseudocount must be a finite number >= 0, got {pseudocount!r}"
        raise InputError(cause, code="out-of-range")
    grammar, output = load_grammar(grammar), None
    if start == "file" and not grammar.has_probabilities:
        cause = f"start is file, but {grammar.name} has no probabilities"
        raise InputError(
            cause, "Give its rules weights, or omit --start.", code="conflicting-options"
        )
    if Path(out or "").suffix.lower() == ".lt":
        grammars.to_io(grammar)  # Raises before the training if io cannot read the grammar.
    if out is not None:
        inputs = [*grammar.files, *list_corpus_files(corpus, preparation)]
        output = check_output(out, "grammar", inputs, force=force)
    prepared = load_corpus(corpus, preparation, progress, grammars=[grammar])
    grammar = match_grammar(grammar, prepared)
    _, _, notes, coverage, fit = choose_probabilities(
        grammar, prepared, progress, iterations=iterations, start=start, pseudocount=pseudocount
    )
    assert coverage is not None and fit is not None
    trained = pcfg.with_probabilities(grammar, fit.probabilities)
    initial = pcfg.get_rule_probabilities(grammar) - pcfg.get_uniform_probabilities(grammar)
    if start == "uniform" and abs(initial).max() > _UNIFORM_TOLERANCE:
        notes += ("Training started from uniform probabilities. --start file uses the file's.",)
    if output:
        output.write_grammar(trained)
    return TrainResult(
        grammar.name,
        *coverage,
        converged=fit.converged,
        log_likelihood=fit.log_likelihoods,
        out=output.path if output else None,
        notes=notes,
        grammar=trained,
        expected_counts=fit.expected_counts.tolist(),
    )
