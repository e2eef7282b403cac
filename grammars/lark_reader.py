"""Conversion of a `.lark` file to a grammar, using lark's compiler."""

import os
import re
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from lark import UnexpectedInput
from lark.exceptions import LarkError
from lark.lexer import Pattern
from lark.load_grammar import load_grammar, stdlib_loader

from satzbau.core import InputError
from satzbau.core.grammars.grammar import Fault, Grammar, Origin, Rule, Symbol, split_terminals
from satzbau.core.grammars.lark_limits import (
    LIMIT_REMEDY,
    check_terminal_sizes,
    find_oversized_rules,
)
from satzbau.core.grammars.lark_patterns import list_words
from satzbau.core.grammars.shorthand import HelperNames
from satzbau.core.grammars.sources import Reader
from satzbau.core.grammars.syntax import Source
from satzbau.core.grammars.writing import get_display_name, quote_terminal

_DEFINITION = re.compile(r"\s*(?:[?!]*(\w+)(?:\{.*\})?(?:\.-?\d+)?\s*:|%import .*\b(\w+))")
_LARK_HELPER = re.compile(r"__(\w+?)_(star|plus|repeat)_\w+")
_GENERIC_CAUSE = "lark cannot read this"
_REMEDY = "This file is parsed by lark. For NLTK's notation, name it .cfg."


def compile_lark(source: Source, path: Path, read: Reader) -> Grammar:
    """Compile a `.lark` file. Terminals become the words they match; `%ignore` has no effect."""
    line_numbers: dict[str, int] = {}
    for line_number, line in enumerate(source.text.split("\n"), 1):
        if match := _DEFINITION.match(line):
            line_numbers.setdefault(match[1] or match[2], line_number)

    def find_origin(name: str) -> Origin:
        helper = _LARK_HELPER.fullmatch(name)
        return source.get_origin(line_numbers.get(helper[1] if helper else name, 1))

    files = [path]
    try:
        definitions = _load_definitions(source, files, read)
        for name, cause in find_oversized_rules(definitions):
            label, row, text = find_origin(name)
            raise InputError(
                cause, LIMIT_REMEDY, code="limit-exceeded", path=label, line=row, text=text
            )
        names = [name for name, parameters, *_ in definitions.rule_defs if not parameters]
        terminals, lark_rules, _ = definitions.compile(names, set())
    except (LarkError, re.error, ValueError, AssertionError, RecursionError, OSError) as error:
        raise _translate_error(error, source) from None
    if not lark_rules:
        raise InputError(
            "the grammar has no rule", _REMEDY, code="empty-grammar", path=source.label
        )
    lexicon, rules = _Lexicon(), list[Rule]()
    for terminal in terminals:
        if terminal.name not in definitions.ignore:
            lexicon.add(str(terminal.name), terminal.pattern, find_origin(terminal.name))
    for rule in lark_rules:
        lhs, rhs = str(rule.origin.name), tuple(map(lexicon.convert_symbol, rule.expansion))
        rules.append(Rule(lhs, rhs, None, find_origin(lhs)))
    rules = [replace(rule, rhs=split_terminals(rule.rhs)) for rule in rules + lexicon.rules]
    start, rules = _select_start_symbol(list(dict.fromkeys(rules)))
    rules, helpers = _rename_helpers(rules)
    remarks = tuple(lexicon.remarks)
    return Grammar(path.stem, start, tuple(rules), helpers, files=tuple(files), remarks=remarks)


def _rename_helpers(rules: list[Rule]) -> tuple[list[Rule], frozenset[str]]:
    """Rename `__np_star_0` to `'ADJ'+`. lark lists an inner repetition before an outer one."""
    helpers, renamed = HelperNames(), dict[Symbol, Symbol]()

    def format_rhs(rule: Rule) -> str:
        items = (renamed.get(item, item) for item in rule.rhs)
        return " ".join((quote_terminal if s.terminal else get_display_name)(s.name) for s in items)

    for lhs, lhs_rules in groupby(rules, lambda rule: Symbol(rule.lhs, False)):
        if (match := _LARK_HELPER.fullmatch(lhs.name)) and match[2] != "repeat":
            operand = " | ".join(format_rhs(rule) for rule in lhs_rules if lhs not in rule.rhs)
            renamed[lhs] = Symbol(
                helpers.allocate(f"({operand})" if " " in operand else operand), False
            )

    def rename_symbols(rule: Rule) -> Rule:
        lhs, *rhs = (renamed.get(item, item) for item in (Symbol(rule.lhs, False), *rule.rhs))
        return replace(rule, lhs=lhs.name, rhs=tuple(rhs))

    return list(map(rename_symbols, rules)), frozenset(helpers)


def _load_definitions(source: Source, files: list[Path], read: Reader) -> Any:
    def find_import(directory: Any, name: str) -> tuple[Any, str]:
        if not isinstance(directory, str):
            return stdlib_loader(directory, name)
        path = Path(os.path.normpath(Path(directory, name)))
        files.append(path)
        imported = Source(str(path), read(path))
        check_terminal_sizes(imported)
        return imported.label, imported.text

    check_terminal_sizes(source)
    return load_grammar(source.text, str(files[0]), [find_import], False)[0]  # type: ignore[no-untyped-call]


def _translate_error(error: Exception, source: Source) -> InputError:
    if isinstance(error, RecursionError):
        cause = "parentheses or imports are circular or nested too deeply for lark"
        return InputError(cause, LIMIT_REMEDY, code="limit-exceeded", path=source.label)
    syntax_error = error if isinstance(error, UnexpectedInput) else error.__context__
    cause = str(error).strip().partition("\n\n")[0]
    if isinstance(syntax_error, UnexpectedInput):
        cause = _GENERIC_CAUSE if syntax_error is error else re.split(r",? at line", cause)[0]
        position = min(syntax_error.pos_in_stream or 0, len(source.text) - 1)
        return source.make_error(position, cause, _REMEDY)
    if name := re.search(r"'(\w+)'|defined: (\w+)", cause):
        usage = re.search(rf"(?m)^(?![ \t]*//).*?\b({name[1] or name[2]})\b", source.text)
        if usage:
            return source.make_error(usage.start(1), cause, _REMEDY)
    return InputError(cause or _GENERIC_CAUSE, _REMEDY, code="grammar-syntax", path=source.label)


class _Lexicon:
    """Converts lark terminals: a word, a word list, or a pattern represented by its name."""

    def __init__(self) -> None:
        self.rules: list[Rule] = []
        self.remarks: list[Fault] = []
        self._symbols: dict[str, Symbol] = {}

    def add(self, name: str, pattern: Pattern, origin: Origin) -> None:
        words = list_words(pattern)
        if len(words) == 1:
            self._symbols[name] = Symbol(words[0], True)
        elif words:
            self._symbols[name] = Symbol(name, False)
            self.rules += [Rule(name, (Symbol(word, True),), None, origin) for word in words]
        if not words or "i" in pattern.flags or "(?i:" in pattern.value:
            matched = ", ".join(map(quote_terminal, words or [name]))
            message = f"{pattern.raw or name} is a pattern, but here it matches only {matched}."
            self.remarks.append(Fault.from_origin(origin, "pattern", message))

    def convert_symbol(self, symbol: Any) -> Symbol:
        return self._symbols.get(symbol.name) or Symbol(str(symbol.name), symbol.is_term)


def _select_start_symbol(rules: list[Rule]) -> tuple[str, list[Rule]]:
    """Return the start symbol and the rules, without the alias rule `?start: s` if present."""
    match [rule for rule in rules if rule.lhs == "start"]:
        case []:
            return rules[0].lhs, rules
        case [Rule(rhs=[Symbol(name, False)]) as alias] if alias.origin.text.startswith("?"):
            if not any(Symbol("start", False) in rule.rhs for rule in rules):
                return name, [rule for rule in rules if rule is not alias]
    return "start", rules
