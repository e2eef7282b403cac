"""The click command classes: option validation, grouped help and result output."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from satzbau.cli.options import (
    JSON,
    PREPARATION,
    TAGGING,
    create_choice,
    create_flag,
    create_option,
)
from satzbau.cli.output import (
    check_plot_files,
    print_message,
    print_result,
    save_plots,
)
from satzbau.cli.progress_display import show_progress
from satzbau.cli.table_names import PLOT_NAMES, check_table_name
from satzbau.core import InputError
from satzbau.core.tagging import Preparation

_PREPARATION_FIELDS = {field.name for field in fields(Preparation)}
_HELP_SECTIONS = dict.fromkeys(_PREPARATION_FIELDS, "Selection, cleaning and tagging")
_HELP_SECTIONS |= dict.fromkeys(("as_json", "output_format", "table", "plot"), "Output")
_FORMAT = create_choice(
    "--format output_format",
    "text csv latex",
    "Table format; csv prints --table or the first.",
    case_sensitive=True,
)
FORCE = create_flag("--force", "Replace an output file that is not satzbau's own unedited output.")
_TABLE = create_option("--table", "NAME", "Print only this table.")
_PLOT = create_option(
    "--plot",
    "FILE",
    "Save plots as .svg, .pdf or .png; with several, each plot's name is appended.",
    type=click.Path(path_type=Path, dir_okay=False),
)


class Command(click.Command):
    """A command whose callback receives the preparation options as one `Preparation`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Reject a repeated single-value option; click would silently keep the last value."""
        options = self.make_parser(ctx).parse_args(list(args))[2]
        for option in options:
            is_single = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
            if is_single and options.count(option) > 1:
                ctx.fail(f"{option.opts[0]} is given more than once, and takes one value here.")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        """Replace the preparation options by `preparation`, and run the callback."""
        if set(TAGGING) <= set(self.params):
            # `bigspa` has a --level of its own.
            names = _PREPARATION_FIELDS & {p.name for p in self.params if p in PREPARATION}
            ctx.params["preparation"] = Preparation(**{key: ctx.params.pop(key) for key in names})
        return super().invoke(ctx)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the command's own options first, then the shared ones by section."""
        options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        for title in dict.fromkeys(("Options", *_HELP_SECTIONS.values())):
            members = (o for o in options if _HELP_SECTIONS.get(o.name or "", "Options") == title)
            if records := [record for o in members if (record := o.get_help_record(ctx))]:
                with formatter.section(title):
                    formatter.write_dl(records)


class ResultCommand(Command):
    """A command whose callback takes `progress` and returns a `Result`, which is printed."""

    def __init__(self, name: str, *, has_plots: bool = False, **settings: Any) -> None:
        super().__init__(name, **settings)
        self.params += [JSON, _FORMAT, _TABLE, *([_PLOT, FORCE] if has_plots else [])]

    def invoke(self, ctx: click.Context) -> int:
        """Run the callback, print its result and return the exit code."""
        as_json, output_format, table, plot = (
            ctx.params.pop(name, None) for name in ("as_json", "output_format", "table", "plot")
        )
        if as_json and (output_format or table):
            ctx.fail("--json cannot be combined with --format or --table.")
        command = ctx.command_path.partition(" ")[2]
        if table or output_format in ("csv", "latex"):
            check_table_name(command, table, ctx.params)
        force = _PLOT in self.params and ctx.params.pop("force")
        if plot:
            check_plot_files(plot, PLOT_NAMES.get(command, "").split(), force=force)
        with show_progress() as ctx.params["progress"]:
            result = super().invoke(ctx)
        try:
            print_result(result, "json" if as_json else output_format or "text", table)
        except BrokenPipeError, SystemExit, InputError:  # rich exits on a broken pipe
            if plot and result.plots:
                save_plots(result, plot, force=force)
            raise
        for path in save_plots(result, plot, force=force) if plot else ():
            print_message(f"Wrote {path}")
        return 0 if result.ok else 1


class ResultGroup(click.Group):
    """A group whose commands are `ResultCommand`s by default."""

    command_class = ResultCommand
