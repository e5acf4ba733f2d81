"""Bodies that can meet each other: those of the world, or those in a cab that is under way."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from raygrip.ecs import Time

from .body import Body
from .contact import SLOWEST, Knock
from .crushing import CrushGuard
from .engine import Engine
from .impacts import Impacts
from .settings import Physics


class Room:
    def __init__(self, bodies_by_id: Mapping[int, Body]) -> None:
        self.engine = Engine()
        self.guard = CrushGuard(self.engine, bodies_by_id)
        self._impacts = Impacts(self.engine, bodies_by_id)
        self._bodies = bodies_by_id

    def step(self, kinematic: Iterable[Body], time: Time, settings: Physics, heard: bool) -> list[Knock]:
        self._impacts.switch(heard)
        own = [body for body in kinematic if body.engine is self.engine]
        for body in own:
            body.steer(time.elapsed)
        self.guard.update([body for body in own if body.carried or body.arrived])
        self.engine.step(time.delta, settings)
        return list(self._impacts.take())

    def knocks_of(self, held: Body) -> Iterator[Knock]:
        """Those on bodies that do not give way, which the engine has no interest in."""
        for meeting in held.sink():
            other, point, normal = self._bodies.get(meeting.owner), meeting.point, meeting.normal
            if meeting.is_dynamic or (other and held.entity.id in other.sinking.entrances):
                continue  # the engine tells of it, or the body in the other hand has
            velocity = held.path.velocity_at(point)
            if other and other.kind == "kinematic":
                velocity -= other.path.velocity_at(point)
            if (speed := -velocity.dot(normal)) > SLOWEST:
                yield self.engine.knock(held.entity, other.entity if other else None, point, normal, speed)
