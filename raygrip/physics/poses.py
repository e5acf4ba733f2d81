"""Poses in world space, and the arithmetic on them."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from raygrip.ecs import Entity
from raygrip.scene import GlobalTransform, Quat, Vec3

Floats = NDArray[np.float64]
Rows = NDArray[np.int32]

ROUNDING = 1e-7
"""Poses this near are the same, as when an entity was given a new parent and put back where it was."""


class BodyPose(NamedTuple):
    position: Vec3
    rotation: Quat

    def is_near(self, other: "BodyPose") -> bool:
        return self.position.distance(other.position) < ROUNDING and self.angle_to(other) < ROUNDING

    def angle_to(self, other: "BodyPose") -> float:
        return (other.rotation * self.rotation.inverse()).to_rotation_vector().length

    def travel_to(self, other: "BodyPose", reach: float) -> float:
        """How far a point of a body with this radius goes, at most."""
        return self.position.distance(other.position) + reach * self.angle_to(other)

    def blend(self, other: "BodyPose", fraction: float) -> "BodyPose":
        """Written out, as it runs for every moving body in every frame."""
        (x, y, z), (a, b, c, d) = self
        (u, v, w), (e, f, g, h) = other
        rest = 1 - fraction
        share = fraction if a * e + b * f + c * g + d * h >= 0 else -fraction  # the short way round
        a, b, c, d = a * rest + e * share, b * rest + f * share, c * rest + g * share, d * rest + h * share
        size = math.hypot(a, b, c, d)
        return BodyPose(
            Vec3(x + (u - x) * fraction, y + (v - y) * fraction, z + (w - z) * fraction),
            Quat(a / size, b / size, c / size, d / size),
        )

    def carried(self, start: "BodyPose", end: "BodyPose") -> "BodyPose":
        """Where this goes if it is fixed to something that moves from `start` to `end`."""
        turn = end.rotation * start.rotation.inverse()
        return BodyPose(end.position + turn * (self.position - start.position), turn * self.rotation)

    def drifted(self, center: Vec3, velocity: Vec3, spin: Vec3, seconds: float) -> "BodyPose":
        """Where this is after moving steadily, and turning about a centre in its own space."""
        rotation = self.rotation
        if spin.length:
            rotation = Quat.from_axis_angle(spin, math.degrees(spin.length * seconds)) * rotation
        return BodyPose(
            self.position + self.rotation * center + velocity * seconds - rotation * center, rotation
        )


HOME = BodyPose(Vec3(), Quat())


def pose_of(entity: Entity) -> BodyPose:
    frame = entity[GlobalTransform]
    return BodyPose(frame.position, frame.rotation)
