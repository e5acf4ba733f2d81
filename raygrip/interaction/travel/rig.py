"""The user's body as locomotion sees it: in tracking space, where +Y is up and a metre is their own."""

from __future__ import annotations

from collections.abc import Callable

from raygrip.ecs import Entity, World
from raygrip.scene import GlobalTransform, Quat, Transform, Vec3
from raygrip.scene.space import heading_deg
from raygrip.xr import Origin

UP, LEVEL = Vec3(0, 1, 0), Vec3(1, 0, 1)

Place = Callable[[], Vec3]
"""Gives a point in world space, wherever that has been taken since."""


class Rig:
    """A resource of apps that have `Locomotion`."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.origin, self._head = world.resource(Origin).entity, world.resource(Origin).head
        self.floor = 0.0
        """The height of what the user stands on. It is below zero for one who is seated, and raised."""

    @property
    def head(self) -> Vec3:
        return self._head[Transform].position

    @property
    def heading_deg(self) -> float:
        return heading_deg(self._head[Transform].rotation)

    @property
    def feet(self) -> Vec3:
        return self.head._replace(y=self.floor)

    def to_world(self, point: Vec3) -> Vec3:
        return self.origin[GlobalTransform].to_world(point)

    def to_local(self, point: Vec3) -> Vec3:
        return self.origin[GlobalTransform].to_local(point)

    def move(self, point: Vec3, to: Vec3, yaw_deg: float = 0.0, growth: float = 1.0) -> None:
        """Take a point of the user to where another is now, and turn and resize them about it."""
        transform = self.origin[Transform]
        rotation, scale = transform.rotation, transform.scale
        place = transform.position + rotation * (scale * to)
        if yaw_deg:
            mirrored = scale.x * scale.z < 0
            rotation = transform.rotation = rotation * Quat.from_euler(
                yaw_deg=-yaw_deg if mirrored else yaw_deg
            )
        if growth != 1:
            scale = transform.scale = scale * growth
        transform.position = place - rotation * (scale * point)

    def shift(self, offset: Vec3) -> None:
        if any(offset):
            self.move(Vec3(), offset)


def place_on(entity: Entity | None, point: Vec3) -> Place:
    """A point of the world that goes along with an entity, for as long as that has a place itself."""
    carrier = next((part for part in entity.lineage() if GlobalTransform in part), None) if entity else None
    if carrier is None:
        return lambda: point
    local = carrier[GlobalTransform].to_local(point)
    # What a flattened entity cannot express is kept too.
    rest = point - carrier[GlobalTransform].to_world(local)

    def now() -> Vec3:
        nonlocal point
        if frame := carrier.get(GlobalTransform):
            point = frame.to_world(local) + rest
        return point

    return now
