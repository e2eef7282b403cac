"""Errors, progress reports and argument validation; the parent of the domain packages."""

import os

lazy from satzbau.core.errors import InputError, suggest
lazy from satzbau.core.lazy_sequence import LazySequence
lazy from satzbau.core.progress import Progress, ignore_progress
lazy from satzbau.core.validation import check_at_least, check_at_most, check_choice, to_list

__all__ = [
    "InputError",
    "LazySequence",
    "Progress",
    "check_at_least",
    "check_at_most",
    "check_choice",
    "ignore_progress",
    "suggest",
    "to_list",
]

# In a checkout the domain packages are symbolic links to the top-level directories. Where git has
# written the links as text files, as on Windows, import the packages from the repository root.
if not os.path.isdir(os.path.join(__path__[0], "pcfg")):  # noqa: PTH112, PTH118
    __path__.append(os.path.dirname(os.path.dirname(__path__[0])))  # noqa: PTH120
