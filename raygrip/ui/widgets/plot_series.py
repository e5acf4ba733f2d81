"""Draws a plot's samples as lines or dots, and no more of them than can be told apart."""

from __future__ import annotations

import bisect
import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from raygrip.scene import Color
from raygrip.scene.columns import Floats

from ..data.samples import Samples
from ..geometry import Rect
from ..painter import Painter
from .plot_axes import DOT, Axes

LINE_WIDTH, SMALLEST_DOT = 3.0, 5.0
MOST_UNTHINNED_DOTS = 2000
REACH = 24.0
"""On lines, a pointer finds samples this many pixels to its sides, so that it can hit a narrow spike."""

Spot = tuple[int, int]
"""The index of a sample, and that of one of its series."""


class Drawn(NamedTuple):
    """Where the samples are, in pixels. Those that are left out have NaN."""

    x: Floats
    y: Floats
    rows: range | NDArray[np.intp]
    """Those that can be pointed at. For lines, they go from left to right."""
    scatter: bool

    def nearest(self, x: float, y: float) -> Spot | None:
        rows = self.rows
        if len(rows) and not self.scatter:  # with one more on each side, as samples may be far apart
            start, end = (bisect.bisect(rows, x + way, key=self.x.item) for way in (-REACH, REACH))
            rows = rows[max(0, start - 1) : end + 1]
        rows = np.arange(rows.start, rows.stop) if isinstance(rows, range) else rows
        distances = (self.x.take(rows)[:, None] - x) ** 2 + (self.y.take(rows, axis=0) - y) ** 2
        if np.isnan(distances).all():
            return None
        row, series = divmod(int(np.nanargmin(distances)), self.y.shape[1])
        return int(rows[row]), series


def paint_samples(
    painter: Painter, samples: Samples, axes: Axes, colors: Sequence[Color], scatter: bool
) -> Drawn:
    area, x, y = axes.area, axes.across(samples.places), axes.down(samples.values)
    if scatter:
        y[np.abs(y - area.center[1]) > area.height / 2 + 0.01] = np.nan
        size = max(SMALLEST_DOT, min(DOT, 60 / (1 + np.count_nonzero(y == y)) ** 0.3))
        dots = [_distinct(x, column, size / 2) for column in y.T]
        for rows, column, color in zip(dots, y.T, itertools.cycle(colors)):
            painter._strokes(x[rows], column[None, rows], 0, 0, [color], size)
        return Drawn(x, y, np.concatenate(dots), scatter)
    if samples.x is not None and np.isnan(x).any():
        rows = np.flatnonzero(x == x)
        _paint_lines(painter, area, x[rows], y[rows], colors)
        return Drawn(x, y, rows, scatter)
    _paint_lines(painter, area, x, y, colors)
    return Drawn(x, y, range(len(x)), scatter)


def _paint_lines(painter: Painter, area: Rect, x: Floats, y: Floats, colors: Sequence[Color]) -> None:
    x, y, each = _thinned(x, y, area.width)
    heights, colors = y.T, [colors[series % len(colors)] for series in range(y.shape[1])]
    with painter.clipped(area.inset(-3, -3, -3, -3)):
        painter._strokes(x[:-1], heights[:, :-1], x[1:] - x[:-1], (y[1:] - y[:-1]).T, colors, LINE_WIDTH)
    if len(x) == each.step or np.isnan(y).any():
        lone = np.where(_lone(y[each]), y[each], np.nan)
        with painter.clipped(area.inset(*[-DOT / 2] * 4)):
            painter._strokes(x[each], lone.T, 0, 0, colors, DOT)


def _lone(values: Floats) -> NDArray[np.bool_]:
    """Which samples have no neighbour to be joined to."""
    known = np.isfinite(values)
    lone = known.copy()
    lone[1:] &= ~known[:-1]
    lone[:-1] &= ~known[1:]
    return lone


def _thinned(x: Floats, values: Floats, width: float) -> tuple[Floats, Floats, slice]:
    """With far more samples than pixels, each column's least and most, so that no spike is lost.

    The last result picks one row for each x.
    """
    if len(x) <= 2 * width:
        return x, values, slice(0, None, 1)
    starts = np.flatnonzero(np.diff(np.floor(x), prepend=-1))
    rows = [np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)]
    if has_pauses := bool((np.diff(x[starts]) > LINE_WIDTH).any()):  # across which the true line is seen
        rows = [values[starts], *rows, values[np.append(starts[1:], len(x)) - 1]]
    thinned = np.stack(rows, axis=1).reshape(-1, values.shape[1])
    return np.repeat(x[starts], len(rows)), thinned, slice(int(has_pauses), None, len(rows))


def _distinct(x: Floats, y: Floats, cell: float) -> NDArray[np.intp]:
    """The rows to draw. Of many dots, that is one for each cell of a grid, so that no outlier is lost."""
    rows = np.flatnonzero(np.isfinite(x + y))
    if len(rows) <= MOST_UNTHINNED_DOTS:
        return rows
    across, down = (x[rows] / cell).astype(np.intp), (y[rows] / cell).astype(np.intp)
    grid = np.full((across.max() + 1, down.max() + 1), -1)
    grid[across, down] = rows
    return np.asarray(grid[grid >= 0])
