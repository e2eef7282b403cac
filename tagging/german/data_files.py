"""Readers for the word lists in data/, which adapt the tagger to spoken German."""

import math
from functools import cache
from pathlib import Path

DATA_DIRECTORY = Path(__file__).with_name("data")


@cache
def read_word_classes(name: str) -> dict[str, list[str]]:
    """Return the case-folded words of the file `name` by label. A label ends with a colon."""
    classes: dict[str, list[str]] = {}
    label = ""
    for line in (DATA_DIRECTORY / name).read_text(encoding="utf-8").splitlines():
        head, _, members = line.partition("#")[0].rpartition(":")
        label = head or label
        classes.setdefault(label, []).extend(members.casefold().split())
    return {label: words for label, words in classes.items() if words}


@cache
def read_words(name: str) -> frozenset[str]:
    """Return the case-folded words of the file `name`."""
    return frozenset(word for words in read_word_classes(name).values() for word in words)


@cache
def read_closed_class_words() -> dict[str, dict[str, float]]:
    """Return log P(tag | word) for the words whose tags are listed exhaustively."""
    log_probabilities = {}
    for label, words in read_word_classes("words.txt").items():
        parts = [[*reading.split(), "1"] for reading in label.split(",")]
        total = sum(float(part[1]) for part in parts)
        scores = {part[0]: math.log(float(part[1]) / total) for part in parts}
        log_probabilities.update(dict.fromkeys(words, scores))
    return log_probabilities
