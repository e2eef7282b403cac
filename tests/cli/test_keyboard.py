"""Special keys of the Windows console are not taken for answers or commands."""

from types import SimpleNamespace

import click

from satzbau.audit.questions import ANSWERS, JUDGE_COMMANDS
from satzbau.cli import keyboard


def test_windows_special_keys_are_ignored_and_left_arrow_goes_back(monkeypatch):
    # Delete, Page Down, Page Down on the keypad, Shift+F6, the left arrow and y.
    keys = ["\xe0S", "\xe0Q", "\x00Q", "\x00Y", "\xe0K", "y"]
    monkeypatch.setattr(click, "getchar", iter(keys).__next__)
    prompt = SimpleNamespace(iter_blocks=list)
    terminal = SimpleNamespace(isatty=lambda: True)
    monkeypatch.setattr(keyboard, "sys", SimpleNamespace(platform="win32", stdin=terminal))
    with keyboard.open_keyboard() as ask:
        *ignored, back, yes = [ask(prompt) for _ in keys]
    assert not set(ignored) & {*ANSWERS, *JUDGE_COMMANDS}
    assert (back, yes) == ("b", "y")
