"""The subset score of Heuser & Tsvilodub (2021, §2.3), which uses only parsed utterances."""

from dataclasses import dataclass
from itertools import compress

from satzbau.core.pcfg.forest import Forest
from satzbau.core.pcfg.prior import compute_log_prior
from satzbau.core.pcfg.training import EMFit


@dataclass(frozen=True)
class SubsetScore:
    """One grammar's terms of the subset score. The scale depends on all compared grammars."""

    mean_per_word: float
    """The mean over parsed utterances of ln P(s) ÷ length."""
    parsed_type_share: float
    log_prior: float
    """The log prior of the rules that occur in at least one parse."""

    def compute_log_likelihood(self, min_parsed_count: int) -> float:
        return self.mean_per_word / self.parsed_type_share * min_parsed_count


def compute_subset_score(forest: Forest, fit: EMFit) -> SubsetScore | None:
    """Compute the subset score, or return None if no string has a parse.

    Args:
        forest: The parses of distinct strings.
        fit: The EM fit on `forest`.
    """
    parsed, strings = forest.parsed, forest.strings
    if not parsed.any():
        return None
    per_word = fit.log_probabilities[parsed] / strings.lengths[parsed].clip(1)
    mean = strings.counts[parsed] @ per_word / strings.counts[parsed].sum()
    used = list(compress(forest.grammar.rules, forest.used_rules))
    return SubsetScore(float(mean), float(parsed.mean()), compute_log_prior(used))
