"""Edits of a grammar's source line that add a rule to it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from satzbau.core import InputError
from satzbau.core.grammars import syntax
from satzbau.core.grammars.erasure import erase_features
from satzbau.core.grammars.features import format_category, walk_features
from satzbau.core.grammars.grammar import Grammar, Origin, Rule
from satzbau.core.grammars.shorthand import Expander, HelperNames, format_items
from satzbau.core.grammars.symbol_table import SymbolTable
from satzbau.core.grammars.syntax import Alternative, Directive, Source
from satzbau.core.grammars.syntax_errors import ARROW
from satzbau.core.grammars.writing import format_rule, format_symbol

_HEAD = re.compile(rf"\||[^\s'\"#]+?(?:\[.*?\]\S*?)?\s*{ARROW}")
_FEATURE_KEY = re.compile(r"[\[,] *[-+]?([\w-]+)")
_MAX_ADDED_RULES = 8
# Below the tolerance for the sum of an lhs's probabilities, so that the others stay as they are.
_INITIAL_PROBABILITY = "[0.001]"


class SourceEdit(NamedTuple):
    """One way of writing a new rule into the source."""

    text: str
    """A line that has the same effect if it is appended to the grammar. It may use shorthand."""
    rules: tuple[Rule, ...]
    """The written rules that the edit adds."""
    origin: Origin | None
    """The line to replace, or None if `text` must be added as a new line."""
    new_line: str


type _Span = tuple[int, int]


def list_source_edits(grammar: Grammar, rule: Rule, base: Rule | None) -> list[SourceEdit]:
    """Return the edits that add `rule`, in order of preference. The last adds nothing else.

    Args:
        grammar: The grammar to extend.
        rule: The new rule, as written.
        base: The written rule whose line is edited, or None for a new line.
    """
    text = format_rule(grammar, rule)
    weight = f" {_INITIAL_PROBABILITY}" if grammar.has_probabilities else ""
    alternatives = _split_line(base.origin) if base else None
    if base is None or alternatives is None or _is_removed(grammar, rule, base, alternatives):
        return [SourceEdit(text, (rule,), None, text)]
    end, rhs_text = alternatives[-1][-1][1], text.partition(" ->")[2]
    new_line = _replace_span(base.origin.text, (end, end), f" |{rhs_text}{weight}")
    appended = SourceEdit(text, (rule,), base.origin, new_line)
    if weight:
        return [appended]
    edits = _iter_merged_edits(grammar, rule, base, alternatives)
    merged = min(edits, key=lambda edit: len(edit.rules), default=None)
    if merged is None:
        return [appended]
    return [merged] if merged.rules == (rule,) else [merged, appended]


def _is_removed(grammar: Grammar, rule: Rule, base: Rule, alternatives: list[list[_Span]]) -> bool:
    """Return whether the line of `base` has `rule` already, so that a `%remove` applies to it."""
    line, lhs = base.origin.text, format_rule(grammar, base).partition(" ->")[0]
    item_lists = ([line[start:stop] for start, stop in spans] for spans in alternatives)
    return any(rule in _expand_alternative(grammar, lhs, items)[1] for items in item_lists)


def _split_line(origin: Origin) -> list[list[_Span]] | None:
    """Return the spans of each alternative's items, or None if the line is not a complete rule."""
    head = _HEAD.match(origin.text)
    if not head or origin.path.lower().endswith((".lark", ".lt", ".gr")):
        return None
    token_pattern = re.compile(rf"{syntax.get_symbol_pattern().pattern}|\[[^]]*]|#.*|\S")
    alternatives, depth = list[list[_Span]]([[]]), 0
    for token in token_pattern.finditer(origin.text, head.end()):
        if token[0].startswith("#"):
            break
        if token[0] == "\\":
            return None
        if token[0] == "|" and not depth:
            alternatives.append([])
        elif alternatives[-1] and (depth or token[0] in ("?", "*", "+")):
            alternatives[-1][-1] = (alternatives[-1][-1][0], token.end())
        else:
            alternatives[-1].append(token.span())
        depth += (token[0] == "(") - (token[0] == ")")
    return alternatives if alternatives[-1] and not depth else None


def _iter_merged_edits(
    grammar: Grammar, rule: Rule, base: Rule, alternatives: list[list[_Span]]
) -> Iterator[SourceEdit]:
    """Yield the edits that change one item of the alternative of `base`, and so add `rule`."""
    line, existing = base.origin.text, set(grammar.written_rules)
    lhs = format_rule(grammar, base).partition(" ->")[0]
    symbols = dict.fromkeys(
        format_category(format_symbol(grammar, symbol), features)
        for symbol, features in rule.categories[1:]
        if rule.rhs.count(symbol) > base.rhs.count(symbol)
    )
    for spans in alternatives:
        items = [line[start:stop] for start, stop in spans]
        if base not in _expand_alternative(grammar, lhs, items)[1]:
            continue
        for index, replacement, added_items in _iter_item_edits(items, next(iter(symbols), None)):
            added = [*items[:index], *added_items, *items[index + 1 :]]
            text, rules = _expand_alternative(grammar, lhs, added)
            if rule in rules and len(rules) <= _MAX_ADDED_RULES and existing.isdisjoint(rules):
                new_line = _replace_span(line, spans[index], replacement)
                yield SourceEdit(text, rules, base.origin, new_line)


def _replace_span(line: str, span: _Span, text: str) -> str:
    """Replace a span of `line`. An aligned comment keeps its column if there is room."""
    start, stop = span
    growth = len(text) - (stop - start)
    return line[:start] + text + re.sub(rf" {{1,{growth}}}(?=  #)", "", line[stop:], count=1)


def _iter_item_edits(items: list[str], symbol: str | None) -> Iterator[tuple[int, str, list[str]]]:
    """Yield an item's index, its new text, and the items that stand for it in the added rules."""
    for index, item in enumerate(items):
        if symbol is None:
            if not item.endswith("?"):
                yield index, f"{item}?", []
            continue
        if not index:
            yield index, f"{symbol}? {item}", [symbol, item]
        yield index, f"{item} {symbol}?", [item, symbol]
        operand, operator = (item[:-1], "?") if item.endswith("?") else (item, "")
        choices = f"{operand[1:-1] if operand.startswith('(') else operand} | {symbol}"
        yield index, choices if items == [operand] else f"({choices}){operator}", [symbol]


def _expand_alternative(
    grammar: Grammar, lhs: str, items: list[str]
) -> tuple[str, tuple[Rule, ...]]:
    """Return an alternative's text and rules, without the features that `grammar` erases.

    There are no rules if it has a repetition, whose helper an appended line would not share.
    """
    source = Source(grammar.name, " ".join([lhs, "->", *items]))
    keys = {
        path[-1]
        for rule in grammar.written_rules
        for features in rule.features
        for path, _ in walk_features(features)
    }
    declarations = [Directive("terminals", [name], 0) for name in grammar.declared_terminals]
    symbols, helpers = SymbolTable(declarations, grammar.written is not None), HelperNames()
    try:
        (alternative,) = syntax.parse(source)
        assert isinstance(alternative, Alternative)
        if erased := set(_FEATURE_KEY.findall(source.text)) - keys:
            alternative = erase_features(source, alternative, erased if keys else ())
        name = symbols[alternative.lhs].name
        expansions = Expander(symbols, helpers).expand(name, alternative.items, source)
    except InputError:
        return "", ()
    rules = () if helpers else tuple(symbols.split_features(Rule(*sides)) for sides in expansions)
    return f"{lhs} -> {format_items(alternative.items)}".strip(), rules
