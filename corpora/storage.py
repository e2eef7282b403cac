"""Storage of a corpus as an .npz cache file of plain arrays, without pickle."""

from pathlib import Path
from typing import Any

import numpy as np

from satzbau.core import InputError
from satzbau.core.corpora.corpus import FIELD_NAMES, Column, Corpus
from satzbau.core.textio import write_atomically


def save_npz(corpus: Corpus, path: Path, **extra_arrays: Any) -> None:
    """Write a corpus atomically.

    Args:
        corpus: The corpus to store.
        path: The output file.
        extra_arrays: Additional arrays, which `np.load` returns by name.
    """
    arrays = dict(extra_arrays)
    columns = {f"corpus.{name}": getattr(corpus, name) for name in FIELD_NAMES}
    columns |= {f"annotations.{name}": column for name, column in corpus.annotations.items()}
    for name, column in columns.items():
        arrays[name] = column
        if isinstance(column, Column):
            used = column.drop_unused_values()
            values = "\0".join((*used.values, "")).encode(errors="surrogatepass")
            arrays[name], arrays[f"{name}.values"] = used.codes, np.frombuffer(values, np.uint8)
    with write_atomically(path) as temporary_path, temporary_path.open("wb") as stream:
        np.savez(stream, allow_pickle=False, **arrays)


def load_npz(path: Path) -> Corpus:
    """Load the corpus that `save_npz` wrote to `path`."""
    try:
        with path.open("rb") as stream, np.load(stream) as arrays:
            names = (key.split(".")[1] for key in arrays if key.startswith("annotations."))
            annotations = {name: _load_field(arrays, f"annotations.{name}") for name in names}
            columns = (_load_field(arrays, f"corpus.{name}") for name in FIELD_NAMES)
            return Corpus(*columns, annotations=annotations)
    except Exception as error:  # zipfile and NumPy raise many exception types on corrupt data
        cause = f"this is not a saved corpus, or it is damaged: {error}"
        raise InputError(cause, "Delete it.", code="corrupt-cache", path=path) from None


def _load_field(arrays: Any, name: str) -> Any:
    if f"{name}.values" not in arrays:
        return arrays[name]
    values = arrays[f"{name}.values"].tobytes().decode(errors="surrogatepass")
    return Column(arrays[name], tuple(values.split("\0")[:-1]))
