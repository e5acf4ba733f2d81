"""How a free thing follows one hand or two."""

from __future__ import annotations

import math
from dataclasses import dataclass

from raygrip.ecs import Entity, Time
from raygrip.scene import GlobalTransform, Quat, Transform, Vec3
from raygrip.scene.space import move_to, space_of
from raygrip.scene.vectors import HALF_TURN_X
from raygrip.xr import Origin

from .hold import Grip
from .throwing import Trail

TO_PALM = 0.12
"""How long a thing with a fixed grip takes to come into the hand."""
LINGER = 0.25
"""After one of two hands has let go, it waits so long for the other to do the same."""
SHORTEST_SPAN = 0.01
"""Two hands closer than this give no direction to turn by, and no length to scale by."""


@dataclass(frozen=True, slots=True)
class FirstSize:
    """The size that a thing's scale limits are multiples of."""

    size: float


class Carrying:
    def __init__(
        self, entity: Entity, takes_two: bool, limits: tuple[float, float] | None, grip: Transform | None
    ) -> None:
        self.takes_two = takes_two
        if grip is not None and space_of(entity.parent).size < 0:  # the grip is mirrored with the thing
            grip = Transform(grip.position * (-1, 1, 1), HALF_TURN_X * grip.rotation * HALF_TURN_X.inverse())
        self._entity, self._limits, self._fixed_grip = entity, limits, grip
        self._trail = Trail(entity)
        self._hands = 0
        if limits:
            entity.insert(FirstSize(_size_of(entity)), overwrite=False)

    def regrip(self, grips: list[Grip]) -> None:
        self._since = self._entity.world.resource(Time).real_elapsed + LINGER * (len(grips) < self._hands)
        self._hands = len(grips)
        for grip in grips:
            grip.in_palm = False
        self._measure(grips)

    def follow(self, grips: list[Grip]) -> None:
        for grip in grips:
            grip.slide_along_ray()
        arrived = True
        if len(grips) > 1:
            self._follow_two(grips)
        elif self._fixed_grip is not None and self._entity.world.resource(Time).real_elapsed >= self._since:
            arrived = self._follow_palm(grips[0], self._fixed_grip)
        else:
            point, rotation = grips[0].frame()
            self._offset *= self._grow(grips[0])
            self._move_to(point + rotation * self._offset, rotation * self._turn)
        # Under a parent with no scale it cannot follow, and its jump back to the hand is no throw.
        if arrived and all(grip.steady for grip in grips) and all(self._entity[GlobalTransform].scale):
            self._trail.note()
        else:
            self._trail.clear()

    def finish(self, pointer: Entity, cancelled: bool) -> None:
        pass

    def velocities(self) -> tuple[Vec3, Vec3]:
        return self._trail.velocities()

    def _move_to(self, position: Vec3, rotation: Quat) -> None:
        move_to(self._entity, position, rotation)

    def _measure(self, grips: list[Grip]) -> None:
        """Note the thing's pose in the first grip's frame. With two, the hands' poses are kept in its own."""
        frame, frames = self._entity[GlobalTransform], [grip.frame() for grip in grips]
        back, turn = frames[0][1].inverse(), self._entity[GlobalTransform].rotation
        self._offset, self._turn = back * (frame.position - frames[0][0]), back * turn
        if len(frames) > 1:
            (first, _), (second, _), back = *frames, turn.inverse()
            self._span = back * (second - first)
            self._middle = back * (first.lerp(second, 0.5) - frame.position)
            self._turns = [rotation.inverse() * turn for _, rotation in frames]
            self._factor = 1.0

    def _follow_two(self, grips: list[Grip]) -> None:
        (first, one), (second, other) = (grip.frame() for grip in grips)
        shortest = SHORTEST_SPAN * grips[0].unit
        span, was_apart = second - first, self._span.length >= shortest
        # The wrists give the roll about the line between the hands, and that line gives the rest.
        rotation = (one * self._turns[0]).slerp(other * self._turns[1], 0.5)
        if was_apart and span.length >= shortest:
            rotation = Quat.between(rotation * self._span, span) * rotation
        else:
            rotation = self._entity[GlobalTransform].rotation
        if was_apart:
            self._factor *= self._resize(span.length / self._span.length / self._factor)
        position = first.lerp(second, 0.5) - rotation * self._middle * self._factor
        self._move_to(position, rotation)
        if not was_apart:
            self._measure(grips)

    def _follow_palm(self, grip: Grip, fixed: Transform) -> bool:
        world = self._entity.world
        self._grow(grip)
        point, rotation = grip.frame()
        free_position, free_rotation = point + rotation * self._offset, rotation * self._turn
        if grip.palm is not None:
            point, rotation = world.resource(Origin).to_world(grip.palm)
            grip.in_palm = True
        rotation = rotation * fixed.rotation.inverse()
        position = point - rotation * (fixed.position * self._entity[GlobalTransform].scale)
        elapsed = world.resource(Time).real_elapsed - self._since
        share = min(1.0, elapsed / TO_PALM)
        self._move_to(free_position.lerp(position, share), free_rotation.slerp(rotation, share))
        return share == 1

    def _grow(self, grip: Grip) -> float:
        amount, grip.grown = grip.grown, 0.0
        if not (amount and self._limits):
            return 1.0
        grip.steady = False
        return self._resize(math.exp(max(-5.0, min(5.0, amount))))

    def _resize(self, factor: float) -> float:
        """Scale it by as much of the factor as its limits allow, and return that."""
        size, first = _size_of(self._entity), self._entity.get(FirstSize)
        if not (self._limits and size and first and first.size):
            return 1.0
        low, high = (limit * first.size / size for limit in self._limits)
        factor = max(min(low, 1.0), min(factor, max(high, 1.0)))  # no jump where it is outside them already
        if abs(factor - 1) < 1e-12:
            return 1.0
        self._entity[Transform].scale *= factor
        return factor


def _size_of(entity: Entity) -> float:
    return entity[Transform].scale.length
