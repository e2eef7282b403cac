"""Output options are checked before any work, and output has no control characters or paths."""

import json
import os
import re
import subprocess
import sys
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

import satzbau
from satzbau.cli.table_names import PLOT_NAMES, TABLE_NAMES
from tests.interface.snapshots import EXPECTED_DIRECTORY, read_sections

CLI = [sys.executable, str(Path(__file__).parents[2] / "cli.py")]
CONTROLS = "\x1b[2J\x07\x9b\N{RIGHT-TO-LEFT OVERRIDE}\N{LEFT-TO-RIGHT ISOLATE}"
WORD = f"B{CONTROLS}"


@pytest.fixture(autouse=True)
def create_inputs(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("g.cfg", "S -> 'Bär' 'B' 'B'?\n")
    write("c.tags", "Bär B\nBär B B\nB Bär\n")


@pytest.mark.parametrize("path", sorted(EXPECTED_DIRECTORY.glob("commands/*.txt")), ids=str)
def test_every_table_and_plot_is_declared_in_table_names(path):
    sections, command = read_sections(path), path.stem.replace("audit_", "audit ").replace("_", "-")
    if not any(line.startswith("--table") for line in sections["options"]):
        return
    for section, declared in (("tables", TABLE_NAMES), ("plots", PLOT_NAMES)):
        patterns = [entry.partition(":")[0] for entry in declared.get(command, "").split()]
        for name in sections[section]:
            assert any(fnmatchcase(name, pattern) for pattern in patterns), name


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ("posterior --table score", "invalid-choice"),
        ("posterior --table mixture", "missing-argument"),
        ("posterior --plot p.jpg", "unsupported-format"),
        ("posterior --plot g.cfg/p.svg", "unwritable-file"),
        ("report --out r.html --format csv", "no-table"),
    ],
)
def test_output_option_is_checked_before_the_corpus_is_read(cli, arguments, code):
    Path("c.tags").write_bytes(b"\0")
    assert cli(*arguments.split(), "-c", "c.tags").error_code == code


@pytest.mark.parametrize(
    "arguments",
    [
        *(f"parse --format {name}" for name in ("text", "brackets", "svg", "latex", "csv")),
        *(f"coverage --table rules --format {name}" for name in ("text", "latex", "csv")),
        *("search", "search --json", "posterior --why", "posterior --json", "explain"),
        *(f"coverage --table {WORD}", f"coverage {WORD}", f"coverage -c {WORD}.txt"),
    ],
    ids=ascii,
)
def test_control_characters_do_not_reach_the_terminal(cli, write, arguments):
    tag = re.sub(r"[\0-\x1f]", "", WORD)  # the reader splits tags at these
    grammar = write(f"{WORD}.cfg", f"S -> '{tag}' 'A' | '{WORD}'\n")
    unparsed = "" if arguments.startswith("parse") else f"A {WORD}x\n"
    corpus = write(f"{WORD}.tags", f"{tag} A\n{unparsed}")
    result = cli(*arguments.split(" "), "-g", grammar, "-c", corpus)
    assert "B" in result.out + result.err
    assert not set(result.out + result.err) & set(CONTROLS) - set("[2J")


def test_json_keeps_control_characters_as_escapes(cli, write):
    result = cli("export", "-g", write("e.cfg", f"S -> '{WORD}'\n"), "--to", "nltk", "--json")
    assert result.out.isascii()
    assert WORD in json.loads(result.out)["text"]


def test_csv_has_byte_order_mark_only_in_a_new_file():
    command = [*CLI, "search", "-c", "c.tags", "--format", "csv"]
    piped = subprocess.run(command, capture_output=True, check=True).stdout
    for _ in range(2):
        with Path("out.csv").open("ab") as stream:
            subprocess.run(command, stdout=stream, check=True)
    assert piped.startswith(b'"')
    assert Path("out.csv").read_bytes() == b"\xef\xbb\xbf" + 2 * piped


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_plot_is_written_if_the_pipe_is_closed(options):
    read_end, write_end = os.pipe()
    os.close(read_end)
    command = [*CLI, "coverage", "-g", "g.cfg", "-c", "c.tags", "--plot", "p.svg", *options]
    process = subprocess.run(command, stdout=write_end, stderr=write_end, check=False)
    os.close(write_end)
    assert process.returncode == 141
    assert "<svg" in Path("p.svg").read_text(encoding="utf-8")


def test_report_has_no_absolute_path(write, tmp_path, monkeypatch):
    private = "kim & co's secret"
    monkeypatch.setenv("SATZBAU_CACHE", str(write(f"{private}/file", "") / "cache"))
    write(f"{private}/parts/np.cfg", "NP -> ('ART' 'NN')\n")
    text = "%include \"../parts/np.cfg\"\nS -> NP 'VVFIN'\n%start S\n"
    grammars = [write(f"{private}/{name}/g.cfg", text) for name in ("old", "new")]
    corpus = [write(f"{private}/talk.txt", "der Hund bellt\nwo ist der Ball\n")]
    preparation = satzbau.Preparation(
        corrections=write(f"{private}/fixes.txt", "Wauwau -> NN\n"),
        word_lists=write(f"{private}/words.txt", ""),
    )
    sheet = tmp_path / private / "sheet.csv"
    satzbau.audit_sample(grammars[0], corpus, out=sheet)
    satzbau.audit_judge(sheet, ask=lambda prompt: "n" if "possible" in prompt.question else "y")
    with sheet.open("a", encoding="utf-8") as stream:
        stream.write("a remark\n")
    result = satzbau.report(None, corpus, against=grammars, audit=sheet, preparation=preparation)
    assert not re.findall(f".{{0,40}}(?:secret|{tmp_path.name}).{{0,40}}", result.html)
    assert "old/g.cfg" in result.html
    assert "np.cfg:1" in result.html
