"""The matrices of eyes and of the sun."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from raygrip.devices.display import FAR, NEAR, Fov, View
from raygrip.scene import Quat, Vec3
from raygrip.scene.columns import Floats

from .culling import aim
from .packing import Singles

SHADOW_SIZE = 2048
SHADOW_REACH = 5.12
"""Half the width of the shadow map in metres, which makes a texel 5 mm."""
SHADOW_DEPTH = 30.0

_SUN_BOX = np.diag([1 / SHADOW_REACH, 1 / SHADOW_REACH, -1 / SHADOW_DEPTH, 1])
_CUBE = np.sqrt(0.5) * np.array(
    [
        np.roll([(1, 0, way), (-1, 0, way), (0, 1, way), (0, -1, way)], turn, axis=1)
        for turn in range(3)
        for way in (-1, 1)
    ]
)
"""The inward normals of the sides of six views."""


class Cameras(NamedTuple):
    """With a row for each eye, or one for the sun."""

    projections: Sequence[Floats]
    views: Floats
    sides: Floats
    """Four planes around what each sees, as an inward unit normal and an offset; then its place."""
    uniforms: Singles
    """The first ten rows of `Frame` in common.glsl."""

    @staticmethod
    def of_eyes(views: Sequence[View], origin: Floats) -> Cameras:
        """`origin` takes tracking space to the world's."""
        return _placed(
            [(v.pose.position, v.pose.rotation, projection_of(v.fov), v.size) for v in views], origin
        )

    @staticmethod
    def of_sun(direction: Vec3, head: Vec3, size: float = 1.0) -> Cameras:
        """It follows in steps of whole texels, so that shadows do not crawl. In between it is the same.

        Its box has the user's size.
        """
        rotation, back = _facing(direction)
        x, y, z = back * (head / size - (0, 1, 0))
        return _sun(rotation, (round(x), round(y), round(z)), size)

    @staticmethod
    def all_round(eyes: Floats) -> Cameras:
        """The faces of a cube about each of these points. They have only their `sides`."""
        sides = np.empty((len(eyes), 6, 5, 4))
        sides[:, :, :4, :3], sides[:, :, 4, :3] = _CUBE, eyes[:, None]
        sides[:, :, :4, 3], sides[:, :, 4, 3] = (eyes @ -_CUBE.reshape(-1, 3).T).reshape(-1, 6, 4), 1
        return NO_CAMERAS._replace(sides=sides.reshape(-1, 5, 4))

    def position(self, index: int) -> Vec3:
        return Vec3(*self.sides[index, 4, :3].tolist())


NO_CAMERAS = Cameras((), np.empty((0, 4, 4)), np.empty((0, 5, 4)), np.empty((0, 10, 4), np.float32))
EVERYWHERE = NO_CAMERAS._replace(sides=np.tile([0.0, 0, 0, 1], (1, 5, 1)))
"""One that sees all there is, and never moves."""


@functools.lru_cache(maxsize=8)
def projection_of(fov: Fov) -> Floats:
    left, right, up, down = fov
    width, height = right - left, up - down
    return np.array(
        [
            [2 / width, 0, (right + left) / width, 0],
            [0, 2 / height, (up + down) / height, 0],
            [0, 0, (FAR + NEAR) / (NEAR - FAR), 2 * FAR * NEAR / (NEAR - FAR)],
            [0, 0, -1, 0],
        ]
    )


def _placed(lenses: list[tuple[Vec3, Quat, Floats, tuple[int, int]]], origin: Floats) -> Cameras:
    count = len(lenses)
    views, sides = np.empty((count, 4, 4)), np.empty((count, 5, 4))
    uniforms = np.empty((count, 10, 4), np.float32)
    for index, (position, rotation, projection, size) in enumerate(lenses):
        aim(origin, *position, *rotation, *size, projection, index, views, sides, uniforms)
    return Cameras([lens[2] for lens in lenses], views, sides, uniforms)


@functools.lru_cache(maxsize=1)
def _facing(direction: Vec3) -> tuple[Quat, Quat]:
    rotation = Quat.looking(-direction)
    return rotation, rotation.inverse()


@functools.lru_cache(maxsize=1)
def _sun(rotation: Quat, centre: tuple[int, int, int], size: float) -> Cameras:
    return _placed(
        [(rotation * centre, rotation, _SUN_BOX, (SHADOW_SIZE, SHADOW_SIZE))], np.diag((size, size, size, 1))
    )
