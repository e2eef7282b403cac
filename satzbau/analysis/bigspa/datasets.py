"""Construction of BIG–SPA trials from the user's corpora."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeGuard

from satzbau.core import InputError, Progress, bigspa, corpora, tagging
from satzbau.core.bigspa import TRAIN_TEST, Trial, Utterances, build_paper_trials, encode_corpora
from satzbau.core.corpora import Corpus
from satzbau.core.tagging import Preparation
lazy from satzbau.core.grammars import Grammar
lazy from satzbau.inputs import PreparedCorpus, drop_by_frequency, load_corpus, to_strings

type Source = str | os.PathLike[str] | PreparedCorpus
type _Grammar = Grammar
type _Prepared = PreparedCorpus  # An alias keeps the dataclass below from importing the engine.


@dataclass(frozen=True)
class CorpusSummary:
    """Corpus statistics. `dropped` counts unused utterances.

    `typology` follows from `segment_ratio`. It is None for tags, and without that ratio.
    """

    name: str
    utterances: int
    dropped: dict[str, int]
    types: int
    tokens: int
    type_token_ratio: float
    typology: str | None
    segment_ratio: float | None
    """The mean type/token ratio in segments of equal size; None if the corpus is too small."""


@dataclass
class DatasetBuilder:
    """Collects the trials of corpora, with a summary of each corpus and notes."""

    tags: bool
    preparation: Preparation | None
    progress: Progress
    grammars: Sequence[_Grammar] = ()
    trials: list[Trial] = field(default_factory=list)
    summaries: list[CorpusSummary] = field(default_factory=list)
    prepared: list[_Prepared] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        preparation = self.preparation or Preparation()
        unselected = replace(preparation, roles=(), speakers=(), ages=None, language=None)
        unselected = replace(unselected, types=False, min_count=1)
        if not self.tags and unselected not in (Preparation(), Preparation(clean=False)):
            cause = "cleaning and tagging options do not apply to --level words"
            remedy = "Add --level tags, or use only --role, --speaker, --age and --language."
            raise InputError(cause, remedy, code="conflicting-options")

    def add_corpora(self, sources: Sequence[Source]) -> None:
        """Add each corpus's paper trials. Every speaker but the target child is an adult."""
        keys = (Path(s).resolve() if _is_path(s) else id(s) for s in sources)
        distinct = dict(zip(keys, sources, strict=True)).values()
        if len(distinct) < len(sources):
            self.notes.append("A corpus that was named more than once counts once.")
        name_counts = Counter(map(_get_corpus_name, distinct))
        for index, source in enumerate(distinct, 1):
            self.progress("Reading corpora", index - 1, len(distinct))
            corpus, dropped = self._load_source(source)
            if name_counts[name := _get_corpus_name(source)] > 1:
                name = str(source) if _is_path(source) else f"{name} ({index})"
            (utterances,) = encode_corpora([corpus], tags=self.tags)
            is_child = corpus.role.mask("Target_Child".__eq__)
            if not is_child.any():
                is_child = corpus.role.mask("Child".__eq__)
            if not is_child.any() and (corpus.speaker.mask(bool) & ~corpus.role.mask(bool)).any():
                self.notes.append(f"{name} has no known child, so all speakers count as adults.")
            parts = [utterances.take(~is_child), utterances.take(is_child)]
            self._add_trials(
                build_paper_trials(name, *self._summarise_corpus(name, parts, dropped))
            )

    def add_pair(self, training_source: Source, test_source: Source) -> None:
        """Add a trial that trains on all of one corpus and tests on all of another."""
        training, training_dropped = self._load_source(training_source)
        test, test_dropped = self._load_source(test_source)
        dropped = dict(Counter(training_dropped) + Counter(test_dropped))
        name, parts = (
            _get_corpus_name(test_source),
            encode_corpora([training, test], tags=self.tags),
        )
        self._add_trials([Trial(name, TRAIN_TEST, *self._summarise_corpus(name, parts, dropped))])

    def _load_source(self, source: Source) -> tuple[Corpus, dict[str, int]]:
        """Return the corpus, and the number of dropped utterances by reason."""
        if self.tags or not isinstance(source, str | os.PathLike):
            prepared = load_corpus(source, self.preparation, self.progress, grammars=self.grammars)
            self.prepared.append(prepared)
            self.notes += prepared.notes
            return prepared.corpus, prepared.funnel.dropped
        path = source if isinstance(source, Path) else Path(source)
        layout = self.preparation.layout if self.preparation else None
        read_result = corpora.read_sources([path], layout=layout, progress=self.progress)
        selection = tagging.UtteranceFilter(read_result.corpus)
        tagging.apply_selection(selection, self.preparation or Preparation(), defaults=False)
        self.notes += (*read_result.notes, *selection.notes)
        selection.drop("unintelligible", read_result.unintelligible[selection.source_indices])
        if self.preparation and self.preparation.has_frequency_filter:
            words = replace(selection.corpus, tags=selection.corpus.words.map(str.lower))
            drop_by_frequency(selection, to_strings(words).deduplicate()[1], self.preparation)
        if path.resolve().is_relative_to(corpora.SAMPLE_DIRECTORY.resolve()):
            self.notes.append(tagging.DEMO_NOTE)
        name, corpus = _get_corpus_name(source), selection.corpus
        counts = tagging.count_values(corpus.language)
        languages = [code for code, count in counts.items() if code and count > len(corpus) / 10]
        if len(languages) > 1:
            self.notes.append(
                f"{name} is run as one corpus, but mixes {' and '.join(languages)}. Choose a "
                "--language, or name each corpus in it, as in --corpus DIRECTORY/*."
            )
        return corpus, selection.funnel.dropped

    def _summarise_corpus(
        self, name: str, parts: list[Utterances], dropped: dict[str, int]
    ) -> list[Utterances]:
        """Record a summary, and return `parts` without the empty utterances."""
        kept = [part if part.lengths.all() else part.take(part.lengths > 0) for part in parts]
        size = sum(map(len, kept))
        if empty_count := sum(map(len, parts)) - size:
            dropped = dropped | {"no words": empty_count}
        types, tokens, segment_ratio = diversity = bigspa.measure_diversity(kept)
        ratio, typology = types / max(tokens, 1), None if self.tags else diversity.typology
        self.summaries.append(
            CorpusSummary(name, size, dropped, types, tokens, ratio, typology, segment_ratio)
        )
        return kept

    def _add_trials(self, trials: list[Trial]) -> None:
        """Add the runnable trials of one corpus. Raise `empty-corpus` if there is none."""
        name, is_pair = trials[0].corpus, trials[0].condition == TRAIN_TEST
        if not len(trials[0].training):
            if is_pair:
                raise InputError("--train has no intelligible utterance", code="empty-corpus")
            cause = f"{name} has no intelligible adult utterance to train on"
            remedy = "To train on a child's speech, use --train and --test."
            raise InputError(cause, remedy, code="empty-corpus")
        testable = [trial for trial in trials if (trial.test.lengths > 1).any()]
        if not testable:
            cause = f"{name} has no test utterance of two words or more"
            hint = "" if is_pair else " Only every tenth adult utterance is tested."
            raise InputError(
                cause, f"Words must be separated by spaces.{hint}", code="empty-corpus"
            )
        self.trials += testable
        reason = "no test utterance has two words or more"
        self.notes += [
            f"{name}: {t.condition} is left out: {reason}." for t in trials if t not in testable
        ]


def _is_path(source: Source) -> TypeGuard[str | os.PathLike[str]]:
    return isinstance(source, str | os.PathLike) and not isinstance(source, corpora.MemoryFile)


def _get_corpus_name(source: Source) -> str:
    if not isinstance(source, str | os.PathLike):
        return source.name
    name = Path(os.path.abspath(source)).name  # noqa: PTH100 (Path.resolve would follow links)
    return "the bundled sample" if source == corpora.SAMPLE_DIRECTORY else name
