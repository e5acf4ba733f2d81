"""Notices when the user rides in something that has loose bodies in it."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from raygrip.ecs import Entity
from raygrip.scene import Quat, Transform, Vec3

from .parts import is_dynamic
from .poses import BodyPose, pose_of

STOPPED = 0.25
"""After so many seconds without a move, a cab is a part of the world again."""


class Sighting(NamedTuple):
    local: tuple[Vec3, Quat]
    pose: BodyPose
    moved_at: float | None


class Ride(NamedTuple):
    cab: Entity
    start: BodyPose
    """Where the cab was when it set off."""


class CabWatch:
    """The cab is the innermost of the origin and its ancestors that moves with a dynamic body below it."""

    def __init__(self, bodies: Collection[Entity]) -> None:
        self._bodies = bodies
        self._seen: dict[Entity, Sighting] = {}
        self._laden: set[Entity] | None = None

    def recount(self) -> None:
        """Bodies have come, gone, or changed their kind or parent."""
        self._laden = None

    def look(self, origin: Entity, now: float) -> Ride | None:
        """The cab, and where it was at the last look."""
        before, self._seen, ride = self._seen, {}, None
        for entity in origin.lineage():
            if (transform := entity.get(Transform)) is None:
                continue
            local, pose = (transform.position, transform.rotation), pose_of(entity)
            was = before.get(entity) or Sighting(local, pose, None)
            moved_at = was.moved_at if local == was.local else now
            self._seen[entity] = Sighting(local, pose, moved_at)
            if ride is None and moved_at is not None and now - moved_at < STOPPED and self._is_cab(entity):
                ride = Ride(entity, was.pose)
        return ride

    def _is_cab(self, entity: Entity) -> bool:
        if self._laden is None:
            self._laden = {above for body in self._bodies if is_dynamic(body) for above in body.lineage()}
        return entity in self._laden and not any(map(is_dynamic, entity.lineage()))
