"""The German tagger: HanTa or stanza, under a layer for speech."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

import numpy as np

from satzbau.core import Progress, ignore_progress
from satzbau.core.tagging.german import hanta
from satzbau.core.tagging.german.capitalisation import Capitalisation, detect_capitalisation
from satzbau.core.tagging.german.lexicon import Lexicon, score_capitals
from satzbau.core.tagging.german.neural import Stanza
from satzbau.core.tagging.german.spoken import tag_speech
from satzbau.core.tagging.german.stts import STTS, STTS_TAGSET
from satzbau.core.tagging.german.tag_ids import decode_tags, encode_tags
from satzbau.core.tagging.hanta_tagger import hash_model
from satzbau.core.tagging.preparation import WORD_TAGGER_NAMES, check_tagger
from satzbau.core.tagging.tokens import Tokens, Utterances

_MIN_PROBABILITY = 0.001


class GermanTagger:
    """A `Tagger` for German."""

    tagset = STTS_TAGSET

    def __init__(self, stanza: Stanza | None, jobs: int | None, layer: bool) -> None:
        self._stanza, self._jobs, self._layer = stanza, jobs, layer
        self._lexicon = Lexicon()
        self.notes = stanza.tagger.notes if stanza else []

    @cached_property
    def identity(self) -> str:
        name = self._stanza.tagger.identity if self._stanza else "hanta"
        return f"{name}-{'spoken' if self._layer else 'plain'}-{hash_model('ger')}"

    def tag(
        self,
        utterances: Utterances,
        progress: Progress = ignore_progress,
        *,
        capitalisation: Capitalisation | None = None,
    ) -> list[list[str]]:
        """Return one tag per token. An utterance's tags do not depend on other utterances.

        Args:
            utterances: The words and commas of each utterance, then its terminator if known.
            progress: Called with a task name, the completed count and the total.
            capitalisation: The corpus's convention; by default detected from `utterances`.
        """
        if not utterances:
            return []
        proposed = self._stanza.tag(utterances, progress) if self._stanza else None
        if not self._layer:
            return proposed or hanta.tag_with_library(utterances, progress)
        tokens = Tokens.from_utterances(utterances)
        proposed_ids = encode_tags(tokens, proposed) if proposed else None
        capitalisation = capitalisation or detect_capitalisation(utterances)
        # NumPy releases the GIL, so threads use all cores without the start-up cost of processes.
        with ThreadPoolExecutor(self._jobs or os.process_cpu_count()) as pool:
            tags = tag_speech(tokens, self._lexicon, capitalisation, pool.map, proposed_ids)
        progress("Tagging", len(utterances), len(utterances))
        return decode_tags(tokens, tags)


def make_tagger(
    name: str = "hanta", *, model: Path | None = None, jobs: int | None = None, layer: bool = True
) -> GermanTagger:
    """Create a tagger for German.

    Args:
        name: `hanta` or `stanza`.
        model: A local model for stanza.
        jobs: The number of threads; by default one per core.
        layer: Apply the layer for spoken German. False returns the library's own tags.
    """
    check_tagger(name, model, WORD_TAGGER_NAMES)
    return GermanTagger(Stanza(model) if name == "stanza" else None, jobs, layer)


_SHARED_LEXICON = Lexicon()


def get_tag_probabilities(word: str) -> list[tuple[str, float]]:
    """Return the approximate P(tag | `word`) without context, in descending order."""
    log_odds = _SHARED_LEXICON.compute_log_odds([word.casefold()])
    log_odds = score_capitals(log_odds, np.array([word.istitle()]), np.array([False]))
    odds = np.exp(log_odds[0, : len(STTS)])
    pairs = zip(STTS, (odds / odds.sum()).tolist(), strict=True)
    return sorted((p for p in pairs if p[1] >= _MIN_PROBABILITY), key=lambda pair: -pair[1])
