"""Test `Forest` and `Strings` on cases with closed-form results."""

import math
from collections import Counter

import numpy as np
import pytest

from satzbau.core import InputError, pcfg
from satzbau.core.grammars import compile_text


def parse(text, *strings):
    grammar = compile_text(text)
    forest = pcfg.parse(grammar, pcfg.Strings.from_sequences(strings))
    return forest, pcfg.get_rule_probabilities(grammar)


def compute_catalan(n):
    return math.comb(2 * n, n) // (n + 1)


def test_count_parses_is_exact_beyond_64_bits(any_engine):
    forest, weights = parse("S -> S S [0.4] | 'a' [0.6]", "a" * 70, "a" * 5)
    assert forest.count_parses() == [compute_catalan(69), 14]
    inside = forest.compute_inside(weights)
    expected = math.log(compute_catalan(69)) + 69 * math.log(0.4) + 70 * math.log(0.6)
    assert inside.log_probabilities[0] == pytest.approx(expected, rel=1e-12)
    assert inside.compute_expected_counts(np.array([1, 0])) == pytest.approx([69, 70])


def test_long_string_causes_no_underflow_or_stack_overflow(any_engine):
    text = "S -> A [1]\nA -> B [1]\nB -> 'a' S [0.001] | 'b' [0.999]"
    forest, weights = parse(text, "a" * 399 + "b")
    expected = 399 * math.log(0.001) + math.log(0.999)
    assert forest.compute_inside(weights).log_probabilities[0] == pytest.approx(expected)
    ((tree,),) = forest.find_best_trees(weights)
    assert tree.log_probability == pytest.approx(expected)
    assert tree.to_brackets().count("(") == 1200


def test_inside_sums_unary_cycle_to_one(any_engine):
    forest, weights = parse("S -> S [0.5] | 'x' [0.5]", "x")
    assert forest.compute_inside(weights).log_probabilities[0] == pytest.approx(0, abs=1e-14)
    assert forest.count_parses() == [math.inf]
    assert list(map(str, forest.find_best_trees(weights, 2)[0])) == ["(S x)", "(S (S x))"]


def test_count_parses_ignores_unused_cycle(any_engine):
    forest, _ = parse("S -> 'x' | A 'y'\nA -> A | 'x'", "x", "xy", "y")
    assert forest.count_parses() == [1, math.inf, 0]


@pytest.mark.parametrize("text", ["S -> S [1] | 'x' [0]", "S -> 'x' [0] | 'y' [1]"])
def test_find_best_trees_returns_zero_probability_parse(text, any_engine):
    forest, weights = parse(text, "x")
    inside = forest.compute_inside(weights)
    assert inside.log_probabilities[0] == -math.inf
    assert not inside.compute_expected_counts(np.ones(1)).any()
    assert str(forest.find_best_trees(weights)[0][0]) == "(S x)"


def test_inside_rejects_divergent_cycle(any_engine):
    forest, _ = parse("S -> S | 'x'", "x")
    with pytest.raises(InputError) as error:
        forest.compute_inside(np.array([1.0, 0.005]))
    assert error.value.code == "divergent-cycle"


def test_to_brackets_omits_helper_nonterminals():
    forest, weights = parse("S -> 'a' B* '('\nB -> 'b'", "abb(")
    ((tree,),) = forest.find_best_trees(weights)
    assert tree.to_brackets() == "(S a (B b) (B b) -LRB-)"
    assert tree.to_brackets("wxyz") == "(S (a w) (B (b x)) (B (b y)) (-LRB- z))"


def test_train_separates_terminals_of_one_class(any_engine):
    words = [f"w{i}" for i in range(3000)]
    forest, _ = parse("S -> N N\nN -> " + " | ".join(map(repr, words)), ["w7", "w2999"], ["w7"] * 2)
    probabilities = pcfg.train(forest, 1).probabilities
    assert {i: p for i, p in enumerate(probabilities) if p} == {0: 1, 8: 0.75, 3000: 0.25}


def test_parse_accepts_empty_corpus_and_unknown_terminals():
    assert parse("S -> 'a'")[0].count_parses() == []
    assert parse("S -> 'a' | X", "b", "a", "", "ab")[0].count_parses() == [0, 1, 0, 0]


def test_parse_rejects_string_above_max_length():
    with pytest.raises(InputError, match="501") as error:
        parse("S -> 'a'", "a" * 501)
    assert error.value.code == "limit-exceeded"
    assert parse("S -> 'a'", "a" * 500)[0].count_parses() == [0]


def test_deduplicate_is_exact_and_order_independent():
    rng = np.random.default_rng(0)
    stem = [str(code) for code in range(40)]
    strings = [(*stem[: rng.integers(38, 41)], *rng.choice(stem[:3], 2)) for _ in range(500)]
    strings += [(first, *stem) for first in "01"]
    distinct, distinct_ids = pcfg.Strings.from_sequences(strings).deduplicate()
    assert dict(zip(map(tuple, distinct), distinct.counts, strict=True)) == Counter(strings)
    assert [tuple(distinct[i]) for i in distinct_ids] == strings
    assert list(pcfg.Strings.from_sequences(strings[::-1]).deduplicate()[0]) == list(distinct)


@pytest.mark.filterwarnings("error")
def test_inside_handles_subnormal_weights(any_engine):
    forest, _ = parse("S -> A 'c' | 'a' B\nA -> 'a' 'b'\nB -> 'b' 'c'", "abc")
    inside = forest.compute_inside(np.array([0.5, 0.5, 1e-320, 1]))
    assert inside.log_probabilities[0] == pytest.approx(math.log(0.5))
    assert inside.compute_expected_counts(np.ones(1)) == pytest.approx([0, 1, 0, 1])
