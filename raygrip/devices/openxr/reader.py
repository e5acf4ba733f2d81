"""Turns what a session reports into `Input`."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from raygrip._base.frozen import altered
from raygrip.feel import Feel
from raygrip.xr.buttons import ButtonTracker
from raygrip.xr.input import BUTTONS, SIDES, Hand, Input, Pose, Side
from raygrip.xr.options import HeadsetOptions

from .actions import Actions
from .bindings import BARE_PROFILE, FORCES
from .clock import Clock
from .failures import Extra, Say
from .instance import Instance
from .joints import HandTracker
from .session import Session
from .trackers import TrackerReader

Values: TypeAlias = dict[tuple[Side, str], float | None]

_FORCE_TO_VALUE = (0.0, 0.1, 0.4, 1.0), (0.0, 0.4, 0.6, 1.0)
"""With the default `Feel`, a force of 0.4 presses and one under 0.1 lets go. More would tire the hand."""


class Sample(NamedTuple):
    """Input as the runtime has it: buttons are bare values, and are absent where they cannot be read."""

    input: Input
    values: Values
    host_time_ns: int


class Reader:
    def __init__(
        self,
        instance: Instance,
        session: Session,
        actions: Actions,
        clock: Clock,
        options: HeadsetOptions,
        say: Say,
    ) -> None:
        self._session, self._actions, self._clock = session, actions, clock
        sides = SIDES if instance.tracks_hands else ()
        self._joints = {
            side: (HandTracker(instance, session, side), Extra("bare hands", say)) for side in sides
        }
        self._gaze = Extra("eye gaze", say)
        self._trackers = TrackerReader(instance, session, actions.vive_trackers, options.trackers or {}, say)

    def read(self) -> Sample:
        """At the session's time."""
        session, actions, to_host = self._session, self._actions, self._clock.to_host
        focused = actions.sync()
        values = actions.values() if focused else {}
        left, right = [self._hand(side, values) for side in SIDES]
        gaze, gaze_time = self._gaze.call(actions.gaze) or (Pose(), 0)
        given = Input(
            focused=focused,
            head=session.head.locate(),
            left=left,
            right=right,
            recentered=session.recentered,
            present=session.present,
            gaze=gaze,
            gaze_host_time_ns=gaze_time and to_host(gaze_time),
            trackers=self._trackers.read(focused),
            recenter_offset=session.recentring.offset,
        )
        return Sample(given, values, to_host(session.time))

    def _hand(self, side: Side, values: Values) -> Hand:
        """It also corrects that hand's `values`, of which there are none without focus."""
        actions, joints = self._actions, None
        profile = actions.profile(side)
        if not values:
            return Hand(profile=profile)
        for name in FORCES.get(profile, ()):
            if force := values[side, name]:
                values[side, name] = float(np.interp(force, *_FORCE_TO_VALUE))
        if self._joints:
            tracker, extra = self._joints[side]
            joints = extra.call(tracker.locate)
            if joints is not None and profile and tracker.sees_hand:
                profile = BARE_PROFILE  # Virtual Desktop passes a bare hand off as a controller
        return Hand(
            actions.pose(side, "aim"),
            actions.pose(side, "grip"),
            stick=actions.axes(side, "stick"),
            joints=joints,
            profile=profile,
            trackpad=actions.axes(side, "trackpad"),
        )


class ButtonEdges:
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
