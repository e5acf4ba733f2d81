"""What is in the user's way."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from raygrip.ecs import Entity
from raygrip.picking import Backends, Hit, Ray, Sphere, Tip
from raygrip.picking.components import DEFAULT_PICKABLE, Pickable
from raygrip.picking.probes import Probe
from raygrip.scene import Vec3
from raygrip.scene.user_space import UserSpace
from raygrip.ui.engine.node import WidgetNode
from raygrip.xr.following import Tether

from ..grab import Guided, Held
from ..sockets import supports_of
from .rig import UP, Rig

STEEPEST_DEG = 35.0

Counts = Callable[[Entity], bool]


class Touch(NamedTuple):
    """A hit, in tracking space."""

    entity: Entity
    distance: float
    point: Vec3
    normal: Vec3

    @property
    def is_ground(self) -> bool:
        return (
            self.normal.angle_deg(UP) <= STEEPEST_DEG + 1e-6
        )  # or rounding would decide for that very slope


class Surroundings:
    """The scene at one moment, in tracking space. Its probes meet solid things, unless told what `counts`."""

    def __init__(self, rig: Rig) -> None:
        self.rig, self._backends = rig, rig.world.resource(Backends)
        self._back = rig.world.resource(UserSpace).tracking().inverse()
        self._unit = 1 / abs(self._back.size)
        self._blocking: dict[Entity, bool] = {}

    def blocks(self, entity: Entity) -> bool:
        """Whether it stops a ray, and is not a part of the user."""
        if entity not in self._blocking:
            stops = (entity.get(Pickable) or DEFAULT_PICKABLE).blocks
            self._blocking[entity] = stops and not is_carried(entity, self.rig.origin)
        return self._blocking[entity]

    def is_solid(self, entity: Entity) -> bool:
        return WidgetNode not in entity and self.blocks(entity) and entity not in self.around_head

    @cached_property
    def around_head(self) -> set[Entity]:
        """The colliders that the head is in. If they were solid, there would be no way out."""
        return {hit.entity for hit in self._backends.cast(Sphere(self.rig.to_world(self.rig.head), 0))}

    def ray(self, start: Vec3, end: Vec3, counts: Counts | None = None) -> Touch | None:
        origin = self.rig.to_world(start)
        line = self.rig.to_world(end) - origin
        return (
            self._first(Ray(origin, line, line.length), counts) if line.length > 1e-9 * self._unit else None
        )

    def ball(self, center: Vec3, radius: float, counts: Counts | None = None) -> Touch | None:
        return self._first(Sphere(self.rig.to_world(center), radius * self._unit), counts)

    def sweep(self, start: Vec3, end: Vec3, radius: float, counts: Counts | None = None) -> Touch | None:
        """A ball that meets only the fronts of things, so it can leave one that it is in."""
        return self._first(Tip(self.rig.to_world(start), self.rig.to_world(end), radius * self._unit), counts)

    def touch_of(self, hit: Hit) -> Touch:
        point, normal = self.rig.to_local(hit.point), self._back.direction(hit.normal)
        return Touch(hit.entity, hit.distance / self._unit, point, normal)

    def _first(self, probe: Probe, counts: Counts | None) -> Touch | None:
        counts = counts or self.is_solid
        return next((self.touch_of(hit) for hit in self._backends.cast(probe) if counts(hit.entity)), None)


def is_carried(entity: Entity, origin: Entity) -> bool:
    """Whether it goes wherever the user does. A held handle does not, and nor does what they ride in."""
    return any(
        part is origin
        or ((Tether in part or (Held in part and Guided not in part)) and part not in supports_of(origin))
        for part in supports_of(entity)
    )
