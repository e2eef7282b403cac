"""Load a grammar from a git revision."""

import os
import subprocess
from dataclasses import replace
from pathlib import Path

from satzbau.core import InputError, grammars
from satzbau.core.grammars import Grammar
from satzbau.core.textio import decode
from satzbau.inputs.grammar import GrammarSource


def is_revision(source: GrammarSource) -> bool:
    """Return whether `source` has the form `REVISION:FILE` and is not an existing path."""
    return isinstance(source, str) and ":" in source and not os.path.exists(source)  # noqa: PTH110


def load_revision(source: str) -> Grammar:
    """Load `REVISION:FILE`; FILE is relative to the working directory or the repository root."""
    revision, _, name = source.rpartition(":")
    path = Path(os.path.expanduser(name))  # noqa: PTH111
    root = _run_git(path, "rev-parse", "--show-toplevel")
    if root is None:
        cause = f"there is no such file, and {name} is in no git repository"
        remedy = "Name a grammar file, or REVISION:FILE for a file that git tracks."
        raise InputError(cause, remedy, code="file-not-found", path=source)
    if revision and _run_git(path, "rev-parse", "--verify", "--end-of-options", revision) is None:
        remedy = "Name one that `git log` shows, or count back: HEAD, HEAD~1."
        cause = f"git has no revision {revision}"
        raise InputError(cause, remedy, code="unknown-revision", path=source)

    def read_blob(file: Path) -> bytes | None:
        real_path = Path(os.path.realpath(file))
        relative_path = real_path.relative_to(_find_directory(real_path)).as_posix()
        return _run_git(file, "cat-file", "blob", f"{revision}:./{relative_path}")

    def read_file(file: Path) -> str:
        if (data := read_blob(file)) is None:
            cause = f"{revision or 'the index'} has no file {name}"
            raise InputError(cause, "Check the path and the revision.", code="file-not-found")
        return decode(data, file)

    if read_blob(path) is None:
        path = Path(os.fsdecode(root).rstrip("\n"), path)
    try:
        return replace(grammars.load_grammar_file(path, read=read_file), name=source)
    except InputError as error:
        if error.path is not None:
            error.path = f"{revision}:{error.path}"
        raise


def _run_git(file: Path, *arguments: str) -> bytes | None:
    """Run git in the directory of `file`; return its output, or None if it fails."""
    directory = _find_directory(Path(os.path.realpath(file)))
    try:
        process = subprocess.run(["git", *arguments], cwd=directory, capture_output=True)
    except FileNotFoundError:
        remedy = "Install it, or name two files."
        raise InputError("git is not installed", remedy, code="missing-dependency") from None
    return None if process.returncode else process.stdout


def _find_directory(file: Path) -> Path:
    """Return the nearest existing ancestor of `file`, whose parent may have been deleted."""
    return next(filter(os.path.isdir, file.parents), file)
