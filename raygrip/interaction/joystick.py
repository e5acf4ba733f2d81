"""A handle that tilts in two directions."""

from __future__ import annotations

import copy
import math
from collections.abc import Sequence
from typing import Self

from raygrip._base import checks
from raygrip.ecs import Entity
from raygrip.scene import Quat, Transform, Vec3
from raygrip.ui import Feedback

from .grab import Guided
from .handles import Guide, HandleChange, HandleCommit, check_only_handle
from .hold import Grip

Tilt = tuple[float, float]

CENTRE = 0.0, 0.0
SHORTEST_STICK = 0.03
"""One that is taken lower down than this moves as if it were taken here."""
FLATTEST_RAY = 0.5
"""A ray that meets the stick's plane at a smaller sine than this counts as if it were steeper."""


class Joystick(Guide):
    """A handle that stands along its +Y axis, and that the user tilts by up to `max_deg` in any direction.

    It returns to the centre when it is let go, unless `springs` is false.

    ```python
    stick = app.spawn(rg.Transform((0.3, 1, -0.6)), rg.Joystick(max_deg=25))
    app.spawn(rg.Mesh.sphere(0.025), rg.Transform((0, 0.15, 0)), parent=stick)
    x, y = stick[rg.Joystick].value
    ```
    """

    def __init__(
        self, *, max_deg: float = 25.0, springs: bool = True, value: Sequence[float] = CENTRE
    ) -> None:
        self._max_deg = checks.number(max_deg, "A joystick's max_deg", 1, 90)
        self.springs = bool(springs)
        self._entity: Entity | None = None
        self._value: Tilt = CENTRE
        self.value = value

    @property
    def value(self) -> Tilt:
        """The tilt `(x, y)`, towards +X and -Z, within a circle of radius 1. Setting it sends no event."""
        return self._value

    @value.setter
    def value(self, value: Sequence[float]) -> None:
        if isinstance(value, str) or not hasattr(value, "__len__") or len(value) != 2:
            raise TypeError(f"A joystick's value is (x, y), such as (0, 1) for forwards, not {value!r}.")
        x, y = (checks.number(part, "Each part of a joystick's value", -1, 1) for part in value)
        old, self._value = self._value, _within_circle(x, y)
        self._tilt(old, self._value)
        if old != self._value and self._entity is not None:
            self._entity.mark_changed(type(self))

    def for_entity(self, entity: Entity) -> Self:
        check_only_handle(entity, type(self))
        return self if self._entity is None else copy.copy(self)

    def on_insert(self, entity: Entity) -> None:
        self._entity = entity
        self._tilt(CENTRE, self._value)
        entity.insert(Guided(lambda: _Tilting(self, entity)))

    def on_discard(self, entity: Entity) -> None:
        self._tilt(self._value, CENTRE)
        self._entity = None
        entity.remove(Guided)

    def _tilt(self, old: Tilt, new: Tilt) -> None:
        if old != new and self._entity is not None and (transform := self._entity.get(Transform)):
            transform.rotation = transform.rotation * self._turn(old).inverse() * self._turn(new)

    def _turn(self, value: Tilt) -> Quat:
        x, y = value
        if not (size := math.hypot(x, y)):
            return Quat()
        rise = min(1.0, size * math.sin(math.radians(self._max_deg)))  # so that its top stays under the hand
        return Quat.from_axis_angle((-y, 0, -x), math.degrees(math.asin(rise)))


def stroke_to(stick: Joystick, grip: Grip, held: Vec3, value: Tilt) -> Vec3:
    """How far a hand that holds it at this point must move to bring it to a value, in the parent's space."""
    rest, travel = _leverage(stick, grip, held)
    return rest * Vec3(value[0] - stick.value[0], 0, stick.value[1] - value[1]) * travel


class _Tilting:
    """The motion of a joystick while it is held."""

    takes_two = False

    def __init__(self, stick: Joystick, entity: Entity) -> None:
        self._stick, self._entity = stick, entity
        self._found_at = self._left_at = self._wanted = stick.value

    def regrip(self, grips: list[Grip]) -> None:
        self._point = grips[0].frame_in(self._entity.parent)[0]
        self._travel = _leverage(self._stick, grips[0], self._point)[1]

    def follow(self, grips: list[Grip]) -> None:
        stick, grip, before = self._stick, grips[0], self._point
        grip.slide_along_ray()
        self._point, rotation = grip.frame_in(self._entity.parent)
        if stick.value != self._left_at:  # the app set it
            self._left_at = self._wanted = stick.value
        if grip.jumped or self._point.distance(before) < 1e-9:
            return
        back = _leverage(stick, grip, before)[0].inverse()
        step, ray = back * (self._point - before), back * rotation.forward
        if not grip.near:  # along the ray, to the plane in which it was taken
            step -= ray * (
                step.y / (max(ray.y, FLATTEST_RAY) if ray.y > FLATTEST_RAY / 2 else min(ray.y, -FLATTEST_RAY))
            )
        # It is not clamped, so a hand that went past the rim must come back to it before the stick follows.
        self._wanted = self._wanted[0] + step.x / self._travel, self._wanted[1] - step.z / self._travel
        if math.hypot(*stick.value) < 1 - 1e-9 <= math.hypot(*self._wanted):
            self._entity.world.trigger(Feedback(grip.pointer, "detent"))
        self._set(_within_circle(*self._wanted), grip.pointer)

    def finish(self, pointer: Entity, cancelled: bool) -> None:
        if self._stick.springs or cancelled:
            self._set(CENTRE if self._stick.springs else self._found_at, pointer)
        elif self._stick.value != self._found_at:
            self._entity.world.trigger(HandleCommit(pointer, self._found_at, self._stick.value), self._entity)

    def velocities(self) -> tuple[Vec3, Vec3]:
        return Vec3(), Vec3()

    def _set(self, value: Tilt, pointer: Entity) -> None:
        if value != self._stick.value:
            self._stick.value = value
            self._left_at = self._stick.value
            self._entity.world.trigger(HandleChange(pointer, self._left_at), self._entity)


def _leverage(stick: Joystick, grip: Grip, held: Vec3) -> tuple[Quat, float]:
    """Its rotation at the centre, and how far the held point goes from there to the rim."""
    entity = grip.hold.entity
    transform, shortest = entity[Transform], SHORTEST_STICK * grip.unit_in(entity.parent)
    height = max(shortest, (transform.rotation.inverse() * (held - transform.position)).y)
    return transform.rotation * stick._turn(stick.value).inverse(), height * math.sin(
        math.radians(stick._max_deg)
    )


def _within_circle(x: float, y: float) -> Tilt:
    size = max(1.0, math.hypot(x, y))
    return x / size, y / size
