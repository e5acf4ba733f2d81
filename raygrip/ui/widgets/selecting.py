"""What tables and trees share: a row that can be selected, and the keys that move the selection."""

from __future__ import annotations

from typing import ClassVar

from raygrip.picking import Click, PointerEvent
from raygrip.scene import Color, ColorLike
from raygrip.xr import Keystroke

from ..style import StyleOptions
from ..theme import Theme
from .control import Control

ROW_HEIGHT = 48.0
FRAME: StyleOptions = {
    "height": 420,
    "padding": (6, 0, 6, 6),
    "border_radius": 14,
    "overflow": "hidden",
    "text_overflow": "ellipsis",
}


class SelectableRow(Control):
    focusable = False
    defaults: ClassVar[StyleOptions] = {
        "flex_direction": "row",
        "align_items": "center",
        "flex_grow": 1,
        "border_radius": 9,
    }
    _chosen = _striped = False
    _expanded: bool | None = None  # `None` for a row with no others under it

    def states(self) -> list[str]:
        """In words, for the Driver."""
        branch = [] if self._expanded is None else ["expanded" if self._expanded else "collapsed"]
        return ["selected"] * self._chosen + branch

    def select(self) -> None:
        """Do what a user's click does to the selection."""
        raise NotImplementedError

    def set_look(self, chosen: bool, striped: bool = False) -> None:
        if chosen != self._chosen:
            for child in self.children:
                child.repaint()
        if (chosen, striped) != (self._chosen, self._striped):
            self._chosen, self._striped = chosen, striped
            self.repaint()

    def handle(self, event: PointerEvent) -> None:
        if isinstance(event, Click):
            self.select()

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        if self._chosen:
            # Darker under a pointer, as lighter would make its text hard to read.
            fill = Color.of(theme.accent).lerp("black", 0.1 * (self.hovered + self.pressed))
            return self.fade_if_disabled(fill), "transparent"
        if self.hovered or self.pressed:
            return self.tint(theme.field), "transparent"
        return Color.of(theme.field).lerp(theme.text, 0.04) if self._striped else "transparent", "transparent"

    def text_color_for(self, theme: Theme) -> ColorLike | None:
        return theme.accent_text if self._chosen else None


def row_for_key(stroke: Keystroke, row: int | None, count: int) -> int | None:
    """The row to which a key takes the selection, if it is one that does."""
    now = -1 if row is None else row
    wanted = {"up": now - 1, "down": now + 1, "home": 0, "end": count - 1}.get(stroke.key)
    return None if wanted is None or not count else max(0, min(wanted, count - 1))
