"""Output files, which replace only satzbau's own unedited output of the same kind.

A format with comments carries its checksum. An audit sheet is rebuilt from its keys and compared.
The table of dropped lines and io's grammar format have neither, so their checksums are recorded in
the cache directory.
"""

import hashlib
import os
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Literal

from satzbau.core import InputError, textio
lazy from satzbau.audit.sheet import is_unedited_sheet
lazy from satzbau.core.grammars import Grammar, to_io, to_text
lazy from satzbau.core.tagging import get_cache_directory

type OutputKind = Literal["corpus", "dropped", "grammar", "plot", "report", "sheet"]

_SHEET_KEY = re.compile(rb"audit\d+_[\w-]{50}")
_KIND_NAMES: dict[OutputKind, str] = {
    "corpus": "prepared corpus",
    "dropped": "table of dropped lines",
    "grammar": "grammar",
    "plot": "plot",
    "report": "report",
    "sheet": "audit sheet",
}


@dataclass(frozen=True)
class OutputFile:
    """A file that a command will write. Create it with `check_output`, before the computation."""

    path: Path
    kind: OutputKind
    force: bool
    notes: list[str] = field(default_factory=list)

    def write_text(self, text: str, comment: str) -> str:
        """Write `text` with its checksum on a last line, and return the file's content.

        Args:
            text: The content, which ends in a newline.
            comment: A comment in the file's syntax, with `{}` for the checksum.
        """
        content = textio.append_checksum(text.encode(errors="replace"), self.kind, comment)
        self.write_bytes(content)
        return content.decode()

    def write_grammar(self, grammar: Grammar) -> None:
        """Write `grammar` in io's format if the path ends in `.lt`, and else in the notation."""
        if self.path.suffix.lower() == ".lt":
            self.write_table(to_io(grammar).encode())
        else:
            self.write_text(to_text(grammar), "# {}")

    def write_table(self, content: bytes) -> None:
        """Write `content` unchanged, and record its checksum in the cache directory."""
        self.write_bytes(content)
        with suppress(InputError):  # without the record, the next run needs `force`
            textio.write_text(self._get_record_path(), _hash_bytes(content))

    def write_bytes(self, content: bytes) -> None:
        """Write `content`, which has its own checksum."""
        with textio.write_atomically(self.path) as temporary_path:
            temporary_path.write_bytes(content)
            self.prepare_replacement()

    def prepare_replacement(self) -> None:
        """Check the existing file again, since it may have changed, and back up a judged sheet.

        Call this directly before a writer other than the methods above replaces the file.
        """
        self.check_replaceable()
        content = self._read_existing() if self.force else b""
        if self._may_be_sheet(content) and not self._is_own(content, "sheet"):
            names = (self.path.with_stem(f"{self.path.stem}.backup-{n}") for n in count(1))
            backup = next(name for name in names if not os.path.lexists(name))
            textio.check_writable(backup)
            shutil.copy2(self.path, backup)
            self.notes.append(f"The replaced file is kept as {backup.name}.")

    def check_replaceable(self) -> None:
        """Raise `file-exists` if replacing the existing file could lose work."""
        content = b"" if self.force else self._read_existing()
        if content and not self._is_own(content, self.kind):
            cause = f"this file exists, and is not satzbau's own unedited {_KIND_NAMES[self.kind]}"
            remedy = "Choose another name, or replace it with --force (force=True in Python)."
            raise InputError(cause, remedy, code="file-exists", path=self.path)

    def _read_existing(self) -> bytes:
        with textio.translate_read_errors(self.path):
            return self.path.read_bytes() if self.path.is_file() else b""

    def _may_be_sheet(self, content: bytes) -> bool:
        """Also True for a sheet that is too damaged to load, or is saved in UTF-16."""
        is_workbook = content.startswith(b"PK\x03\x04")
        return is_workbook or bool(_SHEET_KEY.search(content.replace(b"\0", b"")))

    def _is_own(self, content: bytes, kind: OutputKind) -> bool:
        if kind == "sheet":
            return is_unedited_sheet(content, self.path)
        if kind in ("dropped", "grammar"):
            with suppress(OSError):
                if self._get_record_path().read_bytes() == _hash_bytes(content).encode():
                    return True
        return textio.get_unedited_kind(content) == kind

    def _get_record_path(self) -> Path:
        key = _hash_bytes(os.fsencode(os.path.realpath(self.path)))
        return get_cache_directory() / "outputs" / key


def _hash_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def check_output(
    path: str | Path, kind: OutputKind, inputs: Iterable[str | Path], *, force: bool
) -> OutputFile:
    """Raise InputError unless `path` can be written without loss.

    Args:
        path: The output path.
        kind: What will be written.
        inputs: The files and directories that the command reads. They are never replaced.
        force: Allow replacing any other file.
    """
    output = OutputFile(Path(path), kind, force)
    textio.check_output_is_not_input(output.path, inputs)
    textio.check_writable(output.path)
    output.check_replaceable()
    return output
