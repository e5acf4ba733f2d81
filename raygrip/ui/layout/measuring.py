"""The sizes that widgets ask for, and the flex lines from which a container's follow.

These functions recurse through the tree. They loop where a comprehension would be shorter, because before
Python 3.12 that costs a stack frame at every level.
"""

from __future__ import annotations

import math

from ..style import Style
from ..widget import Widget
from .extents import Extent, across, down, is_row, pixels, stretches_at_once
from .lines import TOLERANCE, Item, break_lines, flex, length, thickness

# One layout asks a widget about a few sizes, but a panel that is resized asks about new ones for ever.
SIZES_KEPT = 12


def fitted_width(widget: Widget, extent: Extent, room: float, height: float | None, limit: float) -> float:
    """Its own width, or as much of the room as its content can use."""
    if extent.size is not None:
        return extent.clamp(extent.size)
    width, room = content_width(widget, False, height, limit), room - extent.margins
    if width > room:
        width = max(room, content_width(widget, True, height, limit))
    return extent.clamp(width)


def fitted_height(widget: Widget, extent: Extent, width: float) -> float:
    return extent.clamp(content_height(widget, width, extent.most) if extent.size is None else extent.size)


def content_width(widget: Widget, narrowest: bool, height: float | None, limit: float) -> float:
    """Its min-content or max-content width with its insets, at a `height` or else up to a `limit` on that."""
    if not width_follows_height(widget):
        height, limit = None, math.inf
    given = narrowest, height, limit
    if (known := _recall(widget, "width", given)) is not None:
        return known

    style, children = widget._style, in_flow(widget)
    insets = down(widget, None).insets
    inner_height = None if height is None else height - insets
    if not children:
        inner = widget._content_width(narrowest)
    elif style.flex_wrap == "wrap" and not is_row(style) and not narrowest:
        items = column_items(widget, None, inner_height)
        lines = break_lines(items, limit - insets if inner_height is None else inner_height, style.gap)
        inner = sum(map(thickness, lines)) + style.gap * (len(lines) - 1)
    else:
        widths = []
        for child in children:
            widths.append(_contribution(style, child, narrowest, inner_height))
        side_by_side = is_row(style) and not (narrowest and style.flex_wrap == "wrap")
        inner = sum(widths) + style.gap * (len(widths) - 1) if side_by_side else max(widths)
    width = max(inner, 0.0) + across(widget, None).insets
    if style.flex_wrap == "wrap" and not narrowest:
        width = max(width, content_width(widget, True, height, limit))
    return _remember(widget, "width", given, width)


def content_height(widget: Widget, width: float, limit: float) -> float:
    """The height of its content at a width, with its insets. A column that wraps does so at `limit`."""
    style = widget._style
    wraps_down = style.flex_wrap == "wrap" and not is_row(style)
    given = width, limit if wraps_down else math.inf
    if (known := _recall(widget, "height", given)) is not None:
        return known

    inner_width, insets = width - across(widget, None).insets, down(widget, None).insets
    if not in_flow(widget):
        inner = widget._content_height(inner_width)
    elif is_row(style):
        lines = row_lines(widget, inner_width, None)
        inner = sum(map(thickness, lines)) + style.gap * (len(lines) - 1)
    else:
        items = column_items(widget, inner_width, None)
        lines = break_lines(items, limit - insets, style.gap) if wraps_down else [items]
        inner = max([length(line, style.gap) for line in lines])
    return _remember(widget, "height", given, max(inner, 0.0) + insets)


def width_follows_height(widget: Widget) -> bool:
    """Whether it is, or holds, a column that wraps. For all others, one measure serves every height."""
    follows: bool | None = widget._measures.get("follows height")
    if follows is None:
        style, children = widget._style, in_flow(widget)
        wraps_down = len(children) > 1 and style.flex_wrap == "wrap" and not is_row(style)
        follows = widget._measures["follows height"] = wraps_down or any(map(width_follows_height, children))
    return follows


def _contribution(container: Style, child: Widget, narrowest: bool, inner_height: float | None) -> float:
    """What a child adds to the content width of its container."""
    style, extent, vertical = child._style, across(child, None), down(child, inner_height)
    in_row = is_row(container)
    height = vertical.definite(inner_height if in_row and stretches_at_once(container, style) else None)
    width = content_width(child, narrowest, height, vertical.most) if extent.size is None else extent.size
    width = extent.clamp(width)
    alone_on_its_line = narrowest and container.flex_wrap == "wrap"
    if in_row and not alone_on_its_line and pixels(style.flex_basis, None) is not None:
        item = _row_item(container, child, None, inner_height)
        can_reach_width = style.flex_grow if width > item.base else style.flex_shrink
        if not can_reach_width:
            width = item.size
    return width + extent.margins


def row_lines(widget: Widget, width: float, height: float | None) -> list[list[Item]]:
    """A row's children with their final widths, and their heights before they are stretched to their line."""
    kept: tuple[object, list[list[Item]]] | None = widget._measures.get("lines")
    if kept and kept[0] == (width, height):  # a row is mostly arranged in the size that it was measured for
        return kept[1]
    style, items = widget._style, []
    for child in in_flow(widget):
        items.append(_row_item(style, child, width, height))
    lines = flexed_lines(style, items, width)
    for item in items:
        if item.cross_size == math.inf:
            item.cross_size = fitted_height(item.widget, item.cross, item.size)
    widget._measures["lines"] = (width, height), lines
    return lines


def _row_item(container: Style, child: Widget, width: float | None, height: float | None) -> Item:
    style, main, cross = child._style, across(child, width), down(child, height)
    own_height = cross.definite(height if stretches_at_once(container, style) else None)
    base = main.size if style.flex_basis is None else pixels(style.flex_basis, width)
    if base is None:
        base = content_width(child, False, own_height, cross.most)
    base = max(base, main.insets)
    cross_size = math.inf if own_height is None else own_height
    item = Item(child, main, cross, base, main.least, main.clamp(base), cross_size)
    if style.flex_basis is not None:
        _apply_automatic_minimum(item, in_row=True)
    return item


def column_items(widget: Widget, width: float | None, height: float | None) -> list[Item]:
    """A column's children, before they are flexed or stretched to their line."""
    items = []
    for child in in_flow(widget):
        style, main, cross = child._style, down(child, height), across(child, width)
        own_width = cross.definite(width if stretches_at_once(widget._style, style) else None)
        if own_width is None:
            room = math.inf if width is None else width
            own_width = fitted_width(child, cross, room, main.definite(), main.most)
        base = main.size if style.flex_basis is None else pixels(style.flex_basis, height)
        if base is None:
            base = content_height(child, own_width, main.most)
        base = max(base, main.insets)
        item = Item(child, main, cross, base, main.least, main.clamp(base), own_width)
        if style.flex_basis is not None:
            _apply_automatic_minimum(item, in_row=False)
        items.append(item)
    return items


def flexed_lines(container: Style, items: list[Item], room: float) -> list[list[Item]]:
    lines = break_lines(items, room, container.gap) if container.flex_wrap == "wrap" else [items]
    for line in lines:
        spare = room - length(line, container.gap)
        if spare < -TOLERANCE:
            for item in line:
                if item.widget._style.flex_basis is None and item.widget._style.flex_shrink:
                    _apply_automatic_minimum(item, is_row(container))
        if abs(spare) > TOLERANCE:
            flex(line, spare)
    return lines


def _apply_automatic_minimum(item: Item, in_row: bool) -> None:
    """Keep an item as large as its content, unless it has a minimum or hides its overflow.

    Without a `flex_basis` an item starts at least that large, so it is not measured until it has to shrink.
    """
    style, main = item.widget._style, item.main
    if style.overflow == "hidden" or (style.min_width if in_row else style.min_height) is not None:
        return
    if in_row:
        height = None if item.cross_size == math.inf else item.cross_size
        content = content_width(item.widget, True, height, item.cross.most)
    else:
        own_height = main.definite()
        content = content_height(
            item.widget, item.cross_size, main.most if own_height is None else own_height
        )
    item.least = main.clamp(content if main.size is None else min(content, main.size))
    item.size = max(item.size, item.least)


def _recall(widget: Widget, question: str, given: object) -> float | None:
    answers: dict[object, float] | None = widget._measures.get(question)
    if answers is None or given not in answers:
        return None
    answers[given] = answer = answers.pop(given)  # the newest is the last to be dropped
    return answer


def _remember(widget: Widget, question: str, given: object, answer: float) -> float:
    answers = widget._measures.setdefault(question, {})
    if len(answers) >= SIZES_KEPT:
        del answers[next(iter(answers))]
    answers[given] = answer
    return answer


def in_flow(widget: Widget) -> list[Widget]:
    """The children that take up room."""
    children: list[Widget] | None = widget._measures.get("in flow")
    if children is None:
        children = widget._measures["in flow"] = [
            child
            for child in widget._children
            if child._style.display != "none" and child._style.position != "absolute"
        ]
    return children
