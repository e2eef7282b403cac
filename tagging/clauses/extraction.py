"""Vectorised extraction of clauses from dependency trees."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from satzbau.core.arrays import Ints, Mask, compute_offsets, find_run_starts
from satzbau.core.corpora import Column, Corpus
from satzbau.core.tagging.clauses.labels import Form, Function, classify_word
from satzbau.core.tagging.clauses.tagset import CLAUSE_TAGSET

MIN_CONSTITUENT_COUNT = 3
_CODES = {terminal: code for code, terminal in enumerate(CLAUSE_TAGSET.tags)}
_MAX_TREE_DEPTH = 64  # also ends the traversal of a cyclic annotation


class _Trees:
    """The dependency trees of a corpus, as arrays of shape (tokens,)."""

    def __init__(self, analysis: Column) -> None:
        table = np.array(list(map(classify_word, analysis.values)), np.intp).reshape(-1, 4)
        self.function, self.form, is_open, self.head_offset = table.T[:, analysis.codes]
        self.is_open_complement: Mask = is_open.astype(bool)
        self.has_head: Mask = self.head_offset != 0
        self.head: Ints = np.arange(len(analysis)) + self.head_offset

    def has_dependent(self, function: Function) -> Mask:
        heads = self.head[(self.function == function) & self.has_head]
        return np.bincount(heads, minlength=len(self.head)) > 0


def extract_clauses(corpus: Corpus, analysis: Column) -> tuple[Corpus, Ints]:
    """Return a corpus with one entry per clause, and the utterance index of each clause.

    A clause is a finite root or a finite clause with a `mark`, and has `MIN_CONSTITUENT_COUNT`
    constituents or more. Its tokens are its constituents in the order of their heads: the tag is
    one of `CLAUSE_TAGSET`, and the word is the constituent's words, joined by underscores.

    Args:
        corpus: The utterances.
        analysis: The analysis of each token of `corpus`, as in `ReadResult.analysis`.
    """
    trees = _Trees(analysis)
    utterance = np.repeat(np.arange(len(corpus)), corpus.lengths)
    is_question = corpus.terminator.mask(lambda mark: mark.endswith("?"))[utterance]
    predicates, heads, labels = _list_constituents(trees, is_question)
    starts = find_run_starts(predicates)
    utterances = utterance[predicates[starts]]
    clauses = replace(
        corpus.take(utterances),
        annotations={},
        offsets=np.append(starts, len(heads)),
        words=_join_words(corpus.words, trees, predicates, heads),
        tags=Column(labels.astype(np.int32), CLAUSE_TAGSET.tags).drop_unused_values(),
    )
    return clauses, utterances


def _find_finite_verbs(trees: _Trees) -> Ints:
    """Return the finite verb of the clause that each token is the predicate of, or -1."""
    has_subject = trees.has_dependent(Function.SUBJECT)
    # Without features, only the root or a subject shows that a verb is finite. A participle with a
    # subject and no auxiliary is a tense in many languages.
    is_finite = (trees.form == Form.UNSPECIFIED) & (trees.function == Function.ROOT)
    is_finite |= np.isin(trees.form, (Form.UNSPECIFIED, Form.PARTICIPLE)) & has_subject
    is_finite &= ~trees.is_open_complement
    is_finite |= trees.form == Form.FINITE
    finite_verbs = np.where(is_finite, np.arange(len(is_finite)), -1)

    is_candidate = (trees.function == Function.AUXILIARY) & trees.has_head
    is_candidate &= (trees.form == Form.FINITE) | (
        (trees.form == Form.UNSPECIFIED)
        & (trees.form[trees.head] != Form.FINITE)
        & ~trees.is_open_complement[trees.head]
    )
    auxiliaries = np.flatnonzero(is_candidate)
    # Of several, prefer one that is marked as finite, and then the farthest from the predicate.
    keys = (-abs(trees.head_offset[auxiliaries]), -trees.form[auxiliaries], trees.head[auxiliaries])
    auxiliaries = auxiliaries[np.lexsort(keys)]
    auxiliaries = auxiliaries[find_run_starts(trees.head[auxiliaries])]
    finite_verbs[trees.head[auxiliaries]] = auxiliaries
    return finite_verbs


def _list_constituents(trees: _Trees, is_question: Mask) -> tuple[Ints, Ints, Ints]:
    """Return the predicate, head and terminal code of each constituent, sorted in this order."""
    finite_verbs = _find_finite_verbs(trees)
    is_embedded = trees.has_dependent(Function.MARKER)
    is_clause = (finite_verbs >= 0) & (is_embedded | (trees.function == Function.ROOT))
    clauses = np.flatnonzero(is_clause)
    main_labels = np.where(is_question[clauses], _CODES["FQ"], _CODES["FM"])
    finite_labels = np.where(is_embedded[clauses], _CODES["FE"], main_labels)
    nonfinite = clauses[finite_verbs[clauses] != clauses]

    is_subject = trees.function == Function.SUBJECT
    labels_by_condition = {
        "X": (trees.function == Function.ADJUNCT)
        | (is_subject & trees.has_dependent(Function.EXPLETIVE)[trees.head]),
        "S": is_subject | (trees.function == Function.EXPLETIVE),
        "O": trees.function == Function.OBJECT,
    }
    labels = np.select(
        list(labels_by_condition.values()), [_CODES[t] for t in labels_by_condition], -1
    )
    dependents = np.flatnonzero((labels >= 0) & trees.has_head & is_clause[trees.head])

    predicates = np.concatenate([clauses, nonfinite, trees.head[dependents]])
    heads = np.concatenate([finite_verbs[clauses], nonfinite, dependents])
    labels = np.concatenate(
        [finite_labels, np.full(len(nonfinite), _CODES["V"]), labels[dependents]]
    )
    order = np.lexsort((heads, predicates))
    order = order[np.bincount(predicates)[predicates[order]] >= MIN_CONSTITUENT_COUNT]
    return predicates[order], heads[order], labels[order]


def _join_words(words: Column, trees: _Trees, predicates: Ints, heads: Ints) -> Column:
    """Return the text of each constituent: its head's subtree, or the predicate's own phrase."""
    # A token can head two constituents: one in its head's clause, and the predicate of its own.
    is_predicate = heads == predicates
    as_dependent, as_predicate = np.full((2, len(words)), -1)
    as_dependent[heads[~is_predicate]] = np.flatnonzero(~is_predicate)
    as_predicate[heads[is_predicate]] = np.flatnonzero(is_predicate)
    is_part = np.isin(trees.function, (Function.PREDICATE_PART, Function.AUXILIARY))
    is_part &= as_dependent < 0

    tokens = nodes = np.flatnonzero(~words.mask(",".__eq__))
    constituents, members = [as_predicate[nodes]], [tokens]
    for _ in range(_MAX_TREE_DEPTH):
        constituents.append(as_dependent[nodes])
        members.append(tokens)
        tokens, nodes = tokens[trees.has_head[nodes]], nodes[trees.has_head[nodes]]
        constituents.append(np.where(is_part[nodes], as_predicate[trees.head[nodes]], -1))
        members.append(tokens)
        nodes = trees.head[nodes]
    constituent, member = np.concatenate(constituents), np.concatenate(members)
    pairs = np.unique(constituent[constituent >= 0] * len(words) + member[constituent >= 0])
    constituent, member = np.divmod(pairs, max(len(words), 1))
    offsets = compute_offsets(np.bincount(constituent, minlength=len(heads))).tolist()
    forms = words.take(member).get_slice(0, len(member))
    return Column.from_strings("_".join(forms[a:b]) or "," for a, b in pairwise(offsets))
