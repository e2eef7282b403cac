"""Emission rules, by which a terminal generates each token class that it matches.

A terminal that matches other classes than itself is replaced by an *emitter*: a nonterminal such as
`⟨NN[num=pl]⟩`, with one rule per class. The result is a plain grammar over the classes. An
emitter's name says what it matches, so that a saved grammar can be extended to other classes.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from satzbau.core.grammars.features import Category, format_category
from satzbau.core.grammars.grammar import (
    Grammar,
    Rule,
    Symbol,
    get_base_tag,
    get_class_tag,
    is_emitter,
)
from satzbau.core.grammars.transforms import normalise_weights
lazy from satzbau.core.grammars.category_syntax import parse_category

type ClassMatcher = Callable[[str], Iterable[Category]]
"""Returns those of a grammar's `token_patterns` that a token class matches."""

_EXCEPT = " except "
_UNSEEN_CLASS_PROBABILITY = 1e-6


@cache
def parse_emitter(name: str) -> tuple[Category, tuple[str, ...]]:
    """Return the pattern of the emitter `name`, and the split tags that it does not emit."""
    text, *excluded = name[1:-1].split(_EXCEPT)
    tag, bracket, features = text.partition("[")
    return Category(tag, parse_category(f"X[{features}").features if bracket else ()), (*excluded,)


def add_emission_rules(grammar: Grammar, classes: Sequence[str], match: ClassMatcher) -> Grammar:
    """Return a grammar over `classes`. It is `grammar` itself if that needs no new rule.

    Existing emission rules keep their probabilities. Classes that the grammar cannot tell apart
    share one, and an unseen class gets `_UNSEEN_CLASS_PROBABILITY` before normalisation.

    Args:
        grammar: Any grammar, also a result of this function.
        classes: The distinct token classes.
        match: Returns the patterns that a class matches.
    """
    patterns = {symbol: frozenset(match(symbol)) for symbol in classes}
    classes_by_pattern: dict[Category, list[str]] = defaultdict(list)
    for symbol in sorted(classes):
        for pattern in patterns[symbol]:
            classes_by_pattern[pattern].append(symbol)

    def list_emitted(pattern: Category, excluded: Sequence[str]) -> list[str]:
        return [c for c in classes_by_pattern.get(pattern, ()) if get_class_tag(c) not in excluded]

    if all(
        s.terminal and list_emitted(p, ()) in ([], [s.name])
        for s, p in grammar.token_patterns.items()
    ):
        return grammar
    rules = _insert_emitters(grammar, list_emitted)
    old_rules: dict[str, list[Rule]] = defaultdict(list)
    for rule in (rule for rule in grammar.rules if is_emitter(rule.lhs)):
        old_rules[rule.lhs].append(rule)
        if (symbol := rule.rhs[0].name) not in patterns:
            patterns[symbol] = frozenset(match(symbol))
    keys = {symbol: (get_class_tag(symbol), matched) for symbol, matched in patterns.items()}
    used = dict.fromkeys(item for rule in rules for item in rule.rhs)
    emissions = []
    for name in (name for name, terminal in used if not terminal and is_emitter(name)):
        emitted = list_emitted(*parse_emitter(name))
        if grammar.has_probabilities:
            emissions += _transfer_probabilities(name, emitted, old_rules[name], keys)
        else:
            emissions += [Rule(name, (Symbol(symbol, True),)) for symbol in emitted]
    if (*rules, *emissions) == grammar.rules:
        return grammar
    if grammar.has_probabilities:
        emissions = normalise_weights(emissions, {rule.lhs for rule in emissions})
    is_saved = grammar.written is None and bool(old_rules)
    written = None if is_saved else grammar.written or grammar
    return replace(grammar, rules=(*rules, *emissions), written=written)


def _insert_emitters(
    grammar: Grammar, list_emitted: Callable[[Category, Sequence[str]], list[str]]
) -> list[Rule]:
    """Return the rules but the emission rules, with emitters for the terminals that need one.

    If a rule has a twin with a split tag in place of a bare one, that tag is left to the twin.
    """
    rules = [rule for rule in grammar.rules if not is_emitter(rule.lhs)]
    patterns = grammar.token_patterns

    def get_context(rule: Rule, index: int) -> object:
        tag, features = patterns[rule.rhs[index]]
        others = [patterns.get(item, item) for item in rule.rhs]
        return rule.lhs, index, *others[:index], get_base_tag(tag), features, *others[index + 1 :]

    split = {s: p.name for s, p in patterns.items() if get_base_tag(p.name) != p.name}
    split_bases, twins = set(map(get_base_tag, split.values())), defaultdict(list)
    for rule in (rule for rule in rules if not split.keys().isdisjoint(rule.rhs)):
        for index in (index for index, item in enumerate(rule.rhs) if item in split):
            twins[get_context(rule, index)].append(split[rule.rhs[index]])

    @cache
    def convert_terminal(item: Symbol, excluded: tuple[str, ...]) -> Symbol:
        if list_emitted(patterns[item], excluded) in ([], [item.name]):
            return item
        text = format_category(*patterns[item], separator=",")
        return Symbol(f"⟨{_EXCEPT.join([text, *excluded])}⟩", False)

    def convert_item(rule: Rule, index: int, item: Symbol) -> Symbol:
        may_have_twin = patterns[item].name in split_bases
        return convert_terminal(item, (*twins[get_context(rule, index)],) if may_have_twin else ())

    def convert_rule(rule: Rule) -> Rule:
        rhs = tuple([convert_item(rule, i, s) if s.terminal else s for i, s in enumerate(rule.rhs)])
        template = rule.template if is_saved else rule.written
        return Rule(rule.lhs, rhs, rule.probability, rule.origin, (), template, rule.pseudocount)

    is_saved = grammar.written is None and len(rules) < len(grammar.rules)
    return list(map(convert_rule, rules))


def _transfer_probabilities(
    emitter: str, emitted: list[str], old_rules: list[Rule], keys: Mapping[str, object]
) -> list[Rule]:
    """Return the weighted rules of `emitter`: for the classes `emitted`, and for its other ones."""
    masses: dict[object, float] = defaultdict(float)
    for rule in old_rules:
        masses[keys[rule.rhs[0].name]] += rule.probability or 0.0
    counts = Counter(keys[symbol] for symbol in emitted)
    rules = [rule for rule in old_rules if keys[rule.rhs[0].name] not in counts]
    for symbol in emitted:
        weight = masses.get(keys[symbol], _UNSEEN_CLASS_PROBABILITY) / counts[keys[symbol]]
        rules.append(Rule(emitter, (Symbol(symbol, True),), weight))
    return sorted(rules, key=lambda rule: rule.rhs)
