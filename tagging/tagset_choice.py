"""Choosing the tagset of a corpus by the terminals of the grammars."""

from collections.abc import Callable, Collection
from contextlib import suppress

from satzbau.core import InputError
from satzbau.core.corpora import Column, get_language_name
from satzbau.core.tagging.clauses.level import RELATIONS_REMEDY, has_relations
from satzbau.core.tagging.filter_statistics import PreparationOutput
from satzbau.core.tagging.tagsets import MAPPED, fold_terminal, identify_tagset

type Loader = Callable[[str | None], PreparationOutput]
"""Prepares the corpus for a value of `--tagset`, or with its default tags for None."""


def choose_tagset(terminals: Collection[str], load: Loader) -> PreparationOutput:
    """Return the corpus in the tagset that `terminals` belong to, or else with its default tags."""
    if not terminals:
        return load(None)
    known = identify_tagset(terminals)
    if known is None:
        return _choose_by_overlap(terminals, load)
    if known.name == "stts":
        return _load_stts(load)
    try:
        return load(known.name)
    except InputError as error:
        if error.code not in ("missing-tagset", "unsupported-language"):
            raise
        # The terminals may still be the corpus's own tags, or its words.
        output = _choose_by_overlap(terminals, load)
        if 2 * _count_matches(terminals, output.corpus.tags) <= len(terminals):
            error.cause = f"the grammar's terminals are {known.title}, but {error.cause}"
            raise
        return output


def _load_stts(load: Loader) -> PreparationOutput:
    """Load STTS tags, without converting what a tagger for another language has given."""
    output = load(None)
    if output.tagset.name in ("stts", MAPPED) or output.tagger == "terminals":
        return output
    is_annotated = output.tagger in ("source", "ud") or has_relations(output.corpus)
    if is_annotated and "analysis" in output.corpus.annotations:
        return load("stts")
    if output.tagger == "source" and output.tagset.name != "words":
        return output
    if (language := output.properties.get("language", "")) == "deu":
        return load("stts")
    raise make_german_grammar_error(language)


def make_german_grammar_error(language: str) -> InputError:
    """Build the error for a grammar over STTS on text in `language`, which has no relations."""
    finding = f"is in {get_language_name(language)}" if language else "does not look like German"
    return InputError(
        f"the grammar is written for German (STTS tags), and the corpus {finding}",
        f"{RELATIONS_REMEDY} Otherwise use a grammar over Universal POS tags or words. If the "
        "corpus is German, pass --language deu.",
        code="unsupported-language",
    )


def _choose_by_overlap(terminals: Collection[str], load: Loader) -> PreparationOutput:
    """Choose among the words and the corpus's own tags by how many `terminals` occur in them."""
    words = load("words")
    if words.tagger == "terminals":
        return words
    folded = set(map(fold_terminal, terminals))
    word_count = _count_matches(folded, words.corpus.words.map(fold_terminal))
    has_lower_case = any(terminal.islower() for terminal in terminals)
    own_count = _count_matches(terminals, words.corpus.annotations.get("xpos"))
    if has_lower_case and word_count > max(own_count, len(folded) / 2):
        return words
    candidates = []
    with suppress(InputError):  # cleaning may leave nothing to tag, and then the words serve
        candidates.append(default := load(None))
        candidates += [load(name) for name in ("xpos", "mor") if name in default.corpus.annotations]
    best = max(candidates, key=lambda c: _count_matches(terminals, c.corpus.tags), default=None)
    tag_count = _count_matches(terminals, best.corpus.tags) if best else 0
    if word_count > tag_count and (has_lower_case or word_count > len(folded) / 2):
        return words
    return best or load(None)


def _count_matches(terminals: Collection[str], column: Column | None) -> int:
    """Count the `terminals` that occur in `column`, apart from punctuation."""
    values = set(column.drop_unused_values().values) if column else set()
    return sum(terminal in values for terminal in terminals if any(map(str.isalnum, terminal)))
