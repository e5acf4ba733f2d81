"""Draws one node: its box, then what its widget paints, then the ring that shows the focus."""

from __future__ import annotations

import struct
from typing import TYPE_CHECKING, Any

import numpy as np

from raygrip.picking.components import is_disabled
from raygrip.scene import ColorLike
from raygrip.scene.color import as_color, linear

from ..geometry import EVERYWHERE, Rect
from ..painter import GLYPH, Drawing, Painter, corners
from ..text.font import inter
from ..text.text_layout import SHARE_BEFORE, Lettering
from ..text.wrapping import LINE_HEIGHT, SLACK
from ..theme import Theme

if TYPE_CHECKING:
    from .node import WidgetNode

_PEN = struct.Struct("18d")


def drawing_of(node: WidgetNode, theme: Theme) -> Drawing:
    """It is kept until the node is repainted or changes size."""
    if node.drawing is not None and node.drawing[0][2:] == node.rect[2:]:
        return node.drawing[1]
    painter = _boxed_painter(node, theme)
    own = painter.rect
    node.widget.paint(painter)
    if node.ringed:
        ring, radius = own.inset(-5, -5, -5, -5), max(node.style.border_radius + 5, 12)
        painter.box(ring, "transparent", radius=radius, border=3, border_color=theme.text)
    node.drawing = own, (drawing := painter._finish())
    if painter._lacks_glyphs:
        node.repaint()
    return drawing


class Pen:
    """Gives a node a drawing of its box, with `count` more quads for `Forms` to write a line of text into."""

    __slots__ = (
        "_drawing",
        "_ink",
        "_inkers",
        "_rect",
        "_theme",
        "count",
        "glyphs",
        "node",
        "record",
        "room",
        "shaper",
    )

    def __init__(self, node: WidgetNode, count: int) -> None:
        self.node, self.count, self._rect = node, count, node.rect
        self._theme = theme = node.mounted().theme
        # A hook may choose the colour by the text, so those that are overridden are asked again each time.
        widgets = [above.widget for above in node.lineage()]
        self._inkers = [widget for widget in widgets if "text_color_for" in type(widget)._raygrip_overrides]
        self._ink = self._chosen_ink()
        painter = _boxed_painter(node, theme)
        (x, y, width, _), (self.shaper, size, color, align, _) = painter.content, painter._lettering
        self.room = width / size + SLACK
        baseline = y + 0.5 * LINE_HEIGHT * size + self.shaper.face.middle * size
        place = x, baseline, size, width, SHARE_BEFORE[align], count
        self.record = _PEN.pack(*place, *linear(as_color(color)), 0, 0, 0, GLYPH, *corners(EVERYWHERE))
        quads = np.concatenate([painter._finish().quads, np.zeros((count, 20), np.float32)])
        self.glyphs = quads[len(quads) - count :]
        node.drawing = self._drawing = painter.rect, Drawing(quads, {})

    def holds(self, count: int) -> bool:
        """Whether it still serves, for a text of this length."""
        node = self.node
        return (
            node.drawing is self._drawing
            and count <= self.count
            and (node.rect is self._rect or node.rect[2:] == self._rect[2:])
            and self._chosen_ink() is self._ink
        )

    def _chosen_ink(self) -> ColorLike | None:
        for widget in self._inkers:
            if (ink := type(widget).text_color_for(widget, self._theme)) is not None:
                return ink
        return None


def lettering_of(node: WidgetNode) -> Lettering:
    """Its text style in the theme's colour, which is all that measuring needs."""
    if node.lettering is None:
        theme, styles = node.mounted().theme, [above.style for above in node.lineage()]

        def inherited(keyword: str) -> Any:
            for style in styles:
                if (value := getattr(style, keyword)) is not None:
                    return value
            return None

        font = inherited("font") or theme.font or inter()
        node.lettering = Lettering(
            font._weights[inherited("font_weight") or "normal"],
            inherited("font_size") or theme.font_size,
            theme.text,
            inherited("text_align") or "left",
            inherited("text_overflow") == "ellipsis",
        )
    return node.lettering


def _boxed_painter(node: WidgetNode, theme: Theme) -> Painter:
    widget, style, own = node.widget, node.style, Rect(0, 0, *node.rect[2:])
    painter = Painter(theme, own, own.inset(*node.insets()), _inked_lettering(node, theme))
    fill, outline = type(widget).box_colors_for(widget, theme)
    if style.border_width or fill != "transparent":
        painter.box(own, fill, radius=style.border_radius, border=style.border_width, border_color=outline)
    return painter


def _inked_lettering(node: WidgetNode, theme: Theme) -> Lettering:
    plain = lettering_of(node)
    if is_disabled(node.widget.entity):
        return plain._replace(color=theme.faded(theme.muted_text, 0.25))
    for above in node.lineage():
        if (ink := type(above.widget).text_color_for(above.widget, theme)) is not None:
            return plain._replace(color=ink)
    return plain
