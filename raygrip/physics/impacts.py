"""Finds the contacts of dynamic bodies among the engine's events."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TypeAlias

import rapier3d as rapier

from raygrip.scene import Vec3

from .body import Body
from .contact import SLOWEST, Knock
from .engine import Engine

Colliders: TypeAlias = tuple[rapier.ColliderHandle, rapier.ColliderHandle]
Owners: TypeAlias = frozenset[int]


class Impacts:
    """Two bodies touch from the first force between them until the engine no longer has them near each other.

    That is kept by entity, as a body has many colliders, and new ones whenever it enters the engine anew.
    """

    def __init__(self, engine: Engine, bodies_by_id: Mapping[int, Body]) -> None:
        self._engine, self._bodies = engine, bodies_by_id
        self._events = rapier.ChannelEventCollector()
        self._owners: dict[frozenset[rapier.ColliderHandle], Owners] = {}
        self._near: Counter[Owners] = Counter()
        self._touching: set[Owners] = set()
        self._pressed: set[Colliders] = set()

    def switch(self, on: bool) -> None:
        """Bodies that are near each other as it is switched on count as touching."""
        if on != self._engine.is_heard:
            self._engine.is_heard = on
            self._engine.world.event_handler = self._events if on else None  # type: ignore[assignment]
            for notes in (self._owners, self._near, self._touching, self._pressed):
                notes.clear()

    def take(self) -> Iterator[Knock]:
        """Right after a step, while the bodies still have their speeds from before it."""
        self._note_nearness()
        pressed = self._pressed
        for event in self._events.drain_contact_force_events():
            if (colliders := (event.collider1, event.collider2)) in pressed:
                continue
            owners = self._owners.get(frozenset(colliders))
            if owners is None:
                continue
            pressed.add(colliders)
            if owners not in self._touching:
                self._touching.add(owners)
                if knock := self._measure(event):
                    yield knock

    def _note_nearness(self) -> None:
        parted = set()
        for event in self._events.drain_collision_events():
            first, second = event.collider1, event.collider2
            key = frozenset((first, second))
            if event.started:
                self._owners[key] = frozenset(map(self._engine.owner, key))
                self._near[self._owners[key]] += 1
            elif owners := self._owners.pop(key, None):
                self._near[owners] -= 1
                self._pressed -= {(first, second), (second, first)}
                parted.add(owners)
        for owners in parted:
            if not self._near[owners]:
                del self._near[owners]
                self._touching.discard(owners)

    def _measure(self, event: rapier.ContactForceEvent) -> Knock | None:
        engine, first, second = self._engine, event.collider1, event.collider2
        pair = engine.world.narrow_phase.contact_pair(first, second)
        points = [point for manifold in pair.manifolds for point in manifold.points] if pair else []
        if pair is None or not points:
            return None
        deepest = min(point.dist for point in points)
        spots = [point.local_p1.to_tuple() for point in points if point.dist < deepest + 0.001]
        x, y, z = (sum(axis) / len(spots) for axis in zip(*spots, strict=True))
        point = Vec3(*engine.world.colliders[pair.collider1].position.transform_point((x, y, z)).to_tuple())
        normal = Vec3(*event.max_force_direction.to_tuple())
        one, other = self._bodies.get(engine.owner(second)), self._bodies.get(engine.owner(first))
        speed = sum(
            sign * body.speed_into_step(point, normal) for sign, body in ((-1, one), (1, other)) if body
        )
        if not speed > SLOWEST:
            return None
        return engine.knock(
            one.entity if one else None, other.entity if other else None, point, normal, speed
        )
