"""The widgets that a panel shows, kept ready for picking and painting while they move and change."""

from __future__ import annotations

from raygrip.ecs import Hidden

from ..geometry import EVERYWHERE, Rect
from ..theme import Theme
from ..widget import Widget
from .picture import Collage, Picture, PlacedDrawing

BAND = 32.0
"""Picking looks only at the widgets in one band across the panel, which is this many pixels high."""

PATCHED_SHARE = 1 / 8
"""If more of the widgets than this have changed, a new picture is cheaper than patches."""


class VisibleWidgets:
    """It lasts until the stack changes, or something is hidden, shown or clipped differently."""

    def __init__(self, stack: list[Widget]) -> None:
        inherited = self._inherited = _inherited_clips(stack[0])
        self.clips = {w: inherited[w] for w in stack if w in inherited and _can_show(w._rect, inherited[w])}
        """Those of the stack that are not hidden or wholly clipped, each with the clip that it inherits."""
        self._rects = {widget: widget._rect for widget in inherited}
        self._numbers = {widget: number for number, widget in enumerate(self.clips)}
        self._bounds: tuple[float, float, float, float] | None = None
        self._bands: dict[float, list[Widget]] = {}
        self._collage: Collage | None = None
        self._changed: set[Widget] = set()

    def follow(self, widget: Widget) -> bool:
        """Take in the rectangle that layout gave a widget. False if that takes a new `VisibleWidgets`."""
        old, new = self._rects.get(widget), widget._rect
        if old is None or old == new:
            return True
        shown = widget in self.clips
        if widget._style.overflow == "hidden" or _can_show(new, self._inherited[widget]) != shown:
            return False
        self._rects[widget] = new
        if shown:
            self._changed.add(widget)
            if (old.y, old.height) != (new.y, new.height):
                self._bands.clear()
            if self._bounds is not None:
                left, top, right, bottom = self._bounds
                x, y, width, height = new
                self._bounds = min(left, x), min(top, y), max(right, x + width), max(bottom, y + height)
        return True

    def repaint(self, widget: Widget) -> None:
        if widget in self.clips:
            self._changed.add(widget)

    def widgets_at(self, x: float, y: float) -> list[Widget]:
        """From the top of the stack down."""
        left, top, right, bottom = self._bounds or self._measure_bounds()
        if not (left - 1 <= x <= right + 1 and top - 1 <= y <= bottom + 1):  # a pixel more, for rounding
            return []
        return [
            widget
            for widget in self._band(y // BAND)
            if widget._rect.contains(x, y, widget._style.border_radius)
            and ((clip := self.clips[widget]) is EVERYWHERE or clip.contains(x, y))
        ]

    def paint(self, theme: Theme) -> Picture:
        """The same object for as long as nothing changes."""
        if self._collage is not None and not self._changed:
            return self._collage.picture
        changed, self._changed = self._changed, set()  # a widget's `paint` may ask for repaints
        try:
            if self._collage is None or len(changed) > max(1, PATCHED_SHARE * len(self.clips)):
                self._collage = Collage([self._part(widget, theme) for widget in self.clips])
            else:
                self._collage.patch({self._numbers[widget]: self._part(widget, theme) for widget in changed})
        except BaseException:
            self._changed |= changed
            raise
        return self._collage.picture

    def _part(self, widget: Widget, theme: Theme) -> PlacedDrawing:
        return widget._draw(theme), widget._rect, self.clips[widget]

    def _measure_bounds(self) -> tuple[float, float, float, float]:
        """Around all that is shown, which may reach beyond the panel."""
        edges = [
            (x, y, x + width, y + height) for x, y, width, height in map(self._rects.__getitem__, self.clips)
        ]
        lefts, tops, rights, bottoms = zip(*edges, strict=True)
        self._bounds = min(lefts), min(tops), max(rights), max(bottoms)
        return self._bounds

    def _band(self, number: float) -> list[Widget]:
        if number not in self._bands:
            top, bottom = number * BAND - 1, (number + 1) * BAND + 1
            self._bands[number] = [
                widget
                for widget in reversed(self.clips)
                if top - widget._rect.height <= widget._rect.y <= bottom
            ]
        return self._bands[number]


def _inherited_clips(root: Widget) -> dict[Widget, Rect]:
    clips, pending = {root: EVERYWHERE}, [root]
    for widget in pending:
        inner, style = clips[widget], widget._style
        if style.overflow == "hidden":
            inner = inner.overlap(widget._rect.inset(*[style.border_width] * 4))
        for child in widget._children:
            if child._entity and child._entity.alive and Hidden not in child._entity:
                clips[child] = EVERYWHERE if child._style.escape_clip else inner
                pending.append(child)
    return clips


def _can_show(rect: Rect, clip: Rect) -> bool:
    if clip is EVERYWHERE:
        return True
    overlap = rect.overlap(clip)
    return overlap.width > 0 and overlap.height > 0
