"""Compare grammars within each group of utterances, by the rules of the whole comparison."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import batched
from typing import NamedTuple

import numpy as np

from satzbau.analysis.comparison.context import ComparisonContext, parse_and_score, score_forest
from satzbau.analysis.comparison.fit_cache import compute_fit_key
from satzbau.analysis.comparison.verdict import Sample, decide_verdict
from satzbau.analysis.grouping import Group, Grouping
from satzbau.analysis.scores import GrammarScore, rank_scores
from satzbau.core import pcfg
from satzbau.core.arrays import Ints
from satzbau.core.grammars import Grammar
from satzbau.core.parallel import report_subtask

_GROUP_BATCH_SIZE = 50
# Looser than the default, to save iterations. It changes a score by about 0.001 nats.
_GROUP_TOLERANCE = 1e-7


@dataclass(frozen=True)
class PosteriorGroup(Group):
    """The comparison within one group. The fields mean the same as for the whole corpus."""

    distinct: int
    words: int
    grammars: list[GrammarScore]
    outcome: pcfg.Outcome
    winner: str | None
    verdict: str
    over_noise: pcfg.Margin


class _Subset(NamedTuple):
    """The arguments of `Forest.take`."""

    indices: Ints
    strings: pcfg.Strings


def compare_groups(
    context: ComparisonContext,
    grouping: Grouping,
    requested_names: set[str],
    format_verdict: Callable[[pcfg.Decision, list[str]], str],
) -> list[PosteriorGroup]:
    """Fit every grammar to each group alone, and decide each group's verdict.

    Args:
        context: The grammars and settings.
        grouping: The groups.
        requested_names: The grammars that were named, as opposed to rivals.
        format_verdict: States a decision, given the names of the grammars.
    """
    corpus, grammars = grouping.corpus, context.grammars
    samples = [Sample.from_corpus(corpus, members.indices) for members in grouping.groups]
    subsets = []
    for sample in samples:
        indices = np.empty(len(sample.strings), np.intp)
        indices[sample.string_ids] = corpus.string_ids[sample.utterances]
        subsets.append(_Subset(indices, sample.strings))
    # Each batch parses its strings once. Its size bounds the memory for the fits.
    groups: list[PosteriorGroup] = []
    for batch in batched(range(len(samples)), _GROUP_BATCH_SIZE, strict=False):
        fits_by_grammar = _fit_subsets(context, corpus.strings, [subsets[i] for i in batch])
        for index, fits in zip(batch, zip(*fits_by_grammar, strict=True), strict=True):
            context.progress("Deciding", index, len(samples))
            sample, ids = samples[index], samples[index].transcript_ids
            decision = decide_verdict(sample, grammars, fits, context.seed)
            induced = [pcfg.reinduce_grammar(grammar, sample.strings) for grammar in grammars]
            scores = rank_scores(decision, induced, fits, sample.strings, requested_names)
            group = PosteriorGroup(
                *grouping.groups[index][:-1],
                utterances=len(sample.utterances),
                transcripts=None if ids is None else int(ids.max()) + 1,
                distinct=len(sample.strings),
                words=int(sample.strings.counts @ sample.strings.lengths),
                grammars=scores,
                outcome=decision.outcome,
                winner=None if decision.winner_index is None else scores[0].name,
                verdict=format_verdict(decision, [grammar.name for grammar in grammars]),
                over_noise=decision.over_noise,
            )
            groups.append(group)
    return groups


def _fit_subsets(
    context: ComparisonContext, strings: pcfg.Strings, subsets: list[_Subset]
) -> list[list[pcfg.ComparisonFit]]:
    """Return the fits [grammar][subset], from the cache if it has them."""
    parts = [compute_fit_key(subset.strings) for subset in subsets]
    texts = (repr([compute_fit_key(strings, g), g.induction_kind, parts]) for g in context.grammars)
    keys = [hashlib.sha256(text.encode()).hexdigest()[:32] for text in texts]
    models: list[tuple[str, Grammar | None]] = list(zip(keys, context.grammars, strict=True))
    return context.run_cached_fits("Scoring groups", score_subsets, models, strings, subsets)


def score_subsets(
    grammar: Grammar, strings: pcfg.Strings, subsets: Sequence[_Subset]
) -> list[pcfg.ComparisonFit]:
    """Fit `grammar` to each of the `subsets` of `strings`, parsing each string once."""
    if grammar.induction_kind:
        parts = (subset.strings for subset in subsets)
        return [parse_and_score(pcfg.reinduce_grammar(grammar, part), part) for part in parts]
    used = np.unique(np.concatenate([subset.indices for subset in subsets]))
    forest = pcfg.parse(grammar, strings.take(used), report_subtask)
    forests = (forest.take(used.searchsorted(s.indices), s.strings) for s in subsets)
    return [score_forest(part, tolerance=_GROUP_TOLERANCE) for part in forests]
