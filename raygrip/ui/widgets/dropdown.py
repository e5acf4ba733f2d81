"""A choice from a menu that opens."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar

from raygrip.picking import Click, PointerEvent
from raygrip.scene import ColorLike
from raygrip.xr import Keystroke

from ..engine.drawing import lettering_of
from ..engine.mounting import adopt, detach
from ..engine.node import node_of
from ..input.focus import Focus
from ..painter import Painter
from ..style import StyleOptions
from ..theme import Theme
from .choices import Chooser, Option, mark_chosen
from .containers import Box, caption_of, captioning
from .control import activates
from .label import Label
from .scrolling import ScrollView

POPUP_LAYER = 1_000_000
POPUP_HEIGHT = 340.0


class _MenuItem(Option):
    defaults: ClassVar[StyleOptions] = {"padding": (9, 14), "border_radius": 9}

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return self.tint(theme.accent if self.chosen else theme.control), "transparent"

    def text_color_for(self, theme: Theme) -> ColorLike | None:
        return theme.accent_text if self.chosen else None


class _Menu(ScrollView):
    """If its options are all as high, only those in view exist. Two boxes stand for the rest."""

    defaults: ClassVar[StyleOptions] = {
        **ScrollView.defaults,
        "position": "absolute",
        "top": "100%",
        "left": 0,
        "min_width": "100%",
        "max_height": POPUP_HEIGHT,
        "margin": (6, 0, 0),
        "padding": 6,
        "gap": 2,
        "border_radius": 14,
        "border_width": 1.5,
        "global_z_index": POPUP_LAYER,
        "escape_clip": True,
    }

    def __init__(self, options: tuple[str, ...], value: str, pick: Callable[[str], object]) -> None:
        self._options, self._value, self._pick = options, value, pick
        self._items: dict[int, Option] = {}
        self._above, self._below = Box(display="none"), Box(display="none")
        self._step = 0.0
        """From one option to the next, or zero if that varies."""
        super().__init__(self._above, self._below)

    def open_at_value(self) -> None:
        chosen = self._options.index(self._value) if self._value in self._options else 0
        if lettering_of(node_of(self)).ellipsis and "".join(self._options).isprintable():
            self._keep(range(chosen, chosen + 1))
            self._step = self._items[chosen].rect.height + self.style.gap
            self._keep(range(chosen, chosen + 1))
        else:
            self._keep(range(len(self._options)))
        self.scroll_to(self._items[chosen])
        self.tick(0)

    def shows(self, options: tuple[str, ...]) -> bool:
        return options == self._options

    def mark(self, value: str) -> None:
        self._value = value
        mark_chosen(self._items.values(), value)

    def tick(self, seconds: float) -> None:
        super().tick(seconds)
        if step := self._step:
            top = self.offset - node_of(self).insets().top
            wanted = range(
                max(0, int(top // step)), min(len(self._options), int((top + POPUP_HEIGHT) // step) + 1)
            )
            if self._items.keys() != set(wanted):
                self._keep(wanted)

    def _keep(self, wanted: range) -> None:
        self.remove(*(self._items.pop(index) for index in list(self._items) if index not in wanted))
        for place, index in enumerate(wanted, 1):
            if index not in self._items:
                self._items[index] = _MenuItem(self._options[index], self._pick)
                self.add(self._items[index], index=place)
        self.mark(self._value)
        for box, count in ((self._above, wanted.start), (self._below, len(self._options) - wanted.stop)):
            height = count * self._step - self.style.gap
            box.restyle(height=max(0.0, height), display="flex" if height > 0 else "none")

    def paint(self, painter: Painter) -> None:
        """It paints its own box, as the shadow goes under that."""
        theme, radius, border = painter.theme, self.style.border_radius, self.style.border_width
        painter.box(painter.rect.moved(0, 6), (0, 0, 0, 0.6), radius=radius, blur=14)
        painter.box(painter.rect, theme.control, radius=radius, border=border, border_color=theme.outline)
        super().paint(painter)

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return "transparent", "transparent"


class Dropdown(Chooser):
    """Shows its value, and when it is clicked, a menu of the options over everything else on the panel."""

    defaults: ClassVar[StyleOptions] = {
        "padding": (12, 52, 12, 20),
        "border_radius": 14,
        "min_width": 200,
        "text_overflow": "ellipsis",
    }
    __menu: _Menu | None = None

    @property
    def is_open(self) -> bool:
        """Whether its menu is shown."""
        return self.__menu is not None

    def handle(self, event: PointerEvent) -> None:
        if isinstance(event, Click):
            # Losing the focus is what closes the menu, and the other hand may have taken it since the press.
            if not self.focused:
                Focus.of(self.entity).move_to(self)
            self.__set_open(self.focused and not self.is_open)

    def handle_key(self, stroke: Keystroke) -> bool | None:
        if activates(stroke) or (stroke.key == "escape" and self.is_open):
            self.__set_open(not self.is_open)
            return True
        return super().handle_key(stroke)

    def paint(self, painter: Painter) -> None:
        x, y = painter.rect.width - 28, painter.rect.center[1]
        tip = -4 if self.is_open else 4
        painter.line(
            [(x - 8, y - tip), (x, y + tip), (x + 8, y - tip)],
            super().fade_if_disabled(painter.theme.muted_text),
        )

    def handle_focus_change(self, focused: bool) -> None:
        if not focused:
            self.__set_open(False)

    def adapt_to_value(self) -> None:
        if not self.children:
            adopt(node_of(self), [captioning(self, Label())])
        caption_of(self).text = super().value or "\u2013"
        if self.__menu is not None and not self.__menu.shows(super().options):
            self.__set_open(False)
        elif self.__menu is not None:
            self.__menu.mark(super().value)
        self.repaint()

    def __set_open(self, wanted: bool) -> None:
        if self.__menu is not None and not wanted:
            menu, self.__menu = self.__menu, None
            detach(node_of(menu))
        elif self.__menu is None and wanted:
            self.__menu = _Menu(super().options, super().value, self.__pick)
            adopt(node_of(self), [self.__menu])
            self.__menu.open_at_value()
        self.repaint()

    def __pick(self, option: str) -> None:
        self.__set_open(False)
        super().change_value(option, commit=True)

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return self.tint(self.style.background or theme.control), self.style.border_color or theme.outline
