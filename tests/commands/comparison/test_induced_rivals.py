"""Rivals that are induced from the corpus, and the selection of strings by frequency."""

import math
from itertools import permutations

import numpy as np
import pytest

import satzbau
from satzbau import Preparation

KINDS = ["flat", "regular", "one-state"]
COUNTS = {"a b c": 6, "a b": 3, "b c": 3, "a a b c": 2, "c": 1, "a b d": 1}


@pytest.fixture
def corpus(write):
    return write("c.tags", "".join(f"{string}\n" * count for string, count in COUNTS.items()))


def get_scores(result):
    return {row.name: row.strict.log_posterior for row in result.grammars}


def test_named_rivals_score_as_their_files(corpus, tmp_path):
    files = [satzbau.induce(kind, corpus, out=tmp_path / f"{kind}.pcfg").out for kind in KINDS]
    by_name = satzbau.posterior("flat", corpus, against=KINDS)
    assert len(by_name.grammars) == 3
    assert get_scores(by_name) == pytest.approx(
        get_scores(satzbau.posterior(None, corpus, against=files))
    )


def test_flat_grammar_does_not_see_held_out_strings(write):
    corpus = write("c.tags", "".join(" ".join(p) + "\n" for p in permutations("abcd")))
    (flat,) = satzbau.posterior(corpus=corpus, against="flat", folds=2).held_out.grammars
    # Each held-out string is noise: 1 of 14 pseudocounts, 1 of 4 lengths, and 4 uniform tags.
    assert flat.cross_entropy == pytest.approx(math.log(14 * 4 * 4**4) / 4, rel=0.05)


def test_control_finds_no_order_in_a_list_of_random_strings(write):
    rows = np.random.default_rng(0).choice(list("abcdefgh"), (200, 8))
    corpus = write("c.tags", "".join(" ".join(row) + "\n" for row in rows))
    assert satzbau.posterior(corpus=corpus, against="flat").outcome == "noise"


@pytest.mark.parametrize("types", [False, True])
def test_each_frequency_level_equals_posterior_with_min_count(corpus, types):
    preparation = Preparation(types=types)
    result = satzbau.curve(
        corpus=corpus, against=KINDS, frequencies=[2, 3], preparation=preparation
    )
    assert [(p.min_count, p.distinct) for p in result.by_frequency] == [(3, 3), (2, 4), (1, 6)]
    for point in result.by_frequency:
        preparation = Preparation(types=types, min_count=point.min_count)
        expected = satzbau.posterior(corpus=corpus, against=KINDS, preparation=preparation)
        scores = {name: score for name, (score,) in point.log_posteriors.items()}
        assert scores == pytest.approx(get_scores(expected))
        assert point.outcomes == [expected.outcome]
    assert list(result.tables) == list(result.plots) == ["frequency"]


def test_subsample_pays_only_for_its_own_flat_rules(write):
    lines = [" ".join(p) + "\n" for p in permutations("abcd")]
    point = satzbau.curve(
        corpus=write("c.tags", "".join(lines)), against="flat", sizes=[1]
    ).by_size[0]
    expected = get_scores(satzbau.posterior(corpus=write("one.tags", lines[0]), against="flat"))
    assert point.log_posteriors["flat"] == pytest.approx([expected["flat"]] * 3)


@pytest.mark.parametrize(
    ("options", "expected"),
    [(["--types"], 6), (["--min-count", "3"], 12), (["--types", "--min-count", "3"], 3)],
)
def test_frequency_options_select_utterances(cli, corpus, tmp_path, options, expected):
    command = "posterior", "--against", "regular", "--json", "-c"
    direct = cli(*command, corpus, *options).json
    assert direct["corpus"]["utterances"] == expected
    assert ("types:True" in direct["signature"]) == ("--types" in options)
    assert ("min_count:3" in direct["signature"]) == ("3" in options)
    assert cli("search", "*", "-c", corpus, "--json", *options).json["utterances"] == expected
    prepared = cli("prepare", corpus, "-o", tmp_path / "c.conllu", "--json", *options).json
    assert (prepared["kept"], sum(prepared["dropped"].values())) == (expected, 16 - expected)


def test_bigspa_selects_types_of_word_strings(cli, write):
    lines = "".join(f"we see dog{index}.\n" for index in range(20)) * 2
    result = cli("bigspa", "-c", write("c.txt", lines), "--types", "-l", "bigram", "--json")
    assert result.json["corpora"][0]["dropped"] == {"types": 20}


def test_types_keep_the_occurrence_at_the_lowest_age():
    tokens, types = (satzbau.load_corpus(None, Preparation(types=flag)) for flag in (False, True))
    lowest_ages = np.full(len(tokens.strings), np.inf)
    np.minimum.at(lowest_ages, tokens.string_ids, tokens.corpus.age)
    assert (types.corpus.age == lowest_ages[types.string_ids]).all()
    assert (types.frequencies == tokens.strings.counts).all()


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ("posterior --against flat --min-count 7", "empty-corpus"),
        ("curve --against flat --frequency 7", "out-of-range"),
        ("posterior -g regular --without after_a", "conflicting-options"),
        ("coverage -g regular", "file-not-found"),
    ],
)
def test_invalid_options_are_rejected(cli, corpus, arguments, code):
    assert cli(*arguments.split(), "-c", corpus).error_code == code
