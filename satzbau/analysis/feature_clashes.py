"""The features that keep a string from parsing, although its word order is possible."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from satzbau.core import grammars, pcfg
from satzbau.core.arrays import Floats
from satzbau.core.grammars import Grammar, Rule, Symbol, get_class_tag
from satzbau.inputs import TerminalMapping, match_classes

_MAX_TREE_COUNT = 50


class ClashingPhrase(NamedTuple):
    """The tokens from `start` up to `stop`, and their value of a feature, or `not` and another."""

    start: int
    stop: int
    value: str


@dataclass(frozen=True)
class Clash:
    """A feature that the phrases of a rule do not have as the rule, at `path:line`, requires."""

    feature: str
    rule: str
    path: str
    line: int
    phrases: tuple[ClashingPhrase, ...]
    difference_count: int
    """The number of `phrases` whose value would have to change."""


def _get_rank(clashes: tuple[Clash, ...]) -> tuple[int, int]:
    last_stop = max(phrase.stop for clash in clashes for phrase in clash.phrases)
    return sum(clash.difference_count for clash in clashes), -last_stop


class _Node(NamedTuple):
    """A subtree's span, and the symbols with features that derive it."""

    start: int
    stop: int
    symbols: frozenset[Symbol]


class ClashFinder:
    """Finds the clashes in strings of `classes`. `probabilities` has shape (rules,)."""

    def __init__(self, grammar: Grammar, probabilities: Floats, classes: Sequence[str]) -> None:
        # A bare tag has all readings, so strings of bare tags parse as if there were no features.
        symbols = list(dict.fromkeys([*classes, *map(get_class_tag, classes)]))
        weighted = pcfg.with_probabilities(grammar, probabilities)
        self._grammar = match_classes(weighted, symbols, TerminalMapping(grammar).tagset)
        self._shapes, self._groups = grammars.group_by_shape(self._grammar)
        values, lhs_ids = pcfg.get_rule_probabilities(self._grammar), pcfg.get_lhs_ids(self._shapes)
        masses = np.array([values[group].sum() + 1e-6 for group in self._groups])
        self._weights = masses / np.bincount(lhs_ids, masses)[lhs_ids]
        self._weights[[grammars.is_emitter(rule.lhs) for rule in self._shapes.rules]] = 1.0
        self._emission_rules: dict[str, list[Rule]] = defaultdict(list)
        for rule in (rule for rule in self._grammar.rules if grammars.is_emitter(rule.lhs)):
            self._emission_rules[rule.rhs[0].name].append(rule)
        self._find_differences = cache(self._find_differences)  # type: ignore[method-assign]
        self._get_features = cache(self._get_features)  # type: ignore[method-assign]

    def find_clashes(self, classes: Sequence[str]) -> tuple[Clash, ...]:
        """Return the clashes of a likely tree without features: the fewest and the latest."""
        tags = pcfg.Strings.from_sequences([list(map(get_class_tag, classes))])
        [trees] = pcfg.parse(self._shapes, tags).find_best_trees(self._weights, _MAX_TREE_COUNT)
        candidates = (tuple(self._iter_clashes(tree, classes)) for tree in trees)
        return min(filter(None, candidates), key=_get_rank, default=())

    def _iter_clashes(self, tree: pcfg.Tree, classes: Sequence[str]) -> Iterator[Clash]:
        """Evaluate `tree` bottom-up. After a clash, the closest instances of the rule apply."""
        steps, pending, preorder = iter(tree.rules), [Symbol(self._shapes.start, False)], []
        while pending:
            shape = None if pending.pop().terminal else next(steps)
            preorder.append(shape)
            pending += () if shape is None else self._shapes.rules[shape].rhs[::-1]
        stack, position = list[_Node](), len(classes)
        for shape in reversed(preorder):
            if shape is None:
                position -= 1
                stack.append(
                    _Node(position, position + 1, frozenset([Symbol(classes[position], True)]))
                )
                continue
            children = [stack.pop() for _ in self._shapes.rules[shape].rhs]
            rules = [self._grammar.rules[index] for index in self._groups[shape]]
            if grammars.is_emitter(rules[0].lhs):
                rules = self._emission_rules[classes[position]]
            else:
                costs = [self._compute_cost(rule, children) for rule in rules]
                min_cost = min(costs)
                rules = [rule for rule, cost in zip(rules, costs, strict=True) if cost == min_cost]
                if min_cost:
                    yield from self._describe_clashes(rules[0], children)
            stop = children[-1].stop if children else position
            stack.append(_Node(position, stop, frozenset(Symbol(r.lhs, False) for r in rules)))

    def _compute_cost(self, rule: Rule, children: list[_Node]) -> float:
        """Count the differences. An item that does not fit and has no features explains nothing."""
        pairs = (
            pair for pair in zip(rule.rhs, children, strict=True) if pair[0] not in pair[1].symbols
        )
        return sum(len(self._find_differences(item, c.symbols)) or math.inf for item, c in pairs)

    def _describe_clashes(self, rule: Rule, children: list[_Node]) -> Iterator[Clash]:
        pairs = list(zip(rule.rhs, children, strict=True))
        differences = [self._find_differences(item, child.symbols) for item, child in pairs]
        text = grammars.format_rule(self._grammar, rule)
        for feature in dict.fromkeys(key for keys in differences for key in keys):
            phrases = (
                ClashingPhrase(child.start, child.stop, actual.get(feature, required[feature]))
                for (item, child), actual in zip(pairs, differences, strict=True)
                if feature in (required := self._get_features(item))
            )
            count = sum(feature in keys for keys in differences)
            yield Clash(feature, text, *rule.origin[:2], tuple(phrases), count)

    def _find_differences(self, item: Symbol, symbols: frozenset[Symbol]) -> dict[str, str]:
        """Return the values in which the closest of `symbols` differs from `item`."""
        if item in symbols:
            return {}
        required, candidates = self._get_features(item), []
        for features in map(self._get_features, symbols):
            if other := {k: v for k, v in features.items() if required.get(k, v) != v}:
                shared_count = len(features.keys() & required.keys())
                candidates.append((-shared_count, len(other), sorted(other.items())))
        return (
            dict(min(candidates)[2]) if candidates else {k: f"not {v}" for k, v in required.items()}
        )

    def _get_features(self, symbol: Symbol) -> dict[str, str]:
        """Return the atoms of `symbol` by the last key of their paths."""
        grammar = self._grammar
        features = (grammar.token_patterns.get(symbol) or grammar.get_category(symbol)).features
        name = grammars.get_display_name(symbol.name)
        if grammar.written is None and not symbol.terminal and name.endswith("]"):
            features = grammars.parse_category(name).features  # a saved grammar has only names
        atoms = grammars.walk_features(features)
        return {path[-1]: value for path, value in atoms if isinstance(value, str) and path[-1]}
