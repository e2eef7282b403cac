"""The result of `curve`, with its tables and plots."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from statistics import fmean

lazy from matplotlib.axes import Axes

from satzbau.analysis.comparison.learning_curve import CurvePoint, FrequencyPoint
from satzbau.analysis.grouping import format_age
from satzbau.analysis.scores import CorpusSize
from satzbau.core.pcfg import Outcome
from satzbau.core.textio import Cell
from satzbau.rendering import Block, Field, Plot, Result, Table, Text
lazy from satzbau.rendering.plots import MARKERS, add_legend_below


@dataclass(frozen=True, repr=False)
class CurveResult(Result):
    """The learning curves by size, by age and by frequency.

    `outcome` and `leader` are the outcome and the winner of `posterior` on the whole corpus.
    `leader` also wins in every subsample of at least `leads_from_utterances` utterances.
    """

    corpus: CorpusSize
    by_size: list[CurvePoint]
    by_age: list[CurvePoint]
    by_frequency: list[FrequencyPoint]
    outcome: Outcome
    leader: str | None
    leads_from_utterances: int | None
    leads_from_age: int | None
    """In months."""
    leads_from_frequency: int | None
    """The highest `min_count` from which `leader` wins at every lower level."""
    signature: str
    notes: tuple[str, ...]

    def iter_blocks(self) -> Iterator[Block]:
        curves = [
            ("size", "by the number of utterances heard", self.by_size),
            ("age", "by the child's age", self.by_age),
        ]
        for key, title, points in (c for c in curves if c[2] and not self._has_only_levels):
            yield _build_table(key, f"Posterior probability {title}", points, self.leader)
            yield Plot(key, f"Lead over the best rival, {title}", partial(_draw_curve, points))
        if self.by_frequency:
            yield _build_frequency_table(self.by_frequency)
            title = "Lead over the best rival, by frequency level"
            yield Plot("frequency", title, partial(_draw_curve, self.by_frequency))
        yield Text(self.verdict, "strong")
        yield Text(f"Signature: {self.signature}", "quiet")

    @property
    def _has_only_levels(self) -> bool:
        return bool(self.by_frequency) and len(self.by_size) == 1 and not self.by_age

    @property
    def verdict(self) -> str:
        if self.leader is None:
            reason = "satzbau posterior gives the reason"
            return f"No grammar wins, even on the whole corpus ({self.outcome}): {reason}."
        verdict = f"{self.leader} wins from {self.leads_from_utterances:,} utterances on"
        verdict += ", in every subsample"
        if self.leads_from_age is not None:
            verdict += f", and from age {format_age(self.leads_from_age)}"
        if self.by_frequency:
            levels = f"at every frequency level from {self.leads_from_frequency:,} down"
            if self.leads_from_frequency == self.by_frequency[-1].min_count:
                only = " only" if len(self.by_frequency) > 1 else ""
                levels = f"at the lowest frequency level{only}"
            verdict = f"{self.leader} wins" if self._has_only_levels else f"{verdict}, and"
            verdict += f" {levels}"
        if self.outcome == "prior":
            verdict += ". Even on the whole corpus, it wins on simplicity and not on fit"
        return f"{verdict}."


def _build_table(key: str, title: str, points: list[CurvePoint], leader: str | None) -> Table:
    names = list(points[0].log_posteriors)
    fields = [Field("age")] if key == "age" else []
    fields += [Field("utterances", ",d"), *(Field(name, ".3f") for name in names), Field("leader")]
    if lead_name := leader if len(names) > 1 else None:
        fields.append(Field(f"{'lowest lead' if key == 'size' else 'lead'} of {leader}", "+,.0f"))
    rows: list[list[Cell]] = []
    plain_rows: list[list[Cell]] = []
    for point in points:
        ages = [point.age or 0] if key == "age" else []
        numbers = [point.utterances, *map(point.compute_probability, names)]
        leads = [min(point.compute_margins(lead_name))] if lead_name else []
        pairs = set(zip(point.leaders, point.outcomes, strict=True))
        labels = {n if o == "supported" else f"{n or 'none'} ({o})" for n, o in pairs}
        leaders = " or ".join(sorted(map(str, labels)))
        rows.append([*map(format_age, ages), *numbers, leaders, *leads])
        winner = point.leaders[0] if len(set(point.leaders)) == 1 else None
        outcome = point.outcomes[0] if len(pairs) == 1 else "mixed"
        plain_rows.append([*ages, *numbers, winner, *leads, outcome])
    note = (
        "Means over the subsamples. With little input the prior favours the smallest grammar, "
        "so the leader is the winner by the rules of posterior, and not the most probable grammar."
    )
    table = Table(key, title, fields, rows, note if key == "size" else "")
    return table.with_plain([*fields, Field("outcome")], plain_rows)


def _build_frequency_table(points: list[FrequencyPoint]) -> Table:
    fields = [Field("min count", ",d"), Field("distinct", ",d"), Field("grammar")]
    fields.append(Field("parsed", ".1%"))
    fields += [Field(h, ",.0f", "strict score") for h in ("posterior", "likelihood", "prior")]
    fields.append(Field("outcome"))
    rows: list[list[Cell]] = []
    plain_rows: list[list[Cell]] = []
    for point in points:
        ranking = sorted(point.log_posteriors.items(), key=lambda item: -item[1][0])
        for rank, (name, (score,)) in enumerate(ranking):
            prior, share = point.log_priors[name], point.parsed[name] / point.utterances
            cells = point.min_count, point.distinct, name, share, score, score - prior, prior
            rows.append([*cells, "" if rank else point.outcomes[0]])
            plain_rows.append([*cells, point.outcomes[0], rank + 1])
    note = "A level has the strings that occur at least that often. Its best grammar is first."
    table = Table("frequency", "Scores by frequency level", fields, rows, note)
    return table.with_plain([*fields, Field("rank", "d")], plain_rows)


def _draw_curve(points: Sequence[CurvePoint], axes: Axes) -> None:
    x = [point.utterances if point.age is None else point.age for point in points]
    levels = [point.min_count for point in points if isinstance(point, FrequencyPoint)]
    x = levels or x
    for name, marker in zip(points[0].log_posteriors, cycle(MARKERS)):
        margins = [point.compute_margins(name) for point in points]
        (line,) = axes.plot(x, list(map(fmean, margins)), marker=marker, markersize=4, label=name)
        low, high = list(map(min, margins)), list(map(max, margins))
        axes.fill_between(x, low, high, color=line.get_color(), alpha=0.15, linewidth=0)
    axes.axhline(0, color="#777777", linewidth=0.8)
    axes.set_yscale("symlog", linthresh=100)
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.set_ylabel("strict log-posterior, less the best rival's")
    if points[0].age is None:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.set_xlabel("strings that occur at least this often" if levels else "utterances")
        if levels:
            axes.set_xticks(levels)
            axes.set_xticks([], minor=True)
            axes.invert_xaxis()
    else:
        axes.locator_params("x", integer=True, steps=[1, 3, 6])
        axes.xaxis.set_major_formatter(lambda months, _: format_age(int(months)))
        axes.set_xlabel("all speech up to this age (years;months)")
    add_legend_below(axes, list(points[0].log_posteriors))
