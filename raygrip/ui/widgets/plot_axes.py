"""What a plot draws around its data: the legend, the titles, and the ticks with their grid."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from raygrip.scene import Color, ColorLike
from raygrip.scene.color import as_color
from raygrip.scene.columns import Floats

from ..data.samples import Samples
from ..data.scales import ROUNDING, Scale, round_step
from ..geometry import Rect
from ..painter import Painter
from ..text.text_layout import TextLayout

DOT = 12.0
SWATCH, ENTRY_GAP = 32.0, 24.0
LEAST_HEIGHT = 2.0
"""In ems. A plot leaves out its x axis rather than make its data lower than this."""


class Axes(NamedTuple):
    """Where the data is drawn, and the values at its edges."""

    area: Rect
    left: float
    right: float
    low: float
    high: float

    def across(self, x: Floats) -> Floats:
        return self.area.x + (x - self.left) * (self.area.width / (self.right - self.left))

    def down(self, y: Floats) -> Floats:
        """Values far outside are brought nearer, and infinite ones become NaN."""
        span = self.high - self.low
        near = y.clip(self.low - 10 * span, self.high + 10 * span)
        near[np.isinf(y)] = np.nan
        return np.asarray(self.area.y + (self.high - near) * (self.area.height / span))


def em_of(painter: Painter) -> float:
    return painter._lettering.size


def as_number(painter: Painter, text: str) -> str:
    """In a right-to-left widget, its sign would follow it."""
    return "\N{LEFT-TO-RIGHT MARK}" * (painter._lettering.shaper.direction == "rtl") + text


def line_of(painter: Painter, text: str, room: float) -> TextLayout:
    """One line, which is shortened if it is wider than the room."""
    style = painter._lettering._replace(ellipsis=True, align="left")
    return TextLayout(style, " ".join(text.splitlines()), max(room, 0.0))


def write(
    painter: Painter, line: TextLayout, x: float, middle: float, color: ColorLike | None = None
) -> None:
    painter.text_layout(line, x, middle - line.height / 2, color=color)


def paint_heading(
    painter: Painter, title: str, labels: Sequence[str], colors: Sequence[Color], scatter: bool
) -> float:
    """The y axis's title and the legend, in up to a third of the height. Returns the top of the rest."""
    room, em = painter.content, em_of(painter)
    x, y, right = room.x, max(room.y + 4, 0.55 * em), room.x + room.width
    if not (title or labels) or room.y + room.height < y + em + 14:
        return room.y
    if title:
        write(painter, line := line_of(painter, title, room.width), x, y, painter.theme.muted_text)
        x += line.width + 1.5 * ENTRY_GAP
    for number, (label, color) in enumerate(zip(labels, itertools.cycle(colors))):
        line = line_of(painter, label, room.width - SWATCH - 2 * em * (len(labels) > 1))
        is_last_row = y + 2.6 * em > room.y + room.height / 3
        kept_free = 2 * em * (is_last_row and number < len(labels) - 1)
        if x > room.x and x + SWATCH + line.width + kept_free > right:
            if is_last_row:
                rest = line_of(painter, as_number(painter, f"+{len(labels) - number}"), room.width)
                if (x := x - ENTRY_GAP / 2) + rest.width <= painter.rect.width:
                    write(painter, rest, x, y, painter.theme.muted_text)
                break
            x, y = room.x, y + 1.3 * em
        stroke = [(x + 11, y), (x + 11.01, y)] if scatter else [(x + 2, y), (x + 20, y)]
        painter.line(stroke, color, width=DOT if scatter else 5)
        write(painter, line, x + SWATCH, y)
        x += SWATCH + line.width + ENTRY_GAP
    return y + em + 14


def rows_below(painter: Painter, top: float, has_title: bool) -> tuple[int, float]:
    """How many of the x axis's two rows of text there is room for, and the bottom of the data."""
    em, room = em_of(painter), painter.content
    is_bare = room == painter.rect
    for rows in range(0 if is_bare else 1 + has_title, 0, -1):
        bottom = min(room.y + room.height, painter.rect.height - (0.6 + 1.2 * rows) * em)
        if bottom - top >= LEAST_HEIGHT * em:
            return rows, bottom
    return 0, max(top, room.y + room.height)


def y_range(samples: Samples, low: float | None, high: float | None, steps: int) -> tuple[float, float, int]:
    """An end that follows the data is on a tick, so it seldom moves. That may add to the steps."""
    if low is not None and high is not None:
        return low, high, steps
    start, end = Scale().ends(samples.extremes, low, high)
    step = round_step(start, end, steps)
    low = math.floor(start / step + ROUNDING) * step if low is None else low
    high = math.ceil(end / step - ROUNDING) * step if high is None else high
    return low, high, max(1, math.ceil((high - low) / step - 0.01))


def paint_y_axis(painter: Painter, top: float, bottom: float, low: float, high: float, steps: int) -> Rect:
    """Returns the area for the data."""
    room, em, ticks = painter.content, em_of(painter), Scale().ticks(low, high, steps)
    heights = [bottom - (bottom - top) * ((value - low) / (high - low)) for value, _ in ticks]
    stride = next((n for n in range(1, len(ticks)) if heights[0] - heights[n] >= em), None)
    shown = slice(None, None, stride) if stride else slice(len(ticks) // 2, len(ticks) // 2 + 1)
    lines = [line_of(painter, as_number(painter, text), room.width) for _, text in ticks[shown]]
    margin = max((line.width for line in lines), default=0.0)
    area = Rect(room.x, top, room.width, bottom - top).inset(0, 0, 0, margin + 12)
    for line, y in zip(lines, heights[shown], strict=True):
        painter.box(Rect(area.x, y - 0.75, area.width, 1.5), _grid_color(painter))
        write(painter, line, room.x + margin - line.width, y, painter.theme.muted_text)
    return area


def paint_x_axis(painter: Painter, area: Rect, left: float, right: float, scale: Scale, title: str) -> None:
    em, muted, bottom = em_of(painter), painter.theme.muted_text, area.y + area.height
    start, end = painter.content.x, max(painter.content.x + painter.content.width, painter.rect.width - 6)

    def labelled(steps: float) -> list[tuple[float, float, TextLayout]]:
        """The place of each tick, and the left of its label, which stays inside the plot."""
        found = []
        for value, text in scale.ticks(left, right, max(1, int(steps))):
            line = line_of(painter, as_number(painter, text), end - start)
            x = area.x + area.width * ((value - left) / (right - left))
            found.append((x, max(start, min(x - line.width / 2, end - line.width)), line))
        return found

    def fit(ticks: list[tuple[float, float, TextLayout]]) -> bool:
        return all(b[1] - a[1] >= a[2].width + 0.6 * em for a, b in itertools.pairwise(ticks))

    ticks = labelled(steps := area.width / (3 * em))
    while not fit(ticks) and steps > 2:
        ticks = labelled(steps := steps * 0.7)
    for x, text_x, line in next(some for n in itertools.count(1) if fit(some := ticks[::n])):
        painter.box(Rect(x - 0.75, area.y, 1.5, area.height + 6), _grid_color(painter))
        write(painter, line, text_x, bottom + em, muted)
    if title:
        line = line_of(painter, title, end - start)
        x = max(start, min(area.center[0] - line.width / 2, end - line.width))
        write(painter, line, x, bottom + 2.2 * em, muted)


def _grid_color(painter: Painter) -> Color:
    return as_color(painter.theme.outline).lerp(painter.theme.field, 0.4)
