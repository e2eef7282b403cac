"""Tests of the `curve` command."""

import pytest

import satzbau


def test_last_point_equals_posterior_scores(toy):
    corpus = toy.write_corpus(toy.sample_lines("vo", 8) + toy.sample_lines("neither", 392))
    curve = satzbau.curve(toy.vo, corpus, against=toy.ov)
    assert [point.utterances for point in curve.by_size] == [10, 30, 100, 400]
    for row in satzbau.posterior(toy.vo, corpus, against=toy.ov).grammars:
        assert curve.by_size[-1].log_posteriors[row.name] == [row.strict.log_posterior]
    assert None in curve.by_size[0].leaders
    assert curve.leader == "vo"
    assert curve.leads_from_utterances > 10
    assert curve.by_age == []


def test_age_curve_is_cumulative(cli, tmp_path):
    rivals = ("--against", "sov_v2", "--against", "svo")
    result = cli("curve", *rivals, "--size", 20, "--json", "--plot", tmp_path / "c.svg").json
    ages = satzbau.load_corpus().corpus.age
    for point in result["by_age"]:
        assert point["utterances"] == (ages < point["age"] + 1).sum()
    assert result["by_age"][-1]["log_posteriors"] == result["by_size"][-1]["log_posteriors"]
    assert "3;00" in (tmp_path / "c-age.svg").read_text()


@pytest.mark.parametrize(("name", "value"), [("repeats", 0), ("sizes", [10, 0]), ("seed", -1)])
def test_out_of_range_argument_raises(toy, name, value):
    corpus = toy.write_corpus(toy.sample_lines("vo", 5))
    with pytest.raises(satzbau.InputError, match=name) as error:
        satzbau.curve(corpus=corpus, against=toy.vo, **{name: value})
    assert error.value.code == "out-of-range"


def test_grammar_that_does_not_beat_noise_is_not_leader(write):
    corpus = write("c.tags", "ART NN VVFIN ART NN\nPPER VVFIN ADV NN")
    assert satzbau.posterior(corpus=corpus).winner is None
    assert satzbau.curve(corpus=corpus).leader is None
