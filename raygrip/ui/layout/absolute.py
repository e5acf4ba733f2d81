"""Children with `position="absolute"`, whose offsets and percentages refer to the inside of the border."""

from __future__ import annotations

import math
from typing import NamedTuple

from ..engine.node import WidgetNode
from ..geometry import Rect
from ..style import Length, Style
from .arranging import Placement
from .extents import Extent, across, down, is_reversed, is_row, pixels
from .lines import SHARE_BEFORE
from .measuring import fitted_height, fitted_width

_SHARE_BEFORE_ONLY_CHILD = {**SHARE_BEFORE, "space-between": 0.0, "space-around": 0.5, "space-evenly": 0.5}


class _Span(NamedTuple):
    start: float
    size: float


class _Slot(NamedTuple):
    """The room that a child has along one axis, and where in it the child sits."""

    start: float
    size: float
    share_before: float
    between_offsets: bool = False

    def position(self, extent: Extent, size: float) -> float:
        return self.start + (self.size - size - extent.margins) * self.share_before + extent.margin_before


def place_absolute(container: Style, child: WidgetNode, frame: Rect, inner: Rect) -> Placement:
    """`frame` is the container without its border, and `inner` is without its padding too."""
    style, horizontal, vertical = child.style, across(child, frame.width), down(child, frame.height)
    along = _SHARE_BEFORE_ONLY_CHILD[container.justify_content]
    along = 1 - along if is_reversed(container) else along
    aside = SHARE_BEFORE[style.align_self or container.align_items]
    x_share, y_share = (along, aside) if is_row(container) else (aside, along)
    x_slot = _slot(style.left, style.right, _Span(frame.x, frame.width), _Span(inner.x, inner.width), x_share)
    y_slot = _slot(
        style.top, style.bottom, _Span(frame.y, frame.height), _Span(inner.y, inner.height), y_share
    )

    fills_height = y_slot.between_offsets and style.align_self in (None, "stretch")
    width = horizontal.definite(x_slot.size if x_slot.between_offsets else None)
    height = vertical.definite(y_slot.size if fills_height else None)
    definite = height is not None
    if width is None:
        width = fitted_width(child, horizontal, x_slot.size, height, vertical.most)
    if height is None:
        height = fitted_height(child, vertical, width)

    if y_slot.between_offsets and style.align_self is not None:
        reach = _Span(frame.y, math.inf if container.overflow == "hidden" else frame.height)
        y_slot = _aligned(y_slot, SHARE_BEFORE[style.align_self], height + vertical.margins, reach)
    x, y = x_slot.position(horizontal, width), y_slot.position(vertical, height)
    return Placement(child, x, y, width, height, definite)


def _slot(
    from_start: Length | None, from_end: Length | None, frame: _Span, inner: _Span, share: float
) -> _Slot:
    before, after = pixels(from_start, frame.size), pixels(from_end, frame.size)
    if before is not None:
        size = max(0.0, frame.size - before - (after or 0.0))
        return _Slot(frame.start + before, size, 0.0, between_offsets=after is not None)
    if after is not None:
        return _Slot(frame.start, frame.size - after, 1.0)
    # Without offsets it sits where it would as the only child, and has room from there to the border.
    anchor = inner.start + inner.size * share
    size = min(
        (anchor - frame.start) / share if share > 0 else math.inf,
        (frame.start + frame.size - anchor) / (1 - share) if share < 1 else math.inf,
    )
    return _Slot(anchor - size * share, size, share)


def _aligned(slot: _Slot, share: float, outer_height: float, reach: _Span) -> _Slot:
    """`align_self` places a child between `top` and `bottom`. One too tall for that stays within `reach`."""
    highest, lowest = min(slot.start, reach.start), max(slot.start + slot.size, reach.start + reach.size)
    top = slot.start + (slot.size - outer_height) * share
    return _Slot(max(min(top, lowest - outer_height), highest), outer_height, 0.0)
