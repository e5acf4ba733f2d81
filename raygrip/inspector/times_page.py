"""A graph of where the latest frames' time went, by system."""

from __future__ import annotations

import functools
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from raygrip import ui
from raygrip.xr import Input

from .parts import BLUE, CUT, GREEN, GREY, ORANGE, PINK, RED, SMALL, VIOLET, InspectorPage, Swatch
from .subject import Subject, one_line

FRAMES, USUAL_HZ = 90, 90.0
COLORS = (BLUE, GREEN, ORANGE, PINK, VIOLET, "#4cc9d8", GREY)
_STAGES = {"draw": "Drawing", "outside": "Code between frames"}
_WAITING = ("raygrip.render", "raygrip.devices")
"""What these do beside drawing is to wait for the display."""


class TimeLog:
    """Each frame's seconds by name. A call's time is without that of the timed calls inside it."""

    def __init__(self) -> None:
        self.frames: deque[dict[str, float]] = deque(maxlen=FRAMES)
        self._now: dict[str, float] = {}
        self._ended: list[tuple[float, float]] = []

    def note(self, what: Callable[..., Any] | str, start: float, seconds: float) -> None:
        own, ended = seconds, self._ended
        while ended and ended[-1][0] >= start:
            own -= ended.pop()[1]
        ended.append((start, seconds))
        if name := _name_of(what):
            self._now[name] = self._now.get(name, 0.0) + max(own, 0.0)

    def end_frame(self) -> None:
        self.frames.append(self._now)
        self._now, self._ended = {}, []


class TimeGraph(ui.Widget):
    """A stacked bar for each frame, and a line at the time that the display allows."""

    def __init__(self) -> None:
        super().__init__(flex_grow=1, min_height=120)
        self._milliseconds, self._allowed = np.zeros((len(COLORS), 0)), 1000 / USUAL_HZ

    def show(self, milliseconds: Any, allowed: float) -> None:
        self._milliseconds, self._allowed = milliseconds, allowed
        self.repaint()

    def paint(self, painter: ui.Painter) -> None:
        painter.box(painter.rect, painter.theme.field, radius=12)
        area, count = painter.rect.inset(12, 12, 12, 12), self._milliseconds.shape[1]
        sums = self._milliseconds.cumsum(axis=0)
        top = 1.25 * max(self._allowed, np.percentile(sums[-1], 90) if count else 0)
        bottom, step = area.y + area.height, area.width / FRAMES
        xs = area.x + step * (np.arange(FRAMES - count, FRAMES) + 0.5)
        for heights, color in zip(sums[::-1], COLORS[::-1], strict=True):  # each covers the foot of the last
            ends = np.full((count, 3, 2), np.nan)
            ends[:, :2, 0], ends[:, 0, 1] = xs[:, None], bottom
            ends[:, 1, 1] = bottom - area.height * np.minimum(heights / top, 1)
            if count:
                painter.line(ends.reshape(-1, 2), color, width=step - 2)
        y = bottom - area.height * self._allowed / top
        painter.line([(area.x, y), (area.x + area.width, y)], RED, width=2)


class TimesPage(InspectorPage):
    picks = False

    def __init__(self, subject: Subject, log: TimeLog) -> None:
        self._log, self._graph = log, TimeGraph()
        self._allowed = ui.Label(muted=True, font_size=SMALL, **CUT)
        self._rows = [(ui.Label(**CUT), _figure(), _figure()) for _ in COLORS]
        heading = ui.Row(self._allowed, _figure("mean", muted=True), _figure("worst", muted=True))
        legend = (ui.Row(Swatch(18, 18, color), *row) for color, row in zip(COLORS, self._rows, strict=True))
        super().__init__(subject, self._graph, heading, *legend)
        self._slots: list[str] = []

    def refresh(self) -> None:
        frames, totals = self._log.frames, dict[str, float]()
        for frame in frames:
            for name, seconds in frame.items():
                totals[name] = totals.get(name, 0.0) + seconds
        names = sorted(totals, key=totals.__getitem__, reverse=True)[: len(COLORS) - 1]
        # Colours would flicker between systems that take about as long.
        self._slots = names if set(names) != set(self._slots) else self._slots
        table = np.zeros((len(COLORS), len(frames)))
        for row, name in zip(table, self._slots, strict=False):
            row[:] = [1000 * frame.get(name, 0.0) for frame in frames]
        table[-1] = np.maximum([1000 * sum(frame.values()) for frame in frames] - table.sum(axis=0), 0)
        hz = self.subject.world.resource(Input).display_hz or USUAL_HZ
        self._graph.show(table, 1000 / hz)
        self._allowed.text = f"The line is {1000 / hz:.1f} ms, for {hz:.0f} Hz."
        titles = [*self._slots, *[""] * (len(COLORS) - 1 - len(self._slots)), "All others"]
        for (label, mean, worst), title, row in zip(self._rows, titles, table, strict=True):
            label.text = title
            mean.text, worst.text = f"{row.sum() / max(len(row), 1):.2f} ms", f"{row.max(initial=0):.2f} ms"


def _figure(text: str = "", *, muted: bool = False) -> ui.Label:
    return ui.Label(text, muted=muted, font_size=SMALL, width=110, text_align="right")


def _name_of(what: Callable[..., Any] | str) -> str:
    """Empty for what is not shown."""
    if isinstance(what, str):
        return _STAGES.get(what) or one_line(what)
    while isinstance(what, functools.partial):
        what = what.func
    named = what if hasattr(what, "__qualname__") else type(what)
    return _title(str(named.__module__), named.__qualname__)


@functools.lru_cache(1024)
def _title(module: str, name: str) -> str:
    if module.startswith(("raygrip.inspector", *_WAITING)):
        return ""
    name = name.rpartition("<locals>.")[2]
    return f"{module.split('.')[1]}: {name}" if module.startswith("raygrip.") else name
