"""Where a teleport would land."""

from __future__ import annotations

import math
from dataclasses import dataclass

from raygrip.ecs import Entity, World
from raygrip.ecs.mistakes import explain
from raygrip.feel import Feel
from raygrip.picking import Backends, Hit, Modality, Pickable, Ray
from raygrip.picking.components import is_disabled
from raygrip.scene import GlobalTransform, Vec3
from raygrip.xr import Origin

from .grab import Held

STEEPEST_DEG = 35.0
ARC_SEGMENTS = 24
ARC_DROP = 4.0
"""The arc ends this far below the hand."""


@dataclass(frozen=True, slots=True)
class Teleportable:
    """Marks a surface, with its descendants, that the user can teleport onto where it is no steeper than 35°.

    With `snap`, the user lands on the entity's origin, wherever it was hit.
    """

    snap: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.snap, bool):
            raise TypeError(
                f"snap must be True, to land on the entity's origin, or False, not {self.snap!r}."
            )


def landing_of(hit: Hit) -> Vec3 | None:
    marked = next((entity for entity in hit.entity.lineage() if Teleportable in entity), None)
    if marked is None or is_disabled(hit.entity) or not marked.world.resource(Modality).allows(hit.entity):
        return None
    if marked[Teleportable].snap and GlobalTransform in marked:
        return marked[GlobalTransform].position
    return hit.point if hit.normal.angle_deg((0, 1, 0)) <= STEEPEST_DEG else None


def throw_arc(world: World, start: Vec3, direction: Vec3) -> tuple[list[Vec3], Hit | None]:
    """The path of a throw that would go the teleport's range at 45°, up to the first thing that blocks it."""
    carried = [world.resource(Origin).entity, *(entity for entity, _ in world.query(Entity, Held))]
    velocity = direction * math.sqrt(world.resource(Feel).teleport_range)  # in a time that makes gravity 1
    flight = velocity.y + math.sqrt(velocity.y**2 + 2 * ARC_DROP)
    points = [start]
    for index in range(1, ARC_SEGMENTS + 1):
        time = flight * index / ARC_SEGMENTS
        point = start + velocity * time - (0, time * time / 2, 0)
        step = point - points[-1]
        for hit in world.resource(Backends).cast(Ray(points[-1], step, step.length)) if step.length else ():
            blocks = (hit.entity.get(Pickable) or Pickable()).blocks
            if blocks and not any(entity in carried for entity in hit.entity.lineage()):
                return [*points, hit.point], hit
        points.append(point)
    return points, None


def arch(start: Vec3, end: Vec3) -> list[Vec3]:
    """An arc to a point that a straight ray chose."""
    height = 0.6 * start.distance(end)
    shares = (index / ARC_SEGMENTS for index in range(ARC_SEGMENTS + 1))
    return [start.lerp(end, share) + Vec3(0, height * share * (1 - share), 0) for share in shares]


explain(Teleportable, exact=True)
