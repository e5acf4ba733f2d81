"""What a desktop window shows from the head, which its picture, its mouse and its panels must agree on."""

import math

from raygrip.scene import Quat

from .input import Pose


def half_extents(aspect: float) -> tuple[float, float]:
    """Half its width and height a metre away. It is 60 degrees high, or more if it would be under 74 wide."""
    up = max(math.tan(math.radians(30)), 0.75 / aspect)
    return up * aspect, up


def aim_through(eye: Pose, cursor: tuple[float, float], size: tuple[int, int]) -> Pose:
    """The ray through a point that is measured from the top left."""
    right, up = half_extents(size[0] / size[1])
    turn = Quat.looking(((2 * cursor[0] / size[0] - 1) * right, (1 - 2 * cursor[1] / size[1]) * up, -1))
    return Pose(eye.position, eye.rotation * turn, valid=True, tracked=True)


def pixel_deg(size: tuple[int, int]) -> float:
    return math.degrees(2 * half_extents(size[0] / size[1])[1] / size[1])
