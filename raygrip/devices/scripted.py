"""A device whose head and hands are set by code, on a fixed clock."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from raygrip.feel import Feel
from raygrip.scene import Quat, Vec3
from raygrip.scene.columns import Floats
from raygrip.xr.buttons import ButtonTracker
from raygrip.xr.device import EYE_HEIGHT, Device, Output
from raygrip.xr.haptics import Pulse
from raygrip.xr.input import NO_TRACKERS, SIDES, Hand, Input, Keystroke, Pose, Side, Trackers
from raygrip.xr.skeleton import posed_hand

GRIP_PITCH = Quat.from_euler(pitch_deg=60)
"""A handle leans like this against the direction it points in."""


@dataclass
class ScriptedBody:
    position: Vec3
    rotation: Quat = Quat()
    tracked: bool = True
    estimated: bool = False

    def pose(self, turn: Quat | None = None) -> Pose:
        rotation = self.rotation if turn is None else self.rotation * turn
        return Pose(self.position, rotation, True, not self.estimated) if self.tracked else Pose()


@dataclass
class Controller(ScriptedBody):
    trigger: float = 0.0
    squeeze: float = 0.0
    stick: tuple[float, float] = (0.0, 0.0)
    side: Side = "right"
    bare: bool = False
    pointing: bool = False
    down: frozenset[str] = frozenset()
    """Which of its other buttons are held."""

    def set_button(self, name: str, held: bool) -> None:
        if name in ("trigger", "squeeze"):
            setattr(self, name, float(held))
        else:
            self.down = self.down | {name} if held else self.down - {name}

    def joints(self) -> Floats:
        """As a bare hand, whose trigger is its pinch and whose squeeze is its fist."""
        return posed_hand(self.side, self.position, self.rotation, self.trigger, self.squeeze, self.pointing)


class ScriptedDevice(Device):
    """It shows nothing. Hands start at the hips, pointing down."""

    live = False

    def __init__(self, rate_hz: float = 90.0) -> None:
        down = Quat.from_euler(pitch_deg=-90)
        self.head = ScriptedBody(Vec3(0.0, EYE_HEIGHT, 0.0))
        self.hands = {
            side: Controller(Vec3(x, 0.95, 0.0), down, side=side)
            for side, x in zip(SIDES, (-0.22, 0.22), strict=True)
        }
        self.trackers: dict[str, ScriptedBody] = {}
        self.focused = self.present = True
        self.pulses: list[Pulse] = []
        self.typed: list[Keystroke] = []
        self.rate_hz = rate_hz
        self._frames = 0
        self._others: dict[Side, dict[str, ButtonTracker]] = {side: {} for side in SIDES}
        self._buttons = {side: (ButtonTracker(), ButtonTracker()) for side in SIDES}

    def poll(self, feel: Feel) -> Input:
        self._frames += 1
        time_ns = round(self._frames * 1e9 / self.rate_hz)
        left, right = (self._read(side, feel) for side in SIDES)
        typed, self.typed = tuple(self.typed), []
        head, rate = self.head.pose(), self.rate_hz
        return Input(
            time_ns,
            self.focused,
            head,
            left,
            right,
            typed=typed,
            present=self.present,
            display_hz=rate,
            trackers=self._read_trackers() if self.trackers else NO_TRACKERS,
        )

    def send(self, output: Output) -> None:
        if self.focused:
            self.pulses += output.pulses

    def _read_trackers(self) -> Trackers:
        return Trackers(
            {name: body.pose() if self.focused else Pose() for name, body in self.trackers.items()}
        )

    def _read(self, side: Side, feel: Feel) -> Hand:
        hand, (trigger, squeeze) = self.hands[side], self._buttons[side]
        if not self.focused:
            return Hand(trigger=trigger.update(None, feel), squeeze=squeeze.update(None, feel))
        if hand.bare:
            buttons = trigger.update(None, feel), squeeze.update(None, feel)
            joints = hand.joints() if hand.tracked else None
            return Hand(hand.pose(), hand.pose(GRIP_PITCH), *buttons, joints=joints)
        buttons = trigger.update(hand.trigger, feel), squeeze.update(hand.squeeze, feel)
        others = self._others[side]
        for name in hand.down - others.keys():
            others[name] = ButtonTracker()
            others[name].update(0, feel)  # it has been up until now
        states: dict[str, Any] = {
            name: each.update(float(name in hand.down), feel) for name, each in others.items()
        }
        return Hand(hand.pose(), hand.pose(GRIP_PITCH), *buttons, hand.stick, **states)
