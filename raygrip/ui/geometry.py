"""Rectangles in panel pixels, y down."""

from __future__ import annotations

import math
from typing import NamedTuple


class Rect(NamedTuple):
    """A rectangle in pixels. `x` and `y` are its top left corner, and y increases downwards."""

    x: float = 0.0
    y: float = 0.0
    width: float = 0.0
    height: float = 0.0

    @property
    def center(self) -> tuple[float, float]:
        """The x and y of the centre."""
        return self.x + self.width / 2, self.y + self.height / 2

    def inset(self, top: float, right: float, bottom: float, left: float) -> Rect:
        """Return the rectangle shrunk by the given number of pixels on each side."""
        width, height = max(0, self.width - left - right), max(0, self.height - top - bottom)
        return Rect(self.x + left, self.y + top, width, height)

    def moved(self, x: float, y: float) -> Rect:
        """Return the rectangle shifted by `x` and `y`."""
        return Rect(self.x + x, self.y + y, self.width, self.height)

    def overlap(self, other: Rect) -> Rect:
        """Return the intersection with another rectangle. If there is none, its width or height is 0."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.width, other.x + other.width)
        bottom = min(self.y + self.height, other.y + other.height)
        return Rect(x, y, max(0.0, right - x), max(0.0, bottom - y))

    def nearest(self, x: float, y: float, radius: float = 0.0) -> tuple[float, float]:
        """Return the point of the rectangle that is closest to (x, y). `radius` rounds the corners."""
        radius = min(radius, self.width / 2, self.height / 2)
        core_x = min(max(x, self.x + radius), self.x + self.width - radius)
        core_y = min(max(y, self.y + radius), self.y + self.height - radius)
        away = math.hypot(x - core_x, y - core_y)
        if away <= radius:
            return x, y
        return core_x + (x - core_x) * radius / away, core_y + (y - core_y) * radius / away

    def contains(self, x: float, y: float, radius: float = 0.0) -> bool:
        """Return whether a point is inside the rectangle. `radius` rounds the corners."""
        left, top, width, height = self
        across, down = x - left, y - top
        if not (0 <= across <= width and 0 <= down <= height and width and height):
            return False
        if radius <= across <= width - radius or radius <= down <= height - radius:  # clear of the corners
            return True
        return self.nearest(x, y, radius) == (x, y)


EVERYWHERE = Rect(-1e9, -1e9, 2e9, 2e9)
