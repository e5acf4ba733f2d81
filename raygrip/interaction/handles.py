"""Grabbables that move in one way only, and have a value."""

from __future__ import annotations

import copy
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from raygrip._base import checks
from raygrip.ecs import Component, Entity, EntityEvent
from raygrip.scene import Quat, Transform, Vec3, VecLike
from raygrip.scene.user_space import UserSpace
from raygrip.scene.vectors import as_direction
from raygrip.ui import Feedback

from .grab import Grabbable, Guided
from .hold import Grip

SHORTEST_ARM = 0.005
"""A hand closer than this to a hinge's axis has no leverage."""
DIAL_PUSH_DEG = 150.0
"""Ten notches of the wheel turn a dial this far."""


@dataclass(frozen=True)
class HandleChange(EntityEvent, bubbles=True):
    """The event sent when the user changes a handle's value, or a cancel restores it."""

    pointer: Entity
    value: Any
    """The new value: a number, or `(x, y)` for a joystick."""


@dataclass(frozen=True)
class HandleCommit(EntityEvent, bubbles=True):
    """The event sent when the user lets go of a handle whose value has changed."""

    pointer: Entity
    old: Any
    new: Any


class Guide(Component):
    """What moves a grabbable in a way of its own. An entity can have only one."""

    requires = (Transform, Grabbable)


class Handle(Guide, ABC):
    """The entity's Transform, when this is inserted, is its pose at zero. `axis` is in its own space."""

    _catch: float  # how near to a detent it sticks

    def __init__(
        self,
        axis: VecLike,
        limits: tuple[float | None, float | None],
        value: float | None,
        step: float | None,
        detents: Iterable[float],
        hands: int,
    ) -> None:
        kind = f"A {type(self).__name__.lower()}'s"
        self._axis = as_direction(axis, f"{kind} axis")
        low = self._low = -math.inf if limits[0] is None else checks.number(limits[0], f"{kind} minimum")
        high = self._high = math.inf if limits[1] is None else checks.number(limits[1], f"{kind} maximum")
        if low >= high:
            raise ValueError(f"{kind} minimum must be below its maximum, but they are {low:g} and {high:g}.")
        if not isinstance(detents, Iterable):
            raise TypeError(f"{kind} detents are values, such as (0, 45), not {detents!r}. Or give a step.")
        self._step = None if step is None else checks.positive(step, f"{kind} step")
        self._detents = [checks.number(detent, f"{kind} detent", low, high) for detent in detents]
        self._hands = int(checks.number(checks.count(hands, "hands"), "hands", 1, 2))
        self._entity: Entity | None = None
        self._value = 0.0
        self.value = self._clamped(0.0) if value is None else value
        """The handle's position. Setting it moves the entity, and sends no event."""

    @property
    def value(self) -> float:
        """Setting it moves the entity, and triggers nothing."""
        return self._value

    @value.setter
    def value(self, value: float) -> None:
        value = checks.number(value, f"A {type(self).__name__.lower()}'s value", self._low, self._high)
        change, self._value = value - self._value, value
        self._shift(change)
        if change and self._entity is not None:
            self._entity.mark_changed(type(self))

    def for_entity(self, entity: Entity) -> Self:
        check_only_handle(entity, type(self))
        return self if self._entity is None else copy.copy(self)

    def on_insert(self, entity: Entity) -> None:
        self._entity = entity
        self._shift(self._value)
        entity.insert(Guided(lambda: _Working(self, entity)))

    def on_discard(self, entity: Entity) -> None:
        self._shift(-self._value)
        self._entity = None
        entity.remove(Guided)

    def _shift(self, change: float) -> None:
        if change and self._entity is not None and Transform in self._entity:
            self._move(self._entity[Transform], change)

    def _clamped(self, value: float) -> float:
        return max(self._low, min(value, self._high))

    def _catch_now(self) -> float:
        return self._catch

    def _settled(self, wanted: float) -> float:
        nearest = min(self._detents, key=lambda detent: abs(detent - wanted), default=math.inf)
        if self._detents and abs(nearest - wanted) <= self._catch_now():
            return nearest
        if self._step is not None and wanted < self._high:
            start = self._low if math.isfinite(self._low) else 0.0
            wanted = round(start + round((wanted - start) / self._step) * self._step, 12)
        return self._clamped(wanted)

    def _clicks_between(self, old: float, new: float) -> bool:
        stops = (*self._detents, self._low, self._high)
        return self._step is not None or any(old < stop <= new or new <= stop < old for stop in stops)

    @abstractmethod
    def _move(self, transform: Transform, change: float) -> None: ...

    @abstractmethod
    def _change(
        self, transform: Transform, grip: Grip, was: tuple[Vec3, Quat], now: tuple[Vec3, Quat]
    ) -> float:
        """How far a grip's movement takes it. The poses are in the parent's space."""

    def _take_push(self, grip: Grip) -> float:
        grip.slide_along_ray()
        return 0.0


def check_only_handle(entity: Entity, kind: type) -> None:
    for other in entity.components:
        if isinstance(other, Guide) and type(other) is not kind:
            raise ValueError(f"{entity} has a {type(other).__name__} already. Put this handle on a child.")


def limits_of(handle: Handle) -> tuple[float, float]:
    return handle._low, handle._high


def move_as(handle: Handle, transform: Transform, change: float) -> None:
    """Move any transform as the handle moves its own when its value changes by this much."""
    handle._move(transform, change)


def has_reached(handle: Handle, value: float) -> bool:
    """Whether it is where a hand that aims for the value would leave it, given its steps and detents."""
    return abs(handle.value - handle._settled(value)) <= handle._catch_now()


class Slide(Handle):
    """A handle that the user moves along `axis`, such as a slider or a drawer.

    `value` is the distance from the entity's initial position, in the parent's units. It stays between `min`
    and `max`, moves in multiples of `step`, and snaps to nearby `detents`. A limit of `None` means no limit.
    With `hands=2`, it takes both hands to move.

    ```python
    drawer = app.spawn(rg.Mesh.box(0.3), rg.Slide((0, 0, 1), max=0.25))
    drawer[rg.Slide].value = 0.1
    ```
    """

    _catch = 0.008

    def __init__(
        self,
        axis: VecLike = (1, 0, 0),
        *,
        min: float | None = 0.0,
        max: float | None = 0.3,
        value: float | None = None,
        step: float | None = None,
        detents: Iterable[float] = (),
        hands: int = 1,
    ) -> None:
        super().__init__(axis, (min, max), value, step, detents, hands)

    def _catch_now(self) -> float:
        """It grows with a user who is scaled alone, as their hand's precision does."""
        if self._entity is None:
            return self._catch
        user = self._entity.world.resource(UserSpace)
        return self._catch * user.size / user.unit_at(self._entity)

    def _move(self, transform: Transform, change: float) -> None:
        transform.position += transform.rotation * self._axis * change

    def _change(
        self, transform: Transform, grip: Grip, was: tuple[Vec3, Quat], now: tuple[Vec3, Quat]
    ) -> float:
        return (now[0] - was[0]).dot(transform.rotation * self._axis)


class _Turning(Handle):
    _catch = 4.0

    def __init__(
        self,
        axis: VecLike = (0, 1, 0),
        *,
        min_deg: float | None = None,
        max_deg: float | None = None,
        value: float | None = None,
        step_deg: float | None = None,
        detents_deg: Iterable[float] = (),
        hands: int = 1,
    ) -> None:
        super().__init__(axis, (min_deg, max_deg), value, step_deg, detents_deg, hands)

    def _move(self, transform: Transform, change: float) -> None:
        transform.rotation = transform.rotation * Quat.from_axis_angle(self._axis, change)

    def _change(
        self, transform: Transform, grip: Grip, was: tuple[Vec3, Quat], now: tuple[Vec3, Quat]
    ) -> float:
        axis = transform.rotation * self._axis
        before, after = (axis.cross(point - transform.position) for point, _ in (was, now))
        if min(before.length, after.length) < SHORTEST_ARM * grip.unit_in(grip.hold.entity.parent):
            return 0.0
        return math.degrees(math.atan2(before.cross(after).dot(axis), before.dot(after)))


class Hinge(_Turning):
    """A handle that the user swings about `axis`, such as a lever, a door or a wheel.

    The axis passes through the entity's origin. `value` is the angle from the initial pose, in degrees. The
    options are those of `Slide`, in degrees.

    ```python
    lever = app.spawn(rg.Transform((0, 1, -0.5)), rg.Hinge((1, 0, 0), min_deg=-45, max_deg=45))
    app.spawn(rg.Mesh.sphere(0.03), rg.Transform((0, 0.2, 0)), parent=lever)
    ```
    """


class Dial(_Turning):
    """A knob that the user turns about `axis` by twisting the wrist, or with the stick or mouse wheel.

    `value` is in degrees, and the options are those of `Hinge`.

    ```python
    app.spawn(rg.Mesh.box(0.04), rg.Dial((0, 0, 1), min_deg=0, max_deg=270, step_deg=30))
    ```
    """

    def _change(
        self, transform: Transform, grip: Grip, was: tuple[Vec3, Quat], now: tuple[Vec3, Quat]
    ) -> float:
        if grip.palm is None and not grip.near:  # the mouse has no wrist, so it goes round
            return super()._change(transform, grip, was, now)
        turn = (now[1] * was[1].inverse()).to_rotation_vector()
        return math.degrees(turn.dot(transform.rotation * self._axis))

    def _take_push(self, grip: Grip) -> float:
        amount, grip.pushed = grip.pushed, 0.0
        return -amount * DIAL_PUSH_DEG


class _Working:
    """The motion of a handle while it is held."""

    takes_two = True

    def __init__(self, handle: Handle, entity: Entity) -> None:
        self._handle, self._entity = handle, entity
        self._found_at = self._left_at = self._wanted = handle.value
        self._given = handle.value
        """The last value that no hand chose. It may lie between steps, and stays until a hand moves."""
        self._poses: list[tuple[Vec3, Quat]] = []

    def regrip(self, grips: list[Grip]) -> None:
        self._poses = [grip.frame_in(self._entity.parent) for grip in grips]

    def follow(self, grips: list[Grip]) -> None:
        handle, transform, before = self._handle, self._entity[Transform], self._poses
        pushed = sum(handle._take_push(grip) for grip in grips)
        self.regrip(grips)
        if (len(grips) < handle._hands and not grips[0].alone) or any(grip.jumped for grip in grips):
            return
        if handle.value != self._left_at:  # the app set it
            self._given = self._left_at = self._wanted = handle.value
        # It is not clamped, so a hand that went past a stop must come back to it before the handle follows.
        self._wanted += sum(map(handle._change, [transform] * 2, grips, before, self._poses)) / len(grips)
        if pushed:
            self._wanted = handle._clamped(self._wanted + pushed)
        if abs(self._wanted - self._given) > 1e-9 or handle.value != self._given:
            old, new = handle.value, handle._settled(self._wanted)
            if abs(new - old) > 1e-9:
                for grip in grips if handle._clicks_between(old, new) else ():
                    self._entity.world.trigger(Feedback(grip.pointer, "detent"))
                self._set(new, grips[0].pointer)

    def finish(self, pointer: Entity, cancelled: bool) -> None:
        if self._handle.value == self._found_at:
            return
        if cancelled:
            self._set(self._found_at, pointer)
        else:
            self._entity.world.trigger(
                HandleCommit(pointer, self._found_at, self._handle.value), self._entity
            )

    def velocities(self) -> tuple[Vec3, Vec3]:
        return Vec3(), Vec3()

    def _set(self, value: float, pointer: Entity) -> None:
        self._handle.value = self._left_at = value
        self._entity.world.trigger(HandleChange(pointer, value), self._entity)
