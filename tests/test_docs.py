"""Run the examples in the documentation, compare their output, and check the links.

The code blocks of a page are processed in order, by their info string, in a directory that holds
only English.zip, a model-written stand-in for a CHILDES download:

- `text title=NAME` is written to the file NAME.
- `python` is executed. The blocks of a page share their variables.
- `sh` holds `satzbau` commands, which are run. Each must exit with 0, or with N if it ends in
  the comment `# exits N`.
- `console` holds commands that need a download, a terminal or other data. They are not run,
  except that `cli.py ARGUMENTS` is run if an output block follows.
- `text output` is compared with the output of the preceding block. A line with only `…` separates
  excerpts. Each excerpt must match consecutive whole lines, and the excerpts must occur in order.
"""

import re
import shlex
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

import pytest

from satzbau.cli.main import COMMANDS

ROOT = Path(__file__).parents[1]
MANUAL_PAGES = sorted((ROOT / "docs").glob("*.md"))
PAGES = [*sorted(ROOT.glob("*.md")), *MANUAL_PAGES, ROOT / "corpora/sample/README.md"]
CODE_BLOCK = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
CONSOLE_COMMAND = re.compile(r"(satzbau|py|python3?|pip|pre-commit|\.ci/run|\.venv\S+)( |$)")
ELLIPSIS = "…"
for_each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


class CodeBlock(NamedTuple):
    info: str
    body: str
    location: str


def read_code_blocks(page):
    text = page.read_text(encoding="utf-8")
    return [
        CodeBlock(*match.groups(), f"{page.name}:{text.count('\n', 0, match.start()) + 1}")
        for match in CODE_BLOCK.finditer(text)
    ]


def read_prose(page):
    return CODE_BLOCK.sub("", page.read_text(encoding="utf-8"))


def read_anchors(page):
    headings = re.findall(r"^#+ (.*)", read_prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def split_commands(block):
    return block.body.replace("\\\n", "").splitlines()


def find_missing_excerpt(shown_output, actual_output):
    """Return the first excerpt of `shown_output` that does not occur in order, or None."""
    remaining = "".join(f"\n{line.rstrip()}" for line in actual_output.splitlines()) + "\n"
    for excerpt in re.split(f"^{ELLIPSIS}$", shown_output, flags=re.MULTILINE):
        if excerpt := excerpt.strip("\n"):
            index = remaining.find(f"\n{excerpt}\n")
            if index < 0:
                return excerpt
            remaining = remaining[index + 1 + len(excerpt) :]
    return None


def run_command(cli, command, location):
    """Run a `satzbau` command line, check its exit code, and return stderr followed by stdout."""
    program, *arguments = shlex.split(command, comments=True)
    assert program == "satzbau", f"{location}: not a satzbau command: {command}"
    exit_comment = re.search(r"# exits (\d+)$", command)
    expected_code = int(exit_comment[1]) if exit_comment else 0
    result = cli(*arguments)
    assert result.code == expected_code, f"{location}: {command}\n{result.err}"
    return result.err + result.out


@for_each_page
def test_examples_run_and_print_the_shown_output(page, cli, write, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    with ZipFile("English.zip", "w") as archive:
        archive.write(ROOT / "tests/data/english.cha", "English/020400.cha")
    variables, mismatches = {}, []
    blocks = read_code_blocks(page)
    for block, next_block in zip(blocks, [*blocks, None][1:], strict=True):
        has_output = next_block is not None and next_block.info == "text output"
        output = ""
        if block.info.startswith("text title="):
            write(block.info.removeprefix("text title="), block.body)
        elif block.info == "python":
            imports = re.findall(r"^(?:from|import) (\S+)", block.body, re.MULTILINE)
            assert set(imports) <= {"satzbau", "nltk", "pandas"}, block.location
            capsys.readouterr()
            exec(block.body, variables)
            output = capsys.readouterr().out
        elif block.info == "sh":
            output = "".join(run_command(cli, c, block.location) for c in split_commands(block))
        elif block.info == "console" and has_output:
            output = run_command(cli, "satzbau" + block.body.partition("cli.py")[2], block.location)
        if has_output and (excerpt := find_missing_excerpt(next_block.body, output)):
            mismatches.append(
                f"{next_block.location}: the output lacks these lines:\n{excerpt}\n\n"
                f"Actual output:\n```text output\n{output}```"
            )
    if mismatches:
        pytest.fail("\n\n".join(mismatches), pytrace=False)


@for_each_page
def test_console_blocks_contain_no_unchecked_output(page):
    for block in read_code_blocks(page):
        if block.info == "console":
            for line in split_commands(block):
                assert CONSOLE_COMMAND.match(line), f"{block.location}: not a command: {line}"


@pytest.mark.parametrize(
    ("shown_output", "expected_excerpt"),
    [
        ("a 1\nb 2\n", None),
        ("b 2\nc 3\n", None),
        ("a 1\n…\nc 3\n", None),
        ("…\na 1\n…\nb 2\n…\n", None),
        ("a 2\n", "a 2"),
        ("a\n", "a"),
        ("a 1\nc 3\n", "a 1\nc 3"),
        ("c 3\n…\na 1\n", "a 1"),
        ("a 1\n…\na 1\n", "a 1"),
    ],
)
def test_excerpts_must_match_whole_lines_in_order(shown_output, expected_excerpt):
    assert find_missing_excerpt(shown_output, "a 1\nb 2  \nc 3\n") == expected_excerpt


@for_each_page
def test_relative_links_and_anchors_resolve(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read_prose(page)):
        path = page.parent / target if target else page
        assert path.exists(), f"{page.name}: no such file: {target}"
        if anchor:
            assert read_anchors(path).count(anchor) == 1, f"{page.name}: {target}#{anchor}"


def test_readme_links_to_every_page():
    readme = read_prose(ROOT / "README.md")
    assert not [page.name for page in MANUAL_PAGES if f"(docs/{page.name})" not in readme]


def test_command_reference_lists_every_command():
    reference = read_prose(ROOT / "docs/commands.md")
    assert not [name for name in COMMANDS if f"`{name}" not in reference]
