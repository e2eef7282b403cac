"""Measure how much a fitted grammar prefers utterances to reordered copies of them."""

import math

import numpy as np
lazy from scipy.special import bdtr, stdtrit

from satzbau.core.arrays import Floats, compute_log
from satzbau.core.grammars import Grammar
from satzbau.core.pcfg.parsing import parse, recognise
from satzbau.core.pcfg.scoring import GrammarFit
from satzbau.core.pcfg.strings import Strings

# One-sided. Each grammar of a comparison is a further chance of a false positive.
_CONFIDENCE_LEVEL = 0.999


def estimate_order_gain(
    grammar: Grammar, fit: GrammarFit, corpus: Strings, pairs: Strings, is_held_out: bool = False
) -> float:
    """Return a lower confidence limit of an utterance's lead over its copy, in nats per token.

    If the fit has seen the utterances and not the copies, the cost of its parameters is subtracted.

    Args:
        grammar: The grammar to test.
        fit: Its fit to `corpus`.
        corpus: The distinct strings of the whole corpus.
        pairs: A sample of the utterances, followed by the copy of each.
        is_held_out: Whether the utterances of `pairs` are from outside `corpus`.
    """
    distinct, string_ids = pairs.deduplicate()
    attested, copies = _compute_log_ratios(grammar, fit, corpus, distinct)[
        string_ids.reshape(2, -1)
    ]
    gains, count = attested - copies, len(attested)
    if count < 2:
        return -math.inf
    error = stdtrit(count - 1, _CONFIDENCE_LEVEL) * gains.std(ddof=1) / math.sqrt(count)
    cost = max(fit.strict.kl_divergence - fit.noise_only.kl_divergence, 0) / corpus.counts.sum()
    return float((gains.mean() - error - (0 if is_held_out else cost)) / pairs.lengths.mean())


def parses_more_copies(grammar: Grammar, pairs: Strings) -> bool:
    """Return whether a grammar parses significantly more copies than utterances, by a sign test.

    Args:
        grammar: The grammar to test.
        pairs: A sample of the utterances, followed by the copy of each.
    """
    distinct, string_ids = pairs.deduplicate()
    attested, copies = recognise(grammar, distinct)[string_ids.reshape(2, -1)]
    loss_count, change_count = (attested & ~copies).sum(), (attested != copies).sum()
    return bool(bdtr(loss_count, change_count, 0.5) < 1 - _CONFIDENCE_LEVEL)


def _compute_log_ratios(
    grammar: Grammar, fit: GrammarFit, corpus: Strings, strings: Strings
) -> Floats:
    """Return ln P − ln P_noise [string] under the posterior means. A new tag is the rarest one.

    Dividing by the noise cancels the frequencies of the tags, which change when words are retagged.
    """
    sources, lengths, tags, (rules,) = fit.strict.means
    probabilities = dict(zip(corpus.symbols, tags.tolist(), strict=True))
    log_tags = np.log([probabilities.get(symbol, tags.min()) for symbol in strings.symbols])
    log_noise = np.add.reduceat(log_tags[strings.tokens], strings.offsets[:-1])
    log_noise += compute_log(sources[-1] * lengths.take(strings.lengths - 1, mode="clip"))
    inside = parse(grammar, strings).compute_inside(rules)
    return np.logaddexp(0, math.log(sources[0]) + inside.log_probabilities - log_noise)
