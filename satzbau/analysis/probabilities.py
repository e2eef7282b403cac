"""Choice of a grammar's rule probabilities: trained, read from its file, or uniform."""

from typing import NamedTuple

import numpy as np

from satzbau.analysis.budget import GENERATION_BUDGET, compute_iteration_cap
from satzbau.analysis.coverage import CoverageCounts
from satzbau.core import Progress, grammars, pcfg
from satzbau.core.arrays import Floats
from satzbau.core.grammars import Grammar
from satzbau.inputs import (
    PreparedCorpus,
    TerminalMapping,
    format_no_parse_note,
    get_grammar_notes,
    match_classes,
)


class RuleProbabilities(NamedTuple):
    """Probabilities of shape (rules,). `source` is `trained`, `file` or `uniform`.

    `coverage` is None without a corpus, and `fit` is None without training.
    """

    values: Floats
    source: str
    notes: tuple[str, ...]
    coverage: CoverageCounts | None = None
    fit: pcfg.EMFit | None = None


def extend_to_strings(
    grammar: Grammar, probabilities: Floats, strings: pcfg.Strings
) -> tuple[Grammar, Floats]:
    """Return `grammar` and its `probabilities` [rule], extended to the classes of `strings`."""
    tagset = TerminalMapping(grammar).tagset
    if match_classes(grammar, strings.symbols, tagset) is grammar:
        return grammar, probabilities
    weighted = pcfg.with_probabilities(grammar, probabilities)
    extended = match_classes(weighted, strings.symbols, tagset)
    return extended, pcfg.get_rule_probabilities(extended)


def choose_probabilities(
    grammar: Grammar,
    corpus: PreparedCorpus | None,
    progress: Progress,
    *,
    iterations: int | None = None,
    quick: bool = False,
    start: str = "uniform",
    pseudocount: float = 0.0,
) -> RuleProbabilities:
    """Train on `corpus` if there is one; else use the grammar's probabilities, or uniform ones.

    Args:
        grammar: The grammar.
        corpus: The training corpus, or None.
        progress: The progress callback.
        iterations: The exact number of EM iterations. None trains until convergence.
        quick: Train only if the grammar has no probabilities, and within a cost budget.
        start: The initial probabilities of training: `uniform`, or `file` for the grammar's own.
        pseudocount: Added to the expected count of each rule that has no pseudocount of its own.
    """
    values = pcfg.get_rule_probabilities(grammar)
    source = "file" if grammar.has_probabilities else "uniform"
    if corpus is None:
        return RuleProbabilities(values, source, grammars.get_warnings(grammar))
    notes = (*corpus.notes, *get_grammar_notes([grammar], corpus))
    forest = pcfg.parse(grammar, corpus.strings, progress)
    coverage = CoverageCounts.from_strings(corpus.strings, forest.parsed)
    keeps_own = quick and grammar.has_probabilities
    if not (coverage.parsed or keeps_own):
        notes += (format_no_parse_note(grammar),)
    if keeps_own or (quick and not coverage.parsed):
        return RuleProbabilities(values, source, notes, coverage)
    if quick:
        iterations = compute_iteration_cap(GENERATION_BUDGET, forest.cost_per_iteration)
        if iterations < GENERATION_BUDGET.max_iterations:
            notes += (f"Trained for {iterations} iterations only. For more, use `satzbau train`.",)
    own = [rule.pseudocount for rule in grammar.rules]
    if pseudocount and (own_count := len(own) - own.count(None)):
        notes += (f"The file's own pseudocounts apply to {own_count:,} of {len(own):,} rules.",)
    fit = pcfg.train(
        forest,
        iterations,
        start=values if start == "file" else None,
        pseudocounts=np.array([pseudocount if value is None else value for value in own], float),
        progress=progress,
    )
    if iterations is None and not fit.converged:
        notes += (f"Training did not converge in {len(fit.log_likelihoods) - 1:,} iterations.",)
    return RuleProbabilities(fit.probabilities, "trained", notes, coverage, fit)
