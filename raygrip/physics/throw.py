"""How a body leaves the hand."""

from __future__ import annotations

from typing import NamedTuple

from raygrip.scene import Vec3

from .poses import BodyPose


class Throw(NamedTuple):
    pose: BodyPose
    velocity: Vec3 = Vec3()
    spin: Vec3 = Vec3()

    def carried(self, start: BodyPose, end: BodyPose) -> Throw:
        turn = end.rotation * start.rotation.inverse()
        return Throw(self.pose.carried(start, end), turn * self.velocity, turn * self.spin)

    def moved(self, way: Vec3, stopped: bool) -> Throw:
        """Out of a surface, which may have stopped its motion the other way."""
        inwards = min(self.velocity.dot(way), 0.0) / way.dot(way) if stopped else 0.0
        return Throw(
            BodyPose(self.pose.position + way, self.pose.rotation), self.velocity - way * inwards, self.spin
        )
