"""The rows of `Hand.joints`, and a made-up hand that can pinch, point and make a fist."""

from __future__ import annotations

import functools
import math

import numpy as np

from raygrip.scene import Quat, Vec3
from raygrip.scene.columns import Floats

from .input import Pose, Side

JOINTS_SHAPE = 26, 8
PALM, WRIST, THUMB_TIP, INDEX_KNUCKLE, INDEX_TIP = 0, 1, 5, 7, 10
THUMB = range(2, 6)
FINGERS = tuple(range(first, first + 5) for first in (6, 11, 16, 21))
"""From the index finger to the little one, each from its base in the wrist to its tip."""

GRIP_IN_PALM = Vec3(0, -0.03, -0.03)
"""The middle of the fist. The palm's -Z runs along the fingers, and its +Y out of the back of the hand."""

# A controller is held with the thumb up and its handle leaning forwards.
_PALM_TO_GRIP = {
    side: Quat.from_euler(roll_deg=roll) * Quat.from_euler(pitch_deg=60)
    for side, roll in (("left", -90), ("right", 90))
}

OPEN_GAP = 0.05

# Of a right hand, in the palm's space: where each finger starts, its knuckle, and its three bones.
_FINGERS = (
    (Vec3(-0.012, 0, 0.028), Vec3(-0.023, 0, -0.036), (0.040, 0.024, 0.019)),
    (Vec3(-0.002, 0, 0.028), Vec3(-0.002, 0.002, -0.038), (0.044, 0.028, 0.020)),
    (Vec3(0.008, 0, 0.028), Vec3(0.018, 0, -0.032), (0.040, 0.026, 0.020)),
    (Vec3(0.016, -0.002, 0.030), Vec3(0.036, -0.004, -0.023), (0.032, 0.020, 0.018)),
)
_FINGER_RADII, _THUMB_RADII = (0.012, 0.0105, 0.009, 0.008, 0.007), (0.015, 0.012, 0.01, 0.008)
_BENDS_DEG = (85, 100, 65)
_THUMB_BASE, _THUMB_ON_FIST = Vec3(-0.022, -0.01, 0.03), Vec3(-0.012, -0.056, -0.03)


def grip_of(side: Side, joints: Floats) -> Pose:
    """The grip pose of a hand with these joints. Not every runtime gives a bare hand one."""
    x, y, z, *turn, _ = row = joints[PALM].tolist()
    if not (math.isfinite(sum(row)) and any(turn)):
        return Pose()
    palm = Quat(*turn)
    return Pose(Vec3(x, y, z) + palm * GRIP_IN_PALM, palm * _PALM_TO_GRIP[side], True, True)


def posed_hand(side: Side, grip: Vec3, rotation: Quat, pinch: float, fist: float, pointing: bool) -> Floats:
    """The joints of a hand with its palm down and its fingers along the rotation's -Z."""
    shape = _shape(side, pinch, fist, pointing)
    x, y, z, w = rotation
    turn = np.array([rotation * axis for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))])
    product = np.array([(w, z, -y, -x), (-z, w, x, -y), (y, -x, w, -z), (x, y, z, w)])
    joints = np.empty(JOINTS_SHAPE)
    joints[:, :3] = shape[:, :3] @ turn + (grip - rotation * GRIP_IN_PALM)
    joints[:, 3:7], joints[:, 7] = shape[:, 3:7] @ product, shape[:, 7]
    joints.flags.writeable = False
    return joints


@functools.lru_cache(64)
def _shape(side: Side, pinch: float, fist: float, pointing: bool) -> Floats:
    rest = 1.0 if pointing else 0.12
    curls = [max(0.45 * pinch, fist), *[max(rest, fist)] * 3]
    fingers = [_finger(*finger, curl) for finger, curl in zip(_FINGERS, curls, strict=True)]

    tip = fingers[0][-1]
    away = Vec3(-0.068, -0.03, -0.045) - tip
    gap = _FINGER_RADII[-1] + _THUMB_RADII[-1] + OPEN_GAP * (1 - pinch)
    end = (tip + away.normalized() * max(gap, away.length * (1 - pinch) ** 2)).lerp(
        _THUMB_ON_FIST, max(fist, float(pointing and not pinch))
    )
    bow = Vec3(-0.014, -0.004, 0.004)
    thumb = [_THUMB_BASE, _THUMB_BASE.lerp(end, 0.4) + bow, _THUMB_BASE.lerp(end, 0.75) + bow * 0.7, end]

    mirror = Vec3(1 if side == "right" else -1, 1, 1)
    rows: list[tuple[float, ...]] = [(0, 0, 0, *Quat(), 0.018), (0, 0, 0.05, *Quat(), 0.019)]
    for chain, radii in ((thumb, _THUMB_RADII), *((finger, _FINGER_RADII) for finger in fingers)):
        for index, radius in enumerate(radii):
            bone = min(index, len(chain) - 2)
            along = Quat.between((0, 0, -1), (chain[bone + 1] - chain[bone]) * mirror)
            rows.append((*(chain[index] * mirror), *along, radius))
    return np.array(rows, float)


def _finger(base: Vec3, knuckle: Vec3, bones: tuple[float, ...], curl: float) -> list[Vec3]:
    points, pitch_deg = [base, knuckle], 0.0
    for length, bend_deg in zip(bones, _BENDS_DEG, strict=True):
        pitch_deg -= bend_deg * curl
        points.append(points[-1] + Quat.from_axis_angle((1, 0, 0), pitch_deg).forward * length)
    return points
