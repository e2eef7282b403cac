"""Applying tag rules: the user's corrections, which override any tagger, and the tagger's own."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain, islice
from pathlib import Path

import numpy as np

from satzbau.core.arrays import Mask
from satzbau.core.corpora import Column
from satzbau.core.tagging.correction_syntax import TagRule, parse_rules, quote_word
from satzbau.core.tagging.german.lexicon import Lexicon
from satzbau.core.tagging.german.stts import STTS_TAGSET
from satzbau.core.tagging.german.tag_ids import TAG_NAMES
from satzbau.core.tagging.matching import Matcher
from satzbau.core.tagging.patterns import Attribute
from satzbau.core.tagging.tagset import COMMA_TAG, Tagset
from satzbau.core.tagging.tokens import Array, Tokens, Utterances
from satzbau.core.textio import join_names, read_text

_MAX_LISTED = 10


def read_corrections(paths: Iterable[str | Path], tagset: Tagset = STTS_TAGSET) -> list[TagRule]:
    """Read rules such as `Wauwau -> NN` and `[das] ist -> PDS` from the files in `paths`."""
    return [rule for path in paths for rule in parse_rules(read_text(Path(path)), path, tagset)]


def correct_tags(
    rules: Sequence[TagRule],
    utterances: Utterances,
    tags: Utterances,
    tagset: Tagset = STTS_TAGSET,
    notes: list[str] | None = None,
) -> Utterances:
    """Return the corrected tags of each utterance, with the readings of a rule as `NN[gen=m]`.

    Args:
        rules: The result of `read_corrections`. A later rule overrides an earlier one.
        utterances: The words of each utterance.
        tags: The tags of each utterance.
        tagset: The tagset that `rules` were read with.
        notes: Receives a note on the rules that match nothing.
    """
    if not rules:
        return tags
    tokens, given = Tokens.from_utterances(utterances), Column.from_strings(chain(*tags))
    has_lexicon = tagset.name == STTS_TAGSET.name
    first_names = TAG_NAMES if has_lexicon else ("", COMMA_TAG, "$.")
    names = tuple(dict.fromkeys([*first_names, *tagset.tags, *given.values]))
    tag_ids = np.full(len(tokens.word_ids), names.index(""))
    tag_ids[tokens.word_ids > 0] = np.array([*map(names.index, given.values)], np.intp)[given.codes]
    original_ids = tag_ids.copy()

    def get_log_odds() -> Array:
        """Without a lexicon, a word can have the tags that it has anywhere in `utterances`."""
        log_odds = np.full((len(tokens.vocabulary), len(names)), -np.inf)
        if has_lexicon:
            log_odds[:, : len(TAG_NAMES)] = Lexicon().compute_log_odds(tokens.folded)
        else:
            log_odds[tokens.word_ids, original_ids] = 0
        return log_odds

    unmatched: list[TagRule] = []
    suffixes = np.full(len(tag_ids), "", object)
    apply_rules(rules, tokens, tag_ids, get_log_odds, unmatched, names, suffixes)
    if unmatched and notes is not None:
        notes.append(_format_unmatched_note([rule.location for rule in unmatched]))
    corrected = iter((np.array(names, object)[tag_ids] + suffixes)[tokens.word_ids > 0].tolist())
    return [list(islice(corrected, len(row))) for row in tags]


def _format_unmatched_note(locations: list[str]) -> str:
    shown, omitted_count = locations[:_MAX_LISTED], len(locations) - _MAX_LISTED
    listing = join_names([*shown, f"{omitted_count:,} more"] if omitted_count > 0 else shown)
    subject = "correction at {} matches" if len(locations) == 1 else "corrections at {} match"
    return f"The {subject.format(listing)} nothing. Corrections see the words after cleaning."


def apply_rules(
    rules: Iterable[TagRule],
    tokens: Tokens,
    tag_ids: Array,
    get_log_odds: Callable[[], Array],
    unmatched: list[TagRule] | None = None,
    tag_names: tuple[str, ...] = TAG_NAMES,
    suffixes: Array | None = None,
) -> None:
    """Apply `rules` in order to `tag_ids`, of shape (positions,), in place.

    `get_log_odds()` has shape (vocabulary, tags) and is -inf where a word cannot have a tag.
    `unmatched` receives the rules that match no token, not even one that has their tag already.
    `suffixes`, of shape (positions,), receives the readings that rules assign, in brackets.
    """

    @cache
    def get_possible_tags() -> Mask:
        is_possible = np.isfinite(get_log_odds())
        is_possible[0] = False  # padding
        return is_possible

    columns: dict[Attribute, Column] = {"tag": Column(tag_ids, tag_names)}
    columns["word"] = Column(tokens.word_ids, tuple(tokens.folded))
    columns["spelling"] = Column(tokens.word_ids, tuple(tokens.vocabulary))
    matcher = Matcher(columns, np.flatnonzero(tokens.word_ids == 0), get_possible_tags)
    for rule in rules:
        tag_id = tag_names.index(rule.tag)
        targets = matcher.find_tokens(rule.pattern.target)
        if unmatched is None:  # only the tokens that would change need their context checked
            targets = targets[tag_ids[targets] != tag_id]
        targets = matcher.filter_by_context(rule.pattern, targets)
        for exception in rule.exceptions:
            candidates = targets[matcher.evaluate(exception.target, targets)]
            excluded = matcher.filter_by_context(exception, candidates)
            targets = np.delete(targets, targets.searchsorted(excluded))
        tag_ids[targets] = tag_id
        if suffixes is not None:
            suffixes[targets] = rule.readings and f"[{rule.readings}]"
        if unmatched is not None and not len(targets):
            unmatched.append(rule)


def format_correction(
    words: Sequence[str], index: int, tag: str, context: int = 0, tagset: Tagset = STTS_TAGSET
) -> str:
    """Return the line of a corrections file that assigns `tag` to `words[index]`.

    Args:
        words: The words of an utterance.
        index: The index of the target word.
        tag: The tag to assign.
        context: The maximum number of words on each side that must match too.
        tagset: The tagset of `tag`. A word that is also one of its tags is quoted.
    """
    before = [quote_word(word, tagset) for word in words[max(0, index - context) : index]]
    after = [quote_word(word, tagset) for word in words[index + 1 : index + 1 + context]]
    word = quote_word(words[index], tagset)
    return " ".join([*before, f"[{word}]" if before or after else word, *after, "->", tag])
