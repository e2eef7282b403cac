"""Tests of the `diff` command."""

import subprocess

import pytest

import satzbau

OLD = "S -> 'a' X+ | 'c'\nX -> 'b'\n"
NEW = "S -> 'd' X+ | 'a' X+\nX -> 'b' | X X\n"


@pytest.fixture
def corpus(write):
    return write("c.tags", "a b\n" * 4 + "a b b\n" + "c\n" * 2 + "d b\n" * 3 + "d b b\nb\n")


def test_diff_reports_rules_coverage_and_ambiguity(write, cli, corpus):
    result = cli("diff", write("old.cfg", OLD), write("new.cfg", NEW), "-c", corpus, "--json").json
    assert result["rules_added"] == ["S -> 'd' X+", "X -> X X"]
    assert result["rules_removed"] == ["S -> 'c'"]
    assert (result["gained"], result["gained_distinct"], result["lost"]) == (4, 2, 2)
    assert result["gained_examples"][0] == {"utterances": 3, "example": "d b"}
    assert [result[version]["ambiguity"]["ambiguous"] for version in ("old", "new")] == [0, 2]


def test_scores_equal_posterior_scores(write, corpus):
    old, new = write("old.cfg", OLD), write("new.cfg", NEW)
    diff = satzbau.diff(old, new, corpus)
    rows = {row.name: row for row in satzbau.posterior(new, corpus, against=[old], jobs=1).grammars}
    for version in (diff.old, diff.new):
        assert (version.strict, version.subset) == (
            rows[version.name].strict,
            rows[version.name].subset,
        )


def test_diff_ignores_quoting_and_reports_start_symbol(write, corpus):
    old = write("old.cfg", "S -> 'a' T\nT -> 'b'")
    diff = satzbau.diff(old, write("new.cfg", "%terminals a b\n%start T\nS -> a T\nT -> b"), corpus)
    assert (diff.rules_added, diff.rules_removed, diff.start) == ([], [], ("S", "T"))
    assert (diff.gained, diff.lost) == (1, 4)


@pytest.fixture
def repository(write, tmp_path, monkeypatch):
    def run_git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        subprocess.run(
            ["git", *identity, *arguments], cwd=tmp_path, check=True, capture_output=True
        )

    run_git("init")
    write("rules/my.cfg", '%include "stts.cfg"\n%include "parts/x.cfg"\n%start S\n' + "S -> X 'b'")
    for tag in "ad":
        write("rules/parts/x.cfg", f"X -> '{tag}'")
        run_git("add", "rules")
        run_git("commit", "--no-gpg-sign", "-m", tag)
    write("rules/parts/x.cfg", "X -> 'a' | 'd'")
    monkeypatch.chdir(tmp_path / "rules")


@pytest.mark.parametrize(
    ("old", "new", "gained", "lost"),
    [
        ("HEAD~1:my.cfg", "my.cfg", 3, 0),
        ("HEAD:rules/my.cfg", "my.cfg", 4, 0),
        ("HEAD~1:./my.cfg", "HEAD:../rules/my.cfg", 3, 4),
    ],
)
def test_includes_load_from_same_revision(repository, corpus, old, new, gained, lost):
    diff = satzbau.diff(old, new, corpus)
    assert (diff.old.name, diff.gained, diff.lost) == (old, gained, lost)


@pytest.mark.parametrize(
    ("old", "code", "value"),
    [("HEAD~5:my.cfg", "unknown-revision", "HEAD~5"), ("HEAD:no.cfg", "file-not-found", "no.cfg")],
)
def test_missing_revision_or_file_exits_2(repository, cli, corpus, old, code, value):
    result = cli("diff", old, "my.cfg", "-c", corpus)
    assert (result.code, result.error_code) == (2, code)
    assert value in result.error.cause
