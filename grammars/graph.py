"""Reachability, productivity and cycles of a rule set, in linear time and without recursion."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from satzbau.core.grammars.grammar import Rule


def find_reachable_nonterminals(rules: Iterable[Rule], start: str) -> set[str]:
    """Return `start` and every nonterminal in a derivation from it."""
    children: dict[str, list[str]] = defaultdict(list)
    for rule in rules:
        children[rule.lhs] += [item.name for item in rule.rhs if not item.terminal]
    agenda = [start]
    for name in agenda:
        agenda += children.pop(name, ())
    return set(agenda)


def find_productive_nonterminals(rules: Sequence[Rule], assumed: Iterable[str] = ()) -> set[str]:
    """Return the nonterminals that derive a string of terminals and `assumed` nonterminals."""
    dependent_rules: dict[str, list[int]] = defaultdict(list)
    pending_counts = [0] * len(rules)
    for index, rule in enumerate(rules):
        for item in rule.rhs:
            if not item.terminal:
                dependent_rules[item.name].append(index)
                pending_counts[index] += 1
    agenda = [*assumed, *(rule.lhs for i, rule in enumerate(rules) if not pending_counts[i])]
    for name in agenda:
        for index in dependent_rules.pop(name, ()):
            pending_counts[index] -= 1
            if not pending_counts[index]:
                agenda.append(rules[index].lhs)
    return set(agenda)


def find_useful_rules(rules: Sequence[Rule], start: str, assumed: Iterable[str] = ()) -> list[Rule]:
    """Return the rules that occur in a parse, given that the `assumed` nonterminals derive one."""
    productive = find_productive_nonterminals(rules, assumed)
    rules = [r for r in rules if all(item.terminal or item.name in productive for item in r.rhs)]
    reachable = find_reachable_nonterminals(rules, start)
    return [rule for rule in rules if rule.lhs in reachable]


def find_cyclic_components(successors: Mapping[str, Collection[str]]) -> list[set[str]]:
    """Return the strongly connected components that contain a cycle, in the order of the keys.

    This is Kosaraju's algorithm. Importing SciPy for it would dominate the run time of `check`.
    """
    postorder, visited = [], set[str]()
    predecessors: dict[str, list[str]] = defaultdict(list)
    stack = [(node, False) for node in successors]
    while stack:
        node, is_finished = stack.pop()
        if is_finished:
            postorder.append(node)
        elif node in successors and node not in visited:
            visited.add(node)
            stack += [(node, True), *((target, False) for target in successors[node])]
            for target in successors[node]:
                predecessors[target].append(node)
    roots: dict[str, str] = {}
    for root in reversed(postorder):
        agenda = [root]
        for node in agenda:
            if node not in roots:
                roots[node] = root
                agenda += predecessors[node]
    components: dict[str, set[str]] = defaultdict(set)
    for node, targets in successors.items():
        if any(roots.get(target) == roots[node] for target in targets):
            components[roots[node]].add(node)
    return list(components.values())
