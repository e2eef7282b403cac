"""Resolution of grammar names and paths."""

import os
from collections.abc import Callable
from pathlib import Path

from satzbau.core import InputError, suggest

SHIPPED_GRAMMARS = ("sov", "svo", "sov_v2", "svo_v2")
AGREEMENT_GRAMMARS = tuple(f"{name}_agr" for name in SHIPPED_GRAMMARS)
CLAUSE_GRAMMARS = ("sov", "svo", "vso", "vos", "ovs", "osv", "sov_v2", "svo_v2")
"""Each is also named `clauses/NAME`, which tells it from the German grammar of the same name."""
SHIPPED_DIRECTORY = Path(__file__).parent
_GRAMMAR_SUFFIXES = (".cfg", ".pcfg", ".fcfg", ".lark", ".lt", ".gr")

type Reader = Callable[[Path], str]


def locate_grammar(name_or_path: str | Path) -> Path:
    """Return the path of an existing grammar file, or raise `InputError`.

    Args:
        name_or_path: The name of a shipped grammar, or a path.
    """
    path = resolve_grammar_path(name_or_path)
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a long name)
        cause = "this is a directory, not a grammar"
        raise InputError(cause, "Name a .cfg file.", code="unreadable-file", path=path)
    if not os.path.exists(path):  # noqa: PTH110
        siblings = [str(path.parent / name) for name in list_grammar_files(path.parent)]
        names = dict.fromkeys((*SHIPPED_GRAMMARS, *AGREEMENT_GRAMMARS, *CLAUSE_GRAMMARS))
        hint, shipped = suggest(str(path), [*names, *siblings]), ", ".join(names)
        remedy = f"{hint} Name a file, or one of the shipped grammars: {shipped}.".lstrip()
        raise InputError("there is no such grammar", remedy, code="file-not-found", path=path)
    return path


def resolve_grammar_path(name_or_path: str | Path) -> Path:
    """Return the path that a name or path denotes. The file need not exist."""
    if (name := str(name_or_path)) in (*SHIPPED_GRAMMARS, *AGREEMENT_GRAMMARS):
        return SHIPPED_DIRECTORY / f"{name}.cfg"
    if (stem := name.removeprefix("clauses/")) in CLAUSE_GRAMMARS:
        return SHIPPED_DIRECTORY / "clauses" / f"{stem}.cfg"
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path.expanduser raises on unknown users)


def is_shipped(path: Path) -> bool:
    """Return whether a file is one of the shipped grammars or of their parts.

    Args:
        path: An entry of `Grammar.files`.
    """
    return path.parent in (SHIPPED_DIRECTORY, SHIPPED_DIRECTORY / "clauses")


def format_path(path: Path) -> str:
    """Return a path as messages show it, without the installation directory.

    Args:
        path: The path of a grammar or a suite.
    """
    if is_shipped(path):
        return f"grammars/{path.relative_to(SHIPPED_DIRECTORY).as_posix()}"
    return str(path)


def list_grammar_files(directory: Path) -> list[str]:
    """Return the names of the grammar files in `directory`, or [] if it is unreadable."""
    try:
        return [p.name for p in directory.iterdir() if p.suffix in _GRAMMAR_SUFFIXES]
    except OSError, ValueError:
        return []
