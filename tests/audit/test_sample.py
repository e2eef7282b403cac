"""Tests of `audit sample`."""

from collections import Counter
from itertools import product

import pytest

import satzbau
from satzbau import InputError
from satzbau.audit.sheet import Sheet


@pytest.fixture
def inputs(write):
    """Return a grammar and a corpus of 64 distinct strings; the 16 with prefix `a a` parse."""
    lines = [" ".join(tags) for tags in product("ab", repeat=6)]
    grammar = write("g.cfg", "S -> 'a' 'a' ('a' | 'b')+")
    return grammar, write("c.tags", "\n".join(lines + lines[:1] * 100))


def read_items(path):
    return [row.item for row in Sheet(path).rows]


def test_strata_are_shuffled_and_hidden(inputs, tmp_path, spreadsheet):
    out = satzbau.audit_sample(*inputs, out=tmp_path / "s.csv", size=15).out
    sampled = read_items(out)
    assert len({item.tags for item in sampled}) == 30
    assert [item.parsed for item in sampled] == [item.tags[:2] == ("a", "a") for item in sampled]
    assert sum(item.parsed for item in sampled) == 15
    assert sampled[0].population[:5] == ("g", "c.tags", 164, 16, 48)
    keys = [cells[-1] for cells in spreadsheet.load(out)[1:]]
    by_key = [item for _, item in sorted(zip(keys, sampled, strict=True))]
    for order in (sampled, by_key):
        assert 3 < sum(item.parsed for item in order[:15]) < 12


def test_sampling_is_seeded_and_uniform_over_distinct_strings(inputs, tmp_path):
    loaded = satzbau.load_grammar(inputs[0]), satzbau.load_corpus(inputs[1])
    sheets = [
        satzbau.audit_sample(*loaded, out=tmp_path / f"{index}.csv", size=4, seed=index % 60).out
        for index in range(61)
    ]
    assert sheets[0].read_bytes() == sheets[60].read_bytes() != sheets[1].read_bytes()
    sampled = Counter(item.tags for sheet in sheets for item in read_items(sheet) if item.parsed)
    assert len(sampled) == 16
    assert max(sampled.values()) < 28  # 15 are expected, also of the string with 101 utterances


def test_small_stratum_is_included_completely(inputs, tmp_path):
    result = satzbau.audit_sample(*inputs, out=tmp_path / "s.csv", size=20)
    assert (result.sampled_parsed, result.sampled_unparsed, len(read_items(result.out))) == (
        16,
        20,
        36,
    )
    assert "only 16 parsed strings" in result.notes[0]


def test_fingerprint_depends_on_strata_only(inputs, write, tmp_path):
    different_grammar = write("other/g.cfg", "S -> 'a' 'b' ('a' | 'b')+")
    equivalent_grammar = write("h.cfg", "S -> 'a' 'a' | S 'a' | S 'b'")
    first, second, third = (
        satzbau.audit_sample(grammar, inputs[1], out=tmp_path / f"{index}.csv").population
        for index, grammar in enumerate((inputs[0], different_grammar, equivalent_grammar))
    )
    assert first[:5] == second[:5]
    assert first.fingerprint == third.fingerprint != second.fingerprint


def test_existing_sheet_is_not_overwritten(inputs, write, cli):
    sheet = write("s.csv", "existing answers")
    run = cli("audit", "sample", "-g", inputs[0], "-c", inputs[1], "--out", sheet)
    assert (run.code, sheet.read_text()) == (2, "existing answers")
    assert run.error_code == "file-exists"


@pytest.mark.parametrize(
    ("option", "code"),
    [
        ({"size": 0}, "out-of-range"),
        ({"seed": -1}, "out-of-range"),
        ({"separator": "|"}, "invalid-choice"),
        ({"out": "s.ods"}, "unsupported-format"),
    ],
)
def test_invalid_option_is_rejected(inputs, tmp_path, option, code):
    with pytest.raises(InputError, check=lambda error: error.code == code):
        satzbau.audit_sample(*inputs, **{"out": tmp_path / "s.csv"} | option)


def test_bare_tag_audit_works_without_grammar_and_corpus_files(inputs, tmp_path):
    sheet = satzbau.audit_sample(*inputs, out=tmp_path / "s.csv", separator="semicolon").out
    for path in inputs:
        path.unlink()
    judged = satzbau.audit_judge(sheet, ask=lambda prompt: "yn"[prompt.gloss.endswith("b")])
    assert (judged.given, judged.unanswered) == (64, 0)
    report = satzbau.audit_report(sheet)
    assert report.estimate[:3] == (32, 32, 32)
    assert (len(report.missed), len(report.accepted), report.blame) == (24, 8, {})


def test_row_shows_utterance_of_its_string(write, tmp_path, spreadsheet):
    corpus = write("c.txt", "ach , die Kuh schläft .\n")
    grammar = write("g.cfg", "S -> 'ART' 'NN' 'VVFIN'")
    result = satzbau.audit_sample(grammar, corpus, out=tmp_path / "s.csv")
    assert result.out.read_bytes().startswith(b'\xef\xbb\xbf"row","utterance",')
    assert spreadsheet.load(result.out)[1][:-1] == [
        *("1", "die Kuh schläft .", "die/ART Kuh/NN schläft/VVFIN", "ART NN VVFIN"),
        *("", "", "", "", "ach , die Kuh schläft ."),
    ]
    assert "no unparsed strings" in result.notes[-1]
