"""The event of two bodies that meet."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from raygrip.ecs import Entity, EntityEvent
from raygrip.scene import Vec3

SLOWEST = 0.03
"""In metres a second. Bodies that meet more slowly were put there, or have crept together."""


@dataclass(frozen=True)
class Contact(EntityEvent):
    """The body has run into another, or another into it. Each gets one, and no more until they part."""

    other: Entity | None
    """The entity with the other `RigidBody`, or `None` for the endless floor."""
    point: Vec3
    """Where they met, in world space."""
    normal: Vec3
    """The unit vector, in world space, that points out of the other body towards this one."""
    speed: float
    """How fast they were closing along the normal, in metres a second."""


class Knock(NamedTuple):
    """A contact that is yet to be told, as the first of the two feels it."""

    one: Entity | None
    other: Entity | None
    point: Vec3
    normal: Vec3
    speed: float

    def tell(self) -> None:
        one, other, point, normal, speed = self
        if one is not None and one.alive:
            one.world.trigger(Contact(other, point, normal, speed), one)
        if other is not None and other.alive:
            other.world.trigger(Contact(one, point, -normal, speed), other)
