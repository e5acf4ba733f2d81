"""A small symbol in the colour of text."""

from __future__ import annotations

from os import PathLike
from typing import ClassVar, Unpack

from raygrip._base import checks

from ..geometry import Rect
from ..painter import Painter, check_icon
from ..style import StyleOptions
from ..widget import Widget


class Icon(Widget):
    """An icon from the Lucide set, by a name such as "save", or the shape in an SVG file.

    The icon has the text colour, which the style keyword `color` sets.
    """

    defaults: ClassVar[StyleOptions] = {"flex_shrink": 0}

    def __init__(
        self,
        icon: str | PathLike[str],
        size: float | None = None,
        *,
        name: str | None = None,
        **style: Unpack[StyleOptions],
    ) -> None:
        self.__icon = check_icon(icon, "An Icon")
        self.__size = None if size is None else checks.positive(size, "An icon's size")
        super().__init__(name=name, **style)

    @property
    def icon(self) -> str | PathLike[str]:
        """The icon's name or file."""
        return self.__icon

    @icon.setter
    def icon(self, icon: str | PathLike[str]) -> None:
        self.__icon = check_icon(icon, "An Icon")
        self.repaint()

    @property
    def size(self) -> float | None:
        """The width and height in pixels, or `None` to match the font size."""
        return self.__size

    def content_size(self) -> tuple[float, float]:
        side = self.__size or round(1.15 * super().lay_out_text("").font_size)
        return side, side

    def paint(self, painter: Painter) -> None:
        side, (x, y) = Icon.content_size(self)[0], painter.content.center
        painter.icon(self.__icon, Rect(x - side / 2, y - side / 2, side, side))
