"""The scores of the n-gram baselines, and what a grammar adds to the best of them."""

from typing import NamedTuple

import numpy as np
lazy from scipy.special import expit

from satzbau.core.arrays import Floats, Ints
from satzbau.core.pcfg.ngrams import KNESER_NEY, NGRAM_ORDERS, NGramModel, predict_prequentially
from satzbau.core.pcfg.strict import StrictFit
from satzbau.core.pcfg.strings import Strings

_MIXTURE_ITERATIONS = 30


class Baselines(NamedTuple):
    """The n-gram models' scores on one corpus."""

    scores: dict[str, float]
    """The log-likelihood of each model in `BASELINE_NAMES`."""
    best: str
    string_ids: Ints
    """[utterance], in the order of the prequential prediction."""
    log_probabilities: Floats
    """[utterance], under the model `best`."""

    def compute_gain(self, fit: StrictFit) -> float:
        """Return a lower bound on the log-likelihood that `fit` adds to the model `best`.

        Each utterance comes from `fit` or from the n-gram model, with a weight that EM estimates.
        The KL divergence of `fit` and ln(N + 1) for the weight are subtracted.
        """
        log_ratios = fit.log_probabilities[self.string_ids] - self.log_probabilities
        count, weight = len(log_ratios), 0.5
        for _ in range(_MIXTURE_ITERATIONS):
            weight = (expit(log_ratios + np.log(weight / (1 - weight))).sum() + 1) / (count + 2)
        gain = np.logaddexp(np.log(weight) + log_ratios, np.log1p(-weight)).sum()
        return max(float(gain - fit.kl_divergence - np.log1p(count)), 0.0)


def compute_baselines(strings: Strings) -> Baselines:
    """Score a corpus under each n-gram model.

    The Kneser-Ney score depends on the order of the utterances, so it uses one fixed permutation.

    Args:
        strings: The distinct strings, with their counts.
    """
    string_ids = np.random.default_rng(0).permutation(
        np.arange(len(strings)).repeat(strings.counts)
    )
    scores = {
        name: NGramModel(strings, order).compute_log_marginal_likelihood()
        for name, order in NGRAM_ORDERS.items()
    }
    log_probabilities = predict_prequentially(KNESER_NEY, strings, string_ids)
    scores[KNESER_NEY] = float(log_probabilities.sum())
    if (best := max(scores, key=scores.__getitem__)) != KNESER_NEY:
        log_probabilities = predict_prequentially(best, strings, string_ids)
    return Baselines(scores, best, string_ids, log_probabilities)
