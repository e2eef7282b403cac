"""Fixtures shared by all tests."""

import json
import os
import signal
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from hypothesis import settings

from satzbau.cli.main import run, satzbau
from satzbau.core import InputError

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and so would the processes that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def isolate_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv("SATZBAU_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def shared():
    """Return the directory that contains data/ and bench/."""
    if not os.environ.get("SATZBAU_DATA"):
        pytest.skip("SATZBAU_DATA does not name the directory of reference corpora")
    return Path(os.environ["SATZBAU_DATA"]).resolve()


@pytest.fixture
def cli(capsys):
    """Return a function that runs a command line in this process.

    Its result has `code` (the exit code), `out`, `err`, `json` (with --json), `error` (the
    InputError that ended the command, else None) and `error_code` (that error's `code`).
    """

    def run_command(*arguments):
        errors = []
        original_main = satzbau.main

        def record_error(*args, **kwargs):
            try:
                return original_main(*args, **kwargs)
            except InputError as error:
                errors.append(error)
                raise

        capsys.readouterr()
        with patch.object(satzbau, "main", record_error):
            code = run([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(
            code=code,
            out=out,
            err=err,
            json=json.loads(out) if "--json" in arguments and out else None,
            error=errors[0] if errors else None,
            error_code=errors[0].code if errors else None,
        )

    return run_command


@pytest.fixture
def write(tmp_path):
    """Return a function that writes a text file under `tmp_path` and returns its path."""

    def write_file(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write_file
