"""Selecting utterances by role, speaker, age and language."""

from collections.abc import Sequence

import numpy as np

from satzbau.core import InputError, suggest
from satzbau.core.arrays import Mask
from satzbau.core.corpora import Column, Corpus, get_role_group, normalise_language, normalise_role
from satzbau.core.tagging.columns import count_values
from satzbau.core.tagging.filter_statistics import UtteranceFilter
from satzbau.core.tagging.preparation import Preparation

GERMAN = "deu"
SELECTION_STEPS = ("role", "unknown-role", "speaker", "age", "language")
_GROUP_NAMES = {"Adult", "Child"}
_MAX_LISTED_SPEAKERS = 8


def apply_selection(
    utterances: UtteranceFilter, settings: Preparation, *, defaults: bool = True
) -> None:
    """Drop the utterances that `settings` do not select.

    Args:
        utterances: The filter to update in place.
        settings: The roles, speakers, ages and language to keep.
        defaults: Unless `settings` say otherwise, keep only adults and the main language.
    """
    if roles := settings.roles or (("adult",) if defaults and not settings.speakers else ()):
        _select_roles(utterances, roles)
    if settings.speakers:
        utterances.drop("speaker", ~_match_speakers(utterances.corpus.speaker, settings.speakers))
    if settings.ages:
        utterances.drop("age", ~_match_ages(utterances.corpus, settings))
    corpus = utterances.corpus
    if (defaults or settings.language) and corpus.language.mask(bool).any():
        utterances.drop("language", ~_match_language(corpus, get_language(corpus, settings)))


def get_language(corpus: Corpus, settings: Preparation) -> str:
    """Return `settings.language`, else the corpus's most frequent language, else ""."""
    return normalise_language(settings.language or next(iter(count_values(corpus.language)), ""))


def _match_language(corpus: Corpus, language: str) -> Mask:
    # An empty `language` means that most lines state none: then drop those marked as not German.
    matches = corpus.language.map(normalise_language).mask((language or GERMAN, "").__contains__)
    if language and not matches.any():
        raise _make_no_match_error("language", language, corpus.language)
    return matches


def _select_roles(utterances: UtteranceFilter, requested: Sequence[str]) -> None:
    """Keep the `requested` roles. A speaker of unknown role is in neither `adult` nor `child`."""
    corpus = utterances.corpus
    names = [normalise_role(role) for role in requested]
    groups, roles = _get_role_groups(corpus), corpus.role.map(normalise_role)
    is_unknown = ~groups.mask(bool) & bool(_GROUP_NAMES.intersection(names))
    selected = np.zeros(len(corpus), bool)
    for option_value, name in zip(requested, names, strict=True):
        if name in _GROUP_NAMES:
            matches = groups.mask(name.lower().__eq__)
        else:
            matches = roles.mask(name.__eq__) | (name == "All")
        if not matches.any():
            if name in _GROUP_NAMES and is_unknown.any():
                cause = f"no speaker is known to have the role {option_value}"
                remedy = _describe_unknown_roles(corpus, is_unknown)
                raise InputError(cause, remedy, code="unknown-role")
            raise _make_no_match_error("role", option_value, corpus.role)
        selected |= matches
    is_unknown &= ~selected
    utterances.drop("role", ~selected & ~is_unknown)
    if is_unknown.any():
        description = _describe_unknown_roles(corpus, is_unknown)
        utterances.notes.append(f"Speakers of unknown role were left out. {description}")
        utterances.drop("unknown-role", is_unknown[selected | is_unknown])


def _get_role_groups(corpus: Corpus) -> Column:
    """Return the role group of each utterance, or "" if it is unknown."""
    roles, speakers = corpus.role.values, corpus.speaker.values
    keys = corpus.role.codes.astype(np.int64) * len(speakers) + corpus.speaker.codes
    unique_keys, inverse = np.unique(keys, return_inverse=True)
    pairs = (divmod(key, len(speakers)) for key in unique_keys.tolist())
    groups = (get_role_group(roles[role], speakers[speaker]) or "" for role, speaker in pairs)
    return Column.from_strings(groups).take(inverse)


def _describe_unknown_roles(corpus: Corpus, is_unknown: Mask) -> str:
    counts = count_values(corpus.role.fill_empty(corpus.speaker).take(is_unknown))
    items = [f"{name} ({count:,})" for name, count in counts.items()]
    if len(items) > _MAX_LISTED_SPEAKERS:
        items[_MAX_LISTED_SPEAKERS:] = [f"{len(items) - _MAX_LISTED_SPEAKERS:,} more"]
    return (
        f"Not understood: {', '.join(items)}. Name the speakers to keep with --speaker or their "
        "roles with --role, or keep everyone with --role all."
    )


def _match_speakers(column: Column, speakers: Sequence[str]) -> Mask:
    codes = column.map(_normalise_name).drop_unused_values()
    for speaker in speakers:
        if _normalise_name(speaker) not in codes.values:
            raise _make_no_match_error("speaker", speaker, column)
    return codes.mask(set(map(_normalise_name, speakers)).__contains__)


def _match_ages(corpus: Corpus, settings: Preparation) -> Mask:
    start, stop = settings.month_range
    matches = (corpus.age >= start) & (corpus.age < stop)
    if not matches.any():
        known_ages = corpus.age[~np.isnan(corpus.age)]
        remedy = "The corpus does not give the child's age: leave out --age."
        if known_ages.size:
            first, last = (divmod(int(age), 12) for age in (known_ages.min(), known_ages.max()))
            remedy = "The ages run from {};{} to {};{}.".format(*first, *last)
        cause = f"no selected utterance is in the age range {settings.ages}"
        raise InputError(cause, remedy, code="empty-selection")
    return matches


def _normalise_name(name: str) -> str:
    return name.strip().lower().replace(" ", "_").replace("-", "_")


def _make_no_match_error(option: str, requested: str, column: Column) -> InputError:
    counts = {name: count for name, count in count_values(column).items() if name}
    listing = ", ".join(f"{name} ({count:,})" for name, count in counts.items())
    remedy = f"{suggest(requested, counts)} With --{option}, choose from: {listing}.".strip()
    if not counts:
        remedy = f"The corpus names no {option}s: leave out --{option}."
    cause = f"no selected utterance has the {option} {requested}"
    return InputError(cause, remedy, code="empty-selection")
