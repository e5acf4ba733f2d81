"""Draws a plot's samples as lines or dots, and no more of them than can be told apart."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from raygrip.scene import Color
from raygrip.scene.columns import Floats

from ..data.samples import Samples
from ..geometry import Rect
from ..painter import Painter
from .plot_axes import DOT, Axes

SMALLEST_DOT = 5.0
MOST_UNTHINNED_DOTS = 2000


def paint_samples(
    painter: Painter, samples: Samples, axes: Axes, colors: Sequence[Color], scatter: bool
) -> tuple[Floats, Floats]:
    """Returns the pixels of each sample and of each of its values, with NaN for those that are left out."""
    area, x, y = axes.area, axes.across(samples.places), axes.down(samples.values)
    if scatter:
        y[np.abs(y - area.center[1]) > area.height / 2 + 0.01] = np.nan
        size = max(SMALLEST_DOT, min(DOT, 60 / (1 + np.count_nonzero(y == y)) ** 0.3))
        for column, color in zip(y.T, itertools.cycle(colors)):
            rows = _distinct(x, column, size / 2)
            _paint_dots(painter, x[rows], column[rows], color, size)
    elif samples.x is not None and (unplaced := np.isnan(x)).any():
        _paint_lines(painter, area, x[~unplaced], y[~unplaced], colors)
    else:
        _paint_lines(painter, area, x, y, colors)
    return x, y


def _paint_lines(painter: Painter, area: Rect, x: Floats, y: Floats, colors: Sequence[Color]) -> None:
    x, y, stride = _thinned(x, y, area.width)
    points = np.empty((2, len(x)))
    with painter.clipped(area.inset(-3, -3, -3, -3)):
        for column, color in zip(y.T, itertools.cycle(colors)):
            points[0], points[1] = x, column
            painter.line(points.T, color)
    if len(x) == stride or np.isnan(y).any():
        with painter.clipped(area.inset(*[-DOT / 2] * 4)):
            for column, color in zip(y[::stride].T, itertools.cycle(colors)):
                lone = _lone(column)
                _paint_dots(painter, x[::stride][lone], column[lone], color, DOT)


def _paint_dots(painter: Painter, x: Floats, y: Floats, color: Color, size: float) -> None:
    strokes = np.full((len(x), 3, 2), np.nan)
    strokes[:, 0, 0], strokes[:, 1, 0], strokes[:, :2, 1] = x, x + 0.01, y[:, None]
    painter.line(strokes.reshape(-1, 2), color, width=size)


def _lone(values: Floats) -> NDArray[np.bool_]:
    """Which samples have no neighbour to be joined to."""
    known = np.isfinite(values)
    lone = known.copy()
    lone[1:] &= ~known[:-1]
    lone[:-1] &= ~known[1:]
    return lone


def _thinned(x: Floats, values: Floats, width: float) -> tuple[Floats, Floats, int]:
    """With far more samples than pixels, each column's least and most, so that no spike is lost.

    The last result is the number of rows for each x.
    """
    if len(x) <= 2 * width:
        return x, values, 1
    starts = np.flatnonzero(np.diff(np.floor(x), prepend=-1))
    extremes = np.stack([np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)], axis=1)
    return np.repeat(x[starts], 2), extremes.reshape(-1, values.shape[1]), 2


def _distinct(x: Floats, y: Floats, cell: float) -> NDArray[np.intp]:
    """The rows to draw. Of many dots, that is one for each cell of a grid, so that no outlier is lost."""
    rows = np.flatnonzero(np.isfinite(x + y))
    if len(rows) <= MOST_UNTHINNED_DOTS:
        return rows
    across, down = (x[rows] / cell).astype(np.intp), (y[rows] / cell).astype(np.intp)
    grid = np.full((across.max() + 1, down.max() + 1), -1)
    grid[across, down] = rows
    return np.asarray(grid[grid >= 0])
