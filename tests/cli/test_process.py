"""The command line as a subprocess: signals and failing output streams."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and devices")

SIGNAL_SCRIPT = """if True:
    import os, sys
    from satzbau.cli.entry_point import main

    signal_number, event, detail = int(sys.argv.pop()), sys.argv.pop(), sys.argv.pop()
    sent = []

    def send_signal(name, arguments):
        if name == event and detail in str(arguments[0]) and not sent:
            sent.append(name)
            os.kill(os.getpid(), signal_number)

    sys.addaudithook(send_signal)
    main()
"""


@pytest.fixture
def train_arguments(write):
    grammar, corpus = write("g.cfg", "S -> 'a' S | 'a'"), write("c.tags", "a a\na")
    out = write("g.pcfg", "original content")
    return ["train", "-g", grammar, "-c", corpus, "--force", "--out", out]


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize(
    "audit_event",
    [
        ("click", "import"),
        ("numpy._core._multiarray", "import"),
        ("c.tags", "open"),
        (".part", "os.rename"),
    ],
    ids=["starting", "loading a library", "reading", "writing"],
)
def test_signal_leaves_no_traceback_or_partial_file(
    train_arguments, tmp_path, audit_event, signal_number
):
    command = [
        sys.executable,
        "-c",
        SIGNAL_SCRIPT,
        *train_arguments,
        *audit_event,
        str(int(signal_number)),
    ]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 128 + signal_number
    assert result.stderr.strip() in ("", "Interrupted.")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["c.tags", "g.cfg", "g.pcfg"]
    assert (tmp_path / "g.pcfg").read_text() == "original content"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_full_disk_on_stdout_exits_2(train_arguments):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, ROOT / "cli.py", *train_arguments]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (2, "Error: No space left on device\n")


def test_unknown_command_suggests_similar_name(cli):
    result = cli("postrior")
    assert result.code == 2
    assert "Did you mean posterior?" in result.err


def test_broken_pipe_exits_141(train_arguments):
    read_end, write_end = os.pipe()
    os.close(read_end)
    command = [sys.executable, ROOT / "cli.py", *train_arguments]
    result = subprocess.run(command, stdout=write_end, stderr=subprocess.PIPE, text=True)
    os.close(write_end)
    assert (result.returncode, result.stderr) == (141, "")
