"""Resolution of `%include` directives."""

import os
import re
from contextlib import suppress
from pathlib import Path

from satzbau.core import InputError, suggest
from satzbau.core.grammars.erasure import erase_features
from satzbau.core.grammars.grammar import Fault
from satzbau.core.grammars.limits import MAX_INCLUDE_DEPTH
from satzbau.core.grammars.sources import SHIPPED_DIRECTORY, Reader, format_path, list_grammar_files
from satzbau.core.grammars.syntax import Alternative, Directive, Source, parse
from satzbau.core.textio import read_text

_FEATURE_KEY = re.compile(r"[\[,] *(?:[-+]([\w-]+)|([\w-]+) *=)")


class Statements:
    """The statements of a file and its includes in source order. Each file contributes once."""

    def __init__(self, source: Source, path: Path | None, read: Reader) -> None:
        self.alternatives: list[tuple[Source, Alternative]] = []
        self.declarations: list[Directive] = []
        self.files: list[Path] = [path] if path else []
        self.starts: list[tuple[Source, Directive]] = []
        """The `%start` directives; a file's own follow those of its includes. The last applies."""
        self.erased_files: set[Path] = set()
        self.remarks: list[Fault] = []
        self._read, self._included = read, set[str]()
        self._is_restoring = False
        """Whether a file on the include stack has `%restore`."""
        self._replacements: dict[str, tuple[Source, Directive, Path, str]] = {}
        self._add_file(source, path, {os.path.realpath(path) if path else "": source.label})
        for name, (directive_source, directive, *_) in self._replacements.items():
            cause, remedy = (
                f"no later %include reads a shipped {name}",
                "Move this line to the top.",
            )
            raise directive_source.make_error(directive.position, cause, remedy, "file-not-found")
        if path and path.parent != SHIPPED_DIRECTORY:
            self._report_unused_copies(path)

    def _add_file(self, source: Source, path: Path | None, chain: dict[str, str]) -> None:
        """Add a file's statements. `chain` maps the include stack's real paths to labels."""
        starts, erasures = [], []
        first_index, first_file = len(self.alternatives), len(self.files)
        statements, is_restored = parse(source), self._is_restoring
        self._is_restoring |= any(type(s) is Directive and s[0] == "restore" for s in statements)
        for statement in statements:
            if isinstance(statement, Alternative):
                self.alternatives.append((source, statement))
            elif statement.keyword == "include":
                self._include_file(source, statement, path.parent if path else None, chain)
            elif statement.keyword == "start":
                starts.append((source, statement))
            elif statement.keyword == "replace":
                self._add_replacement(source, statement, path.parent if path else None)
            elif statement.keyword == "erase":
                erasures.append(statement)
            elif statement.keyword != "restore":
                self.declarations.append(statement)
        self._is_restoring = is_restored
        for directive in () if is_restored else erasures:
            self._erase_features(source, directive, first_index)
            self.erased_files.update(self.files[first_file:])
        self.starts += starts

    def _add_replacement(
        self, source: Source, directive: Directive, directory: Path | None
    ) -> None:
        path, text = self._read_include(source, directive, directory)
        if path.parent == SHIPPED_DIRECTORY:
            cause, remedy = f"there is no local copy of {path.name}", "Save it beside this file."
            raise source.make_error(directive.position, cause, remedy, "file-not-found")
        self._replacements[path.name] = source, directive, path, text

    def _report_unused_copies(self, main_path: Path) -> None:
        """Add a remark for each edited copy of an included shipped file beside `main_path`."""
        for shipped in (path for path in self.files if path.parent == SHIPPED_DIRECTORY):
            local = main_path.with_name(shipped.name)
            if local in self.files or not os.path.isfile(local):  # noqa: PTH113
                continue
            with suppress(InputError):
                if self._read(local).split() != read_text(shipped).split():
                    message = (
                        f"this file is not used: the grammar reads the shipped {shipped.name}. To "
                        f'use it instead, start {main_path.name} with %replace "{shipped.name}".'
                    )
                    self.remarks.append(Fault("copy", message, format_path(local), 1))

    def _erase_features(self, source: Source, directive: Directive, first_index: int) -> None:
        """Apply `%erase` to the alternatives of a file and its includes, from `first_index` on."""
        keys, scope = directive.arguments, self.alternatives[first_index:]
        texts = {rule_source.text for rule_source, _ in scope if keys}
        known = {"".join(match) for text in texts for match in _FEATURE_KEY.findall(text)}
        for key in (key for key in keys if key not in known):
            remedy = suggest(key, known) or "Write %erase alone to erase all features."
            cause = f"no rule has the feature {key}"
            raise source.make_error(directive.position, cause, remedy, "unknown-feature")
        self.alternatives[first_index:] = [(s, erase_features(s, a, keys)) for s, a in scope]

    def _include_file(
        self, source: Source, directive: Directive, directory: Path | None, chain: dict[str, str]
    ) -> None:
        path, text = self._read_include(source, directive, directory)
        if path.parent == SHIPPED_DIRECTORY and path.name in self._replacements:
            self._included.add(os.path.realpath(path))
            path, text = self._replacements.pop(path.name)[2:]
        real_path, label = os.path.realpath(path), format_path(path)
        if real_path in chain:
            cycle = [*list(chain.values())[list(chain).index(real_path) :], label]
            cause = f"circular %include: {' -> '.join(cycle)}"
            remedy = "Remove one of them. To extend a shipped file, give yours another name."
            raise source.make_error(directive.position, cause, remedy, "circular-include")
        if real_path in self._included:
            return
        if len(chain) > MAX_INCLUDE_DEPTH:
            cause = f"includes are nested deeper than the limit of {MAX_INCLUDE_DEPTH}"
            remedy = "Include all the files directly from one file."
            raise source.make_error(directive.position, cause, remedy, "limit-exceeded")
        self._included.add(real_path)
        self.files.append(path)
        self._add_file(Source(label, text), path, {**chain, real_path: label})

    def _read_include(
        self, source: Source, directive: Directive, directory: Path | None
    ) -> tuple[Path, str]:
        """Return an included file's path and text, from `directory` or else the shipped files."""
        _, (name,), position = directive
        if (suffix := Path(name).suffix.lower()) in (".lark", ".lt", ".gr"):
            remedy = "Convert it first: satzbau export --to nltk"
            raise source.make_error(position, f"a {suffix} file cannot be included", remedy)
        search_path = [(directory, self._read)] if directory else []
        search_path.append((SHIPPED_DIRECTORY, read_text))
        for parent, read in search_path:
            for path in (parent / name, parent / f"{name}.cfg", parent / f"{name}.fcfg"):
                if read is not read_text:
                    # A custom reader has its own file system, such as a git revision.
                    with suppress(InputError):
                        return path, read(path)
                elif os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a long name)
                    return path, read(path)
        hint = suggest(name, [n for parent, _ in search_path for n in list_grammar_files(parent)])
        remedy = f"{hint} The search covers this file's directory, then the shipped files.".lstrip()
        cause = f"there is no file {name} to include"
        raise source.make_error(position, cause, remedy, "file-not-found")
