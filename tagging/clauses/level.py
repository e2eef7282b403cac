"""Choosing the level of clauses for a prepared corpus, and converting the corpus to it."""

from dataclasses import replace

import numpy as np

from satzbau.core import InputError
from satzbau.core.corpora import Corpus
from satzbau.core.tagging.clauses.labels import Function, classify_word
from satzbau.core.tagging.clauses.tagset import CLAUSE_TAGSET, are_clause_terminals
from satzbau.core.tagging.filter_statistics import Funnel, FunnelStep, PreparationOutput
from satzbau.core.textio import format_count
lazy from satzbau.core.tagging.clauses.extraction import MIN_CONSTITUENT_COUNT, extract_clauses

RELATIONS_REMEDY = (
    "To test word order in any language, the corpus needs dependency relations: add "
    "--tagger stanza, or give a CoNLL-U treebank or CHAT with %mor and %gra."
)
_STEP = "no-clause"


def has_relations(corpus: Corpus) -> bool:
    """Return whether any token of `corpus` has a head and a relation of Universal Dependencies."""
    analyses = corpus.annotations.get("analysis")
    if analyses is None:
        return False
    words = map(classify_word, analyses.drop_unused_values().values)
    return any(word.head_offset and word.function != Function.OTHER for word in words)


def choose_level(output: PreparationOutput, *, is_for_shipped_grammars: bool) -> str:
    """Return the level at which `output` is analysed if no option and no grammar decides it."""
    if output.tagger == "terminals":
        fits_clauses = are_clause_terminals(output.corpus.tags.values)
    else:
        is_german = output.properties.get("language", "deu") == "deu"
        fits_clauses = not is_german and has_relations(output.corpus)
    default = "clauses" if is_for_shipped_grammars and fits_clauses else "tags"
    return "clauses" if output.properties.get("level") == "clauses" else default


def convert_to_clauses(output: PreparationOutput, *, keep_utterances: bool) -> PreparationOutput:
    """Drop the utterances without a clause, and replace the others by their clauses.

    Args:
        output: A corpus with an analysis, or strings of terminals, which are used as they are.
        keep_utterances: Keep the words and their analysis, as a prepared file stores them.
    """
    properties = output.properties | {"level": "clauses"}
    if not keep_utterances:
        properties["tagset"] = CLAUSE_TAGSET.name
    if output.tagger == "terminals":
        return replace(output, properties=properties)
    corpus = output.corpus
    if not has_relations(corpus):
        cause = "the level of clauses needs dependency relations, and this corpus has none"
        raise InputError(cause, RELATIONS_REMEDY, code="missing-relations")
    clauses, utterances = extract_clauses(corpus, corpus.annotations["analysis"])
    if not len(clauses):
        cause = (
            f"none of the {format_count(len(corpus), 'utterance')} has a finite clause with "
            f"{MIN_CONSTITUENT_COUNT} constituents or more"
        )
        remedy = "The relations must be those of Universal Dependencies or of %gra."
        raise InputError(cause, remedy, code="empty-corpus")

    has_clause = np.bincount(utterances, minlength=len(corpus)) > 0
    steps = (*output.funnel.steps, FunnelStep(_STEP, 0, int((~has_clause).sum())))
    dropped_by = output.dropped_by.copy()
    dropped_by[np.flatnonzero(dropped_by == 0)[~has_clause]] = len(steps)
    notes = [note for note in output.notes if "(--tagger ud)" not in note]  # no tag is used
    notes.append(
        f"The terminals are {CLAUSE_TAGSET.title} (--level clauses): "
        f"{format_count(len(clauses), 'clause')} from "
        f"{format_count(int(has_clause.sum()), 'utterance')}. Each clause counts as an utterance."
    )
    return replace(
        output,
        corpus=corpus.take(has_clause) if keep_utterances else clauses,
        funnel=Funnel(output.funnel.read, steps),
        dropped_by=dropped_by,
        notes=tuple(notes),
        properties=properties,
    )
