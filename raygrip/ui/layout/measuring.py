"""The sizes that widgets ask for, and the flex lines from which a container's follow.

These functions recurse through the tree. They loop where a comprehension would be shorter, because before
Python 3.12 that costs a stack frame at every level.
"""

from __future__ import annotations

import math

from ..engine.node import WidgetNode
from ..style import Style
from .extents import Extent, across, down, is_row, pixels, stretches_at_once
from .lines import TOLERANCE, Item, break_lines, flex, length, thickness

# One layout asks a widget about a few sizes, but a panel that is resized asks about new ones for ever.
SIZES_KEPT = 12


def fitted_width(node: WidgetNode, extent: Extent, room: float, height: float | None, limit: float) -> float:
    """Its own width, or as much of the room as its content can use."""
    if extent.size is not None:
        return extent.clamp(extent.size)
    width, room = content_width(node, False, height, limit), room - extent.margins
    if width > room:
        width = max(room, content_width(node, True, height, limit))
    return extent.clamp(width)


def fitted_height(node: WidgetNode, extent: Extent, width: float) -> float:
    return extent.clamp(content_height(node, width, extent.most) if extent.size is None else extent.size)


def content_width(node: WidgetNode, narrowest: bool, height: float | None, limit: float) -> float:
    """Its min-content or max-content width with its insets, at a `height` or else up to a `limit` on that."""
    if not width_follows_height(node):
        height, limit = None, math.inf
    given = narrowest, height, limit
    if (known := _recall(node, "width", given)) is not None:
        return known

    style, children = node.style, in_flow(node)
    insets = down(node, None).insets
    inner_height = None if height is None else height - insets
    if not children:
        inner = node.content_width(narrowest)
    elif style.flex_wrap == "wrap" and not is_row(style) and not narrowest:
        items = column_items(node, None, inner_height)
        lines = break_lines(items, limit - insets if inner_height is None else inner_height, style.gap)
        inner = sum(map(thickness, lines)) + style.gap * (len(lines) - 1)
    else:
        widths = []
        for child in children:
            widths.append(_contribution(style, child, narrowest, inner_height))
        side_by_side = is_row(style) and not (narrowest and style.flex_wrap == "wrap")
        inner = sum(widths) + style.gap * (len(widths) - 1) if side_by_side else max(widths)
    width = max(inner, 0.0) + across(node, None).insets
    if style.flex_wrap == "wrap" and not narrowest:
        width = max(width, content_width(node, True, height, limit))
    return _remember(node, "width", given, width)


def content_height(node: WidgetNode, width: float, limit: float) -> float:
    """The height of its content at a width, with its insets. A column that wraps does so at `limit`."""
    style = node.style
    wraps_down = style.flex_wrap == "wrap" and not is_row(style)
    given = width, limit if wraps_down else math.inf
    if (known := _recall(node, "height", given)) is not None:
        return known

    inner_width, insets = width - across(node, None).insets, down(node, None).insets
    if not in_flow(node):
        inner = node.content_height(inner_width)
    elif is_row(style):
        lines = row_lines(node, inner_width, None)
        inner = sum(map(thickness, lines)) + style.gap * (len(lines) - 1)
    else:
        items = column_items(node, inner_width, None)
        lines = break_lines(items, limit - insets, style.gap) if wraps_down else [items]
        inner = max([length(line, style.gap) for line in lines])
    return _remember(node, "height", given, max(inner, 0.0) + insets)


def width_follows_height(node: WidgetNode) -> bool:
    """Whether it is, or holds, a column that wraps. For all others, one measure serves every height."""
    follows: bool | None = node.measures.get("follows height")
    if follows is None:
        style, children = node.style, in_flow(node)
        wraps_down = len(children) > 1 and style.flex_wrap == "wrap" and not is_row(style)
        follows = node.measures["follows height"] = wraps_down or any(map(width_follows_height, children))
    return follows


def _contribution(container: Style, child: WidgetNode, narrowest: bool, inner_height: float | None) -> float:
    """What a child adds to the content width of its container."""
    style, extent, vertical = child.style, across(child, None), down(child, inner_height)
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


def row_lines(node: WidgetNode, width: float, height: float | None) -> list[list[Item]]:
    """A row's children with their final widths, and their heights before they are stretched to their line."""
    kept: tuple[object, list[list[Item]]] | None = node.measures.get("lines")
    if kept and kept[0] == (width, height):  # a row is mostly arranged in the size that it was measured for
        return kept[1]
    style, items = node.style, []
    for child in in_flow(node):
        items.append(_row_item(style, child, width, height))
    lines = flexed_lines(style, items, width)
    for item in items:
        if item.cross_size == math.inf:
            item.cross_size = fitted_height(item.node, item.cross, item.size)
    node.measures["lines"] = (width, height), lines
    return lines


def _row_item(container: Style, child: WidgetNode, width: float | None, height: float | None) -> Item:
    style, main, cross = child.style, across(child, width), down(child, height)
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


def column_items(node: WidgetNode, width: float | None, height: float | None) -> list[Item]:
    """A column's children, before they are flexed or stretched to their line."""
    items = []
    for child in in_flow(node):
        style, main, cross = child.style, down(child, height), across(child, width)
        own_width = cross.definite(width if stretches_at_once(node.style, style) else None)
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
                if item.node.style.flex_basis is None and item.node.style.flex_shrink:
                    _apply_automatic_minimum(item, is_row(container))
        if abs(spare) > TOLERANCE:
            flex(line, spare)
    return lines


def _apply_automatic_minimum(item: Item, in_row: bool) -> None:
    """Keep an item as large as its content, unless it has a minimum or hides its overflow.

    Without a `flex_basis` an item starts at least that large, so it is not measured until it has to shrink.
    """
    style, main = item.node.style, item.main
    if style.overflow == "hidden" or (style.min_width if in_row else style.min_height) is not None:
        return
    if in_row:
        height = None if item.cross_size == math.inf else item.cross_size
        content = content_width(item.node, True, height, item.cross.most)
    else:
        own_height = main.definite()
        content = content_height(item.node, item.cross_size, main.most if own_height is None else own_height)
    item.least = main.clamp(content if main.size is None else min(content, main.size))
    item.size = max(item.size, item.least)


def _recall(node: WidgetNode, question: str, given: object) -> float | None:
    answers: dict[object, float] | None = node.measures.get(question)
    if answers is None or given not in answers:
        return None
    answers[given] = answer = answers.pop(given)  # the newest is the last to be dropped
    return answer


def _remember(node: WidgetNode, question: str, given: object, answer: float) -> float:
    answers = node.measures.setdefault(question, {})
    if len(answers) >= SIZES_KEPT:
        del answers[next(iter(answers))]
    answers[given] = answer
    return answer


def in_flow(node: WidgetNode) -> list[WidgetNode]:
    """The children that take up room."""
    children: list[WidgetNode] | None = node.measures.get("in flow")
    if children is None:
        children = node.measures["in flow"] = [
            child
            for child in node.children
            if child.style.display != "none" and child.style.position != "absolute"
        ]
    return children
