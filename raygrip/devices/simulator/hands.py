"""The simulator's hands, which the mouse and keys move in six axes."""

from __future__ import annotations

import math
from collections.abc import Set
from dataclasses import replace

from raygrip.feel import Feel
from raygrip.scene import Quat, Vec3
from raygrip.xr.buttons import ButtonTracker
from raygrip.xr.input import BUTTONS, SIDES, Hand, Pose, Side

from ..scripted import GRIP_PITCH, Controller

NOTCH, NOTCH_DEG = 0.02, 10.0
NEAREST, FURTHEST = 0.1, 3.0

_KEYS = {"primary": "Z", "secondary": "X", "menu": "C", "stick_click": "V", "trackpad_click": "B"}
_LATCHES = {"trigger": "T", "squeeze": "G"}


class _SimulatedHand:
    """Its pose is relative to the head, so that it comes along."""

    def __init__(self, side: Side) -> None:
        self.side = side
        self.position = Vec3(0.16 if side == "right" else -0.16, -0.16, -0.45)
        self.rotation = Quat()
        self.tracked, self.bare = True, False
        self.latched: set[str] = set()
        self._buttons = {name: ButtonTracker() for name in BUTTONS}

    def read(self, head: Pose | None, down: Set[str], stick: tuple[float, float], feel: Feel) -> Hand:
        """Without a head, it is absent."""
        down = down | self.latched
        readable = head is not None and not self.bare
        buttons = {
            name: button.update(float(name in down) if readable else None, feel)
            for name, button in self._buttons.items()
        }
        hand = replace(Hand(), **buttons)  # type: ignore[arg-type]
        if head is None or not self.tracked:
            return hand
        body = Controller(
            head.position + head.rotation * self.position, head.rotation * self.rotation, side=self.side
        )
        hand = replace(hand, aim=body.pose(), grip=body.pose(GRIP_PITCH))
        if not self.bare:
            return replace(hand, stick=stick)
        body.trigger, body.squeeze, body.pointing = "trigger" in down, "squeeze" in down, "primary" in down
        return replace(hand, joints=body.joints())


class SimulatedHands:
    """Keys are known by the letter that they have on a US keyboard."""

    def __init__(self) -> None:
        self.chosen: tuple[Side, ...] = ()
        """The hands that the mouse moves. With none, the mouse is a ray and the hands are away."""
        self._hands = {side: _SimulatedHand(side) for side in SIDES}

    @property
    def tracked(self) -> bool:
        return all(hand.tracked for hand in self._hands.values())

    def choose(self, sides: tuple[Side, ...]) -> None:
        self.chosen = sides
        if not sides:
            self._hands = {side: self._put_away(hand) for side, hand in self._hands.items()}

    def toggle_tracking(self) -> None:
        for side in self.chosen:
            self._hands[side].tracked ^= True

    def tap(self, key: str) -> None:
        for hand in (self._hands[side] for side in self.chosen):
            hand.bare ^= key == "H"
            hand.latched ^= {name for name, latch in _LATCHES.items() if key == latch}

    def move(self, right_deg: float, down_deg: float, notches: float, keys: Set[str]) -> None:
        """By the mouse's motion, as the angles that it crossed in the view, and by its wheel."""
        for side in self.chosen:
            hand = self._hands[side]
            mirror = -1 if "M" in keys and side == "left" else 1
            if "R" in keys:
                turn = Quat.from_euler(yaw_deg=-2 * right_deg * mirror, pitch_deg=-2 * down_deg)
                hand.rotation = turn * hand.rotation * Quat.from_euler(roll_deg=notches * NOTCH_DEG * mirror)
                continue
            x, y, z = hand.position
            across, down = (-z * math.radians(angle) for angle in (right_deg * mirror, down_deg))
            hand.position = Vec3(x + across, y - down, -max(NEAREST, min(FURTHEST, notches * NOTCH - z)))

    def read(self, side: Side, head: Pose | None, clicked: Set[str], keys: Set[str], feel: Feel) -> Hand:
        """`clicked` has "trigger" and "squeeze" while their mouse buttons are down."""
        if side not in self.chosen:
            clicked = keys = set()
        down = clicked | {name for name, key in _KEYS.items() if key in keys}
        stick = float(("L" in keys) - ("J" in keys)), float(("I" in keys) - ("K" in keys))
        return self._hands[side].read(head if self.chosen else None, down, stick, feel)

    def _put_away(self, hand: _SimulatedHand) -> _SimulatedHand:
        fresh = _SimulatedHand(hand.side)
        fresh._buttons = hand._buttons  # which still owe a cancel for what was held
        return fresh
