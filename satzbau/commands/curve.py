"""The `curve` command: find the amount of input from which one grammar stays in the lead."""

from collections.abc import Sequence
from itertools import takewhile

from satzbau.analysis.comparison.context import ComparisonContext
from satzbau.analysis.comparison.learning_curve import (
    CurvePoint,
    compute_learning_curve,
    get_default_frequencies,
    get_default_sizes,
)
from satzbau.analysis.scores import CorpusSize
from satzbau.core import Progress, check_at_least, check_at_most, ignore_progress
from satzbau.core.parallel import limit_jobs
from satzbau.core.tagging import Preparation
from satzbau.inputs import (
    CorpusSource,
    GrammarSources,
    get_grammar_notes,
    load_comparison,
)
from satzbau.results.curve import CurveResult


@limit_jobs
def curve(
    grammar: GrammarSources = None,
    corpus: CorpusSource = None,
    *,
    against: GrammarSources = None,
    sizes: Sequence[int] | None = None,
    frequencies: Sequence[int] | None = None,
    repeats: int = 3,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    preparation: Preparation | None = None,
    progress: Progress = ignore_progress,
) -> CurveResult:
    """Compute the strict score on growing input, by size, by the child's age and by frequency.

    Args:
        grammar: One or several grammars, each a shipped name, a path or a loaded grammar.
        corpus: A path or a loaded corpus; by default the bundled sample.
        against: The rivals; by default the four shipped grammars.
        sizes: Utterance counts; by default 10, 30, 100, .... The whole corpus is always added.
        frequencies: Levels, each of the strings that occur at least that often; with `types`, by
            default 1, 3, 10, .... The whole corpus is always added. Given without `sizes`, they
            replace the curves by size and by age.
        repeats: The number of random permutations of the corpus that subsamples are taken from.
        seed: The seed of the permutations and the bootstrap.
        jobs: The number of worker processes; by default all cores if the cost is high.
        scheduler: The address of a Dask scheduler that runs the fits.
        preparation: How a raw corpus is selected, cleaned and tagged.
        progress: Called with the task, the completed steps and the total steps.
    """
    check_at_least(1, repeats=repeats, sizes=min(sizes or [1]), frequencies=min(frequencies or [1]))
    grammars, _, prepared = load_comparison(grammar, against, corpus, preparation, progress)
    context = ComparisonContext(grammars, prepared, seed, jobs, scheduler, progress)
    sizes = sorted(set(sizes or ([] if frequencies else get_default_sizes(len(prepared)))))
    if frequencies:
        check_at_most(int(prepared.frequencies.max()), frequencies=max(frequencies))
    elif prepared.preparation.types:
        frequencies = get_default_frequencies(prepared.frequencies)
    by_size, by_age, by_frequency = compute_learning_curve(
        context, sizes, repeats, frequencies or ()
    )
    leader = by_size[-1].leaders[0]
    size_point, age_point = (_find_lead_start(points, leader) for points in (by_size, by_age))
    level_point = _find_lead_start(by_frequency, leader)
    notes = (*prepared.notes, *get_grammar_notes(grammars, prepared))
    if not by_age and (sizes or not by_frequency):
        notes += ("The corpus has no range of ages, so there is no curve by age.",)
    elif by_age and (ageless_count := len(prepared) - by_age[-1].utterances):
        notes += (
            f"{ageless_count:,} utterances have no age, and are omitted from the curve by age.",
        )
    return CurveResult(
        corpus=CorpusSize.from_strings(prepared.name, prepared.strings),
        by_size=by_size,
        by_age=by_age,
        by_frequency=by_frequency,
        outcome=by_size[-1].outcomes[0],
        leader=leader,
        leads_from_utterances=size_point.utterances if size_point else None,
        leads_from_age=age_point.age if age_point else None,
        leads_from_frequency=level_point.min_count if level_point else None,
        signature=context.format_signature(repeats=repeats),
        notes=notes,
    )


def _find_lead_start[P: CurvePoint](points: list[P], name: str | None) -> P | None:
    """Return the first point from which the grammar `name` wins in every subsample."""
    final_points = list(takewhile(lambda point: set(point.leaders) == {name}, reversed(points)))
    return final_points[-1] if final_points and name else None
