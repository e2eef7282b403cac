"""The result of `bigspa`, and its tables."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

from satzbau.analysis.bigspa.datasets import CorpusSummary
from satzbau.core import bigspa
from satzbau.core.bigspa import LearnerScore, MeanScore, PairedTest, WelchTest
from satzbau.core.textio import Cell
from satzbau.rendering import Block, Field, Result, Table
from satzbau.results.bigspa_plots import iter_plots

_CORPUS, _CONDITION, _LEARNER = Field("Corpus"), Field("Condition"), Field("Learner")
_T_TEST = (Field("t", ".2f"), Field("df", ".3g"), Field("p", ".2g"))
_MAX_LENGTH_COLUMN = 9


@dataclass(frozen=True, repr=False)
class BigSpaResult(Result):
    """`results` has one entry for each corpus, condition and learner. SPA is in percent."""

    level: str
    corpora: tuple[CorpusSummary, ...]
    results: tuple[LearnerScore, ...]
    means: tuple[MeanScore, ...]
    paired_tests: tuple[PairedTest, ...]
    welch_tests: tuple[WelchTest, ...]
    notes: tuple[str, ...]

    def iter_blocks(self) -> Iterator[Block]:
        yield self._build_results_table()
        if len(self.corpora) > 1:
            yield self._build_means_table()
        if self.paired_tests:
            yield self._build_paired_table()
        yield self._build_length_table()
        yield self._build_corpora_table()
        if self.welch_tests:
            yield self._build_welch_table()
        if any(score.errors for score in self.results):
            yield self._build_errors_table()
        yield from iter_plots(self.results, self.means)

    def _build_results_table(self) -> Table:
        fields = [
            *(_CORPUS, _CONDITION, _LEARNER, Field("Tested", ",d"), Field("Correct", ",.0f")),
            *(Field("SPA", ".1f"), *(Field(bound, ".1f", "95% CI") for bound in ("from", "to"))),
        ]
        rows: list[Sequence[Cell]] = [
            (s.corpus, s.condition, s.learner, s.tested, s.correct, s.spa, *bounds)
            for s in self.results
            for bounds in [s.interval or (None, None)]
        ]
        title = f"Sentence prediction accuracy (SPA) on {self.level}"
        note = f"SPA is the percentage of test utterances with all their {self.level} in order."
        return Table("results", title, fields, rows, note)

    def _build_means_table(self) -> Table:
        counts = Field("Corpora", "d"), Field("Tested", ",d"), Field("Correct", ",.0f")
        fields = [_CONDITION, _LEARNER, *counts, Field("Mean SPA", ".1f")]
        minimum = bigspa.MIN_TEST_CORPUS_COUNT
        is_untested = any(mean.corpora < minimum for mean in self.means)
        note = (
            f"A condition with fewer than {minimum} corpora has no t-test." if is_untested else ""
        )
        return Table("means", "Over all corpora", fields, self.means, note)

    def _build_paired_table(self) -> Table:
        fields = [_CONDITION, _LEARNER, Field("Against"), Field("Difference", "+.1f"), *_T_TEST]
        get_row = attrgetter("condition", "learner", "other", "difference", "t", "df", "p")
        rows = list(map(get_row, self.paired_tests))
        return Table("paired", "Paired t-tests across corpora", fields, rows)

    def _build_welch_table(self) -> Table:
        groups = (Field(kind, "+.1f", "Difference") for kind in ("Analytic", "Synthetic"))
        fields = [_CONDITION, _LEARNER, Field("Against"), *groups, *_T_TEST]
        columns = "condition", "learner", "other", "analytic", "synthetic", "t", "df", "p"
        rows = list(map(attrgetter(*columns), self.welch_tests))
        return Table("welch", "Welch's t-tests: analytic against synthetic corpora", fields, rows)

    def _build_length_table(self) -> Table:
        tested: dict[tuple[str, str, int], int] = defaultdict(int)
        correct: dict[tuple[str, str, int], float] = defaultdict(float)
        for score in self.results:
            for entry in score.by_length:
                key = score.condition, score.learner, min(entry.length, _MAX_LENGTH_COLUMN)
                tested[key] += entry.tested
                correct[key] += entry.correct
        lengths = sorted({length for _, _, length in tested})
        headers = [f"{n}+" if n == _MAX_LENGTH_COLUMN else str(n) for n in lengths]
        fields = [_CONDITION, _LEARNER, *(Field(header, ".1f", "Length") for header in headers)]
        rows: list[list[Cell]] = []
        for mean in self.means:
            keys = [(mean.condition, mean.learner, length) for length in lengths]
            spa = (100 * correct[key] / tested[key] if tested[key] else None for key in keys)
            rows.append([mean.condition, mean.learner, *spa])
        note = "The test utterances of all corpora are pooled." if len(self.corpora) > 1 else ""
        return Table("lengths", f"SPA by number of {self.level}", fields, rows, note)

    def _build_corpora_table(self) -> Table:
        counts = (Field(header, ",d") for header in ("Utterances", "Dropped", "Tokens", "Types"))
        size = f"{bigspa.SEGMENT_TOKEN_COUNT:,}"
        fields = [_CORPUS, *counts, Field("Type/token", ".3f"), Field("Typology")]
        fields.append(Field(f"Ratio in {size}", ".3f"))
        rows = [
            (
                *(c.name, c.utterances, sum(c.dropped.values()), c.tokens, c.types),
                *(c.type_token_ratio, c.typology, c.segment_ratio),
            )
            for c in self.corpora
        ]
        if self.level == "tags":
            return Table("corpora", "Corpora", fields[:-3], [row[:-3] for row in rows])
        note = (
            f"Synthetic means a ratio above {bigspa.SYNTHETIC_RATIO_THRESHOLD} in segments of "
            f"{size} tokens. A smaller corpus is not classified."
        )
        return Table("corpora", "Corpora", fields, rows, note)

    def _build_errors_table(self) -> Table:
        """List the errors. Corpus, condition and learner are displayed only if they vary."""
        columns = {_CORPUS: "corpus", _CONDITION: "condition", _LEARNER: "learner"}
        values = {name: set(map(attrgetter(name), self.results)) for name in columns.values()}
        labels = {field: name for field, name in columns.items() if len(values[name]) > 1}
        fields = [*labels, Field("Target"), Field("Produced"), Field("Times", ",d")]
        rows = [
            (*(getattr(score, name) for name in labels.values()), *error)
            for score in self.results
            for error in score.errors
        ]
        note = "Each choice follows the true words so far, so a word can be produced twice."
        table = Table("errors", "Wrong utterances, the commonest first", fields, rows, note)
        constants = {f: values[name].pop() for f, name in columns.items() if f not in labels}
        return table.with_plain([*fields, *constants], [(*r, *constants.values()) for r in rows])
