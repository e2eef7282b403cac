"""The noise models, which generate the utterances that a grammar does not explain."""

from typing import NamedTuple

import numpy as np

from satzbau.core.arrays import Ints
from satzbau.core.pcfg.ngrams import NGramModel
from satzbau.core.pcfg.strings import Strings

_BIGRAM_CONCENTRATION = 0.3


class NoiseModel(NamedTuple):
    """Categorical distributions with Dirichlet priors, and each string's draws from them."""

    draws: Ints
    """String i draws the outcomes `draws[offsets[i]:offsets[i + 1]]`: one more than its length."""
    distribution_ids: Ints
    """[outcome]. An outcome that no string draws may be omitted."""
    support_sizes: Ints
    """[distribution], the number of outcomes including the omitted ones."""
    concentration: float
    """The Dirichlet parameter of each outcome."""
    length_count: int
    """The number of leading outcomes that are lengths. The others are tags."""


def build_unigram_noise(strings: Strings) -> NoiseModel:
    """Return the noise of the strict score: a length, and then independent tags."""
    sizes = np.array([strings.lengths.max(), len(strings.symbols)])
    draws = np.insert(strings.tokens + sizes[0], strings.offsets[:-1], strings.lengths - 1)
    return NoiseModel(draws, np.arange(2).repeat(sizes), sizes, 1.0, int(sizes[0]))


def build_bigram_noise(strings: Strings) -> NoiseModel:
    """Return noise that draws each tag, and the end of the string, given the previous tag."""
    model = NGramModel(strings, 2)
    sizes = np.full(model.context_ids.max() + 1, model.outcome_count)
    return NoiseModel(model.gram_ids, model.context_ids, sizes, _BIGRAM_CONCENTRATION, 0)
