"""The input of a controller, a bare hand, the mouse or the gaze, in one form."""

from __future__ import annotations

import math
from typing import Literal, NamedTuple

from raygrip.feel import Feel
from raygrip.scene import Vec3
from raygrip.xr import ButtonState, Hand, Mouse, Pose

Kind = Literal["controller", "bare", "mouse", "gaze"]

STICK_SCROLL = 12.0
"""Notches a second, with the stick pushed all the way."""
WHEEL_PUSH = 0.1
"""A notch pushes a held thing by this share of its distance, or grows it by this share of its size."""
TIP_REACH = 0.08
"""A controller's tip is on its ray, at least this far ahead of the middle of the fist."""


class Reading(NamedTuple):
    """In tracking space."""

    aim: Pose = Pose()
    grip: Pose = Pose()
    tip: Vec3 | None = None
    select: ButtonState = ButtonState()
    squeeze: ButtonState = ButtonState()
    scroll: tuple[float, float] = (0.0, 0.0)
    push: float = 0.0
    grow: float = 0.0


def read_controller(hand: Hand, seconds: float, feel: Feel) -> Reading:
    x, y = (beyond_dead_zone(axis, feel) * seconds for axis in hand.stick)
    tip = controller_tip(hand.aim, hand.grip) if hand.aim.tracked and hand.grip.valid else None
    scroll = x * STICK_SCROLL, y * STICK_SCROLL
    return Reading(hand.aim, hand.grip, tip, hand.trigger, hand.squeeze, scroll, y * feel.push_speed, x)


def read_mouse(mouse: Mouse) -> Reading:
    x, y = mouse.wheel
    return Reading(
        mouse.aim, Pose(), None, mouse.left, mouse.right, mouse.wheel, y * WHEEL_PUSH, x * WHEEL_PUSH
    )


def controller_tip(aim: Pose, grip: Pose) -> Vec3:
    """Runtimes start the ray anywhere from the middle of the fist to the controller's nose."""
    forward = aim.rotation.forward
    return aim.position + forward * max(0.01, TIP_REACH - (aim.position - grip.position).dot(forward))


def beyond_dead_zone(axis: float, feel: Feel) -> float:
    beyond = abs(axis) - feel.stick_dead_zone
    return math.copysign(beyond / (1 - feel.stick_dead_zone), axis) if 0 < beyond <= 1 else 0.0


def edges(was_held: bool, held: bool, value: float | None = None, cancelled: bool = False) -> ButtonState:
    """The state of a button that is derived from a gesture."""
    released = was_held and not held
    amount = float(held) if value is None else value
    return ButtonState(amount, held, held and not was_held, released, released and cancelled)
