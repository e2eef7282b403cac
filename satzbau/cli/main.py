"""The `satzbau` command: dispatch to a subcommand, and map errors to messages and exit codes."""

import io
import sys

import click

from satzbau.cli.output import print_message
from satzbau.cli.subcommands import comparison, development, preparation
from satzbau.core import InputError, suggest
from satzbau.version import __version__

_SECTIONS = {
    "Compare grammars": comparison.group.commands,
    "Write grammars": development.group.commands,
    "Prepare corpora": preparation.group.commands,
}
COMMANDS = {name: command for section in _SECTIONS.values() for name, command in section.items()}


class _RootGroup(click.Group):
    """Lists the commands by section, and suggests one for a mistyped name."""

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            ctx.fail(f"No such command {cmd_name!r}. {suggest(cmd_name, COMMANDS)}".strip())
        return COMMANDS[cmd_name]

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(n, c.get_short_help_str(80)) for n, c in commands.items()])


@click.group(
    "satzbau",
    cls=_RootGroup,
    commands=COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="satzbau %(version)s")
def satzbau() -> None:
    """Grammar engineering and PCFG model selection on child-directed speech.

    Start with: satzbau posterior --grammar sov_v2
    """


def run(arguments: list[str] | None = None) -> int:
    """Run a command line, by default `sys.argv`, and return its exit code.

    0 is success, 1 a failed check, 2 invalid input, 130 an interrupt and 141 a broken pipe.
    """
    sys.set_int_max_str_digits(0)  # Parse counts are exact integers of any length.
    try:
        exit_code = satzbau.main(arguments, prog_name="satzbau", standalone_mode=False)
        sys.stdout.flush()
        return int(exit_code or 0)
    except click.ClickException as error:
        error.show(usage := io.StringIO())
        print_message(usage.getvalue().rstrip())
        return 2
    except click.Abort:
        click.echo("Interrupted.", err=True)
        return 130
    except BrokenPipeError, SystemExit:  # click and rich raise SystemExit on a broken pipe.
        return 141
    except InputError as error:
        message = str(error)
    except OSError as error:
        message = str(
            InputError(error.strerror or str(error), code="os-error", path=error.filename)
        )
    except MemoryError:
        message = "out of memory\nUse a smaller corpus, or --jobs 1."
    print_message(f"Error: {message}")
    return 2
