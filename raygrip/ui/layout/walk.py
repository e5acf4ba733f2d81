"""The walk down the tree, which visits only what changed or moved."""

from __future__ import annotations

import math
from collections.abc import Iterator

from ..geometry import Rect
from ..widget import Widget
from .absolute import place_absolute
from .arranging import Placement, arrange_flow
from .extents import across, down
from .measuring import fitted_height, fitted_width, in_flow
from .refreshing import refresh


def lay_out(root: Widget) -> Iterator[Widget]:
    """Give every displayed widget its rectangle.

    Yields, parents first, each that was not placed, or whose rectangle or whose parent's has changed.
    """
    refresh(root)
    horizontal, vertical = across(root, None), down(root, None)
    width = fitted_width(root, horizontal, math.inf, vertical.definite(), vertical.most)
    rect = Rect(0.0, 0.0, width, fitted_height(root, vertical, width))
    pending = [(root, rect, vertical.size is not None, False)]
    for widget, rect, definite, parent_moved in pending:
        moved, placed = rect != widget._rect, widget._placed
        if moved or parent_moved or not placed:
            widget._rect, widget._placed = rect, True
            yield widget
        if not widget._children or widget._style.display == "none":
            continue
        # Percentages inside can change their meaning while the rectangle stays as it is.
        given = rect.width, rect.height, definite
        corner = left, top = rect.x - widget._scroll[0], rect.y - widget._scroll[1]
        arranged_for, placed_from, placements = widget._measures.get("arrangement", (None, None, ()))
        if arranged_for != given:
            placements = _arrange(widget, *given)
        elif placed_from == corner and not moved:
            if not placed:
                pending += [
                    (p.widget, p.widget._rect, p.definite, False) for p in placements if not p.widget._placed
                ]
            continue
        widget._measures["arrangement"] = given, corner, placements
        for child, x, y, width, height, definite in placements:
            pending.append((child, Rect(left + x, top + y, width, height), definite, moved))


def _arrange(widget: Widget, width: float, height: float, definite: bool) -> list[Placement]:
    style, whole = widget._style, Rect(0.0, 0.0, width, height)
    inner = whole.inset(*widget._insets())
    placements = list(arrange_flow(widget, inner, definite)) if in_flow(widget) else []
    if len(placements) < len(widget._children):
        frame = whole.inset(*[style.border_width] * 4)
        for child in widget._children:
            if child._style.position == "absolute" and child._style.display != "none":
                placements.append(place_absolute(style, child, frame, inner))
    return placements
