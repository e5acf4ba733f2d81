"""Text."""

from __future__ import annotations

from typing import Unpack

from raygrip.scene import ColorLike

from ..painter import Painter
from ..style import StyleOptions
from ..theme import Theme
from ..widget import Widget


class Label(Widget):
    """Plain text, never read as markup. It wraps where it has to. `muted` gives it a quieter colour."""

    def __init__(
        self, text: str = "", *, muted: bool = False, name: str | None = None, **style: Unpack[StyleOptions]
    ) -> None:
        self.__text, self.__muted = check_text(text), bool(muted)
        super().__init__(name=name, **style)

    def __repr__(self) -> str:
        return f"<Label {self.__text!r}>"

    @property
    def text(self) -> str:
        """What it shows."""
        return self.__text

    @text.setter
    def text(self, text: str) -> None:
        if check_text(text) != self.__text:
            self.__text = text
            self.relayout()

    @property
    def muted(self) -> bool:
        """Whether it has the theme's quieter colour."""
        return self.__muted

    @muted.setter
    def muted(self, muted: bool) -> None:
        self.__muted = bool(muted)
        self.repaint()

    def paint(self, painter: Painter) -> None:
        painter.text(self.__text, painter.content._replace(height=1e-9))  # from the top, however tall it is

    def accessible_text(self) -> str:
        return self.__text

    def text_color_for(self, theme: Theme) -> ColorLike | None:
        return self.style.color or (theme.muted_text if self.__muted else None)

    def min_content_width(self) -> float:
        return super().lay_out_text(self.__text).min_width

    def max_content_width(self) -> float:
        return super().lay_out_text(self.__text).width

    def content_height_for(self, width: float) -> float:
        return super().lay_out_text(self.__text, width).height


def check_text(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"Text must be a string, not {text!r}. Write str(value), or an f-string.")
    return text
