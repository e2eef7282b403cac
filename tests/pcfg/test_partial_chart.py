"""Test `compute_partial_chart` against the inside weights of `Forest`."""

import numpy as np
import pytest

from satzbau.core import grammars, pcfg
from satzbau.core.grammars import Rule, Symbol
from satzbau.core.grammars.transforms import add_rules

GRAMMARS = [
    "S -> A B | A B 'c' A\nA -> 'a' | A 'a'\nB -> 'b' | A",
    "S -> A B | S\nA -> | 'a' | B 'c'\nB -> 'b' | A | B A",
]
STRINGS = pcfg.Strings.from_sequences(["ab", "abca", "axb", "ca", "x", "abcxa", "bca", "b"])


def get_weight(entries, slot, width, nonterminal):
    matches = (
        (entries.slot == slot) & (entries.width == width) & (entries.nonterminal == nonterminal)
    )
    return entries.weight[matches].sum()


@pytest.mark.parametrize("text", GRAMMARS)
def test_root_inside_weights_equal_string_probabilities(text):
    grammar = grammars.compile_text(text)
    weights = 0.9 * pcfg.get_uniform_probabilities(grammar)
    chart = pcfg.compute_partial_chart(grammar, weights, STRINGS, np.full(len(STRINGS.tokens), 2.0))
    expected = np.exp(pcfg.parse(grammar, STRINGS).compute_inside(weights).log_probabilities)
    roots = zip(chart.first_slots, STRINGS.lengths, strict=False)
    actual = [get_weight(chart.inside, slot, length, 0) for slot, length in roots]
    assert expected.any()
    assert actual == pytest.approx(expected * 2.0**STRINGS.lengths)


@pytest.mark.parametrize("text", GRAMMARS)
@pytest.mark.parametrize("lhs", "SAB")
@pytest.mark.parametrize("rhs", ["x", "c", "ca", "cx", ""])
def test_outside_weights_equal_derivative_by_new_rule(text, lhs, rhs):
    grammar = grammars.compile_text(text)
    weights, epsilon = 0.9 * pcfg.get_uniform_probabilities(grammar), 1e-7
    chart = pcfg.compute_partial_chart(grammar, weights, STRINGS, np.ones(len(STRINGS.tokens)))
    extended = add_rules(grammar, [Rule(lhs, tuple(Symbol(tag, True) for tag in rhs))])
    forest = pcfg.parse(extended, STRINGS)
    before, after = (
        np.exp(forest.compute_inside(np.append(weights, p)).log_probabilities) for p in (0, epsilon)
    )
    actual = [
        sum(
            get_weight(chart.outside, slot + i, len(rhs), grammar.nonterminals.index(lhs))
            for i in range(len(string) + 1)
            if "".join(string).startswith(rhs, i)
        )
        for slot, string in zip(chart.first_slots, STRINGS, strict=False)
    ]
    assert actual == pytest.approx((after - before) / epsilon, rel=1e-4, abs=1e-6)
