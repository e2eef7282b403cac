"""Reuse of fits between runs, so that only an edited grammar is fitted again."""

import hashlib
import io
import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from satzbau.core import pcfg, tagging
from satzbau.core.grammars import Grammar

_RECORD_TYPES: dict[str, Any] = {
    record.__name__: record
    for record in (
        *(pcfg.Baselines, pcfg.ComparisonFit, pcfg.EMFit),
        *(pcfg.StrictFit, pcfg.StrictParameters, pcfg.SubsetScore),
    )
}


def compute_fit_key(strings: pcfg.Strings, grammar: Grammar | None = None) -> str:
    """Hash all that the fit of `grammar`, or else of the baselines, to `strings` depends on."""
    digest = hashlib.sha256(repr((_hash_code(), strings.symbols)).encode())
    for array in (strings.tokens, strings.offsets, strings.counts):
        digest.update(hashlib.sha256(array.astype(np.int64).tobytes()).digest())
    for part in (grammar, grammar.written or grammar) if grammar else ():
        rules = [(r.lhs, *map(tuple, r.rhs), r.features) for r in part.rules]
        digest.update(repr((part.start, rules, sorted(part.feature_domains.items()))).encode())
    digest.update(repr(grammar and list(grammar.written_indices)).encode())
    return digest.hexdigest()[:32]


def load_fit(key: str) -> Any | None:
    """Return the fit that was saved under `key`, or None."""
    if (content := tagging.Cache(()).load_fit(key)) is None:
        return None
    stream = io.BytesIO(content)

    def decode(fields: dict[str, Any]) -> Any:
        if (name := fields.pop("__type__", None)) == "array":
            return np.load(stream)
        return _RECORD_TYPES[name](**fields) if name else fields

    return json.loads(stream.readline(), object_hook=decode)


def save_fit(key: str, fit: object) -> None:
    """Save `fit` as a line of JSON followed by its arrays, unless the cache cannot be written."""
    arrays = io.BytesIO()

    def encode(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            np.save(arrays, value, allow_pickle=False)
            return {"__type__": "array"}
        if (name := type(value).__name__) in _RECORD_TYPES:
            fields = value._asdict() if hasattr(value, "_asdict") else vars(value)
            return {"__type__": name, **{field: encode(item) for field, item in fields.items()}}
        if isinstance(value, list):
            return list(map(encode, value))
        return value.item() if isinstance(value, np.generic) else value

    header = json.dumps(encode(fit))
    tagging.Cache(()).save_fit(key, f"{header}\n".encode() + arrays.getvalue())


def load_or_fit[T](key: str, fit_model: Callable[[], T]) -> T:
    """Return the fit under `key`; if there is none, call `fit_model` and save its result."""
    if (fit := load_fit(key)) is None:
        save_fit(key, fit := fit_model())
    return fit


@cache
def _hash_code() -> str:
    core, analysis = Path(pcfg.__path__[0]).parent, Path(__file__).parents[1]
    directories = Path(pcfg.__path__[0]), core / "grammars", analysis
    paths = [path for directory in directories for path in sorted(directory.rglob("*.py"))]
    return f"{tagging.hash_files([*paths, *sorted(core.glob('*.py'))])} {np.__version__}"
