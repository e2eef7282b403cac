"""Execution of a grammar's test suite."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from satzbau.analysis.probabilities import extend_to_strings
from satzbau.core import InputError, Progress, pcfg, suggest
from satzbau.core.arrays import Floats
from satzbau.core.grammars import Grammar, SuiteItem, get_base_tag
from satzbau.core.tagging import Preparation
from satzbau.core.textio import ParseCount, format_parse_count, to_parse_count
from satzbau.inputs import Tagged, TerminalMapping, to_strings

_MAX_TREE_COUNT = 2
_TIE_TOLERANCE = 1e-9

type Status = Literal["passed", "failed", "gap", "closed gap", "skipped"]


@dataclass(frozen=True)
class SuiteOutcome:
    """The outcome of one suite item. `expected` is None if any positive parse count passes."""

    path: str
    line: int
    text: str
    tags: tuple[str, ...]
    expected: ParseCount | None
    parses: ParseCount
    status: Status
    reason: str
    trees: tuple[str, ...]
    """For a failure with too many parses, the most probable trees."""
    inherited: bool = False
    """Whether the item is from the suite of an included file."""


def run_suite(
    grammar: Grammar,
    items: Sequence[SuiteItem],
    preparation: Preparation,
    progress: Progress,
    probabilities: Floats | None = None,
) -> tuple[SuiteOutcome, ...]:
    """Parse `items` and return one outcome per item.

    Args:
        grammar: The grammar to test.
        items: The test items.
        preparation: How items of plain text are cleaned and tagged.
        progress: The progress callback.
        probabilities: Shape (rules,). Without them, `A > B` is skipped if both strings parse.
    """
    mapping = TerminalMapping(grammar, preparation)
    pair_indices = [index for index, item in enumerate(items) if item.less_probable]
    # The second string of each pair follows the strings of all items.
    rows = [*items, *(items[i]._replace(tokens=items[i].less_probable or ()) for i in pair_indices)]
    strings = _read_items(rows, mapping, preparation)
    for item, string in zip(rows, strings, strict=True):
        if len(string.tags) > pcfg.MAX_STRING_LENGTH:
            path, line, text = item.origin
            cause = (
                f"this item has {len(string.tags):,} tags; the limit is {pcfg.MAX_STRING_LENGTH}"
            )
            remedy = "Write one item per line."
            raise InputError(cause, remedy, code="limit-exceeded", path=path, line=line, text=text)
    classes = to_strings(mapping.build_corpus(strings))
    weights = pcfg.get_rule_probabilities(grammar) if probabilities is None else probabilities
    grammar, weights = extend_to_strings(grammar, weights, classes)
    forest = pcfg.parse(grammar, classes, progress)
    counts = forest.count_parses()
    outcomes = [_evaluate_item(*row, mapping) for row in zip(rows, strings, counts, strict=True)]
    if pair_indices:
        scores = forest.compute_inside(weights).log_probabilities.tolist()
        for second, first in enumerate(pair_indices, len(items)):
            pair_scores = None if probabilities is None else (scores[first], scores[second])
            pair = outcomes[first], outcomes[second]
            are_equal = classes[first] == classes[second]
            outcomes[first] = _evaluate_pair(items[first], *pair, are_equal, pair_scores, mapping)
    limits = [math.inf if item.gap or item.parses is None else item.parses for item in items]
    too_ambiguous = [index for index, limit in enumerate(limits) if counts[index] > limit]
    if too_ambiguous:
        trees = forest.find_best_trees(weights, _MAX_TREE_COUNT, np.array(too_ambiguous))
        for index in too_ambiguous:
            brackets = tuple(tree.to_brackets(strings[index].words) for tree in trees[index])
            outcomes[index] = replace(outcomes[index], trees=brackets)
    return tuple(outcomes[: len(items)])


def read_item_strings(
    grammar: Grammar, items: Sequence[SuiteItem], preparation: Preparation
) -> pcfg.Strings:
    """Return one string of token classes per item, as `run_suite` reads it."""
    mapping = TerminalMapping(grammar, preparation)
    return to_strings(mapping.build_corpus(_read_items(items, mapping, preparation)))


def _evaluate_pair(
    item: SuiteItem,
    first: SuiteOutcome,
    second: SuiteOutcome,
    has_equal_classes: bool,
    log_probabilities: tuple[float, float] | None,
    mapping: TerminalMapping,
) -> SuiteOutcome:
    """Return the outcome of `A > B`, from those of A and of B as items that must parse."""
    outcome = replace(first, tags=(*first.tags, ">", *second.tags))
    if mapping.is_closed and not all(map(mapping.is_known, second.tags)):
        return replace(outcome, status="failed", reason=second.reason)
    if not (first.parses and second.parses):
        return outcome
    if has_equal_classes:
        reason = "both strings have the same terminals, so they are equally probable."
    elif log_probabilities is None:
        return replace(outcome, status="skipped", reason="both strings parse.")
    elif log_probabilities[0] > log_probabilities[1] + _TIE_TOLERANCE:
        return outcome
    else:
        scores = " against ".join(f"{score:.3f}" for score in log_probabilities)
        reason = f"the first string is not more probable: log probability {scores}."
    return replace(outcome, status="gap" if item.gap else "failed", reason=reason)


def _read_items(
    items: Sequence[SuiteItem], mapping: TerminalMapping, preparation: Preparation
) -> list[Tagged]:
    strings = [mapping.read(item.tokens) for item in items]
    untagged = [index for index, string in enumerate(strings) if string is None]
    if untagged:
        texts = [" ".join(items[index].tokens) for index in untagged]
        tagged = mapping.tag_texts(texts, mapping.adjust_preparation(preparation))
        for index, string in zip(untagged, tagged, strict=True):
            strings[index] = string
    return [string for string in strings if string is not None]


def _evaluate_item(
    item: SuiteItem, string: Tagged, parses: int | float, mapping: TerminalMapping
) -> SuiteOutcome:
    unknown = [tag for tag in string.tags if not mapping.is_known(tag)]
    # A misspelt tag must not make a starred item pass. An open lexicon may simply lack a word.
    misspelt = bool(unknown) and mapping.is_closed
    is_satisfied = item.is_satisfied_by(parses) and not misspelt
    status: Status = "passed" if is_satisfied else "failed"
    if item.gap and not misspelt:
        status = "closed gap" if is_satisfied else "gap"
    if is_satisfied:
        reason = ""
    elif misspelt:
        reason = f"unknown tag {unknown[0]}. {suggest(unknown[0], mapping.known)}"
    elif unknown:
        reason = f"unknown tag {unknown[0]}: no rule has this terminal."
    else:
        unused = [tag for tag in string.tags if mapping.used.isdisjoint([tag, get_base_tag(tag)])]
        reason = _describe_count_mismatch(item.parses, parses, unused)
    expected = None if item.parses is None else to_parse_count(item.parses)
    tags, actual = tuple(string.tags), to_parse_count(parses)
    return SuiteOutcome(
        *item.origin, tags, expected, actual, status, reason.strip(), (), item.is_inherited
    )


def _describe_count_mismatch(
    expected: int | float | None, parses: int | float, unused: list[str]
) -> str:
    if expected == 0:
        return "must not parse, but does."
    if not parses:
        return f"no parse: no rule has {unused[0]}." if unused else "no parse."
    expected_text = "infinitely many" if expected == math.inf else f"{expected:,}"
    return f"{format_parse_count(to_parse_count(parses))}, not {expected_text}."
