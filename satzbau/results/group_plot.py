"""Plot one value with its interval for each group of utterances."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import cycle, groupby
from typing import NamedTuple

import numpy as np
lazy from matplotlib.axes import Axes
lazy from matplotlib.ticker import PercentFormatter

from satzbau.analysis.grouping import SCALE_NAMES, Group
from satzbau.core.textio import get_common_directory
from satzbau.rendering import Plot
lazy from satzbau.rendering.plots import COLOURS, MARKERS, add_legend_below

_MAX_TICK_COUNT, _MAX_UPRIGHT_TICK_CHARACTERS, _MAX_LABELLED_ROWS = 16, 80, 100
# A longer run of empty bands is shortened to this many, and no line crosses it.
_MAX_EMPTY_BANDS = 3
_SCALE_LABELS = {"age": "age (years;months)", "lines": "lines", "utterances": "utterances"}


class Point(NamedTuple):
    """A group's value with its interval, which may be infinite."""

    group: Group
    value: float
    low: float
    high: float
    is_filled: bool = True
    annotation: str = ""


def build_group_plot(title: str, label: str, points: Sequence[Point], *, is_share: bool) -> Plot:
    """Plot bands and blocks as lines, and other groups as rows. `label` names the value axis."""
    if on_scale := [point for point in points if point.group.start is not None]:
        return Plot("groups", title, partial(_draw_lines, on_scale, label, is_share), (6.4, 4))
    height = 1.5 + 0.2 * min(len(points), _MAX_LABELLED_ROWS)
    return Plot("groups", title, partial(_draw_rows, points, label, is_share), (6.4, height))


def _draw_lines(points: Sequence[Point], label: str, is_share: bool, axes: Axes) -> None:
    """Draw one line for each combination of the keys before the last, which is the scale."""
    first = points[0].group
    scale = next(name for name in first.keys if name in SCALE_NAMES)
    bands = dict(sorted({p.group.start or 0: p.group.keys[scale] for p in points}.items()))
    steps = np.diff(list(bands), prepend=min(bands)) // ((first.stop or 0) - (first.start or 0))
    positions = dict(zip(bands, np.minimum(steps, _MAX_EMPTY_BANDS + 1).cumsum(), strict=True))
    by_series = groupby(points, lambda point: " ".join(list(point.group.keys.values())[:-1]))
    series = {name: list(members) for name, members in by_series}
    limits, markers = _get_limits(points, is_share), []
    styles = zip(series.values(), cycle(COLOURS), cycle(MARKERS))
    for index, (members, colour, marker) in enumerate(styles):
        # Offset the series, so that their intervals do not overlap.
        offset = 0.3 * ((index + 0.5) / len(series) - 0.5)
        x = np.array([positions[point.group.start or 0] for point in members]) + offset
        breaks = np.flatnonzero(np.diff(x) > _MAX_EMPTY_BANDS + 0.5) + 1
        y = np.array([point.value for point in members])
        line = np.insert(x, breaks, np.nan), np.insert(y, breaks, np.nan)
        axes.plot(*line, color=colour, marker=marker, markersize=4.5, linewidth=1.2, clip_on=False)
        intervals = np.clip([(point.low, point.high) for point in members], *limits)
        axes.vlines(x, *intervals.T, color=colour, alpha=0.45)
        markers += [(p, (at, p.value), colour, marker) for p, at in zip(members, x, strict=True)]
    if 1 < len(series) <= len(MARKERS):
        add_legend_below(axes, _remove_common_directory(list(series)))
    for arguments in markers:
        _draw_details(axes, *arguments)
    stride = math.ceil((max(positions.values()) + 1) / _MAX_TICK_COUNT)
    ticks = {
        positions[start]: text for start, text in bands.items() if not positions[start] % stride
    }
    axes.set_xticks(list(ticks), list(ticks.values()))
    width = (max(map(len, ticks.values())) + 1) * (max(positions.values()) / stride + 1)
    if width > _MAX_UPRIGHT_TICK_CHARACTERS:
        axes.tick_params("x", labelrotation=40, labelrotation_mode="xtick")
    axes.set(xlabel=_SCALE_LABELS[scale], ylabel=label, ylim=limits)
    if is_share:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    else:
        axes.axhline(0, color="#777777", linewidth=0.8)


def _draw_rows(points: Sequence[Point], label: str, is_share: bool, axes: Axes) -> None:
    limits, rows = _get_limits(points, is_share), range(len(points))
    values = [point.value for point in points]
    axes.plot(values, rows, "o", color=COLOURS[0], markersize=4.5, clip_on=False)
    intervals = np.clip([(point.low, point.high) for point in points], *limits)
    axes.hlines(rows, *intervals.T, color=COLOURS[0], alpha=0.45)
    for row, point in enumerate(points):
        _draw_details(axes, point, (point.value, row), COLOURS[0], "o")
    stride = math.ceil(len(points) / _MAX_LABELLED_ROWS)
    labels = _remove_common_directory([point.group.label for point in points])
    axes.set_yticks(rows[::stride], labels[::stride])
    axes.set(xlabel=label, xlim=limits, ylim=(len(points) - 0.5, -0.5))
    if is_share:
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    else:
        axes.axvline(0, color="#777777", linewidth=0.8)


def _draw_details(
    axes: Axes, point: Point, position: tuple[float, float], colour: str, marker: str
) -> None:
    """Draw the hollow marker and the annotation of `point`, if it has them."""
    if not point.is_filled:
        axes.plot(*position, marker, color=colour, markerfacecolor="white", markersize=4.5)
    if point.annotation:
        axes.annotate(point.annotation, position, (4, 3), textcoords="offset points", fontsize=7)


def _get_limits(points: Sequence[Point], is_share: bool) -> tuple[float, float]:
    """Return axis limits that include 0 and all values. The widest intervals may be cut off."""
    values = np.array([0, *(point.value for point in points)])
    ends = np.array([(point.low, point.high) for point in points])
    span = np.ptp(values) or np.abs(ends[np.isfinite(ends)]).max(initial=0) or 1
    low = max(min(ends.min(), values.min()), values.min() - span)
    high = min(max(ends.max(), values.max()), values.max() + span)
    padding = 0.05 * span
    return (0, min(high + padding, 1)) if is_share else (low - padding, high + padding)


def _remove_common_directory(labels: list[str]) -> list[str]:
    prefix_length = len(get_common_directory(labels))
    return [label[prefix_length:] for label in labels]
