"""Puts a plot's drawing together, and follows the pointers that are on it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from raygrip.ecs import Component, Entity, On
from raygrip.picking import Click, Move, Out, Over, PointerEvent
from raygrip.scene import Color
from raygrip.scene.color import as_color

from ..data.samples import Samples
from ..data.scales import Scale
from ..engine.drawing import drawing_of
from ..engine.node import WidgetNode
from ..geometry import Rect
from ..input.callbacks import call
from ..painter import KeptDrawing, Painter
from .plot_axes import (
    Axes,
    as_number,
    em_of,
    line_of,
    paint_heading,
    paint_x_axis,
    paint_y_axis,
    rows_below,
    write,
    y_range,
)
from .plot_series import Drawn, Spot, paint_samples


@dataclass(eq=False, repr=False)
class Chart(Component):
    """All that a `Plot` shows. It observes pointers, as a `Control` would take them from one around it."""

    node: WidgetNode
    samples: Samples
    low: float | None
    high: float | None
    capacity: int
    colors: tuple[Color, ...]
    scatter: bool
    x_label: str | None
    y_label: str
    on_select: Callable[[int], object] | None
    selected: int | None = None
    _pointers: dict[Entity, tuple[float, float]] = field(default_factory=dict)
    _pointed: Spot | None = None
    _axes: Axes | None = None

    def __post_init__(self) -> None:
        # Live data seldom changes the text around it, and a moving pointer changes none of these.
        self._heading, self._y_axis = KeptDrawing[float](), KeptDrawing[Rect]()
        self._x_axis, self._data = KeptDrawing[None](), KeptDrawing[Drawn]()
        self._drawn = Drawn(np.empty(0), np.empty((0, 1)), range(0), False)

    def on_add(self, entity: Entity) -> None:
        # An observer of `Click` itself would keep a pinch or the gaze from grabbing the panel by its plot.
        entity.observe(self._follow, PointerEvent)

    @property
    def title(self) -> str:
        return self.samples.x_name if self.x_label is None else self.x_label

    def drawn(self) -> Drawn:
        """Up to date, even if no frame has been drawn since the last change."""
        (panel := self.node.mounted()).lay_out()
        drawing_of(self.node, panel.theme)
        return self._drawn

    def place_of(self, index: int, series: int) -> tuple[float, float] | None:
        """In pixels, or `None` for a sample that is missing or beyond the ends of the y axis."""
        drawn = self.drawn()
        place = drawn.x.item(index), drawn.y.item(index, series)
        return place if self._axes and self._axes.area.inset(-1, -1, -1, -1).contains(*place) else None

    def states(self) -> Iterator[str]:
        """In words, for the Driver."""
        self.drawn()
        pointed = self._pointed and ", ".join(map(": ".join, self._readout(self._pointed)))
        texts = {"labels": list(self.samples.labels), "x_label": self.title, "y_label": self.y_label}
        yield from (f"{name}={text!r}" for name, text in texts.items() if text)
        yield f"samples={len(self.samples.values)}"
        yield from [f"selected={self.selected}"] * (self.selected is not None)
        yield from [f"shows={pointed!r}"] * bool(pointed)

    def paint(self, painter: Painter) -> None:
        self._axes = axes = self._paint_axes(painter)
        self._drawn = self._data.draw(painter, paint_samples, self.samples, axes, self.colors, self.scatter)
        self._pointed = self._spot_under_pointer()
        if self.selected is not None:
            self._paint_marks(painter, axes.area, self.selected, slice(None))
        if self._pointed is not None:
            index, series = self._pointed
            self._paint_marks(painter, axes.area, index, slice(series, series + 1))
            self._paint_readout(painter, self._pointed)

    def _paint_axes(self, painter: Painter) -> Axes:
        samples, labels, scale = self.samples, self.samples.labels, self.samples.scale
        left, right = (1.0 - self.capacity, 0.0) if samples.x is None else scale.ends(samples.x_extremes)
        if self.scatter:  # so that no dot lies on the labels
            left, right = left - 0.03 * (right - left), right + 0.03 * (right - left)
        title, note = self.title, scale.note(left, right)
        title = f"{title} ({note})" if title and note else title or note
        top = self._heading.draw(painter, paint_heading, self.y_label, labels, self.colors, self.scatter)
        rows, bottom = rows_below(painter, top, bool(title))
        steps = max(2, int((bottom - top) / (1.7 * em_of(painter))))
        low, high, steps = y_range(samples, self.low, self.high, steps)
        area = self._y_axis.draw(painter, paint_y_axis, top, bottom, low, high, steps)
        if rows and area.width:
            self._x_axis.draw(painter, paint_x_axis, area, left, right, scale, title * (rows > 1))
        return Axes(area, left, right, low, high)

    def _paint_marks(self, painter: Painter, area: Rect, index: int, which: slice) -> None:
        x, heights = self._drawn.x.item(index), self._drawn.y[index].tolist()
        if not self.scatter and math.isfinite(x):
            painter.box(Rect(x - 1, area.y, 2, area.height), as_color(painter.theme.text).with_alpha(0.4))
        for series, y in list(enumerate(heights))[which]:
            if area.inset(-1, -1, -1, -1).contains(x, y):
                ring, ink = Rect(x - 11, y - 11, 22, 22), painter.theme.text
                painter.box(ring, self._color_of(series), radius=11, border=3.5, border_color=ink)

    def _paint_readout(self, painter: Painter, spot: Spot) -> None:
        """Beside the sample, on the side that has more room, or else above or below it."""
        theme, room, step = painter.theme, painter.rect.inset(4, 4, 4, 4), 1.25 * em_of(painter)
        texts = (f"{name}: {as_number(painter, value)}" for name, value in self._readout(spot))
        lines = [line_of(painter, text, room.width - 24) for text in texts]
        width, height = max(line.width for line in lines) + 24, 2 * step + 12
        across, down = self._drawn.x.item(spot[0]), self._drawn.y.item(spot)
        x = across + 22 if across < room.center[0] else across - 22 - width
        x, y = max(room.x, min(x, room.x + room.width - width)), down - height / 2
        if x - 11 < across < x + width + 11:
            y = down + 16 if down < room.center[1] else down - 16 - height
        y = max(room.y, min(y, room.y + room.height - height))
        edge = self._color_of(spot[1])
        painter.box(Rect(x, y, width, height), theme.panel, radius=10, border=2, border_color=edge)
        for number, line in enumerate(lines):
            write(painter, line, x + 12, y + 6 + (number + 0.5) * step, theme.text)

    def _readout(self, spot: Spot) -> list[tuple[str, str]]:
        samples, labels, axes = self.samples, self.samples.labels, self._axes
        assert axes is not None
        x = samples.scale.text_of(samples.places.item(spot[0]), axes.left, axes.right)
        y = Scale().text_of(samples.values.item(spot), axes.low, axes.high)
        return [(self.title or "x", x), (labels[spot[1]] if labels else self.y_label or "y", y)]

    def _color_of(self, series: int) -> Color:
        return self.colors[series % len(self.colors)]

    def _follow(self, on: On[PointerEvent]) -> None:
        event, node = on.event, self.node
        if node.panel is None or not isinstance(event, Over | Move | Out | Click):
            return
        if isinstance(event, Out) or (shape := node.panel.shape()) is None:
            self._pointers.pop(event.pointer, None)
        else:
            (x, y), rect = shape.to_pixels(event.hit.point), node.scrolled_rect()
            place = x - rect.x, y - rect.y
            if isinstance(event, Click):
                self._select_at(*place)
            else:
                self._pointers[event.pointer] = place
        if node.drawing is not None and self._spot_under_pointer() != self._pointed:
            node.widget.repaint()

    def _select_at(self, x: float, y: float) -> None:
        if (spot := self.drawn().nearest(x, y)) and spot[0] != self.selected:
            self.selected = spot[0]
            self.node.widget.repaint()
            call(self.node.widget.entity.world, self.on_select, spot[0])

    def _spot_under_pointer(self) -> Spot | None:
        """Of two pointers, the one that came later counts."""
        places = [place for pointer, place in self._pointers.items() if pointer.alive]
        return self._drawn.nearest(*places[-1]) if places else None
