"""Grabbing: a squeeze on a grabbable takes it, and the end of that press drops it."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass
from typing import Annotated

from raygrip.ecs import Component, Entity, EntityEvent, On, Remove, Time, With, World
from raygrip.feel import Feel
from raygrip.picking import Cancel, Compound, Hit, Pickable, Pointer, PointerButton, Press, Ray, Release
from raygrip.picking.components import is_disabled
from raygrip.scene import GlobalTransform, Mesh, Quat, Transform, Vec3

NEAREST_PULL = 0.15
"""A thing held by ray cannot be pulled closer than this."""


@dataclass(frozen=True, slots=True)
class Grabbable(Component):
    """Lets a squeeze take the entity, near or by ray, by any of its parts."""

    requires = (Transform, Compound)


@dataclass(frozen=True)
class Grab(EntityEvent, bubbles=True):
    """The entity was taken. Exactly one `Drop` follows."""

    pointer: Entity


@dataclass(frozen=True)
class Use(EntityEvent, bubbles=True):
    """The hand that holds the entity pulled its trigger."""

    pointer: Entity


@dataclass(frozen=True)
class Drop(EntityEvent, bubbles=True):
    """The entity was let go. A cancel, or passing it to the other hand, gives no velocity."""

    pointer: Entity
    cancelled: bool
    velocity: Vec3 = Vec3()
    """Of its centre, in metres a second."""
    angular_velocity: Vec3 = Vec3()
    """The axis, times radians a second."""


@dataclass(frozen=True, slots=True)
class Held:
    """Present on a grabbable while it is held."""

    pointer: Entity


class Holding:
    """The component of a pointer that holds something, with that thing's pose in the pointer's frame."""

    def __init__(self, pointer: Entity, entity: Entity, hit: Hit) -> None:
        self.entity = entity
        self.part = hit.entity
        self.near = not isinstance(pointer[Pointer].probe, Ray)
        self.distance = hit.distance
        self._pointer = pointer
        position, rotation = self._frame()
        frame = entity[GlobalTransform]
        self._offset = rotation.inverse() * (frame.position - position)
        self._turn = rotation.inverse() * frame.rotation
        self._trail: deque[tuple[float, Vec3, Quat]] = deque()

    def includes(self, entity: Entity) -> bool:
        return self.entity in entity.lineage()

    def push(self, amount: float) -> None:
        """Move it along the ray, to e ** amount times its distance."""
        probe = self._pointer[Pointer].probe
        if amount and isinstance(probe, Ray):
            wanted = max(self.distance, 0.01) * math.exp(max(-5.0, min(5.0, amount)))
            distance = max(min(wanted, probe.length * 0.95), min(self.distance, NEAREST_PULL))
            self._offset += (0, 0, self.distance - distance)
            self.distance = distance

    def carry(self) -> None:
        position, rotation = self._frame()
        self.entity[Transform].set_world_pose(position + rotation * self._offset, rotation * self._turn)
        world, frame, mesh = self.entity.world, self.entity[GlobalTransform], self.entity.get(Mesh)
        now = world.resource(Time).real_elapsed
        if self._trail and self._trail[-1][0] == now:
            self._trail.pop()
        self._trail.append(
            (now, frame.to_world(mesh.bounds.mean(axis=0) if mesh else (0, 0, 0)), frame.rotation)
        )
        while len(self._trail) > 2 and now - self._trail[1][0] >= world.resource(Feel).throw_window:
            self._trail.popleft()

    def forget_motion(self) -> None:
        self._trail.clear()

    def velocities(self) -> tuple[Vec3, Vec3]:
        if len(self._trail) < 2:
            return Vec3(), Vec3()
        (start, was_at, was_turned), (end, is_at, is_turned) = self._trail[0], self._trail[-1]
        return (is_at - was_at) / (end - start), (is_turned * was_turned.inverse()).to_rotation_vector() / (
            end - start
        )

    def _frame(self) -> tuple[Vec3, Quat]:
        """The pointer's pose. One that has no Transform gives no roll."""
        if frame := self._pointer.get(GlobalTransform):
            return frame.position, frame.rotation
        probe = self._pointer[Pointer].probe
        assert probe is not None
        return probe.at(0), Quat.looking(probe.direction) if isinstance(probe, Ray) else Quat()


def grabbable_of(entity: Entity) -> Entity | None:
    """What a squeeze on the entity would take."""
    if is_disabled(entity) or not (entity.get(Pickable) or Pickable()).hoverable:
        return None
    return next((ancestor for ancestor in entity.lineage() if Grabbable in ancestor), None)


def take(on: Annotated[On[Press], With[Grabbable, Transform]]) -> None:
    entity, pointer = on.entity, on.event.pointer
    if on.event.button is not PointerButton.SQUEEZE or Holding in pointer or not _is_on(pointer):
        return
    if held := entity.get(Held):
        _drop(held.pointer, entity, cancelled=False)
        if not entity.alive:
            return
    pointer[Pointer].cancel(PointerButton.SELECT)  # a hand does one thing at a time
    pointer.insert(Holding(pointer, entity, on.event.hit))
    entity.insert(Held(pointer))
    on.world.trigger(Grab(pointer), entity)


def let_go(on: On[Release]) -> None:
    holding = on.event.pointer.get(Holding)
    if holding and on.event.button is PointerButton.SQUEEZE and on.entity is holding.part:
        if _can_carry(on.event.pointer, holding):
            holding.carry()
        _drop(on.event.pointer, holding.entity, False, *holding.velocities())


def lose(on: On[Cancel]) -> None:
    holding = on.event.pointer.get(Holding)
    if holding and on.event.button is PointerButton.SQUEEZE and on.entity is holding.part:
        _drop(on.event.pointer, holding.entity, cancelled=True)


def drop_with_grabbable(on: Annotated[On[Remove[Grabbable]], With[Held]]) -> None:
    """Also on a despawn, while the entity is still there to be told."""
    _drop(on.entity[Held].pointer, on.entity, cancelled=True)


def carry(world: World) -> None:
    for entity, held in world.query(Entity, Held):
        holding = held.pointer.get(Holding)
        if holding and _can_carry(held.pointer, holding):
            holding.carry()
        else:
            _drop(held.pointer, entity, cancelled=True)


def _is_on(pointer: Entity) -> bool:
    return Pointer in pointer and pointer[Pointer].probe is not None


def _can_carry(pointer: Entity, holding: Holding) -> bool:
    return _is_on(pointer) and holding.part.alive and Transform in holding.entity


def _drop(pointer: Entity, entity: Entity, cancelled: bool, *velocities: Vec3) -> None:
    if pointer.alive:
        pointer.remove(Holding)
    entity.remove(Held)
    entity.world.trigger(Drop(pointer, cancelled, *velocities), entity)
