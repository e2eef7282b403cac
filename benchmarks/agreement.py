"""Measure `sov_v2_agr`: minimal pairs, coverage, subjects, and the sharing of probabilities.

Usage: python benchmarks/agreement.py DATA_DIRECTORY [pairs | coverage | subjects | sharing]...

DATA_DIRECTORY holds childes/german-leo, childes-current/german-szagun, ud/German-GSD.conllu and
agreement/clams-german.tsv.
"""

import csv
import math
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean

import numpy as np

import satzbau
from satzbau import inputs
from satzbau.core import corpora, pcfg
from satzbau.core.arrays import Floats
from satzbau.core.grammars import AGREEMENT_GRAMMARS

_LEO, _SZAGUN = "childes/german-leo", "childes-current/german-szagun"
_HELD_OUT_COUNT, _ITERATION_COUNT, _PSEUDOCOUNT = 5000, 25, 0.1
_FRONTED_SUBJECT_PARENTS = {"Statement", "WhQuestion", "Anticipating", "Indirect", "Relative"}
_SUBJECT_PREDICATES = {"Fronted", "Bracket", "Predicate"}


def print_pairs(data: Path) -> None:
    """Print the share of pairs whose grammatical sentence is more probable. A tie is wrong."""
    with (data / "agreement/clams-german.tsv").open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    texts = [row[key] for row in rows for key in ("grammatical", "ungrammatical")]
    outcomes: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for name in ("sov_v2", "sov_v2_agr"):
        sentences = satzbau.parse(name, texts, train=data / _LEO).sentences
        scores = [-math.inf if s.log_probability is None else s.log_probability for s in sentences]
        for row, good, bad in zip(rows, scores[::2], scores[1::2], strict=True):
            outcomes[row["construction"]][name].append(good > bad + 1e-9)
            outcomes[row["construction"]][f"{name} strict"].append(good > bad == -math.inf)
    keys = ("sov_v2", "sov_v2_agr", "sov_v2_agr strict")
    table = {c: [fmean(outcomes[c][key]) for key in keys] for c in sorted(outcomes)}
    table["mean"] = list(map(fmean, zip(*table.values(), strict=True)))
    print("| Construction | `sov_v2` | `sov_v2_agr` | By a failed parse alone |")
    for construction, shares in table.items():
        print(f"| {construction} | {' | '.join(f'{share:.1%}' for share in shares)} |")


def print_coverage(data: Path) -> None:
    """Print the coverage and the strict score of the four grammars with agreement."""
    print("| Corpus | Grammar | Parsed | Strict score against the best |")
    for corpus in (_LEO, _SZAGUN):
        result = satzbau.posterior(AGREEMENT_GRAMMARS, data / corpus, jobs=1)
        best = result.grammars[0].strict.log_posterior
        for score in result.grammars:
            share, margin = (
                score.parsed / result.corpus.utterances,
                score.strict.log_posterior - best,
            )
            print(f"| {corpus} | `{score.name}` | {share:.1%} | {margin:+,.0f} |")
        print(f"{result.outcome}: {result.winner}")


def print_subjects(data: Path) -> None:
    """Print how often a best tree's subjects contain the subject of the treebank's root."""
    path = data / "ud/German-GSD.conllu"
    treebank = satzbau.load_corpus(path).corpus
    expected = dict(_iter_root_subjects(treebank))
    pairs = [
        list(zip(treebank.words_of(i), treebank.tags_of(i), strict=True))
        for i in range(len(treebank))
    ]
    runs = {
        "`sov_v2`": satzbau.parse("sov_v2", corpus=path, train=data / _LEO),
        "`sov_v2_agr`, readings of the words": satzbau.parse(
            "sov_v2_agr", corpus=pairs, train=data / _LEO
        ),
        "`sov_v2_agr`, the treebank's features": satzbau.parse(
            "sov_v2_agr", corpus=path, train=data / _LEO
        ),
    }
    correct = {
        label: {
            index: any(subject in span for span in _iter_subject_spans(str(sentence.tree)))
            for index, subject in expected.items()
            if (sentence := result.sentences[index]).parses
        }
        for label, result in runs.items()
    }
    common = set.intersection(*map(set, correct.values()))
    has_late_subject = {i for i in common if _has_object_first(treebank, i, expected[i])}
    print(f"Sentences: {len(expected)}, {len(common)} and {len(has_late_subject)}")
    print("| Grammar | Parsed | Right | Right, where all parse | Right, with the object first |")
    for label, flags in correct.items():
        shares = (fmean(flags[i] for i in ids) for ids in (flags, common, has_late_subject))
        print(f"| {label} | {len(flags):,} | {' | '.join(f'{share:.1%}' for share in shares)} |")


def _list_root_dependents(corpus: corpora.Corpus, utterance: int) -> list[tuple[int, str]]:
    analysis = corpus.annotations["analysis"].take(np.arange(*corpus.offsets[utterance:][:2]))
    column = corpora.get_analysis_field(analysis, corpora.AnalysisField.RELATION)
    relations = column.get_slice(0, len(column))
    heads = np.arange(len(column)) + corpora.get_head_offsets(analysis)
    return [
        (i, r.partition(":")[0]) for i, r in enumerate(relations) if relations[heads[i]] == "root"
    ]


def _iter_root_subjects(corpus: corpora.Corpus) -> Iterator[tuple[int, int]]:
    for utterance in range(len(corpus)):
        subjects = [i for i, r in _list_root_dependents(corpus, utterance) if r == "nsubj"]
        if len(subjects) == 1:
            yield utterance, subjects[0]


def _has_object_first(corpus: corpora.Corpus, utterance: int, subject: int) -> bool:
    dependents = _list_root_dependents(corpus, utterance)
    return any(relation in ("obj", "iobj") and index < subject for index, relation in dependents)


def _iter_subject_spans(brackets: str) -> Iterator[range]:
    """Yield the span of each subject: a `Subject` without what precedes its `LateSubject`, or the
    phrase before a predicate."""
    stack: list[tuple[str, int, list[tuple[str, range]]]] = [("", 0, [])]
    position = 0
    for token in brackets.replace(")", " )").split():
        if token.startswith("("):
            stack.append((token[1:].partition("[")[0], position, []))
        elif token != ")":
            position += 1
        else:
            label, start, children = stack.pop()
            stack[-1][2].append((label, range(start, position)))
            if label == "Subject":
                yield children[-1][1]
            elif label == "Anaphor" or (
                label in _FRONTED_SUBJECT_PARENTS and children[-1][0] in _SUBJECT_PREDICATES
            ):
                yield children[0][1]


def print_sharing(data: Path) -> None:
    """Print the held-out cross-entropy per word with tied and with separate probabilities."""
    grammar = satzbau.load_grammar("sov_v2_agr")
    corpus = satzbau.load_corpus(data / _LEO, grammars=[grammar])
    grammar = inputs.match_grammar(grammar, corpus)
    forest = pcfg.parse(grammar, corpus.strings)
    lhs_ids, written_ids = pcfg.get_lhs_ids(grammar), np.array(grammar.written_indices)
    is_emission = written_ids == len(grammar.written_rules)
    pairs = lhs_ids * (written_ids.max() + 1) + written_ids
    instance_counts = np.bincount(np.unique(pairs, return_inverse=True)[1])
    sibling_counts = instance_counts[np.unique(pairs, return_inverse=True)[1]]

    def tie(counts: Floats) -> Floats:
        """Divide a written rule's count equally among its instances with the same lhs."""
        shared = (np.bincount(written_ids, counts)[written_ids] + _PSEUDOCOUNT) / sibling_counts
        return np.where(is_emission, counts + _PSEUDOCOUNT, shared)

    estimators: dict[str, Callable[[Floats], Floats]] = {"shared": tie}
    estimators |= {f"separate, +{a}": (lambda c, a=a: c + a) for a in (0.01, _PSEUDOCOUNT, 0.5)}
    string_ids = np.random.default_rng(0).permutation(corpus.string_ids)
    held_out = string_ids[:_HELD_OUT_COUNT][forest.parsed[string_ids[:_HELD_OUT_COUNT]]]
    print(f"| Training utterances | {' | '.join(estimators)} |")
    for training in (string_ids[_HELD_OUT_COUNT:][:1000], string_ids[_HELD_OUT_COUNT:]):
        frequencies, entropies = np.bincount(training, minlength=len(corpus.strings)), []
        for estimate in estimators.values():
            weights = pcfg.get_uniform_probabilities(grammar)
            for _ in range(_ITERATION_COUNT):
                masses = estimate(
                    forest.compute_inside(weights).compute_expected_counts(frequencies)
                )
                weights = masses / np.bincount(lhs_ids, masses)[lhs_ids]
            total = forest.compute_inside(weights).log_probabilities[held_out].sum()
            entropies.append(-total / corpus.strings.lengths[held_out].sum())
        print(f"| {len(training):,} | {' | '.join(f'{value:.3f}' for value in entropies)} |")


if __name__ == "__main__":
    printers = {"pairs": print_pairs, "coverage": print_coverage}
    printers |= {"subjects": print_subjects, "sharing": print_sharing}
    for key in sys.argv[2:] or printers:
        printers[key](Path(sys.argv[1]))
