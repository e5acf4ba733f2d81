"""The widgets that a panel shows, kept ready for picking and painting while they scroll, move and change."""

from __future__ import annotations

import struct
from functools import cache, cached_property
from typing import Any

import numpy as np

from raygrip.ecs import Hidden
from raygrip.scene.columns import Floats

from ..geometry import Rect
from ..theme import Theme
from .drawing import drawing_of
from .node import WidgetNode
from .picture import Collage, Picture

_ROW = struct.Struct("11d")
_PLACE = struct.Struct("6d")
_OPACITY = struct.Struct("d")  # the end of a row
_UNCLIPPED = 0.0, 0.0, -1e9, -1e9, 1e9, 1e9, 1.0, 0.0


@cache
def _kernels() -> Any:
    """They load with their first use, as numba is slow to import."""
    from . import clipping

    return clipping


class Sight:
    """The widgets that are not hidden, faded out or wholly clipped, back to front, as they are scrolled."""

    def __init__(self, nodes: list[WidgetNode], places: Floats, rounds: Floats) -> None:
        self.nodes = nodes
        self.places = places
        """Each one's rectangle, the left, top, right and bottom of the clip that it inherits, its opacity,
        and the number of the nearest rounded clip around it."""
        self.rounds = rounds
        """Each rounded clip's rectangle, its radius, and the number of the next one out. The first is 1."""
        self.bounds: tuple[float, float, float, float] = _kernels().bounds_of(places)
        """The left, top, right and bottom of all that can be picked, which may reach beyond the panel."""

    @cached_property
    def clips(self) -> dict[WidgetNode, Rect]:
        edges = zip(self.nodes, self.places[:, 4:8].tolist(), strict=True)
        return {node: Rect(x, y, right - x, bottom - y) for node, (x, y, right, bottom) in edges}

    def nodes_at(self, x: float, y: float) -> list[WidgetNode]:
        """From the top of the stack down."""
        found, number, last_at = [], len(self.nodes), _kernels().last_at
        while (number := last_at(self.places, x, y, number)) >= 0:
            node, place = self.nodes[number], self.places[number].tolist()
            inside, clip = Rect._make(place[:4]).contains(x, y, node.style.border_radius), place[9]
            while inside and clip:
                *rect, radius, clip = self.rounds[int(clip) - 1].tolist()
                inside = Rect._make(rect).contains(x, y, radius)
            if inside:
                found.append(node)
        return found


class VisibleWidgets:
    """What a panel shows, until the stack changes or something is hidden or shown.

    Layout knows nothing of scrolling. Offsets and clips are applied here, to all widgets in one kernel, and
    Python then deals only with those in sight.
    """

    def __init__(self, stack: list[WidgetNode], collage: Collage) -> None:
        self._nodes, self._tree = _tree_of(stack[0])
        self._rows = rows = {node: row for row, node in enumerate(self._nodes)}
        self._stack = np.array([rows[node] for node in stack if node in rows], np.int64)
        self._inner = np.empty((len(rows) + 1, 8))
        self._inner[0] = _UNCLIPPED
        self._rounds = np.empty((len(rows), 6))
        self._sight: Sight | None = None
        self._collage = collage
        self._painted: Sight | None = None
        self._numbers: dict[WidgetNode, int] = {}  # of the collage's parts
        self._changed: set[WidgetNode] = set()

    def follow(self, node: WidgetNode) -> None:
        """Take in a widget's rectangle and its scroll."""
        if (row := self._rows.get(node)) is not None:
            old, new = _PLACE.unpack_from(self._tree, row * _ROW.size), (*node.rect, *node.scroll)
            if new != old:
                _PLACE.pack_into(self._tree, row * _ROW.size, *new)
                self._sight = None
                if new[2:4] != old[2:4]:
                    self.repaint(node)

    def fade(self, node: WidgetNode) -> None:
        """Take in a widget's opacity."""
        if (row := self._rows.get(node)) is not None:
            _OPACITY.pack_into(self._tree, (row + 1) * _ROW.size - _OPACITY.size, node.style.opacity)
            self._sight = None

    def repaint(self, node: WidgetNode) -> None:
        if node in self._numbers:
            self._changed.add(node)

    def sight(self) -> Sight:
        if (sight := self._sight) is None:
            shown, places = np.empty_like(self._stack), np.empty((len(self._stack), 10))
            tree = np.frombuffer(self._tree).reshape(len(self._nodes), -1)
            count, rounded = _kernels().find_shown(
                tree, self._stack, self._inner, shown, places, self._rounds
            )
            nodes = list(map(self._nodes.__getitem__, shown[:count].tolist()))
            sight = self._sight = Sight(nodes, places[:count].copy(), self._rounds[:rounded].copy())
        return sight

    def paint(self, theme: Theme) -> Picture:
        """The same object for as long as nothing changes."""
        sight, painted, collage = self._sight or self.sight(), self._painted, self._collage
        if sight is painted and not self._changed:
            collage.take_in_lines()
            return collage.picture
        changed, self._changed = self._changed, set()  # a widget's `paint` may ask for repaints
        self._painted = None  # or may raise
        collage.rounds = sight.rounds
        if sight is painted or (painted is not None and sight.nodes == painted.nodes):
            numbers = sorted(map(self._numbers.__getitem__, changed))
            drawings = {number: drawing_of(sight.nodes[number], theme) for number in numbers}
            collage.patch(drawings, None if sight is painted else sight.places)
        else:
            self._numbers = {node: number for number, node in enumerate(sight.nodes)}
            collage.arrange([drawing_of(node, theme) for node in sight.nodes], sight.places)
        self._painted = sight
        return collage.picture


def _tree_of(root: WidgetNode) -> tuple[list[WidgetNode], bytearray]:
    """The widgets that are not hidden, parents first, and their rows for `find_shown`."""
    nodes, parents, rows = [root], [-1], []
    for number, node in enumerate(nodes):
        style = node.style
        border = style.border_width if style.overflow == "hidden" else -1
        looks = border, style.escape_clip, parents[number], style.border_radius, style.opacity
        rows.append(_ROW.pack(*node.rect, *node.scroll, *looks))
        for child in node.children:
            entity = child.entity
            if entity and entity.alive and Hidden not in entity and child.style.display != "none":
                nodes.append(child)
                parents.append(number)
    return nodes, bytearray().join(rows)
