"""The widgets that a panel shows, kept ready for picking and painting while they move and change."""

from __future__ import annotations

from raygrip.ecs import Hidden

from ..geometry import EVERYWHERE, Rect
from ..theme import Theme
from .drawing import drawing_of
from .node import WidgetNode
from .picture import Collage, Picture, PlacedDrawing

BAND = 32.0
"""Picking looks only at the widgets in one band across the panel, which is this many pixels high."""

PATCHED_SHARE = 1 / 8
"""If more of the widgets than this have changed, a new picture is cheaper than patches."""


class VisibleWidgets:
    """What a panel shows, until the stack changes or something is hidden, shown or clipped differently."""

    def __init__(self, stack: list[WidgetNode]) -> None:
        inherited = self._inherited = _inherited_clips(stack[0])
        self.clips = {n: inherited[n] for n in stack if n in inherited and _can_show(n.rect, inherited[n])}
        """Those of the stack that are not hidden or wholly clipped, each with the clip that it inherits."""
        self._rects = {node: node.rect for node in inherited}
        self._numbers = {node: number for number, node in enumerate(self.clips)}
        self._bounds: tuple[float, float, float, float] | None = None
        self._bands: dict[float, list[WidgetNode]] = {}
        self._collage: Collage | None = None
        self._changed: set[WidgetNode] = set()

    def follow(self, node: WidgetNode) -> bool:
        """Take in the rectangle that layout gave a widget. False if that takes a new `VisibleWidgets`."""
        old, new = self._rects.get(node), node.rect
        if old is None or old == new:
            return True
        shown = node in self.clips
        if node.style.overflow == "hidden" or _can_show(new, self._inherited[node]) != shown:
            return False
        self._rects[node] = new
        if shown:
            self._changed.add(node)
            if (old.y, old.height) != (new.y, new.height):
                self._bands.clear()
            if self._bounds is not None:
                left, top, right, bottom = self._bounds
                x, y, width, height = new
                self._bounds = min(left, x), min(top, y), max(right, x + width), max(bottom, y + height)
        return True

    def repaint(self, node: WidgetNode) -> None:
        if node in self.clips:
            self._changed.add(node)

    def nodes_at(self, x: float, y: float) -> list[WidgetNode]:
        """From the top of the stack down."""
        left, top, right, bottom = self._bounds or self._measure_bounds()
        if not (left - 1 <= x <= right + 1 and top - 1 <= y <= bottom + 1):  # a pixel more, for rounding
            return []
        return [
            node
            for node in self._band(y // BAND)
            if node.rect.contains(x, y, node.style.border_radius)
            and ((clip := self.clips[node]) is EVERYWHERE or clip.contains(x, y))
        ]

    def paint(self, theme: Theme) -> Picture:
        """The same object for as long as nothing changes."""
        if self._collage is not None and not self._changed:
            return self._collage.picture
        changed, self._changed = self._changed, set()  # a widget's `paint` may ask for repaints
        try:
            if self._collage is None or len(changed) > max(1, PATCHED_SHARE * len(self.clips)):
                self._collage = Collage([self._part(node, theme) for node in self.clips])
            else:
                self._collage.patch({self._numbers[node]: self._part(node, theme) for node in changed})
        except BaseException:
            self._changed |= changed
            raise
        return self._collage.picture

    def _part(self, node: WidgetNode, theme: Theme) -> PlacedDrawing:
        return drawing_of(node, theme), node.rect, self.clips[node]

    def _measure_bounds(self) -> tuple[float, float, float, float]:
        """Around all that is shown, which may reach beyond the panel."""
        edges = [
            (x, y, x + width, y + height) for x, y, width, height in map(self._rects.__getitem__, self.clips)
        ]
        lefts, tops, rights, bottoms = zip(*edges, strict=True)
        self._bounds = min(lefts), min(tops), max(rights), max(bottoms)
        return self._bounds

    def _band(self, number: float) -> list[WidgetNode]:
        if number not in self._bands:
            top, bottom = number * BAND - 1, (number + 1) * BAND + 1
            self._bands[number] = [
                node for node in reversed(self.clips) if top - node.rect.height <= node.rect.y <= bottom
            ]
        return self._bands[number]


def _inherited_clips(root: WidgetNode) -> dict[WidgetNode, Rect]:
    clips, pending = {root: EVERYWHERE}, [root]
    for node in pending:
        inner, style = clips[node], node.style
        if style.overflow == "hidden":
            inner = inner.overlap(node.rect.inset(*[style.border_width] * 4))
        for child in node.children:
            if child.entity and child.entity.alive and Hidden not in child.entity:
                clips[child] = EVERYWHERE if child.style.escape_clip else inner
                pending.append(child)
    return clips


def _can_show(rect: Rect, clip: Rect) -> bool:
    if clip is EVERYWHERE:
        return True
    overlap = rect.overlap(clip)
    return overlap.width > 0 and overlap.height > 0
