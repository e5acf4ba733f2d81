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
    """An event that is sent to both bodies when they collide.

    The same pair gets no further event until the bodies have separated.

    ```python
    def on_contact(on: rg.On[rg.Contact]) -> None:
        print(f"Hit {on.event.other} at {on.event.speed:.1f} m/s")


    app.spawn(rg.Mesh.box(0.1), rg.Transform((0, 1, -1)), rg.RigidBody()).observe(on_contact)
    ```
    """

    other: Entity | None
    """The entity of the other `RigidBody`, or `None` for the floor."""
    point: Vec3
    """The point of contact in world space."""
    normal: Vec3
    """The unit vector, in world space, that points out of the other body towards this one."""
    speed: float
    """The speed at which the bodies approached along the normal, in metres per second."""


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
