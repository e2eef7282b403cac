"""Validation and normalisation of function arguments."""

from collections.abc import Collection, Iterable
from numbers import Integral
from typing import Any

from satzbau.core.errors import InputError, suggest


def to_list(value: Any) -> list[Any]:
    """Return None as `[]`, a string or non-iterable as `[value]`, and an iterable as a list."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(value)
    return [] if value is None else [value]


def check_at_least(minimum: int, *, allow_none: bool = False, **arguments: int | None) -> None:
    """Raise `out-of-range` unless each argument is an integer >= `minimum`, or an allowed None."""
    for name, value in arguments.items():
        if not (allow_none if value is None else isinstance(value, Integral) and value >= minimum):
            cause = f"{name} must be an integer >= {minimum}, got {value!r}"
            raise InputError(cause, code="out-of-range")


def check_at_most(maximum: int, **arguments: int | None) -> None:
    """Raise `out-of-range` unless each keyword argument is None or <= `maximum`."""
    for name, value in arguments.items():
        if value is not None and value > maximum:
            raise InputError(f"{name} must be <= {maximum:,}, got {value:,}", code="out-of-range")


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Raise `invalid-choice` unless `value`, the argument called `name`, is one of `choices`."""
    if not isinstance(value, str) or value not in choices:
        remedy = f"{suggest(str(value), choices)} Choose from: {', '.join(choices)}."
        raise InputError(f"unknown {name}: {value}", remedy.strip(), code="invalid-choice")
