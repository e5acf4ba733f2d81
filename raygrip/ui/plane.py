"""A panel's place in world space."""

from __future__ import annotations

from dataclasses import dataclass

from raygrip.scene import Vec3


@dataclass(frozen=True, slots=True)
class Plane:
    """Its top left corner, one pixel's step across and down, and its front."""

    corner: Vec3
    across: Vec3
    down: Vec3
    normal: Vec3

    def to_world(self, x: float, y: float) -> Vec3:
        return self.corner + self.across * x + self.down * y

    def to_pixels(self, point: Vec3) -> tuple[float, float]:
        offset = point - self.corner
        x_axis, y_axis = self.down.cross(self.normal), self.normal.cross(self.across)
        return offset.dot(x_axis) / self.across.dot(x_axis), offset.dot(y_axis) / self.down.dot(y_axis)

    def height_of(self, point: Vec3) -> float:
        """How far in front of the panel a point is."""
        return (point - self.corner).dot(self.normal)
