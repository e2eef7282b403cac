"""Load and prepare the corpus argument of a command."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, SupportsIndex, overload

import numpy as np

from satzbau.core import InputError, Progress, corpora, ignore_progress, tagging
from satzbau.core.arrays import Ints, Mask
from satzbau.core.corpora import Corpus
from satzbau.core.frames import DataFrame, Series, build_frame, is_frame, is_series
from satzbau.core.grammars import Grammar
from satzbau.core.pcfg import Strings
from satzbau.core.tagging import Funnel, Preparation, PreparationOutput, Provenance, Tagset
from satzbau.core.textio import format_tagged_tokens
from satzbau.inputs.corpus_objects import SENTENCE_REMEDY, are_paths, list_items, resolve_sources
from satzbau.inputs.frequency import apply_frequency_filter
from satzbau.inputs.levels import is_german_grammar, match_level, require_level
from satzbau.inputs.selection import (
    FRAME_INDEX_NAME,
    Selection,
    add_selection_step,
    apply_selections,
    get_frequency_settings,
    resolve_indices,
    take_utterances,
)
from satzbau.inputs.token_classes import TokenClassifier, get_classes, match_classes
from satzbau.inputs.utterance import UTTERANCE_FIELDS, Utterance

_MIN_NON_CHAT_TRANSCRIPTS = 5


@dataclass(frozen=True, eq=False, repr=False)
class PreparedCorpus:
    """A corpus that is selected, cleaned and tagged. Any function accepts it instead of a path.

    Iterating it or indexing it by an integer gives `Utterance` objects. A slice, a Boolean mask or
    a list of indices gives a corpus.
    """

    name: str
    corpus: Corpus
    strings: Strings
    """The distinct strings of terminals, with their counts."""
    string_ids: Ints
    """For each utterance, the index of its string in `strings`."""
    provenance: Provenance
    """The tagger, settings and funnel, including those that prepared files record."""
    load_funnel: Funnel
    """The steps that ran when the corpus was loaded: the end of `funnel`."""
    notes: tuple[str, ...]
    preparation: Preparation
    sources: tuple[Path, ...]
    tagset: Tagset
    terminals: frozenset[str] = frozenset()
    """The terminals of the grammars that it was loaded for."""
    unfiltered: PreparedCorpus | None = None
    """The utterances before `types` and `min_count` were applied; None without these settings."""
    selections: tuple[Selection, ...] = ()
    """The slices and masks that gave this corpus. They are applied again if it is reloaded."""
    classifier: TokenClassifier | None = None
    """If terminals have features: the source of the token classes that `strings` consist of."""

    def __len__(self) -> int:
        return len(self.corpus)

    def __iter__(self) -> Iterator[Utterance]:
        return (Utterance.from_corpus(self.corpus, index, self) for index in range(len(self)))

    @overload
    def __getitem__(self, key: int | np.integer) -> Utterance: ...

    @overload
    def __getitem__(
        self, key: slice | Series | Iterable[SupportsIndex | np.bool_]
    ) -> PreparedCorpus: ...

    def __getitem__(self, key: object) -> Utterance | PreparedCorpus:
        if isinstance(key, int | np.integer):
            if not -len(self) <= key < len(self):
                raise IndexError(f"index {key} is out of range for {len(self):,} utterances")
            return Utterance.from_corpus(self.corpus, int(key) % len(self), self)
        indices = resolve_indices(key, len(self))
        corpus = take_utterances(self.corpus, indices)
        strings, string_ids = to_strings(corpus).deduplicate()
        funnel = add_selection_step(self.funnel, self.corpus, indices)
        return replace(
            self,
            corpus=corpus,
            strings=strings,
            string_ids=string_ids,
            provenance=replace(self.provenance, funnel=funnel),
            load_funnel=add_selection_step(self.load_funnel, self.corpus, indices),
            unfiltered=None,
            selections=(
                *self.selections,
                Selection(self.corpus, indices, self.preparation.min_count),
            ),
        )

    def to_pandas(self) -> DataFrame:
        """Return a frame with one row per utterance, and the attributes of `Utterance`."""
        rows = ([getattr(utterance, name) for name in UTTERANCE_FIELDS] for utterance in self)
        return build_frame(rows, UTTERANCE_FIELDS).rename_axis(FRAME_INDEX_NAME)

    def __repr__(self) -> str:
        return f"<corpus {self.name}: {len(self):,} utterances, {len(self.strings):,} distinct>"

    @property
    def funnel(self) -> Funnel:
        """The utterances that each step changed and dropped, from the original sources on."""
        return self.provenance.funnel

    @property
    def all_strings(self) -> Strings | None:
        """If `preparation.types` is set: the distinct strings with their counts in the sources."""
        return self.unfiltered.strings if self.unfiltered and self.preparation.types else None

    @property
    def tagger(self) -> str:
        """The origin of the tags."""
        return self.provenance.tagger

    @property
    def level(self) -> str:
        """`tags`, or `clauses` if each entry of `corpus` is a clause with its constituents."""
        return "clauses" if self.tagset.name == "clauses" else "tags"

    @property
    def is_foreign(self) -> bool:
        """Whether the corpus is not German, and `preparation` does not set the level `tags`."""
        language = self.provenance.properties.get("language", "deu")
        return language != "deu" and self.preparation.level != "tags"

    @cached_property
    def first_utterances(self) -> Ints:
        """The index of the first utterance of each distinct string; shape (strings,)."""
        first_indices = np.full(len(self.strings), len(self))
        np.minimum.at(first_indices, self.string_ids, np.arange(len(self)))
        return first_indices

    @cached_property
    def frequencies(self) -> Ints:
        """How often each distinct string occurs before `types` applies; shape (strings,)."""
        if self.all_strings is None:
            return self.strings.counts
        counts = dict(zip(map(tuple, self.all_strings), self.all_strings.counts, strict=True))
        return np.array([counts[tuple(string)] for string in self.strings], np.intp)

    @cached_property
    def transcript_ids(self) -> Ints | None:
        """The transcript ID of each utterance, or None if the corpus has no transcripts.

        A small number of non-CHAT files count as one text, such as a treebank's dev and test sets.
        A distinct string belongs to no single transcript.
        """
        if "types" in self.provenance.settings:
            return None
        file, transcript = self.corpus.file, self.corpus.transcript
        keys = file.codes.astype(np.int64) * len(transcript.values) + transcript.codes
        unique_keys, ids = np.unique(keys, return_inverse=True)
        is_chat = file.mask(lambda name: name.lower().removesuffix(".gz").endswith(".cha"))
        is_declared = (is_chat | transcript.mask(bool)).all()
        return (
            ids if len(unique_keys) >= (2 if is_declared else _MIN_NON_CHAT_TRANSCRIPTS) else None
        )

    def get_transcript_ids(self, utterances: Ints) -> Ints | None:
        """Return dense transcript IDs for `utterances`, or None unless they are from several."""
        if self.transcript_ids is None:
            return None
        distinct, ids = np.unique(self.transcript_ids[utterances], return_inverse=True)
        return ids if len(distinct) > 1 else None

    def tagged(self, utterance: int) -> str:
        """Format the utterance at an index as `du/PPER kommst/VVFIN`, or as tags without words."""
        words, tags = self.corpus.words_of(utterance), self.corpus.tags_of(utterance)
        return " ".join(format_tagged_tokens(words, tags))


type _Item = str | os.PathLike[str] | Sequence[Any] | Utterance | None
type CorpusSource = str | os.PathLike[str] | Iterable[_Item] | DataFrame | PreparedCorpus | None


def load_corpus(
    corpus: CorpusSource = None,
    preparation: Preparation | None = None,
    progress: Progress = ignore_progress,
    *,
    grammars: Iterable[Grammar | None] = (),
) -> PreparedCorpus:
    """Read and prepare a corpus once, for use in several calls.

    Args:
        corpus: A file, directory or zip, or a list of them; a list or series of sentences, token
            lists, lists of (word, tag) pairs or nltk trees; or a pandas frame with a text column.
            None is the bundled sample.
        preparation: How it is selected, cleaned and tagged.
        progress: Called with the task, completed steps and total steps.
        grammars: Loaded grammars, whose terminals decide the tagset if `preparation` names none.
            A corpus that was loaded for another tagset is loaded again from its sources.
    """
    compared = [grammar for grammar in grammars if grammar]
    if not isinstance(preparation, Preparation | None):
        cause = f"preparation must be a satzbau.Preparation, got {preparation!r:.60}"
        raise InputError(cause, code="invalid-argument")
    resolved = resolve_corpus(corpus)
    if not isinstance(resolved, PreparedCorpus):
        return _load_sources(resolved, preparation or Preparation(), compared, (), progress)
    if not len(resolved):
        raise InputError("the selection has no utterances", code="empty-corpus")
    if preparation in (None, resolved.preparation) and _is_loaded_for(resolved, compared):
        return classify_corpus(resolved, compared)
    return reload_corpus(resolved, preparation or resolved.preparation, compared, progress)


def classify_corpus(corpus: PreparedCorpus, compared: Sequence[Grammar]) -> PreparedCorpus:
    """Return `corpus` with strings of the token classes that the `compared` grammars need."""
    constrained = [grammar for grammar in compared if grammar.has_token_features]
    classifier = TokenClassifier(constrained, corpus.tagset)
    if classifier.constraints == (corpus.classifier.constraints if corpus.classifier else set()):
        return corpus

    def classify(part: PreparedCorpus) -> PreparedCorpus:
        tokens = classifier.classify(
            part.corpus, corpus.provenance.properties.get("language", "deu")
        )
        strings, string_ids = to_strings(tokens).deduplicate()
        return replace(
            part,
            corpus=tokens,
            strings=strings,
            string_ids=string_ids,
            classifier=classifier if constrained else None,
        )

    unfiltered = None if corpus.unfiltered is None else classify(corpus.unfiltered)
    return replace(classify(corpus), unfiltered=unfiltered)


def match_grammar(
    grammar: Grammar, corpus: PreparedCorpus | None, preparation: Preparation | None = None
) -> Grammar:
    """Return `grammar` at the level of `corpus`, with emission rules for its token classes."""
    grammar = match_level(grammar, get_level(corpus, preparation))
    if corpus is None:
        return grammar
    return match_classes(grammar, corpus.strings.symbols, corpus.tagset)


def resolve_corpus(corpus: CorpusSource) -> PreparedCorpus | tuple[Path, ...]:
    """Return the prepared corpus that `corpus` is or is a part of, or else its sources."""
    if isinstance(corpus, PreparedCorpus):
        return corpus
    items: Any = list(corpus) if isinstance(corpus, Iterator) else corpus
    if isinstance(items, list | tuple) and items and isinstance(items[0], Utterance):
        parent = items[0].parent
        if not all(isinstance(item, Utterance) and item.parent is parent for item in items):
            cause = "the utterances of a list must all come from one corpus object"
            raise InputError(cause, code="invalid-argument")
        return parent[[item.index for item in items]]
    sources = resolve_sources(items)
    try:
        for source in sources if isinstance(items, list) and isinstance(items[0], str) else ():
            corpora.list_source_files(source)
    except InputError as error:
        if error.code == "file-not-found" and not Path(error.path or "").suffix:
            error.remedy = f"{error.remedy} {SENTENCE_REMEDY}"
        raise
    return sources


def split_corpora(value: object) -> list[Any]:
    """Split an argument for one corpus or several. A list of utterances is one corpus."""

    def is_corpus_object(item: object) -> bool:
        return isinstance(item, PreparedCorpus) or is_frame(item) or is_series(item)

    if isinstance(value, str) or is_corpus_object(value):
        return [value]
    items = list_items(value)
    return items if not items or are_paths(items) or any(map(is_corpus_object, items)) else [items]


def reload_corpus(
    corpus: PreparedCorpus, settings: Preparation, compared: Sequence[Grammar], progress: Progress
) -> PreparedCorpus:
    """Prepare `corpus` again from its sources, and keep its selected utterances."""
    return _load_sources(corpus.sources, settings, compared, corpus.selections, progress)


def _load_sources(
    sources: tuple[Path, ...],
    settings: Preparation,
    compared: Sequence[Grammar],
    selections: tuple[Selection, ...],
    progress: Progress,
) -> PreparedCorpus:
    terminals = frozenset(tag for grammar in compared for tag in grammar.tags)
    prepared = tagging.prepare_terminals(
        sources,
        require_level(compared, settings),
        terminals=terminals,
        is_for_shipped_grammars=bool(compared) and all(map(is_german_grammar, compared)),
        progress=progress,
    )
    prepared = apply_selections(prepared, selections)
    strings, string_ids = to_strings(prepared.corpus).deduplicate()
    unfiltered = prepared.corpus, strings, string_ids
    if (frequency_settings := get_frequency_settings(settings, selections)).has_frequency_filter:
        prepared = apply_frequency_filter(prepared, string_ids, frequency_settings)
        strings, string_ids = to_strings(prepared.corpus).deduplicate()
    names = (
        "stdin" if corpora.is_standard_input(source) else Path(os.path.abspath(source)).name  # noqa: PTH100
        for source in sources
    )
    name = "the bundled sample" if sources == (corpora.SAMPLE_DIRECTORY,) else ", ".join(names)
    loaded = PreparedCorpus(
        name=name,
        corpus=prepared.corpus,
        strings=strings,
        string_ids=string_ids,
        provenance=tagging.build_provenance(prepared, settings),
        load_funnel=prepared.funnel,
        notes=prepared.notes,
        preparation=settings,
        sources=sources,
        tagset=prepared.tagset,
        terminals=terminals,
        selections=selections,
    )
    if not frequency_settings.has_frequency_filter:
        return classify_corpus(loaded, compared)
    utterances, strings, string_ids = unfiltered
    complete = replace(loaded, corpus=utterances, strings=strings, string_ids=string_ids)
    return classify_corpus(replace(loaded, unfiltered=complete), compared)


def load_stored_corpus(
    sources: Sequence[Path],
    settings: Preparation,
    terminals: Collection[str] = (),
    progress: Progress = ignore_progress,
    selections: Sequence[Selection] = (),
) -> PreparationOutput:
    """Return the result of `tagging.prepare_tags`, with `selections` and the frequency filter."""
    if settings.has_frequency_filter and settings.level == "clauses":
        cause = "a prepared file stores utterances, but --types and --min-count count clauses"
        remedy = "Give these options to the command that reads the file."
        raise InputError(cause, remedy, code="conflicting-options")
    output = tagging.prepare_tags(sources, settings, terminals=terminals, progress=progress)
    output = apply_selections(output, selections)
    settings = get_frequency_settings(settings, selections)
    if not settings.has_frequency_filter:
        return output
    counted = tagging.prepare_terminals(
        sources, replace(settings, level="tags"), terminals=terminals, progress=progress
    )
    string_ids = to_strings(apply_selections(counted, selections).corpus).deduplicate()[1]
    return apply_frequency_filter(output, string_ids, settings)


def _is_loaded_for(corpus: PreparedCorpus, compared: Sequence[Grammar]) -> bool:
    """Return whether loading `corpus` for the `compared` grammars would give the same strings."""
    terminals = {tag for grammar in compared for tag in grammar.tags}
    are_shipped = all(map(is_german_grammar, compared))
    if require_level(compared, corpus.preparation).level == "clauses":
        return corpus.level == "clauses"
    if corpus.level == "clauses":
        return are_shipped
    if terminals <= corpus.terminals:
        return True
    if corpus.tagger == "terminals":
        is_as_written = not corpus.terminals or corpus.terminals <= terminals
        return (
            is_as_written and tagging.resolve_tag_aliases(corpus.corpus, terminals) is corpus.corpus
        )
    if are_shipped and corpus.is_foreign:
        return False
    known = tagging.identify_tagset(terminals)
    is_requested = bool(corpus.preparation.tagset or (known and known.name == "stts"))
    return corpus.tagset.name == "stts" and is_requested


def get_level(corpus: PreparedCorpus | None, preparation: Preparation | None) -> str | None:
    """Return the level of `corpus`, or without one the level that `preparation` requests."""
    if corpus is not None:
        return corpus.level
    return preparation.level if isinstance(preparation, Preparation) else None


def to_strings(corpus: Corpus) -> Strings:
    """Return one string of token classes per utterance of `corpus`."""
    corpora.check_utterance_lengths(corpus, corpus.lengths)
    classes, counts = get_classes(corpus), np.ones(len(corpus), np.intp)
    return Strings(classes.codes.astype(np.intp), corpus.offsets, classes.values, counts)


def rank_by_frequency(strings: Strings, mask: Mask, limit: int | None = None) -> Ints:
    """Return up to `limit` indices of `strings` in `mask`: most frequent, then shortest."""
    indices = mask.nonzero()[0]
    order = np.lexsort((strings.lengths[indices], -strings.counts[indices]))
    return indices[order[:limit]]


def list_examples(corpus: PreparedCorpus, mask: Mask, limit: int) -> list[str]:
    """Format the first utterance of each string that `rank_by_frequency` returns."""
    utterances = corpus.first_utterances[rank_by_frequency(corpus.strings, mask, limit)]
    return [corpus.tagged(utterance) for utterance in utterances]
