"""The tables and plots of `posterior`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from operator import attrgetter
from statistics import stdev

lazy from matplotlib.axes import Axes

from satzbau.analysis.comparison.attribution import Attribution
from satzbau.analysis.comparison.mixture import MixtureFit
from satzbau.analysis.comparison.robustness import HeldOutScores, RestartScores
from satzbau.analysis.comparison.subset_diagnostics import MEASURE_NAMES, SubsetDiagnostics
from satzbau.analysis.scores import CorpusSize, GrammarScore
from satzbau.core.pcfg import KNESER_NEY, KNESER_NEY_ORDER, Margin
from satzbau.core.textio import Cell
from satzbau.rendering import Field, Plot, Table

_TERMS = ("posterior", "likelihood", "prior")
_get_terms = attrgetter(*(f"log_{term}" for term in _TERMS))


def format_baseline_name(name: str) -> str:
    """Return the label of a key of `baselines`."""
    return f"Kneser–Ney {KNESER_NEY_ORDER}-gram" if name == KNESER_NEY else f"tag {name}"


def build_strict_table(
    scores: list[GrammarScore],
    baselines: dict[str, float],
    size: CorpusSize,
    *,
    mark_named: bool = True,
) -> Table:
    """Tabulate each grammar's coverage and strict score, followed by the n-gram baselines.

    With `mark_named`, an asterisk follows the name of each grammar that the user named.
    """
    fields = [
        Field("grammar"),
        Field("rules", ",d"),
        *(Field(header, ".1%", "parsed") for header in ("all", "distinct")),
        *(Field(term, ",.0f", "strict score") for term in _TERMS),
        Field("noise", ".1%", "strict score"),
    ]
    rows: list[Sequence[Cell]] = [
        (
            f"{score.name} *" if mark_named and score.named else score.name,
            score.rules,
            *(score.parsed / size.utterances, score.parsed_distinct / size.distinct),
            *(*_get_terms(score.strict), score.strict.noise_share),
        )
        for score in scores
    ]
    rows += [(format_baseline_name(n), *[""] * 3, v, *[""] * 3) for n, v in baselines.items()]
    note = "Posterior = likelihood (fit) + prior (simplicity), as natural logs. Higher is better."
    if mark_named and any(score.named for score in scores):
        note += " * Named by you."
    return Table("strict", str(size), fields, rows, note)


def build_subset_table(scores: list[GrammarScore]) -> Table:
    """Tabulate the subset score, in the layout of Heuser & Tsvilodub's Table 2."""
    return Table(
        "subset",
        "The subset score of Heuser & Tsvilodub, which has no part in the verdict",
        [Field("grammar"), *(Field(term, ",.0f") for term in _TERMS)],
        [(score.name, *_get_terms(score.subset)) for score in scores],
    )


def build_scores_table(
    scores: list[GrammarScore], baselines: dict[str, float], size: CorpusSize
) -> Table:
    """Join the tables of both scores, for export."""
    strict = build_strict_table(scores, baselines, size, mark_named=False)
    subset = build_subset_table(scores)
    subset_fields = [field._replace(group="subset score") for field in subset.fields]

    def join[T](strict_cells: Sequence[T], subset_cells: Sequence[T]) -> list[T]:
        *coverage, posterior, likelihood, prior, noise = strict_cells
        return [*coverage, *subset_cells[1:], posterior, noise, likelihood, prior]

    rows = [join(*pair) for pair in zip_longest(strict.rows, subset.rows, fillvalue=[""] * 4)]
    return replace(strict, key="scores", fields=join(strict.fields, subset_fields), rows=rows)


def build_margins_table(scores: list[GrammarScore], over_noise: Margin, resampled: str) -> Table:
    """Tabulate the best grammar's margin over each rival and over noise, with its two parts."""
    fields = [Field("over"), Field("margin", "+z,.0f")]
    fields += [Field(header, "+z,.0f", "95% interval") for header in ("from", "to")]
    fields += [Field(header, "+z,.0f", "its two parts") for header in ("likelihood", "prior")]
    rows: list[Sequence[Cell]] = [
        (score.name, *score.margin, score.likelihood_margin.margin, score.prior_margin)
        for score in scores
        if score.margin and score.likelihood_margin
    ]
    rows.append(("noise alone", *over_noise, over_noise.margin, ""))
    note = f"Bootstrap over {resampled}. Noise is tags in random order, and has no prior."
    return Table("margins", f"The lead of {scores[0].name} in the strict score", fields, rows, note)


def build_restarts_table(restarts: RestartScores) -> Table:
    """Tabulate the spread of each grammar's strict score over its starts."""
    headers = ("usual starts", "highest", "lowest", "standard deviation")
    fields = [Field("grammar"), *(Field(header, ",.1f") for header in headers)]
    rows = [(name, s[0], max(s), min(s), stdev(s)) for name, s in restarts.log_posteriors.items()]
    note = "The comparison uses each grammar's highest."
    return Table("restarts", "The strict score from random starts", fields, rows, note)


def build_held_out_table(scores: HeldOutScores) -> Table:
    """Tabulate the held-out cross-entropy of the grammars and the baselines."""
    models = [
        *scores.grammars,
        *(replace(b, name=format_baseline_name(b.name)) for b in scores.baselines),
    ]
    return Table(
        "held-out",
        f"Cross-entropy of held-out utterances, in {scores.folds} folds",
        [Field("model"), *(Field(h, ".4f") for h in ("nats a word", "best fold", "worst fold"))],
        [(m.name, m.cross_entropy, min(m.by_fold), max(m.by_fold)) for m in models],
        "Lower is better. Each grammar is mixed with noise, as in the strict score.",
    )


def iter_diagnostics_tables(diagnostics: SubsetDiagnostics) -> Iterator[Table]:
    """Yield the means per grammar, their correlations, and the ranking after each step."""
    fields = [Field("grammar"), *(Field(name, ",.2f", "mean") for name in MEASURE_NAMES)]
    fields += [Field(h, ".2f", "correlation") for h in ("likelihood, length", "length, ln parses")]
    get_means = attrgetter("mean_log_likelihood", "mean_length", "mean_parses")
    rows: list[Sequence[Cell]] = [
        (row.name, *get_means(row), row.likelihood_with_length, row.length_with_log_parses)
        for row in diagnostics.grammars
    ]
    yield Table("diagnostics", "The utterances that each grammar parses", fields, rows)
    if pairs := [(" and ".join(c.between), c.r, c.p) for c in diagnostics.correlations]:
        fields = [Field("between"), Field("r", ".4f"), Field("p", ".4f")]
        table = Table(
            "correlations", "Correlations of those means across the grammars", fields, pairs
        )
        rows = [(*c.between, c.r, c.p) for c in diagnostics.correlations]
        yield table.with_plain([Field("first"), Field("second"), *fields[1:]], rows)
    fields = [Field("step"), Field("best first")]
    rankings = [(step.step, ", ".join(step.ranking)) for step in diagnostics.steps]
    table = Table("steps", "The ranking after each step of the subset score", fields, rankings)
    rows = [(s.step, *entry) for s in diagnostics.steps for entry in enumerate(s.ranking, 1)]
    yield table.with_plain([Field("step"), Field("rank", "d"), Field("grammar")], rows)


def iter_attribution_tables(attribution: Attribution) -> Iterator[Table]:
    """Yield the non-empty tables of rules and of strings that contribute to one margin."""
    rival, margin_fields = attribution.rival, [Field("utterances", ",d"), Field("margin", "+,.0f")]
    title = f"Where {attribution.leader} gains on {rival}"
    if rows := [(c.rule, c.utterances, c.margin, c.example) for c in attribution.constructions]:
        fields = [Field("rule"), *margin_fields, Field("example")]
        yield Table(f"constructions-{rival}", f"{title}: constructions", fields, rows)
    if rows := [
        (c.example, c.utterances, c.margin, "yes" if c.rival_parses else "no")
        for c in attribution.utterances
    ]:
        fields = [Field("example"), *margin_fields, Field("rival parses")]
        yield Table(f"utterances-{rival}", f"{title}: single tag strings", fields, rows)


def build_mixture_table(mixture: MixtureFit) -> Table:
    """Tabulate the mixture weights of the grammars, in descending order, and of noise."""
    share_fields = (Field(header, ".1%") for header in ("share", "parsed by it alone"))
    fields = [Field("source"), *share_fields, Field("probabilities")]
    rows: list[Sequence[Cell]] = [
        (name, share, mixture.parsed_alone[name], "fitted" if name in mixture.fitted else "its own")
        for name, share in sorted(mixture.shares.items(), key=lambda item: -item[1])
    ]
    rows.append(("noise", mixture.noise_share, "", "fitted"))
    caution = (
        "A fitted grammar can gain a share by specialising in what the others parse too, even in "
        "monolingual speech. For firm shares, give grammars that `train --out` has fitted to "
        "monolingual corpora."
    )
    note = caution if mixture.fitted else ""
    if not mixture.converged:
        note = f"{note} The fit has not converged.".lstrip()
    return Table("mixture", "All grammars at once, as sources of the corpus", fields, rows, note)


def build_coverage_plot(scores: list[GrammarScore], size: CorpusSize) -> Plot:
    """Plot Heuser & Tsvilodub's Figure 1, with bars for distinct strings added."""

    def draw_bars(axes: Axes) -> None:
        series = {
            "of utterances": [score.parsed / size.utterances for score in scores],
            "of distinct tag strings": [score.parsed_distinct / size.distinct for score in scores],
        }
        styles = ((-0.2, "#4a4a4a"), (0.2, "#b4b4b4"))
        for (label, shares), (offset, colour) in zip(series.items(), styles, strict=True):
            positions = [i + offset for i in range(len(scores))]
            bars = axes.barh(positions, shares, 0.38, label=label, color=colour)
            axes.bar_label(bars, fmt="{:.1%}", padding=3)
        axes.set_yticks(range(len(scores)), [score.name for score in scores])
        axes.invert_yaxis()
        axes.set_xlim(0, 1.1)
        axes.xaxis.set_major_formatter("{x:.0%}")
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), borderaxespad=2, ncols=2)

    title = "The share that each grammar parses"
    return Plot("coverage", title, draw_bars, (6.4, 1.2 + len(scores) / 2))


def build_margins_plot(scores: list[GrammarScore]) -> Plot:
    """Plot the best grammar's margin over each rival, with its interval."""

    def draw_margins(axes: Axes) -> None:
        rivals = {score.name: score.margin for score in scores if score.margin}
        margins, lows, highs = zip(*rivals.values(), strict=True)
        axes.hlines(range(len(rivals)), lows, highs, linewidth=2)
        axes.plot(margins, range(len(rivals)), "o", markersize=5)
        axes.axvline(0, color="#777777", linewidth=0.8)
        axes.set_yticks(range(len(rivals)), list(rivals))
        axes.set_ylim(len(rivals) - 0.5, -0.5)
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.set_xlabel("margin in the strict log-posterior, with its 95% interval")

    title = f"The lead of {scores[0].name} over each rival"
    return Plot("margins", title, draw_margins, (6.4, 0.9 + len(scores) / 3))
