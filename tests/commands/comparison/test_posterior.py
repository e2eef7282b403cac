"""Tests of the `posterior` command."""

import math
import shutil

import numpy as np
import pytest
from scipy.stats import pearsonr

import satzbau
from satzbau.core import grammars, pcfg


def test_bundled_sample_supports_sov_v2(cli):
    result = cli("posterior", "--grammar", "sov_v2")
    assert result.code == 0
    assert "sov_v2 *" in result.out
    assert "The corpus supports sov_v2" in result.out
    assert "Bootstrap over transcripts" in result.out
    assert "model-written" in result.err
    assert "Leo" in result.err


def test_copy_of_shipped_grammar_ties_with_original(cli, tmp_path):
    copy = shutil.copy(grammars.locate_grammar("sov_v2"), tmp_path)
    result = cli("posterior", "--grammar", copy, "--against", "sov_v2", "--json").json
    assert [(g["name"], g["named"]) for g in result["grammars"]] == [
        (copy, True),
        ("sov_v2", False),
    ]
    assert result["winner"] is None
    assert result["grammars"][1]["margin"] == {"margin": 0, "low": 0, "high": 0}
    assert "does not decide" in result["verdict"]


def test_result_is_independent_of_utterance_order(toy):
    lines = toy.sample_lines("vo", 60) + toy.sample_lines("ov", 20)
    first, second = (
        satzbau.posterior(toy.vo, toy.write_corpus(order), against=toy.ov, folds=3).to_dict()
        for order in (lines, lines[::-1])
    )
    assert first == second
    assert first["winner"] == "vo"


def test_signature_depends_on_rules_corpus_and_settings(toy, write):
    def compute_signature(count=20, **options):
        return satzbau.posterior(
            toy.vo, toy.write_corpus(toy.sample_lines("vo", count)), against=toy.ov, **options
        ).signature

    before = compute_signature()
    assert (
        len(
            {
                before,
                compute_signature(21),
                compute_signature(seed=1),
                compute_signature(restarts=1),
            }
        )
        == 4
    )
    write("vo.cfg", "# a comment\n" + toy.vo.read_text())
    assert compute_signature() == before
    write("vo.cfg", toy.vo.read_text() + "NP -> 'NE'\n")
    assert compute_signature() != before


@pytest.mark.parametrize(("name", "value"), [("restarts", -1), ("folds", 1), ("folds", 6)])
def test_out_of_range_argument_raises(toy, name, value):
    corpus = toy.write_corpus(toy.sample_lines("vo", 5))
    with pytest.raises(satzbau.InputError, match=f"{name}.*got {value}") as error:
        satzbau.posterior(corpus=corpus, against=toy.vo, **{name: value})
    assert error.value.code == "out-of-range"


def test_even_split_has_no_winner(toy):
    corpus = toy.write_corpus(toy.sample_lines("vo", 201) + toy.sample_lines("ov", 200))
    assert satzbau.posterior(toy.vo, corpus, against=toy.ov).winner is None


def test_margin_from_prior_alone_has_outcome_prior(toy, write):
    padded = write("padded.cfg", toy.vo.read_text() + "Unused -> 'NE' 'NE'\n")
    result = satzbau.posterior(
        toy.vo, toy.write_corpus(toy.sample_lines("vo", 100)), against=padded
    )
    assert result.grammars[1].margin.low > 0
    assert (result.outcome, result.winner) == ("prior", "vo")
    assert "wins on simplicity, not on fit" in result.verdict


def test_zero_coverage_grammar_has_no_subset_score_and_does_not_set_scale(toy):
    corpus = toy.write_corpus(toy.sample_lines("vo", 50))
    best, other = satzbau.posterior(toy.vo, corpus, against=toy.ov, details=True).to_dict()[
        "grammars"
    ]
    assert (other["parsed"], other["subset"]["log_posterior"]) == (0, None)
    assert (
        best["subset"]
        == satzbau.posterior(toy.vo, corpus, against=toy.vo).to_dict()["grammars"][0]["subset"]
    )


def test_unparsable_corpus_is_all_noise(toy):
    result = satzbau.posterior(
        toy.vo, toy.write_corpus(["NN NN ART"] * 9), against=toy.ov, why=True, mixture=True
    )
    assert result.winner is None
    assert "No grammar beats noise" in repr(result)
    assert result.mixture.noise_share == 1


def test_permutation_test_rejects_shuffles_with_positive_noise_margin(toy):
    strings = pcfg.Strings.from_sequences(line.split() for line in toy.sample_lines("vo", 6000))
    corpus = toy.write_corpus(map(" ".join, strings.shuffle_tokens(np.random.default_rng(0))))
    result = satzbau.posterior(toy.vo, corpus, against=toy.ov)
    assert result.over_noise.low > 0
    assert "No grammar beats noise" in result.verdict


@pytest.fixture(scope="module")
def trained():
    return satzbau.posterior().trained


def sample_grammar_lines(grammar, count, shuffled_share=0.0):
    rng = np.random.default_rng(1)
    strings = pcfg.sample_strings(
        grammar, pcfg.get_rule_probabilities(grammar), count, rng, max_length=40
    )
    shuffled_count = round(shuffled_share * count)
    return [
        " ".join(s)
        for s in [
            *list(strings.shuffle_tokens(rng))[:shuffled_count],
            *list(strings)[shuffled_count:],
        ]
    ]


@pytest.mark.parametrize("source", grammars.SHIPPED_GRAMMARS)
def test_source_grammar_is_recovered_from_mostly_shuffled_corpus(source, trained, toy):
    corpus = toy.write_corpus(sample_grammar_lines(trained[source], 2000, 0.6))
    assert satzbau.posterior(corpus=corpus, against=list(trained.values())).winner == source


def test_fully_shuffled_corpus_has_no_winner(trained, toy):
    assert (
        satzbau.posterior(
            corpus=toy.write_corpus(sample_grammar_lines(trained["sov_v2"], 2000, 1))
        ).winner
        is None
    )


def test_bootstrap_interval_has_nominal_coverage(toy):
    pair, margins = [satzbau.load_grammar(path) for path in (toy.vo, toy.ov)], []
    for seed in range(100):
        vo_count = np.random.default_rng(seed).binomial(300, 0.75)
        corpus = toy.write_corpus(
            toy.sample_lines("vo", vo_count, seed) + toy.sample_lines("ov", 300 - vo_count, seed)
        )
        margins.append(satzbau.posterior(corpus=corpus, against=pair).grammars[1].margin)
    mean = np.mean([margin.margin for margin in margins])
    assert 90 <= sum(margin.low <= mean <= margin.high for margin in margins) <= 99


def test_mixture_recovers_shares_of_trained_grammars(trained, toy):
    pair = [trained["sov_v2"], trained["svo"]]
    corpus = toy.write_corpus(
        sample_grammar_lines(pair[0], 1400) + sample_grammar_lines(pair[1], 600)
    )
    shares = satzbau.posterior(corpus=corpus, against=pair, mixture=True).mixture.shares
    assert shares == pytest.approx({"sov_v2": 0.7, "svo": 0.3}, abs=0.03)


def test_mixture_fits_probabilities_and_gives_absent_source_zero_share(toy, write):
    absent = write("absent.cfg", "S -> 'VVFIN' 'PPER'")
    corpus = toy.write_corpus(
        toy.sample_lines("vo", 600) + toy.sample_lines("ov", 300) + ["NE NE NE"] * 100
    )
    result = satzbau.posterior(
        corpus=corpus, against=[toy.vo, toy.ov, absent], mixture=True
    ).mixture
    assert result.shares == pytest.approx({"vo": 0.6, "ov": 0.3, "absent": 0}, abs=0.005)
    assert result.parsed_alone == {"vo": 0.6, "ov": 0.3, "absent": 0}


def test_details_match_closed_form_values(toy, write):
    ambiguous = write(
        "two.cfg", "S -> A | B | 'PPER' 'VVFIN' 'PPER'\nA -> 'PPER' 'VVFIN'\nB -> 'PPER' 'VVFIN'"
    )
    corpus = toy.write_corpus(["PPER VVFIN"] * 3 + ["PPER VVFIN PPER", "ART NN PPER VVFIN"])
    details = satzbau.posterior(ambiguous, corpus, against=[toy.vo, toy.ov], details=True).details
    (row,) = (row for row in details.grammars if row.name == "two")
    assert row.mean_log_likelihood == pytest.approx((3 * math.log(0.75) + math.log(0.25)) / 4)
    assert (row.mean_length, row.mean_parses) == pytest.approx((2.25, 1.75))
    assert row.length_with_log_parses == pytest.approx(-1)
    means = zip(
        *((row.mean_log_likelihood, row.mean_length) for row in details.grammars), strict=True
    )
    assert (details.correlations[0].r, details.correlations[0].p) == pytest.approx(
        tuple(pearsonr(*means))
    )
    assert details.steps[0].ranking[-1] == "ov"


def test_attribution_ranks_rule_missing_from_rival_first(toy):
    corpus = toy.write_corpus(
        toy.sample_lines("vo", 80) + toy.sample_lines("neither", 200) + ["PPER VVFIN PPER"] * 50
    )
    (attribution,) = satzbau.posterior(toy.vo, corpus, against=toy.ov, why=True).why
    assert (attribution.constructions[0].rule, attribution.constructions[0].utterances) == (
        "S -> NP 'VVFIN' NP",
        130,
    )
    assert (attribution.utterances[0].example, attribution.utterances[0].rival_parses) == (
        "PPER VVFIN PPER",
        False,
    )


def test_held_out_cross_entropy_approximates_source_entropy(toy):
    corpus = toy.write_corpus(toy.sample_lines("vo", 3000))
    result = satzbau.posterior(toy.vo, corpus, against=toy.ov, folds=4).held_out
    assert result.grammars[0].cross_entropy == pytest.approx(2 * math.log(3) / 5, rel=0.02)
    assert (
        result.grammars[0].cross_entropy
        < result.baselines[1].cross_entropy
        < result.baselines[0].cross_entropy
    )


def test_restarts_improve_on_symmetric_start(toy, write):
    classes = write("classes.cfg", "S -> A A | B B\nA -> 'x' | 'y'\nB -> 'x' | 'y'")
    result = satzbau.posterior(
        classes, toy.write_corpus(["x x", "y y"] * 50), against=classes, restarts=3
    )
    default_score, *restart_scores = result.restarts.log_posteriors["classes"]
    assert result.grammars[0].strict.log_posterior == max(restart_scores) > default_score + 50


@pytest.mark.parametrize("suffix", ["svg", "pdf", "png"])
def test_tables_and_plots_export_in_each_format(cli, toy, tmp_path, suffix):
    command = [
        "posterior",
        "-g",
        toy.vo,
        "--against",
        toy.ov,
        "-c",
        toy.write_corpus(toy.sample_lines("vo", 9)),
    ]
    assert cli(*command, "--format", "csv").out.splitlines()[1].startswith('"vo",5,1.0,1.0,')
    assert r"\toprule" in cli(*command, "--format", "latex", "--plot", tmp_path / f"p.{suffix}").out
    magic = {"svg": b"<?xml", "pdf": b"%PDF", "png": b"\x89PNG"}[suffix]
    assert (tmp_path / f"p-coverage.{suffix}").read_bytes().startswith(magic)


def test_verdict_names_large_grammar_that_beats_noise(toy, write):
    large = write("large.cfg", toy.vo.read_text() + f"Unused -> {' '.join(['NP'] * 300)}")
    result = satzbau.posterior(large, toy.write_corpus(toy.sample_lines("vo", 40)), against=toy.ov)
    assert (result.grammars[0].name, result.winner) == ("ov", None)
    assert "large beats noise, but not by enough to pay for its size" in result.verdict
