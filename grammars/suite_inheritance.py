"""Collection of a grammar's test items from its own suite and from those of its includes."""

import os
from pathlib import Path

from satzbau.core import InputError, suggest
from satzbau.core.grammars.grammar import Grammar, Origin
from satzbau.core.grammars.sources import SHIPPED_DIRECTORY
from satzbau.core.grammars.suite import SuiteItem, get_suite_path, read_suite, read_suite_directives


def collect_suite_items(grammar: Grammar, suite: Path | None = None) -> list[SuiteItem]:
    """Return the items that `grammar` must satisfy, its own first.

    An item replaces the inherited items that have the same tokens.

    Args:
        grammar: A grammar. It inherits the suite of each file that it includes and does not erase.
        suite: A file to read instead of all default suites. Its `%include` lines still apply.
    """
    defaults = [f.with_suffix(".suite") for f in grammar.files if f not in grammar.erased_files]
    own = suite or get_suite_path(grammar)
    pending = [suite] if suite else [path for path in defaults if os.path.isfile(path)]  # noqa: PTH113
    terminals, skipped = frozenset(grammar.terminals), set[str]()
    items, stated = list[SuiteItem](), set[object]()
    while pending:
        path = pending.pop(0)
        if os.path.realpath(path) in skipped:
            continue
        skipped.add(os.path.realpath(path))
        included = []
        for keyword, name, origin in read_suite_directives(path):
            target = _locate_suite(name, path.parent, pending, origin)
            if keyword == "include":
                included.append(target)
            else:
                skipped.add(os.path.realpath(target))
        pending[:0] = included
        new = [item for item in read_suite(path, terminals) if _get_key(item) not in stated]
        stated.update(map(_get_key, new))
        items += [item._replace(is_inherited=path != own) for item in new]
    return items


def _get_key(item: SuiteItem) -> object:
    return frozenset([item.tokens, item.less_probable])


def _locate_suite(name: str, directory: Path, inherited: list[Path], origin: Origin) -> Path:
    """Return the suite `name` from `directory`, the inherited suites or the shipped ones."""
    file_name = name if name.endswith(".suite") else f"{name.removesuffix('.cfg')}.suite"
    same_name = [path for path in inherited if path.name == file_name]
    for path in (directory / file_name, *same_name, SHIPPED_DIRECTORY / file_name):
        if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a long name)
            return path
    known = [p.name for parent in (directory, SHIPPED_DIRECTORY) for p in parent.glob("*.suite")]
    remedy = suggest(file_name, known) or "Name a .suite file beside this one, or a shipped one."
    label, line, text = origin
    cause = f"there is no suite {file_name}"
    raise InputError(cause, remedy, code="file-not-found", path=label, line=line, text=text)
