"""Test `Forest.take` against a new parse of the subset, on small random grammars."""

import numpy as np
import pytest

from satzbau.core import pcfg
from tests.pcfg import oracles


@pytest.mark.parametrize("seed", range(40))
def test_take_equals_parse_of_subset(seed, any_engine):
    grammar = oracles.sample_grammar(seed)
    weights = oracles.sample_weights(grammar, seed)
    strings = pcfg.Strings.from_sequences(oracles.SHORT_STRINGS)
    indices = np.random.default_rng(seed).permutation(len(strings))[: len(strings) // 3]
    subset = strings.take(indices)
    actual = pcfg.parse(grammar, strings).take(indices, subset)
    expected = pcfg.parse(grammar, subset)
    assert actual.count_parses() == expected.count_parses()
    assert actual.parsed.tolist() == expected.parsed.tolist()
    assert actual.used_rules.tolist() == expected.used_rules.tolist()
    results = [f.compute_expectation(weights, lambda i, _: i + 1) for f in (actual, expected)]
    for actual_values, expected_values in zip(*results, strict=True):
        np.testing.assert_allclose(actual_values, expected_values, rtol=1e-6, atol=1e-9)
