"""Compare two versions of a grammar: their rules, coverage and metrics."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from satzbau.analysis.ambiguity import Ambiguity
from satzbau.analysis.comparison.verdict import Sample, decide_verdict
from satzbau.analysis.evaluation import GrammarEvaluation
from satzbau.analysis.scores import StrictSummary, SubsetSummary, summarise_fits
from satzbau.core import LazySequence
from satzbau.core.arrays import Ints, Mask
from satzbau.core.grammars import Grammar, format_rule, get_display_name
from satzbau.core.pcfg import Decision
from satzbau.inputs import PreparedCorpus


class Example(NamedTuple):
    """One utterance, and the number of changed utterances that have its tag string."""

    utterances: int
    example: str


def compare_rules(old: Grammar, new: Grammar) -> dict[str, Any]:
    """Return the fields of `GrammarChanges` that describe rules."""
    old_rules, new_rules = _format_source_rules(old), _format_source_rules(new)
    return {
        "rules_added": [text for key, text in new_rules.items() if key not in old_rules],
        "rules_removed": [text for key, text in old_rules.items() if key not in new_rules],
        "start": None if old.start == new.start else (old.start, new.start),
    }


def _format_source_rules(grammar: Grammar) -> dict[object, str]:
    """Map a version-independent key to the text of each rule, except those of helper symbols.

    A helper's rules follow from its display name, and its suffix from the order of the file.
    """
    rules = [rule for rule in grammar.written_rules if rule.lhs not in grammar.helpers]
    keys = [
        (r.lhs, r.features, *((s.terminal, get_display_name(s.name)) for s in r.rhs)) for r in rules
    ]
    return {key: format_rule(grammar, rule) for key, rule in zip(keys, rules, strict=True)}


def compare_coverage(corpus: PreparedCorpus, old: Mask, new: Mask, show: int) -> dict[str, Any]:
    """Return the fields of `GrammarChanges` that describe utterances.

    `old` and `new`, of shape (utterances,), mark what each version parses.
    """
    changes = {"gained": new & ~old, "lost": old & ~new}
    examples = {key: _list_examples(corpus, mask.nonzero()[0]) for key, mask in changes.items()}
    return {
        **{key: int(mask.sum()) for key, mask in changes.items()},
        **{f"{key}_distinct": len(rows) for key, rows in examples.items()},
        **{f"{key}_examples": rows[:show] for key, rows in examples.items()},
        "all_examples": examples,
    }


def _list_examples(corpus: PreparedCorpus, utterance_ids: Ints) -> Sequence[Example]:
    """Return one example per string, by descending count in `utterance_ids`, then by length."""
    string_ids, first_indices, counts = np.unique(
        corpus.string_ids[utterance_ids], return_index=True, return_counts=True
    )
    order = np.lexsort((corpus.strings.lengths[string_ids], -counts))
    example_ids, sizes = utterance_ids[first_indices[order]], counts[order].tolist()
    return LazySequence(len(order), lambda i: Example(sizes[i], corpus.tagged(example_ids[i])))


@dataclass(frozen=True)
class GrammarMetrics:
    """The coverage, ambiguity, overgeneration and scores of one version of a grammar."""

    name: str
    rules: int
    parsed: int
    parsed_distinct: int
    ambiguity: Ambiguity
    shuffles_accepted: float | None
    moves_accepted: float | None
    strict: StrictSummary
    subset: SubsetSummary


def compute_metrics(evaluations: Sequence[GrammarEvaluation]) -> list[GrammarMetrics]:
    """Return the metrics of evaluations on one corpus, with a common scale for the subset score."""
    grammars, fits = [e.grammar for e in evaluations], [e.grammar_fit for e in evaluations]
    summaries = summarise_fits(grammars, fits, evaluations[0].strings)
    return [
        GrammarMetrics(
            **summary,
            ambiguity=evaluation.ambiguity,
            shuffles_accepted=evaluation.overgeneration.shuffles_accepted,
            moves_accepted=evaluation.overgeneration.moves_accepted,
        )
        for evaluation, summary in zip(evaluations, summaries, strict=True)
    ]


def decide_between_versions(
    corpus: PreparedCorpus, evaluations: Sequence[GrammarEvaluation], seed: int
) -> Decision:
    """Apply the rules of `posterior` to the evaluations of the old and the new version."""
    grammars, fits = [e.grammar for e in evaluations], [e.comparison_fit for e in evaluations]
    return decide_verdict(Sample.from_corpus(corpus), grammars, fits, seed)
