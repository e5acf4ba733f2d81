"""Notices input that has stopped coming, although the runtime still calls it tracked.

When its network drops, WiVRn repeats the last poses, buttons and sticks. A real sensor never gives the very
same numbers for long, so input that does is taken as lost.
"""

from __future__ import annotations

import re
import time
from collections import defaultdict
from dataclasses import replace
from typing import TYPE_CHECKING

from raygrip._base.frozen import altered
from raygrip.xr.input import BUTTONS, SIDES, Hand, Input, Pose, Trackers

if TYPE_CHECKING:
    from .reader import Sample

FROZEN_SECONDS = 0.25
CHANGES_OF_A_SENSOR = 10
"""What has changed less often may be a script's, and is free to stand still."""

_SIMULATED = re.compile(r"\b(remote|qwerty|simulated) hmd", re.IGNORECASE)  # Monado's names


class _Source:
    """The head, a hand or a tracker."""

    def __init__(self, changes: int) -> None:
        self.still = self.frozen = False
        self._state: object = None
        self._changes, self._since = changes, 0.0

    def note(self, state: object, now: float) -> None:
        """The state is `None` while it is not tracked."""
        if state != self._state:
            self._state, self._since, self._changes = state, now, self._changes + 1
        self.still = state is None or now - self._since >= FROZEN_SECONDS
        self.frozen = self.still and state is not None and self._changes >= CHANGES_OF_A_SENSOR


class Stillness:
    def __init__(self, headset: str) -> None:
        self._simulated = bool(_SIMULATED.search(headset))
        changes = CHANGES_OF_A_SENSOR if "WiVRn" in headset else 0  # which may be frozen from the start
        self._sources: dict[object, _Source] = defaultdict(lambda: _Source(changes))
        self._tracked: set[str] = set()

    def without_frozen(self, sample: Sample) -> Sample:
        """A frozen pose becomes an estimate, and its hand lets go. With all of them goes the connection."""
        if self._simulated:
            return sample
        given, sources, now = sample.input, self._sources, time.perf_counter()
        sources["head"].note(_place(given.head), now)
        for side in SIDES:
            hand = given.hand(side)
            place = _place(hand.grip) if hand.joints is None else hand.joints.tobytes()
            buttons = [sample.values.get((side, name)) for name in BUTTONS]
            sources[side].note(place and (place, hand.stick, buttons), now)
        self._tracked.update(given.trackers)
        for name in self._tracked:
            sources["tracker", name].note(_place(given.trackers.get(name, Pose())), now)
        if not any(source.frozen for source in sources.values()):
            return sample

        values = dict(sample.values)
        if sources["head"].frozen:
            given = altered(given, head=_estimated(given.head), gaze=Pose())
        for side in SIDES:
            if sources[side].frozen:
                hand = given.hand(side)
                idle = Hand(_estimated(hand.aim), _estimated(hand.grip), profile=hand.profile)
                given = altered(given, **{side: idle})
                values |= {(side, name): None for name in BUTTONS if values.get((side, name))}
        if frozen := [name for name in given.trackers if sources["tracker", name].frozen]:
            estimates = {name: _estimated(given.trackers[name]) for name in frozen}
            given = altered(given, trackers=Trackers({**given.trackers, **estimates}))
        if all(source.still for source in sources.values()):
            left, right = (Hand(profile=given.hand(side).profile) for side in SIDES)
            lost = Input(left=left, right=right, present=given.present, connected=False)
            lost = altered(lost, recentered=given.recentered, recenter_offset=given.recenter_offset)
            return sample._replace(input=lost, values={})
        return sample._replace(input=given, values=values)


def _place(pose: Pose) -> object:
    return (pose.position, pose.rotation) if pose.tracked else None


def _estimated(pose: Pose) -> Pose:
    return replace(pose, tracked=False, velocity=None, angular_velocity=None)
