"""Resolution of the source text of symbols."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
lazy import json

from satzbau.core.grammars import syntax
from satzbau.core.grammars.features import BOOLEAN_NAMES, Category, Features
from satzbau.core.grammars.grammar import Rule, Symbol
from satzbau.core.grammars.syntax import Alternative, Directive, NotationError, Source
lazy from satzbau.core.grammars.category_syntax import parse_category

_SLASH_CATEGORY = re.compile(r"\w[\w^-]*(?:/\w[\w^-]*)+")


def parse_symbol(text: str, alternative: Alternative, source: Source) -> Category:
    """Return the category of the symbol `text`, or raise `InputError` at its position."""
    try:
        return parse_category(text)
    except NotationError as error:
        offset, *details = error.args
        position = syntax.find_symbol_position(text, alternative, source)
        raise source.make_error(position + offset, *details) from None


class SymbolTable(dict[str, Symbol]):
    """Maps source text to symbols. `%terminals` applies to all files, wherever it appears.

    The name of a symbol with features is its whole text, until `split_features` is called.
    """

    def __init__(self, declarations: Iterable[Directive], has_features: bool = False) -> None:
        self.has_features = has_features
        """Whether any symbol has features. If none has, a slash is a part of a name."""
        self.has_phrases = False
        """Whether a terminal looked up so far is empty or has several words."""
        self.declared: set[str] = set()
        self.aliases: dict[str, str] = {}
        self.helper_names: list[str] = []
        self.feature_domains: dict[str, tuple[str, ...]] = {}
        self.categories: dict[Symbol, Category] = {}
        """The terminals with features of a grammar that was exported as plain rules."""
        self._symbols_with_features: set[Symbol] = set()
        for keyword, (name, *values), _ in declarations:
            if keyword == "terminals":
                self.declared.update([name, *values])
            elif keyword == "feature":
                atoms = (BOOLEAN_NAMES.get(value, value) for value in values)
                known = self.feature_domains.get(name, ())
                self.feature_domains[name] = tuple(dict.fromkeys([*known, *atoms]))
            elif syntax.is_name(name):
                self.aliases[name] = values[0]
                self.helper_names += values if keyword == "helper" else []
            elif values[0][0] == values[0][-1] == '"':
                with suppress(ValueError):  # the terminal's real name, as a JSON string
                    self[name] = Symbol(json.loads(values[0]), True)
            else:
                with suppress(NotationError):
                    tag, features = parse_category(values[0])
                    category = Category(syntax.unquote(tag), features)
                    self.categories[Symbol(syntax.unquote(name), True)] = category

    def __missing__(self, text: str) -> Symbol:
        if text not in self.declared and syntax.has_features(text):
            symbol = Symbol(text, self[syntax.split_symbol(text)[0]].terminal)
            self._symbols_with_features.add(symbol)
            return self.setdefault(text, symbol)
        is_terminal = text in self.declared or not syntax.is_name(text)
        name = syntax.unquote(text) if is_terminal else self.aliases.get(text, text)
        self.has_phrases |= is_terminal and len(name.split()) != 1
        return self.setdefault(text, Symbol(name, is_terminal))

    def read_features(self, alternatives: Iterable[tuple[Source, Alternative]]) -> None:
        """Set `has_features`, and raise `InputError` at the first invalid features."""
        for source, alternative in alternatives:
            if not source.may_have_features:
                continue
            for item in (alternative.lhs, *syntax.walk_items(alternative.items)):
                if isinstance(item, str) and syntax.has_features(item):
                    parse_symbol(item, alternative, source)
                    self.has_features = True

    def split_symbol(self, symbol: Symbol) -> tuple[Symbol, Features]:
        """Return `symbol` without its features, and the features."""
        is_slashed = not symbol.terminal and _SLASH_CATEGORY.fullmatch(symbol.name)
        if symbol not in self._symbols_with_features and not (is_slashed and self.has_features):
            return symbol, ()
        name, features = parse_category(symbol.name)
        return self[name], features

    def split_features(self, rule: Rule) -> Rule:
        """Return `rule` with the features moved from its symbols' names to `Rule.features`."""
        pairs = [self.split_symbol(symbol) for symbol in (Symbol(rule.lhs, False), *rule.rhs)]
        symbols, features = zip(*pairs, strict=True)
        features = features if any(features) else ()
        return replace(rule, lhs=symbols[0].name, rhs=symbols[1:], features=features)
