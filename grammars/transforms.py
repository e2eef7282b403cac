"""Transformations that return a new grammar."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

from satzbau.core.grammars.grammar import Grammar, Rule, Symbol
from satzbau.core.grammars.shorthand import HelperNames
from satzbau.core.grammars.writing import get_display_name
lazy from satzbau.core.grammars.feature_expansion import expand_features


def add_rules(grammar: Grammar, rules: Iterable[Rule]) -> Grammar:
    """Return the grammar that compiles from the source with `rules` appended.

    Args:
        grammar: The grammar to extend.
        rules: Written rules. Each helper in an rhs is copied, as each `+` has its own helper.
    """
    written = grammar.written or grammar
    helpers, helper_rules = HelperNames(written.helpers), list[Rule]()

    def copy_helper(symbol: Symbol) -> Symbol:
        if symbol.terminal or symbol.name not in written.helpers:
            return symbol
        expansions = [existing for existing in written.rules if existing.lhs == symbol.name]
        children = dict.fromkeys(item for rule in expansions for item in rule.rhs if item != symbol)
        copies = {item: copy_helper(item) for item in children}
        copy = copies[symbol] = Symbol(helpers.allocate(get_display_name(symbol.name)[:-1]), False)
        helper_rules.extend(
            Rule(copy.name, tuple(map(copies.__getitem__, rule.rhs)), features=rule.features)
            for rule in expansions
        )
        return copy

    added = [replace(rule, rhs=tuple(map(copy_helper, rule.rhs))) for rule in rules]
    all_rules = (*written.rules, *added, *helper_rules)
    return replace_written(grammar, replace(written, rules=all_rules, helpers=frozenset(helpers)))


def replace_written(grammar: Grammar, written: Grammar) -> Grammar:
    """Return `grammar` with the rules of `written`, expanded if `grammar` has features."""
    if grammar.written is None:
        return written
    start = grammar.get_category(Symbol(grammar.start, False))
    return replace(expand_features(written, start.features)[0], name=grammar.name)


def normalise_weights(rules: Iterable[Rule], names: Collection[str]) -> list[Rule]:
    """Scale the weights of each lhs in `names` to sum to 1, unless all of them are 0."""
    rules, weights = list(rules), defaultdict(list)
    for rule in rules:
        weights[rule.lhs].append(rule.probability or 0.0)
    totals = {lhs: math.fsum(values) for lhs, values in weights.items() if lhs in names}
    return [
        replace(rule, probability=(rule.probability or 0.0) / total)
        if (total := totals.get(rule.lhs))
        else rule
        for rule in rules
    ]
