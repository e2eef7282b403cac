"""The shapes of a grammar's rules: their symbols without features."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache

from satzbau.core.grammars.grammar import Grammar, Rule, Symbol
from satzbau.core.grammars.writing import get_display_name

_INNERMOST_FEATURES = re.compile(r"\[[^\[\]]*\]")


@cache
def _erase_name(nonterminal: str) -> str:
    name = get_display_name(nonterminal)
    while (shorter := _INNERMOST_FEATURES.sub("", name)) != name:
        name = shorter
    return name


def group_by_shape(grammar: Grammar) -> tuple[Grammar, list[list[int]]]:
    """Return the grammar of the distinct shapes, and the indices of the rules that have each.

    Args:
        grammar: Any grammar. Its terminals are kept as they are.
    """
    groups: dict[tuple[str, tuple[Symbol, ...]], list[int]] = defaultdict(list)
    for index, rule in enumerate(grammar.rules):
        rhs = tuple([s if s.terminal else Symbol(_erase_name(s.name), False) for s in rule.rhs])
        groups[_erase_name(rule.lhs), rhs].append(index)
    rules = tuple(Rule(*shape, None, grammar.rules[ids[0]].origin) for shape, ids in groups.items())
    helpers = frozenset(map(_erase_name, grammar.helpers))
    return Grammar(grammar.name, _erase_name(grammar.start), rules, helpers), list(groups.values())


def erase_grammar(grammar: Grammar) -> Grammar:
    """Return `grammar` as it is written, without features, emission rules and probabilities.

    Args:
        grammar: Any grammar.
    """
    source = grammar.written or grammar
    tags = {item: Symbol(pattern.name, True) for item, pattern in source.token_patterns.items()}
    rules = (replace(r, rhs=tuple(tags.get(s, s) for s in r.rhs)) for r in source.written_rules)
    erased = group_by_shape(replace(source, rules=tuple(rules)))[0]
    return replace(erased, declared_terminals=source.declared_terminals, files=source.files)
