"""Draws one node: its box, then what its widget paints, then the ring that shows the focus."""

from __future__ import annotations

from typing import Any

from raygrip.picking.components import is_disabled

from ..geometry import Rect
from ..painter import Drawing, Painter
from ..text.font import inter
from ..text.text_layout import Lettering
from ..theme import Theme
from .node import WidgetNode


def drawing_of(node: WidgetNode, theme: Theme) -> Drawing:
    """It is kept until the node is repainted or changes size."""
    if node.drawing is None or node.drawing[0][2:] != node.rect[2:]:
        widget, style, own = node.widget, node.style, Rect(0, 0, *node.rect[2:])
        painter = Painter(theme, own, own.inset(*node.insets()), _inked_lettering(node, theme))
        fill, outline = type(widget).box_colors_for(widget, theme)
        if style.border_width or fill != "transparent":
            painter.box(
                own, fill, radius=style.border_radius, border=style.border_width, border_color=outline
            )
        widget.paint(painter)
        if node.ringed:
            ring, radius = own.inset(-5, -5, -5, -5), max(style.border_radius + 5, 12)
            painter.box(ring, "transparent", radius=radius, border=3, border_color=theme.text)
        node.drawing = own, painter._finish()
    return node.drawing[1]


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


def _inked_lettering(node: WidgetNode, theme: Theme) -> Lettering:
    plain = lettering_of(node)
    if is_disabled(node.widget.entity):
        return plain._replace(color=theme.faded(theme.muted_text, 0.25))
    for above in node.lineage():
        if (ink := type(above.widget).text_color_for(above.widget, theme)) is not None:
            return plain._replace(color=ink)
    return plain
