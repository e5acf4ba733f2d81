"""Derives edges from a button's value. Runtimes' own edges go wrong around a change of focus."""

from typing import Any

from raygrip._base.frozen import altered
from raygrip.feel import Feel

from .input import BUTTONS, SIDES, ButtonState, Hand, Input, Mouse, Pose, Trackers

DIRECTIONS = ("stick_up", "stick_down", "stick_left", "stick_right")
_AT_REST = ButtonState()


class ButtonTracker:
    """Turns a button's value in each frame into a `ButtonState`, for an input device of your own.

    Keep one tracker for each button. A button that is already down at the first update does not count as
    pressed until it has been released and pressed again.
    """

    def __init__(self) -> None:
        self._held = False
        self._armed = False

    def update(self, value: float | None, feel: Feel, *, stick: bool = False) -> ButtonState:
        """Return the state for this frame's value, which is from 0 to 1.

        Pass `None` while the button cannot be read. That cancels a press without a click. With `stick`, the
        thresholds of a thumbstick are used instead of those of a trigger.
        """
        was_held = self._held
        if value is None:
            self._held = self._armed = False
            return ButtonState(released=was_held, cancelled=was_held)
        off, on = (feel.stick_off, feel.stick_on) if stick else (feel.button_off, feel.button_on)
        if value < off or value == 0:
            self._held, self._armed = False, True
        elif value >= on:
            self._held = self._armed
        if not (value or was_held):
            return _AT_REST
        return ButtonState(value, self._held, self._held and not was_held, was_held and not self._held)


class StickEdges:
    """Fills in each stick's four directions, which follow from the stick alone whatever the device."""

    def __init__(self) -> None:
        self._trackers = {side: {name: ButtonTracker() for name in DIRECTIONS} for side in SIDES}
        self._resting = dict.fromkeys(SIDES, False)

    def add_to(self, given: Input, feel: Feel) -> Input:
        changed: dict[str, Any] = {}
        for side in SIDES:
            hand = given.hand(side)
            resting = given.focused and hand.stick == (0, 0)
            if not (resting and self._resting[side]):  # most frames have nothing to add
                x, y = hand.stick
                states: dict[str, Any] = {
                    name: tracker.update(max(0.0, value) if given.focused else None, feel, stick=True)
                    for (name, tracker), value in zip(
                        self._trackers[side].items(), (y, -y, -x, x), strict=True
                    )
                }
                changed[side] = altered(hand, **states)
            self._resting[side] = resting
        return altered(given, **changed) if changed else given


def let_go(last: Input) -> Input:
    """What follows the last input of a device: nothing is valid, and what was held is cancelled."""

    def cancel(owner: Hand | Mouse, *names: str) -> dict[str, Any]:
        ended = ButtonState(released=True, cancelled=True)
        return {name: ended for name in names if getattr(owner, name).held}

    return Input(
        last.time_ns,
        left=Hand(**cancel(last.left, *BUTTONS, *DIRECTIONS)),
        right=Hand(**cancel(last.right, *BUTTONS, *DIRECTIONS)),
        mouse=Mouse(**cancel(last.mouse, "left", "right"), window_aspect=last.mouse.window_aspect),
        present=last.present,
        connected=last.connected,
        host_time_ns=last.host_time_ns,
        trackers=Trackers(dict.fromkeys(last.trackers, Pose())),
    )
