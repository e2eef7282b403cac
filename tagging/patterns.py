"""The token pattern representation that search patterns, word lists and corrections compile to."""

import re
from typing import Literal, NamedTuple

type Attribute = Literal["word", "spelling", "tag", "possible_tag"]
"""`word` is the case-folded `spelling`; `possible_tag` is any tag that the lexicon allows."""
type Predicate = OneOf | Not | AllOf | AnyOf


class OneOf(NamedTuple):
    """True for a token whose `attribute` is in `values` or fully matches `regex`."""

    attribute: Attribute
    values: frozenset[str] = frozenset()
    regex: re.Pattern[str] | None = None

    def matches(self, value: str) -> bool:
        return value in self.values or bool(self.regex and self.regex.fullmatch(value))


class Not(NamedTuple):
    operand: Predicate


class AllOf(NamedTuple):
    operands: tuple[Predicate, ...]


class AnyOf(NamedTuple):
    operands: tuple[Predicate, ...]


class Element(NamedTuple):
    """Exactly one token or boundary or, if `optional`, from zero to `max_count` tokens."""

    predicate: Predicate
    optional: bool = False
    max_count: int = 1


class Pattern(NamedTuple):
    """A target token and its context. `before` and `after` both run outwards from the target."""

    target: Predicate
    before: tuple[Element, ...]
    after: tuple[Element, ...]
