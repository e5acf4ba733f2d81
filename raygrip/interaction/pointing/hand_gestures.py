"""Reads a pinch, a fist and a steady ray from the joints of a bare hand."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from raygrip.feel import Feel
from raygrip.scene import Quat, Vec3
from raygrip.scene.columns import Floats
from raygrip.xr import Hand, Pose, Side
from raygrip.xr.skeleton import FINGERS, INDEX_KNUCKLE, INDEX_TIP, PALM, THUMB_TIP, grip_of

from .readings import Reading, edges

CURLED, UNCURLED = 0.6, 0.72
"""How far a fingertip is from the base of its finger, as a share of the finger's length."""
WIDE_GAP = 0.05
"""From this gap inwards a pinch is under way, like a trigger that is being pulled."""
SHOULDER_DROP, SHOULDER_WIDTH = 0.18, 0.15
PUSH_GAIN, PUSH_PLAY = 5.0, 0.01
"""Reaching out by 20 cm pushes what is held by ray to e times its distance. The first centimetre does not."""

# What runtimes call an empty hand.
_NO_CONTROLLER = ("", "ext/hand_interaction_ext", "microsoft/hand_interaction", "khr/simple_controller")


class BareHand:
    """A pinch selects, or grabs where there is something to grab. A fist grabs, and wins over a pinch."""

    def __init__(self, side: Side) -> None:
        self._side = side
        self.reset()

    def reset(self) -> None:
        """A hand that is closed when it is next seen must open before it does anything."""
        self._armed = self._pinching = self._fist = self._clasping = False
        self._selecting = self._grabbing = self._was_fist = False
        self._stretch: float | None = None

    def unseen(self) -> Reading:
        """For a frame without joints, in which the fingers are taken to stay as they were."""
        self._stretch = None
        return Reading(squeeze=edges(self._grabbing, self._grabbing))

    def read(
        self, joints: Floats, head: Vec3, feel: Feel, holding: bool, pinch_grabs: Callable[[Pose], bool]
    ) -> Reading:
        rows = joints.tolist()
        palm = Quat(*rows[PALM][3:7])
        grip = grip_of(self._side, joints)
        # The knuckle hardly moves in a pinch, and a line from the shoulder does not shake with the wrist.
        knuckle = Vec3(*rows[INDEX_KNUCKLE][:3])
        direction = knuckle - shoulder_of(self._side, head, knuckle)
        turn = Quat.between(palm.forward, direction) if direction.length > 1e-6 else Quat()
        aim = Pose(knuckle, turn * palm, True, True)

        thumb, index = rows[THUMB_TIP], rows[INDEX_TIP]
        gap = math.dist(thumb[:3], index[:3]) - thumb[7] - index[7]
        selecting, grabbing = self._selecting, self._grabbing
        if grabbing and self._was_fist and not holding and not self._fist:
            self._grabbing = self._selecting = self._armed = False  # an empty fist ends as its finger points
        self._follow(
            gap, [_straightness(rows, finger) for finger in FINGERS], feel, lambda: pinch_grabs(grip)
        )
        pull = max(0.0, min(1.0, (WIDE_GAP - gap) / WIDE_GAP))
        select = edges(selecting, self._selecting, pull, cancelled=self._fist)
        tip = None if self._fist else Vec3(*index[:3])
        push = self._push(direction.length, holding)
        return Reading(aim, grip, tip, select, edges(grabbing, self._grabbing), push=push)

    def _push(self, stretch: float, holding: bool) -> float:
        before = stretch if self._stretch is None or not holding else self._stretch
        self._stretch = max(stretch - PUSH_PLAY, min(before, stretch + PUSH_PLAY))
        return (self._stretch - before) * PUSH_GAIN

    def _follow(self, gap: float, fingers: list[float], feel: Feel, pinch_grabs: Callable[[], bool]) -> None:
        pinched = self._pinching
        self._pinching = gap < (feel.pinch_off if pinched else feel.pinch_on)
        self._clasping = max(fingers[1:]) < (UNCURLED if self._clasping else CURLED)
        was_fist = self._fist
        self._fist = self._clasping and fingers[0] < (UNCURLED if was_fist else CURLED)
        if self._grabbing:
            # Three fingers keep a thing that a fist took, which frees the index finger to be its trigger.
            self._selecting = self._fist and (self._selecting or (self._was_fist and not was_fist))
            self._was_fist |= self._fist
            self._grabbing = self._pinching or (self._clasping and self._was_fist)
        elif not self._armed:
            self._armed = not (self._pinching or self._fist)
        elif self._fist:
            self._selecting, self._grabbing, self._was_fist = False, True, True
        elif self._pinching and not pinched:
            self._grabbing, self._was_fist = pinch_grabs(), False
            self._selecting = not self._grabbing
        else:
            self._selecting &= self._pinching


def bare_joints(hand: Hand) -> Floats | None:
    """A controller that is tracked wins, as some runtimes make up joints for the hand around it."""
    if hand.joints is None or (hand.aim.valid and hand.profile not in _NO_CONTROLLER):
        return None
    return hand.joints if np.isfinite(hand.joints).all() else None


def shoulder_of(side: Side, head: Vec3, hand: Vec3) -> Vec3:
    """The body is taken to face the hand, not where the head looks, so a glance does not swing the ray."""
    ahead = (hand - head) * (1, 0, 1)
    # The width fades out for a hand that is straight under the head, where no side is defined.
    right = Vec3(-ahead.z, 0, ahead.x) / max(ahead.length, 2 * SHOULDER_WIDTH)
    return head + right * (SHOULDER_WIDTH if side == "right" else -SHOULDER_WIDTH) - (0, SHOULDER_DROP, 0)


def _straightness(rows: list[list[float]], finger: range) -> float:
    points = [rows[joint][:3] for joint in finger]
    length = sum(math.dist(a, b) for a, b in pairwise(points))
    return math.dist(points[0], points[-1]) / length if length else 1.0
