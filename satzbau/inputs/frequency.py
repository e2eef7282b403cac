"""Select utterances by the frequency of their strings: `--types` and `--min-count`."""

from dataclasses import replace

import numpy as np

from satzbau.core import InputError
from satzbau.core.arrays import Floats, Ints, Mask
from satzbau.core.tagging import Funnel, Preparation, PreparationOutput, UtteranceFilter
from satzbau.core.textio import format_count


def select_by_frequency(string_ids: Ints, ages: Floats, types: bool, min_count: int) -> Mask:
    """Return a mask [utterance] of the utterances to keep.

    Args:
        string_ids: [utterance], the index of its distinct string.
        ages: [utterance], in months, or NaN.
        types: Keep one utterance per string: the first at the lowest age.
        min_count: Keep only the strings that occur at least this often.
    """
    is_kept = np.bincount(string_ids)[string_ids] >= min_count
    if types:
        order = ages.argsort(stable=True)
        is_first = np.zeros_like(is_kept)
        is_first[order[np.unique(string_ids[order], return_index=True)[1]]] = True
        is_kept &= is_first
    return is_kept


def drop_by_frequency(selection: UtteranceFilter, string_ids: Ints, settings: Preparation) -> None:
    """Run the steps `min-count` and `types`. `string_ids` has one entry per remaining utterance."""
    if (highest := int(np.bincount(string_ids).max(initial=0))) < settings.min_count:
        cause = f"min_count is {settings.min_count:,}, but the highest count of a string is"
        raise InputError(f"{cause} {highest:,}", "Lower --min-count.", code="empty-corpus")
    if settings.min_count > 1:
        is_kept = select_by_frequency(string_ids, selection.corpus.age, False, settings.min_count)
        selection.drop("min-count", ~is_kept)
        string_ids = string_ids[is_kept]
    if settings.types:
        selection.drop("types", ~select_by_frequency(string_ids, selection.corpus.age, True, 1))


def apply_frequency_filter(
    output: PreparationOutput, string_ids: Ints, settings: Preparation
) -> PreparationOutput:
    """Return `output` after `drop_by_frequency`, with the steps added to its funnel."""
    selection = UtteranceFilter(output.corpus)
    drop_by_frequency(selection, string_ids, settings)
    added = selection.build_output((), output.tagger)
    corpus = replace(added.corpus, tags=added.corpus.tags.drop_unused_values())
    if output.tagset.name == "clauses":  # The funnel counts utterances, not clauses.
        note = f"Selected by frequency: {format_count(len(corpus), 'clause')}."
        return replace(output, corpus=corpus, notes=(*output.notes, note))
    dropped_by, step_count = output.dropped_by.copy(), len(output.funnel.steps)
    dropped_by[dropped_by == 0] = np.where(added.dropped_by, added.dropped_by + step_count, 0)
    funnel = Funnel(output.funnel.read, (*output.funnel.steps, *added.funnel.steps))
    return replace(output, corpus=corpus, funnel=funnel, dropped_by=dropped_by)
