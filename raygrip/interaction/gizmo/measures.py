"""How far a pointer has taken a handle along a line, or around a ring.

Each is made from where the pointer was at the press. It is then given the pointer's origin, and the point
that the pointer holds. `point_for` is the reverse: where to point, or to move that point, for a value.
"""

from __future__ import annotations

import math
from typing import Protocol

from raygrip.scene import Quat, Vec3

MOST_GAIN = 3.0
"""A handle goes at most so many times as fast as the point that holds it."""
LEAST_SLANT = 0.15
"""A line that is seen end on is taken to slant by this much, or no swing could bring its handle nearer."""
SHORTEST_ARM = 0.55
"""Nearer to a ring's middle than this share of its radius, a point turns it less and less."""


class Measure(Protocol):
    def read(self, origin: Vec3, point: Vec3) -> float: ...

    def point_for(self, value: float) -> Vec3: ...


class Push:
    """A hand along a line."""

    def __init__(self, point: Vec3, axis: Vec3) -> None:
        self._start, self._axis = point, axis

    def read(self, origin: Vec3, point: Vec3) -> float:
        return (point - self._start).dot(self._axis)

    def point_for(self, value: float) -> Vec3:
        return self._start + self._axis * value


class Swing:
    """A ray that is swung towards a direction, as the length of the arc that its point describes."""

    def __init__(self, origin: Vec3, point: Vec3, towards: Vec3) -> None:
        self._origin, self._reach, self._ahead = origin, origin.distance(point), (point - origin).normalized()
        self._side = Quat.looking(self._ahead, towards) * (0, 1, 0)

    def read(self, origin: Vec3, point: Vec3) -> float:
        line = point - self._origin
        return math.atan2(line.dot(self._side), line.cross(self._side).length) * self._reach

    def point_for(self, value: float) -> Vec3:
        angle = max(-1.5, min(value / self._reach, 1.5))
        return self._origin + (self._ahead * math.cos(angle) + self._side * math.sin(angle)) * self._reach


class Trace:
    """A ray along a line. The handle stays on the ray, unless it would have to race for that.

    Moving the hand along the line counts as it is, so a line that is seen end on can be pushed and pulled.
    """

    def __init__(self, origin: Vec3, point: Vec3, axis: Vec3) -> None:
        self._origin, self._axis, self._swing = origin, axis, Swing(origin, point, axis)
        self._reach = origin.distance(point)
        self._gap = max((point - origin).cross(axis).length, LEAST_SLANT * self._reach)
        self._angle = math.atan2((point - origin).dot(axis), self._gap)  # from the shortest way to the line
        self._steepest = math.acos(math.sqrt(self._gap / (MOST_GAIN * self._reach)))

    def read(self, origin: Vec3, point: Vec3) -> float:
        pushed = (origin - self._origin).dot(self._axis)
        swung = self._swing.read(origin, point - self._axis * pushed) / self._reach
        return pushed + self._along(self._angle + swung) - self._along(self._angle)

    def point_for(self, value: float) -> Vec3:
        along = value + self._along(self._angle)
        tame = self._tamed(math.atan2(along, self._gap))
        angle = tame + (along - self._gap * math.tan(tame)) / (MOST_GAIN * self._reach)
        return self._swing.point_for((angle - self._angle) * self._reach)

    def _along(self, angle: float) -> float:
        """Where the ray cuts the line, with the tangent continued straight from where it gets too steep."""
        tame = self._tamed(angle)
        return self._gap * math.tan(tame) + (angle - tame) * MOST_GAIN * self._reach

    def _tamed(self, angle: float) -> float:
        return max(-self._steepest, min(angle, self._steepest))


class Crank:
    """A hand around a ring, or a ray on the ring's plane, as the length of the arc. It counts whole turns."""

    def __init__(self, eye: Vec3 | None, point: Vec3, centre: Vec3, axis: Vec3, radius: float) -> None:
        self._eye, self._centre, self._axis, self._radius = eye, centre, axis, radius
        self._first = self._last = self._arm_to(point)
        self._middle = centre if eye else point - self._first
        self._angle = 0.0

    def read(self, origin: Vec3, point: Vec3) -> float:
        before, after = self._last, self._arm_to(point)
        leverage = min(1.0, min(before.length, after.length) / (SHORTEST_ARM * self._radius))
        self._angle += leverage**2 * math.atan2(before.cross(after).dot(self._axis), before.dot(after))
        self._last = after
        return self._angle * self._radius

    def point_for(self, value: float) -> Vec3:
        return (
            self._middle + Quat.from_axis_angle(self._axis, math.degrees(value / self._radius)) * self._first
        )

    def _arm_to(self, point: Vec3) -> Vec3:
        if self._eye is not None:
            line, height = point - self._eye, (self._centre - self._eye).dot(self._axis)
            # A ray that passes over the plane's horizon is taken to meet it far away.
            point = self._eye + line / max(line.dot(self._axis) / height, 0.01)
        arm = point - self._centre
        return arm - self._axis * arm.dot(self._axis)


def around(eye: Vec3 | None, point: Vec3, centre: Vec3, axis: Vec3, radius: float) -> Measure:
    """A ring that a ray from `eye` meets edge on is rolled like a wheel, by the side that was taken."""
    if eye is None or abs((centre - eye).dot(axis)) * MOST_GAIN > centre.distance(eye):
        return Crank(eye, point, centre, axis, radius)
    ahead = (point - eye).normalized()
    far_side = (point - centre).dot(ahead) > radius / 2
    tangent = axis.cross(ahead if far_side else -ahead)
    return Swing(eye, point, tangent if tangent.length else axis)
