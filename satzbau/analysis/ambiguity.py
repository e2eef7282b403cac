"""Parse counts of a corpus, and the rules that are likely to cause its ambiguity."""

import math
from dataclasses import dataclass

import numpy as np

from satzbau.analysis.budget import MAX_FULL_AMBIGUITY_COST
from satzbau.core import pcfg
from satzbau.core.arrays import Floats, Ints
from satzbau.core.pcfg import Forest
from satzbau.core.textio import ParseCount, to_parse_count

# Each candidate and weighting costs one pass. For a costly forest, as few as 25% are used.
_CANDIDATE_COUNT, _WEIGHTING_COUNT = 40, 12


@dataclass(frozen=True)
class Ambiguity:
    """Parse count statistics of the parsed utterances. `most` is the maximum parse count."""

    parsed: int
    ambiguous: int
    """The number of utterances with more than one parse."""
    infinite: int
    median: ParseCount
    most: ParseCount


class AmbiguityAnalyzer:
    """Statistics of a parse forest that need no training.

    Attributes:
        counts: The exact parse count of each string.
        log_counts: Their natural logarithms, shape (strings,).
        weights: Shape (rules,). All ones, so that parses count equally; uniform probabilities
            if a string has infinitely many parses.
    """

    def __init__(self, forest: Forest) -> None:
        self.forest, self.counts = forest, forest.count_parses()
        self.log_counts: Floats = np.array([math.log(n) if n else -math.inf for n in self.counts])
        self.weights = np.ones(len(forest.grammar.rules))
        self._is_cyclic = math.inf in self.log_counts
        if self._is_cyclic:
            self.weights = pcfg.get_uniform_probabilities(forest.grammar)

    def sort_by_ambiguity(self, string_ids: Ints) -> Ints:
        """Sort `string_ids` by ascending parse count, keeping the order of ties."""
        return string_ids[self.log_counts[string_ids].argsort(kind="stable")]

    def summarise(self) -> Ambiguity:
        """Summarise the parse counts, weighting each string by its frequency."""
        order = self.sort_by_ambiguity(self.forest.parsed.nonzero()[0])
        if not len(order):
            return Ambiguity(0, 0, 0, 0, 0)
        frequency = self.forest.strings.counts
        cumulative = frequency[order].cumsum()
        return Ambiguity(
            parsed=int(cumulative[-1]),
            ambiguous=int(frequency[self.log_counts > 0].sum()),
            infinite=int(frequency[self.log_counts == math.inf].sum()),
            median=to_parse_count(self.counts[order[cumulative.searchsorted(cumulative[-1] / 2)]]),
            most=to_parse_count(self.counts[order[-1]]),
        )

    def find_candidate_rules(self) -> list[int]:
        """Return the indices of the rules that most likely cause ambiguity.

        Removing each rule in turn would cost one pass per rule. Under skewed random weights, a
        rule's expected count varies between the number of utterances that require it and the number
        that can use it, so a few passes estimate its effect.
        """
        forest = self.forest
        rng, lhs_ids = np.random.default_rng(0), pcfg.get_lhs_ids(forest.grammar)
        fraction = np.clip(MAX_FULL_AMBIGUITY_COST / forest.cost_per_iteration, 0.25, 1)
        uses = []
        for weights in np.exp(rng.normal(0, 3, (int(fraction * _WEIGHTING_COUNT), len(lhs_ids)))):
            if self._is_cyclic:
                weights /= 2 * np.bincount(lhs_ids, weights)[lhs_ids]
            inside = forest.compute_inside(weights)
            uses.append(inside.compute_expected_counts(forest.strings.counts))
        scores = np.ptp(uses, axis=0) ** 2 / (np.max(uses, axis=0) + 1e-9)
        return np.argsort(-scores, kind="stable")[: int(fraction * _CANDIDATE_COUNT)].tolist()
