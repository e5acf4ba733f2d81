"""Scrolling for pointers that have no stick or wheel."""

from __future__ import annotations

from raygrip.feel import Feel
from raygrip.scene import Vec3

NOTCH_DEG = 3.0
"""About what a notch scrolls a panel at arm's length."""


class Sweep:
    """A press by a bare hand's ray or by the gaze. If nothing takes it as a drag, its movement scrolls."""

    def __init__(self, direction: Vec3) -> None:
        self.dragging = self.scrolling = False
        self._start = self._last = direction

    def notches(self, direction: Vec3, feel: Feel) -> tuple[float, float]:
        """What is swept follows the ray. It begins a frame after any drag would have."""
        last, self._last = self._last, direction
        if not self.scrolling:
            self.scrolling, last = last.angle_deg(self._start) > 2 * feel.ray_drag_deg, self._start
        self.scrolling &= not self.dragging
        if not self.scrolling:
            return 0.0, 0.0
        across = (last.azimuth_deg - direction.azimuth_deg + 180) % 360 - 180
        return across / NOTCH_DEG, (last.elevation_deg - direction.elevation_deg) / NOTCH_DEG
