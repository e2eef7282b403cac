"""Figures 1, 2, 6 and 7 of Chang, Lieven & Tomasello, for the learners that were run."""

from collections.abc import Iterator, Sequence
from functools import partial

lazy from matplotlib.axes import Axes

from satzbau.core.bigspa import PAPER_LEARNERS, LearnerScore, MeanScore
from satzbau.rendering import Plot
from satzbau.rendering.plots import COLOURS, MARKERS

_BASELINES = {"chance", "bigram"}
_N_GRAMS = {learner.name for learner in PAPER_LEARNERS[:6]}
_AXIS_LABEL = "Sentence prediction accuracy (%)"


def iter_plots(scores: Sequence[LearnerScore], means: Sequence[MeanScore]) -> Iterator[Plot]:
    """Yield the plots. Learners that are not in the paper appear in Figures 6 and 7."""
    names = list(dict.fromkeys(mean.learner for mean in means))
    n_grams = [name for name in names if name in _N_GRAMS]
    others = [name for name in names if name in _BASELINES or name not in _N_GRAMS]
    has_others = not set(others) <= _BASELINES
    groups = [] if has_others and set(n_grams) <= _BASELINES else [(n_grams, 1, 2)]
    groups += [(others, 6, 7)] if has_others else []
    for learners, means_figure, corpus_figure in groups:
        bars = [mean for mean in means if mean.learner in learners]
        is_mean = max(mean.corpora for mean in bars) > 1
        title = f"{'Mean SPA' if is_mean else 'SPA'}, with the number of correct utterances"
        size = (6.8, 1.3 + 0.24 * len(bars))
        yield Plot(f"figure{means_figure}", title, partial(_draw_means, bars, learners), size)

        condition = bars[0].condition
        points = [s for s in scores if s.condition == condition and s.learner in learners]
        size = (7.6, max(1.2 + 0.3 * bars[0].corpora, 0.9 + 0.22 * len(learners)))
        draw = partial(_draw_corpora, points, learners)
        yield Plot(f"figure{corpus_figure}", f"SPA by corpus, {condition}", draw, size)


def _draw_means(means: Sequence[MeanScore], learners: Sequence[str], axes: Axes) -> None:
    conditions = list(dict.fromkeys(mean.condition for mean in means))
    height = 0.8 / len(conditions)
    for index, condition in enumerate(conditions):
        rows = [mean for mean in means if mean.condition == condition]
        positions = [learners.index(mean.learner) + height * (index + 0.5) - 0.4 for mean in rows]
        corpora = f" ({rows[0].corpora} corpora)" if rows[0].corpora > 1 else ""
        bars = axes.barh(positions, [mean.spa for mean in rows], height, label=condition + corpora)
        axes.bar_label(bars, [f"{mean.correct:,.0f}" for mean in rows], padding=3, fontsize=8)
    axes.margins(x=0.12)
    _label_axes(axes, learners)
    axes.figure.legend(loc="outside lower center", ncols=len(conditions))


def _draw_corpora(scores: Sequence[LearnerScore], learners: Sequence[str], axes: Axes) -> None:
    corpora = list(dict.fromkeys(score.corpus for score in scores))
    for index, learner in enumerate(learners):
        # Offset each learner within the row, so that equal scores stay visible.
        shift = 0.5 * ((index + 0.5) / len(learners) - 0.5)
        rows = [score for score in scores if score.learner == learner]
        positions = [corpora.index(score.corpus) + shift for score in rows]
        marker, colour = MARKERS[index % len(MARKERS)], COLOURS[index % len(COLOURS)]
        spa = [score.spa for score in rows]
        axes.plot(spa, positions, ls="", marker=marker, markersize=5, color=colour, label=learner)
    for row in range(0, len(corpora), 2):
        axes.axhspan(row - 0.5, row + 0.5, color="0.95", zorder=0)
    _label_axes(axes, corpora)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), handletextpad=0.2)


def _label_axes(axes: Axes, rows: Sequence[str]) -> None:
    axes.set_yticks(range(len(rows)), rows)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.set_xlim(left=0)
    axes.set_xlabel(_AXIS_LABEL)
