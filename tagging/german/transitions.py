"""HanTa's tag trigram model, trained on newspapers, adapted to speech."""

from functools import cache

import numpy as np

from satzbau.core.tagging.german import hanta
from satzbau.core.tagging.german.tag_ids import BOUNDARY, TAG_IDS
from satzbau.core.tagging.tokens import Array

_COMMA, _STOP = TAG_IDS["$,"], TAG_IDS["$."]
_FINITE = [TAG_IDS[tag] for tag in ("VVFIN", "VAFIN", "VMFIN")]
_OUTSIDE_CLAUSES = [TAG_IDS[tag] for tag in ("ITJ", "PTKANT")]
_HANTA_EMPTY, _HANTA_START = 0, 1

_BIGRAM_WEIGHT = 0.15
_OMITTED_COMMA_WEIGHT = 0.8
_OMITTED_STOP_WEIGHT = 0.15
_VERB_FIRST_WEIGHT = 0.25
_TRUNCATION_WEIGHT = 0.01
_INTERJECTION_AT_BOUNDARY, _INTERJECTION_ELSEWHERE = 0.1, 0.002


@cache
def compute_log_prior() -> Array:
    """Return log P(tag), shape (tags,), on the scale of the transitions into each tag."""
    prior = np.zeros(BOUNDARY + 1)
    for tag, tag_id in hanta.get_tag_id_map().items():
        prior[tag_id] += np.exp(hanta.load_model().LP_wtag[tag])
    prior[_OUTSIDE_CLAUSES] = _INTERJECTION_AT_BOUNDARY / 5
    return np.log(np.where(prior > 0, prior, 1))


@cache
def compute_log_transition() -> Array:
    """Return unnormalised log P(c | a, b), shape (tags, tags, tags); BOUNDARY is start and end."""
    trigram, bigram = _load_written_ngrams()
    trigram = (1 - _BIGRAM_WEIGHT) * trigram + _BIGRAM_WEIGHT * bigram
    # Questions, commands and dropped topics begin with their verb, as few written sentences do.
    trigram[BOUNDARY, BOUNDARY, _FINITE] += _VERB_FIRST_WEIGHT / len(_FINITE)
    spoken = _marginalise_boundaries(trigram, bigram)

    spoken[:, :, _STOP] += _TRUNCATION_WEIGHT
    boundary = spoken[:, :, _COMMA] + spoken[:, :, _STOP]
    boundary[BOUNDARY, BOUNDARY] = boundary[:, _COMMA] = 1
    interjection = _INTERJECTION_AT_BOUNDARY * boundary + _INTERJECTION_ELSEWHERE
    spoken[:, :, _OUTSIDE_CLAUSES] = interjection[:, :, None]
    # After an interjection or a full stop anything can start, or the utterance can end.
    restart = spoken[BOUNDARY, BOUNDARY].copy()
    restart[[_COMMA, _STOP]] = 0.3
    for tag in (*_OUTSIDE_CLAUSES, _STOP):
        spoken[tag] = spoken[BOUNDARY]
    spoken[:, [*_OUTSIDE_CLAUSES, _STOP]] = restart
    spoken[:, :, BOUNDARY] = spoken[:, :, _STOP]
    spoken[:BOUNDARY, BOUNDARY, BOUNDARY] = 1
    return np.log(np.maximum(spoken, 1e-9))


def _load_written_ngrams() -> tuple[Array, Array]:
    """Return P(c | a, b), shape (tags, tags, tags), and P(c | b), shape (tags, tags)."""
    model, tag_ids = hanta.load_model(), hanta.get_tag_id_map()
    # Where HanTa has several tags for one STTS tag (NN, NNA, NNI), use the most frequent.
    history = {tag_ids[tag]: tag for tag in sorted(tag_ids, key=model.LP_wtag.get)}
    merge = np.eye(BOUNDARY + 1)[list(tag_ids.values())]

    def compute_rows(states: list[tuple[int, int]]) -> Array:
        written = np.exp([[model.LP_trans_word[s][tag] for tag in tag_ids] for s in states]) @ merge
        return written / written.sum(axis=1, keepdims=True)

    trigram, bigram = np.zeros((BOUNDARY + 1,) * 3), np.zeros((BOUNDARY + 1,) * 2)
    known = list(history)
    # No tag ever followed the empty history, so what the model holds there is its bigram part.
    bigram[known] = compute_rows([(_HANTA_EMPTY, b) for b in history.values()])
    for tag_id, a in (history | {BOUNDARY: _HANTA_START}).items():
        trigram[tag_id, known] = compute_rows([(a, b) for b in history.values()])
    trigram[BOUNDARY, BOUNDARY] = bigram[BOUNDARY] = compute_rows([(_HANTA_EMPTY, _HANTA_START)])[0]
    return trigram, bigram


def _marginalise_boundaries(trigram: Array, bigram: Array) -> Array:
    """Sum over a comma or a full stop that may be missing between a and b, or between b and c."""
    start = trigram[BOUNDARY, BOUNDARY]
    after_comma = _OMITTED_COMMA_WEIGHT * trigram[:, _COMMA]
    via_comma = bigram[:, _COMMA, None] * after_comma
    via_stop = _OMITTED_STOP_WEIGHT * bigram[:, _STOP, None] * start
    mixed = (
        bigram[:, :, None] * trigram
        + via_comma[:, :, None] * trigram[_COMMA]
        + via_stop[:, :, None] * trigram[BOUNDARY]
    ) / np.maximum(bigram + via_comma + via_stop, 1e-12)[:, :, None]
    mixed[BOUNDARY] = trigram[BOUNDARY]
    after_omitted_stop = mixed[:, :, _STOP, None] * _OMITTED_STOP_WEIGHT * start
    return mixed + mixed[:, :, _COMMA, None] * after_comma + after_omitted_stop
