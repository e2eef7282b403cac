"""Fixtures for the BIG–SPA tests."""

import random
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
from threadpoolctl import threadpool_limits

from satzbau.core import corpora
from satzbau.core.bigspa.utterances import encode_corpora


@pytest.fixture(scope="module", autouse=True)
def single_blas_thread():
    """Limit BLAS to one thread, as the commands do."""
    with threadpool_limits(1, "blas"):
        yield


@pytest.fixture(scope="session")
def literal():
    """Return the reference implementation of the paper's pseudocode."""
    return SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("literal.py"))))


@pytest.fixture(scope="session")
def encode_lines():
    """Return a function that encodes lists of text lines in a common vocabulary."""
    return lambda *parts: encode_corpora([corpora.read_texts(lines).corpus for lines in parts])


@pytest.fixture(scope="session")
def generate_lines():
    """Return a line generator for a language whose nouns and verbs have class suffixes."""

    def generate(count, seed, stem_count=300):
        rng = random.Random(seed)

        def generate_word(ending):
            stem = rng.randrange(stem_count)
            return "".join("bdfgklmnpr"[int(digit)] + "e" for digit in str(stem)) + ending

        def generate_line():
            subject, verb = [rng.choice(["la", "un"]), generate_word("os")], [generate_word("it")]
            rest = rng.choice([[], [generate_word("am")], ["in", generate_word("am")]])
            is_question = rng.random() < 0.3
            return " ".join(
                [*verb, *subject, *rest, "?"] if is_question else [*subject, *rest, *verb, "."]
            )

        return [generate_line() for _ in range(count)]

    return generate
