"""Widgets that are clicked."""

from __future__ import annotations

from collections.abc import Callable
from os import PathLike
from typing import ClassVar, Unpack

from raygrip.picking import Click, PointerEvent
from raygrip.scene import ColorLike
from raygrip.xr import Keystroke

from ..geometry import Rect
from ..input.callbacks import call, checked, do_nothing
from ..painter import Painter, check_icon
from ..style import StyleOptions
from ..theme import Theme
from ..widget import Widget
from .containers import Captioned, captioning
from .control import Control, Live, ValueControl, activates
from .icon import Icon
from .label import Label
from .slider import paint_knob

MARK = 32.0
"""The side of a checkbox or a radio button."""
_TRACK = (64.0, 36.0)


def _checked_click(on_click: Callable[[], object]) -> Callable[[], object]:
    if on_click is None:
        raise TypeError("on_click is None. Pass the function without calling it, or leave on_click out.")
    checked(on_click, "on_click")
    return on_click


class Button(Captioned, Control):
    """A button that calls `on_click()` when it is clicked.

    ```python
    button = ui.Button("Save", on_click=lambda: print("saved"), icon="save", primary=True)
    ```

    A `primary` button has the theme's accent colour. `icon` is a name or a file, as for `Icon`, and allows an
    empty text.
    """

    defaults: ClassVar[StyleOptions] = {
        "padding": (12, 24),
        "border_radius": 14,
        "justify_content": "center",
        "text_align": "center",
        "font_weight": "bold",
    }

    def __init__(
        self,
        text: Live[str],
        on_click: Callable[[], object] = do_nothing,
        *,
        icon: str | PathLike[str] | None = None,
        primary: bool = False,
        disabled: Live[bool] = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        self.__on_click, self.__primary = _checked_click(on_click), bool(primary)
        parts: list[Widget] = [captioning(self, Label(text))]
        if icon is not None:
            parts.insert(0, Icon(check_icon(icon, f"The {type(self).__name__} {text!r}")))
            alone: StyleOptions = {"padding": 12} if text == "" else {"gap": 10}
            style = {"flex_direction": "row", "align_items": "center", **alone, **style}
        super().__init__(*parts, disabled=disabled, name=name, **style)

    @property
    def on_click(self) -> Callable[[], object]:
        """The callback for a click. It takes no arguments."""
        return self.__on_click

    @on_click.setter
    def on_click(self, on_click: Callable[[], object]) -> None:
        self.__on_click = _checked_click(on_click)

    @property
    def primary(self) -> bool:
        """Whether the button has the theme's accent colour."""
        return self.__primary

    @primary.setter
    def primary(self, primary: bool) -> None:
        self.__primary = bool(primary)
        for part in (self, *self.children):
            part.repaint()

    @property
    def icon(self) -> str | PathLike[str] | None:
        """The icon's name or file. It can be changed only if the button was created with an icon."""
        return next((part.icon for part in self.children if isinstance(part, Icon)), None)

    @icon.setter
    def icon(self, icon: str | PathLike[str]) -> None:
        if not isinstance(part := self.children[0], Icon):
            raise ValueError(f"{self} was made without an icon. Pass icon= when you make it.")
        part.icon = check_icon(icon, str(self))

    def handle(self, event: PointerEvent) -> None:
        if isinstance(event, Click):
            call(self.entity.world, self.__on_click)

    def handle_key(self, stroke: Keystroke) -> None:
        if activates(stroke):
            call(self.entity.world, self.__on_click)

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        fill = self.style.background or (theme.accent if self.__primary else theme.control)
        return self.tint(fill), self.style.border_color or theme.outline

    def text_color_for(self, theme: Theme) -> ColorLike | None:
        return self.style.color or (theme.accent_text if self.__primary else None)


class _Switch(Captioned, ValueControl[bool]):
    def __init__(
        self,
        text: Live[str],
        value: Live[bool] = False,
        *,
        on_change: Callable[[bool], object] | None = None,
        on_commit: Callable[[bool, bool], object] | None = None,
        disabled: Live[bool] = False,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        super().__init__(
            captioning(self, Label(text)),
            value=value,
            on_change=on_change,
            on_commit=on_commit,
            disabled=disabled,
            name=name,
            **style,
        )

    def handle(self, event: PointerEvent) -> None:
        if isinstance(event, Click):
            super().change_value(not super().value, commit=True)

    def handle_key(self, stroke: Keystroke) -> None:
        if activates(stroke):
            super().change_value(not super().value, commit=True)

    def coerce_to_value(self, value: bool) -> bool:
        if value not in (True, False):
            raise TypeError(f"A {type(self).__name__}'s value must be True or False, not {value!r}.")
        return bool(value)


class Toggle(_Switch):
    """An on/off switch with a label. A click inverts the boolean `value`."""

    defaults: ClassVar[StyleOptions] = {"padding": (7, _TRACK[0] + 16, 7, 0), "justify_content": "center"}

    def paint(self, painter: Painter) -> None:
        (width, height), theme, on = _TRACK, painter.theme, super().value
        track = Rect(painter.rect.width - width, painter.rect.center[1] - height / 2, width, height)
        painter.box(painter.mirrored(track), self.tint(theme.accent if on else theme.outline), radius=height)
        knob = Rect(track.x + (width - height) * on, track.y, height, height).inset(4, 4, 4, 4)
        paint_knob(painter, painter.mirrored(knob), super().fade_if_disabled(theme.accent_text))


class Checkbox(_Switch):
    """A checkbox with a label. A click inverts the boolean `value`."""

    defaults: ClassVar[StyleOptions] = {"padding": (7, 0, 7, MARK + 14), "justify_content": "center"}

    def paint(self, painter: Painter) -> None:
        paint_mark(self, painter, box := mark_beside(painter), super().value, radius=9)
        if super().value:
            tick = [(box.x + x, box.y + y) for x, y in ((8.5, 16.5), (14, 22), (23.5, 10.5))]
            painter.line(tick, super().fade_if_disabled(painter.theme.accent_text), width=3.5)


def mark_beside(painter: Painter) -> Rect:
    return painter.mirrored(Rect(0, painter.rect.center[1] - MARK / 2, MARK, MARK))


def paint_mark(control: Control, painter: Painter, box: Rect, on: bool, radius: float) -> None:
    theme = painter.theme
    fill = control.tint(theme.accent if on else theme.field)
    outline = control.tint(theme.faded(theme.muted_text, 0.35))
    painter.box(box, fill, radius=radius, border=0 if on else 2, border_color=outline)
