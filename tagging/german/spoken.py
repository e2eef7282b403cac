"""The layer for spoken German: lexicon lookup, Viterbi decoding, tag rules, finiteness."""

from functools import cache

import numpy as np

from satzbau.core.tagging.correction_syntax import TagRule, parse_rules
from satzbau.core.tagging.corrections import apply_rules
from satzbau.core.tagging.german import data_files
from satzbau.core.tagging.german.capitalisation import Capitalisation
from satzbau.core.tagging.german.finiteness import assign_finiteness
from satzbau.core.tagging.german.lexicon import NOUN_TAGS, Lexicon, MapFunction, score_capitals
from satzbau.core.tagging.german.tag_ids import BOUNDARY, TAG_IDS
from satzbau.core.tagging.german.transitions import compute_log_prior, compute_log_transition
from satzbau.core.tagging.tokens import Array, Tokens
from satzbau.core.tagging.viterbi import Decoder

_BATCH_SIZE = 30_000
_MIN_LOG_ODDS = -8.0
_OPENING_QUOTES = frozenset({"", '"', "„", "“", "»", "«", "``"})
_INITIAL_CAPITAL_BONUS = 4.0
_PROPOSAL_BONUS = 6.0
"""The log odds added to the tag that stanza proposes."""
_IMPERATIVE_TO_FINITE = {TAG_IDS[f"{verb}IMP"]: TAG_IDS[f"{verb}FIN"] for verb in ("VV", "VA")}


def tag_speech(
    tokens: Tokens,
    lexicon: Lexicon,
    capitalisation: Capitalisation,
    map_function: MapFunction,
    proposed: Array | None = None,
) -> Array:
    """Return tag ids of shape (positions,), biased towards another tagger's `proposed` ids."""
    log_odds = lexicon.compute_log_odds(tokens.folded, map_function)
    tokens, log_odds = _split_by_case(tokens, log_odds, capitalisation)
    log_odds[log_odds <= _MIN_LOG_ODDS] = -np.inf
    log_odds[0] = np.where(np.arange(BOUNDARY + 1) == BOUNDARY, 0, -np.inf)
    if proposed is None:
        tags = _decode_batches(tokens, tokens.word_ids, log_odds, map_function)
    else:
        tags = _decode_batches(tokens, *_score_proposals(tokens, log_odds, proposed), map_function)
    apply_rules(_load_rules(), tokens, tags, lambda: log_odds)
    assign_finiteness(tokens, tags, log_odds)
    return tags


def _split_by_case(
    tokens: Tokens, log_odds: Array, capitalisation: Capitalisation
) -> tuple[Tokens, Array]:
    """Score each word's first letter. Where it is uninformative, the word gets a second id."""
    size = len(tokens.vocabulary)
    capital = np.array([word[:1].isupper() for word in tokens.vocabulary])
    all_caps = np.array([word.isupper() for word in tokens.vocabulary])
    ends_sentence = np.isfinite(log_odds[:, TAG_IDS["$."]])
    ends_sentence |= [word in _OPENING_QUOTES for word in tokens.vocabulary]
    is_initial = np.roll(ends_sentence[tokens.word_ids], 1)
    uninformative = (is_initial | all_caps[tokens.word_ids]) & capital[tokens.word_ids]
    duplicated, inverse = np.unique(tokens.word_ids[uninformative], return_inverse=True)
    word_ids = tokens.word_ids.copy()
    word_ids[uninformative] = size + inverse
    vocabulary = tokens.vocabulary + [tokens.vocabulary[word_id] for word_id in duplicated]
    lower_case = np.array([w.islower() and capitalisation != "none" for w in tokens.vocabulary])
    adjusted = score_capitals(log_odds, capital, lower_case)
    # Even where only nouns should have a capital, some utterances begin with one.
    extra_rows = log_odds[duplicated]
    extra_rows[:, NOUN_TAGS] += _INITIAL_CAPITAL_BONUS if capitalisation == "nouns" else 0
    log_odds = np.concatenate([adjusted, extra_rows - extra_rows.max(axis=1, keepdims=True)])
    return Tokens(vocabulary, word_ids, tokens.starts, tokens.lengths), log_odds


def _score_proposals(tokens: Tokens, log_odds: Array, proposed: Array) -> tuple[Array, Array]:
    """Return each position's (word, proposed tag) pair id, and log odds of shape (pairs, tags)."""
    pairs, pair = np.unique(tokens.word_ids * (BOUNDARY + 1) + proposed, return_inverse=True)
    word, tag = np.divmod(pairs, BOUNDARY + 1)
    rows, cells = log_odds[word], (np.arange(len(pairs)), tag)
    closed_class = data_files.read_closed_class_words()
    unlisted = np.array([w not in closed_class for w in tokens.folded])[word]
    rows[cells] = np.where(unlisted, np.maximum(rows[cells], _MIN_LOG_ODDS), rows[cells])
    rows[cells] += _PROPOSAL_BONUS
    return pair, rows


def _decode_batches(
    tokens: Tokens, word_ids: Array, log_odds: Array, map_function: MapFunction
) -> Array:
    # The trigram model has almost no imperatives: decode them as finite verbs; rules retag them.
    log_odds = log_odds.copy()
    for imperative, finite in _IMPERATIVE_TO_FINITE.items():
        log_odds[:, finite] = np.maximum(log_odds[:, finite], log_odds[:, imperative])
        log_odds[:, imperative] = -np.inf
    decoder = Decoder(log_odds - compute_log_prior(), compute_log_transition())
    tags = np.full(len(word_ids), BOUNDARY)
    order = np.argsort(-tokens.lengths, kind="stable")
    batch_ids = np.cumsum(tokens.lengths[order]) // _BATCH_SIZE

    def decode_batch(batch: Array) -> None:
        decoder.decode(word_ids, tokens.starts[batch], tokens.lengths[batch], tags)

    list(map_function(decode_batch, np.split(order, np.flatnonzero(np.diff(batch_ids)) + 1)))
    return tags


@cache
def _load_rules() -> list[TagRule]:
    path = data_files.DATA_DIRECTORY / "rules.txt"
    return parse_rules(path.read_text(encoding="utf-8"), path)
