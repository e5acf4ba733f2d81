"""A live line plot."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import ClassVar, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from raygrip._base import checks
from raygrip.scene import Color, ColorLike
from raygrip.scene.color import as_color
from raygrip.scene.columns import Floats

from ..engine.node import node_of
from ..geometry import Rect
from ..painter import Painter
from ..style import StyleOptions
from ..theme import Theme
from ..widget import Widget
from .label import check_text

PALETTE = ("#4c8dff", "#f08c2e", "#25b08a", "#e2568c", "#9b7bf0", "#b5a226")
DOT = 12.0


class Plot(Widget):
    """A line plot for live data, with one line for each of the `labels`.

    ```python
    plot = ui.Plot(["x", "y"], min=-1, max=1)
    plot.append(0.2, -0.4)
    ```

    Without `min` or `max`, that end of the y axis adapts to the data. NaN and infinite values leave gaps,
    and a sample with a gap on both sides is drawn as a dot.
    """

    defaults: ClassVar[StyleOptions] = {
        "height": 220,
        "min_width": 240,
        "padding": (22, 16),
        "border_radius": 14,
    }

    def __init__(
        self,
        labels: Sequence[str] = (),
        *,
        min: float | None = None,
        max: float | None = None,
        capacity: int = 500,
        colors: Sequence[ColorLike] = PALETTE,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        self.__labels = _checked_labels(labels)
        self.__min, self.__max = _checked_ends(min, max)
        self.__capacity = checks.count(capacity, "capacity", low=2)
        self.__line_colors = _checked_colors(colors)
        self.__values: Floats = np.empty((0, len(self.__labels) or 1))
        self.__x: Floats | None = None
        super().__init__(name=name, **style)

    @property
    def labels(self) -> tuple[str, ...]:
        """The names of the lines, as shown in the legend."""
        return tuple(self.__labels)

    @property
    def min(self) -> float | None:
        """The lower limit of the y axis, or `None` to adapt to the data."""
        return self.__min

    @min.setter
    def min(self, min: float | None) -> None:
        self.__min, self.__max = _checked_ends(min, self.__max)
        self.repaint()

    @property
    def max(self) -> float | None:
        """The upper limit of the y axis, or `None` to adapt to the data."""
        return self.__max

    @max.setter
    def max(self, max: float | None) -> None:
        self.__min, self.__max = _checked_ends(self.__min, max)
        self.repaint()

    @property
    def capacity(self) -> int:
        """How many samples `append` keeps."""
        return self.__capacity

    @capacity.setter
    def capacity(self, capacity: int) -> None:
        self.__capacity = checks.count(capacity, "capacity", low=2)
        if self.__x is None:
            self.__values = self.__values[-self.__capacity :]
        self.repaint()

    @property
    def colors(self) -> Sequence[ColorLike]:
        """The colours of the lines. They repeat if there are more lines than colours."""
        return self.__line_colors

    @colors.setter
    def colors(self, colors: Sequence[ColorLike]) -> None:
        self.__line_colors = _checked_colors(colors)
        self.repaint()

    @property
    def values(self) -> Floats:
        """A copy of the samples, oldest first, with a column for each line."""
        return self.__values.copy()

    def append(self, *values: float) -> None:
        """Add one sample, with a value for each line. Beyond `capacity`, the oldest sample is dropped."""
        node_of(self).check_thread()
        sample = self.__table([values], keep_lines=len(self.__values) > 0)
        self.__values = (
            np.concatenate([self.__values[1 - self.__capacity :], sample]) if len(self.__values) else sample
        )
        self.__x = None
        self.repaint()

    def update(self, values: ArrayLike, x: ArrayLike | None = None) -> None:
        """Replace all samples with an (n,) or (n, lines) array, spaced evenly or at the positions `x`."""
        node_of(self).check_thread()
        table = self.__table(values, keep_lines=False)
        places = np.arange(len(table), dtype=np.float64) if x is None else np.array(x, np.float64)
        if places.shape != (len(table),) or not np.isfinite(places).all():
            raise ValueError(f"A plot's x must be {len(table)} finite numbers, one for each sample.")
        if (np.diff(places) < 0).any():
            raise ValueError(
                "A plot joins its samples from left to right, so x must never fall. "
                "Sort x and the values by np.argsort(x) first."
            )
        self.__values, self.__x = table, places
        self.repaint()

    def paint(self, painter: Painter) -> None:
        theme, area = painter.theme, painter.content
        if self.__labels:
            self.__paint_legend(painter, Rect(area.x, area.y + 4, area.width, 0))
            area = area.inset(42, 0, 0, 0)
        low, high, ticks = self.__axis(max(2, int(area.height // 48)))
        texts = [_format(tick, ticks) for tick in ticks]
        margin = max(map(painter.text_width, texts), default=0.0)
        area = area.inset(0, 0, 0, margin + 12)

        def height_of(values: Floats) -> Floats:
            return area.y + area.height * (1 - np.clip((values - low) / (high - low), -10, 11))

        for text, y in zip(texts, height_of(np.array(ticks)).tolist(), strict=True):
            painter.box(
                Rect(area.x, y - 0.75, area.width, 1.5), as_color(theme.outline).lerp(theme.field, 0.4)
            )
            painter.text(text, Rect(painter.content.x, y, margin, 0), color=theme.muted_text, align="right")
        x, values, stride = _thinned(
            self.__across() * area.width,
            np.where(np.isfinite(self.__values), self.__values, np.nan),
            area.width,
        )
        with painter.clipped(area.inset(-3, -3, -3, -3)):
            for line, column in enumerate(values.T):
                painter.line(np.column_stack([area.x + x, height_of(column)]), self.__color_of(line))
        lone = _lone(values[::stride])
        with painter.clipped(area.inset(*[-DOT / 2] * 4)):
            for line in np.flatnonzero(lone.any(axis=0)).tolist():
                rows = np.flatnonzero(lone[:, line]) * stride
                dots = np.column_stack([area.x + x[rows], height_of(values[rows, line])])
                strokes = np.stack([dots, dots + 0.01, dots * np.nan], axis=1)
                painter.line(strokes.reshape(-1, 2), self.__color_of(line), width=DOT)

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return self.style.background or theme.field, self.style.border_color or theme.outline

    def __color_of(self, line: int) -> ColorLike:
        return self.__line_colors[line % len(self.__line_colors)]

    def __paint_legend(self, painter: Painter, row: Rect) -> None:
        x = row.x
        with painter.clipped(painter.rect):
            for line, label in enumerate(self.__labels):
                painter.line([(x + 2, row.y), (x + 20, row.y)], self.__color_of(line), width=5)
                painter.text(label, Rect(x + 32, row.y, painter.text_width(label), 0), align="left")
                x += painter.text_width(label) + 56

    def __table(self, values: ArrayLike, keep_lines: bool) -> Floats:
        try:
            table = np.array(values, np.float64)
        except (TypeError, ValueError):
            raise TypeError(f"A plot takes numbers, not {values!r}.") from None
        table = table[:, None] if table.ndim == 1 else table
        lines = self.__values.shape[1] if self.__labels or keep_lines else None
        if table.ndim != 2 or not table.shape[1] or lines not in (None, table.shape[1]):
            raise ValueError(
                f"This plot takes samples of the shape (n, {lines or 'lines'}), not {table.shape}."
            )
        return table

    def __across(self) -> Floats:
        """Each sample's place from 0 to 1. Appended ones come in from the right."""
        if self.__x is None:
            return 1 - np.arange(len(self.__values))[::-1] / (self.__capacity - 1)
        return (self.__x - self.__x[0]) / (np.ptp(self.__x) or 1) if len(self.__x) else self.__x

    def __axis(self, most_steps: int) -> tuple[float, float, list[float]]:
        known = self.__values[np.abs(self.__values) < 1e300]
        least, most = (float(known.min()), float(known.max())) if known.size else (0.0, 1.0)
        low, high = least if self.__min is None else self.__min, most if self.__max is None else self.__max
        if high - low <= max(1e-12 * abs(high), 1e-300) and None in (self.__min, self.__max):
            fixed = high if self.__max is not None else low
            spread = abs(fixed) / 2 if abs(fixed) > 1e-290 else 1.0
            low, high = fixed - spread * (self.__min is None), fixed + spread * (self.__max is None)
        rough = (high - low) / most_steps
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * (1 - 1e-9))
        low = math.floor(low / step + 1e-9) * step if self.__min is None else low
        high = math.ceil(high / step - 1e-9) * step if self.__max is None else high
        ticks = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        return low, high, [tick * step for tick in ticks]


def _checked_labels(labels: Sequence[str]) -> list[str]:
    try:
        return [check_text(label) for label in ([labels] if isinstance(labels, str) else labels)]
    except TypeError:
        raise TypeError(
            "A Plot takes the names of its lines, such as ['x', 'y']. Pass the data to its update or append."
        ) from None


def _checked_ends(low: float | None, high: float | None) -> tuple[float | None, float | None]:
    low = None if low is None else checks.number(low, "min")
    high = None if high is None else checks.number(high, "max")
    if low is not None and high is not None and low >= high:
        raise ValueError(f"A plot's min must be below its max, but they are {low:g} and {high:g}.")
    return low, high


def _checked_colors(colors: Sequence[ColorLike]) -> tuple[Color, ...]:
    return tuple(as_color(color) for color in ([colors] if isinstance(colors, str) else colors or PALETTE))


def _format(tick: float, ticks: list[float]) -> str:
    """With enough digits to tell it from its neighbours."""
    digits = next((d for d in range(5, 17) if len({f"{other:.{d}g}" for other in ticks}) == len(ticks)), 17)
    return f"{tick:.{digits}g}".replace("-", "\N{MINUS SIGN}")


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
