"""The base class of results, and their conversion to JSON."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from pathlib import PurePath
from typing import Any

from satzbau.rendering.blocks import Block, Plot, Table
lazy from satzbau.rendering.html import render_fragment
lazy from satzbau.rendering.terminal import render_text

NOT_IN_JSON = {"json": False}
"""Metadata for a dataclass field that `to_dict` leaves out."""


class Result:
    """The base of results. Each is a dataclass with `repr=False` whose fields are its JSON keys.

    A field `notes`, if there is one, lists warnings such as skipped input. The command line
    prints it on standard error.
    """

    def iter_blocks(self) -> Iterable[Block]:
        """Yield the display blocks in order."""
        raise NotImplementedError

    @property
    def ok(self) -> bool:
        """False if a check failed; the command then exits with 1."""
        return True

    @property
    def tables(self) -> dict[str, Table]:
        """The tables by key."""
        return {block.key: block for block in self.iter_blocks() if isinstance(block, Table)}

    @property
    def plots(self) -> dict[str, Plot]:
        """The plots by key."""
        return {block.key: block for block in self.iter_blocks() if isinstance(block, Plot)}

    def to_dict(self) -> dict[str, Any]:
        """Return the object that `--json` prints."""
        return _convert_fields(self)

    def __repr__(self) -> str:
        return render_text(self.iter_blocks())

    def _repr_html_(self) -> str:
        return render_fragment(self.iter_blocks(), getattr(self, "notes", ()))


def as_json(value: Any) -> Any:
    """Convert `value` to dicts, lists, strings and numbers; non-finite floats become None."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if hasattr(value, "to_dict"):
        return value.to_dict()
    if is_dataclass(value):
        return _convert_fields(value)
    if hasattr(value, "_asdict"):
        return as_json(value._asdict())
    if hasattr(value, "tolist"):
        return as_json(value.tolist())
    if isinstance(value, Mapping):
        return {str(key): as_json(item) for key, item in value.items()}
    return str(value) if isinstance(value, PurePath) else [as_json(item) for item in value]


def _convert_fields(value: Any) -> dict[str, Any]:
    names = (field.name for field in fields(value) if field.metadata.get("json", True))
    return {name: as_json(getattr(value, name)) for name in names}
