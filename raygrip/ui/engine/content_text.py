"""The text that is a widget's content, and what layout has been told of it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from ..text.segments import break_units
from ..text.text_layout import Lettering, TextLayout
from ..text.wrapping import LINE_HEIGHT, SLACK, widest_word
from .drawing import lettering_of

if TYPE_CHECKING:
    from .node import WidgetNode


class ContentText:
    """It gives the answers of the widget's measuring hooks, and so knows when a new text changes none."""

    __slots__ = ("ems", "longest", "node", "room", "shaped_as", "text")

    def __init__(self, node: WidgetNode, text: str) -> None:
        self.node = node
        self.text = text
        self.room = math.inf
        """All that layout was told holds for any text of one line that is no wider than this many ems."""
        self.shaped_as: Lettering | None = None
        self.ems = math.nan
        """Its width with that lettering, or NaN if it is not one line."""
        self.longest = 0
        """How many quads its line keeps, so that a shorter text moves no others."""

    def take_width(self, lettering: Lettering, ems: float) -> None:
        """Keep the width of a new text, and have it laid out if that changes what layout was told."""
        self.shaped_as, self.ems = lettering, ems
        if not ems <= self.room:
            self.room = math.inf
            self.node.remeasure()

    def width(self, narrowest: bool) -> float:
        lettering, text, self.room = self._shaped(), self.text, -math.inf
        if not narrowest:
            return self.ems * lettering.size if self.ems >= 0 else TextLayout(lettering, text, math.inf).width
        if lettering.ellipsis:
            return 0.0
        one_word = self.ems >= 0 and text.isascii() and " " not in text and len(break_units(text)) == 1
        return (self.ems if one_word else widest_word(lettering.shaper, text)) * lettering.size

    def height(self, width: float) -> float:
        lettering = self._shaped()
        room, line = width / lettering.size + SLACK, LINE_HEIGHT * lettering.size
        height = line if self.ems <= room else TextLayout(lettering, self.text, width).height
        if room < self.room or height != line:
            self.room = room if height == line else -math.inf
        return height

    def _shaped(self) -> Lettering:
        lettering, text = self.node.lettering or lettering_of(self.node), self.text
        if lettering is not self.shaped_as:
            self.ems = lettering.shaper.shape(text).width if text.isprintable() else math.nan
            self.shaped_as = lettering
        return lettering
