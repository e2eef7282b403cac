"""Feature structures and categories, and their text."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

type Features = tuple[tuple[str, Value], ...]
type Value = str | Features
"""An atom, a variable (which starts with `?`), or nested features."""
type FeaturePath = tuple[str, ...]

TRUE, FALSE = "+", "-"
BOOLEAN_NAMES = {"True": TRUE, "False": FALSE}
SLASH = "/"
"""The feature whose value is the missing category: NP in `S/NP`."""
CATEGORY_NAME = ""
"""The feature that holds the name of a category that is a value."""

_UNQUOTED_VALUE = re.compile(r"\??\w[\w^-]*|-\d+")


class Category(NamedTuple):
    """The name of a nonterminal or terminal, with features."""

    name: str
    features: Features = ()


def is_variable(value: Value) -> bool:
    return isinstance(value, str) and value.startswith("?")


def walk_features(
    features: Features, prefix: FeaturePath = ()
) -> Iterator[tuple[FeaturePath, Value]]:
    """Yield each value with its path in pre-order, so a nested structure precedes its values.

    Args:
        features: The feature structure.
        prefix: The path of `features` itself.
    """
    for key, value in features:
        yield (*prefix, key), value
        if not isinstance(value, str):
            yield from walk_features(value, (*prefix, key))


def nest_features(values: Iterable[tuple[FeaturePath, str]]) -> Features:
    """Return the feature structure that has `values` at their paths, sorted by key."""
    children: dict[str, Any] = {}
    for (key, *rest), value in sorted(values):
        if not rest:
            children[key] = value
        elif isinstance(children.get(key), list):
            children[key].append((tuple(rest), value))
        else:
            children[key] = [(tuple(rest), value)]
    return tuple((k, v if isinstance(v, str) else nest_features(v)) for k, v in children.items())


def format_category(name: str, features: Features, separator: str = ", ") -> str:
    """Return a category as source text, such as `S[-INV, NUM=?n]/NP`.

    Args:
        name: The text that precedes the features.
        features: The feature structure.
        separator: The text between two features.
    """

    def format_value(value: Value) -> str:
        if isinstance(value, str):
            return value if _UNQUOTED_VALUE.fullmatch(value) else repr(value)
        return format_category(str(dict(value).get(CATEGORY_NAME, "")), value, separator) or "[]"

    pairs = [
        f"{value}{key}" if value in (TRUE, FALSE) else f"{key}={format_value(value)}"
        for key, value in features
        if key not in (SLASH, CATEGORY_NAME)
    ]
    text = f"{name}[{separator.join(pairs)}]" if pairs else name
    slash = dict(features).get(SLASH, FALSE)
    return text if slash == FALSE else f"{text}/{format_value(slash)}"
