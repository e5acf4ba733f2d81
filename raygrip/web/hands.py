"""Reads a WebXR input source as OpenXR would have given it."""

from __future__ import annotations

import math
from collections.abc import Set

import numpy as np

from raygrip.feel import Feel
from raygrip.scene import Quat, Vec3
from raygrip.scene.columns import Floats
from raygrip.xr import Hand, Pose, Side
from raygrip.xr.skeleton import FINGERS, INDEX_TIP, JOINTS_SHAPE, THUMB_TIP, grip_of

from .server.messages import SentHand, SentPose

BARE = "ext/hand_interaction_ext"
PROFILES = {
    "meta-quest-touch-plus": "meta/touch_controller_plus",
    "meta-quest-touch-pro": "facebook/touch_controller_pro",
    "oculus-touch": "oculus/touch_controller",
    "valve-index": "valve/index_controller",
    "htc-vive-focus-3": "htc/vive_focus3_controller",
    "htc-vive-cosmos": "htc/vive_cosmos_controller",
    "htc-vive": "htc/vive_controller",
    "hp-mixed-reality": "hp/mixed_reality_controller",
    "microsoft-mixed-reality": "microsoft/motion_controller",
    "pico-4": "bytedance/pico4_controller",
    "pico-neo3": "bytedance/pico_neo3_controller",
}
"""OpenXR's name for each of WebXR's. A controller lists those of its forerunners too."""

_STANDARD = {"trigger": 0, "squeeze": 1, "trackpad_click": 2, "stick_click": 3, "primary": 4, "secondary": 5}
_STICKLESS = _STANDARD | {"stick_click": 2}
_NO_POSE = Pose()


def to_pose(sent: SentPose | None) -> Pose:
    if sent is None:
        return _NO_POSE
    length = math.hypot(*sent.rotation)
    return Pose(
        Vec3(*sent.position),
        Quat(*(part / length for part in sent.rotation)),
        True,
        sent.tracked,
        None if sent.velocity is None else Vec3(*sent.velocity),
        None if sent.spin is None else Vec3(*sent.spin),
    )


def profile_of(sent: SentHand | None) -> str:
    if sent is None:
        return ""
    if sent.bare:
        return BARE
    return next((PROFILES[name] for name in sent.profiles if name in PROFILES), "khr/generic_controller")


def values_of(sent: SentHand) -> dict[str, float]:
    """Those of the buttons that it has. A bare hand has none, as its pinch is read from its joints."""
    places = {} if sent.bare else _STANDARD if len(sent.axes) > 2 else _STICKLESS
    return {name: sent.buttons[index] for name, index in places.items() if index < len(sent.buttons)}


def held_in(sent: SentHand, before: Set[str], feel: Feel) -> frozenset[str]:
    """The buttons that are down, and "pinch" for a bare hand that pinches."""
    held = {
        name
        for name, value in values_of(sent).items()
        if value and value >= (feel.button_off if name in before else feel.button_on)
    }
    if sent.joints:
        thumb, index = sent.joints[THUMB_TIP - 1], sent.joints[INDEX_TIP - 1]  # WebXR has no palm
        gap = math.dist(thumb[:3], index[:3]) - thumb[7] - index[7]
        if gap < (feel.pinch_off if "pinch" in before else feel.pinch_on):
            held.add("pinch")
    return frozenset(held)


def to_hand(side: Side, sent: SentHand) -> Hand:
    """All but its buttons."""
    if sent.bare:
        if sent.joints is None:
            return Hand(profile=BARE)
        joints = _with_palm(sent.joints)
        return Hand(to_pose(sent.aim), grip_of(side, joints), joints=joints, profile=BARE)
    trackpad = _axes(sent.axes[:2])
    stick = _axes(sent.axes[2:4]) if len(sent.axes) > 2 else trackpad
    return Hand(
        to_pose(sent.aim), to_pose(sent.grip), stick=stick, trackpad=trackpad, profile=profile_of(sent)
    )


def _axes(pair: tuple[float, ...]) -> tuple[float, float]:
    """A gamepad's y points back."""
    x, y = (max(-1.0, min(1.0, value)) for value in (*pair, 0.0, 0.0)[:2])
    return x, 0.0 - y


def _with_palm(sent: tuple[tuple[float, ...], ...]) -> Floats:
    """OpenXR's palm is halfway along the middle finger's metacarpal bone, and is turned like it."""
    joints = np.array((sent[0], *sent))
    base, knuckle = joints[FINGERS[1][0]], joints[FINGERS[1][1]]
    joints[0] = base
    joints[0, :3] = (base[:3] + knuckle[:3]) / 2
    joints[:, 3:7] /= np.linalg.norm(joints[:, 3:7], axis=1, keepdims=True)
    return np.frombuffer(joints.tobytes()).reshape(JOINTS_SHAPE)  # over bytes, it stays read-only
