"""The matrices of eyes and of the sun."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from raygrip.scene import Quat, Vec3
from raygrip.scene.columns import Floats
from raygrip.xr.device import FAR, NEAR, View

SHADOW_SIZE = 2048
SHADOW_REACH = 5.12
"""Half the width of the shadow map in metres, which makes a texel 5 mm."""
SHADOW_DEPTH = 30.0


@dataclass(frozen=True)
class Camera:
    position: Vec3
    view_projection: Floats
    to_direction: Floats
    pixel_angle: float

    @staticmethod
    def of_eye(view: View, origin: Floats) -> Camera:
        """`origin` takes tracking space to the world's."""
        to_world = origin @ _pose_matrix(view.pose.position, view.pose.rotation)
        left, right, up, down = view.fov
        width, height = right - left, up - down
        projection = np.array(
            [
                [2 / width, 0, (right + left) / width, 0],
                [0, 2 / height, (up + down) / height, 0],
                [0, 0, (FAR + NEAR) / (NEAR - FAR), 2 * FAR * NEAR / (NEAR - FAR)],
                [0, 0, -1, 0],
            ]
        )
        to_eye = [
            [width / 2, 0, 0, (right + left) / 2],
            [0, height / 2, 0, (up + down) / 2],
            [0, 0, 0, -1],
            [0] * 4,
        ]
        position = Vec3(*to_world[:3, 3].tolist())
        return Camera(
            position, projection @ np.linalg.inv(to_world), to_world @ np.array(to_eye), height / view.size[1]
        )

    @staticmethod
    def of_sun(direction: Vec3, around: Vec3) -> Camera:
        """It follows in steps of whole texels, so that the edges of shadows do not crawl."""
        rotation = Quat.looking(-direction)
        centre = rotation * Vec3(*map(round, rotation.inverse() * around))
        box = np.diag([1 / SHADOW_REACH, 1 / SHADOW_REACH, -1 / SHADOW_DEPTH, 1])
        return Camera(centre, box @ np.linalg.inv(_pose_matrix(centre, rotation)), np.eye(4), 0.0)

    def side_planes(self) -> Floats:
        """The four sides of what it sees, as rows of a unit normal that points inwards and an offset."""
        x, y, _, w = self.view_projection
        planes = np.array([w + x, w - x, w + y, w - y])
        return np.array(planes / np.linalg.norm(planes[:, :3], axis=1, keepdims=True))


def _pose_matrix(position: Vec3, rotation: Quat) -> Floats:
    axes = rotation * (1, 0, 0), rotation * (0, 1, 0), rotation * (0, 0, 1)
    return np.array([*((*axis, 0) for axis in axes), (*position, 1)]).T
