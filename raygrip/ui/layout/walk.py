"""The walk down the tree, which visits only what changed or moved."""

from __future__ import annotations

import math
from collections.abc import Iterator

from ..engine.node import WidgetNode
from ..geometry import Rect
from .absolute import place_absolute
from .arranging import Placement, arrange_flow
from .extents import across, down
from .measuring import fitted_height, fitted_width, in_flow
from .refreshing import refresh


def lay_out(root: WidgetNode) -> Iterator[WidgetNode]:
    """Give every displayed widget its rectangle.

    Yields, parents first, each that was not placed, or whose rectangle or whose parent's has changed.
    """
    refresh(root)
    horizontal, vertical = across(root, None), down(root, None)
    width = fitted_width(root, horizontal, math.inf, vertical.definite(), vertical.most)
    rect = Rect(0.0, 0.0, width, fitted_height(root, vertical, width))
    pending = [(root, rect, vertical.size is not None, False)]
    for node, rect, definite, parent_moved in pending:
        moved, placed = rect != node.rect, node.placed
        if moved or parent_moved or not placed:
            node.rect, node.placed = rect, True
            yield node
        if not node.children or node.style.display == "none":
            continue
        # Percentages inside can change their meaning while the rectangle stays as it is.
        given = rect.width, rect.height, definite
        corner = left, top = rect.x, rect.y
        arranged_for, placed_from, placements = node.measures.get("arrangement", (None, None, ()))
        if arranged_for != given:
            placements = _arrange(node, *given)
        elif placed_from == corner and not moved:
            if not placed:
                pending += [(p.node, p.node.rect, p.definite, False) for p in placements if not p.node.placed]
            continue
        node.measures["arrangement"] = given, corner, placements
        for child, x, y, width, height, definite in placements:
            pending.append((child, Rect(left + x, top + y, width, height), definite, moved))


def _arrange(node: WidgetNode, width: float, height: float, definite: bool) -> list[Placement]:
    style, whole = node.style, Rect(0.0, 0.0, width, height)
    inner = whole.inset(*node.insets())
    placements = list(arrange_flow(node, inner, definite)) if in_flow(node) else []
    if len(placements) < len(node.children):
        frame = whole.inset(*[style.border_width] * 4)
        for child in node.children:
            if child.style.position == "absolute" and child.style.display != "none":
                placements.append(place_absolute(style, child, frame, inner))
    return placements
