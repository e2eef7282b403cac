"""Atomic file writing, and protection of input files."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from satzbau.core import InputError


@contextmanager
def write_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` if the block raises no exception."""
    _check_is_plain_file(path)
    target = Path(os.path.realpath(path))
    temporary_path = target.with_name(f".{target.name[:100]}.{os.urandom(6).hex()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield temporary_path
        with temporary_path.open("rb+") as stream:
            os.fsync(stream.fileno())
        if target.exists():
            temporary_path.chmod(target.stat().st_mode)
        temporary_path.replace(target)
    except OSError as error:
        raise _make_write_error(path, error.strerror or str(error)) from None
    finally:
        with suppress(OSError):
            temporary_path.unlink()


def check_writable(path: Path) -> None:
    """Raise `unwritable-file` if `path` is read-only or cannot be created. Nothing is created."""
    _check_is_plain_file(path)
    try:
        with suppress(FileNotFoundError):
            if not path.stat().st_mode & stat.S_IWUSR:
                raise _make_write_error(path, "it is read-only")
        parents = Path(os.path.realpath(path)).parents
        directory = next((parent for parent in parents if parent.exists()), path.parent)
        probe = directory / f".{os.urandom(6).hex()}.part"
        probe.touch(exist_ok=False)  # os.access ignores Windows' access control lists
        probe.unlink()
    except OSError as error:
        raise _make_write_error(path, error.strerror or str(error)) from None


def _check_is_plain_file(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise _make_write_error(path, "it is not a plain file", "Name a file.")


def _make_write_error(path: Path, reason: str, remedy: str = "") -> InputError:
    return InputError(f"cannot be written: {reason}", remedy, code="unwritable-file", path=path)


def write_text(path: Path, text: str) -> None:
    """Write `text` to `path` atomically as UTF-8, without translating line endings."""
    with write_atomically(path) as temporary_path:
        temporary_path.write_text(text, encoding="utf-8", newline="")


def check_output_is_not_input(out: Path, inputs: Iterable[str | Path]) -> None:
    """Raise `output-is-input` if writing `out` would overwrite an input.

    Args:
        out: The output path.
        inputs: The command's input files and directories. Entries that do not exist are ignored.
    """
    if not out.exists():
        return
    enclosing_paths = [out, *out.resolve().parents]
    for source in map(Path, inputs):
        if source.exists() and any(source.samefile(path) for path in enclosing_paths):
            cause = "this is an input of the command, and would be overwritten"
            remedy = "Choose another name for the output."
            raise InputError(cause, remedy, code="output-is-input", path=out)
