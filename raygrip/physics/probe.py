"""Tries a body's shape at places where the body is not."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import rapier3d as rapier

from raygrip.scene import Vec3

from .engine import Engine
from .poses import BodyPose
from .shapes import Solid

NUDGE = Vec3(0, 1e-6, 0)
"""The engine finds nothing with a shape that does not move at all."""
MOST_CROSSINGS = 16


class Meeting(NamedTuple):
    owner: int
    share: float
    """Of the way."""
    point: Vec3
    normal: Vec3
    """Out of what was met."""
    is_dynamic: bool


class Probe(NamedTuple):
    engine: Engine
    solids: Sequence[Solid]
    owner: int

    def sweep(self, pose: BodyPose, way: Vec3, gap: float, counts: Callable[[int], bool]) -> Meeting | None:
        """The first other body that it comes this near to, of those whose id counts."""
        queries, start, only = self.engine.queries(), rapier.Isometry3(*pose), self._only(counts)
        options, way = rapier.ShapeCastOptions(1.0, gap), way if way.length > NUDGE.y else NUDGE
        found = [
            queries.cast_shape(start * solid.place, way, solid.shape, options, only) for solid in self.solids
        ]
        first = min(filter(None, found), key=lambda each: each[1].time_of_impact, default=None)
        if first is None:
            return None
        collider, hit = first
        point, normal = Vec3(*hit.witness1.to_tuple()), Vec3(*hit.normal1.to_tuple())
        world = self.engine.world
        body = world.colliders[collider].parent
        is_dynamic = body is not None and world.rigid_bodies[body].is_dynamic
        return Meeting(self.engine.owner(collider), hit.time_of_impact, point, normal, is_dynamic)

    def is_in(self, pose: BodyPose, other: int, axis: Vec3) -> bool:
        """Whether it overlaps that body, or lies wholly inside its triangles, as seen along the axis."""
        queries, start, only = self.engine.queries(), rapier.Isometry3(*pose), self._only(other.__eq__)
        overlaps: list[rapier.ColliderHandle] = []
        for solid in self.solids:
            queries.intersect_shape(start * solid.place, solid.shape, overlaps.append, only)
            if overlaps:
                return True
        middle = Vec3(*start.transform_point(self.solids[0].middle).to_tuple())
        return all(self._crossings(middle, way, only) % 2 for way in (axis, -axis))

    def _crossings(self, point: Vec3, way: Vec3, only: rapier.QueryFilter) -> int:
        for count in range(MOST_CROSSINGS):
            hit = self.engine.queries().cast_ray(rapier.Ray(point, way), 1e3, False, only)
            if hit is None:
                return count
            point += way * (hit[1] + 1e-4)
        return 0

    def _only(self, counts: Callable[[int], bool]) -> rapier.QueryFilter:
        return rapier.QueryFilter(predicate=lambda _, it: it.user_data != self.owner and counts(it.user_data))
