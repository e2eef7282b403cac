"""Lazily evaluate one grammar on one corpus, for `explain`, `diff` and `watch`."""

from functools import cached_property

from satzbau.analysis import budget
from satzbau.analysis.ambiguity import Ambiguity, AmbiguityAnalyzer
from satzbau.analysis.overgeneration import Overgeneration, Probes
from satzbau.core import Progress, ignore_progress, pcfg
from satzbau.core.arrays import Mask
from satzbau.core.grammars import Grammar

# A quick evaluation is reported as approximate if its last iteration gained at least this much.
_MIN_REPORTED_ELBO_GAIN = 1.0


class GrammarEvaluation:
    """The metrics of a grammar on `probes.corpus`, each computed on first access.

    Training stops at the iteration cap of a cost budget; `thorough` selects the larger budget.
    """

    def __init__(
        self,
        grammar: Grammar,
        probes: Probes,
        progress: Progress = ignore_progress,
        thorough: bool = False,
    ) -> None:
        self.grammar, self.probes, self.progress = grammar, probes, progress
        self.strings, self._thorough = probes.corpus, thorough

    @cached_property
    def parsed(self) -> Mask:
        """Shape (strings,). Recognition is faster than parsing, unless the forest exists."""
        if "forest" in vars(self):
            return self.forest.parsed
        return pcfg.recognise(self.grammar, self.strings)

    def reuse_coverage(self, old: GrammarEvaluation) -> None:
        """If this grammar only adds rules to `old`, recognise only the strings that fail there."""
        before, after = old.grammar, self.grammar
        is_comparable = old.strings is self.strings and before.start == after.start
        is_comparable &= before.feature_domains == after.feature_domains
        if is_comparable and set(before.written_rules) <= set(after.written_rules):
            parsed = old.parsed.copy()
            parsed[~old.parsed] = pcfg.recognise(after, self.strings.take(~old.parsed))
            self.parsed = parsed

    @cached_property
    def forest(self) -> pcfg.Forest:
        return pcfg.parse(self.grammar, self.strings, self.progress)

    @cached_property
    def overgeneration(self) -> Overgeneration:
        return self.probes.measure(self.grammar, self.parsed)

    @cached_property
    def ambiguity(self) -> Ambiguity:
        return AmbiguityAnalyzer(self.forest).summarise()

    @cached_property
    def grammar_fit(self) -> pcfg.GrammarFit:
        return pcfg.score_grammar(self.forest, None, self._max_iterations, self.progress)

    @cached_property
    def comparison_fit(self) -> pcfg.ComparisonFit:
        return pcfg.add_bigram_fit(
            self.forest, self.grammar_fit, self._max_iterations, self.progress
        )

    @property
    def _max_iterations(self) -> int:
        forest = self.forest
        return budget.compute_iteration_cap(
            budget.THOROUGH_EVALUATION_BUDGET if self._thorough else budget.QUICK_EVALUATION_BUDGET,
            forest.cost_per_iteration,
            budget.CYCLIC_ITERATION_OVERHEAD if forest.has_cycles else budget.ITERATION_OVERHEAD,
        )

    @property
    def fit(self) -> pcfg.EMFit:
        return self.grammar_fit.em_fit

    @property
    def strict(self) -> pcfg.StrictFit:
        return self.grammar_fit.strict

    @property
    def strict_score(self) -> float:
        return self.grammar_fit.log_posterior

    @property
    def notes(self) -> tuple[str, ...]:
        converged, elbos = self.strict.converged, self.strict.elbo_trace
        if converged or (not self._thorough and elbos[-1] - elbos[-2] < _MIN_REPORTED_ELBO_GAIN):
            return ()
        return (
            "Training was stopped before it converged, so the scores are approximate. "
            "`satzbau posterior` trains for longer.",
        )


def compute_change(old: float | None, new: float | None) -> float | None:
    """Return `new - old`, or None if either is None."""
    return None if old is None or new is None else new - old
