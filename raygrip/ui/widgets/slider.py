"""A number, set by dragging."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from typing import ClassVar, Unpack

from raygrip.checks import number, positive
from raygrip.ecs import Entity
from raygrip.picking import Cancel, Drag, Draggable, PointerEvent, Press, Ray, Release
from raygrip.scene import Vec3

from ..callbacks import checked
from ..geometry import Rect
from ..painter import Painter
from ..style import StyleOptions
from .control import Control, Feedback

_KNOB, _TRACK = 30.0, 10.0


class Slider(Control):
    """`on_change(value)` follows the hand, and `on_commit(old, new)` comes once, when it lets go.

    The first pointer to press it has it until then. A cancel puts the old value back.
    """

    _defaults: ClassVar[StyleOptions] = {"height": 44}

    def __init__(
        self,
        value: float = 0.0,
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
        self._step = None if step is None else positive(step, "step")
        self._on_change = checked(on_change, "on_change", "value")
        self._on_commit = checked(on_commit, "on_commit", "old", "new")
        self._holder: Entity | None = None
        super().__init__(disabled=disabled, name=name, **style)
        self.value = self._before = value

    @property
    def value(self) -> float:
        """Setting it calls nothing."""
        return self._value

    @value.setter
    def value(self, value: float) -> None:
        self._value = number(value, "A slider's value", self._min, self._max)
        self._repaint()

    def on_add(self, entity: Entity) -> None:
        super().on_add(entity)
        entity.insert(Draggable(immediate=True))

    def _content_width(self, narrowest: bool) -> float:
        return 2 * _KNOB if narrowest else 240.0

    def _travel(self) -> Rect:
        """The line along which the knob's centre moves."""
        inner = self._rect.inset(*self._insets())
        return Rect(inner.x + _KNOB / 2, inner.center[1], max(inner.width - _KNOB, 1), 0)

    def _handle(self, event: PointerEvent) -> None:
        if isinstance(event, Press) and self._holder is None:
            self._holder, self._before = event.pointer, self._value
            self._follow(event.hit.point, None)
        elif event.pointer is not self._holder:
            return
        elif isinstance(event, Drag):
            self._follow(event.point, event.probe if isinstance(event.probe, Ray) else None)
        elif isinstance(event, Cancel):
            self._holder = None
            self._change(self._before)
        elif isinstance(event, Release):
            self._holder = None
            if self._on_commit and self._value != self._before:
                self._on_commit(self._before, self._value)

    def _follow(self, point: Vec3, ray: Ray | None) -> None:
        if (plane := self._mounted().plane()) is None:
            return
        if ray is not None:
            if (closing := -ray.direction.dot(plane.normal)) < 1e-3:
                return
            point = ray.at(plane.height_of(ray.origin) / closing)
        travel = self._travel()
        fraction = (plane.to_pixels(point)[0] - travel.x) / travel.width
        value = self._min + max(0.0, min(1.0, fraction)) * (self._max - self._min)
        if self._step is not None and fraction < 1:
            steps = round((value - self._min) / self._step)
            value = float(
                Decimal(repr(self._min)) + steps * Decimal(repr(self._step))
            )  # 0.3, not 0.30000000000000004
        value = min(value, self._max)
        if self._step is not None and value != self._value and self._holder is not None:
            self.entity.world.trigger(Feedback(self._holder, "detent"))
        self._change(value)

    def _change(self, value: float) -> None:
        if value != self._value:
            self.value = value
            if self._on_change:
                self._on_change(value)

    def _paint(self, painter: Painter) -> None:
        super()._paint(painter)
        theme, travel = painter.theme, self._travel()
        x = travel.x + travel.width * (self._value - self._min) / (self._max - self._min)
        track = Rect(travel.x - _KNOB / 2, travel.y - _TRACK / 2, travel.width + _KNOB, _TRACK)
        knob = Rect(x - _KNOB / 2, travel.y - _KNOB / 2, _KNOB, _KNOB)
        painter.box(track, self._lit(theme.outline, theme.panel), radius=_TRACK)
        painter.box(track._replace(width=x - track.x), self._lit(theme.accent, theme.panel), radius=_TRACK)
        painter.box(knob._replace(y=knob.y + 2), (0, 0, 0, 0.6), radius=_KNOB, blur=5)
        painter.box(knob, self._lit(theme.text, theme.panel), radius=_KNOB)
