"""The `posterior` command: decide which of several grammars a corpus supports."""

from collections.abc import Sequence
from dataclasses import replace

from satzbau.analysis.comparison.attribution import attribute_margins
from satzbau.analysis.comparison.context import ComparisonContext
from satzbau.analysis.comparison.groups import compare_groups
from satzbau.analysis.comparison.mixture import fit_mixture
from satzbau.analysis.comparison.robustness import cross_validate, run_restarts
from satzbau.analysis.comparison.subset_diagnostics import compute_diagnostics
from satzbau.analysis.comparison.verdict import Sample, decide_verdict
from satzbau.analysis.grouping import GroupKeys, group_utterances, parse_group_keys
from satzbau.analysis.scores import BaselineGain, CorpusSize, rank_scores
from satzbau.core import (
    InputError,
    Progress,
    check_at_least,
    check_at_most,
    ignore_progress,
    pcfg,
    to_list,
)
from satzbau.core.parallel import limit_jobs
from satzbau.core.tagging import Preparation
from satzbau.inputs import (
    CorpusSource,
    GrammarSources,
    get_grammar_notes,
    load_compared_grammars,
    load_comparison,
    match_grammar,
    match_level,
)
from satzbau.results.posterior import PosteriorResult, iter_caveats
from satzbau.results.verdict import format_verdict
lazy from satzbau.core.grammars import remove_rules


@limit_jobs
def posterior(
    grammar: GrammarSources = None,
    corpus: CorpusSource = None,
    *,
    against: GrammarSources = None,
    without: str | Sequence[str] | None = None,
    by: GroupKeys = None,
    details: bool = False,
    why: bool = False,
    mixture: bool = False,
    restarts: int = 0,
    folds: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    preparation: Preparation | None = None,
    progress: Progress = ignore_progress,
) -> PosteriorResult:
    """Score grammars and their rivals, and decide which of them the corpus supports.

    Args:
        grammar: One or several grammars, each a shipped name, a path or a loaded grammar.
        corpus: A path or a loaded corpus; by default the bundled sample.
        against: The rivals; by default the four shipped grammars.
        without: Rules or left sides, as `%remove` takes them. Each adds a rival: the one named
            grammar with it removed. There are then no default rivals.
        by: Add `groups`, with the verdict in each group of utterances. One or several of
            `age:3m`, `child`, `speaker`, `file`, `transcript`, `lines:N` and `utterances:N`.
        details: Add the diagnostics of the subset score and the ranking after each of its steps.
        why: Add the rules and utterances that contribute most to the best grammar's margins.
        mixture: Add the share of each grammar and of noise in a mixture of all of them.
        restarts: The number of additional fits per grammar, from random probabilities.
        folds: Add the held-out cross-entropy over this number of folds.
        seed: The seed of the bootstrap, the restarts and the folds.
        jobs: The number of worker processes; by default all cores if the cost is high.
        scheduler: The address of a Dask scheduler that runs the fits.
        preparation: How a raw corpus is selected, cleaned and tagged.
        progress: Called with the task, the completed steps and the total steps.
    """
    check_at_least(0, restarts=restarts)
    group_keys = parse_group_keys(by)
    check_at_least(2, folds=folds, allow_none=True)
    if (removals := list(dict.fromkeys(to_list(without)))) and len(to_list(grammar)) != 1:
        cause = f"without needs one grammar, got {len(to_list(grammar))}"
        raise InputError(cause, "Name it with --grammar.", code="conflicting-options")
    if removals:
        _check_removals(grammar, list(map(str, removals)))
    rivals = to_list(against) or (grammar if removals else None)
    grammars, requested_names, prepared = load_comparison(
        grammar, rivals, corpus, preparation, progress
    )
    named = grammars[0]
    reduced = [
        replace(remove_rules(named, [text]), name=f"{named.name} without {' '.join(text.split())}")
        for text in map(str, removals)
    ]
    grammars += [match_grammar(rival, prepared) for rival in reduced]
    check_at_most(len(prepared), folds=folds)
    grouping = group_utterances(prepared, group_keys) if group_keys else None
    context = ComparisonContext(grammars, prepared, seed, jobs, scheduler, progress)
    strings, restart_scores = prepared.strings, None
    fits = context.fit_grammars()
    if restarts:
        fits, restart_scores = run_restarts(context, fits, restarts)
    decision = decide_verdict(Sample.from_corpus(prepared), grammars, fits, seed)
    verdict = format_verdict(decision, [g.name for g in grammars])
    scores = rank_scores(decision, grammars, fits, strings, requested_names)
    groups = (
        compare_groups(context, grouping, requested_names, format_verdict) if grouping else None
    )
    ranking = [(grammars[index], fits[index]) for index in decision.ranking]
    context = replace(context, grammars=[g for g, _ in ranking])
    ranked: list[pcfg.GrammarFit] = [fit for _, fit in ranking]

    size, baselines = (
        CorpusSize.from_strings(prepared.name, strings),
        context.compute_baselines(),
    )
    gain = baselines.compute_gain(ranked[0].strict)
    baseline_gain = BaselineGain(baselines.best, gain, gain / size.words)
    return PosteriorResult(
        corpus=size,
        grammars=scores,
        baselines=baselines.scores,
        baseline_gain=baseline_gain,
        outcome=decision.outcome,
        winner=None if decision.winner_index is None else scores[0].name,
        verdict=verdict,
        caveats=list(iter_caveats(scores, baselines.scores, baseline_gain, decision.outcome)),
        over_noise=decision.over_noise,
        resampled="utterances" if prepared.transcript_ids is None else "transcripts",
        restarts=restart_scores,
        held_out=None if folds is None else cross_validate(context, folds),
        details=compute_diagnostics(context, ranked) if details else None,
        why=attribute_margins(context, ranked) if why else None,
        mixture=fit_mixture(context, ranked) if mixture else None,
        groups=groups,
        signature=context.format_signature(restarts=restarts, folds=folds),
        notes=(
            *prepared.notes,
            *get_grammar_notes(grammars, prepared),
            *(grouping.notes if grouping else ()),
        ),
        trained={g.name: pcfg.with_probabilities(g, f.em_fit.probabilities) for g, f in ranking},
    )


def _check_removals(source: GrammarSources, removals: list[str]) -> None:
    """Raise, before the corpus is loaded, for a removal that is invalid at every level."""
    grammar = load_compared_grammars(source, source)[0][0]
    if grammar.induction_kind:
        cause = f"without needs a written grammar, and {grammar.name} is induced"
        raise InputError(cause, "Write it to a file with induce.", code="conflicting-options")
    for text in removals:
        try:
            remove_rules(grammar, [text])
        except InputError as error:
            try:
                remove_rules(match_level(grammar, "clauses"), [text])
            except InputError:
                raise error from None
