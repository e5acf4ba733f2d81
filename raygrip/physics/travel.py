"""Takes what the user carries along with them, without giving it the speed of their travel."""

from __future__ import annotations

import math
from collections.abc import Iterable

from raygrip.ecs import Time
from raygrip.xr import Origin

from .body import Body
from .crushing import CrushGuard
from .poses import BodyPose

WALKING_PACE = 3.0
"""In the user's metres a second. Up to it, a held body that is walked into another pushes it."""
SETTING_OFF = 0.1
"""A move after so many seconds of standing may be a jump, however short it is."""


class Travel:
    def __init__(self) -> None:
        self.stood: BodyPose | None = None
        """The origin, in the space of the engine that has the user's bodies."""
        self._moved_at = -math.inf
        self._cargo: list[Body] = []

    def note_cargo(self, kinematic: Iterable[Body], guard: CrushGuard) -> None:
        """After a step, as the engine has no contacts for a body that has entered it since."""
        self._cargo = guard.cargo_of([body for body in kinematic if body.with_user])

    def follow(self, stands: BodyPose, kinematic: Iterable[Body], origin: Origin, time: Time) -> None:
        stood, self.stood = self.stood, stands
        if stood is None or stood == stands or stood.is_near(stands):
            return
        steady, self._moved_at = time.real_elapsed - self._moved_at < SETTING_OFF, time.real_elapsed
        carried = [body for body in kinematic if body.with_user]
        cargo = [body for body in self._cargo if carried and body.kind == "dynamic" and body.is_as_shown]
        stride = WALKING_PACE * origin.size * time.delta
        if steady and not cargo and all(body.distance_carried(stood, stands) < stride for body in carried):
            return
        for body in carried:
            body.carry(stood, stands)
            body.arrived = True
        for body in cargo:
            body.carry(stood, stands)
            body.put()
