"""Grabbing: a squeeze on a grabbable takes it, and the end of that press drops it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated

from raygrip._base import checks
from raygrip.ecs import Component, Entity, EntityEvent, Event, On, Remove, With, World
from raygrip.ecs.mistakes import explain
from raygrip.picking import Cancel, Compound, Pickable, Pointer, PointerButton, Press, Release
from raygrip.picking.components import is_disabled
from raygrip.scene import Transform, Vec3
from raygrip.ui import Feedback

from .carrying import Carrying
from .hold import Grip, Hold, Motion, is_on


@dataclass(frozen=True, slots=True, kw_only=True)
class Grabbable(Component):
    """A component that lets the user pick up the entity, directly or by ray.

    The entity can be grabbed by its own mesh or by that of any descendant.

    ```python
    ball = app.spawn(rg.Mesh.sphere(0.1), rg.Transform((0, 1.3, -1)), rg.Grabbable())
    ball.observe(lambda on: print(on.event.velocity), rg.Drop)
    ```
    """

    two_handed: bool = False
    """Whether a second hand joins the first. Otherwise the second hand takes the entity over."""
    scale_limits: tuple[float, float] | None = None
    """Lets two hands resize the entity, between these multiples of its size at the first grab."""
    grip: Transform | None = None
    """The local pose at which the entity is held. The pose's -Z points where the hand does."""

    requires = (Transform, Compound)

    def __post_init__(self) -> None:
        if self.grip is not None and not isinstance(self.grip, Transform):
            raise TypeError(f"A grip must be a Transform, such as Transform((0, 0, 0.1)), not {self.grip!r}.")
        if (limits := self.scale_limits) is not None:
            if not isinstance(limits, Sequence) or len(limits) != 2:
                raise TypeError(
                    f"scale_limits must be (smallest, largest), such as (0.5, 3), not {limits!r}."
                )
            checks.number(limits[1], "The largest scale", checks.positive(limits[0], "The smallest scale"))


@dataclass(frozen=True)
class Grab(EntityEvent, bubbles=True):
    """The event sent when the entity is picked up.

    Exactly one `Drop` follows, however many hands join and leave.
    """

    pointer: Entity


@dataclass(frozen=True)
class Use(EntityEvent, bubbles=True):
    """The event sent when a hand that holds the entity pulls its trigger."""

    pointer: Entity


@dataclass(frozen=True)
class Drop(EntityEvent, bubbles=True):
    """The event sent when the entity is let go.

    The velocities are zero after a cancel, or when the other hand takes over.
    """

    pointer: Entity
    cancelled: bool
    """Whether the grab was interrupted, for example by a loss of tracking."""
    velocity: Vec3 = Vec3()
    """The velocity of the entity's centre, in metres per second."""
    angular_velocity: Vec3 = Vec3()
    """The axis of rotation, multiplied by the speed in radians per second."""


@dataclass(frozen=True)
class LeftHands(Event):
    """Follows a `Drop` that was no hand-over, unless an observer of that despawned the thing."""

    thing: Entity
    cancelled: bool
    ray_origin: Vec3 | None
    """That of the ray by which it was held, if it was."""


@dataclass(frozen=True, slots=True)
class Guided:
    """A marker on grabbable entities that are not carried freely: handles, joysticks and `Pulled` ones.

    raygrip inserts it. A plugin can test for it with `Guided in entity`.
    """

    _motion: Callable[[], Motion]


class Held:
    """A component that a grabbable entity has while it is held. Remove it to cancel the grab."""

    __slots__ = ("_hold",)

    def __init__(self, hold: Hold) -> None:
        self._hold = hold

    @property
    def pointer(self) -> Entity:
        """The pointer that has held the entity longest."""
        return self._hold.grips[0].pointer

    @property
    def pointers(self) -> tuple[Entity, ...]:
        """All pointers that hold the entity, in the order in which they grabbed it."""
        return tuple(grip.pointer for grip in self._hold.grips)

    def __repr__(self) -> str:
        return f"Held{self.pointers}"


def carrying_grip(held: Held) -> Grip | None:
    """The grip that a thing goes along with, if it is carried freely by one alone."""
    hold = held._hold
    return hold.grips[0] if isinstance(hold.motion, Carrying) and len(hold.grips) == 1 else None


def grabbable_of(entity: Entity) -> Entity | None:
    """What a squeeze on the entity would take."""
    if is_disabled(entity) or not (entity.get(Pickable) or Pickable()).hoverable:
        return None
    return next((ancestor for ancestor in entity.lineage() if Grabbable in ancestor), None)


def take(on: Annotated[On[Press], With[Grabbable, Transform]]) -> None:
    entity, pointer = on.entity, on.event.pointer
    if on.event.button is not PointerButton.SQUEEZE or Grip in pointer or not is_on(pointer):
        return
    hold = entity[Held]._hold if Held in entity else None
    if hold and not (hold.motion.takes_two and len(hold.grips) == 1 and hold.grips[0].is_on):
        _end(hold, cancelled=False, handed_over=True)
        if not (Grabbable in entity and Transform in entity):  # an observer of that drop changed it
            return
        hold = None
    if hold:
        hold.motion.follow(hold.grips)  # the first hand has moved in this frame too
        if hold.ended:
            return
    pointer[Pointer].cancel(PointerButton.SELECT)  # a hand does one thing at a time
    hold = hold or Hold(entity, _motion_of(entity))
    hold.grips.append(Grip(pointer, hold, on.event.hit))
    pointer.insert(hold.grips[-1])
    hold.motion.regrip(hold.grips)
    on.world.trigger(Feedback(pointer, "grab"))
    if len(hold.grips) == 1:
        entity.insert(Held(hold))
        on.world.trigger(Grab(pointer), entity)
    else:
        _mark_held(entity)


def let_go(on: On[Release]) -> None:
    if grip := _grip_of(on.entity, on.event):
        if _can_follow(grip.hold):
            grip.hold.motion.follow(grip.hold.grips)
        _loosen(grip, cancelled=False)


def lose(on: On[Cancel]) -> None:
    if grip := _grip_of(on.entity, on.event):
        _loosen(grip, cancelled=True)


def drop_with_grabbable(on: Annotated[On[Remove[Grabbable, Held, Guided]], With[Held]]) -> None:
    """Also on a despawn, while the entity is still there to be told."""
    _end(on.entity[Held]._hold, cancelled=True)


class Carrier:
    """Makes held things follow their hands."""

    def __init__(self, world: World) -> None:
        self.held = world.query(Held)

    def carry(self) -> None:
        holds = [held._hold for held in self.held]
        # Ancestors first, or one would pull a part that is held too out of the other hand.
        for hold in sorted(holds, key=lambda hold: len(list(hold.entity.lineage()))):
            for grip in [grip for grip in hold.grips if not (grip.is_on and Transform in hold.entity)]:
                _loosen(grip, cancelled=True)
            if _can_follow(hold):
                hold.motion.follow(hold.grips)


def _motion_of(entity: Entity) -> Motion:
    if guided := entity.get(Guided):
        return guided._motion()
    how = entity[Grabbable]
    return Carrying(entity, how.two_handed or how.scale_limits is not None, how.scale_limits, how.grip)


def _grip_of(entity: Entity, event: Release | Cancel) -> Grip | None:
    grip = event.pointer.get(Grip)
    return grip if grip and event.button is PointerButton.SQUEEZE and entity is grip.part else None


def _mark_held(entity: Entity) -> None:
    if Held in entity:  # an observer may have ended the grab
        entity.mark_changed(Held)


def _can_follow(hold: Hold) -> bool:
    return not hold.ended and Transform in hold.entity and all(grip.is_on for grip in hold.grips)


def _loosen(grip: Grip, cancelled: bool) -> None:
    hold = grip.hold
    if hold.ended or len(hold.grips) == 1:
        _end(hold, cancelled)
        return
    hold.grips.remove(grip)
    _mark_held(hold.entity)
    if grip.pointer.alive:
        grip.pointer.remove(Grip)
    if _can_follow(hold):
        hold.motion.regrip(hold.grips)
    else:
        _end(hold, cancelled=True)


def _end(hold: Hold, cancelled: bool, handed_over: bool = False) -> None:
    if hold.ended:  # removing Held, below, comes back here
        return
    hold.ended = True
    entity, pointer, ray_origin = hold.entity, hold.grips[0].pointer, hold.ray_origin()
    velocities = () if cancelled or handed_over else hold.motion.velocities()
    for grip in hold.grips:
        if grip.pointer.alive:
            grip.pointer.remove(Grip)
    entity.remove(Held)
    entity.world.trigger(Drop(pointer, cancelled, *velocities), entity)
    if entity.alive:
        hold.motion.finish(pointer, cancelled)
    if entity.alive and not handed_over:
        entity.world.trigger(LeftHands(entity, cancelled, ray_origin))


explain(Grabbable, exact=True)
