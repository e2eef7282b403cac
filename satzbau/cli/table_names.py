"""The tables and plots that each command can produce, so that options are checked before any work.

A name may end in `*`. `name:parameter` is a table that needs that option.
"""

from fnmatch import fnmatchcase
from typing import Any

from satzbau.core import InputError, check_choice

TABLE_NAMES = {
    "audit report": "rates table1 estimate blame agreement",
    "bigspa": "results means paired welch lengths corpora errors",
    "cache": "cache",
    "coverage": "overgeneration ambiguity lengths rules unused brackets groups:by",
    "curve": "size age frequency",
    "diff": "measures gained lost",
    "explain": "suspects corrections proposals gains",
    "generate": "samples unseen",
    "induce": "size brackets:hold_out",
    "posterior": (
        "scores margins restarts:restarts held-out:folds diagnostics:details correlations:details "
        "steps:details constructions-*:why utterances-*:why mixture:mixture groups:by "
        "group-scores:by"
    ),
    "prepare": "funnel",
    "score-tagger": "accuracy confusions",
    "search": "matches groups:by",
    "train": "rules",
}
PLOT_NAMES = {
    "bigspa": "figure1 figure2 figure6 figure7",
    "coverage": "lengths groups",
    "curve": "size age frequency",
    "posterior": "coverage margins groups",
    "search": "groups",
}


def check_table_name(command: str, name: str | None, parameters: dict[str, Any]) -> None:
    """Raise InputError unless `command` with `parameters` can have the table `name`, or any."""
    entries = (entry.partition(":") for entry in TABLE_NAMES.get(command, "").split())
    if not (required := {pattern: parameter for pattern, _, parameter in entries}):
        raise InputError(f"{command} has no table", "Omit --format and --table.", code="no-table")
    if name:
        pattern = next((pattern for pattern in required if fnmatchcase(name, pattern)), name)
        check_choice("table", pattern, required)
        if (parameter := required[pattern]) and not parameters[parameter]:
            cause = f"the table {name} needs --{parameter.replace('_', '-')}"
            raise InputError(cause, "Add that option.", code="missing-argument")
