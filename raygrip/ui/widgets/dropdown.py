"""A choice from a menu that opens."""

from __future__ import annotations

from typing import ClassVar

from raygrip.picking import Click, PointerEvent
from raygrip.scene import ColorLike
from raygrip.xr import Keystroke

from ..input.focus import Focus
from ..painter import Painter
from ..style import StyleOptions
from ..theme import Theme
from ..widget import Widget
from .choices import Chooser, Option
from .control import activates
from .label import Label
from .scrolling import ScrollView

POPUP_LAYER = 1_000_000
POPUP_HEIGHT = 340.0


class _MenuItem(Option):
    defaults: ClassVar[StyleOptions] = {"padding": (9, 14), "border_radius": 9}

    def _colors(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return self.tint(theme.accent if self.chosen else theme.control), "transparent"

    def _ink(self, theme: Theme) -> ColorLike | None:
        return theme.accent_text if self.chosen else None


class _Menu(ScrollView):
    def _paint_whole(self, painter: Painter) -> None:
        painter.box(painter.rect.moved(0, 6), (0, 0, 0, 0.6), radius=self._style.border_radius, blur=14)
        super()._paint_whole(painter)

    def _colors(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return theme.control, theme.outline


class Dropdown(Chooser):
    """Shows its value, and when it is clicked, a menu of the options over everything else on the panel."""

    defaults: ClassVar[StyleOptions] = {
        "padding": (12, 52, 12, 20),
        "border_radius": 14,
        "min_width": 200,
        "text_overflow": "ellipsis",
    }

    @property
    def is_open(self) -> bool:
        """Whether its menu is shown."""
        return self._menu is not None

    def handle(self, event: PointerEvent) -> None:
        if isinstance(event, Click):
            # Losing the focus is what closes the menu, and the other hand may have taken it since the press.
            if not self.focused:
                Focus.of(self.entity).move_to(self)
            self._set_open(self.focused and not self.is_open)

    def handle_key(self, stroke: Keystroke) -> bool | None:
        if activates(stroke) or (stroke.key == "escape" and self.is_open):
            self._set_open(not self.is_open)
            return True
        return super().handle_key(stroke)

    def paint(self, painter: Painter) -> None:
        x, y = painter.rect.width - 28, painter.rect.center[1]
        tip = -4 if self.is_open else 4
        painter.line(
            [(x - 8, y - tip), (x, y + tip), (x + 8, y - tip)], self._dimmed(painter.theme.muted_text)
        )

    def _build(self) -> list[Widget]:
        self._label = Label()
        self._menu: _Menu | None = None
        return [self._label]

    def _set_open(self, wanted: bool) -> None:
        if self._menu is not None and not wanted:
            menu, self._menu, self._items = self._menu, None, []
            menu._detach()
        elif self._menu is None and wanted:
            self._items = [_MenuItem(self, option) for option in self._options]
            self._menu = _Menu(
                *self._items,
                position="absolute",
                top="100%",
                left=0,
                min_width="100%",
                max_height=POPUP_HEIGHT,
                margin=(6, 0, 0),
                padding=6,
                gap=2,
                border_radius=14,
                border_width=1.5,
                global_z_index=POPUP_LAYER,
                escape_clip=True,
            )
            self._adopt([self._menu])
            self._menu.scroll_to(self._items[self._options.index(self._value)])
        self.repaint()

    def _pick(self, option: str) -> None:
        self._set_open(False)
        self._choose(option)

    def _show_value(self) -> None:
        self._label.text = self._value
        super()._show_value()

    def _show_options(self) -> None:
        self._set_open(False)

    def _blurred(self) -> None:
        self._set_open(False)

    def _colors(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return self.tint(self._style.background or theme.control), self._style.border_color or theme.outline
