"""Test `PrefixModel` against enumeration and closed forms."""

from itertools import product

import numpy as np
import pytest

from satzbau.core import pcfg
from satzbau.core.grammars import compile_text
from tests.pcfg import oracles


def compute_prefix_weights(grammar, weights, string, terminals="ab"):
    strings = pcfg.Strings.from_sequences([string])
    continuations = pcfg.PrefixModel(grammar, weights).compute_continuations(strings, terminals)
    return np.exp(continuations.log_next), np.exp(continuations.log_end)


@pytest.mark.parametrize("seed", range(40))
def test_prefix_weight_equals_sum_over_completions(seed):
    """Use weights so low that strings of more than ten tokens are negligible."""
    grammar = oracles.sample_grammar(seed)
    terminals = np.array([sum(item.terminal for item in rule.rhs) for rule in grammar.rules])
    weights = oracles.sample_weights(grammar, seed) * 0.1**terminals
    strings = ["".join(s) for n in range(11) for s in product("ab", repeat=n)]
    string_weights = np.exp(
        pcfg.parse(grammar, pcfg.Strings.from_sequences(strings))
        .compute_inside(weights)
        .log_probabilities
    )
    for string in ("bab", "abb"):
        next_weights, end_weights = compute_prefix_weights(grammar, weights, string)
        for length in range(len(string) + 1):
            assert end_weights[length] == pytest.approx(
                oracles.compute_weight(grammar, weights, string[:length])
            )
            for column, terminal in enumerate("ab"):
                has_prefix = [s.startswith(string[:length] + terminal) for s in strings]
                assert next_weights[length, column] == pytest.approx(
                    string_weights[has_prefix].sum(), rel=1e-5
                )


def test_left_recursion_is_summed_exactly():
    grammar = compile_text("S -> S 'a' [0.9] | 'b' [0.1]")
    next_weights, end_weights = compute_prefix_weights(
        grammar, pcfg.get_rule_probabilities(grammar), "baa"
    )
    assert next_weights == pytest.approx(np.array([[0, 1], [0.9, 0], [0.81, 0], [0.729, 0]]))
    assert end_weights == pytest.approx([0, 0.1, 0.09, 0.081])


def test_infinite_derivations_have_zero_weight():
    grammar = compile_text("S -> S S [0.75] | 'a' [0.25]")
    next_weights, _ = compute_prefix_weights(
        grammar, pcfg.get_rule_probabilities(grammar), "a", "a"
    )
    assert next_weights[:, 0] == pytest.approx([1 / 3, 1 / 3 - 0.25])


def test_prefix_with_unknown_terminal_has_zero_weight():
    grammar = compile_text("S -> 'a' S | 'a'")
    next_weights, _ = compute_prefix_weights(grammar, np.array([0.5, 0.5]), "axa", "ax")
    assert next_weights == pytest.approx(np.array([[1, 0], [0.5, 0], [0, 0], [0, 0]]))


def test_long_prefix_does_not_underflow():
    grammar = compile_text("S -> 'a' S [0.001] | 'b' [0.999]")
    prefixes = pcfg.PrefixModel(grammar, pcfg.get_rule_probabilities(grammar))
    continuations = prefixes.compute_continuations(pcfg.Strings.from_sequences(["a" * 150]), "a")
    assert continuations.log_next[-1, 0] == pytest.approx(151 * np.log(0.001))
