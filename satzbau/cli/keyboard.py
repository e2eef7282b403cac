"""Read the keys for `audit judge` from a terminal or a pipe."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
lazy import termios
lazy import tty

import click
from rich.console import Console

from satzbau.audit.questions import ANSWERS, JUDGE_COMMANDS
from satzbau.core import InputError
from satzbau.rendering.terminal import print_blocks
from satzbau.results.audit import AuditPrompt

# A function key sends a sequence whose digits and letters must not count as answers.
_KEYSTROKE = re.compile(r"\x1b(?:\[+[\d;]*.|O.|.)?|.", re.DOTALL)
_KEY_ALIASES = {"\x7f": "b", "\b": "b", "\x1b[D": "b", "\x1bOD": "b", "\x04": "q"}
_WINDOWS_PREFIXES, _WINDOWS_LEFT_ARROW = "\x00\xe0", "K"
_VALID_INPUTS = {word for word, answer in ANSWERS.items() if answer is not None}
_VALID_INPUTS |= {*JUDGE_COMMANDS, *JUDGE_COMMANDS.values()}


@contextmanager
def open_keyboard() -> Iterator[Callable[[AuditPrompt], str]]:
    """Yield a function that shows a prompt on standard error and returns the next key."""
    if not (sys.stdin and sys.stdin.isatty()):
        piped_keys = _read_piped_keys()
        yield lambda _: next(piped_keys, "q")
        return
    console = Console(stderr=True)
    with _open_terminal() as read, console.screen():
        keys = (key for chunk in iter(read, "") for key in _KEYSTROKE.findall(chunk))

        def ask_question(prompt: AuditPrompt) -> str:
            with console:
                console.clear()
                print_blocks(prompt.iter_blocks(), console)
            key = next(keys, "q")
            return _KEY_ALIASES.get(key, key)

        yield ask_question


def read_windows_key() -> str:
    """Read one key. A special key is a prefix and a letter, such as S for Delete or Q for PgDn."""
    key = click.getchar()
    if len(key) > 1 and key[0] in _WINDOWS_PREFIXES:
        return "\x1b[D" if key[1:] == _WINDOWS_LEFT_ARROW else "\x1b[~"
    return key


@contextmanager
def _open_terminal() -> Iterator[Callable[[], str]]:
    """Yield a key reader. On Unix, click.getchar would discard keys typed during a save."""
    if sys.platform == "win32":
        yield read_windows_key
        return
    descriptor = sys.stdin.fileno()
    settings = termios.tcgetattr(descriptor)
    tty.setcbreak(descriptor, termios.TCSANOW)
    try:
        yield lambda: os.read(descriptor, 4096).decode(errors="replace")
    finally:
        termios.tcsetattr(descriptor, termios.TCSAFLUSH, settings)


def _read_piped_keys() -> Iterator[str]:
    """Yield the keys from standard input: words such as `yes`, or sequences such as `yyn`."""
    is_empty = True
    for line_number, line in enumerate(sys.stdin.buffer if sys.stdin else (), 1):
        for word in line.decode("utf-8-sig", errors="replace").lower().split():
            keys = [word] if word in _VALID_INPUTS else list(word)
            if not _VALID_INPUTS.issuperset(keys):
                cause = f"invalid key {word!r}"
                remedy = "Use y, n, b, s or q. The preceding answers are saved."
                raise InputError(
                    cause, remedy, code="invalid-key", path="standard input", line=line_number
                )
            is_empty = False
            yield from keys
    if is_empty:
        remedy = "Run audit judge in a terminal, or fill in the sheet in a spreadsheet."
        raise InputError("no terminal, and standard input is empty", remedy, code="no-terminal")
