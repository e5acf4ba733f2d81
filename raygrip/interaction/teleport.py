"""Where a teleport would land. Points are in tracking space."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

from raygrip.ecs import Entity
from raygrip.ecs.mistakes import explain
from raygrip.feel import Feel
from raygrip.picking import Modality
from raygrip.picking.components import is_disabled
from raygrip.scene import GlobalTransform, Vec3

from .travel.rig import LEVEL, UP, Place, place_on
from .travel.surroundings import Surroundings, Touch

ARC_SEGMENTS = 24
LOW_HAND = 0.8
"""Anyone can hold a hand this high, and so reach as far up as `greatest_climb` says."""
HEAD_RADIUS = 0.08
SHORTEST_HOP = 0.6
"""A pinch at the floor nearer than this comes from a hand that hangs at the user's side."""
LIP_HEIGHT, LIP_DEPTH = 0.5, 0.3
"""A straight ray this far below a ledge chooses the place this far behind its edge."""


@dataclass(frozen=True, slots=True)
class Teleportable:
    """A component that marks an entity and its descendants as ground for teleporting.

    The user can land wherever the slope is at most 35°. The app also needs the `Locomotion` plugin.
    """

    snap: bool = False
    """Whether the user lands on the entity's origin, wherever they aimed at it."""

    def __post_init__(self) -> None:
        if not isinstance(self.snap, bool):
            raise TypeError(
                f"snap must be True, to land on the entity's origin, or False, not {self.snap!r}."
            )


class Verdict(NamedTuple):
    """On a place that was aimed at. It has a `landing`, or else a `refusal`, with {} for the entity."""

    entity: Entity | None = None
    landing: Place | None = None
    refusal: str = ""


def greatest_climb(feel: Feel) -> float:
    """An arc goes no further down than it can go up, so that there is a way back."""
    return feel.teleport_range / 2 + LOW_HAND


def throw_arc(around: Surroundings, start: Vec3, direction: Vec3) -> tuple[list[Vec3], Verdict]:
    """The path of a throw that would go the teleport's range at 45°, up to the first thing that blocks it."""

    def stops(entity: Entity) -> bool:
        return around.blocks(entity) and (entity not in around.around_head or _mark_of(entity) is not None)

    feel, floor = around.rig.world.resource(Feel), around.rig.floor
    velocity = direction * math.sqrt(feel.teleport_range)  # in a time that makes gravity 1
    drop = max(0.0, start.y - floor + greatest_climb(feel))
    flight = velocity.y + math.sqrt(velocity.y**2 + 2 * drop)
    points = [start]
    for index in range(1, ARC_SEGMENTS + 1):
        time = flight * index / ARC_SEGMENTS
        point = start + velocity * time - (0, time * time / 2, 0)
        if touch := around.ray(points[-1], point, stops):
            if touch.point.y - floor > greatest_climb(feel):
                return [*points, touch.point], Verdict(touch.entity, refusal="hits {}, which is too high")
            return [*points, touch.point], judge(around, start, touch)
        points.append(point)
    return points, Verdict()


def judge_click(around: Surroundings, start: Vec3, touch: Touch, *, bare: bool) -> Verdict:
    """For a straight ray, which cannot reach the top of what is higher than its start, but its edge."""
    verdict = judge(around, start, touch)
    if not verdict.landing and (top := _ledge_above(around, touch)) and top.point.y > start.y - LIP_HEIGHT:
        return judge(around, start, top)
    if verdict.landing and bare:
        hop = around.rig.to_local(verdict.landing()) - around.rig.feet
        if hop.length < SHORTEST_HOP:
            return Verdict(touch.entity, refusal="hits {} too near to the user's feet for a pinch")
    return verdict


def judge(around: Surroundings, start: Vec3, touch: Touch) -> Verdict:
    """Whether the user may go to what they have hit from `start`."""
    rig, entity, marked = around.rig, touch.entity, _mark_of(touch.entity)
    spot = marked if marked and marked[Teleportable].snap and GlobalTransform in marked else None
    if not (marked and (spot or touch.is_ground)) or is_disabled(entity):
        return Verdict(entity, refusal="hits {}, which is no place to stand")
    if not rig.world.resource(Modality).allows(entity):
        return Verdict(entity, refusal="hits {}, which is blocked by an open dialog")
    if wall := around.ray(rig.head, start):
        return Verdict(wall.entity, refusal="starts from a hand that is through {}")
    point = spot[GlobalTransform].position if spot else rig.to_world(touch.point)
    if ceiling := _in_the_way(around, rig.to_local(point), spot):
        return Verdict(ceiling.entity, refusal="ends where {} leaves no head room")
    return Verdict(entity, place_on(spot or entity, point))


def arch(start: Vec3, end: Vec3) -> list[Vec3]:
    """An arc to a point that a straight ray chose."""
    height = 0.6 * start.distance(end)
    shares = (index / ARC_SEGMENTS for index in range(ARC_SEGMENTS + 1))
    return [start.lerp(end, share) + Vec3(0, height * share * (1 - share), 0) for share in shares]


def _mark_of(entity: Entity) -> Entity | None:
    return next((part for part in entity.lineage() if Teleportable in part), None)


def _in_the_way(around: Surroundings, feet: Vec3, spot: Entity | None) -> Touch | None:
    """Of the user, if they stood there as tall as they are now."""

    def counts(entity: Entity) -> bool:
        return around.is_solid(entity) and not (spot and spot in entity.lineage())

    height = max(around.rig.head.y - around.rig.floor, 2 * HEAD_RADIUS)
    head = feet + UP * height
    return (
        around.ray(feet + UP * 0.01, head, counts)
        or around.ray(head, feet.lerp(head, 0.2), counts)  # for what has no underside
        or around.ball(head, HEAD_RADIUS, counts)
    )


def _ledge_above(around: Surroundings, side: Touch) -> Touch | None:
    """The ground that is reached by going up this side, over its edge, and down."""
    outwards = side.normal * LEVEL
    if side.is_ground or outwards.length < 0.5:
        return None
    before, behind = (side.point + outwards.normalized() * depth for depth in (0.02, -LIP_DEPTH))
    rise = UP * LIP_HEIGHT
    if around.ray(before, before + rise) or around.ray(before + rise, behind + rise):
        return None
    return around.ray(behind + rise, behind)


explain(Teleportable, exact=True)
