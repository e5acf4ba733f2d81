"""Numbers along a bar."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from decimal import Decimal
from numbers import Real
from typing import ClassVar, Unpack

from raygrip._base.checks import number, positive
from raygrip.ecs import Entity
from raygrip.picking import Cancel, Drag, Draggable, PointerEvent, Press, Release
from raygrip.scene import ColorLike, VisibleTo
from raygrip.xr import Keystroke

from ..geometry import Rect
from ..painter import Painter
from ..style import StyleOptions
from ..widget import Widget
from .control import Feedback, Live, ValueControl

KNOB, TRACK, LENGTH = 30.0, 10.0, 240.0


class Slider(ValueControl[float]):
    """A control for choosing a number between `min` and `max` by dragging.

    ```python
    force = ui.Slider(5, min=0, max=20, step=0.5, show_value="{:.1f} N", on_change=print)
    ```

    Only one pointer can drag it at a time. A cancelled drag restores the previous value.
    """

    defaults: ClassVar[StyleOptions] = {"height": 44}

    def __init__(
        self,
        value: Live[float] | None = None,
        *,
        min: float = 0.0,
        max: float = 1.0,
        step: float | None = None,
        show_value: bool | str = False,
        on_change: Callable[[float], object] | None = None,
        on_commit: Callable[[float, float], object] | None = None,
        disabled: Live[bool] = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        self.__min, self.__max, self.__step = _checked_range(min, max, step)
        self.__format = _checked_format(show_value)
        start = self.__min if value is None else value
        super().__init__(
            value=start, on_change=on_change, on_commit=on_commit, disabled=disabled, name=name, **style
        )
        self.attach(Draggable(immediate=True, axis="x"))
        self.__pointer: Entity | None = None
        self.__before = super().value

    @property
    def min(self) -> float:
        """The lower limit. Setting it clamps the value, without calling a callback."""
        return self.__min

    @min.setter
    def min(self, min: float) -> None:
        self.__set_range(min, self.__max, self.__step)

    @property
    def max(self) -> float:
        """The upper limit. It must stay above `min`, so set it first when you raise both."""
        return self.__max

    @max.setter
    def max(self, max: float) -> None:
        self.__set_range(self.__min, max, self.__step)

    @property
    def step(self) -> float | None:
        """The spacing of the values that the user can choose, or `None` for a continuous slider."""
        return self.__step

    @step.setter
    def step(self, step: float | None) -> None:
        self.__set_range(self.__min, self.__max, step)

    @property
    def show_value(self) -> bool | str:
        """Whether the value is printed beside the slider, or a format for it such as "{:.1f} N"."""
        return self.__format

    @show_value.setter
    def show_value(self, show_value: bool | str) -> None:
        self.__format = _checked_format(show_value)
        self.relayout()

    def handle(self, event: PointerEvent) -> None:
        if isinstance(event, Press) and self.__pointer is None and not self.__is_on_value(event):
            self.__pointer, self.__before = event.pointer, super().value
        if event.pointer is not self.__pointer:
            return
        if isinstance(event, Press | Drag):
            travel = _travel(self.__track())
            share = (self.__from_start(self.point_of(event)[0]) - travel.x) / travel.width
            value = self.__snapped(self.__min + share * (self.__max - self.__min))
            if self.__step is not None and value != super().value and not _is_on_desktop(self.entity):
                self.entity.world.trigger(Feedback(event.pointer, "detent"))
            super().change_value(value)
        elif isinstance(event, Cancel):
            self.__pointer = None
            super().change_value(self.__before)
        elif isinstance(event, Release):
            self.__pointer = None
            super().commit_value(self.__before)

    def handle_key(self, stroke: Keystroke) -> None:
        less, more = ("right", "left") if super().direction == "rtl" else ("left", "right")
        if direction := (stroke.key in (more, "up")) - (stroke.key in (less, "down")):
            stride = self.__step or (self.__max - self.__min) / 20
            super().change_value(self.__snapped(super().value + direction * stride), commit=True)

    def paint(self, painter: Painter) -> None:
        theme, content, mirrored = painter.theme, painter.mirrored(painter.content), painter.mirrored
        travel = _travel(content.inset(0, self.__room_for_value(), 0, 0))
        if self.__format:
            number = mirrored(content.inset(0, 0, 0, max(0.0, content.width - self.__room_for_value())))
            if super().direction == "rtl":  # the marks keep a minus sign before its number
                painter.text(f"\u200e{Slider.accessible_text(self)}\u200e", number, align="left")
            else:
                painter.text(Slider.accessible_text(self), number, align="right")
        x = travel.x + travel.width * (super().value - self.__min) / (self.__max - self.__min)
        track = Rect(travel.x - KNOB / 2, travel.y - TRACK / 2, travel.width + KNOB, TRACK)
        painter.box(mirrored(track), self.tint(theme.outline), radius=TRACK)
        painter.box(mirrored(track._replace(width=x - track.x)), self.tint(theme.accent), radius=TRACK)
        knob = Rect(x - KNOB / 2, travel.y - KNOB / 2, KNOB, KNOB)
        paint_knob(painter, mirrored(knob), super().fade_if_disabled(theme.accent_text))

    def min_content_width(self) -> float:
        return 2 * KNOB + self.__room_for_value()

    def max_content_width(self) -> float:
        return LENGTH + self.__room_for_value()

    def accessible_text(self) -> str:
        return self.__written(super().value) if self.__format else ""

    def value_for_data(self, data: float) -> float:
        return _clamped(data, self.__min, self.__max)

    def coerce_to_value(self, value: float) -> float:
        return number(value, "A slider's value", self.__min, self.__max)

    def point_for_value(self, value: float) -> tuple[float, float]:
        share = (type(self).coerce_to_value(self, value) - self.__min) / (self.__max - self.__min)
        travel = _travel(self.__track())
        beyond = KNOB / 2 * ((share == 1) - (share == 0))  # so that an end is reached exactly
        return self.__from_start(travel.x + travel.width * share + beyond), travel.y

    def __written(self, value: float) -> str:
        if isinstance(self.__format, str):
            return self.__format.format(value)
        grain = Decimal(repr(self.__step or 10.0 ** math.floor(math.log10((self.__max - self.__min) / 100))))
        return f"{value:z.{max(0, -int(grain.normalize().as_tuple().exponent))}f}"

    def __room_for_value(self) -> float:
        """As much as the widest needs, so that the track stays as it is."""
        if not self.__format:
            return 0.0
        widest = (re.sub(r"\d", "4", self.__written(end)) for end in (self.__min, self.__max))
        return 16 + max(Widget.lay_out_text(self, text).width for text in widest)

    def __is_on_value(self, event: PointerEvent) -> bool:
        track = self.__track()
        return bool(self.__format) and self.__from_start(self.point_of(event)[0]) > track.x + track.width + 8

    def __track(self) -> Rect:
        """As it would be from left to right."""
        box = super().content_box()
        start = min(self.__from_start(box.x), self.__from_start(box.x + box.width))
        return box._replace(x=start).inset(0, self.__room_for_value(), 0, 0)

    def __from_start(self, x: float) -> float:
        return self.rect.width - x if super().direction == "rtl" else x

    def __snapped(self, value: float) -> float:
        if self.__step is not None and value < self.__max:
            steps = round((value - self.__min) / self.__step)
            value = float(
                Decimal(repr(self.__min)) + steps * Decimal(repr(self.__step))
            )  # 0.3, not 0.300...04
        return max(self.__min, min(value, self.__max))

    def __set_range(self, low: float, high: float, step: float | None) -> None:
        self.__min, self.__max, self.__step = _checked_range(low, high, step)
        if not self.__min <= super().value <= self.__max:
            self.value = max(self.__min, min(super().value, self.__max))
        if self.__format:
            self.relayout()
        self.__before = max(self.__min, min(self.__before, self.__max))
        self.repaint()


def _checked_range(low: float, high: float, step: float | None) -> tuple[float, float, float | None]:
    low, high = number(low, "min"), number(high, "max")
    if low >= high:
        raise ValueError(f"A slider's min must be below its max, but they are {low:g} and {high:g}.")
    return (
        low,
        high,
        None if step is None else number(positive(step, "step"), "step", 0, (high - low) * (1 + 1e-9)),
    )


def _checked_format(show_value: bool | str) -> bool | str:
    try:
        if not isinstance(show_value, bool) and show_value.format(0.5) == show_value:
            raise ValueError
    except (AttributeError, LookupError, ValueError):
        raise ValueError(
            f'A Slider\'s show_value is True, or a format such as "{{:.1f}} N", not {show_value!r}.'
        ) from None
    return show_value


def _clamped(data: float, low: float, high: float) -> float:
    """NaN, as from a sensor that has no reading, is the low end."""
    return max(low, min(data, high)) if isinstance(data, Real) else data


def _travel(content: Rect) -> Rect:
    """The line along which the knob's centre moves."""
    return Rect(content.x + KNOB / 2, content.center[1], max(content.width - KNOB, 1), 0)


def paint_knob(painter: Painter, knob: Rect, color: ColorLike) -> None:
    painter.box(knob.moved(0, 1.5), (0, 0, 0, 0.55), radius=knob.height, blur=3)
    painter.box(knob, color, radius=knob.height)


class ProgressBar(Widget):
    """A bar that shows a `value` from 0 to 1."""

    defaults: ClassVar[StyleOptions] = {"height": 14}

    def __init__(
        self, value: Live[float] = 0.0, *, name: str | None = None, **style: Unpack[StyleOptions]
    ) -> None:
        super().__init__(name=name, **style)
        self.__value = 0.0
        self.value = value

    @property
    def value(self) -> float:
        """The filled fraction, from 0 to 1. It can be set to a function."""
        return self.__value

    @value.setter
    def value(self, value: Live[float]) -> None:
        super().follow_data("value", value, self.__take if callable(value) else self.__show)

    def __take(self, data: float) -> None:
        if (value := _clamped(data, 0.0, 1.0)) != self.__value:
            self.__show(value)

    def __show(self, value: float) -> None:
        # A sum of steps may end a hair beyond its total.
        self.__value = number(
            round(number(value, "A progress bar's value"), 12), "A progress bar's value", 0, 1
        )
        self.repaint()

    def paint(self, painter: Painter) -> None:
        bar = painter.mirrored(painter.content)
        painter.box(painter.content, painter.theme.outline, radius=bar.height)
        painter.box(
            painter.mirrored(bar._replace(width=bar.width * self.__value)),
            self.style.color or painter.theme.accent,
            radius=bar.height,
        )

    def min_content_width(self) -> float:
        return 0.0

    def max_content_width(self) -> float:
        return LENGTH


def _is_on_desktop(entity: Entity) -> bool:
    """What is done there must not be felt or heard in the headset."""
    return any(above.get(VisibleTo) == VisibleTo("desktop") for above in entity.lineage())
