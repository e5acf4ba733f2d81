"""After content has changed, finds how far up the tree that matters.

A container knows its children's content only by the sizes that they have answered with. So a changed widget
is asked the same again, and where the answers are the same, all that was worked out above it still holds.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..engine.node import WidgetNode
from .extents import is_row, stretches_at_once
from .measuring import content_height, content_width

# What a change can affect in a container. Each includes those before it.
_NOTHING, _ITS_WIDTH, _EVERYTHING = range(3)
# After a change of content, at most this many kept sizes are measured again. With more, the parent is laid
# out anyway. It must stay below `SIZES_KEPT`, or a size that was dropped could be missed.
SIZES_ASKED_AGAIN = 4


def refresh(node: WidgetNode) -> int:
    """Renew what changes of content, in it or below it, have outdated. Returns what its parent has to."""
    measures = node.measures
    outdated = _EVERYTHING if measures.pop("outdated", False) else _NOTHING
    for child in node.children:
        if not child.placed and child.style.display != "none":
            outdated = max(outdated, refresh(child))
    if outdated == _NOTHING:
        return _NOTHING

    widths, heights = measures.pop("width", {}), {}
    if outdated == _EVERYTHING:
        heights = measures.pop("height", {})
        measures.pop("lines", None)
        measures.pop("arrangement", None)
    if node.parent is None:
        return _NOTHING
    same_widths = _answers_hold(node, content_width, widths)
    if not (same_widths or _is_given_its_width(node, node.parent)):
        return _EVERYTHING
    if not _answers_hold(node, content_height, heights):
        return _EVERYTHING
    return _NOTHING if same_widths else _ITS_WIDTH


def _answers_hold(node: WidgetNode, ask: Callable[..., float], answers: dict[tuple[Any, ...], float]) -> bool:
    if len(answers) > SIZES_ASKED_AGAIN:
        return False
    try:
        return all(ask(node, *given) == answer for given, answer in answers.items())
    except BaseException:  # the old answers are gone, so nothing above may go on resting on them
        node.restack()
        raise


def _is_given_its_width(node: WidgetNode, parent: WidgetNode) -> bool:
    """Then the width that it asks for bears only on the width that its parent asks for."""
    own, container = node.style, parent.style
    return not is_row(container) and own.position != "absolute" and stretches_at_once(container, own)
