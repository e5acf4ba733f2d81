"""The surface that a panel's pixels lie on, in world space."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

from raygrip.picking import Ray
from raygrip.scene import Vec3
from raygrip.scene.columns import Floats

from ..geometry import Rect


class PanelShape(ABC):
    """A panel's surface. It goes on beyond the edges, where menus open and drags end up.

    `corner`, `across`, `down` and `normal` give the plane that touches it at the panel's middle: the top
    left corner, one pixel's steps, and the front. Only drawing goes by those. All else asks the methods.
    A panel keeps the same shape object until it moves or changes size.
    """

    def __init__(self, corner: Vec3, across: Vec3, down: Vec3, normal: Vec3, rect: Rect) -> None:
        self.corner, self.across, self.down, self.normal = corner, across, down, normal
        self.rect = rect

    @abstractmethod
    def to_world(self, x: float, y: float) -> Vec3:
        """The point at these pixels."""

    @abstractmethod
    def to_pixels(self, point: Vec3) -> tuple[float, float]:
        """The pixels that a point is straight in front of, or behind."""

    @abstractmethod
    def height_of(self, point: Vec3) -> float:
        """How far in front of it a point is."""

    @abstractmethod
    def normal_at(self, point: Vec3) -> Vec3:
        """The way that its front faces, where it is nearest to a point."""

    @abstractmethod
    def crossings(self, ray: Ray) -> Sequence[float]:
        """The distances at which the ray's endless line goes through it, from the least."""

    @cached_property
    def corners(self) -> list[Vec3]:
        """The panel's four, from the top left."""
        return [self.to_world(x, y) for x in (0, self.rect.width) for y in (0, self.rect.height)]

    def nearest(self, point: Vec3) -> Vec3:
        """The place within the panel's edges that is nearest to a point."""
        return self.to_world(*self.rect.nearest(*self.to_pixels(point)))

    def faces(self, eye: Vec3, point: Vec3) -> bool:
        """Whether it turns its front to an eye at one of its points."""
        return (eye - point).dot(self.normal_at(point)) > 0

    def pointed_at(self, ray: Ray) -> Vec3 | None:
        """Where the ray's line enters its front, unless at so flat an angle that the point would race."""
        points = map(ray.at, self.crossings(ray))
        return next((point for point in points if ray.direction.dot(self.normal_at(point)) < -0.05), None)


class Flat(PanelShape):
    def to_world(self, x: float, y: float) -> Vec3:
        return self.corner + self.across * x + self.down * y

    def to_pixels(self, point: Vec3) -> tuple[float, float]:
        (x, y, z), (x0, y0, z0), ((ax, ay, az), (dx, dy, dz)) = point, self.corner, self._pixel_axes
        x, y, z = x - x0, y - y0, z - z0
        return x * ax + y * ay + z * az, x * dx + y * dy + z * dz

    def height_of(self, point: Vec3) -> float:
        (x, y, z), (x0, y0, z0), (nx, ny, nz) = point, self.corner, self.normal
        return (x - x0) * nx + (y - y0) * ny + (z - z0) * nz

    def normal_at(self, point: Vec3) -> Vec3:
        return self.normal

    def crossings(self, ray: Ray) -> Sequence[float]:
        (x, y, z), (x0, y0, z0), (dx, dy, dz), (nx, ny, nz) = (
            ray.origin,
            self.corner,
            ray.direction,
            self.normal,
        )
        closing = -(dx * nx + dy * ny + dz * nz)
        return (((x - x0) * nx + (y - y0) * ny + (z - z0) * nz) / closing,) if closing else ()

    @cached_property
    def _pixel_axes(self) -> tuple[Vec3, Vec3]:
        """What an offset is multiplied by to give pixels, also where the panel is sheared."""
        x_axis, y_axis = self.down.cross(self.normal), self.normal.cross(self.across)
        return x_axis / self.across.dot(x_axis), y_axis / self.down.dot(y_axis)


class Curved(PanelShape):
    """A part of an upright cylinder, whose axis is `radius` pixels along `out` from the panel's middle.

    It is worked out in the panel's own space, so it holds under any scale.
    """

    def __init__(self, flat: Flat, out: Vec3, radius: float) -> None:
        super().__init__(flat.corner, flat.across, flat.down, flat.normal, flat.rect)
        self.out, self.radius = out, radius
        self._top = flat.to_world(flat.rect.width / 2, 0) + out * radius  # of the axis
        volume = flat.across.cross(flat.down).dot(out)
        pairs = (flat.down, out), (out, flat.across), (flat.across, flat.down)
        self._inverse = [one.cross(other) / volume for one, other in pairs]

    def to_world(self, x: float, y: float) -> Vec3:
        angle = (x - self.rect.width / 2) / self.radius
        spoke = self.across * math.sin(angle) - self.out * math.cos(angle)
        return self._top + spoke * self.radius + self.down * y

    def to_pixels(self, point: Vec3) -> tuple[float, float]:
        x, y, z = self._local(point - self._top)
        return self.rect.width / 2 + math.atan2(x, -z) * self.radius, y

    def height_of(self, point: Vec3) -> float:
        x, _, z = self._local(point - self._top)
        return (self.radius - math.hypot(x, z)) / self._inwards(x, z).length

    def normal_at(self, point: Vec3) -> Vec3:
        x, _, z = self._local(point - self._top)
        return self._inwards(x, z).normalized()

    def crossings(self, ray: Ray) -> Sequence[float]:
        (x, _, z), (dx, _, dz) = self._local(ray.origin - self._top), self._local(ray.direction)
        speed, along = dx * dx + dz * dz, x * dx + z * dz
        square = speed * self.radius**2 - (x * dz - z * dx) ** 2
        return [(sign * math.sqrt(square) - along) / speed for sign in (-1, 1)] if square > 0 else ()

    def _local(self, offset: Vec3) -> list[float]:
        x, y, z = offset
        return [a * x + b * y + c * z for a, b, c in self._inverse]

    def _inwards(self, x: float, z: float) -> Vec3:
        """The normal, as long as the pixels that there are to a metre along it."""
        angle = math.atan2(x, -z)
        return self._inverse[2] * math.cos(angle) - self._inverse[0] * math.sin(angle)


def shape_around(matrix: Floats, rect: Rect, pixel_size: float, radius: float = 0.0) -> PanelShape | None:
    """The shape of a panel whose centre has this 3x4 matrix, or `None` if it is scaled down to nothing.

    The radius is in pixels, and 0 for a flat one.
    """
    x, y, z, centre = map(Vec3._make, matrix.T.tolist())
    normal = x.cross(y)
    if not 1e-30 < normal.length < 1e30 or (radius and not abs(normal.dot(z)) > 1e-45):
        return None
    across, down = x * pixel_size, y * -pixel_size
    corner = centre - across * (rect.width / 2) - down * (rect.height / 2)
    flat = Flat(corner, across, down, normal.normalized() * (-1 if normal.dot(z) < 0 else 1), rect)
    return Curved(flat, z * pixel_size, radius) if radius else flat
