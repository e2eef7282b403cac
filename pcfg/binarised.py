"""Binarisation: both engines operate on binary rules, which have exactly two children."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

import numpy as np
lazy from scipy.sparse import csr_array
lazy from scipy.sparse.csgraph import connected_components

from satzbau.core.arrays import Floats, Ints, Mask
from satzbau.core.grammars import Grammar
from satzbau.core.pcfg.strings import Strings

EMPTY = 0
"""The symbol that derives the empty string with weight 1. It pads right-hand sides to length 2."""
LEXICAL = -1
"""The rule index of a binary rule whose source rule depends on the token; see `Lexicon`."""

# The dense engine's cost per rule and span, and per channel and split, in packed-forest edges.
_COST_PER_SPAN, _COST_PER_SPLIT = 0.2, 0.15


class Lexicon(NamedTuple):
    """The rules whose rhs is one terminal, sorted by terminal and then by lhs."""

    terminal: Ints
    parent: Ints
    rule: Ints


class UnaryLinks(NamedTuple):
    """The binary rules whose parent can span the same tokens as `child`: `sibling` is nullable."""

    binary_rule: Ints
    parent: Ints
    child: Ints
    sibling: Ints


class BinarisedGrammar:
    """A left-binarised grammar with shared rhs prefixes.

    Symbol ids are assigned in this order: `EMPTY`, the terminal classes (the ids so far are the
    leaves), the nonterminals in grammar order, the prefixes. Terminals that occur only in lexical
    rules with the same set of lhs share a class, so a large lexicon adds few binary rules.

    `parent`, `left`, `right` and `rule` have shape [binary rule] and are sorted by `parent`.
    Only the topmost binary rule of a source rule has that rule's index in `rule`.
    """

    def __init__(self, grammar: Grammar) -> None:
        self.no_rule = len(grammar.rules)
        """The rule index of a prefix's binary rule. Rule arrays have an extra entry for it."""
        self.terminals = {name: code for code, name in enumerate(grammar.terminals)}
        classes = _classify_terminals(grammar)
        self.terminal_class = np.array([classes[name] for name in self.terminals], np.intp)
        self.leaf_count = self.start = max(classes.values(), default=EMPTY) + 1
        symbol_ids = {name: code for code, name in enumerate(grammar.nonterminals, self.leaf_count)}
        self.size = self.leaf_count + len(symbol_ids)
        self.lhs = np.array([symbol_ids[rule.lhs] for rule in grammar.rules], np.intp)

        binary_rules: dict[tuple[int, int, int, int], None] = {}
        prefixes: dict[tuple[int, int], int] = {}
        lexicon = []
        for index, rule in enumerate(grammar.rules):
            parent = symbol_ids[rule.lhs]
            items = [classes[name] if terminal else symbol_ids[name] for name, terminal in rule.rhs]
            if len(items) == 1 and rule.rhs[0].terminal:
                lexicon.append((self.terminals[rule.rhs[0].name], parent, index))
                index = LEXICAL
            left, *middle, right = items + [EMPTY] * (2 - len(items))
            for item in middle:
                left = prefixes.setdefault((left, item), self.size + len(prefixes))
            binary_rules[parent, left, right, index] = None
        for (left, right), prefix in prefixes.items():
            binary_rules[prefix, left, right, self.no_rule] = None
        self.size += len(prefixes)

        table = np.array(list(binary_rules), np.intp).reshape(-1, 4)
        table = table[table[:, 0].argsort(kind="stable")]
        self.parent, self.left, self.right, self.rule = table.T.copy()
        self.lexicon = Lexicon(*np.array(sorted(lexicon), np.intp).reshape(-1, 3).T.copy())
        children = table[:, 1:3].ravel()
        self.nullable = find_productive(np.arange(self.size) == EMPTY, self.parent, children, 2)
        child, sibling = np.r_[self.left, self.right], np.r_[self.right, self.left]
        kept = (self.nullable[sibling] & (child != EMPTY)).nonzero()[0]
        indices = kept % len(table)
        self.links = UnaryLinks(indices, self.parent[indices], child[kept], sibling[kept])
        depth, self.cyclic = _compute_link_depths(self.size, self.links)
        self.stratum = 2 * depth + self.cyclic
        """[symbol]: within a span, a symbol depends on lower strata, and on its own if odd."""

    @cached_property
    def is_wide(self) -> Mask:
        """[symbol], whether the symbol may cover two or more tokens."""
        given = np.isin(np.arange(self.size), self.parent[self.right != EMPTY])
        return find_productive(given, self.links.parent, self.links.child, 1)

    def estimate_dense_costs(self, lengths: Ints) -> Floats:
        """Estimate the dense engine's cost per iteration for each width, in packed-forest edges."""
        wide_count = len(
            np.unique((self.parent * self.size + self.right)[self.is_wide[self.right]])
        )
        span_counts = np.bincount(lengths)[::-1].cumsum().cumsum()[::-1]
        per_split = _COST_PER_SPLIT * wide_count * np.arange(len(span_counts))
        return span_counts * (_COST_PER_SPAN * (len(self.parent) + self.size) + per_split)

    def encode(self, strings: Strings) -> Strings:
        """Re-encode `strings` with the grammar's terminal ids, using -1 for unknown terminals."""
        codes = np.array([self.terminals.get(name, -1) for name in strings.symbols], np.intp)
        return replace(strings, tokens=codes[strings.tokens], symbols=tuple(self.terminals))

    def get_lexical_rules(self, terminals: Ints, parents: Ints) -> Ints:
        keys = self.lexicon.terminal * self.size + self.lexicon.parent
        return self.lexicon.rule[keys.searchsorted(terminals * self.size + parents)]


def find_productive(given: Mask, parents: Ints, children: Ints, arities: Ints | int) -> Mask:
    """Find the symbols that derive a string, possibly empty, of `given` symbols.

    `given` and the result have shape [symbol]; `parents` and `arities` have shape [rule].
    `children` is the concatenation of the right-hand sides.
    """
    productive, child_rules = given.copy(), np.arange(len(parents)).repeat(arities)
    while True:
        derived = np.delete(parents, child_rules[~productive[children]])
        if productive[derived].all():
            return productive
        productive[derived] = True


def _classify_terminals(grammar: Grammar) -> dict[str, int]:
    usage: dict[str, set[tuple[bool, str]]] = defaultdict(set)
    for rule in grammar.rules:
        for name, terminal in rule.rhs:
            if terminal:
                usage[name].add((True, rule.lhs) if len(rule.rhs) == 1 else (False, name))
    classes: dict[frozenset[tuple[bool, str]], int] = {}
    return {t: classes.setdefault(frozenset(uses), len(classes) + 1) for t, uses in usage.items()}


def _compute_link_depths(size: int, links: UnaryLinks) -> tuple[Ints, Mask]:
    """Return each symbol's depth in the condensed link graph, and whether it is in a cycle."""
    with suppress(CycleError):
        return _compute_dag_depths(size, links.parent, links.child), np.zeros(size, bool)
    graph = csr_array((np.ones(len(links.parent)), (links.parent, links.child)), (size, size))
    component = connected_components(graph, connection="strong")[1]
    sources, targets = component[links.parent], component[links.child]
    inner = sources == targets
    depth = _compute_dag_depths(size, sources[~inner], targets[~inner])
    return depth[component], np.isin(component, sources[inner])


def _compute_dag_depths(size: int, parents: Ints, children: Ints) -> Ints:
    successors = defaultdict(list)
    for parent, child in zip(parents.tolist(), children.tolist(), strict=True):
        successors[parent].append(child)
    depth = [0] * size
    for symbol in list(TopologicalSorter(successors).static_order()):
        depth[symbol] = max((depth[child] + 1 for child in successors[symbol]), default=0)
    return np.array(depth, np.intp)
