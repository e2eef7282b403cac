"""The `search` command: find utterances by pattern, parse status or rule."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from satzbau import inputs
from satzbau.analysis.group_shares import compute_search_groups
from satzbau.analysis.grouping import GroupKeys, group_utterances, parse_group_keys
from satzbau.analysis.rule_filter import filter_matches, select_rules
from satzbau.analysis.search_pattern import Matches, SearchPattern
from satzbau.core import InputError, LazySequence, Progress, check_at_least, ignore_progress
from satzbau.core.arrays import Mask
from satzbau.core.corpora import Corpus
from satzbau.core.tagging import WORD_TAGGER_NAMES, Preparation, identify_tagset
from satzbau.core.textio import get_common_directory
from satzbau.inputs import CorpusSource, GrammarSource, PreparedCorpus
from satzbau.results.search import SearchMatch, SearchResult


def search(
    pattern: str = "",
    corpus: CorpusSource = None,
    *,
    grammar: GrammarSource | None = None,
    parsed: bool | None = None,
    rule: str | Sequence[str] = (),
    unless: str | None = None,
    among: str | None = None,
    by: GroupKeys = None,
    seed: int = 0,
    show: int = 20,
    preparation: Preparation | None = None,
    progress: Progress = ignore_progress,
) -> SearchResult:
    """Find utterances by their words and tags, and by their parses under a grammar.

    Args:
        pattern: Words, tags and word/TAG pairs in their order, such as `weil ... V*FIN $`. `_` is
            any word, `...` any words, `A|B` either, `!A` any other; `^` and `$` are the ends.
            The empty pattern matches all utterances.
        corpus: A path or a loaded corpus; by default the bundled sample.
        grammar: A shipped name, a path or a loaded grammar.
        parsed: True keeps the utterances that the grammar parses, and False those that it fails on.
        rule: Keep the utterances that have this in some parse: a rule, a nonterminal, or the rules
            at `FILE:LINE`. Of several, an utterance must have each.
        unless: A pattern. An utterance that matches it is not found, but is still counted.
        among: A pattern. Only the utterances that match it are searched and counted.
        by: Add `groups`, with the share of matches in each group of utterances. One or several of
            `age:3m`, `child`, `speaker`, `file`, `transcript`, `lines:N` and `utterances:N`.
        seed: The seed of the groups' intervals.
        show: How many are printed. The result's `matches` holds them all.
        preparation: How a raw corpus is selected, cleaned and tagged.
        progress: Called with the task, the completed steps and the total steps.
    """
    check_at_least(0, show=show, seed=seed)
    group_keys = parse_group_keys(by)
    rules = [rule] if isinstance(rule, str) else rule or ()
    if not isinstance(pattern, str) or parsed not in (None, True, False):
        cause = f"pattern must be a string and parsed a bool or None, got {pattern!r}, {parsed!r}"
        raise InputError(cause, code="invalid-argument")
    texts = {"pattern": pattern}
    for name, text in ("unless", unless), ("among", among):
        if text is not None:
            if not isinstance(text, str) or not text.strip():
                cause = f"{name} must be a non-empty pattern, got {text!r}"
                raise InputError(cause, code="invalid-argument")
            texts[name] = text
    if grammar is None and (rules or parsed is not None):
        cause = "--parsed, --failed and --rule need a grammar"
        raise InputError(cause, "Add --grammar.", code="missing-argument")
    if rules and parsed is False:
        cause = "--failed conflicts with --rule: an utterance without a parse uses no rule"
        raise InputError(cause, "Remove one of them.", code="conflicting-options")
    grammar = None if grammar is None else inputs.load_grammar(grammar)
    prepared = inputs.load_corpus(corpus, preparation, progress, grammars=[grammar])
    grammar = grammar and inputs.match_grammar(grammar, prepared)
    rule_sets = [select_rules(text, grammar) for text in rules] if grammar else []
    notes: tuple[str, ...] = ()
    if grammar or prepared.preparation.tagset or prepared.level == "clauses":
        patterns = _compile_patterns(texts, prepared)
    else:
        prepared, patterns, notes = _choose_tagset(texts, prepared, progress)
    notes = (*(note for compiled in patterns.values() for note in compiled.notes), *notes)
    notes = (*prepared.notes, *inputs.get_dropped_notes(prepared.load_funnel), *notes)
    notes += inputs.get_grammar_notes([grammar], prepared) if grammar else ()

    def find_matches(
        source: PreparedCorpus, patterns: dict[str, SearchPattern]
    ) -> tuple[Mask, Matches, Mask | None]:
        """Return the mask of searched utterances, the matches, and whether each has a parse."""
        is_searched, matches = _match_patterns(patterns, len(source))
        if not grammar:
            return is_searched, matches, None
        is_parsed, kept = filter_matches(grammar, source, matches, rule_sets, progress)
        if parsed is not None:
            kept &= is_parsed == parsed
        return is_searched, Matches(*(column[kept] for column in matches)), is_parsed[kept]

    is_searched, matches, is_parsed = outcome = find_matches(prepared, patterns)
    if not is_searched.any():
        cause = f"no utterance matches among={among!r}, so there is nothing to search"
        raise InputError(cause, "Change or remove --among.", code="empty-selection")
    groups = None
    if group_keys:
        grouping = group_utterances(prepared, group_keys)
        if grouping.corpus is not prepared:
            outcome = find_matches(grouping.corpus, _compile_patterns(texts, grouping.corpus))
        groups, notes = compute_search_groups(grouping, *outcome, seed), notes + grouping.notes
    build_match = partial(_build_match, prepared.corpus, matches, is_parsed)
    return SearchResult(
        pattern=pattern,
        unless=unless,
        among=among,
        name=grammar.name if grammar else None,
        utterances=int(is_searched.sum()),
        found=len(matches.utterance),
        found_distinct=int(np.count_nonzero(np.bincount(prepared.string_ids[matches.utterance]))),
        parsed=None if is_parsed is None else int(is_parsed.sum()),
        groups=groups,
        notes=tuple(dict.fromkeys(notes)),
        matches=LazySequence(len(matches.utterance), build_match),
        show=show,
        common_directory=get_common_directory(prepared.corpus.file.values),
    )


def _compile_patterns(texts: dict[str, str], prepared: PreparedCorpus) -> dict[str, SearchPattern]:
    return {
        name: SearchPattern(text, prepared.corpus, prepared.tagset) for name, text in texts.items()
    }


def _match_patterns(
    patterns: dict[str, SearchPattern], utterance_count: int
) -> tuple[Mask, Matches]:
    """Return the mask of the pattern `among`, and the matches in it, except for `unless`."""
    matches = {name: pattern.find_matches() for name, pattern in patterns.items()}
    is_searched = np.full(utterance_count, "among" not in matches)
    if "among" in matches:
        is_searched[matches["among"].utterance] = True
    is_allowed = is_searched.copy()
    if "unless" in matches:
        is_allowed[matches["unless"].utterance] = False
    kept = is_allowed[matches["pattern"].utterance]
    return is_searched, Matches(*(column[kept] for column in matches["pattern"]))


def _choose_tagset(
    texts: dict[str, str], default: PreparedCorpus, progress: Progress
) -> tuple[PreparedCorpus, dict[str, SearchPattern], tuple[str, ...]]:
    """Compile `texts` for the corpus in the tagset that they use, with a note if it changed."""

    def compile_for(tagset: str) -> tuple[PreparedCorpus, dict[str, SearchPattern], tuple[str]]:
        settings = replace(default.preparation, tagset=tagset)
        prepared = inputs.load_corpus(default, settings, progress)
        note = f"The pattern is matched against {prepared.tagset.title} (--tagset {tagset})."
        return prepared, _compile_patterns(texts, prepared), (note,)

    try:
        patterns = _compile_patterns(texts, default)
    except InputError as error:
        known = identify_tagset(re.findall(r"\b[A-Z]{2,}\b(?!\*)", " ".join(texts.values())))
        names = [known.name] if known else []
        names += ["xpos"] if "xpos" in default.corpus.annotations else []
        for name in names if error.code == "unknown-tag" else ():
            with suppress(InputError):
                return compile_for(name)
        raise
    # Tagging splits the words of other languages, such as don't, and drops some utterances.
    is_split = default.tagger in WORD_TAGGER_NAMES or "mor" in default.corpus.annotations
    if (
        default.is_foreign
        and is_split
        and not any(pattern.uses_tags for pattern in patterns.values())
        and not default.provenance.generators
    ):
        return compile_for("words")
    return default, patterns, ()


def _build_match(
    corpus: Corpus, matches: Matches, is_parsed: Mask | None, index: int
) -> SearchMatch:
    utterance, start, stop = (int(column[index]) for column in matches)
    location = corpus.file[utterance], int(corpus.line[utterance]), corpus.speaker[utterance]
    parsed = None if is_parsed is None else bool(is_parsed[index])
    words, tags = corpus.words_of(utterance), corpus.tags_of(utterance)
    return SearchMatch(*location, words, tags, start, stop, parsed, corpus.get_age(utterance))
