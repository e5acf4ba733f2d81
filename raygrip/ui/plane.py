"""A panel's place in world space."""

from __future__ import annotations

from functools import cached_property

from raygrip.scene import Vec3


class Plane:
    """Its top left corner, one pixel's step across and down, and its front."""

    def __init__(self, corner: Vec3, across: Vec3, down: Vec3, normal: Vec3) -> None:
        self.corner, self.across, self.down, self.normal = corner, across, down, normal

    def to_world(self, x: float, y: float) -> Vec3:
        return self.corner + self.across * x + self.down * y

    def to_pixels(self, point: Vec3) -> tuple[float, float]:
        offset, (x_axis, y_axis) = point - self.corner, self._pixel_axes
        return offset.dot(x_axis), offset.dot(y_axis)

    def height_of(self, point: Vec3) -> float:
        """How far in front of the panel a point is."""
        (x, y, z), (x0, y0, z0), (nx, ny, nz) = point, self.corner, self.normal
        return (x - x0) * nx + (y - y0) * ny + (z - z0) * nz

    @cached_property
    def _pixel_axes(self) -> tuple[Vec3, Vec3]:
        """What an offset is multiplied by to give pixels, also where the panel is sheared."""
        x_axis, y_axis = self.down.cross(self.normal), self.normal.cross(self.across)
        return x_axis / self.across.dot(x_axis), y_axis / self.down.dot(y_axis)
