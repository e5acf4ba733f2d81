"""Picks the handles of gizmos, for pointers alone."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping

import numpy as np

from raygrip.ecs import Entity, World
from raygrip.picking import Hit, Pointer, Probe, Ray, RayMap, Sphere
from raygrip.scene import Vec3
from raygrip.scene.user_space import UserSpace
from raygrip.xr import Input, Origin, Pose
from raygrip.xr.skeleton import THUMB_TIP

from ..pointing.hand_pointer import HandPointer
from .gesture import GizmoGesture
from .rig import GizmoRig

BESIDE = 0.09
"""A ray that passes this near to a handle is on it. Like the next two, it is in the gizmo's radii."""
NEARER_WINS = 0.03
"""A handle that is a radius nearer than another wins, though the ray misses it by this much more."""
EXTENT = 1.1
AT_HAND = 0.035
"""The reach of a hand, in metres. It is less than for a grab, which leaves room to take the thing itself."""
HAND_LENGTH = 0.25


class GizmoBackend:
    """A gizmo is no part of the scene, so raycasts, sensors, teleports and pokes pass through it."""

    order = 1  # that of the panels on top, with which it is drawn
    probes = (Ray, Sphere)

    def __init__(
        self, world: World, rigs: Mapping[Entity, GizmoRig | None], gestures: Mapping[Entity, GizmoGesture]
    ) -> None:
        self._world, self._rigs, self._gestures = world, rigs, gestures
        self._user, self._sources = world.resource(UserSpace), world.query(HandPointer, Pointer)

    def cast(self, probe: Probe) -> Iterable[Hit]:
        for gesture in self._gestures.values():
            if (pointer := gesture.pointer.get(Pointer)) and pointer.probe is probe:
                # It stays on its handle wherever it strays, and so hovers and presses nothing else.
                rig = self._rigs.get(gesture.target)
                hit = (
                    hit_by_ray(rig, probe, math.inf) if rig and rig.shown and isinstance(probe, Ray) else None
                )
                distance = hit.distance if hit else 0.0
                return [_hit(gesture.handle.entity, probe, distance, probe.at(distance))]
        size = self._user.size
        rigs = [
            rig
            for entity, rig in self._rigs.items()
            if rig and rig.shown and entity not in self._gestures and _may_meet(probe, rig, size)
        ]
        if not rigs:
            return ()
        is_pointers = any(probe is each for each in self._world.resource(RayMap).values())
        hand = next(
            (source for source, own in self._sources if source.reacher.weighing or own.probe is probe), None
        )
        if hand and (hits := self._at_hand(hand, rigs, probe)):
            if not isinstance(probe, Ray):
                return hits
            if not is_pointers:  # what is behind the handle that a hand is at is of no use to it
                return [_hit(hits[0].entity, probe, 0.0, probe.origin)]
        if isinstance(probe, Ray):
            return [hit for rig in rigs if (is_pointers or hand) and (hit := hit_by_ray(rig, probe))]
        return self._near([probe.at(0)], rigs, probe) if is_pointers else ()

    def _at_hand(self, source: HandPointer, rigs: list[GizmoRig], probe: Probe) -> list[Hit]:
        """A bare hand takes what is between its thumb and finger before what is in its palm."""
        if source.side is None or not source.reading.grip.valid:
            return []
        joints, pinch = self._world.resource(Input).hand(source.side).joints, None
        if source.kind == "bare" and source.reading.tip and joints is not None:
            pinch = source.reading.tip.lerp(joints[THUMB_TIP, :3].tolist(), 0.5)
        return self._near(self._in_world(pinch, source.reading.grip.position), rigs, probe)

    def _in_world(self, *places: Vec3 | None) -> list[Vec3]:
        return [self._world.resource(Origin).to_world(Pose(place))[0] for place in places if place]

    def _near(self, spots: list[Vec3], rigs: list[GizmoRig], probe: Probe) -> list[Hit]:
        reach = min(AT_HAND * self._user.size, probe.reach)
        for spot in spots:
            if hits := [hit for rig in rigs if (hit := hit_near(rig, spot, reach))]:
                return hits
        return []


def hit_by_ray(rig: GizmoRig, ray: Ray, beside: float = BESIDE) -> Hit | None:
    spots, owners = rig.spots()
    offsets = spots[:, :3] - (ray.origin - rig.centre) / rig.radius
    depths = offsets @ ray.direction
    gaps = np.maximum(np.linalg.norm(offsets - np.outer(depths, ray.direction), axis=1) - spots[:, 3], 0)
    depths -= spots[:, 3]
    met = (gaps < beside) & (depths > 0) & (depths * rig.radius <= ray.length)
    if not met[best := int(np.where(met, gaps + NEARER_WINS * depths, np.inf).argmin())]:
        return None
    distance = depths.item(best) * rig.radius
    return _hit(owners[best].entity, ray, distance, ray.at(distance))


def hit_near(rig: GizmoRig, point: Vec3, reach: float) -> Hit | None:
    if point.distance(rig.centre) > EXTENT * rig.radius + reach:
        return None
    spots, owners = rig.spots()
    gaps = np.linalg.norm(spots[:, :3] - (point - rig.centre) / rig.radius, axis=1) - spots[:, 3]
    gap = max(gaps.item(best := int(gaps.argmin())), 0.0) * rig.radius
    spot = rig.centre + Vec3(*spots[best, :3].tolist()) * rig.radius
    return _hit(owners[best].entity, Sphere(point, reach), gap, spot) if gap <= reach else None


def _hit(entity: Entity, probe: Probe, distance: float, point: Vec3) -> Hit:
    normal = -probe.direction if isinstance(probe, Ray) else probe.at(0) - point
    return Hit(entity, distance, point, normal if normal.length else (0, 1, 0))


def _may_meet(probe: Probe, rig: GizmoRig, size: float) -> bool:
    offset = rig.centre - probe.at(0)
    if isinstance(probe, Ray) and offset.dot(probe.direction) > 0:
        offset = offset.cross(probe.direction)
    return offset.length < (EXTENT + BESIDE) * rig.radius + HAND_LENGTH * size
