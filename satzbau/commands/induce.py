"""The `induce` command: derive a grammar from a corpus's strings or trees."""

from pathlib import Path

import numpy as np

from satzbau.analysis.brackets import score_brackets
from satzbau.analysis.treebank import induce_treebank_grammar
from satzbau.commands.output_files import check_output
from satzbau.core import (
    InputError,
    Progress,
    check_at_least,
    check_at_most,
    check_choice,
    ignore_progress,
    pcfg,
)
from satzbau.core.grammars import Grammar
from satzbau.core.tagging import Preparation
from satzbau.core.textio import format_count
from satzbau.inputs import (
    INDUCED_GRAMMARS,
    CorpusSource,
    PreparedCorpus,
    list_corpus_files,
    load_corpus,
)
from satzbau.results.induce import HeldOutResult, InduceResult


def induce(
    kind: str,
    corpus: CorpusSource = None,
    *,
    hold_out: int = 0,
    out: str | Path | None = None,
    force: bool = False,
    preparation: Preparation | None = None,
    progress: Progress = ignore_progress,
) -> InduceResult:
    """Induce a grammar from a corpus, with relative frequencies as its probabilities.

    Args:
        kind: `flat` has one rule per distinct string. `regular` has one state per tag, and the
            transitions of the corpus. `one-state` accepts any string of the corpus's tags.
            `treebank` has the rules of the corpus's bracketed trees.
        corpus: A path or a loaded corpus; by default the bundled sample.
        hold_out: The number of utterances at the end of the corpus that the grammar is scored on,
            and not induced from.
        out: A `.pcfg` file for the grammar, which NLTK reads too, or a `.lt` file for io.
        force: Replace `out` even if it is not satzbau's own unedited output.
        preparation: How a raw corpus is selected, cleaned and tagged.
        progress: Called with the task, the completed steps and the total steps.
    """
    check_choice("kind", kind, (*INDUCED_GRAMMARS, "treebank"))
    check_at_least(0, hold_out=hold_out)
    output = None
    if out is not None:
        output = check_output(out, "grammar", list_corpus_files(corpus, preparation), force=force)
    prepared = load_corpus(corpus, preparation, progress)
    check_at_most(len(prepared) - 1, hold_out=hold_out)
    is_held_out = np.arange(len(prepared)) >= len(prepared) - hold_out
    training = prepared[~is_held_out]
    notes, utterance_count = prepared.notes, len(training)
    if kind == "treebank":
        grammar = _read_off_trees(training)
        utterance_count = int(training.corpus.tree.mask(bool).sum())
        if treeless_count := len(training) - utterance_count:
            notes += (f"Left out: {format_count(treeless_count, 'utterance')} without a tree.",)
    else:
        grammar = pcfg.induce_grammar(kind, training.strings)
    held_out = None
    if hold_out:
        test = prepared[is_held_out]
        forest = pcfg.parse(grammar, test.strings, progress)
        parsed_count = int(test.strings.counts[forest.parsed].sum())
        held_out = HeldOutResult(len(test), parsed_count, score_brackets(forest, test, progress))
    if output:
        output.write_grammar(grammar)
    sizes = len(grammar.rules), len(grammar.nonterminals), len(grammar.terminals)
    path = output.path if output else None
    return InduceResult(kind, utterance_count, *sizes, held_out, path, notes, grammar)


def _read_off_trees(prepared: PreparedCorpus) -> Grammar:
    if prepared.level == "clauses":
        cause = "a treebank grammar has one terminal per word, but the level is clauses"
        raise InputError(cause, "Use --level tags.", code="conflicting-options")
    if grammar := induce_treebank_grammar(prepared.corpus, prepared.tagset.name == "words"):
        return grammar
    remedy = "Name a file of trees such as (S (NP (PRP it)) (VP (VBZ rains))) with --corpus."
    raise InputError(f"{prepared.name} has no bracketed trees", remedy, code="missing-trees")
