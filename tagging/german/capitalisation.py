"""Detecting the capitalisation convention of a corpus."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

type Capitalisation = Literal["none", "nouns", "sentences"]
"""What is capitalised: no common noun; nouns; or nouns and each utterance's first word."""

_BEFORE_NOUNS = frozenset({"ein", "eine", "einen", "einem", "im", "zum", "zur", "ins", "vom"})
_SAMPLE_SIZE = 5000
_MIN_NOUN_COUNT = 20


def detect_capitalisation(utterances: Sequence[Sequence[str]]) -> Capitalisation:
    """Detect the convention from an evenly spaced sample of `utterances`."""
    step = max(1, len(utterances) // _SAMPLE_SIZE)
    sample = [words for words in utterances[::step] if words]
    pairs = [pair for words in sample for pair in pairwise(words)]
    # Names are no evidence: many transcripts capitalise them and no other noun.
    noun_is_capitalised = [word[:1].isupper() for before, word in pairs if before in _BEFORE_NOUNS]
    if len(noun_is_capitalised) >= _MIN_NOUN_COUNT:
        capitalises_nouns = sum(noun_is_capitalised) > len(noun_is_capitalised) / 4
    else:
        capitalises_nouns = any(word.istitle() for _, word in pairs)
    if not capitalises_nouns:
        return "none"
    initial_capital_count = sum(words[0][:1].isupper() for words in sample)
    return "sentences" if initial_capital_count > len(sample) / 2 else "nouns"
