"""Conversion between `Grammar` and NLTK's grammar classes."""

from collections import defaultdict
from typing import Any

lazy import nltk

from satzbau.core import InputError
from satzbau.core.grammars.grammar import Grammar, Origin, Rule, Symbol, split_terminals
lazy from satzbau.core.grammars.loading import compile_text
lazy from satzbau.core.grammars.writing import quote_terminal

_NAME = "nltk"


def from_nltk(grammar: Any) -> Grammar:
    """Convert `grammar`. The line of a rule is its 1-based position in `productions()`."""
    productions = grammar.productions()
    if not productions:
        raise InputError("the grammar has no rule", code="empty-grammar", path=_NAME)
    if isinstance(grammar, nltk.grammar.FeatureGrammar):
        lines = [*map(_format_production, productions), f"%start {grammar.start()!r}"]
        return compile_text("\n".join(lines), _NAME)
    origins: dict[Rule, Origin] = {}
    probabilities: dict[Rule, float] = defaultdict(float)
    for number, production in enumerate(productions, 1):
        rhs = (Symbol(str(x), not isinstance(x, nltk.Nonterminal)) for x in production.rhs())
        rule = Rule(str(production.lhs()), split_terminals(tuple(rhs)))
        origins.setdefault(rule, Origin(_NAME, number, str(production)))
        if isinstance(grammar, nltk.PCFG):
            probabilities[rule] += production.prob()
    # NLTK accepts sums that differ from 1 by up to 0.01.
    totals: dict[str, float] = defaultdict(float)
    for rule, probability in probabilities.items():
        totals[rule.lhs] += probability
    rules = tuple(
        Rule(r.lhs, r.rhs, probabilities[r] / totals[r.lhs] if totals else None, origin)
        for r, origin in origins.items()
    )
    if not any(rule.lhs == str(grammar.start()) for rule in rules):
        cause = f"no rule defines the start symbol {grammar.start()}"
        raise InputError(cause, code="undefined-symbol", path=_NAME)
    return Grammar(_NAME, str(grammar.start()), rules)


def _format_production(production: Any) -> str:
    items = (quote_terminal(x) if isinstance(x, str) else repr(x) for x in production.rhs())
    return " ".join([repr(production.lhs()), "->", *items])


def to_nltk(grammar: Grammar) -> Any:
    """Return the plain rules as an `nltk.PCFG` if all have probabilities, or else a `CFG`."""
    start, productions = nltk.Nonterminal(grammar.start), []
    is_weighted = grammar.has_probabilities
    for rule in grammar.rules:
        lhs = nltk.Nonterminal(rule.lhs)
        rhs = [name if terminal else nltk.Nonterminal(name) for name, terminal in rule.rhs]
        productions.append(
            nltk.ProbabilisticProduction(lhs, rhs, prob=rule.probability)
            if is_weighted
            else nltk.Production(lhs, rhs)
        )
    return (nltk.PCFG if is_weighted else nltk.CFG)(start, productions)
