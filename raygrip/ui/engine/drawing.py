"""Draws one node: its box, then what its widget paints, then the ring that shows the focus."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from raygrip.ecs.timing import slow_calls_of
from raygrip.picking.components import is_disabled
from raygrip.scene.color import as_color, linear

from ..geometry import EVERYWHERE, Rect
from ..painter import GLYPH, Drawing, Painter, corners
from ..text.atlas import ration
from ..text.font import inter
from ..text.line_store import LineStore
from ..text.text_layout import SHARE_BEFORE, Lettering
from ..text.wrapping import LINE_HEIGHT
from ..theme import Theme

if TYPE_CHECKING:
    from .node import WidgetNode


def drawing_of(node: WidgetNode, theme: Theme) -> Drawing:
    """It is kept until the node is repainted or changes size."""
    if node.drawing is not None and node.drawing[0][2:] == node.rect[2:]:
        return node.drawing[1]
    painter = _boxed_painter(node, theme)
    own = painter.rect
    outer, ration.leases = ration.leases, painter._leases
    try:
        slow_calls_of(node.widget.entity.world).call_quietly("method", node.widget.paint, painter)
    finally:
        ration.leases = outer
    if node.ringed:
        ring, radius = own.inset(-5, -5, -5, -5), max(node.style.border_radius + 5, 12)
        painter.box(ring, "transparent", radius=radius, border=3, border_color=theme.text)
    node.drawing = own, (drawing := painter._finish())
    if painter._lacks_glyphs:
        node.repaint()
    return drawing


def draw_for_line(node: WidgetNode, store: LineStore, count: int) -> None:
    """Give it a drawing of its box, and of a line of the store with this many quads."""
    if node.drawing is not None and (line := (drawing := node.drawing[1]).line):
        has_box = node.style.background or node.style.border_width
        if line.count == count and not (has_box or line.holds):  # so only its size can have changed
            own = Rect(0, 0, *node.rect[2:])
            store.resize(line, own.inset(*node.insets()).width)
            node.drawing = own, drawing
            return
    theme = node.mounted().theme
    painter = _boxed_painter(node, theme)
    (x, y, width, _), (shaper, size, color, align, _, _) = painter.content, painter._lettering
    pen = x, y + 0.5 * LINE_HEIGHT * size + shaper.face.middle * size, size, width, SHARE_BEFORE[align]
    quad = 0, 0, 0, 0, *linear(as_color(color)), 0, 0, 0, 0, 0, 0, 0, GLYPH, *corners(EVERYWHERE)
    line = store.add(shaper, pen, count, quad)
    if any(type(above.widget)._raygrip_chooses_ink for above in node.lineage()):
        line.holds = lambda: _inked_lettering(node, theme).color is color
    quads = np.concatenate([painter._finish().quads, store.quads[line.slot, :count]])
    node.drawing = painter.rect, Drawing(quads, {}, line)


def lettering_of(node: WidgetNode) -> Lettering:
    """Its text style in the theme's colour, which is all that measuring needs.

    It shares that of the nearest widget above it that has a say in it.
    """
    owner = node
    while (lettering := owner.lettering) is None:
        style, parent = owner.style, owner.parent
        sets_font = style.font or style.font_weight or style.font_size or style.lang
        if parent is None or sets_font or style.text_align or style.text_overflow or style.direction:
            owner.lettering = _inherited_lettering(owner, node.mounted().theme)
        else:
            owner = parent
    node.lettering = lettering
    return lettering


def _inherited_lettering(node: WidgetNode | None, theme: Theme) -> Lettering:
    font = weight = size = align = overflow = lang = direction = None
    while node is not None:
        style, node = node.style, node.parent
        font, weight, size = font or style.font, weight or style.font_weight, size or style.font_size
        align, overflow = align or style.text_align, overflow or style.text_overflow
        lang, direction = lang or style.lang, direction or style.direction
    font, align = font or theme.font or inter(), align or ("right" if direction == "rtl" else "left")
    shaper = font._shaper(weight == "bold", lang, direction)
    return Lettering(shaper, size or theme.font_size, theme.text, align, overflow == "ellipsis", font)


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
