"""Export of a grammar in lark's notation."""

import re
import unicodedata
from collections import defaultdict

from satzbau.core import InputError
from satzbau.core.grammars.grammar import Grammar, Rule
from satzbau.core.grammars.writing import make_unique_names, to_identifier

WORD_END = r"(?!\S)"
"""Terminates each terminal, so that lark's lexer does not also read APPRART as APPR ART."""
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
_HEADER = """\
// {name}, for lark's Earley parser: Lark(text).parse(string), with spaces between terminals.
?start: {start}
"""


def to_lark(grammar: Grammar) -> str:
    """Return the text of an equivalent `.lark` file, with probabilities as comments.

    Args:
        grammar: The grammar to export. It must not contain the empty terminal.
    """
    if "" in grammar.terminals:
        remedy = "For an empty rule, write nothing after the arrow."
        cause = "lark does not support the empty terminal ''"
        raise InputError(cause, remedy, code="unsupported-terminal", path=grammar.name)
    # lark's trees omit rules whose names start with an underscore, as satzbau's omit helpers.
    prefixes = dict.fromkeys(grammar.helpers, "_")
    preferred = {n: prefixes.get(n, "") + _to_lark_identifier(n) for n in grammar.nonterminals}
    rule_names = make_unique_names(preferred, ["start"])
    terminal_names = make_unique_names(
        {n: _to_lark_identifier(n).upper() for n in grammar.terminals}
    )
    rules_by_lhs: dict[str, list[Rule]] = defaultdict(list)
    for rule in grammar.rules:
        rules_by_lhs[rule.lhs].append(rule)

    def format_alternative(rule: Rule) -> str:
        names = [(terminal_names if terminal else rule_names)[name] for name, terminal in rule.rhs]
        comment = [] if rule.probability is None else [f" // {float(rule.probability)!r}"]
        return " ".join(names + comment)

    lines = [_HEADER.format(name=" ".join(grammar.name.split()), start=rule_names[grammar.start])]
    for lhs, name in rule_names.items():
        alternatives = "\n    | ".join(map(format_alternative, rules_by_lhs[lhs]))
        # lark rejects an undefined symbol. The rule `a: a` also derives nothing.
        lines.append(f"{name}: {alternatives if rules_by_lhs[lhs] else name + '  // undefined'}")
    lines.append("")
    lines += [
        f"{name}: {_format_literal(text)} /{WORD_END}/" for text, name in terminal_names.items()
    ]
    return "\n".join([*lines, "", r"%ignore /\s+/", ""])


def _to_lark_identifier(name: str) -> str:
    """Return `name` in lower-case ASCII, starting with a letter."""
    letters = unicodedata.normalize("NFKD", to_identifier(name).lower().translate(_UMLAUTS))
    identifier = re.sub(r"[^a-z0-9_]", "", letters).strip("_")
    return identifier if identifier[:1].isalpha() else f"x{identifier}"


def _format_literal(terminal: str) -> str:
    escaped = (
        "\\\\" if c == "\\" else c if c.isprintable() and c != '"' else f"\\U{ord(c):08x}"
        for c in terminal
    )
    return f'"{"".join(escaped)}"'
