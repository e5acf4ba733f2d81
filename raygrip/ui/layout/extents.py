"""What a widget's style says about one axis, in pixels."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ..engine.node import WidgetNode
from ..style import Length, Percent, Style


@dataclass(slots=True)
class Extent:
    size: float | None
    """Before `least` and `most` are applied. `None` leaves it to the content."""
    least: float
    most: float
    insets: float
    margin_before: float
    margins: float

    def clamp(self, size: float) -> float:
        return self.least if size < self.least else self.most if size > self.most else size

    def definite(self, stretched_to: float | None = None) -> float | None:
        """The size, if it is known without looking at the content."""
        if self.size is not None:
            return self.clamp(self.size)
        return None if stretched_to is None else self.clamp(stretched_to - self.margins)


def pixels(length: Length | None, whole: float | None) -> float | None:
    """A percentage of what is itself sized by its content counts as not given."""
    if isinstance(length, Percent):
        return None if whole is None else length.value * whole / 100
    return length


def across(node: WidgetNode, parent_width: float | None) -> Extent:
    extent: Extent | None = node.measures.get("across")
    if extent is None:
        style, insets = node.style, node.insets()
        lengths = style.width, style.min_width, style.max_width
        margin = style.margin
        extent = _extent(lengths, parent_width, insets.left + insets.right, margin.left, margin.right)
        if Percent not in map(type, lengths):
            node.measures["across"] = extent
    return extent


def down(node: WidgetNode, parent_height: float | None) -> Extent:
    extent: Extent | None = node.measures.get("down")
    if extent is None:
        style, insets = node.style, node.insets()
        lengths = style.height, style.min_height, style.max_height
        margin = style.margin
        extent = _extent(lengths, parent_height, insets.top + insets.bottom, margin.top, margin.bottom)
        if Percent not in map(type, lengths):
            node.measures["down"] = extent
    return extent


def _extent(
    lengths: tuple[Length | None, Length | None, Length | None],
    whole: float | None,
    insets: float,
    before: float,
    after: float,
) -> Extent:
    """A minimum wins over a maximum, and padding and border win over both."""
    size, least, most = lengths
    floor, ceiling = max(pixels(least, whole) or 0.0, insets), pixels(most, whole)
    ceiling = math.inf if ceiling is None else max(ceiling, floor)
    return Extent(pixels(size, whole), floor, ceiling, insets, before, before + after)


def is_row(style: Style) -> bool:
    return style.flex_direction in ("row", "row-reverse")


def is_reversed(style: Style) -> bool:
    return style.flex_direction in ("row-reverse", "column-reverse")


def stretches_at_once(container: Style, child: Style) -> bool:
    """On one of several lines, a child has to wait for the size of its line."""
    return container.flex_wrap == "nowrap" and (child.align_self or container.align_items) == "stretch"
