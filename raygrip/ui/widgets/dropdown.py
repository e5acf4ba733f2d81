"""A choice from a menu that opens."""

from __future__ import annotations

from functools import partial
from typing import ClassVar

from raygrip.picking import Click, PointerEvent
from raygrip.scene import ColorLike
from raygrip.xr import Keystroke

from ..engine.mounting import adopt
from ..engine.node import node_of
from ..input.focus import Focus
from ..painter import Painter
from ..style import StyleOptions
from ..theme import Theme
from .choices import Chooser
from .containers import caption_of, captioning
from .control import activates
from .label import Label
from .popup import Popup, PopupItem, paint_chevron


class Dropdown(Chooser):
    """A button that shows the chosen string, and opens a list of the options when it is clicked.

    ```python
    mode = ui.Dropdown(["Position", "Velocity", "Torque"], on_change=print)
    ```

    The initial value is the first option, or `None` with `optional=True`.
    """

    defaults: ClassVar[StyleOptions] = {
        "padding": (12, 52, 12, 20),
        "border_radius": 14,
        "min_width": 200,
        "text_overflow": "ellipsis",
    }
    __menu: Popup | None = None

    @property
    def is_open(self) -> bool:
        """Whether the list of options is open."""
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
        paint_chevron(self, painter, self.is_open)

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
            menu.close()
        elif self.__menu is None and wanted:
            item = partial(PopupItem, pick=self.__pick)
            self.__menu = Popup(super().options, item, partial(self.__set_open, False))
            self.__menu.open(self, super().value)
        self.repaint()

    def __pick(self, option: str) -> None:
        self.__set_open(False)
        super().change_value(option, commit=True)

    def box_colors_for(self, theme: Theme) -> tuple[ColorLike, ColorLike]:
        return self.tint(self.style.background or theme.control), self.style.border_color or theme.outline
