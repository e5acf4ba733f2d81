"""Spans of the app's time, which pauses and scales with `Time`."""

from __future__ import annotations

import math

from raygrip._base import checks
from raygrip.ecs import Time, World

SLACK = 1e-6
"""Frames are whole nanoseconds long, so 90 of them can fall just short of a second."""


def checked_timeout(timeout: float | None) -> float:
    return math.inf if timeout is None else checks.number(timeout, "timeout", low=0)


class Deadline:
    """So many seconds from now, which may be infinitely many."""

    def __init__(self, world: World, seconds: float) -> None:
        self._world, self._seconds = world, seconds
        self._start = world.resource(Time).elapsed

    def passed(self) -> bool:
        return self._seconds < math.inf and self._spent() >= self._seconds - SLACK

    def fraction(self) -> float:
        return 1.0 if self.passed() else max(0.0, self._spent() / self._seconds)

    def error(self, awaited: str) -> TimeoutError:
        return TimeoutError(f"After {self._seconds:g} s, {awaited} has not come.")

    def _spent(self) -> float:
        return self._world.resource(Time).elapsed - self._start
