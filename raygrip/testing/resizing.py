"""The Driver's action on a panel's grips."""

from __future__ import annotations

from raygrip._base import checks
from raygrip.ui.engine.node import WidgetNode
from raygrip.ui.widgets.grips import grips_of
from raygrip.xr import Side

from .naming import describe
from .pointing import Pointing
from .targets import DriverError, Target


class Resizing(Pointing):
    __slots__ = ()

    def resize(
        self,
        panel: Target,
        width: float | None = None,
        height: float | None = None,
        side: Side = "right",
        *,
        nth: int | None = None,
        timeout: float = 0.0,
    ) -> None:
        """Resize a `resizable` panel to a size in pixels, by dragging its right edge, bottom edge or both.

        It stops short at the panel's limits, as it would for a person.
        """
        wanted = [None if size is None else checks.positive(size, "A size") for size in (width, height)]
        edges = [edge for edge, size in (("bottom", height), ("right", width)) if size is not None]
        if not edges:
            raise TypeError("resize() needs a width, a height or both.")
        entity = self._find(panel, nth, timeout)
        node = entity.get(WidgetNode)
        grips = {grip.name: grip for grip in grips_of(node)} if node else {}
        if node is None or not grips:
            raise DriverError(f"{describe(entity)} has no grips. It must be a Panel(resizable=True).")
        start = self._aim_at(self._ready(grips[f"{' '.join(edges)} grip"], side), side)()
        if shape := node.mounted().shape():
            places = zip(shape.to_pixels(start), wanted, shape.rect[2:], strict=True)
            end = shape.to_world(*[at + (size or now) - now for at, size, now in places])
            self._sweep(self._hand(side), start, end, 0.4)
