"""Per-step counts of the utterances that preparation changed or dropped."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from satzbau.core.arrays import Mask
from satzbau.core.corpora import Corpus, PreparedFile, ReadResult
from satzbau.core.tagging.columns import count_values, filter_utterances
from satzbau.core.tagging.preparation import Preparation
from satzbau.core.tagging.tagset import Tagset
from satzbau.core.tagging.tagsets import MAPPED, resolve_tagset


class FunnelStep(NamedTuple):
    """The numbers of utterances that a step changed (and kept) and dropped."""

    name: str
    changed: int
    dropped: int


@dataclass(frozen=True)
class Funnel:
    """The counts of all steps. `read` equals `kept` plus the sum of `dropped`."""

    read: int
    steps: tuple[FunnelStep, ...] = ()

    @property
    def dropped(self) -> dict[str, int]:
        counts: Counter[str] = Counter()
        for step in self.steps:  # a step recurs if a prepared corpus is prepared again
            counts[step.name] += step.dropped
        return dict(+counts)

    @property
    def kept(self) -> int:
        return self.read - sum(self.dropped.values())


@dataclass(frozen=True, eq=False)
class PreparationOutput:
    """A prepared corpus with the statistics and notes of its preparation."""

    corpus: Corpus
    funnel: Funnel
    dropped_by: NDArray[np.int32]
    """For each utterance that was read: 0 if it was kept, else the 1-based index of its step."""
    notes: tuple[str, ...] = ()
    tagger: str = "source"
    """A tagger's name; `source` if the tags came with the words, `terminals` if they came alone;
    `none` if no tagger knows the language."""
    prepared_files: tuple[PreparedFile, ...] = ()
    """The prepared files among the sources, whose own preparation `funnel` does not count."""
    properties: dict[str, str] = field(default_factory=dict)
    """Facts about the corpus, by name, that the cache and a prepared file store."""

    @cached_property
    def tagset(self) -> Tagset:
        """The tagset of `corpus`, as `properties` describe it."""
        name = self.properties.get("tagset", "xpos")
        tagset = resolve_tagset(name, {} if name == "words" else count_values(self.corpus.tags))
        if name != MAPPED:
            return tagset
        finite_verbs = frozenset(self.properties.get("finite_verbs", "").split())
        return replace(tagset, title="renamed tags", finite_verbs=finite_verbs)


def wrap_unprocessed(source: ReadResult, settings: Preparation) -> PreparationOutput:
    """Wrap strings of terminals, to which no preparation setting applies."""
    notes = source.notes
    if (
        replace(settings, clean=None, tagset=None, tag_map=None, level=None, layout=None)
        != Preparation()
    ):
        notes += ("Bare tags are used as they are: options for preparing a corpus do not apply.",)
    output = UtteranceFilter(source.corpus).build_output(notes, "terminals")
    return replace(output, properties={"layout": "+".join(source.layouts)})


class UtteranceFilter:
    """Filter a corpus step by step, recording each step's changed and dropped counts."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.source_indices: NDArray[np.intp] = np.arange(len(corpus))
        """The index of each remaining utterance in the original corpus."""
        self.notes: list[str] = []
        self._steps: dict[str, FunnelStep] = {}
        self._dropped_by = np.zeros(len(corpus), np.int32)

    def drop(self, step: str, dropped: Mask) -> None:
        """Remove the utterances in the mask `dropped` and count them under `step`."""
        self._record_counts(step, 0, int(dropped.sum()))
        if dropped.any():
            self._dropped_by[self.source_indices[dropped]] = list(self._steps).index(step) + 1
            self.corpus = filter_utterances(self.corpus, ~dropped)
            self.source_indices = self.source_indices[~dropped]

    def apply_edit(self, step: str, corpus: Corpus, changed: Mask) -> None:
        """Replace the corpus, count the `changed` utterances, and drop those left without words."""
        emptied = changed & (corpus.lengths == 0)
        self._record_counts(step, int((changed & ~emptied).sum()), 0)
        self.corpus = corpus
        self.drop(step, emptied)

    def _record_counts(self, name: str, changed: int, dropped: int) -> None:
        previous = self._steps.get(name, FunnelStep(name, 0, 0))
        self._steps[name] = FunnelStep(name, previous.changed + changed, previous.dropped + dropped)

    @property
    def funnel(self) -> Funnel:
        return Funnel(len(self._dropped_by), tuple(self._steps.values()))

    def build_output(self, notes: Iterable[str], tagger: str) -> PreparationOutput:
        all_notes = (*self.notes, *notes)
        return PreparationOutput(self.corpus, self.funnel, self._dropped_by, all_notes, tagger)
