"""Evaluation of candidate rules: each extended grammar is parsed and scored."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from satzbau.analysis import budget
from satzbau.analysis.evaluation import GrammarEvaluation, compute_change
from satzbau.analysis.overgeneration import Overgeneration, Probes
from satzbau.analysis.repair.admitted_sentences import sample_admitted_strings
from satzbau.analysis.word_sampling import sample_words
from satzbau.core import Progress, grammars, ignore_progress, pcfg
from satzbau.core.arrays import Mask
from satzbau.core.grammars import Grammar, SourceEdit
from satzbau.core.parallel import run_tasks
from satzbau.inputs import PreparedCorpus, list_examples, match_classes

_PILOT_STRING_COUNT, _EXAMPLE_COUNT = 200, 3


@dataclass(frozen=True)
class LineDiff:
    """A replacement for one source line, without its indentation."""

    path: str
    line: int
    old: str
    new: str
    is_shipped: bool
    """Whether the file is a part of satzbau, which the user should not edit."""


@dataclass(frozen=True)
class Proposal:
    """The effect of adding one rule. Overgeneration changes are differences of shares."""

    rule: str
    gained: int
    gained_distinct: int
    strict_change: float
    shuffles_change: float | None
    moves_change: float | None
    starred_accepted: int
    """The length of `starred`."""
    examples: list[str]
    variants: list[str]
    """Rules that keep the starred items out and are estimated to fix the same utterances."""
    admits: list[str]
    """Random new sentences that only the extended grammar parses, as lines for a suite."""
    starred: list[str]
    """The borrowed starred items that would parse. Those of the grammar's own suite never do."""
    changed_rule: str | None
    """The existing rule that `rule` is a small change to."""
    diff: LineDiff | None
    """The change to the source that has the same effect as appending `rule`."""


class Trial(NamedTuple):
    edit: SourceEdit
    changed_rule: str | None
    grammar: Grammar
    """The baseline grammar after `edit`."""
    starred: list[str]
    min_gain: float
    variants: list[str]


class _Measures(NamedTuple):
    parsed: Mask
    strict_score: float
    overgeneration: Overgeneration
    notes: tuple[str, ...]
    admitted: pcfg.Strings


def run_trials(
    trials: list[Trial],
    baseline: GrammarEvaluation,
    corpus: PreparedCorpus,
    seed: int,
    jobs: int | None,
    notes: list[str],
) -> Iterator[Proposal | None]:
    """Yield a Proposal per trial, or None if it is too costly. Append warnings to `notes`."""
    # `watch` cancels through the callback, which cannot be sent to a worker process.
    progress = baseline.progress if jobs == 1 else ignore_progress
    extended = [match_classes(t.grammar, corpus.strings.symbols, corpus.tagset) for t in trials]
    all_measures = run_tasks(
        _measure_grammar,
        [(new, baseline.grammar, baseline.probes, seed, progress) for new in extended],
        jobs=jobs,
        progress=baseline.progress,
        task="Trying new rules",
        heavy=baseline.forest.cost_per_iteration >= budget.MIN_PARALLEL_CANDIDATE_COST,
    )
    shipped_paths = {
        grammars.format_path(f) for f in baseline.grammar.files if grammars.is_shipped(f)
    }
    for trial, measures in zip(trials, all_measures, strict=True):
        if measures is None:
            notes.append(
                f"{trial.edit.text} is skipped: it makes the grammar too ambiguous to score."
            )
            yield None
            continue
        notes += measures.notes
        gained = measures.parsed & ~baseline.parsed
        old, new = baseline.overgeneration, measures.overgeneration
        words = sample_words(measures.admitted, corpus.corpus, np.random.default_rng(seed))
        tags = (list(map(grammars.get_class_tag, string)) for string in measures.admitted)
        diff = None
        if origin := trial.edit.origin:
            diff = LineDiff(*origin, trial.edit.new_line, origin.path in shipped_paths)
        yield Proposal(
            rule=trial.edit.text,
            gained=int(corpus.strings.counts[gained].sum()),
            gained_distinct=int(gained.sum()),
            strict_change=measures.strict_score - baseline.strict_score,
            shuffles_change=compute_change(old.shuffles_accepted, new.shuffles_accepted),
            moves_change=compute_change(old.moves_accepted, new.moves_accepted),
            starred_accepted=len(trial.starred),
            examples=list_examples(corpus, gained, _EXAMPLE_COUNT),
            variants=trial.variants,
            admits=list(map(grammars.format_suite_item, words, tags, strict=True)),
            starred=trial.starred,
            changed_rule=trial.changed_rule,
            diff=diff,
        )


def _measure_grammar(
    new: Grammar, old: Grammar, probes: Probes, seed: int, progress: Progress
) -> _Measures | None:
    if not _is_affordable(new, old, probes.corpus):
        return None
    result = GrammarEvaluation(new, probes, progress)
    uses, rng = result.fit.expected_counts, np.random.default_rng(seed)
    admitted = sample_admitted_strings(new, uses, old, probes.corpus, _EXAMPLE_COUNT, rng)
    return _Measures(
        result.forest.parsed, result.strict_score, result.overgeneration, result.notes, admitted
    )


def _is_affordable(new: Grammar, old: Grammar, strings: pcfg.Strings) -> bool:
    """Estimate from a sample of `strings` whether scoring `new` is within the cost limits."""
    step = 1 + len(strings) // _PILOT_STRING_COUNT
    pilot = strings.take(np.arange(step // 2, len(strings), step))
    cost = pcfg.parse(new, pilot).cost_per_iteration
    if cost * step <= budget.MAX_CANDIDATE_COST:
        return True
    baseline_cost = max(pcfg.parse(old, pilot).cost_per_iteration, len(pilot.tokens) * 10)
    return cost <= budget.MAX_CANDIDATE_COST_RATIO * baseline_cost
