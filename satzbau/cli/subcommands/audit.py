"""The subcommands of `satzbau audit`."""

from typing import Any

import click

import satzbau
from satzbau.cli.command_class import FORCE, ResultGroup
from satzbau.cli.options import (
    CORPUS,
    GRAMMAR,
    PREPARATION,
    SEED,
    create_choice,
    create_flag,
    create_integer,
    create_option,
)
from satzbau.core import Progress
lazy from satzbau.cli.keyboard import open_keyboard

group = ResultGroup(
    "audit",
    help="""Judge a sample to separate grammar errors from corpus errors.

    Create a sheet with sample, fill it in with judge or a spreadsheet, then run report.
    """,
)

_SAMPLE = [
    create_option("--out -o", "FILE", "Output sheet, .xlsx or .csv.", required=True),
    FORCE,
    create_integer("--size -n", 1, "Sample N parsed and N unparsed strings.", default=100),
    create_choice(
        "--separator",
        "comma semicolon",
        "For .csv; German Excel needs semicolon.",
        default="comma",
        case_sensitive=True,
    ),
]


@group.command("sample", params=[GRAMMAR, CORPUS, *_SAMPLE, SEED, *PREPARATION])
def run_sample(**options: Any) -> Any:
    """Sample parsed and unparsed tag strings into a blinded sheet."""
    return satzbau.audit_sample(**options)


_ROW = create_option("--row", "N", "Start at row N, even if it is answered.", type=int)


@group.command("judge", params=[click.Argument(["sheet"]), _ROW])
def run_judge(sheet: str, row: int | None, progress: Progress) -> Any:
    """Answer a sheet's unanswered questions, with one key each.

    y or j is yes, n is no, b goes back, s skips a row and q quits. Each answer is saved
    immediately. Without a terminal, the keys are read from standard input.
    """
    with open_keyboard() as ask:
        return satzbau.audit_judge(sheet, row=row, ask=ask)


_REPORT = [
    click.Argument(["sheets"], nargs=-1, required=True, metavar="SHEET..."),
    create_option("--grammar -g", "G", "Show which judged strings this grammar fixes."),
    create_flag("--blank-is-no", "Read an empty answer as no."),
]


@group.command("report", params=_REPORT)
def run_report(**options: Any) -> Any:
    """Report error rates, estimates, error sources and test items."""
    return satzbau.audit_report(**options)
