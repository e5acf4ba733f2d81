"""Flexbox, on one line to a container. Sizes include padding and border.

Widths are settled before heights, because text gets taller as it gets narrower. Each widget keeps what
was worked out for it, so only those that changed, and their ancestors, are measured again.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from .geometry import Rect
from .style import Justify, Style
from .widget import Widget

_SHARE_BEFORE = {"start": 0.0, "stretch": 0.0, "center": 0.5, "end": 1.0}

Placements = dict[Widget, Rect]


@dataclass(slots=True)
class _Item:
    """A child along its container's main axis."""

    widget: Widget
    size: float
    least: float
    most: float
    before: float
    after: float


def lay_out(root: Widget) -> Iterator[Widget]:
    """Give every widget its rectangle, and yield those that were placed anew, parents first."""
    width = _width_of(root, math.inf)
    pending = [(root, Rect(0, 0, width, _height_of(root, width)), False)]
    for widget, rect, parent_moved in pending:
        moved = rect != widget._rect
        if moved or parent_moved or not widget._placed:
            descend = moved or not widget._placed
            widget._rect, widget._placed = rect, True
            if moved:
                widget._quads = None
            yield widget
            for child, (x, y, *size) in _arrange(widget, rect.width, rect.height).items() if descend else ():
                pending.append((child, Rect(rect.x + x, rect.y + y, *size), moved))


def _clamp(size: float, least: float | None, most: float | None) -> float:
    return max(min(size, math.inf if most is None else most), least or 0.0)


def _in_flow(widget: Widget) -> list[Widget]:
    return [c for c in widget._children if c._style.display != "none" and c._style.position != "absolute"]


def _alignment(container: Style, child: Style) -> str:
    return child.align_self or container.align_items


def _content_width(widget: Widget, narrowest: bool) -> float:
    if narrowest not in widget._measures:
        style, insets = widget._style, widget._insets()
        widths = [
            _width_of(child, 0 if narrowest else math.inf)
            + child._style.margin.left
            + child._style.margin.right
            for child in _in_flow(widget)
        ]
        if not widths:
            inner = widget._content_width(narrowest)
        else:
            inner = (
                sum(widths) + style.gap * (len(widths) - 1) if style.flex_direction == "row" else max(widths)
            )
        widget._measures[narrowest] = inner + insets.left + insets.right
    return float(widget._measures[narrowest])


def _width_of(widget: Widget, room: float) -> float:
    """Its own width, or what its content wants of the room."""
    style = widget._style
    width = style.width
    if width is None:
        width = min(_content_width(widget, narrowest=False), room)
        if width == room:
            width = max(width, _content_width(widget, narrowest=True))
    return _clamp(width, style.min_width, style.max_width)


def _content_height(widget: Widget, width: float) -> float:
    key = "height", width
    if key not in widget._measures:
        style, insets, children = widget._style, widget._insets(), _in_flow(widget)
        room = max(0.0, width - insets.left - insets.right)
        if not children:
            inner = widget._content_height(room)
        elif style.flex_direction == "row":
            inner = max(_outer_height(item.widget, item.size) for item in _row_items(style, children, room))
        else:
            heights = [_outer_height(child, _cross_width(style, child, room)) for child in children]
            inner = sum(heights) + style.gap * (len(heights) - 1)
        widget._measures[key] = inner + insets.top + insets.bottom
    return float(widget._measures[key])


def _height_of(widget: Widget, width: float) -> float:
    style = widget._style
    height = _content_height(widget, width) if style.height is None else style.height
    return _clamp(height, style.min_height, style.max_height)


def _outer_height(widget: Widget, width: float) -> float:
    return _height_of(widget, width) + widget._style.margin.top + widget._style.margin.bottom


def _cross_width(container: Style, child: Widget, room: float) -> float:
    style = child._style
    room = max(0.0, room - style.margin.left - style.margin.right)
    if style.width is None and _alignment(container, style) == "stretch":
        return _clamp(room, style.min_width, style.max_width)
    return _width_of(child, room)


def _item(
    child: Widget,
    size: float,
    content: float,
    least: float | None,
    most: float | None,
    margins: tuple[float, float],
) -> _Item:
    """As in CSS, a child does not shrink below its content unless it is given a minimum."""
    return _Item(
        child,
        size,
        min(size, content) if least is None else least,
        math.inf if most is None else most,
        *margins,
    )


def _row_items(container: Style, children: list[Widget], room: float) -> list[_Item]:
    items = []
    for child in children:
        style = child._style
        sizes = (
            _width_of(child, math.inf),
            _content_width(child, narrowest=True),
            style.min_width,
            style.max_width,
        )
        items.append(_item(child, *sizes, (style.margin.left, style.margin.right)))
    return _flex(items, room, container.gap)


def _column_items(container: Style, widths: dict[Widget, float], room: float) -> list[_Item]:
    items = []
    for child, width in widths.items():
        style = child._style
        sizes = _height_of(child, width), _content_height(child, width), style.min_height, style.max_height
        items.append(_item(child, *sizes, (style.margin.top, style.margin.bottom)))
    return _flex(items, room, container.gap)


def _spare(items: list[_Item], room: float, gap: float) -> float:
    return room - sum(item.before + item.size + item.after for item in items) - gap * (len(items) - 1)


def _flex(items: list[_Item], room: float, gap: float) -> list[_Item]:
    """Grow or shrink the items to fill the room. One that meets its limit leaves the rest to the others."""
    growing = _spare(items, room, gap) > 0
    weights = [i.widget._style.flex_grow if growing else i.widget._style.flex_shrink * i.size for i in items]
    flexible = [(item, weight) for item, weight in zip(items, weights, strict=True) if weight]
    while flexible:
        share = _spare(items, room, gap) / sum(weight for _, weight in flexible)
        free = []
        for item, weight in flexible:
            wanted = item.size + share * weight
            item.size = _clamp(wanted, item.least, item.most)
            if item.size == wanted:
                free.append((item, weight))
        flexible = free if len(free) < len(flexible) else []
    return items


def _starts(items: list[_Item], room: float, gap: float, justify: Justify) -> Iterator[float]:
    spare = _spare(items, room, gap)
    position = spare * _SHARE_BEFORE.get(justify, 0.0)
    if justify not in _SHARE_BEFORE and spare > 0:
        at_each_end = {"space-between": 0.0, "space-around": 0.5, "space-evenly": 1.0}[justify]
        extra = spare / max(1.0, len(items) - 1 + 2 * at_each_end)
        position, gap = extra * at_each_end, gap + extra
    for item in items:
        yield position + item.before
        position += item.before + item.size + item.after + gap


def _arrange(widget: Widget, width: float, height: float) -> Placements:
    """The rectangles of the children that are displayed, from the widget's own corner."""
    style, children = widget._style, _in_flow(widget)
    inner = Rect(0, 0, width, height).inset(*widget._insets())
    placed: Placements = {}
    if style.flex_direction == "row":
        items = _row_items(style, children, inner.width)
        for item, x in zip(items, _starts(items, inner.width, style.gap, style.justify_content), strict=True):
            own = item.widget._style
            room, alignment = inner.height - own.margin.top - own.margin.bottom, _alignment(style, own)
            stretched = own.height is None and alignment == "stretch"
            size = (
                _clamp(room, own.min_height, own.max_height)
                if stretched
                else _height_of(item.widget, item.size)
            )
            y = own.margin.top + (room - size) * _SHARE_BEFORE[alignment]
            placed[item.widget] = Rect(inner.x + x, inner.y + y, item.size, size)
    else:
        widths = {child: _cross_width(style, child, inner.width) for child in children}
        items = _column_items(style, widths, inner.height)
        for item, y in zip(
            items, _starts(items, inner.height, style.gap, style.justify_content), strict=True
        ):
            own, size = item.widget._style, widths[item.widget]
            spare = inner.width - own.margin.left - own.margin.right - size
            x = own.margin.left + spare * _SHARE_BEFORE[_alignment(style, own)]
            placed[item.widget] = Rect(inner.x + x, inner.y + y, size, item.size)

    for child, rect in placed.items():
        own = child._style
        x = -(own.right or 0) if own.left is None else own.left
        y = -(own.bottom or 0) if own.top is None else own.top
        placed[child] = rect._replace(x=rect.x + x, y=rect.y + y)
    frame = Rect(0, 0, width, height).inset(*[style.border_width] * 4)
    for child in widget._children:
        if child._style.position == "absolute" and child._style.display != "none":
            placed[child] = _absolute(child, frame, inner)
    return placed


def _absolute(child: Widget, frame: Rect, inner: Rect) -> Rect:
    """Offsets count from the parent's border. Without any, the child sits where the content starts."""
    style, margin = child._style, child._style.margin
    offsets = (style.top, style.right, style.bottom, style.left)
    room = frame.inset(*((offset or 0) + side for offset, side in zip(offsets, margin, strict=True)))
    width = _width_of(child, room.width)
    if style.width is None and None not in (style.left, style.right):
        width = _clamp(room.width, style.min_width, style.max_width)
    height = _height_of(child, width)
    if style.height is None and None not in (style.top, style.bottom):
        height = _clamp(room.height, style.min_height, style.max_height)
    x, y = inner.x + margin.left, inner.y + margin.top
    if style.left is not None:
        x = room.x
    elif style.right is not None:
        x = frame.x + frame.width - style.right - margin.right - width
    if style.top is not None:
        y = room.y
    elif style.bottom is not None:
        y = frame.y + frame.height - style.bottom - margin.bottom - height
    return Rect(x, y, width, height)
