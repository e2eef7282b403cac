"""Detection of misspelt features, values and variables, and of rules whose features clash."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from satzbau.core import suggest
from satzbau.core.grammars import graph
from satzbau.core.grammars.features import CATEGORY_NAME, SLASH, Value, is_variable, walk_features
from satzbau.core.grammars.grammar import Fault, Grammar, Origin, Rule, Symbol
from satzbau.core.grammars.writing import format_rule

_FORM_FEATURE = "form"
"""The feature of a terminal that is its word. It needs no declaration."""
_MIN_SIMILARITY = 0.65


class _Mention(NamedTuple):
    """One feature in a line of the source."""

    origin: Origin
    symbol: Symbol
    is_lhs: bool
    path: tuple[str, ...]
    value: Value


def find_feature_faults(
    written: Grammar, applied: set[Rule], alternatives: Iterable[Sequence[Rule]]
) -> list[Fault]:
    """Return the faults in the features of a grammar.

    Args:
        written: The grammar as written.
        applied: The written rules that have an instance.
        alternatives: For each alternative in the source, the written rules of its shorthand.
    """
    mentions = list(
        dict.fromkeys(
            _Mention(rule.origin, symbol, not index, path, value)
            for rule in written.rules
            for index, (symbol, features) in enumerate(rule.categories)
            for path, value in walk_features(features)
            if path[-1] not in (SLASH, CATEGORY_NAME)
        )
    )
    domains = written.feature_domains
    faults = [
        *_find_misspelt_features(mentions, domains),
        *_find_misspelt_values(mentions, domains),
    ]
    alternatives = list(alternatives)
    # A misspelling is the probable cause of any clash.
    faults = faults or list(_find_clashes(written, applied, alternatives))
    return [*faults, *_find_single_variables(written, alternatives)]


def _find_commoner_spelling(text: str, counts: Mapping[str, int]) -> str | None:
    """Return a similar key of `counts` that is more frequent than `text`, or None."""
    commoner = {other.lower(): other for other, count in counts.items() if count > counts[text]}
    matches = get_close_matches(text.lower(), commoner, 1, _MIN_SIMILARITY)
    return commoner[matches[0]] if matches else None


def _find_misspelt_features(
    mentions: list[_Mention], domains: Mapping[str, Sequence[str]]
) -> Iterator[Fault]:
    counts = Counter(mention.path[-1] for mention in mentions)
    keys: dict[tuple[Symbol, bool], set[str]] = defaultdict(set)
    for mention in mentions:
        keys[mention.symbol, mention.is_lhs].add(mention.path[0])
    for origin, symbol, is_lhs, path, _ in mentions:
        key, other_side = path[-1], keys[symbol, not is_lhs]
        if symbol.terminal and domains and key not in (*domains, _FORM_FEATURE):
            if any(m.path[:-1] == path for m in mentions):
                continue
            hint = suggest(key, domains) or f"Declare it: %feature {key} VALUE VALUE"
            message = f"the feature {key} of {symbol.name} is not declared. {hint}"
        elif not (symbol.terminal or is_lhs or path[0] in other_side):
            hint = suggest(path[0], other_side) or "Give it a value on a left side, or remove it."
            message = f"no rule for {symbol.name} has the feature {path[0]}. {hint}"
        elif key in domains or counts[key] > 1:
            continue
        elif spelling := _find_commoner_spelling(key, counts):
            message = f"the feature {key} occurs only here. Did you mean {spelling}?"
        else:
            continue
        yield Fault.from_origin(origin, "feature", message)


def _find_misspelt_values(
    mentions: list[_Mention], domains: Mapping[str, Sequence[str]]
) -> Iterator[Fault]:
    atoms = [(m, m.value) for m in mentions if type(m.value) is str and not is_variable(m.value)]
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for mention, atom in atoms:
        counts[mention.path[-1]][atom] += 1
    for mention, atom in atoms:
        key = mention.path[-1]
        if key in domains and atom not in domains[key]:
            hint = suggest(atom, domains[key]) or f"Its values are {', '.join(domains[key])}."
            yield Fault.from_origin(mention.origin, "value", f"{key} has no value {atom}. {hint}")
        is_rare = key not in (*domains, _FORM_FEATURE) and counts[key][atom] == 1
        if is_rare and (spelling := _find_commoner_spelling(atom, counts[key])):
            hint = f"Did you mean {spelling}? If not, declare the values with %feature {key}."
            message = f"{key}={atom} occurs only here. {hint}"
            yield Fault.from_origin(mention.origin, "value", message)


def _find_clashes(
    written: Grammar, applied: set[Rule], alternatives: list[Sequence[Rule]]
) -> Iterator[Fault]:
    """Yield the alternatives that would occur in a parse if it were not for the features."""
    useful = set(graph.find_useful_rules(written.rules, written.start, written.undefined))
    for rules in alternatives:
        if applied.isdisjoint(rules) and not useful.isdisjoint(rules):
            message = f"{format_rule(written, rules[0])} occurs in no parse, as features clash."
            yield Fault.from_origin(rules[0].origin, "clash", f"{message} Check their values.")


def _find_single_variables(written: Grammar, alternatives: list[Sequence[Rule]]) -> Iterator[Fault]:
    """Yield the variables of a rhs that link nothing in any rule of their alternative."""
    for rules in alternatives:
        rhs_variables, linking = dict[str, None](), set[str]()
        for rule in rules:
            values = [[v for _, v in walk_features(features)] for features in rule.features]
            counts = Counter(str(value) for part in values for value in part if is_variable(value))
            linking.update(variable for variable, count in counts.items() if count > 1)
            rhs_variables |= {str(v): None for part in values[1:] for v in part if is_variable(v)}
        repetitions = " ".join(rule.lhs for rule in rules if rule.lhs in written.helpers)
        for variable in rhs_variables:
            if variable not in linking and variable not in repetitions:
                message = f"{variable} occurs once in this rule, so it constrains nothing."
                yield Fault.from_origin(rules[0].origin, "variable", message)
