"""Hashes of the code, data and libraries on which cached corpora and tags depend."""

import hashlib
import json
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from satzbau.core import InputError, corpora, errors, parallel, textio

# Users may keep their own corpora in corpora/, so data files count only in this package.
SOURCE_GLOBS = [
    (Path(__file__).parent, "**/*"),
    (Path(errors.__file__).parent, "*.py"),
    *((Path(package.__path__[0]), "**/*.py") for package in (corpora, parallel, textio)),
]
_READER_LIBRARIES = ("charset_normalizer", "ftfy", "openpyxl", "py3langid", "pylangacq", "rustling")


def hash_values(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, default=str).encode()).hexdigest()[:32]


def hash_files(paths: Iterable[Path]) -> str:
    """Hash the contents of the files in `paths`, in order."""
    digests = []
    for path in paths:
        try:
            with corpora.open_source_file(path) as stream:
                digests.append(hashlib.file_digest(stream, "sha256").hexdigest())
        except OSError as error:
            cause = f"cannot be read: {error.strerror}"
            raise InputError(cause, code="unreadable-file", path=path) from None
    return hash_values(digests)


def list_dependency_files() -> list[Path]:
    """List this package's code and data files, and the code of the packages that it imports."""
    paths = (path for directory, glob in SOURCE_GLOBS for path in sorted(directory.glob(glob)))
    return [p for p in paths if p.parent.name != "__pycache__" and p.name[0] != "." and p.is_file()]


def get_reader_timestamps() -> list[int]:
    """Return the installation times of the corpus-reading libraries; faster than their versions."""
    specs = filter(None, map(find_spec, _READER_LIBRARIES))
    return [Path(spec.origin).stat().st_mtime_ns for spec in specs if spec.origin]
