"""Detection of faults in a grammar that compiles."""

from collections import defaultdict
from collections.abc import Iterator

from satzbau.core import suggest
from satzbau.core.grammars import graph
from satzbau.core.grammars.grammar import Fault, Grammar, Rule, get_base_tag
from satzbau.core.grammars.writing import format_rule, get_display_name, quote_terminal

_MAX_SUGGESTIONS = 30
"""A suggestion compares a name with all others, so only the first undefined symbols get one."""
_EPSILON_NAMES = {"ε", "ϵ", "λ", "ø", "e", "eps", "epsilon", "empty"}


def find_faults(grammar: Grammar) -> list[Fault]:
    """Return all distinct faults, sorted by file and line.

    Args:
        grammar: The grammar to check.
    """
    checks = _find_undefined, _find_useless, _find_unmatchable, _find_overlaps
    faults = [fault for check in checks for fault in check(grammar.written or grammar)]
    faults += [*_find_cycles(grammar), *grammar.remarks]
    return sorted(dict.fromkeys(faults), key=lambda fault: (fault.path, fault.line))


def get_warnings(grammar: Grammar) -> tuple[str, ...]:
    """Return at most one note on undefined symbols and easily misread notation.

    Args:
        grammar: The grammar to check. The check is fast enough for every command to run.
    """
    remarks = (fault for fault in grammar.remarks if fault.is_remark)
    written = grammar.written or grammar
    faults = [*_find_unmatchable(written), *_find_undefined(written, max_suggestions=1), *remarks]
    suffix = f" `satzbau check` lists {len(faults) - 1:,} more." if len(faults) > 1 else ""
    return (f"{faults[0]}{suffix}",) if faults else ()


def suggest_definition(grammar: Grammar, name: str) -> str:
    """Return a remedy for the undefined symbol `name`."""
    if name.lower() in _EPSILON_NAMES:
        return "For an empty rule, write nothing after the arrow."
    if name in grammar.terminals or get_base_tag(name) in grammar.declared_terminals:
        return f"If it is a terminal, write {quote_terminal(name)}."
    known = {rule.lhs for rule in grammar.rules} - grammar.helpers | grammar.declared_terminals
    return suggest(name, known) or f"Add a rule for it or, if it is a terminal, write '{name}'."


def _find_undefined(grammar: Grammar, max_suggestions: int = _MAX_SUGGESTIONS) -> Iterator[Fault]:
    undefined = grammar.undefined
    uses = dict.fromkeys(
        (name, rule.origin)
        for rule in (grammar.rules if undefined else ())
        for name, terminal in rule.rhs
        if not terminal and name in undefined
    )
    for index, (name, origin) in enumerate(uses):
        remedy = suggest_definition(grammar, name) if index < max_suggestions else ""
        message = f"no rule defines {name}, so it derives nothing. {remedy}"
        yield Fault.from_origin(origin, "undefined", message.strip())


def _find_useless(grammar: Grammar) -> Iterator[Fault]:
    """Yield the unreachable nonterminals, then the unproductive ones."""
    origins = {rule.lhs: rule.origin for rule in reversed(grammar.rules)}
    names = [n for n in dict.fromkeys(r.lhs for r in grammar.rules) if n not in grammar.helpers]
    reachable = graph.find_reachable_nonterminals(grammar.rules, grammar.start)
    # Assume that undefined symbols are productive, so that each causes only one fault.
    productive = graph.find_productive_nonterminals(grammar.rules, grammar.undefined)
    for name in (name for name in names if name not in reachable):
        message = f"{name} cannot be reached from {grammar.start}. Use it, or remove its rules."
        yield Fault.from_origin(origins[name], "unreachable", message)
    for name in (name for name in names if name not in productive):
        message = f"{name} can never finish: none of its rules ends in terminals alone."
        yield Fault.from_origin(origins[name], "unproductive", message)


def _find_cycles(grammar: Grammar) -> Iterator[Fault]:
    """Yield one fault per set of nonterminals that derive each other through unit derivations."""
    rules = [rule for rule in grammar.rules if not any(item.terminal for item in rule.rhs)]
    nullable = graph.find_productive_nonterminals(rules)
    unit_edges: dict[str, dict[str, Rule]] = defaultdict(dict)
    for rule in rules:
        required = [item.name for item in rule.rhs if item.name not in nullable]
        if len(required) <= 1:
            for name in required or [item.name for item in rule.rhs]:
                unit_edges[rule.lhs].setdefault(name, rule)
    order = {name: index for index, name in enumerate(grammar.nonterminals)}
    for component in graph.find_cyclic_components(unit_edges):
        cycle = _trace_cycle(unit_edges, min(component, key=order.__getitem__), component)
        text = "; ".join(format_rule(grammar, rule) for rule in cycle[:6])
        text += "; …" if len(cycle) > 6 else ""
        cause = f"{get_display_name(cycle[0].lhs)} derives itself ({text})"
        message = f"{cause}, so a string that uses it has infinitely many parses."
        yield Fault.from_origin(cycle[0].origin, "cycle", message)


def _trace_cycle(edges: dict[str, dict[str, Rule]], name: str, component: set[str]) -> list[Rule]:
    """Return the rules of one cycle in `component`, searching from `name`."""
    path: dict[str, Rule] = {}
    while name not in path:
        target = next(target for target in edges[name] if target in component)
        path[name], name = edges[name][target], target
    return list(path.values())[list(path).index(name) :]


def _find_unmatchable(grammar: Grammar) -> Iterator[Fault]:
    """Yield the terminals that are not one word, such as the ' ' in `'it's' 'he's'`."""
    unmatchable = {name for name in grammar.terminals if name.split() != [name]}
    for rule in grammar.rules if unmatchable else ():
        for name in (name for name, terminal in rule.rhs if terminal and name in unmatchable):
            remedy = "Remove it, or put a word that has an apostrophe in double quotes."
            cause = f"{quote_terminal(name)} matches nothing, as strings are split at spaces."
            yield Fault.from_origin(rule.origin, "terminal", f"{cause} {remedy}")


def _find_overlaps(grammar: Grammar) -> Iterator[Fault]:
    """Yield the rules that differ only in their helpers, as those of `A* B | A+ B` do."""
    rules_by_text: dict[str, Rule] = {}
    reported = set()
    for rule in grammar.rules if grammar.helpers else ():
        if rule.lhs not in grammar.helpers:
            text = format_rule(grammar, rule)
            existing = rules_by_text.setdefault(text, rule)
            if existing is not rule and (rule.origin, existing.origin) not in reported:
                reported.add((rule.origin, existing.origin))
                location = f"{existing.origin.path}:{existing.origin.line}"
                message = f"{text} also follows from {location}, which doubles its parses."
                yield Fault.from_origin(rule.origin, "duplicate", message)
