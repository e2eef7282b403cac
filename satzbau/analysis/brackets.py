"""Bracket precision, recall and F1 of best parses against a corpus's trees (PARSEVAL)."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from satzbau.analysis.treebank import ROOT_LABEL, Constituent, align_tree
from satzbau.core import Progress, pcfg
from satzbau.core.grammars import Symbol
from satzbau.inputs import PreparedCorpus

_ROOT_LABELS = (ROOT_LABEL, "TOP", "VROOT")


@dataclass(frozen=True)
class BracketScore:
    """Shares of matched brackets. A share of 0 brackets is None."""

    matched: int
    precision: float | None
    recall: float | None
    """Over all trees: the brackets of an utterance without a parse count as missed."""
    f1: float | None
    recall_parsed: float | None
    """Over the parsed utterances only, as is `f1_parsed`."""
    f1_parsed: float | None


@dataclass(frozen=True)
class BracketScores:
    """The agreement of the best parses with the trees. `probabilities` is `file` or `trained`."""

    trees: int
    parsed: int
    probabilities: str
    gold: int
    gold_parsed: int
    predicted: int
    labelled: BracketScore
    unlabelled: BracketScore


def score_brackets(
    forest: pcfg.Forest, prepared: PreparedCorpus, progress: Progress
) -> BracketScores | None:
    """Score each utterance of `prepared` that has a tree; return None if none has.

    Args:
        forest: The parses of `prepared.strings`. A grammar without probabilities is trained on it.
        prepared: The corpus.
        progress: The progress callback.
    """
    corpus, grammar = prepared.corpus, forest.grammar
    utterances = corpus.tree.mask(bool).nonzero()[0]
    if not len(utterances) or prepared.level == "clauses":
        return None
    weights, source = pcfg.get_rule_probabilities(grammar), "file"
    if not grammar.has_probabilities:
        weights, source = pcfg.train(forest, progress=progress).probabilities, "trained"
    best_trees = forest.find_best_trees(weights, 1, np.unique(prepared.string_ids[utterances]))
    is_lexical, totals = prepared.tagset.name == "words", Counter[str]()
    for utterance in utterances.tolist():
        if not (tree := align_tree(corpus, utterance)):
            continue
        leaf_offsets = [0, *accumulate(tree.is_leaf)]
        gold = _list_brackets(iter(tree.constituents), leaf_offsets)
        totals.update(trees=1, gold=len(gold))
        for parse in best_trees[prepared.string_ids[utterance]]:
            predicted = _list_brackets(_iter_constituents(parse, is_lexical), leaf_offsets)
            totals.update(parsed=1, gold_parsed=len(gold), predicted=len(predicted))
            totals["labelled"] += (Counter(gold) & Counter(predicted)).total()
            gold_spans, spans = (Counter(b[1:] for b in part) for part in (gold, predicted))
            totals["unlabelled"] += (gold_spans & spans).total()
    sizes = totals["gold"], totals["gold_parsed"], totals["predicted"]
    scores = (_compute_score(totals[name], *sizes) for name in ("labelled", "unlabelled"))
    return BracketScores(totals["trees"], totals["parsed"], source, *sizes, *scores)


def _list_brackets(
    nodes: Iterator[Constituent], leaf_offsets: list[int]
) -> list[tuple[str, int, int]]:
    """Return the labels and leaf spans of `nodes`, without preterminals and a root named ROOT."""
    return [
        (node.label, leaf_offsets[node.start], leaf_offsets[node.end])
        for node in nodes
        if not (node.is_preterminal or (node.depth == 0 and node.label in _ROOT_LABELS))
        and leaf_offsets[node.start] < leaf_offsets[node.end]
    ]


def _iter_constituents(parse: pcfg.Tree, is_lexical: bool) -> Iterator[Constituent]:
    """Yield the nodes of `parse` without features. `NN -> 'NN'` is a preterminal also over tags."""
    stack: list[tuple[str, int, list[Symbol]]] = []
    position = 0
    for item in parse.walk():
        if item is None:
            label, start, children = stack.pop()
            has_one_terminal = len(children) == 1 and children[0].terminal
            is_preterminal = has_one_terminal and (is_lexical or children[0].name == label)
            yield Constituent(label, start, position, len(stack), is_preterminal)
            continue
        if stack:
            stack[-1][2].append(item)
        if item.terminal:
            position += 1
        else:
            stack.append((parse.grammar.get_category(item).name, position, []))


def _compute_score(matched: int, gold: int, gold_parsed: int, predicted: int) -> BracketScore:
    means = (gold + predicted) / 2, (gold_parsed + predicted) / 2
    totals = predicted, gold, means[0], gold_parsed, means[1]
    return BracketScore(matched, *(matched / total if total else None for total in totals))
