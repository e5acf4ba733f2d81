"""Measures and paints ahead what is seen later: a panel that is hidden or out of view, or a page of tabs.

Only built-in widgets are painted ahead. A user's may rest on data that it gets just before it is shown.
"""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator

from ..attributes import is_built_in
from ..engine.drawing import drawing_of
from ..engine.node import WidgetNode
from ..engine.picture import GLYPHS_A_FRAME
from ..engine.preparations import BUDGET, Preparations
from ..text.atlas import ration
from .scrolling import ScrollView


def rehearse_soon(node: WidgetNode) -> None:
    Preparations.of(node.mounted().entity.world).add(node, _rehearse(node))


def forget_rehearsal(node: WidgetNode) -> None:
    Preparations.of(node.widget.entity.world).jobs.pop(node, None)


def _rehearse(top: WidgetNode) -> Iterator[int]:
    painted: set[WidgetNode] = set()
    done = top.drawing is not None  # it has been seen meanwhile
    while top.panel is not None and not done:
        undisplayed, before, done = top.style.display == "none", len(painted), True
        if undisplayed and any(top.rect):
            return
        # Whatever a hook raises, it raises again when the widget is shown.
        with contextlib.suppress(Exception), _displayed(top) if undisplayed else contextlib.nullcontext():
            if not painted and (undisplayed or not top.widget.entity.visible):
                _make_room_for_bars(top)
            done = _paint_some(top, painted)
        yield BUDGET if undisplayed or not done else len(painted) - before


def _make_room_for_bars(top: WidgetNode) -> None:
    for node in top.subtree():
        if isinstance(node.widget, ScrollView):
            ScrollView.tick(node.widget, 0)


def _paint_some(top: WidgetNode, painted: set[WidgetNode]) -> bool:
    """Returns whether that was all."""
    panel = top.mounted()
    waiting = [node for node in panel.shown if node.drawing is None and node not in painted]
    waiting = [node for node in waiting if is_built_in(type(node.widget)) and top in node.lineage()]
    ration.left = GLYPHS_A_FRAME
    try:
        for node in waiting[:BUDGET]:
            drawing_of(node, panel.theme)
            if ration.left < 0:
                return False
            painted.add(node)
    finally:
        ration.left = math.inf
    return len(waiting) <= BUDGET


@contextlib.contextmanager
def _displayed(page: WidgetNode) -> Iterator[None]:
    """Afterwards it has no rectangles again, but keeps its sizes and drawings."""
    style = page.style
    page.style = style._changed({"display": "flex"})
    page.restack()
    try:
        yield
    finally:
        page.style, nodes = style, page.subtree()
        page.restack()
        if page.tree is not None:
            page.tree.unplace(nodes)
        for node in nodes:
            if not is_built_in(type(node.widget)):
                node.remeasure()
