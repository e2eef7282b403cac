"""Enumeration of the instances of rules with features, by tabled resolution (Tamaki & Sato 1986).

A *call* is a nonterminal with the atoms that its context requires and the variables that its
context reads. An *answer* binds these variables. Each derivation gives exactly one answer to a
call, so the pairs of call and answer can serve as plain nonterminals without duplicating a parse.
A feature that the context does not read is not in the call, and is never multiplied out.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Sequence
from itertools import combinations, product
from typing import NamedTuple

from satzbau.core import InputError
from satzbau.core.grammars import limits
from satzbau.core.grammars.feature_slots import FlatRule, Slots, Term
from satzbau.core.grammars.features import FeaturePath
from satzbau.core.grammars.grammar import Rule, Symbol

type Pattern = tuple[tuple[FeaturePath, Term], ...]
type Atoms = tuple[tuple[FeaturePath, str], ...]
type _Bindings = tuple[Term, ...]
"""For each variable its atom, or the lowest variable that it is unified with."""
type DomainLookup = Callable[[Rule, Symbol, FeaturePath], Sequence[str]]


class Node:
    """An expanded symbol: a call with one answer, or a terminal with its constraint."""

    __slots__ = ("atoms", "instances", "symbol")

    def __init__(self, symbol: Symbol, atoms: Atoms) -> None:
        self.symbol, self.atoms = symbol, atoms
        self.instances: list[tuple[int, tuple[Node, ...]]] = []
        """The index of a written rule, and the nodes of its rhs."""


class _Goal(NamedTuple):
    """A defined nonterminal in the rhs of a rule."""

    position: int
    name: str
    slots: Pattern
    later_variables: frozenset[int]
    """The variables of the later goals and of the terminals."""


class _Clause(NamedTuple):
    """A rule, prepared for resolution. Its terminals are bound last."""

    rule_index: int
    flat: FlatRule
    goals: list[_Goal]
    leaves: list[tuple[int, Symbol, Pattern]]
    overlaps: bool


class _Table:
    """The answers to one call, and the states that wait for them."""

    def __init__(self, name: str, pattern: Pattern) -> None:
        self.symbol, self.pattern = Symbol(name, False), pattern
        self.answers: dict[_Bindings, Node] = {}
        self.consumers: list[tuple[_State, list[Term]]] = []


type _State = tuple[_Table, _Clause, _Bindings, tuple[Node, ...]]
"""A partly resolved rule. The variables of the call follow those of the rule in the bindings."""


class Solver:
    """Finds the productive instances of `rules`. `get_domain` gives the values of a terminal."""

    def __init__(self, rules: Sequence[FlatRule], get_domain: DomainLookup) -> None:
        self._get_domain = get_domain
        self._clauses: dict[str, list[_Clause]] = {flat.rule.lhs: [] for flat in rules}
        overlapping = _find_overlapping_rules(rules)
        for index, flat in enumerate(rules):
            self._clauses[flat.rule.lhs].append(self._prepare(index, flat, index in overlapping))
        self._tables: dict[tuple[str, Pattern], _Table] = {}
        self._leaves: dict[tuple[Symbol, Atoms], Node] = {}
        self._agenda: deque[_State] = deque()
        self._step_counts: Counter[int] = Counter()
        self._budget = limits.MAX_FEATURE_INSTANCES
        self._rules = rules

    def solve(self, start: str, atoms: Slots) -> Node | None:
        """Return the node of `start` with the required `atoms`, or None if it derives nothing."""
        root = self._call(start, tuple(sorted(atoms.items())))
        while self._agenda:
            state = self._agenda.popleft()
            if len(state[3]) < len(state[1].goals):
                self._call_next_goal(state)
            else:
                self._complete(state)
        return root.answers.get(())

    def _prepare(self, index: int, flat: FlatRule, overlaps: bool) -> _Clause:
        goals, leaves, later = list[_Goal](), list[tuple[int, Symbol, Pattern]](), set[int]()
        items = list(enumerate(zip(flat.rule.rhs, flat.slots[1:], strict=True)))
        for position, (symbol, slots) in items:
            if symbol.terminal or symbol.name not in self._clauses:
                leaves.append((position, symbol, tuple(sorted(slots.items()))))
                later.update(term for term in slots.values() if isinstance(term, int))
        for position, (symbol, slots) in reversed(items):
            if not symbol.terminal and symbol.name in self._clauses:
                pattern = tuple(sorted(slots.items()))
                goals.insert(0, _Goal(position, symbol.name, pattern, frozenset(later)))
                later.update(term for term in slots.values() if isinstance(term, int))
        return _Clause(index, flat, goals, leaves, overlaps)

    def _call(self, name: str, pattern: Pattern) -> _Table:
        if table := self._tables.get((name, pattern)):
            return table
        table = self._tables[name, pattern] = _Table(name, pattern)
        call_count = len({term for _, term in pattern if isinstance(term, int)})
        for clause in self._clauses[name]:
            lhs, offset = clause.flat.slots[0], clause.flat.variable_count
            bindings: _Bindings | None = tuple(range(offset + call_count))
            for path, term in pattern:
                if path in lhs and bindings is not None:
                    shifted = term + offset if isinstance(term, int) else term
                    bindings = _unify(bindings, lhs[path], shifted)
            if bindings is not None:
                self._agenda.append((table, clause, bindings, ()))
        return table

    def _call_next_goal(self, state: _State) -> None:
        _, clause, bindings, children = state
        goal = clause.goals[len(children)]
        pattern: list[tuple[FeaturePath, Term]] = []
        terms: list[Term] = []
        if clause.overlaps:
            # Overlapping rules make the same calls, so that their common instances are equal.
            pattern = [(path, index) for index, (path, _) in enumerate(goal.slots)]
            terms = [term for _, term in goal.slots]
        elif goal.slots:
            values = [bindings[t] if isinstance(t, int) else t for _, t in goal.slots]
            live = {bindings[variable] for variable in goal.later_variables}
            live.update(bindings[clause.flat.variable_count :])
            for (path, _), value in zip(goal.slots, values, strict=True):
                if isinstance(value, str):
                    pattern.append((path, value))
                elif value in live or values.count(value) > 1:
                    if value not in terms:
                        terms.append(value)
                    pattern.append((path, terms.index(value)))
        table = self._call(goal.name, tuple(pattern))
        table.consumers.append((state, terms))
        for answer, node in table.answers.items():
            self._resume(state, terms, answer, node)

    def _resume(self, state: _State, terms: list[Term], answer: _Bindings, node: Node) -> None:
        table, clause, bindings, children = state
        for term, value in zip(terms, answer, strict=True):
            unified = _unify(bindings, term, terms[value] if isinstance(value, int) else value)
            if unified is None:
                return
            bindings = unified
        if len(children) + 1 < len(clause.goals):
            self._spend_budget(clause)
        self._agenda.append((table, clause, bindings, (*children, node)))

    def _complete(self, state: _State) -> None:
        """Add the instances of a rule whose goals are resolved."""
        table, clause, bindings, children = state
        offset = clause.flat.variable_count
        rhs: list[Node] = [None] * len(clause.flat.rule.rhs)  # type: ignore[list-item]
        for goal, child in zip(clause.goals, children, strict=True):
            rhs[goal.position] = child
        domains = self._find_open_domains(clause, bindings) if clause.leaves else {}
        for values in product(*domains.values()):
            self._spend_budget(clause)
            chosen = dict(zip(domains, values, strict=True))
            bound = tuple(chosen.get(term, term) for term in bindings) if chosen else bindings
            for position, symbol, slots in clause.leaves:
                terms = ((path, bound[t] if isinstance(t, int) else t) for path, t in slots)
                key = symbol, tuple((path, t) for path, t in terms if isinstance(t, str))
                rhs[position] = self._leaves.get(key) or self._leaves.setdefault(key, Node(*key))
            results = bound[offset:]
            answer = tuple(results.index(t) if isinstance(t, int) else t for t in results)
            node = table.answers.get(answer) or self._add_answer(table, answer)
            node.instances.append((clause.rule_index, tuple(rhs)))

    def _find_open_domains(self, clause: _Clause, bindings: _Bindings) -> dict[Term, Sequence[str]]:
        """Return the domains of the terminals' unbound variables that occur somewhere else too."""
        domains: dict[Term, Sequence[str]] = {}
        seen = set(bindings[clause.flat.variable_count :])
        for _, symbol, slots in clause.leaves:
            for path, term in slots:
                if isinstance(term, int) and isinstance(variable := bindings[term], int):
                    if variable in seen and variable not in domains:
                        domains[variable] = self._get_domain(clause.flat.rule, symbol, path)
                    seen.add(variable)
        return domains

    def _add_answer(self, table: _Table, answer: _Bindings) -> Node:
        terms = ((path, answer[t] if isinstance(t, int) else t) for path, t in table.pattern)
        atoms = tuple((path, term) for path, term in terms if isinstance(term, str))
        node = table.answers[answer] = Node(table.symbol, atoms)
        for state, consumer_terms in table.consumers:
            self._resume(state, consumer_terms, answer, node)
        return node

    def _spend_budget(self, clause: _Clause) -> None:
        self._budget -= 1
        self._step_counts[clause.rule_index] += 1
        if self._budget < 0:
            [(index, count)] = self._step_counts.most_common(1)
            cause = (
                f"the features expand to more rules than the limit of "
                f"{limits.MAX_FEATURE_INSTANCES:,}, of which this rule has {count:,}"
            )
            remedy = "Split it into shorter rules, so that each has fewer variables."
            path, line, text = self._rules[index].rule.origin
            raise InputError(cause, remedy, code="limit-exceeded", path=path, line=line, text=text)


def _unify(bindings: _Bindings, left: Term, right: Term) -> _Bindings | None:
    """Return `bindings` extended so that the terms are equal, or None if they clash."""
    left = bindings[left] if isinstance(left, int) else left
    right = bindings[right] if isinstance(right, int) else right
    if left == right:
        return bindings
    if isinstance(left, str):
        if isinstance(right, str):
            return None
        left, right = right, left
    elif isinstance(right, int) and left < right:
        left, right = right, left
    return tuple([right if term == left else term for term in bindings])


def _find_overlapping_rules(rules: Sequence[FlatRule]) -> set[int]:
    """Return the indices of the rules that can have an instance in common with another rule.

    `NP[NUM=?n] -> N[NUM=?n]` and `NP[NUM=pl] -> N[NUM=pl]` give a plural noun one tree.
    """
    groups: dict[object, list[int]] = defaultdict(list)
    for index, (rule, slots, _) in enumerate(rules):
        if any(slots[1:]):
            groups[rule.lhs, rule.rhs, *map(frozenset, slots[1:])].append(index)
    pairs = (pair for group in groups.values() for pair in combinations(group, 2))
    return {index for a, b in pairs if _can_unify(rules[a], rules[b]) for index in (a, b)}


def _can_unify(left: FlatRule, right: FlatRule) -> bool:
    bindings: _Bindings | None = tuple(range(left.variable_count + right.variable_count))
    for left_slots, right_slots in zip(left.slots, right.slots, strict=True):
        for path, term in right_slots.items():
            if path in left_slots and bindings is not None:
                shifted = term + left.variable_count if isinstance(term, int) else term
                bindings = _unify(bindings, left_slots[path], shifted)
    return bindings is not None
