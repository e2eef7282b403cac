"""The share of each group's utterances that a grammar parses or a pattern matches."""

from dataclasses import dataclass

import numpy as np

from satzbau.analysis.grouping import Group, Grouping, Members
from satzbau.core import pcfg
from satzbau.core.arrays import Ints, Mask
from satzbau.inputs import PreparedCorpus
lazy from satzbau.analysis.search_pattern import Matches

type _ShareFields = tuple[
    str,
    dict[str, str],
    int | None,
    int | None,
    int,
    int | None,
    float | None,
    float | None,
    float | None,
]


@dataclass(frozen=True)
class GroupShare(Group):
    """A share of `utterances`, with its 95% interval. All are None if `utterances` is 0."""

    share: float | None
    low: float | None
    high: float | None


@dataclass(frozen=True)
class CoverageGroup(GroupShare):
    """`share` is `parsed` / `utterances`."""

    parsed: int
    distinct: int
    parsed_distinct: int


@dataclass(frozen=True)
class SearchGroup(GroupShare):
    """`share` is `found` / `utterances`. `parsed` counts matches, and is None without a grammar."""

    found: int
    found_distinct: int
    parsed: int | None


def compute_coverage_groups(
    grouping: Grouping, forest: pcfg.Forest, seed: int
) -> list[CoverageGroup]:
    """Return the coverage of each group, given the `forest` of the whole corpus."""
    corpus, parsed, groups = grouping.corpus, forest.parsed, []
    if corpus.strings is not forest.strings:
        parsed = pcfg.recognise(forest.grammar, corpus.strings)
    for members in grouping.groups:
        string_ids = corpus.string_ids[members.indices]
        is_parsed, distinct_ids = parsed[string_ids], np.unique(string_ids)
        share = _estimate_share(corpus, members, members.indices, is_parsed, seed)
        counts = int(is_parsed.sum()), len(distinct_ids), int(parsed[distinct_ids].sum())
        groups.append(CoverageGroup(*share, *counts))
    return groups


def compute_search_groups(
    grouping: Grouping,
    is_searched: Mask,
    matches: Matches,
    is_match_parsed: Mask | None,
    seed: int,
) -> list[SearchGroup]:
    """Return the share of matches in each group.

    Args:
        grouping: The groups.
        is_searched: The denominator; shape (utterances,).
        matches: The matches among the searched utterances.
        is_match_parsed: Shape (matches,), or None without a grammar.
        seed: The seed of the bootstrap.
    """
    corpus = grouping.corpus
    is_found, is_parsed = np.zeros((2, len(corpus)), bool)
    is_found[matches.utterance] = True
    if is_match_parsed is not None:
        is_parsed[matches.utterance] = is_match_parsed
    groups = []
    for members in grouping.groups:
        searched = members.indices[is_searched[members.indices]]
        found = searched[is_found[searched]]
        share = _estimate_share(corpus, members, searched, is_found[searched], seed)
        parsed_count = None if is_match_parsed is None else int(is_parsed[found].sum())
        counts = len(found), len(np.unique(corpus.string_ids[found])), parsed_count
        groups.append(SearchGroup(*share, *counts))
    return groups


def _estimate_share(
    corpus: PreparedCorpus, members: Members, utterances: Ints, is_counted: Mask, seed: int
) -> _ShareFields:
    """Return the fields of `GroupShare`. `is_counted` has one entry for each of `utterances`."""
    if not len(utterances):
        return *members[:-1], 0, None, None, None, None
    ids = corpus.get_transcript_ids(utterances)
    size = len(utterances), None if ids is None else int(ids.max()) + 1
    interval = pcfg.compute_share_interval(is_counted, ids, seed)
    return *members[:-1], *size, float(is_counted.mean()), *interval
