"""Test the distribution, limits and termination of `sample_strings`."""

import numpy as np
import pytest

from satzbau.core import pcfg
from satzbau.core.grammars import compile_text


@pytest.fixture
def batch_sizes(monkeypatch):
    """Record the size of each sampled batch, and fail instead of hanging after 200 batches."""
    sizes, derive = [], pcfg.sampling._Sampler.derive

    def record_batch(sampler, size, max_length):
        sizes.append(size)
        assert len(sizes) <= 200
        return derive(sampler, size, max_length)

    monkeypatch.setattr(pcfg.sampling._Sampler, "derive", record_batch)
    return sizes


def draw(text, n, seed=0, **limits):
    grammar = compile_text(text)
    probabilities = pcfg.get_rule_probabilities(grammar)
    rng = np.random.default_rng(seed)
    return grammar, pcfg.sample_strings(grammar, probabilities, n, rng, **limits)


@pytest.mark.parametrize(
    "text",
    [
        "S -> S S [0.3] | 'a' [0.5] | 'b' 'c' 'a' [0.2]",
        "S -> A 'b' A [0.6] | S [0.3] | [0.1]\nA -> 'a' A [0.3] | [0.7]",
        "S -> S S [0.7] | 'a' [0.2] | 'b' [0.1]",  # most derivations are infinite
        "S -> Undefined [0.3] | Loop [0.2] | 'a' [0.1] | 'a' S [0.4]\nLoop -> Loop [1.0]",
    ],
)
def test_frequencies_match_inside_probabilities(text):
    grammar, strings = draw(text, 20_000, max_length=4)
    distinct, _ = strings.deduplicate()
    inside = pcfg.parse(grammar, distinct).compute_inside(pcfg.get_rule_probabilities(grammar))
    expected = np.exp(inside.log_probabilities)
    expected *= 20_000 / expected.sum()
    assert len(strings) == 20_000
    assert (np.abs(distinct.counts - expected) < 4.5 * np.sqrt(expected)).all()


def test_sample_is_not_biased_towards_short_strings():
    _, strings = draw("S -> 'a' S [0.8] | 'a' [0.2]", 100)
    assert 3.5 < strings.lengths.mean() < 6.5


def test_seed_determines_sample():
    text = "S -> 'a' S | 'b' S | 'c'"
    assert list(draw(text, 50, 1)[1]) == list(draw(text, 50, 1)[1]) != list(draw(text, 50, 2)[1])


def test_sample_respects_length_limits_and_zero_probabilities():
    _, strings = draw("S -> 'x' [0.0] | 'a' S [0.5] | 'a' [0.5]", 200, min_length=3, max_length=4)
    assert {"".join(string) for string in strings} == {"aaa", "aaaa"}


@pytest.mark.parametrize("recursive_rule", ["S -> S S [1.0]", "S -> S [1.0]", "S -> 'a' S [1.0]"])
def test_sample_is_empty_if_no_derivation_terminates(recursive_rule, batch_sizes):
    assert len(draw(f"{recursive_rule} | 'a' [0.0]", 5, max_length=20)[1]) == 0
    assert batch_sizes == []


def test_sample_is_empty_if_no_string_meets_length_limits(monkeypatch, batch_sizes):
    monkeypatch.setattr(pcfg.sampling, "_MAX_COST", 100_000)
    assert len(draw("S -> 'a' | 'a' 'b'", 5, min_length=3)[1]) == 0
    assert batch_sizes == [256, 1285, 7710, 8192, 8192, 8192]
