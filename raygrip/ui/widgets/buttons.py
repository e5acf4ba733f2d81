"""Widgets that are clicked."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar, Unpack

from raygrip.picking import Click, PointerEvent

from ..callbacks import checked
from ..geometry import Rect
from ..painter import Painter
from ..style import StyleOptions
from .control import Control
from .label import Label


class _Captioned(Control):
    def __init__(self, text: str, disabled: bool, name: str | None, style: StyleOptions) -> None:
        self._label = Label(text)
        super().__init__(self._label, disabled=disabled, name=name, **style)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.text!r}>"

    @property
    def text(self) -> str:
        return self._label.text

    @text.setter
    def text(self, text: str) -> None:
        self._label.text = text


class Button(_Captioned):
    """Calls `on_click()` when it is clicked."""

    _defaults: ClassVar[StyleOptions] = {
        "padding": (12, 24),
        "border_radius": 14,
        "justify_content": "center",
        "text_align": "center",
        "font_weight": "bold",
    }

    def __init__(
        self,
        text: str,
        on_click: Callable[[], object] | None = None,
        *,
        disabled: bool = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        self._on_click = checked(on_click, "on_click")
        super().__init__(text, disabled, name, style)

    def _handle(self, event: PointerEvent) -> None:
        if isinstance(event, Click) and self._on_click:
            self._on_click()

    def _paint(self, painter: Painter) -> None:
        style, theme = self._style, painter.theme
        painter.box(
            self._rect,
            self._lit(style.background or theme.control, theme.panel),
            radius=style.border_radius,
            border=style.border_width,
            border_color=style.border_color or theme.outline,
        )


class Toggle(_Captioned):
    """A switch with a caption. A click flips `value`, and calls `on_change(value)`."""

    _TRACK = (64.0, 36.0)
    _defaults: ClassVar[StyleOptions] = {"padding": (6, _TRACK[0] + 16, 6, 0), "justify_content": "center"}

    def __init__(
        self,
        text: str,
        value: bool = False,
        *,
        on_change: Callable[[bool], object] | None = None,
        disabled: bool = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        self._value = bool(value)
        self._on_change = checked(on_change, "on_change", "value")
        super().__init__(text, disabled, name, style)

    @property
    def value(self) -> bool:
        """Setting it calls nothing."""
        return self._value

    @value.setter
    def value(self, value: bool) -> None:
        self._value = bool(value)
        self._repaint()

    def _handle(self, event: PointerEvent) -> None:
        if isinstance(event, Click):
            self.value = not self._value
            if self._on_change:
                self._on_change(self._value)

    def _paint(self, painter: Painter) -> None:
        super()._paint(painter)
        (width, height), theme = self._TRACK, painter.theme
        track = Rect(
            self._rect.x + self._rect.width - width, self._rect.center[1] - height / 2, width, height
        )
        painter.box(
            track, self._lit(theme.accent if self._value else theme.outline, theme.panel), radius=height
        )
        knob = Rect(track.x + (width - height) * self._value, track.y, height, height).inset(4, 4, 4, 4)
        painter.box(knob, self._lit(theme.text, theme.panel), radius=height)
