"""Numbers along a bar."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from typing import ClassVar, Unpack

from raygrip._base.checks import number, positive
from raygrip.ecs import Entity
from raygrip.picking import Cancel, Drag, Draggable, PointerEvent, Press, Release
from raygrip.scene import Vec3
from raygrip.xr import Keystroke

from ..geometry import Rect
from ..painter import Painter
from ..style import StyleOptions
from ..widget import Widget
from .buttons import paint_knob
from .control import ValueControl

KNOB, TRACK, LENGTH = 30.0, 10.0, 240.0


class Slider(ValueControl[float]):
    """The first pointer to press it has it until that lets go. A cancel puts the old value back."""

    defaults: ClassVar[StyleOptions] = {"height": 44}

    def __init__(
        self,
        value: float | None = None,
        *,
        min: float = 0.0,
        max: float = 1.0,
        step: float | None = None,
        on_change: Callable[[float], object] | None = None,
        on_commit: Callable[[float, float], object] | None = None,
        disabled: bool = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        self._min, self._max = number(min, "min"), number(max, "max")
        if self._min >= self._max:
            raise ValueError(f"A slider's min must be below its max, but they are {min:g} and {max:g}.")
        self._step = (
            None if step is None else number(positive(step, "step"), "step", 0, (max - min) * (1 + 1e-9))
        )
        start = self._min if value is None else value
        super().__init__(
            value=start, on_change=on_change, on_commit=on_commit, disabled=disabled, name=name, style=style
        )
        self.attach(Draggable(immediate=True))
        self._pointer: Entity | None = None
        self._before = self._value

    def handle(self, event: PointerEvent) -> None:
        if isinstance(event, Press) and self._pointer is None:
            self._pointer, self._before = event.pointer, self._value
        if event.pointer is not self._pointer:
            return
        if isinstance(event, Press | Drag):
            travel = self._travel(Rect(0, 0, *self._rect[2:]).inset(*self._insets()))
            value = self._snapped(
                self._min + (self.point_of(event)[0] - travel.x) / travel.width * (self._max - self._min)
            )
            if self._step is not None and value != self._value:
                self._feel(event.pointer, "detent")
            self._change(value)
        elif isinstance(event, Cancel):
            self._pointer = None
            self._change(self._before)
        elif isinstance(event, Release):
            self._pointer = None
            self._commit(self._before)

    def handle_key(self, stroke: Keystroke) -> None:
        if direction := (stroke.key in ("right", "up")) - (stroke.key in ("left", "down")):
            self._choose(
                self._snapped(self._value + direction * (self._step or (self._max - self._min) / 20))
            )

    def paint(self, painter: Painter) -> None:
        theme, travel = painter.theme, self._travel(painter.content)
        x = travel.x + travel.width * (self._value - self._min) / (self._max - self._min)
        track = Rect(travel.x - KNOB / 2, travel.y - TRACK / 2, travel.width + KNOB, TRACK)
        painter.box(track, self.tint(theme.outline), radius=TRACK)
        painter.box(track._replace(width=x - track.x), self.tint(theme.accent), radius=TRACK)
        paint_knob(self, painter, Rect(x - KNOB / 2, travel.y - KNOB / 2, KNOB, KNOB))

    def _content_width(self, narrowest: bool) -> float:
        return 2 * KNOB if narrowest else LENGTH

    def _checked(self, value: float) -> float:
        return number(value, "A slider's value", self._min, self._max)

    def _snapped(self, value: float) -> float:
        if self._step is not None and value < self._max:
            steps = round((value - self._min) / self._step)
            value = float(Decimal(repr(self._min)) + steps * Decimal(repr(self._step)))  # 0.3, not 0.300...04
        return max(self._min, min(value, self._max))

    def _point_for(self, value: float) -> Vec3 | None:
        """Where in the world a pointer gives it this value, unless its panel has no size."""
        share = (self._checked(value) - self._min) / (self._max - self._min)
        travel, plane = self._travel(self.rect.inset(*self._insets())), self._mounted().plane()
        beyond = KNOB / 2 * ((share == 1) - (share == 0))  # so that an end is reached exactly
        return plane.to_world(travel.x + travel.width * share + beyond, travel.y) if plane else None

    def _travel(self, content: Rect) -> Rect:
        """The line along which the knob's centre moves."""
        return Rect(content.x + KNOB / 2, content.center[1], max(content.width - KNOB, 1), 0)


class ProgressBar(Widget):
    """Shows a `value` from 0 to 1."""

    defaults: ClassVar[StyleOptions] = {"height": 14}

    def __init__(self, value: float = 0.0, *, name: str | None = None, **style: Unpack[StyleOptions]) -> None:
        super().__init__(name=name, **style)
        self.value = value

    @property
    def value(self) -> float:
        """From 0 to 1."""
        return self._value

    @value.setter
    def value(self, value: float) -> None:
        # A sum of steps may end a hair beyond its total.
        self._value = number(
            round(number(value, "A progress bar's value"), 12), "A progress bar's value", 0, 1
        )
        self.repaint()

    def paint(self, painter: Painter) -> None:
        bar = painter.content
        painter.box(bar, painter.theme.outline, radius=bar.height)
        painter.box(
            bar._replace(width=bar.width * self._value),
            self._style.color or painter.theme.accent,
            radius=bar.height,
        )

    def _content_width(self, narrowest: bool) -> float:
        return 0.0 if narrowest else LENGTH
