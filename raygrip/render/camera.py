"""The matrices of eyes and of the sun."""

from __future__ import annotations

import functools
import math
from typing import NamedTuple

import numpy as np

from raygrip.scene import Quat, Vec3
from raygrip.scene.columns import Floats
from raygrip.xr.device import FAR, NEAR, Fov, View

SHADOW_SIZE = 2048
SHADOW_REACH = 5.12
"""Half the width of the shadow map in metres, which makes a texel 5 mm."""
SHADOW_DEPTH = 30.0


class Camera(NamedTuple):
    position: Vec3
    view: Floats
    projection: Floats
    to_direction: Floats
    sides: Floats
    """Four planes around what it sees, as a unit normal that points inwards and an offset; then its place."""
    pixel_angle: float

    @staticmethod
    def of_eye(view: View, origin: Floats) -> Camera:
        """`origin` takes tracking space to the world's."""
        to_world = origin @ _pose_matrix(view.pose.position, view.pose.rotation)
        projection, to_eye, planes = _lens(view.fov)
        pixel_angle = (view.fov.up - view.fov.down) / view.size[1]
        return _placed(to_world, projection, to_world @ to_eye, planes, pixel_angle)

    @staticmethod
    def of_sun(direction: Vec3, around: Vec3) -> Camera:
        """It follows in steps of whole texels, so that shadows do not crawl. In between it is the same."""
        rotation = _facing(direction)
        return _sun(rotation, Vec3(*map(round, rotation.inverse() * around)))


def _placed(
    to_world: Floats, projection: Floats, to_direction: Floats, planes: Floats, angle: float
) -> Camera:
    view, sides = np.asarray(np.linalg.inv(to_world), np.float64), np.empty((5, 4))
    sides[:4], sides[4] = planes @ view, to_world[:, 3]
    sides[:4] /= np.array([[math.hypot(x, y, z)] for x, y, z, _ in sides[:4].tolist()])
    return Camera(Vec3(*to_world[:3, 3].tolist()), view, projection, to_direction, sides, angle)


@functools.lru_cache(maxsize=8)
def _lens(fov: Fov) -> tuple[Floats, Floats, Floats]:
    """The projection, the way back from clip space to a direction, and the side planes."""
    left, right, up, down = fov
    width, height = right - left, up - down
    projection = np.array(
        [
            [2 / width, 0, (right + left) / width, 0],
            [0, 2 / height, (up + down) / height, 0],
            [0, 0, (FAR + NEAR) / (NEAR - FAR), 2 * FAR * NEAR / (NEAR - FAR)],
            [0, 0, -1, 0],
        ]
    )
    to_eye = np.array(
        [[width / 2, 0, 0, (right + left) / 2], [0, height / 2, 0, (up + down) / 2], [0, 0, 0, -1], [0] * 4]
    )
    return projection, to_eye, _side_planes(projection)


@functools.lru_cache(maxsize=1)
def _facing(direction: Vec3) -> Quat:
    return Quat.looking(-direction)


@functools.lru_cache(maxsize=1)
def _sun(rotation: Quat, centre: Vec3) -> Camera:
    box = np.diag([1 / SHADOW_REACH, 1 / SHADOW_REACH, -1 / SHADOW_DEPTH, 1])
    return _placed(_pose_matrix(rotation * centre, rotation), box, np.eye(4), _side_planes(box), 0.0)


def _side_planes(projection: Floats) -> Floats:
    x, y, _, w = projection
    return np.array([w + x, w - x, w + y, w - y])


def _pose_matrix(position: Vec3, rotation: Quat) -> Floats:
    x, y, z, w = rotation
    return np.array(
        [
            [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w), position[0]],
            [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w), position[1]],
            [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y), position[2]],
            [0, 0, 0, 1.0],
        ]
    )
