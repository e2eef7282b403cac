"""Tests of the `export` command."""

import math

import lark
import nltk
import pytest

import satzbau
from satzbau.core import pcfg

GRAMMAR = "%include stts\nS -> NP VVFIN ($, NP)*\nNP -> ADJA* NN | NP NP\n"
CORPUS = ["NN VVFIN", "ADJA ADJA NN VVFIN $, NN", "NN NN NN VVFIN", "NN VVFIN $, NN $, ADJA NN"]


def test_nltk_export_preserves_trained_probabilities(cli, write):
    path, corpus = write("g.cfg", GRAMMAR), write("c.tags", "\n".join(CORPUS))
    result = cli("export", "--grammar", path, "--to", "nltk", "--train", corpus)
    parser = nltk.InsideChartParser(nltk.PCFG.fromstring(result.out))
    nltk_values = [math.log(sum(tree.prob() for tree in parser.parse(s.split()))) for s in CORPUS]
    trained = satzbau.train(path, corpus).grammar
    forest = pcfg.parse(trained, pcfg.Strings.from_sequences(map(str.split, CORPUS)))
    expected = forest.compute_inside(pcfg.get_rule_probabilities(trained)).log_probabilities
    assert nltk_values == pytest.approx(expected.tolist(), rel=1e-12)


def test_lark_export_is_readable(cli, write):
    path = write("g.cfg", GRAMMAR)
    out = path.with_suffix(".lark")
    assert cli("export", "-g", path, "--to", "lark", "--out", out).code == 0
    assert lark.Lark(out.read_text(encoding="utf-8")).parse(CORPUS[1]).data == "s"
    assert satzbau.check(out, write("s", "\n".join([*CORPUS, "* NN"]))).passed == 5


def test_export_does_not_overwrite_inputs(cli, write):
    core, corpus = write("core.cfg", GRAMMAR), write("c.tags", CORPUS[0])
    path = write("g.cfg", "%include core")
    for out in (path, core, corpus):
        before = out.read_bytes()
        assert cli("export", "-g", path, "--to", "nltk", "--train", corpus, "-o", out).code == 2
        assert out.read_bytes() == before


def test_unknown_format_raises_invalid_choice(write):
    with pytest.raises(satzbau.InputError) as raised:
        satzbau.export(write("g.cfg", GRAMMAR), "yacc")
    assert raised.value.code == "invalid-choice"
    assert "yacc" in raised.value.cause


def test_training_without_parses_adds_one_note(write):
    result = satzbau.export(write("g.cfg", "S -> 'a' 'a' | 'a' 'b'"), train=write("c.tags", "b a"))
    assert sum("parses nothing" in note for note in result.notes) == 1
    assert result.text.count("[0.5]") == 2
