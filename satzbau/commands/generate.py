"""The `generate` command: sample strings from a grammar."""

from functools import partial

import numpy as np

from satzbau.analysis.generation import SampleDescriber
from satzbau.analysis.probabilities import choose_probabilities
from satzbau.core import InputError, Progress, check_at_least, check_at_most, ignore_progress, pcfg
from satzbau.core.tagging import Preparation
from satzbau.inputs import (
    CorpusSource,
    GrammarSource,
    TerminalMapping,
    load_corpus,
    load_grammar,
    match_grammar,
)
from satzbau.results.generate import GenerateResult

_MAX_STRING_COUNT = 100_000
# This many draws miss a string of probability 1e-4 in one of 20,000 runs.
_DRAW_COUNT = 100_000


def generate(
    grammar: GrammarSource,
    corpus: CorpusSource = None,
    *,
    n: int = 10,
    unseen: int = 10,
    min_length: int | None = None,
    max_length: int | None = None,
    seed: int = 0,
    preparation: Preparation | None = None,
    progress: Progress = ignore_progress,
) -> GenerateResult:
    """Sample from a grammar, and list its likeliest strings that a corpus does not contain.

    A grammar without probabilities is first trained on the corpus, for up to 50 iterations.

    Args:
        grammar: A shipped name, a path or a loaded grammar.
        corpus: The training corpus, which also supplies the words. The default is the bundled
            sample if the grammar's terminals are STTS, and otherwise none.
        n: The number of samples.
        unseen: The number of strings to list that the corpus does not contain. They are the
            likeliest of 100,000 draws.
        min_length: The minimum word count; by default that of the corpus's shortest utterance,
            since cleaning may have removed all shorter ones.
        max_length: The maximum word count; by default 30, or more for a corpus of long utterances.
        seed: The random seed for the strings and their words.
        preparation: How a raw corpus is selected, cleaned and tagged.
        progress: Called with the task, the completed steps and the total steps.
    """
    check_at_least(0, n=n, unseen=unseen, seed=seed)
    check_at_least(0, min_length=min_length, max_length=max_length, allow_none=True)
    check_at_most(_MAX_STRING_COUNT, n=n, unseen=unseen)
    check_at_most(pcfg.MAX_STRING_LENGTH, min_length=min_length)
    grammar = match_grammar(load_grammar(grammar), None, preparation)
    has_corpus = corpus is not None or TerminalMapping(grammar).is_stts
    prepared = (
        load_corpus(corpus, preparation, progress, grammars=[grammar]) if has_corpus else None
    )
    grammar = match_grammar(grammar, prepared, preparation)
    corpus_lengths = np.zeros(1) if prepared is None else prepared.strings.lengths
    if max_length is None:
        max_length = max(30, 2 * int(np.median(corpus_lengths)), 2 * (min_length or 0))
    max_length = min(max_length, pcfg.MAX_STRING_LENGTH)
    if min_length is None:
        min_length = min(int(corpus_lengths.min()), max_length)
    if min_length > max_length:
        cause = f"min_length {min_length} exceeds max_length {max_length}"
        raise InputError(cause, "Lower --min-length.", code="conflicting-options")
    values, source, notes, coverage, _ = choose_probabilities(
        grammar, prepared, progress, quick=True
    )

    sample_rng, unseen_rng, word_rng = np.random.default_rng(seed).spawn(3)
    draw = partial(
        pcfg.sample_strings, grammar, values, min_length=min_length, max_length=max_length
    )
    progress("Sampling", 0, 2)
    samples, lengths = draw(n, sample_rng), f"of {min_length} to {max_length} words"
    if n and not len(samples):
        cause = f"no derivation of {grammar.name} has ended in a string {lengths}"
        remedy = "Change --min-length and --max-length, or look for faults with: satzbau check"
        raise InputError(cause, remedy, code="no-derivation")
    if len(samples) < n:
        notes += (f"Only {len(samples):,} samples: few derivations end in a string {lengths}.",)
    describer = SampleDescriber(grammar, values, prepared, word_rng)
    described, likeliest = describer.describe(samples), []
    if prepared is not None and unseen:
        progress("Searching for unseen strings", 1, 2)
        draws = draw(_DRAW_COUNT, unseen_rng)
        likeliest = describer.find_likeliest_unseen(draws, unseen)
        if len(likeliest) < unseen:
            notes += (f"Unseen strings among {len(draws):,} draws {lengths}: {len(likeliest):,}.",)
    parsed = coverage.parsed if coverage else None
    return GenerateResult(grammar.name, source, seed, parsed, described, likeliest, notes)
