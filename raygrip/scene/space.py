"""Spaces as values: how a parent places, turns, sizes and perhaps mirrors what is in it."""

from __future__ import annotations

import math
from typing import NamedTuple

from raygrip.ecs import Entity

from .transform import GlobalTransform, Transform, frame_above, turn_of
from .vectors import HALF_TURN_X, Quat, Vec3

ROUNDING = 1e-9
"""Spaces with a smaller gap between them are the same."""


class Space(NamedTuple):
    """A map that keeps shapes. A mirror is a half turn with a negative size, which no rotation notices."""

    position: Vec3 = Vec3()
    turn: Quat = Quat()
    size: float = 1.0

    def to_world(self, point: Vec3) -> Vec3:
        return self.position + self.turn * point * self.size

    def to_local(self, point: Vec3) -> Vec3:
        return self.turn.inverse() * (point - self.position) / self.size

    def direction(self, local: Vec3) -> Vec3:
        """It keeps its length."""
        return self.turn * (local if self.size > 0 else -local)

    def rotation(self, local: Quat) -> Quat:
        """As `GlobalTransform.rotation` would give it for a child."""
        return self.turn * local if self.size > 0 else self.turn * local * HALF_TURN_X.inverse()

    def inverse(self) -> Space:
        return Space(self.to_local(Vec3()), self.turn.inverse(), 1 / self.size)

    def __matmul__(self, inner: Space) -> Space:
        return Space(self.to_world(inner.position), self.turn * inner.turn, self.size * inner.size)

    def gap_to(self, other: Space) -> float:
        """About how far apart they put a point that is one of its own units from its origin."""
        turn = min(math.dist(self.turn, other.turn), math.dist(self.turn, [-part for part in other.turn]))
        return (self.position.distance(other.position) + abs(self.size - other.size)) / abs(
            self.size
        ) + 2 * turn

    def is_near(self, other: Space) -> bool:
        return self == other or self.gap_to(other) < ROUNDING


WORLD = Space()


def space_of(entity: Entity | None) -> Space:
    """That of its children. Of uneven scales it has the mean."""
    frame = None if entity is None else entity.get(GlobalTransform) or frame_above(entity)
    if frame is None:
        return WORLD
    (turn, mirrored), size = turn_of(frame), math.cbrt(math.prod(frame.scale))
    if abs(size - 1) < 1e-12 or not 1e-100 < size < 1e100:
        size = 1.0
    return Space(frame.position, turn, -size if mirrored else size)


def in_parent(entity: Entity, position: Vec3, rotation: Quat) -> tuple[Vec3, Quat]:
    """What the entity's Transform must say for it to have this pose in the world."""
    if (frame := frame_above(entity)) is None:
        return position, rotation
    return frame.to_local(position), space_of(entity.parent).inverse().rotation(rotation)


def move_to(entity: Entity, position: Vec3, rotation: Quat) -> None:
    """Like `set_world_pose`, but an entity that is there already is not written to."""
    transform, (position, rotation) = entity[Transform], in_parent(entity, position, rotation)
    if not Space(transform.position, transform.rotation).gap_to(Space(position, rotation)) < 1e-12:
        transform.position, transform.rotation = position, rotation


def heading_deg(head: Quat) -> float:
    """The yaw that the user faces, which is steady also when they look straight up or down."""
    forward = head.forward
    return -(forward - head * (0, 1, 0) * forward.y).azimuth_deg
