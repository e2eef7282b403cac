"""Robustness checks for a comparison: random restarts and k-fold cross-validation."""

from dataclasses import replace

import numpy as np

from satzbau.core.arrays import Floats, Ints
from satzbau.core.grammars import Grammar
from satzbau.core.pcfg.induction import reinduce_grammar
from satzbau.core.pcfg.ngrams import KNESER_NEY, NGRAM_ORDERS, NGramModel, predict_prequentially
from satzbau.core.pcfg.parsing import parse
from satzbau.core.pcfg.strict import StrictModel
from satzbau.core.pcfg.strings import Strings
from satzbau.core.pcfg.training import get_lhs_ids


def sample_probabilities(grammar: Grammar, seed: int, restart: int) -> Floats:
    """Sample rule probabilities, shape [rule], from the Dirichlet(1) prior of each lhs.

    Args:
        grammar: The grammar whose rules get probabilities.
        seed: The random seed.
        restart: The restart index, which selects an independent random stream.
    """
    draws = np.random.default_rng([seed, restart]).exponential(size=len(grammar.rules))
    lhs_ids = get_lhs_ids(grammar)
    return draws / np.bincount(lhs_ids, draws)[lhs_ids]


def split_into_folds(
    string_ids: Ints, transcript_ids: Ints | None, fold_count: int, seed: int
) -> list[Ints]:
    """Return each fold's held-out count per string, shape [string].

    Args:
        string_ids: [utterance], the index of each utterance's string.
        transcript_ids: [utterance], or None. Transcripts are not split if there are at least
            `fold_count` of them.
        fold_count: The number of folds.
        seed: The random seed.
    """
    if transcript_ids is None or transcript_ids.max() + 1 < fold_count:
        string_ids, transcript_ids = np.sort(string_ids), np.arange(len(string_ids))
    units = np.random.default_rng(seed).permutation(transcript_ids.max() + 1)
    fold_ids, size = (units % fold_count)[transcript_ids], string_ids.max() + 1
    return [np.bincount(string_ids[fold_ids == fold], minlength=size) for fold in range(fold_count)]


def compute_held_out_log_likelihood(
    model: Grammar | str, strings: Strings, held_out: Ints
) -> float:
    """Fit `model` to `strings.counts - held_out` and score the held-out utterances.

    Args:
        model: A grammar, which is mixed with noise, or one of `BASELINE_NAMES`. An induced
            grammar is induced again, without the held-out utterances.
        strings: The distinct strings of the whole corpus.
        held_out: [string], the held-out counts.
    """
    train_counts = strings.counts - held_out
    if model == KNESER_NEY:
        string_ids = np.tile(np.arange(len(strings)), 2).repeat(np.append(train_counts, held_out))
        train_count = int(train_counts.sum())
        values = predict_prequentially(KNESER_NEY, strings, string_ids, train_count)
        return float(values[train_count:].sum())
    if isinstance(model, str):
        ngrams = NGramModel(strings, NGRAM_ORDERS[model])
        return float(held_out @ ngrams.predict_log_probabilities(train_counts))
    training = replace(strings, counts=train_counts)
    strict = StrictModel([parse(reinduce_grammar(model, training), training)])
    return float(held_out @ strict.predict_log_probabilities(strict.fit()))
