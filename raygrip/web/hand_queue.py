"""Chooses which of a hand's samples each frame gets. They come in bursts, and at another rate than frames."""

from __future__ import annotations

from collections import deque
from typing import Any, NamedTuple

from raygrip._base.frozen import altered
from raygrip.feel import Feel
from raygrip.xr import ButtonTracker, Hand, Pose, Side
from raygrip.xr.input import BUTTONS

from .hands import held_in, profile_of, to_hand, values_of
from .server.messages import SentHand

CLICKS = frozenset({"trigger", "pinch", "primary", "secondary", "stick_click", "trackpad_click"})
MOST_SAMPLES = 1024


class HandSnapshot(NamedTuple):
    read_at: float
    sent: SentHand | None


class HandQueue:
    """A frame gets the newest sample, unless a button changed in an earlier one, so that no click is lost.

    A click that was held up is still given, aimed as it was. Its poses are not `tracked`, and it can neither
    squeeze nor move a stick, so that it steers nothing.
    """

    def __init__(self, side: Side) -> None:
        self.waiting: deque[HandSnapshot] = deque(maxlen=MOST_SAMPLES)
        self._side = side
        self._buttons = {name: ButtonTracker() for name in BUTTONS}
        self._held: frozenset[str] | None = None
        """None while the buttons cannot be read."""
        self._latest = HandSnapshot(0.0, None)
        self._profile = ""

    def cancel(self, feel: Feel, profile: str) -> Hand:
        self._held, self._profile = None, profile
        return self._with_buttons(Hand(profile=profile), {}, feel)

    def take(self, fresh_from: float, clicks_from: float, feel: Feel) -> Hand:
        """The newest sample must be fresh. Those from before `clicks_from` are of no use at all."""
        waiting = self.waiting
        while len(waiting) > 1 and not self._matters(fresh_from, clicks_from, feel):
            waiting.popleft()
        if waiting:
            self._latest = waiting.popleft()
        read_at, sent = self._latest
        profile = profile_of(sent)
        if sent is None or self._profile not in ("", profile):  # no press passes from a controller to a hand
            return self.cancel(feel, profile)
        hand, values, before = to_hand(self._side, sent), values_of(sent), self._held or frozenset()
        self._held, self._profile = held_in(sent, before, feel), profile
        if read_at < fresh_from:
            grip = _estimate(hand.grip) if sent.bare else Pose()  # a bare hand's follows from its joints
            hand = Hand(_estimate(hand.aim), grip, joints=hand.joints, profile=profile)
            if "squeeze" not in before:
                values.pop("squeeze", None)
                self._held -= {"squeeze"}
        return self._with_buttons(hand, values, feel)

    def _matters(self, fresh_from: float, clicks_from: float, feel: Feel) -> bool:
        """Whether the oldest sample that waits must have a frame of its own."""
        (read_at, sent), before = self.waiting[0], self._held
        if sent is None or before is None:
            # A press counts only after a frame in which its button was up.
            needed = sent is not None and read_at >= clicks_from and self._click_follows(feel)
            return needed or (sent is None and before is not None)
        held = held_in(sent, before, feel)
        if read_at >= fresh_from:
            return held != before
        return bool(before - held or (read_at >= clicks_from and (held - before) & CLICKS))

    def _click_follows(self, feel: Feel) -> bool:
        before = None
        for _, sent in self.waiting:
            held = held_in(sent, before or frozenset(), feel) if sent else None
            if held is not None and before is not None and (held - before) & CLICKS:
                return True
            before = held
        return False

    def _with_buttons(self, hand: Hand, values: dict[str, float], feel: Feel) -> Hand:
        states: dict[str, Any] = {
            name: tracker.update(values.get(name), feel) for name, tracker in self._buttons.items()
        }
        return altered(hand, **states)


def _estimate(pose: Pose) -> Pose:
    return Pose(pose.position, pose.rotation, pose.valid)
