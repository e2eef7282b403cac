"""The vectorised matcher, checked against an exhaustive search."""

import random

import numpy as np
import pytest

from satzbau.core.corpora import Column
from satzbau.core.tagging import Element, Matcher, Not, OneOf


def find_stops(stream, elements, position, direction):
    """Return the stop of every match that starts at `position`; `$` is a boundary."""
    positions = {position}
    for predicate, optional, max_count in elements:
        is_negated = isinstance(predicate, Not)
        values = (predicate.operand if is_negated else predicate).values
        matching = {p for p, word in enumerate(stream) if (word in values) != is_negated}
        if not optional:
            positions = {p if stream[p] == "$" else p + direction for p in positions & matching}
        for _ in range(min(max_count, len(stream)) if optional else 0):
            positions |= {p + direction for p in positions & matching if stream[p] != "$"}
    return positions


@pytest.mark.parametrize("direction", [1, -1])
def test_match_equals_exhaustive_search(direction):
    rng, match_count = random.Random(0), 0
    for _ in range(500):
        stream = ["$", *rng.choices("aaabbc$", k=rng.randrange(25)), "$"]
        elements = []
        for _ in range(rng.randrange(6)):
            predicate = OneOf("word", frozenset(rng.sample("abc$", rng.randrange(1, 4))))
            repetition = rng.choice([(False, 1), (False, 1), (True, 1), (True, 3), (True, 100)])
            elements.append(Element(rng.choice([predicate, Not(predicate)]), *repetition))
        starts = sorted(rng.sample(range(len(stream)), rng.randrange(len(stream) + 1)))
        expected = [
            (start, max(stops, key=lambda stop: stop * direction))
            for start in starts
            if (stops := find_stops(stream, elements, start, direction))
        ]
        boundaries = np.flatnonzero([word == "$" for word in stream])
        matcher = Matcher({"word": Column.from_strings(stream)}, boundaries)
        actual = matcher.match(elements, np.array(starts, np.intp), direction)
        assert list(zip(*actual, strict=True)) == expected
        match_count += len(expected)
    assert match_count > 500
