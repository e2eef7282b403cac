"""Expansion of a grammar with features into plain rules."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from satzbau.core import InputError
from satzbau.core.grammars.feature_slots import STRUCTURE, SlotTable
from satzbau.core.grammars.feature_solver import Node, Solver
from satzbau.core.grammars.features import (
    FALSE,
    SLASH,
    TRUE,
    Category,
    FeaturePath,
    Features,
    format_category,
    is_variable,
    nest_features,
    walk_features,
)
from satzbau.core.grammars.grammar import Grammar, Rule, Symbol
from satzbau.core.grammars.writing import get_display_name


def expand_features(written: Grammar, start_features: Features = ()) -> tuple[Grammar, set[Rule]]:
    """Return the grammar of the reachable and productive instances, and the rules that have one.

    Args:
        written: A grammar whose rules have features.
        start_features: The features that `%start` requires.
    """
    start = Rule(written.start, (), features=(start_features,))
    table = SlotTable(written.rules, written.helpers, start)
    root = Solver(table.rules, _Domains(written, table).get).solve(start.lhs, table.start_atoms)
    if root is None:
        # The language is empty. The engines need a rule, so it gets an unproductive one.
        root = Node(Symbol(written.start, False), ())
        index = next(i for i, rule in enumerate(written.rules) if rule.lhs == written.start)
        root.instances.append((index, (root, root)))
        applied = set[Rule]()
        nodes = [root]
    else:
        nodes = _find_reachable_nodes(root)
        applied = {written.rules[i] for i in {i for node in nodes for i, _ in node.instances}}
    symbols, categories = _name_nodes(nodes, _find_representatives(nodes), written.helpers)
    instances: dict[Symbol, list[tuple[int, tuple[Symbol, ...]]]] = {}
    for node in nodes:
        if symbols[node] not in instances:
            rules = [(i, tuple([symbols[child] for child in rhs])) for i, rhs in node.instances]
            instances[symbols[node]] = sorted(rules)
    rows = [
        row for lhs, rules in instances.items() for row in _build_rules(lhs.name, rules, written)
    ]
    helpers = (s.name for s, c in categories.items() if c.name in written.helpers)
    grammar = replace(
        written,
        start=symbols[root].name,
        rules=tuple(rule for _, rule in sorted(rows, key=lambda row: row[0])),
        helpers=written.helpers.union(helpers),
        written=written,
        categories=categories,
    )
    return grammar, applied


class _Domains:
    """The values over which a variable ranges if only terminals bind it."""

    def __init__(self, written: Grammar, table: SlotTable) -> None:
        self._declared, self._table = written.feature_domains, table
        self._mentioned: dict[str, set[str]] = defaultdict(set)
        for features in {features for rule in written.rules for features in rule.features}:
            for path, value in walk_features(features):
                if isinstance(value, str) and not is_variable(value):
                    self._mentioned[path[-1]].add(value)
        self._find_values = cache(self._find_values)  # type: ignore[method-assign]

    def get(self, rule: Rule, terminal: Symbol, path: FeaturePath) -> Sequence[str]:
        if values := self._find_values(terminal, path):
            return values
        cause = f"the feature {path[-1]} of {terminal.name} has no known values"
        remedy = f"Declare them: %feature {path[-1]} VALUE VALUE"
        label, line, text = rule.origin
        raise InputError(cause, remedy, code="undeclared-feature", path=label, line=line, text=text)

    def _find_values(self, terminal: Symbol, path: FeaturePath) -> Sequence[str]:
        if path[-1] in self._declared:
            return self._declared[path[-1]]
        values = self._mentioned[path[-1]].union(self._table.get_atoms(terminal, path))
        return sorted(values if values.isdisjoint((TRUE, FALSE)) else values | {TRUE, FALSE})


def _find_reachable_nodes(root: Node) -> list[Node]:
    nodes, seen = [root], {root}
    for node in nodes:
        for _, rhs in node.instances:
            for child in rhs:
                if child not in seen:
                    seen.add(child)
                    nodes.append(child)
    return nodes


def _find_representatives(nodes: list[Node]) -> dict[Node, Node]:
    """Map each node to the first one with the same category and equivalent rules.

    Different calls often have the same answer. The classes are found by partition refinement.
    """
    first_nodes: dict[object, Node] = {}
    classes = {node: first_nodes.setdefault((node.symbol, node.atoms), node) for node in nodes}
    while True:
        sizes, first_nodes, refined = Counter(classes.values()), {}, {}
        for node in (node for node in nodes if sizes[classes[node]] > 1):
            rules = frozenset([(i, *[classes[c] for c in rhs]) for i, rhs in node.instances])
            refined[node] = first_nodes.setdefault((classes[node], rules), node)
        if refined.items() <= classes.items():
            return classes
        classes |= refined


def _name_nodes(
    nodes: list[Node], representatives: dict[Node, Node], helpers: frozenset[str]
) -> tuple[dict[Node, Symbol], dict[Symbol, Category]]:
    """Return each node's symbol and each symbol's category. Equal names get a suffix, as in #2."""
    symbols, categories, use_counts = dict[Node, Symbol](), {}, Counter[Symbol]()
    for node in nodes:
        if representatives[node] is not node:
            symbols[node] = symbols[representatives[node]]
            continue
        name, is_terminal = node.symbol
        atoms = ((p, a) for p, a in node.atoms if a != STRUCTURE and (p[-1], a) != (SLASH, FALSE))
        category = Category(name, nest_features(atoms))
        is_helper = not is_terminal and name in helpers
        text = get_display_name(name) if is_helper else format_category(*category, separator=",")
        use_counts[symbol := Symbol(text, is_terminal)] += 1
        if use_counts[symbol] > 1 and not is_terminal:
            symbol = Symbol(f"{text}#{use_counts[symbol]}", False)
        symbols[node], categories[symbol] = symbol, category
    return symbols, categories


def _build_rules(
    lhs: str, instances: list[tuple[int, tuple[Symbol, ...]]], written: Grammar
) -> list[tuple[int, Rule]]:
    """Return the distinct rules of `lhs`, each with the index of its first written rule.

    A written probability is divided equally among its instances, and the sum is scaled to 1.
    """
    indices: dict[tuple[Symbol, ...], int] = {}
    for index, rhs in instances:
        indices.setdefault(rhs, index)
    probabilities: dict[tuple[Symbol, ...], float] = {}
    if instances and written.rules[0].probability is not None:
        counts = Counter(index for index, _ in instances)
        total = sum(written.rules[index].probability or 0.0 for index in counts) or 1.0
        for index, rhs in instances:
            share = (written.rules[index].probability or 0.0) / counts[index] / total
            probabilities[rhs] = probabilities.get(rhs, 0.0) + share
    templates = written.rules
    return [
        (i, Rule(lhs, rhs, probabilities.get(rhs), templates[i].origin, template=templates[i]))
        for rhs, i in indices.items()
    ]
