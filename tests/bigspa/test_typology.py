"""Tests of the type/token ratio at equal size."""

import pytest

import satzbau
from satzbau.core.bigspa import measure_diversity


def test_typology_does_not_depend_on_corpus_size(encode_lines, generate_lines):
    lines = generate_lines(40_000, 0, 900)
    small, large = (measure_diversity(encode_lines(part)) for part in (lines[:3000], lines))
    assert small.types / small.tokens > 5 * large.types / large.tokens
    assert small.segment_ratio == pytest.approx(large.segment_ratio, abs=0.005)
    assert small.typology == large.typology == "synthetic"


def test_segment_ratio_is_mean_over_segments_without_terminators(encode_lines):
    lines = ["a a ."] * 5000 + ["b c d e ?"] * 2500
    assert measure_diversity(encode_lines(lines)) == (5, 20_000, 2.5 / 10_000)


def test_corpus_shorter_than_segment_has_no_typology(encode_lines):
    diversity = measure_diversity(encode_lines(["a b c ."] * 3333))
    assert (diversity.segment_ratio, diversity.typology) == (None, None)


def test_estonian_is_synthetic(shared):
    result = satzbau.bigspa(shared / "data/childes/estonian-vija", learners="chance", jobs=1)
    assert result.corpora[0].typology == "synthetic"
