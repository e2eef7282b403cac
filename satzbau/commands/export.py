"""The `export` command: write a grammar for NLTK, lark or io."""

from pathlib import Path

from satzbau.analysis.probabilities import choose_probabilities
from satzbau.commands.output_files import check_output
from satzbau.core import Progress, check_choice, grammars, ignore_progress, pcfg
from satzbau.core.tagging import Preparation
from satzbau.inputs import (
    CorpusSource,
    GrammarSource,
    list_corpus_files,
    load_corpus,
    load_grammar,
    match_grammar,
)
from satzbau.results.export import ExportResult

_WRITERS = {"nltk": grammars.to_text, "lark": grammars.to_lark, "io": grammars.to_io}
_COMMENTS = {"nltk": "# {}", "lark": "// {}"}


def export(
    grammar: GrammarSource,
    to: str = "nltk",
    *,
    train: CorpusSource = None,
    out: str | Path | None = None,
    force: bool = False,
    preparation: Preparation | None = None,
    progress: Progress = ignore_progress,
) -> ExportResult:
    """Write a grammar as plain rules, in a form that NLTK, lark or Mark Johnson's io reads.

    Args:
        grammar: A shipped name, a path or a loaded grammar.
        to: `nltk`, `lark` or `io`.
        train: A corpus to train the probabilities on. Without one, the grammar keeps its own,
            if it has any.
        out: The output file. The result's `text` has the same content.
        force: Replace `out` even if it is not satzbau's own unedited output.
        preparation: How a raw corpus is selected, cleaned and tagged.
        progress: Called with the task, the completed steps and the total steps.
    """
    to = str(to).lower()
    check_choice("export format", to, _WRITERS)
    grammar, output = load_grammar(grammar), None
    if out is not None:
        inputs = [*grammar.files, *list_corpus_files([] if train is None else train, preparation)]
        output = check_output(out, "grammar", inputs, force=force)
    corpus = (
        None if train is None else load_corpus(train, preparation, progress, grammars=[grammar])
    )
    grammar = match_grammar(grammar, corpus, preparation)
    values, _, notes, coverage, fit = choose_probabilities(grammar, corpus, progress)
    if fit:
        grammar = pcfg.with_probabilities(grammar, values)
    if coverage and coverage.parsed:
        share = f"{coverage.parsed:,} of {coverage.utterances:,} utterances"
        notes += (f"Trained on the {share} that the grammar parses.",)
    probabilities = grammar.has_probabilities
    if probabilities and to == "lark":
        notes += ("lark has no probabilities, so they are written as comments.",)
    text = _WRITERS[to](grammar)
    if output and to == "io":
        output.write_table(text.encode())
    elif output:
        text = output.write_text(text, _COMMENTS[to])
    path = output.path if output else None
    return ExportResult(grammar.name, to, len(grammar.rules), probabilities, text, path, notes)
