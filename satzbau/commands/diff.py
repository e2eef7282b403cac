"""The `diff` command: compare two versions of a grammar."""

from satzbau.analysis.evaluation import GrammarEvaluation, compute_change
from satzbau.analysis.grammar_diff import (
    compare_coverage,
    compare_rules,
    compute_metrics,
    decide_between_versions,
)
from satzbau.analysis.overgeneration import build_probes
from satzbau.core import Progress, check_at_least, ignore_progress
from satzbau.core.tagging import Preparation
from satzbau.inputs import (
    CorpusSource,
    GrammarSource,
    get_grammar_notes,
    is_revision,
    load_corpus,
    load_grammars,
    load_revision,
    match_grammar,
)
from satzbau.results.diff import DiffResult
from satzbau.results.verdict import describe_versions


def diff(
    old: GrammarSource,
    new: GrammarSource,
    corpus: CorpusSource = None,
    *,
    show: int = 5,
    seed: int = 0,
    preparation: Preparation | None = None,
    progress: Progress = ignore_progress,
) -> DiffResult:
    """Compare two grammars' rules, coverage, ambiguity, overgeneration and scores.

    Args:
        old: A shipped name, a path, a loaded grammar, or a file in a git revision, as in
            `HEAD~1:my.cfg`. Its includes then come from the same revision.
        new: The other version, in any of the same forms.
        corpus: A path or a loaded corpus; by default the bundled sample.
        show: The maximum number of gained and of lost examples. `.tables` has all of them.
        seed: The seed of the overgeneration probes, and of the verdict's resamples.
        preparation: How a raw corpus is selected, cleaned and tagged.
        progress: Called with the task, the completed steps and the total steps.
    """
    check_at_least(0, show=show)
    grammars = load_grammars([load_revision(str(g)) if is_revision(g) else g for g in (old, new)])
    prepared = load_corpus(corpus, preparation, progress, grammars=grammars)
    grammars = [match_grammar(grammar, prepared) for grammar in grammars]
    probes = build_probes(prepared.strings, seed=seed, tagset=prepared.tagset)
    evaluations = [GrammarEvaluation(g, probes, progress, thorough=True) for g in grammars]
    before, after = compute_metrics(evaluations)
    old_parsed, new_parsed = (evaluation.parsed[prepared.string_ids] for evaluation in evaluations)
    notes = (*prepared.notes, *get_grammar_notes(grammars, prepared))
    outcome, winner, verdict = describe_versions(
        decide_between_versions(prepared, evaluations, seed)
    )
    return DiffResult(
        **compare_rules(*grammars),
        **compare_coverage(prepared, old_parsed, new_parsed, show),
        utterances=len(prepared),
        distinct=len(prepared.strings),
        old=before,
        new=after,
        strict_change=after.strict.log_posterior - before.strict.log_posterior,
        subset_change=compute_change(before.subset.log_posterior, after.subset.log_posterior),
        outcome=outcome,
        winner=winner,
        verdict=verdict,
        notes=tuple(dict.fromkeys([*notes, *evaluations[0].notes, *evaluations[1].notes])),
        show=show,
    )
