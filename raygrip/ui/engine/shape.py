"""A panel's place in world space."""

from __future__ import annotations

from functools import cached_property

from raygrip.scene import Vec3
from raygrip.scene.columns import Floats

from ..geometry import Rect


class Plane:
    """Its top left corner, one pixel's step across and down, and its front.

    A panel keeps the same one until it moves or changes size.
    """

    def __init__(self, corner: Vec3, across: Vec3, down: Vec3, normal: Vec3, rect: Rect) -> None:
        self.corner, self.across, self.down, self.normal = corner, across, down, normal
        self._rect = rect

    @classmethod
    def around(cls, matrix: Floats, rect: Rect, pixel_size: float) -> Plane | None:
        """That of a panel whose centre has this 3x4 matrix, or `None` if it is scaled down to nothing."""
        x, y, z, centre = map(Vec3._make, matrix.T.tolist())
        normal = x.cross(y)
        if not 1e-30 < normal.length < 1e30:
            return None
        across, down = x * pixel_size, y * -pixel_size
        corner = centre - across * (rect.width / 2) - down * (rect.height / 2)
        return cls(corner, across, down, normal.normalized() * (-1 if normal.dot(z) < 0 else 1), rect)

    @cached_property
    def corners(self) -> list[Vec3]:
        """The panel's four, from the top left."""
        right, below = self.to_world(self._rect.width, 0), self.down * self._rect.height
        return [self.corner, self.corner + below, right, right + below]

    def to_world(self, x: float, y: float) -> Vec3:
        return self.corner + self.across * x + self.down * y

    def to_pixels(self, point: Vec3) -> tuple[float, float]:
        (x, y, z), (x0, y0, z0), ((ax, ay, az), (dx, dy, dz)) = point, self.corner, self._pixel_axes
        x, y, z = x - x0, y - y0, z - z0
        return x * ax + y * ay + z * az, x * dx + y * dy + z * dz

    def height_of(self, point: Vec3) -> float:
        """How far in front of the panel a point is."""
        (x, y, z), (x0, y0, z0), (nx, ny, nz) = point, self.corner, self.normal
        return (x - x0) * nx + (y - y0) * ny + (z - z0) * nz

    @cached_property
    def _pixel_axes(self) -> tuple[Vec3, Vec3]:
        """What an offset is multiplied by to give pixels, also where the panel is sheared."""
        x_axis, y_axis = self.down.cross(self.normal), self.normal.cross(self.across)
        return x_axis / self.across.dot(x_axis), y_axis / self.down.dot(y_axis)
