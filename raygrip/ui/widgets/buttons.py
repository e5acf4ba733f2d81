"""Widgets that are clicked."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar, Unpack

from raygrip.picking import Click, PointerEvent
from raygrip.scene import ColorLike
from raygrip.xr import Keystroke

from ..geometry import Rect
from ..input.callbacks import call, checked, do_nothing
from ..painter import Painter
from ..style import StyleOptions
from ..theme import Theme
from .control import Control, ValueControl, activates
from .label import Captioned, Label

MARK = 32.0
"""The side of a checkbox or a radio button."""


class Button(Captioned, Control):
    """Calls `on_click()` when it is clicked. A `primary` one has the theme's accent."""

    defaults: ClassVar[StyleOptions] = {
        "padding": (12, 24),
        "border_radius": 14,
        "justify_content": "center",
        "text_align": "center",
        "font_weight": "bold",
    }

    def __init__(
        self,
        text: str,
        on_click: Callable[[], object] = do_nothing,
        *,
        primary: bool = False,
        disabled: bool = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        if on_click is None:
            raise TypeError("on_click is None. Pass the function without calling it, or leave on_click out.")
        self._on_click, self._primary = checked(on_click, "on_click"), primary
        self._label = Label(text)
        super().__init__(self._label, disabled=disabled, name=name, **style)

    def handle(self, event: PointerEvent) -> None:
        if isinstance(event, Click):
            call(self.entity.world, self._on_click)

    def handle_key(self, stroke: Keystroke) -> None:
        if activates(stroke):
            call(self.entity.world, self._on_click)

    def _colors(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        fill = self._style.background or (theme.accent if self._primary else theme.control)
        return self.tint(fill), self._style.border_color or theme.outline

    def _ink(self, theme: Theme) -> ColorLike | None:
        return self._style.color or (theme.accent_text if self._primary else None)


class _Switch(Captioned, ValueControl[bool]):
    def __init__(
        self,
        text: str,
        value: bool = False,
        *,
        on_change: Callable[[bool], object] | None = None,
        on_commit: Callable[[bool, bool], object] | None = None,
        disabled: bool = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        self._label = Label(text)
        super().__init__(
            self._label,
            value=value,
            on_change=on_change,
            on_commit=on_commit,
            disabled=disabled,
            name=name,
            style=style,
        )

    def handle(self, event: PointerEvent) -> None:
        if isinstance(event, Click):
            self._choose(not self._value)

    def handle_key(self, stroke: Keystroke) -> None:
        if activates(stroke):
            self._choose(not self._value)

    def _checked(self, value: bool) -> bool:
        if value not in (True, False):
            raise TypeError(f"A {type(self).__name__}'s value must be True or False, not {value!r}.")
        return bool(value)


class Toggle(_Switch):
    """A caption with a switch after it. A click flips `value`."""

    _TRACK = (64.0, 36.0)
    defaults: ClassVar[StyleOptions] = {"padding": (7, _TRACK[0] + 16, 7, 0), "justify_content": "center"}

    def paint(self, painter: Painter) -> None:
        (width, height), theme = self._TRACK, painter.theme
        track = Rect(painter.rect.width - width, painter.rect.center[1] - height / 2, width, height)
        painter.box(track, self.tint(theme.accent if self._value else theme.outline), radius=height)
        paint_knob(
            self,
            painter,
            Rect(track.x + (width - height) * self._value, track.y, height, height).inset(4, 4, 4, 4),
        )


class Checkbox(_Switch):
    """A box with a caption after it. A click flips `value`."""

    defaults: ClassVar[StyleOptions] = {"padding": (7, 0, 7, MARK + 14), "justify_content": "center"}

    def paint(self, painter: Painter) -> None:
        box = paint_mark(self, painter, self._value, radius=9)
        if self._value:
            tick = [(box.x + x, box.y + y) for x, y in ((8.5, 16.5), (14, 22), (23.5, 10.5))]
            painter.line(tick, self._dimmed(painter.theme.accent_text), width=3.5)


def paint_mark(control: Control, painter: Painter, on: bool, radius: float) -> Rect:
    theme, box = painter.theme, Rect(0, painter.rect.center[1] - MARK / 2, MARK, MARK)
    fill = control.tint(theme.accent if on else theme.field)
    outline = control.tint(theme.faded(theme.muted_text, 0.35))
    painter.box(box, fill, radius=radius, border=0 if on else 2, border_color=outline)
    return box


def paint_knob(control: Control, painter: Painter, knob: Rect) -> None:
    painter.box(knob.moved(0, 1.5), (0, 0, 0, 0.55), radius=knob.height, blur=3)
    painter.box(knob, control._dimmed(painter.theme.accent_text), radius=knob.height)
