"""Parsing of one grammar file into statements, with the LALR parser of notation.lark."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from lark import Lark, Token, UnexpectedInput

from satzbau.core import InputError
from satzbau.core.grammars import limits
from satzbau.core.grammars.grammar import Origin
from satzbau.core.grammars.syntax_errors import ARROW, diagnose_syntax_error
from satzbau.core.grammars.writing import HIDDEN_DIRECTIVE


class Source:
    """The normalised text of a file, with the label that messages use for it."""

    def __init__(self, label: str, text: str) -> None:
        text = re.sub(r"\r\n?", "\n", unicodedata.normalize("NFC", text.lstrip("\ufeff")))
        self.label = label
        # Append two newlines, because a backslash on the last line consumes one.
        self.text = text.replace(f"\n{HIDDEN_DIRECTIVE}%", "\n%") + "\n\n"
        self._lines = self.text.split("\n")
        self._last_origin = Origin()
        self.may_have_features = bool(re.search(r"\[(?! *[.\d]+[] .,e])|/\?", self.text))

    def get_origin(self, line: int) -> Origin:
        """Return the origin of the 1-based `line`."""
        # A lexicon may have thousands of alternatives on one line; they share one Origin.
        if self._last_origin.line != line:
            self._last_origin = Origin(self.label, line, self._lines[line - 1].strip())
        return self._last_origin

    def make_error(
        self, position: int, cause: str, remedy: str, code: str = "grammar-syntax"
    ) -> InputError:
        """Return an error located at the character offset `position`."""
        line = self.text.count("\n", 0, position) + 1
        column = position - self.text.rfind("\n", 0, position)
        path, text = self.label, self._lines[line - 1]
        return InputError(cause, remedy, code=code, path=path, line=line, text=text, column=column)


class Group(NamedTuple):
    """Alternatives in parentheses."""

    alternatives: list[list[Item]]
    position: int
    depth: int


class Quantified(NamedTuple):
    """A symbol or a group with its `?`, `*` or `+`."""

    item: str | Group
    operator: str
    position: int


type Item = str | Group | Quantified
"""A string is the source text of a symbol, including any quotes."""


class Alternative(NamedTuple):
    """One right-hand side of a rule, before shorthand expansion."""

    lhs: str
    items: list[Item]
    probability: Token | None
    opener: Any
    """The preceding token: the lhs with its arrow, or a bar."""
    lhs_position: int = 0
    is_erased: bool = False
    """Whether `%erase` removed features, so that it may coincide with another alternative."""
    kind: Literal["rule", "remove", "remove-lhs"] = "rule"
    """Whether it adds rules, or is the argument of `%remove`: a rule, or only a left side."""


class Directive(NamedTuple):
    """A `%keyword` line. `position` is the character offset of its first argument."""

    keyword: str
    arguments: list[str]
    position: int


def parse(source: Source) -> list[Alternative | Directive]:
    """Return the statements of `source`, or raise `InputError` at the first syntax error."""
    try:
        return _get_parser().parse(source.text)  # type: ignore[return-value]
    except UnexpectedInput as error:
        raise source.make_error(
            *diagnose_syntax_error(source.text, error.pos_in_stream or 0)
        ) from None
    except NotationError as error:
        raise source.make_error(*error.args) from None


def walk_items(items: Sequence[Item]) -> Iterator[Item]:
    """Yield the items and their descendants in pre-order."""
    for item in items:
        yield item
        if isinstance(item, Quantified):
            yield from walk_items([item.item])
        elif isinstance(item, Group):
            for inner in item.alternatives:
                yield from walk_items(inner)


def is_name(symbol_text: str) -> bool:
    return symbol_text[0] not in "$'\"‘’‚“”„"


def has_features(symbol_text: str) -> bool:
    """Return whether a symbol has features in brackets, or a variable after a slash."""
    suffix = split_symbol(symbol_text)[1] if "[" in symbol_text or "?" in symbol_text else ""
    return "[" in suffix or "/?" in suffix


def split_symbol(symbol_text: str) -> tuple[str, str]:
    """Split a symbol into its name, with any quotes, and the features and slashes after it."""
    match = _SYMBOL_NAME.match(symbol_text)
    assert match
    return match[0], symbol_text[match.end() :]


def unquote(symbol_text: str) -> str:
    if is_name(symbol_text) or symbol_text[0] in "$.":
        return symbol_text
    return symbol_text[1:-1].replace("\\" + symbol_text[0], symbol_text[0])


def find_symbol_position(symbol_text: str, alternative: Alternative, source: Source) -> int:
    """Return a symbol's character offset. Only errors need it, so the parser does not store it."""
    if source.text.startswith(symbol_text, alternative.lhs_position) and has_features(symbol_text):
        return alternative.lhs_position
    start: int = alternative.opener.end_pos
    end = source.text.find("\n", start) if alternative.is_erased else len(source.text)
    matches = get_symbol_pattern().finditer(source.text, start, end)
    return next((match.start() for match in matches if match[0] == symbol_text), start)


@cache
def _get_parser() -> Lark:
    notation = Path(__file__).with_name("notation.lark").read_text(encoding="utf-8")
    return Lark(notation, parser="lalr", transformer=_StatementBuilder(), maybe_placeholders=False)


@cache
def get_symbol_pattern() -> re.Pattern[str]:
    return re.compile(_get_parser().get_terminal("SYMBOL").pattern.to_regexp())


class NotationError(Exception):
    """Raised by a transformer, with the arguments of `Source.make_error`."""


class _Sequence(list[Item]):
    probability: Token | None = None
    takes_operator = False


_ARROW_AT_END = re.compile(rf"[\s\\]*{ARROW}[\s\\]*$")
_SYMBOL_NAME = re.compile(
    r"""'(?:\\'(?=[\w'])|[^'])*'|"(?:\\"(?=[\w"])|[^"])*"|"""
    r"""[‘’‚][^‘’']*[‘’']|[“”„][^“”"]*[“”"]|\$.|.[^\[/]*"""
)


class _StatementBuilder:
    """The lark transformer: one method for each alias in notation.lark."""

    def join_statements(self, statements: list[Any]) -> list[Alternative | Directive]:
        return [part for statement in statements for part in statement]

    def build_include(self, children: list[Any]) -> list[Directive]:
        return [Directive("include", [unquote(str(children[0]))], children[0].start_pos)]

    def build_terminals(self, children: list[Any]) -> list[Directive]:
        names = map(unquote, get_symbol_pattern().findall(children[0]))
        return [Directive("terminals", list(names), children[0].start_pos)]

    def build_start(self, children: list[Any]) -> list[Directive]:
        text = str(children[0])
        name = text if has_features(text) else unquote(text)
        return [Directive("start", [name], children[0].start_pos)]

    def build_feature(self, children: list[Any]) -> list[Directive]:
        directive = self.build_terminals(children)[0]
        if len(directive.arguments) < 2:
            remedy = "Write its values after its name, as in %feature num sg pl"
            raise NotationError(directive.position, "this feature has no values", remedy)
        return [directive._replace(keyword="feature")]

    def build_erase(self, children: list[Any]) -> list[Directive]:
        keys = "".join(children[1:]).replace("\\", " ").split()
        return [Directive("erase", keys, children[-1].start_pos)]

    def build_restore(self, children: list[Any]) -> list[Directive]:
        return [Directive("restore", [], children[0].start_pos)]

    def build_helper(self, children: list[Any]) -> list[Directive]:
        return [Directive("helper", list(map(str, children)), children[0].start_pos)]

    def build_alias(self, children: list[Any]) -> list[Directive]:
        return [Directive("alias", list(map(str, children)), children[0].start_pos)]

    def build_replace(self, children: list[Any]) -> list[Directive]:
        return [self.build_include(children)[0]._replace(keyword="replace")]

    def build_rule_removal(self, children: list[Any]) -> list[Alternative]:
        return [part._replace(kind="remove", probability=None) for part in children[0]]

    def build_lhs_removal(self, children: list[Any]) -> list[Alternative]:
        token = children[0]
        return [
            Alternative(
                match[0], [], None, token, token.start_pos + match.start(), kind="remove-lhs"
            )
            for match in get_symbol_pattern().finditer(token)
        ]

    def build_rule(self, children: list[Any]) -> list[Alternative]:
        lhs, position = _ARROW_AT_END.sub("", children[0]), children[0].start_pos
        return [
            Alternative(lhs, sequence, sequence.probability, opener, position)
            for opener, sequence in zip(children[::2], children[1::2], strict=True)
        ]

    def build_group(self, children: list[Any]) -> Group:
        position, alternatives = children[0].start_pos, children[1::2]
        for sequence in alternatives:
            if sequence.probability:
                cause = "a probability is not allowed inside parentheses"
                remedy = "Write the alternatives out as plain rules, each with its probability."
                raise NotationError(sequence.probability.start_pos, cause, remedy)
        if not any(alternatives):
            remedy = "For an empty rule, write nothing: A ->"
            raise NotationError(position, "these parentheses are empty", remedy)
        inner = (i.item if isinstance(i, Quantified) else i for rhs in alternatives for i in rhs)
        depth = 1 + max((item.depth for item in inner if isinstance(item, Group)), default=0)
        if depth > limits.MAX_NESTING_DEPTH:
            cause = f"parentheses are nested deeper than the limit of {limits.MAX_NESTING_DEPTH}"
            remedy = "Move the inner part into a separate rule."
            raise NotationError(position, cause, remedy, "limit-exceeded")
        return Group(alternatives, position, depth)

    def create_sequence(self, children: list[Any]) -> _Sequence:
        return _Sequence()

    def extend_sequence(self, children: list[Any]) -> _Sequence:
        sequence, part = children
        sequence.takes_operator = True
        if isinstance(part, Group):
            sequence.append(part)
        elif part.type == "SYMBOLS":
            sequence += get_symbol_pattern().findall(part)
        elif sequence.probability:
            cause = "this alternative already has a probability"
            raise NotationError(part.start_pos, cause, "Put | between alternatives.")
        else:
            sequence.probability, sequence.takes_operator = part, False
        return sequence

    def apply_operator(self, children: list[Any]) -> _Sequence:
        sequence, operator = children
        if not sequence.takes_operator:
            cause = f"{operator} must follow a symbol or a closing parenthesis"
            remedy = "Write one of A? (optional), A* (any number) and A+ (one or more)."
            raise NotationError(operator.start_pos, cause, remedy)
        sequence[-1] = Quantified(sequence[-1], str(operator), operator.start_pos)
        sequence.takes_operator = False
        return sequence
