"""Grabbing: a squeeze on a grabbable takes it, and the end of that press drops it."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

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
    """Present on a grabbable while it is held. Removing it cancels the grab."""

    pointer: Entity
    _holding: Holding = field(repr=False, compare=False)


class Holding:
    """The component of a pointer that holds something, with that thing's pose in the pointer's frame."""

    def __init__(self, pointer: Entity, entity: Entity, hit: Hit) -> None:
        self.entity = entity
        self.part = hit.entity
        self.near = not isinstance(pointer[Pointer].probe, Ray)
        self.distance = hit.distance
        self.ended = False
        self._pointer = pointer
        self._center = _center_of(entity)
        position, rotation = self._frame()
        frame = entity[GlobalTransform]
        self._offset = rotation.inverse() * (frame.position - position)
        self._turn = rotation.inverse() * frame.rotation
        self._trail: deque[tuple[float, Vec3, Quat]] = deque()

    @property
    def can_carry(self) -> bool:
        return _is_on(self._pointer) and self.part.alive and Transform in self.entity

    def drop(self, cancelled: bool, *velocities: Vec3) -> None:
        if self.ended:  # removing Held, below, comes back here
            return
        self.ended = True
        if self._pointer.alive:
            self._pointer.remove(Holding)
        self.entity.remove(Held)
        self.entity.world.trigger(Drop(self._pointer, cancelled, *velocities), self.entity)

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
        world, frame = self.entity.world, self.entity[GlobalTransform]
        now = world.resource(Time).real_elapsed
        if self._trail and self._trail[-1][0] == now:
            self._trail.pop()
        self._trail.append((now, frame.to_world(self._center), frame.rotation))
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
        held._holding.drop(cancelled=False)
        if not (Grabbable in entity and Transform in entity):  # an observer of that drop changed it
            return
    pointer[Pointer].cancel(PointerButton.SELECT)  # a hand does one thing at a time
    holding = Holding(pointer, entity, on.event.hit)
    pointer.insert(holding)
    entity.insert(Held(pointer, holding))
    on.world.trigger(Grab(pointer), entity)


def let_go(on: On[Release]) -> None:
    holding = on.event.pointer.get(Holding)
    if holding and on.event.button is PointerButton.SQUEEZE and on.entity is holding.part:
        if holding.can_carry:
            holding.carry()
        holding.drop(False, *holding.velocities())


def lose(on: On[Cancel]) -> None:
    holding = on.event.pointer.get(Holding)
    if holding and on.event.button is PointerButton.SQUEEZE and on.entity is holding.part:
        holding.drop(cancelled=True)


def drop_with_grabbable(on: Annotated[On[Remove[Grabbable, Held]], With[Held]]) -> None:
    """Also on a despawn, while the entity is still there to be told."""
    on.entity[Held]._holding.drop(cancelled=True)


def carry(world: World) -> None:
    holdings = [held._holding for held in world.query(Held)]
    # Ancestors first, or one would pull a part that is held too out of the other hand.
    for holding in sorted(holdings, key=lambda holding: len(list(holding.entity.lineage()))):
        if holding.can_carry and not holding.ended:
            holding.carry()
        else:
            holding.drop(cancelled=True)


def _is_on(pointer: Entity) -> bool:
    return Pointer in pointer and pointer[Pointer].probe is not None


def _center_of(entity: Entity) -> Vec3:
    """The middle of its meshes and its parts', in its own space. A model's origin can be far from that."""
    boxes = [
        (part[GlobalTransform].matrix[:3], part[Mesh].bounds)
        for part in (entity, *entity.descendants())
        if Mesh in part and GlobalTransform in part
    ]
    if not boxes:
        return Vec3()
    matrices, bounds = (np.array(column) for column in zip(*boxes, strict=True))
    ends = matrices[:, None, :, :3] * bounds[:, :, None, :]  # what each end of each axis adds
    low, high = (matrices[:, :, 3] + side.sum(axis=2) for side in (ends.min(axis=1), ends.max(axis=1)))
    return entity[GlobalTransform].to_local((low.min(axis=0) + high.max(axis=0)) / 2)
