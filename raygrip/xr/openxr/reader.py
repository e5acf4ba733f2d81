"""Turns what a session reports into `Input`."""

from __future__ import annotations

from typing import Any, NamedTuple

from raygrip.feel import Feel
from raygrip.frozen import altered

from ..buttons import ButtonTracker
from ..input import BUTTONS, SIDES, Hand, Input, Side
from .actions import Actions
from .instance import Instance
from .joints import HandTracker
from .session import Session


class Sample(NamedTuple):
    """Input as the runtime has it: buttons are bare values, and are absent where they cannot be read."""

    input: Input
    values: dict[tuple[Side, str], float | None]
    host_time_ns: int


class Reader:
    def __init__(self, instance: Instance, session: Session, actions: Actions) -> None:
        self._session, self._actions = session, actions
        sides = SIDES if instance.tracks_hands else ()
        self._trackers = {side: HandTracker(instance, session, side) for side in sides}

    def read(self, host_time_ns: int) -> Sample:
        session, actions = self._session, self._actions
        focused = actions.sync()
        left, right = [self._hand(side) if focused else Hand(profile=actions.profile(side)) for side in SIDES]
        given = Input(
            focused=focused,
            head=session.head.locate(),
            left=left,
            right=right,
            recentered=session.recentered,
            present=session.present,
            gaze=actions.gaze(),
        )
        return Sample(given, actions.values() if focused else {}, host_time_ns)

    def _hand(self, side: Side) -> Hand:
        actions = self._actions
        return Hand(
            actions.pose(side, "aim"),
            actions.pose(side, "grip"),
            stick=actions.axes(side, "stick"),
            joints=self._trackers[side].locate() if self._trackers else None,
            profile=actions.profile(side),
            trackpad=actions.axes(side, "trackpad"),
        )


class Edges:
    """Gives each button its edges. It outlives a session, so that losing one cancels what was held."""

    def __init__(self) -> None:
        self._buttons = {(side, name): ButtonTracker() for side in SIDES for name in BUTTONS}
        self._profiles = dict.fromkeys(SIDES, "")

    def hands(self, sample: Sample, feel: Feel) -> tuple[Hand, Hand]:
        return self._hand(sample, "left", feel), self._hand(sample, "right", feel)

    def _hand(self, sample: Sample, side: Side, feel: Feel) -> Hand:
        hand = sample.input.hand(side)
        # A press must not pass from a controller to the hand or the controller that replaces it.
        swapped = self._profiles[side] not in ("", hand.profile)
        self._profiles[side] = hand.profile
        buttons: dict[str, Any] = {
            name: self._buttons[side, name].update(None if swapped else sample.values.get((side, name)), feel)
            for name in BUTTONS
        }
        return altered(hand, **buttons)
