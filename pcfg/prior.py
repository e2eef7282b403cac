"""The meta-grammar prior of Perfors, Tenenbaum & Regier (2011)."""

import math
from collections.abc import Sequence
from itertools import chain

from satzbau.core.grammars import Rule, Symbol, is_emitter, is_variable, walk_features

_PROBABILITY_STEPS = 1000
_EMPTY_ITEM = Symbol("", True)


def compute_log_structure_prior(rules: Sequence[Rule]) -> float:
    """Compute (n + R + I)·ln ½ − I·ln V, for n nonterminals, R rules, I rhs items and V symbols.

    The rules are priced as written, so the instances of a rule with features count once, and its
    features are added. Emission rules follow from the others, and cost nothing.

    Args:
        rules: The rules. An empty rhs counts as one item and as a symbol of its own.
    """
    rules = [rule for rule in rules if not is_emitter(rule.lhs)]
    if any(rule.template for rule in rules):
        rules = list(dict.fromkeys(rule.written for rule in rules))
    items = [item for rule in rules for item in rule.rhs or [_EMPTY_ITEM]]
    symbols = {*items, *(Symbol(rule.lhs, False) for rule in rules)}
    choice_count = sum(not symbol.terminal for symbol in symbols) + len(rules) + len(items)
    log_prior = choice_count * math.log(0.5) - len(items) * math.log(len(symbols) or 1)
    return log_prior + _compute_log_feature_prior(rules)


def _compute_log_feature_prior(rules: Sequence[Rule]) -> float:
    """Compute the log prior of the written features, which is 0 if there are none.

    Each list of features, on a symbol or nested, has a geometric length. A feature is uniform over
    the grammar's features. Its value is uniform over that feature's atoms, a nested list if it ever
    has one, the variables used so far in the rule, and a new variable.
    """
    values_by_rule = [
        [(path[-1], value) for part in rule.features for path, value in walk_features(part)]
        for rule in rules
        if rule.features
    ]
    if not values_by_rule:
        return 0.0
    choices: dict[str, set[str | None]] = {}
    for key, value in chain.from_iterable(values_by_rule):
        options = choices.setdefault(key, set())
        if not is_variable(value):
            options.add(value if isinstance(value, str) else None)
    log_prior = sum(1 + len(rule.rhs) for rule in rules) * math.log(0.5)
    for values in values_by_rule:
        variables = set[object]()
        for key, value in values:
            log_prior -= math.log(2 * len(choices) * (len(choices[key]) + len(variables) + 1))
            if is_variable(value):
                variables.add(value)
            elif not isinstance(value, str):
                log_prior += math.log(0.5)
    return log_prior


def compute_log_prior(rules: Sequence[Rule]) -> float:
    """Add a uniform prior over `_PROBABILITY_STEPS` values for each free probability."""
    free_count = len(rules) - len({rule.lhs for rule in rules})
    return compute_log_structure_prior(rules) - free_count * math.log(_PROBABILITY_STEPS)
