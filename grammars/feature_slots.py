"""Flattening of feature structures into slots, each of which holds one atom or variable.

A variable may stand for a nested structure, so the paths below each variable are inferred first.
`AGR=?a` then becomes one variable for each path, and unification needs no recursion.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from satzbau.core import InputError
from satzbau.core.grammars import limits
from satzbau.core.grammars.features import (
    FALSE,
    SLASH,
    FeaturePath,
    Features,
    Value,
    is_variable,
)
from satzbau.core.grammars.grammar import Rule, Symbol

type Term = str | int
"""An atom, or the index of a variable."""
type Slots = dict[FeaturePath, Term]

STRUCTURE = "[]"
"""The atom that stands for a nested structure in a slot that can also hold real atoms."""
_VARIABLE = re.compile(r"(?<=[=/])\?\w+")


class FlatRule(NamedTuple):
    """A written rule with flat features. `slots` has one entry for the lhs, then one per item."""

    rule: Rule
    slots: list[Slots]
    variable_count: int


class _Shape:
    """The atoms and sub-features that a set of linked positions can have: a union-find node."""

    def __init__(self) -> None:
        self._parent = self
        self.atoms: dict[str, None] = {}
        self.children: dict[str, _Shape] = {}
        self.is_structure = False

    def find_root(self) -> _Shape:
        shape = self
        while shape._parent is not shape:
            shape._parent = shape._parent._parent
            shape = shape._parent
        return shape

    def get_child(self, key: str) -> _Shape:
        children = self.find_root().children
        if key not in children:
            children[key] = _Shape()
        return children[key].find_root()

    def merge(self, other: _Shape) -> None:
        agenda = [(self, other)]
        for left, right in agenda:
            left, right = left.find_root(), right.find_root()
            if left is not right:
                right._parent = left
                left.atoms |= right.atoms
                left.is_structure |= right.is_structure
                agenda += [(left.children.setdefault(k, c), c) for k, c in right.children.items()]


class SlotTable:
    """The flat form of a grammar's written rules, without features that constrain nothing."""

    def __init__(self, rules: Sequence[Rule], helpers: Collection[str], start: Rule) -> None:
        """Flatten `rules`. The lhs of `start` is the start symbol with its required features."""
        self._shapes: dict[Symbol, _Shape] = defaultdict(_Shape)
        self._helpers = helpers
        for rule in (*rules, start):
            variables: dict[str, _Shape] = defaultdict(_Shape)
            for symbol, features in self._list_categories(rule):
                self._infer_shape(self._shapes[symbol], features, variables)
        self.rules = [self._flatten_rule(rule) for rule in rules]
        self._constraining = _find_constraining_slots(self.rules)
        for flat in self.rules:
            for index, symbol in enumerate(flat.rule.rhs, 1):
                flat.slots[index] = self._drop_idle_slots(symbol, flat.slots[index])
        slots = self._drop_idle_slots(Symbol(start.lhs, False), self._flatten_rule(start).slots[0])
        self.start_atoms: Slots = {p: term for p, term in slots.items() if isinstance(term, str)}

    def get_atoms(self, symbol: Symbol, path: FeaturePath) -> Collection[str]:
        """Return the atoms that are written at `path` of `symbol` or at a linked position."""
        shape = self._shapes[symbol]
        for key in path:
            shape = shape.get_child(key)
        return shape.atoms

    def _drop_idle_slots(self, symbol: Symbol, slots: Slots) -> Slots:
        if symbol.terminal:
            return slots
        return {p: term for p, term in slots.items() if (symbol.name, p) in self._constraining}

    def _list_categories(self, rule: Rule) -> Iterator[tuple[Symbol, Features]]:
        """Yield the lhs and the items. A helper has each variable of its operand as a feature."""
        for symbol, features in rule.categories:
            if not symbol.terminal and symbol.name in self._helpers:
                yield symbol, tuple({v: v for v in _VARIABLE.findall(symbol.name)}.items())
            else:
                yield symbol, features

    def _infer_shape(self, shape: _Shape, value: Value, variables: dict[str, _Shape]) -> None:
        if not isinstance(value, str):
            shape.find_root().is_structure = True
            for key, child in value:
                self._infer_shape(shape.get_child(key), child, variables)
                if key == SLASH:
                    shape.get_child(key).atoms[FALSE] = None
        elif is_variable(value):
            shape.merge(variables[value])
        else:
            shape.find_root().atoms[value] = None

    def _flatten_rule(self, rule: Rule) -> FlatRule:
        variables: dict[FeaturePath, int] = {}

        def add_slots(
            slots: Slots, path: FeaturePath, shape: _Shape, value: Value, below: FeaturePath = ()
        ) -> None:
            """Add `value` at `path`. For a variable, `below` is the path inside its value."""
            if len(path) > limits.MAX_FEATURE_DEPTH or len(slots) > limits.MAX_SLOTS_PER_SYMBOL:
                raise _make_depth_error(rule, path[0])
            if not isinstance(value, str):
                if shape.atoms:
                    slots[path] = STRUCTURE
                # As in NLTK, a category without a slash does not unify with one that has a slash.
                default: Features = ((SLASH, FALSE),) if SLASH in shape.children else ()
                for key, child in dict(default + value).items():
                    add_slots(slots, (*path, key), shape.get_child(key), child)
            elif is_variable(value):
                if shape.atoms or not shape.is_structure:
                    slots[path] = variables.setdefault((value, *below), len(variables))
                for key in shape.children:
                    add_slots(slots, (*path, key), shape.get_child(key), value, (*below, key))
            else:
                slots[path] = value

        all_slots: list[Slots] = []
        for symbol, features in self._list_categories(rule):
            all_slots.append({})
            add_slots(all_slots[-1], (), self._shapes[symbol], features)
        return FlatRule(rule, all_slots, len(variables))


def _make_depth_error(rule: Rule, feature: str) -> InputError:
    cause = (
        f"the value of {feature} can contain itself, or exceeds the limits of "
        f"{limits.MAX_FEATURE_DEPTH} levels and {limits.MAX_SLOTS_PER_SYMBOL} atoms"
    )
    remedy = "A feature must have finitely many values. Replace lists and counters with atoms."
    path, line, text = rule.origin
    return InputError(cause, remedy, code="limit-exceeded", path=path, line=line, text=text)


def _find_constraining_slots(rules: Sequence[FlatRule]) -> set[tuple[str, FeaturePath]]:
    """Return the slots of nonterminals that some derivation binds to an atom or to another slot."""
    agenda: list[tuple[str, FeaturePath]] = []
    dependents: dict[tuple[str, FeaturePath], list[tuple[str, FeaturePath]]] = defaultdict(list)
    for rule, (lhs_slots, *rhs_slots), _ in rules:
        counts = Counter(lhs_slots.values())
        paths = {term: path for path, term in lhs_slots.items()}
        agenda += [(rule.lhs, p) for p, t in lhs_slots.items() if type(t) is str or counts[t] > 1]
        for symbol, slots in zip(rule.rhs, rhs_slots, strict=True):
            for path, term in slots.items():
                if isinstance(term, int) and term in paths:
                    target = agenda if symbol.terminal else dependents[symbol.name, path]
                    target.append((rule.lhs, paths[term]))
    for slot in agenda:
        agenda += dependents.pop(slot, ())
    return set(agenda)
