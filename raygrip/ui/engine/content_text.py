"""The text that is a widget's content, and what layout has been told of it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from ..text.text_layout import Lettering, TextLayout
from ..text.wrapping import LINE_HEIGHT, SLACK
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
        lettering, text, self.room = lettering_of(self.node), self.text, -math.inf
        known = lettering is self.shaped_as and self.ems >= 0
        if known and (not narrowest or (text.isascii() and " " not in text and not lettering.ellipsis)):
            return self.ems * lettering.size
        layout = TextLayout(lettering, text, math.inf)
        return layout.min_width if narrowest else layout.width

    def height(self, width: float) -> float:
        lettering = lettering_of(self.node)
        room = width / lettering.size + SLACK
        height = line = LINE_HEIGHT * lettering.size
        if not (lettering is self.shaped_as and self.ems <= room):
            height = TextLayout(lettering, self.text, width).height
        self.room = min(self.room, room if height == line else -math.inf)
        return height
