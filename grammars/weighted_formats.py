"""Rule files with a weight in the first column: Mark Johnson's `.lt` and Jason Eisner's `.gr`.

In both, any text without spaces is a name, and a name that is never a left side is a terminal.
"""

import math
import re
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from satzbau.core import InputError
from satzbau.core.grammars.grammar import Fault, Grammar, Origin, Rule, Symbol
from satzbau.core.grammars.transforms import normalise_weights
from satzbau.core.grammars.writing import get_display_name, make_unique_names, to_identifier
lazy from satzbau.core.grammars.syntax import Source

type Format = Literal["lt", "gr"]

_ARROW = "-->"
_NUMBER = r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?"
_FIRST_RULE = re.compile(
    rf"(?:\s*#.*\n)*\s*(?:(?P<lt>(?:{_NUMBER}[ \t]+){{1,2}}\S+[ \t]+{_ARROW}\s)"
    rf"|(?P<gr>{_NUMBER}\t\w\S*\t\w)|(?P<directive>%))"
)
_USAGE = {
    "lt": "Write each rule as [WEIGHT [PSEUDOCOUNT]] NP --> ART NN",
    "gr": "Write each rule as WEIGHT NP ART NN",
}


class _Row(NamedTuple):
    numbers: list[float]
    names: list[str]
    origin: Origin


def detect_format(source: Source, path: Path) -> Format | None:
    """Return the format that the first rule shows, or else the extension; None for the notation."""
    match = _FIRST_RULE.match(source.text)
    name = match.lastgroup if match else path.suffix.lower()[1:]
    return "lt" if name == "lt" else "gr" if name == "gr" else None


def compile_weighted(source: Source, path: Path, file_format: Format) -> Grammar:
    """Compile a file of weighted rules. The weights of each lhs are scaled to sum to 1."""
    origins = map(source.get_origin, range(1, source.text.count("\n")))
    rows = [row for origin in origins if (row := _parse_row(origin, file_format))]
    if not rows:
        cause = "the grammar has no rule"
        raise InputError(cause, _USAGE[file_format], code="empty-grammar", path=source.label)
    defined, is_weighted = {row.names[0] for row in rows}, any(row.numbers for row in rows)
    rules, remarks = dict[Rule, Rule](), []
    for numbers, (lhs, *names), origin in rows:
        rule = Rule(
            lhs,
            tuple([Symbol(name, name not in defined) for name in names]),
            (numbers[0] if numbers else 1.0) if is_weighted else None,
            origin,
            pseudocount=numbers[1] if len(numbers) > 1 else None,
        )
        if (first := rules.setdefault(rule, rule)) is not rule:
            message = f"this rule is on line {first.origin.line} already. Its weights are added."
            remarks.append(Fault.from_origin(origin, "duplicate", message))
            if is_weighted:
                total = (first.probability or 0.0) + (rule.probability or 0.0)
                rules[rule] = replace(first, probability=total)
    start = "ROOT" if file_format == "gr" and "ROOT" in defined else rows[0].names[0]
    normalised = tuple(normalise_weights(rules.values(), defined))
    return Grammar(path.stem, start, normalised, files=(path,), remarks=tuple(remarks))


def _parse_row(origin: Origin, file_format: Format) -> _Row | None:
    """Return a line's numbers and names, or None if it is empty or a comment."""

    def make_error(cause: str, code: str = "grammar-syntax") -> InputError:
        label, line, text = origin
        return InputError(cause, _USAGE[file_format], code=code, path=label, line=line, text=text)

    if file_format == "gr":
        fields = origin.text.partition("#")[0].split()
        if not fields:
            return None
        if len(fields) < 2 or fields[2:3] in (["->"], [_ARROW]):
            raise make_error("a rule needs a weight and a left side, and has no arrow")
        numbers, names = fields[:1], fields[1:]
    else:
        fields = origin.text.split()
        # The Penn Treebank has the tag #, so `# --> #` is a rule.
        if not fields or (fields[0].startswith("#") and fields[1:2] != [_ARROW]):
            return None
        if _ARROW not in fields[1:4]:
            raise make_error(f"this line has no left side followed by {_ARROW} between spaces")
        index = fields.index(_ARROW, 1)
        numbers, names = fields[: index - 1], [fields[index - 1], *fields[index + 1 :]]
    for text in numbers:
        if not re.fullmatch(_NUMBER, text):
            raise make_error(f"{text} is not a number")
    values = [float(text.replace(",", ".")) for text in numbers]
    if values and (values[0] < 0 or not math.isfinite(sum(values))):
        raise make_error("a weight must be finite and at least 0", "invalid-probability")
    return _Row(values, names, origin)


def to_io(grammar: Grammar) -> str:
    """Return the rules in the format of Mark Johnson's `io`, those of the start symbol first.

    Args:
        grammar: The grammar to export. It must have no empty rule and no undefined symbol.
    """
    for rule in grammar.rules:
        if cause := _find_io_obstacle(grammar, rule):
            path, line, text = rule.origin
            remedy = "Rewrite the rule, or export with --to nltk."
            raise InputError(
                cause, remedy, code="unsupported-rule", path=path, line=line, text=text
            )
    # io has one namespace, and reads a left side that starts like a number as a pseudocount.
    preferred = {name: get_display_name(name) for name in grammar.nonterminals}
    preferred |= {n: to_identifier(n) for n in preferred if n in grammar.helpers or " " in n}
    preferred = {n: f"X{p}" if re.match(r"[-+\d]", p) else p for n, p in preferred.items()}
    names, lines = make_unique_names(preferred, grammar.terminals), []
    # io allows a terminal only in a unary rule, so one in a longer rule gets a preterminal.
    inner = (s.name for rule in grammar.rules if len(rule.rhs) > 1 for s in rule.rhs if s.terminal)
    reserved = [*grammar.terminals, *names.values()]
    preterminals = make_unique_names({name: f"T_{name}" for name in inner}, reserved)
    for rule in sorted(grammar.rules, key=lambda rule: rule.lhs != grammar.start):
        weight = 1.0 if rule.probability is None else float(rule.probability)
        numbers = [weight] if rule.pseudocount is None else [weight, rule.pseudocount]
        terminals = preterminals if len(rule.rhs) > 1 else {}
        rhs = (terminals.get(n, n) if terminal else names[n] for n, terminal in rule.rhs)
        lines.append(" ".join([*map(repr, numbers), names[rule.lhs], _ARROW, *rhs]))
    lines += [f"1.0 {preterminal} {_ARROW} {name}" for name, preterminal in preterminals.items()]
    return "\n".join(lines) + "\n"


def _find_io_obstacle(grammar: Grammar, rule: Rule) -> str | None:
    if not rule.rhs:
        return "io does not support empty rules"
    for name, terminal in rule.rhs:
        if terminal and name.split() != [name]:
            return f"io cannot read the terminal {name!r}"
        if not terminal and name in grammar.undefined:
            return f"no rule defines {name}, so io would read it as a terminal"
    return None
