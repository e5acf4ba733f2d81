"""Where a container of a known size puts the children that are in its flow."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..engine.node import WidgetNode
from ..geometry import Rect
from ..style import Length, Style
from .extents import is_reversed, is_row, pixels, stretches_at_once
from .lines import SHARE_BEFORE, Item, distribute, length, thickness
from .measuring import column_items, fitted_width, flexed_lines, row_lines, width_follows_height


class Placement(NamedTuple):
    """A child's rectangle from its parent's corner, before any scrolling."""

    node: WidgetNode
    x: float
    y: float
    width: float
    height: float
    definite: bool
    """Whether percentages may refer to the height, which they may not if it came from the content."""


def arrange_flow(node: WidgetNode, inner: Rect, definite: bool) -> Iterator[Placement]:
    style, row = node.style, is_row(node.style)
    definite_height = inner.height if definite else None
    if row:
        lines = row_lines(node, inner.width, definite_height)
        main_room, cross_room = inner.width, inner.height
    else:
        lines = _column_lines(node, inner, definite_height)
        main_room, cross_room = inner.height, inner.width

    for line, (line_start, line_size) in zip(lines, _line_spans(style, lines, cross_room), strict=True):
        for item, along in zip(line, _starts(style, line, main_room), strict=True):
            own, cross = item.node.style, item.cross
            alignment = own.align_self or style.align_items
            # A percentage that could not be resolved is sized by its content, but still does not stretch.
            stretched = alignment == "stretch" and (own.height if row else own.width) is None
            if stretched:
                size = cross.clamp(line_size - cross.margins)
            elif row or style.flex_wrap == "nowrap":
                size = item.cross_size
            else:  # its line may have more room than the column has
                size = _flexed_width(item, line_size, definite)
            spare = line_size - cross.margins - size
            aside = line_start + cross.margin_before + spare * SHARE_BEFORE[alignment]
            x = inner.x + _shift(own.left, own.right, inner.width)
            y = inner.y + _shift(own.top, own.bottom, definite_height)
            if row:
                settled = stretched or cross.size is not None
                yield Placement(item.node, x + along, y + aside, item.size, size, settled)
            else:
                settled = definite or _has_definite_basis(item)
                yield Placement(item.node, x + aside, y + along, size, item.size, settled)


def _column_lines(node: WidgetNode, inner: Rect, definite_height: float | None) -> list[list[Item]]:
    style, items = node.style, column_items(node, inner.width, definite_height)
    lines = flexed_lines(style, items, inner.height)
    for item in items:
        if not stretches_at_once(style, item.node.style) and width_follows_height(item.node):
            item.cross_size = _flexed_width(item, inner.width, definite_height is not None)
    return lines


def _flexed_width(item: Item, room: float, column_is_definite: bool) -> float:
    """The width of a column's item, which may wrap differently now that it has its height."""
    height = item.size if column_is_definite or _has_definite_basis(item) else None
    return fitted_width(item.node, item.cross, room, height, item.size)


def _has_definite_basis(item: Item) -> bool:
    basis = item.node.style.flex_basis
    return (item.main.size if basis is None else pixels(basis, None)) is not None


def _line_spans(style: Style, lines: list[list[Item]], room: float) -> Iterator[tuple[float, float]]:
    """The start and the size of each line across the container."""
    if style.flex_wrap == "nowrap":
        yield 0.0, room
        return
    sizes = [thickness(line) for line in lines]
    spare = room - sum(sizes) - style.gap * (len(lines) - 1)
    growth = max(spare, 0.0) / len(lines) if style.align_content == "stretch" else 0.0
    position, between = distribute(spare, len(lines), style.align_content)
    for size in sizes:
        yield position, size + growth
        position += size + growth + style.gap + between


def _starts(style: Style, line: list[Item], room: float) -> Iterator[float]:
    """The left or top edge of each item."""
    backwards = is_reversed(style)
    used, between = distribute(room - length(line, style.gap), len(line), style.justify_content, backwards)
    for item in line:
        outer = item.size + item.main.margins
        yield (room - used - outer if backwards else used) + item.main.margin_before
        used += outer + style.gap + between


def _shift(from_start: Length | None, from_end: Length | None, whole: float | None) -> float:
    if from_start is None and from_end is None:
        return 0.0
    shift = pixels(from_start, whole)
    return -(pixels(from_end, whole) or 0.0) if shift is None else shift
