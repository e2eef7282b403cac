"""An output replaces only satzbau's own unedited output of its kind, unless it is forced."""

from pathlib import Path

import pytest

import satzbau
from satzbau.commands.output_files import check_output
from satzbau.core import InputError

COMMANDS = {
    "out.pcfg": "train -g g.cfg -c c.tags --out",
    "out.cfg": "export -g g.cfg --to nltk --out",
    "out.lark": "export -g g.cfg --to lark --out",
    "out.html": "report --against g.cfg -c c.tags --out",
    "sheet.csv": "audit sample -g g.cfg -c c.tags --out",
    "out.svg": "coverage -g g.cfg -c c.tags --plot",
}


@pytest.fixture(autouse=True)
def create_inputs(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("g.cfg", "S -> 'A' 'B' 'B'?\n")
    write("c.tags", "A B\nA B B\nB A\n")


@pytest.mark.parametrize("name", COMMANDS)
def test_only_unedited_output_is_replaced(cli, name):
    path, arguments = Path(name), [*COMMANDS[name].split(), name]
    assert (cli(*arguments).code, cli(*arguments).code) == (0, 0)
    original = path.read_bytes()
    for content in (original + b"\n# mine\n", original[:-30] + original[-29:], b"my notes\n"):
        path.write_bytes(content)
        assert cli(*arguments).error_code == "file-exists"
        assert path.read_bytes() == content
    assert cli(*arguments, "--force").code == 0
    assert path.read_bytes() == original


@pytest.mark.parametrize("name", COMMANDS)
def test_output_is_checked_before_the_corpus_is_read(cli, write, name):
    Path("c.tags").write_bytes(b"\0")
    arguments = COMMANDS[name].split()
    assert cli(*arguments, write(name, "my notes\n")).error_code == "file-exists"
    assert cli(*arguments, f"g.cfg/{name}").error_code == "unwritable-file"


@pytest.mark.parametrize("name", ["g.cfg", "c.tags", "link.pcfg"])
def test_force_does_not_replace_an_input(cli, name):
    Path("link.pcfg").symlink_to("g.cfg")
    assert cli(*COMMANDS["out.pcfg"].split(), name, "--force").error_code == "output-is-input"


def test_output_of_another_kind_is_not_replaced(cli):
    assert cli(*COMMANDS["out.html"].split(), "out.html").code == 0
    assert cli(*COMMANDS["out.pcfg"].split(), "out.html").error_code == "file-exists"


def test_empty_file_is_replaced(cli, write):
    assert cli(*COMMANDS["out.pcfg"].split(), write("out.pcfg", "")).code == 0


def test_file_created_during_the_computation_is_not_replaced(write):
    output = check_output("late.pcfg", "grammar", (), force=False)
    path = write("late.pcfg", "S -> 'mine'\n")
    with pytest.raises(InputError) as raised:
        output.write_text("S -> 'A'\n", "# {}")
    assert (raised.value.code, path.read_text()) == ("file-exists", "S -> 'mine'\n")


@pytest.mark.parametrize("command", ["sheet.csv", "out.pcfg"])
def test_force_keeps_a_copy_of_a_judged_sheet(cli, command):
    satzbau.audit_sample("g.cfg", "c.tags", out="sheet.csv")
    satzbau.audit_judge("sheet.csv", ask=lambda _: "y")
    judged, arguments = Path("sheet.csv").read_bytes(), [*COMMANDS[command].split(), "sheet.csv"]
    assert cli(*arguments).error_code == "file-exists"
    assert (cli(*arguments, "--force").code, cli(*arguments, "--force").code) == (0, 0)
    assert [path.read_bytes() for path in Path().glob("sheet.backup-*")] == [judged]


@pytest.mark.parametrize(("option", "name"), [("--out", "p.conllu"), ("--dropped", "dropped.csv")])
def test_prepare_replaces_only_its_unedited_output(cli, write, option, name):
    source = write("talk.txt", "der Bär schläft jetzt\nein Bär\n")
    path, arguments = Path(name), ["prepare", source, option, name]
    assert (cli(*arguments).code, cli(*arguments).code) == (0, 0)
    original = path.read_bytes()
    assert original.startswith(b"\xef\xbb\xbf") == (option == "--dropped")
    path.write_bytes(edited := original.replace("Bär".encode(), b"Hund"))
    assert (cli(*arguments).error_code, path.read_bytes()) == ("file-exists", edited)
    assert (cli(*arguments, "--force").code, path.read_bytes()) == (0, original)


def test_prepared_corpus_of_version_1_needs_force(cli, write):
    stored = Path(__file__).parents[1] / "stored" / "corpus-1.conllu"
    out = write("p.conllu", stored.read_text(encoding="utf-8"))
    assert cli("prepare", "c.tags", "--out", out).error_code == "file-exists"
