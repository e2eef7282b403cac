"""Fixtures for the tests of grammar comparison."""

import numpy as np
import pytest

PHRASES = "NP -> 'PPER' | 'ART' 'NN' | 'ART' 'ADJA' 'NN'\n"
NOUN_PHRASES = ["PPER", "ART NN", "ART ADJA NN"]


@pytest.fixture
def toy(write):
    """Return two minimal grammars, verb-object and object-verb, and helpers for their corpora."""

    class Toy:
        vo = write("vo.cfg", "S -> NP 'VVFIN' NP?\n" + PHRASES)
        ov = write("ov.cfg", "S -> NP NP? 'VVFIN'\n" + PHRASES)

        @staticmethod
        def sample_lines(order, count, seed=0):
            rng = np.random.default_rng(seed)
            pattern = {"vo": "{} VVFIN {}", "ov": "{} {} VVFIN", "neither": "{} VVFIN"}[order]
            return [pattern.format(*rng.choice(NOUN_PHRASES, 2)) for _ in range(count)]

        @staticmethod
        def write_corpus(lines):
            return write("toy.tags", "\n".join(lines))

    return Toy
