"""Test both engines against enumeration and lark on small random grammars."""

import math
from functools import cache
from itertools import pairwise

import lark
import numpy as np
import pytest

from satzbau.core import pcfg
from tests.pcfg import oracles

STRINGS = oracles.SHORT_STRINGS
SEEDS = range(60)


@cache
def build_case(seed):
    grammar = oracles.sample_grammar(seed)
    weights = oracles.sample_weights(grammar, seed)
    return grammar, weights, [oracles.enumerate_derivations(grammar, string) for string in STRINGS]


@cache
def compute_expected(seed):
    grammar, weights, _ = build_case(seed)
    return (
        [oracles.compute_weight(grammar, weights, string) for string in STRINGS],
        [oracles.compute_weight(grammar, weights, string, max) for string in STRINGS],
        [oracles.compute_expected_counts(grammar, weights, string) for string in STRINGS],
    )


def parse_all(grammar):
    return pcfg.parse(grammar, pcfg.Strings.from_sequences(STRINGS))


def test_seeds_cover_cycles_empty_strings_and_ambiguity():
    cases = [build_case(seed) for seed in SEEDS]
    assert sum(None in enumerated for *_, enumerated in cases) >= 10
    assert sum(enumerated[0] != [] for *_, enumerated in cases) >= 10
    assert sum(any(len(trees or ()) > 3 for trees in enumerated) for *_, enumerated in cases) >= 10


@pytest.mark.parametrize("seed", SEEDS)
def test_inside_outside_matches_oracle(seed, any_engine):
    grammar, weights, _ = build_case(seed)
    probabilities, _, counts = compute_expected(seed)
    forest = parse_all(grammar)
    inside = forest.compute_inside(weights)
    assert np.exp(inside.log_probabilities) == pytest.approx(probabilities, rel=1e-10, abs=0)
    string_weights = np.random.default_rng(seed).uniform(-1, 3, len(STRINGS))
    assert inside.compute_expected_counts(string_weights) == pytest.approx(
        string_weights @ counts, rel=1e-8
    )
    assert forest.used_rules.tolist() == np.any(counts, axis=0).tolist()
    last_rule = np.arange(len(weights)) == len(weights) - 1
    assert forest.find_strings_using(last_rule).tolist() == [count[-1] > 0 for count in counts]


@pytest.mark.parametrize("seed", SEEDS)
def test_parse_counts_and_best_trees_match_enumeration(seed, any_engine):
    grammar, weights, enumerated = build_case(seed)
    forest = parse_all(grammar)
    assert forest.count_parses() == [math.inf if d is None else len(d) for d in enumerated]
    rows = zip(
        STRINGS,
        enumerated,
        compute_expected(seed)[1],
        forest.find_best_trees(weights, 4),
        strict=True,
    )
    for string, derivations, best, trees in rows:
        actual = [math.exp(tree.log_probability) for tree in trees]
        assert actual[:1] == pytest.approx([best] if best else [])
        assert len({tree.rules for tree in trees}) == len(trees)
        assert all(tuple(tree.terminals) == string for tree in trees)
        if derivations is None:
            assert len(trees) == 4
        else:
            assert {tree.rules for tree in trees} <= set(derivations)
            ranked = sorted((weights[list(rules)].prod() for rules in derivations), reverse=True)
            assert actual == pytest.approx(ranked[:4])


@pytest.mark.parametrize("seed", SEEDS)
def test_recognise_matches_lark(seed):
    grammar = oracles.sample_grammar(seed)
    alternatives = {}
    for rule in grammar.rules:
        items = (f'"{item.name}"' if item.terminal else item.name.lower() for item in rule.rhs)
        alternatives.setdefault(rule.lhs.lower(), []).append(" ".join(items))
    text = "\n".join(f"{lhs}: {' | '.join(bodies)}" for lhs, bodies in alternatives.items())
    earley = lark.Lark(text, start="s", ambiguity="forest")

    def is_accepted(string):
        try:
            earley.parse("".join(string))
        except lark.UnexpectedInput:
            return False
        return True

    assert pcfg.recognise(grammar, pcfg.Strings.from_sequences(STRINGS)).tolist() == list(
        map(is_accepted, STRINGS)
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_find_phrases_returns_all_derivable_spans(seed):
    grammar, string = oracles.sample_grammar(seed), "bbabb"
    phrases = zip(
        *pcfg.find_phrases(grammar, pcfg.Strings.from_sequences(["b", string])), strict=True
    )
    spans = {(grammar.nonterminals[n], start, stop) for s, start, stop, n in phrases if s == 1}
    expected = {item for item in oracles.build_hypergraph(grammar, string) if item[1] < item[2]}
    assert spans == (expected if "a" in grammar.terminals else set())


@pytest.mark.parametrize("seed", SEEDS[:24])
def test_log_likelihood_and_elbo_never_decrease(seed):
    rng = np.random.default_rng(seed)
    strings = pcfg.Strings.from_sequences(STRINGS[i] for i in rng.integers(1, len(STRINGS), 40))
    forest = pcfg.parse(oracles.sample_grammar(seed), strings.deduplicate()[0])
    fit = pcfg.train(forest, 15)
    elbo_trace = (
        pcfg.StrictModel([forest], 15).maximise_elbo([fit.expected_counts], "warm").elbo_trace
    )
    for trace in (fit.log_likelihoods, elbo_trace):
        assert all(after >= before - 1e-9 * abs(before) for before, after in pairwise(trace))
    assert np.bincount(pcfg.get_lhs_ids(forest.grammar), fit.probabilities) == pytest.approx(1)


@pytest.mark.parametrize("seed", SEEDS[:12])
def test_inside_is_independent_of_shard_and_edge_limits(seed, monkeypatch):
    grammar, weights, _ = build_case(seed)
    monkeypatch.setattr("satzbau.core.pcfg.recognition._MAX_CHART_WORDS", 300)
    monkeypatch.setattr("satzbau.core.pcfg.recognition._MIN_LONG_ROW_SLOTS", 6)
    monkeypatch.setattr("satzbau.core.pcfg.recognition._MAX_DIRECT_WIDTH", 1)
    monkeypatch.setattr("satzbau.core.pcfg.forest._MAX_EDGES", 60)
    monkeypatch.setattr("satzbau.core.pcfg.forest._MAX_EDGES_PER_TOKEN", 0)
    forest = pcfg.parse(grammar, pcfg.Strings.from_sequences(STRINGS * 9))
    actual = np.exp(forest.compute_inside(weights).log_probabilities)
    assert actual == pytest.approx(compute_expected(seed)[0] * 9, rel=1e-10, abs=0)
