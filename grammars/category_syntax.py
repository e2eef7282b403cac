"""Parsing of a symbol with features, with the LALR parser of category.lark."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from lark import Lark, UnexpectedInput

from satzbau.core.grammars.features import (
    BOOLEAN_NAMES,
    CATEGORY_NAME,
    SLASH,
    Category,
    Features,
    Value,
)
from satzbau.core.grammars.syntax import NotationError, split_symbol

_PLACEHOLDER = "X"
# Rows of (regex, cause, remedy). The first regex that matches at the error position applies.
_DIAGNOSES = [
    (
        r"<",
        "semantics is not supported: a logical expression has infinitely many values",
        "Remove this feature, usually SEM, from all rules.",
    ),
    (r"\(\d+\)|->", "reentrance marks are not supported", "Share a value by a variable: AGR=?a."),
    (r"[({]", "sets and tuples are not supported as values", "Write one value, or a variable."),
    (r"\|", "a feature has one value", "Write a choice of symbols: (A[case=nom] | A[case=acc])."),
    (r"", "these features cannot be read", "Write them as in NP[case=nom, agr=?a, +wh]."),
]


@lru_cache(maxsize=10_000)
def parse_category(symbol_text: str) -> Category:
    """Return the category of a symbol, whose name keeps any quotes.

    Raises:
        NotationError: The text is invalid. The position is an offset in `symbol_text`.
    """
    name, suffix = split_symbol(symbol_text)
    # The placeholder has the name's length, so that positions are offsets in `symbol_text`.
    text = _PLACEHOLDER * len(name) + suffix
    try:
        category: Any = _get_parser().parse(text)
    except UnexpectedInput as error:
        position = error.pos_in_stream or 0
        cause, remedy = next(row[1:] for row in _DIAGNOSES if re.match(row[0], text[position:]))
        raise NotationError(position, cause, remedy, "feature-syntax") from None
    return Category(name, category.features)


@cache
def _get_parser() -> Lark:
    notation = Path(__file__).with_name("category.lark").read_text(encoding="utf-8")
    return Lark(notation, parser="lalr", transformer=_Builder(), maybe_placeholders=False)


def _to_features(category: Category) -> Features:
    return ((CATEGORY_NAME, category.name), *category.features)


class _Builder:
    """The lark transformer: one method for each alias in category.lark."""

    def get_child(self, children: list[Any]) -> Any:
        return children[0]

    def build_category(self, children: list[Any]) -> Category:
        features: Features = ()
        for child in children[1:]:
            features += ((SLASH, _to_features(child)),) if isinstance(child, Category) else child
        return Category(str(children[0]), features)

    def build_bracket(self, children: list[Any]) -> Features:
        values: dict[str, Value] = {}
        for key, value in children:
            if key in values:
                cause, remedy = f"the feature {key} is given twice", "Remove one of them."
                raise NotationError(key.start_pos, cause, remedy, "feature-syntax")
            values[str(key)] = value
        return tuple(values.items())

    def build_pair(self, children: list[Any]) -> list[Any]:
        return children

    def build_boolean(self, children: list[Any]) -> list[Any]:
        return [children[1], str(children[0])]

    def build_value(self, children: list[Any]) -> Value:
        category = children[0]
        if category.features:
            return _to_features(category)
        return BOOLEAN_NAMES.get(category.name, str(category.name))

    def build_string(self, children: list[Any]) -> str:
        if children[0][1] == "?":
            cause, remedy = "a quoted value cannot start with ?", "Write a variable without quotes."
            raise NotationError(children[0].start_pos, cause, remedy, "feature-syntax")
        return str(children[0][1:-1])
