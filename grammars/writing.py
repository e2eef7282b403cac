"""Formatting of rules and grammars: in the notation, for NLTK, and as HTML for notebooks."""

import re
from collections.abc import Iterable
from itertools import batched
lazy import json
lazy from decimal import Decimal
lazy from html import escape

from satzbau.core import InputError
from satzbau.core.grammars.features import format_category
from satzbau.core.grammars.grammar import Grammar, Rule, Symbol, is_emitter

HIDDEN_DIRECTIVE = "#satzbau: "
"""A prefix that makes a directive a comment to NLTK, while satzbau still reads it."""
_NAME = re.compile(r"[\w/][\w/^<>-]*")
_MAX_HTML_ROWS = 200


def get_display_name(nonterminal: str) -> str:
    """Return a name without the suffix that distinguishes equal names: `A+` for `A+#2`.

    Args:
        nonterminal: The name of any nonterminal.
    """
    text, separator, suffix = nonterminal.rpartition("#")
    return text if text and separator and suffix.isdigit() else nonterminal


def format_symbol(grammar: Grammar, symbol: Symbol) -> str:
    """Return a symbol as source text.

    Args:
        grammar: The grammar whose declared terminals need no quotes.
        symbol: The symbol to format.
    """
    if symbol.terminal:
        name, features = grammar.get_category(symbol)
    elif is_emitter(symbol.name) and symbol in grammar.token_patterns:
        name, features = grammar.token_patterns[symbol]
    else:
        return get_display_name(symbol.name)
    is_unquoted = name in grammar.declared_terminals and _NAME.fullmatch(name)
    text = name if is_unquoted else quote_terminal(name)
    return format_category(text, features) if features else text


def format_rule(grammar: Grammar, rule: Rule) -> str:
    """Return a rule as written, with shorthand expanded and without its probability.

    Args:
        grammar: The grammar whose declared terminals need no quotes.
        rule: The rule to format.
    """
    rule = rule.written
    if rule.features:
        lhs, *items = (format_category(format_symbol(grammar, s), f) for s, f in rule.categories)
        return " ".join([lhs, "->", *items])
    rhs = (format_symbol(grammar, symbol) for symbol in rule.rhs)
    return " ".join([get_display_name(rule.lhs), "->", *rhs])


def quote_terminal(terminal: str) -> str:
    return f'"{terminal}"' if "'" in terminal else f"'{terminal}'"


def make_unique_names(preferred: dict[str, str], reserved: Iterable[str] = ()) -> dict[str, str]:
    """Map each key to its preferred name, appending a numeric suffix on collision."""
    names, use_counts = dict[str, str](), dict.fromkeys(reserved, 1)
    for key, stem in preferred.items():
        name = stem
        while name in use_counts:
            use_counts[stem] += 1
            name = f"{stem}_{use_counts[stem]}"
        names[key], use_counts[name] = name, 1
    return names


def to_identifier(nonterminal: str) -> str:
    """Return a name of word characters only: `ADV_or_PP_plus` for `(ADV | PP)+`."""
    text = get_display_name(nonterminal).replace("|", " or ").replace("+", " plus ")
    return "_".join(re.findall(r"\w+", text)) or "X"


def to_text(grammar: Grammar) -> str:
    """Return one plain rule per line. NLTK reads the text, and it compiles to the same grammar.

    Args:
        grammar: The grammar to export. A terminal that NLTK's notation would split or cannot quote
            is written under another name, with an `%alias`.
    """
    _check_terminals_are_quotable(grammar)
    preferred = {n: to_identifier(n) for n in grammar.nonterminals if not _NAME.fullmatch(n)}
    names = make_unique_names(preferred, [*grammar.nonterminals, *grammar.declared_terminals])
    declared = [format_symbol(grammar, Symbol(n, True)) for n in sorted(grammar.declared_terminals)]
    directives = [f"%terminals {' '.join(row)}" for row in batched(declared, 10, strict=False)]
    directives += [
        f"%{'helper' if n in grammar.helpers else 'alias'} {a} {n}" for n, a in names.items()
    ]
    unquotable = (n for n in grammar.terminals if _needs_alias(grammar, n))
    preferred = {name: re.sub(r"[\s'\"\\]", "_", name) for name in unquotable}
    aliases = make_unique_names(preferred, grammar.terminals)
    directives += [f"%alias '{alias}' {json.dumps(name)}" for name, alias in aliases.items()]
    quoted = {name: quote_terminal(aliases.get(name, name)) for name in grammar.terminals}
    for name in grammar.terminals:
        tag, features = grammar.get_category(Symbol(name, True))
        if features:
            text = format_category(quote_terminal(tag), features)
            directives.append(f"%alias {quote_terminal(name)} {text}")
    lines = [f"# {' '.join(grammar.name.split())}: {len(grammar.rules):,} plain rules"]
    lines += [HIDDEN_DIRECTIVE + directive for directive in directives]
    lines.append(f"%start {names.get(grammar.start, grammar.start)}")
    for rule in grammar.rules:
        rhs = (quoted[n] if terminal else names.get(n, n) for n, terminal in rule.rhs)
        weight = [] if rule.probability is None else [f"[{_format_probability(rule.probability)}]"]
        lines.append(" ".join([names.get(rule.lhs, rule.lhs), "->", *rhs, *weight]))
    return "\n".join(lines) + "\n"


def _needs_alias(grammar: Grammar, terminal: str) -> bool:
    if Symbol(terminal, True) in grammar.categories or terminal in (" ", "\t"):
        return False
    return terminal.split() != [terminal] or ("'" in terminal and '"' in terminal)


def _check_terminals_are_quotable(grammar: Grammar) -> None:
    unaliased = (name for name in grammar.terminals if not _needs_alias(grammar, name))
    for name in (*unaliased, *sorted(grammar.declared_terminals)):
        if ("'" in name and '"' in name) or "\n" in name or "\r" in name:
            cause = f"the terminal {name!r} cannot be written in NLTK's notation"
            remedy = "A terminal may contain only one kind of quote, and no line break."
            raise InputError(cause, remedy, code="unsupported-terminal", path=grammar.name)


def _format_probability(probability: float) -> str:
    """Return `probability` at full precision without an exponent, which NLTK cannot read."""
    return format(Decimal(repr(min(float(probability), 1.0))), "f")


def to_html(grammar: Grammar) -> str:
    """Return an HTML table of the first `_MAX_HTML_ROWS` rules."""

    def format_row(rule: Rule) -> str:
        probability = [] if rule.probability is None else [f"{rule.probability:.4g}"]
        cells = [format_rule(grammar, rule), *probability, f"{rule.origin.path}:{rule.origin.line}"]
        return "".join(f'<td style="text-align:left">{escape(cell)}</td>' for cell in cells)

    rows = "".join(f"<tr>{format_row(rule)}</tr>" for rule in grammar.rules[:_MAX_HTML_ROWS])
    omitted_count = len(grammar.rules) - _MAX_HTML_ROWS
    footer = f"<p>… and {omitted_count:,} more rules</p>" if omitted_count > 0 else ""
    return f"<p><b>{escape(repr(grammar)[1:-1])}</b></p><table>{rows}</table>{footer}"
