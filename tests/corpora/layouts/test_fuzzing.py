"""Any mixture of layout fragments is read or refused with an InputError, in every layout."""

import random

import pytest

from satzbau.core import InputError, corpora

FRAGMENTS = [
    *("MOT: ", "*CHI:\t", "Lena: ", "MU ", "1. ", "2 ", "(3) ", "[00:01] ", "00:02", "1.5\t", "\t"),
    *("\n", "\n", "\n\n", " ", "der", "Hund ", "ART", "NN ", "/ART ", "_NN ", "./$.", ". ", "? "),
    *("(", ")", "(S ", "(NN Hund)", "(-NONE- *)", "[", "]", "((lacht))", "<s>", "%com:", "#", '"'),
    *("00:00:01,000 --> 00:00:02,000\n", ";", ",", "\xa0", "\x1c", "\x01", "²", "°h", "-"),
]


@pytest.mark.parametrize("layout", [None, *corpora.LAYOUT_NAMES])
def test_random_text_raises_only_input_errors(read_file, layout):
    generator = random.Random(0)
    for _ in range(60 if layout else 400):
        text = "".join(generator.choices(FRAGMENTS, k=generator.randrange(12)))
        try:
            corpus = read_file("a.txt", text * generator.choice([1, 3]), layout=layout).corpus
        except InputError:
            continue
        assert len(corpus.line) == len(corpus.text) == len(corpus.role) == len(corpus), text
