"""Tests of the output path of `report`."""

import pytest

import satzbau


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("toy.tags", "output-is-input"),
        ("final.cfg", "output-is-input"),
        ("link.html", "output-is-input"),
        ("sheet.csv", "output-is-input"),
        ("report.pdf", "invalid-argument"),
        ("directory.html", "unwritable-file"),
        ("toy.tags/report.html", "unwritable-file"),
    ],
)
def test_invalid_output_raises_before_computation(toy, write, tmp_path, name, code):
    (tmp_path / "directory.html").mkdir()
    (tmp_path / "link.html").symlink_to(toy["corpus"])
    sheet, steps = write("sheet.csv", "judgements"), []
    before = {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()}
    with pytest.raises(satzbau.InputError) as error:
        satzbau.report(**toy, out=tmp_path / name, audit=sheet, progress=lambda *s: steps.append(s))
    assert error.value.code == code
    assert not steps
    assert {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()} == before


def test_failed_run_keeps_existing_report(cli, write, tmp_path):
    out = write("report.html", "old")
    result = cli("report", "--out", out, "--corpus", tmp_path / "missing.tags")
    assert (result.code, out.read_text()) == (2, "old")
    assert "missing.tags" in result.err
    assert list(tmp_path.iterdir()) == [out]


def test_report_in_corpus_directory_can_be_overwritten(cli, write):
    out = write("corpus/report.html", "")
    write("corpus/one.tags", "a")
    grammar = write("g.cfg", "S -> 'a'")
    result = cli("report", "--out", out, "--corpus", out.parent, "--against", grammar, "--json")
    assert (result.code, result.json["out"]) == (0, str(out))
    assert set(result.json) == {
        "out",
        "outcome",
        "winner",
        "verdict",
        "caveats",
        "signature",
        "notes",
    }
    assert result.json["verdict"] in out.read_text(encoding="utf-8")
