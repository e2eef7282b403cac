"""Compilation of parsed statements into a grammar of distinct plain rules."""

from dataclasses import replace
from pathlib import Path

from satzbau.core import InputError, suggest
from satzbau.core.grammars import syntax
from satzbau.core.grammars.features import Features
from satzbau.core.grammars.grammar import Grammar, Rule, Symbol
from satzbau.core.grammars.graph import find_reachable_nonterminals
from satzbau.core.grammars.includes import Statements
from satzbau.core.grammars.rule_collector import RuleCollector
from satzbau.core.grammars.sources import Reader
from satzbau.core.grammars.symbol_table import SymbolTable
from satzbau.core.grammars.syntax import NotationError, Source
from satzbau.core.grammars.validation import suggest_definition
lazy from satzbau.core.grammars.feature_expansion import expand_features
lazy from satzbau.core.grammars.feature_lint import find_feature_faults
lazy from satzbau.core.grammars.rule_patterns import drop_dependent_rules


def compile_source(
    name: str, source: Source, path: Path | None, read: Reader, lenient: bool
) -> Grammar:
    """Compile `source` and its includes. `path` is None for text that is not from a file."""
    statements = Statements(source, path, read)
    if not statements.alternatives:
        remedy = "Write one, as in S -> NP VP"
        raise InputError("the grammar has no rule", remedy, code="empty-grammar", path=source.label)
    symbols = SymbolTable(statements.declarations)
    symbols.read_features(statements.alternatives)
    collector = RuleCollector(symbols, any(a.probability for _, a in statements.alternatives))
    for rule_source, alternative in statements.alternatives:
        (collector.add if alternative.kind == "rule" else collector.remove)(
            rule_source, alternative
        )
    collector.normalise_weights()
    rules_by_key = collector.history | collector.rules
    if symbols.has_features:
        rules_by_key = {key: symbols.split_features(rule) for key, rule in rules_by_key.items()}
    rules = tuple(rules_by_key.values())
    start, start_features = _select_start_symbol(statements, source, rules, symbols)
    grammar = Grammar(
        name,
        start,
        rules,
        helpers=frozenset(collector.expander.helpers.intersection(rule.lhs for rule in rules)),
        declared_terminals=frozenset(symbols.declared),
        files=tuple(statements.files),
        remarks=(*statements.remarks, *collector.remarks),
        erased_files=frozenset(statements.erased_files),
        feature_domains=symbols.feature_domains,
        categories=symbols.categories,
    )
    if collector.history:
        kept = [rules_by_key[key] for key in collector.rules]
        grammar = drop_dependent_rules(grammar, kept, {rules_by_key[k] for k in collector.history})
    if symbols.declared and not lenient:
        _check_symbols_are_defined(grammar, statements, symbols)
    if not symbols.has_features:
        return grammar
    expanded, applied = expand_features(grammar, start_features)
    remaining = set(grammar.rules)
    groups = ([rules_by_key[key] for key in keys] for keys in collector.alternatives)
    faults = find_feature_faults(grammar, applied, (g for g in groups if remaining.issuperset(g)))
    return replace(expanded, remarks=(*expanded.remarks, *faults))


def _select_start_symbol(
    statements: Statements, main: Source, rules: tuple[Rule, ...], symbols: SymbolTable
) -> tuple[str, Features]:
    """Return the argument of the last `%start` with its features, or else infer the symbol."""
    if statements.starts:
        source, (_, (name,), position) = statements.starts[-1]
        symbol = Symbol(symbols.aliases.get(name, name), False)
        try:
            if syntax.has_features(name):
                symbol = symbols[name if symbols.has_features else syntax.split_symbol(name)[0]]
            (start, _), features = symbols.split_symbol(symbol)
        except NotationError as error:
            raise source.make_error(position + error.args[0], *error.args[1:]) from None
        defined = {rule.lhs for rule in rules}
        if start not in defined:
            remedy = suggest(start, defined) or "Name the left side of a rule."
            raise source.make_error(
                position, f"no rule defines {start}", remedy, "undefined-symbol"
            )
        return start, features
    main_names = (
        a.lhs for source, a in statements.alternatives if source is main and a.kind == "rule"
    )
    first_lhs = rules[0].lhs
    main_symbol = symbols[next(main_names, statements.alternatives[0][1].lhs)]
    (main_lhs, _), features = symbols.split_symbol(main_symbol)
    # The main file either uses the phrases that it includes, or extends a complete grammar.
    if main_lhs == first_lhs or main_lhs not in find_reachable_nonterminals(rules, first_lhs):
        return main_lhs, features
    if first_lhs in find_reachable_nonterminals(rules, main_lhs):
        return main_lhs, features
    return first_lhs, ()


def _check_symbols_are_defined(
    grammar: Grammar, statements: Statements, symbols: SymbolTable
) -> None:
    undefined = {Symbol(name, False) for name in grammar.undefined}
    for source, alternative in statements.alternatives if undefined else ():
        for item in syntax.walk_items(alternative.items):
            symbol = symbols.split_symbol(symbols[item])[0] if isinstance(item, str) else None
            if symbol and symbol in undefined:
                position = syntax.find_symbol_position(str(item), alternative, source)
                cause = f"{symbol.name} is neither defined by a rule nor declared a terminal"
                remedy = suggest_definition(grammar, symbol.name)
                if len(undefined) > 1:
                    remedy += f" `satzbau check` lists {len(undefined) - 1:,} more."
                raise source.make_error(position, cause, remedy, "undefined-symbol")
