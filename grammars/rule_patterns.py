"""Selection and removal of rules by their text, for `%remove` and for command options."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from satzbau.core import InputError, suggest
from satzbau.core.grammars import graph, syntax
from satzbau.core.grammars.features import Features, is_variable
from satzbau.core.grammars.grammar import Grammar, Rule, split_terminals
from satzbau.core.grammars.shorthand import Expander, HelperNames, format_items
from satzbau.core.grammars.symbol_table import SymbolTable
from satzbau.core.grammars.syntax import Alternative, Source
from satzbau.core.grammars.transforms import normalise_weights, replace_written
from satzbau.core.grammars.writing import format_rule, get_display_name

_QUOTES_AND_FEATURES = re.compile(r"""['"]|\[[^\[\]]*(?:\[[^\[\]]*\][^\[\]]*)*\]""")


def find_matching_rules(grammar: Grammar, text: str) -> set[Rule]:
    """Return the written rules that `text` denotes, or raise `InputError` if there is none.

    Args:
        grammar: The grammar to search.
        text: What `%remove` takes: a rule, which may use shorthand, or left sides.
    """
    source, written = Source(grammar.name, f"%remove {text}"), grammar.written or grammar
    symbols = SymbolTable([], has_features=grammar.written is not None)
    try:
        patterns = [item for item in syntax.parse(source) if isinstance(item, Alternative)]
        symbols.read_features((source, pattern) for pattern in patterns)
        return {rule for p in patterns for rule in match_pattern(written, p, source, symbols)}
    except InputError as error:
        # The text is an argument, so it has no file or line.
        if error.code == "unknown-rule":
            raise InputError(error.cause, error.remedy, code=error.code) from None
        remedy = "Give a rule such as 'NP -> ART NN', or a left side."
        raise InputError(f"the rule {text!r} cannot be read", remedy, code=error.code) from None


def remove_rules(grammar: Grammar, texts: Sequence[str]) -> Grammar:
    """Return the grammar that compiles from the source with a `%remove` for each of `texts`.

    Args:
        grammar: The grammar to reduce.
        texts: Rules, which may use shorthand, or left sides.
    """
    written = grammar.written or grammar
    removed = {rule for text in texts for rule in find_matching_rules(grammar, text)}
    kept = [rule for rule in written.rules if rule not in removed]
    return replace_written(grammar, drop_dependent_rules(written, kept, optional=set(kept)))


def match_pattern(
    written: Grammar, pattern: Alternative, source: Source, symbols: SymbolTable
) -> list[Rule]:
    """Return the rules of `written` that `pattern` matches, or raise `unknown-rule`.

    Quotes are ignored. So are features, if the pattern has none.
    """
    lhs = symbols[pattern.lhs].name
    expansions = Expander(symbols, HelperNames()).expand(lhs, pattern.items, source)
    targets = [
        symbols.split_features(Rule(lhs, split_terminals(rhs)))
        for name, rhs in expansions
        if name == lhs
    ]
    length = 1 if pattern.kind == "remove-lhs" else None
    has_features = any(target.features for target in targets)
    keys = {_get_key(target, has_features)[:length] for target in targets}
    candidates = [rule for rule in written.rules if rule.lhs == targets[0].lhs]
    if matches := [rule for rule in candidates if _get_key(rule, has_features)[:length] in keys]:
        return matches
    text = pattern.lhs if length else f"{pattern.lhs} -> {format_items(pattern.items)}".strip()
    if candidates:
        hint = suggest(text, [format_rule(written, rule) for rule in candidates])
    else:
        hint = suggest(targets[0].lhs, {rule.lhs for rule in written.rules} - written.helpers)
    cause = f"{written.name} has no rule {'for ' if length else ''}{text}"
    remedy = hint or "Name a rule that is defined before this point, or its left side."
    raise source.make_error(pattern.lhs_position, cause, remedy, "unknown-rule")


def _get_key(rule: Rule, has_features: bool) -> tuple[object, ...]:
    """Return one entry per symbol, whatever the order of features and the names of variables."""
    variables: dict[object, int] = {}

    def normalise(features: Features) -> tuple[object, ...]:
        return tuple(
            (key, variables.setdefault(value, len(variables)))
            if is_variable(value)
            else (key, value if isinstance(value, str) else normalise(value))
            for key, value in sorted(features, key=lambda pair: pair[0])
        )

    return tuple(
        (
            name if terminal else _QUOTES_AND_FEATURES.sub("", get_display_name(name)),
            normalise(features) if has_features else (),
        )
        for (name, terminal), features in rule.categories
    )


def drop_dependent_rules(before: Grammar, kept: list[Rule], optional: Collection[Rule]) -> Grammar:
    """Return `before` with only the rules of `kept` that the removal of the others leaves useful.

    Args:
        before: The written grammar with all rules, removed ones included.
        kept: The rules that were not removed.
        optional: The rules of `kept` that are dropped if they no longer occur in any parse.
    """
    useful_before = graph.find_useful_rules(before.rules, before.start, before.undefined)
    lost = set(useful_before) - set(graph.find_useful_rules(kept, before.start, before.undefined))
    rules = [rule for rule in kept if rule not in lost or rule not in optional]
    # A helper's rules follow the rules that use it, and an inner helper precedes an outer one.
    used = {item.name for rule in rules if rule.lhs not in before.helpers for item in rule.rhs}
    for rule in reversed(rules):
        if rule.lhs in before.helpers and rule.lhs in used:
            used.update(item.name for item in rule.rhs)
    rules = [rule for rule in rules if rule.lhs not in before.helpers or rule.lhs in used]
    if not any(rule.lhs == before.start for rule in rules):
        cause = f"without the removed rules, {before.start} derives nothing"
        remedy = "Remove fewer rules, or write others in their place."
        raise InputError(cause, remedy, code="empty-grammar", path=before.name)
    if before.has_probabilities:
        rules = normalise_weights(rules, {rule.lhs for rule in set(before.rules) - set(rules)})
    helpers = before.helpers.intersection(rule.lhs for rule in rules)
    return replace(before, rules=tuple(rules), helpers=helpers)
