"""The `parse` command: trees or failure diagnoses for sentences or a corpus."""

from collections.abc import Iterable, Sequence
from typing import Any

from satzbau import inputs
from satzbau.analysis.coverage import CoverageCounts
from satzbau.analysis.probabilities import choose_probabilities, extend_to_strings
from satzbau.core import InputError, Progress, check_at_least, check_at_most, ignore_progress, pcfg
from satzbau.core.frames import is_frame
from satzbau.core.grammars import get_warnings
from satzbau.core.tagging import Preparation
from satzbau.inputs import CorpusSource, GrammarSource, PreparedCorpus
from satzbau.inputs.corpus_objects import format_line, list_items, list_pairs
from satzbau.results.parse import ParseResult
from satzbau.results.parsed_sentences import Sentences

type _Text = str | Iterable[str | Sequence[Any]]

_MAX_TREE_COUNT = 10_000


def parse(
    grammar: GrammarSource,
    text: _Text | None = None,
    *,
    corpus: CorpusSource = None,
    tags: bool = False,
    train: CorpusSource = None,
    k: int = 1,
    show: int | None = None,
    preparation: Preparation | None = None,
    progress: Progress = ignore_progress,
) -> ParseResult:
    """Parse a sentence or a corpus: count the parses, find the best, or say why there is none.

    Args:
        grammar: A shipped name, a path or a loaded grammar.
        text: A sentence, several lines or a list of sentences. German words are tagged, unless
            the grammar's terminals are not STTS. Tags and word/TAG pairs are taken as they are.
            A sentence in a list can also be a list of tokens or of (word, tag) pairs.
        corpus: A path or a loaded corpus, instead of `text`.
        tags: Never tag `text`.
        train: A corpus to fit the rules' probabilities to. Without one they are the grammar's
            own, or else uniform.
        k: How many trees to find for each sentence, up to 10,000.
        show: How many sentences are drawn or diagnosed; by default all of `text`, and 5 of a
            corpus. The result's `sentences` holds them all.
        preparation: How raw text is selected, cleaned and tagged.
        progress: Called with the task, the completed steps and the total steps.
    """
    if (text is None) == (corpus is None):
        cause = "there is nothing to parse" if text is None else "both text and corpus are given"
        code = "missing-argument" if text is None else "conflicting-options"
        raise InputError(cause, "Give either a sentence or --corpus.", code=code)
    check_at_least(1, k=k)
    check_at_most(_MAX_TREE_COUNT, k=k)
    check_at_least(0, show=show, allow_none=True)
    grammar = inputs.load_grammar(grammar)
    prepared, training_corpus = (
        None
        if source is None
        else inputs.load_corpus(source, preparation, progress, grammars=[grammar])
        for source in (corpus, train)
    )
    grammar = inputs.match_grammar(grammar, training_corpus or prepared, preparation)
    if prepared is not None:
        utterances, strings, string_ids = prepared.corpus, prepared.strings, prepared.string_ids
        notes = prepared.notes + inputs.get_dropped_notes(prepared.load_funnel)
        notes += inputs.get_grammar_notes([grammar], prepared)
    else:
        inherited = train.preparation if isinstance(train, PreparedCorpus) else Preparation()
        lines = _split_lines(text)
        utterances = inputs.read_typed_text(lines, grammar, preparation or inherited, as_tags=tags)
        strings, string_ids = inputs.to_strings(utterances).deduplicate()
        notes = (*get_warnings(grammar), *inputs.get_split_notes(utterances, grammar))
    probabilities = choose_probabilities(grammar, training_corpus, progress)
    grammar, values = extend_to_strings(grammar, probabilities.values, strings)
    forest = pcfg.parse(grammar, strings, progress)
    default_show = 5 if text is None else len(utterances)
    return ParseResult(
        grammar.name,
        *CoverageCounts.from_strings(strings, forest.parsed),
        probabilities=probabilities.source,
        notes=tuple(dict.fromkeys([*notes, *probabilities.notes])),
        sentences=Sentences(utterances, string_ids, forest, values, k),
        show=default_show if show is None else show,
    )


def _split_lines(text: _Text | None) -> list[str]:
    if isinstance(text, str):
        return [line for line in text.splitlines() if line.strip()] or [""]
    is_list = isinstance(text, Iterable) and not (
        is_frame(text) or isinstance(text, PreparedCorpus)
    )
    items = list_items(text) if is_list else []
    if not items or not all(isinstance(item, Iterable) for item in items):
        cause = f"text must be a string or a non-empty list of sentences, got {text!r:.60}"
        raise InputError(cause, "Give a file or a frame as corpus=.", code="invalid-argument")
    return [
        format_line(map("/".join, pairs) if (pairs := list_pairs(item)) else item) for item in items
    ]
