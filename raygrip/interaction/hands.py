"""Turns the hands and the mouse into pointers."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

from raygrip import checks
from raygrip.ecs import Entity, Time, World
from raygrip.feel import Feel
from raygrip.picking import AimHelp, Backends, Pointer, PointerButton, Ray, Sphere
from raygrip.scene import Quat, Transform
from raygrip.xr import ButtonState, Input, Origin, Pose, Side
from raygrip.xr.input import SIDES

from .grab import Holding, Use, grabbable_of

STICK_DEAD_ZONE = 0.15
STICK_SCROLL = 12.0
"""Notches a second, with the stick pushed all the way."""
WHEEL_PUSH = 0.1
"""A notch pushes a held thing by this share of its distance."""


@dataclass(frozen=True, slots=True)
class _Reading:
    """A hand's or the mouse's input, in one form."""

    aim: Pose
    grip: Pose
    select: ButtonState
    squeeze: ButtonState
    scroll: tuple[float, float]
    push: float


class Source:
    """The component of a pointer that a hand or the mouse drives. Held things follow its Transform."""

    def __init__(self, side: Side | None) -> None:
        self.side = side
        self.taken: set[PointerButton] = set()
        self._down: set[PointerButton] = set()
        self._aim_help = AimHelp()
        self._untracked_for = 0.0

    def drive(self, entity: Entity, given: Input, seconds: float, feel: Feel) -> None:
        pointer, holding = entity[Pointer], entity.get(Holding)
        reading = self._read(given, seconds, feel)
        if self.side is None:
            pointer.drag_threshold_deg = feel.mouse_drag_px * given.mouse.pixel_deg
        near = holding.near if holding else isinstance(pointer.probe, Sphere)
        if not holding and not self._down:  # never in mid-press
            near = reading.grip.valid and _within_reach(entity.world, reading.grip, feel)

        if (reading.grip if near else reading.aim).valid and given.focused:
            if holding and self._untracked_for:
                holding.forget_motion()  # or the jump at its return would be a throw
            self._untracked_for = 0.0
            self._aim(entity, reading, near, seconds, feel)
        else:
            self._untracked_for += seconds
            self._aim_help.reset()
            if not (holding and given.focused and self._untracked_for <= feel.tracking_grace):
                pointer.probe = None
                self._down.clear()

        if holding:
            pointer.accepts = holding.includes
            holding.push(reading.push)
        else:
            pointer.accepts = _can_be_grabbed if near else None
            if any(reading.scroll):
                pointer.scroll(*reading.scroll)
        self._pass_on(pointer, PointerButton.SELECT, reading.select, may_press=not holding)
        # With both pulled in one frame the grab wins, and it cancels the press.
        self._pass_on(pointer, PointerButton.SQUEEZE, reading.squeeze, may_press=True)
        if holding and reading.select.pressed and holding.entity.alive:
            self.taken.add(PointerButton.SELECT)
            entity.world.trigger(Use(entity), holding.entity)

    def _read(self, given: Input, seconds: float, feel: Feel) -> _Reading:
        if self.side is None:
            mouse = given.mouse
            return _Reading(
                mouse.aim, Pose(), mouse.left, mouse.right, mouse.wheel, mouse.wheel[1] * WHEEL_PUSH
            )
        hand = given.hand(self.side)
        x, y = (_beyond_dead_zone(axis) * seconds for axis in hand.stick)
        scroll = x * STICK_SCROLL, y * STICK_SCROLL
        return _Reading(hand.aim, hand.grip, hand.trigger, hand.squeeze, scroll, y * feel.push_speed)

    def _aim(self, entity: Entity, reading: _Reading, near: bool, seconds: float, feel: Feel) -> None:
        pose, transform = reading.grip if near else reading.aim, entity[Transform]
        rotation = pose.rotation
        if near:
            self._aim_help.reset()
        elif self.side is not None:
            # In tracking space, so that moving the user does not look like moving the hand.
            trigger = ButtonState() if Holding in entity else reading.select
            raw = Ray(pose.position, rotation.forward)
            steady = self._aim_help.steady(raw, trigger.value, trigger.held, seconds, feel)
            if steady.direction != raw.direction:
                rotation = Quat.between(raw.direction, steady.direction) * rotation
        position, rotation = entity.world.resource(Origin).to_world(Pose(pose.position, rotation))
        transform.position, transform.rotation = position, rotation
        entity[Pointer].probe = (
            Sphere(position, feel.near_grab) if near else Ray(position, rotation.forward, feel.ray_length)
        )

    def _pass_on(self, pointer: Pointer, button: PointerButton, state: ButtonState, may_press: bool) -> None:
        if not state.held and not state.released:
            self.taken.discard(button)
        if state.pressed and may_press and pointer.probe is not None:
            self.taken.discard(button)
            self._down.add(button)
            pointer.press(button)
        elif button in self._down and not state.held:
            self._down.remove(button)
            if state.released and not state.cancelled and not self._untracked_for:
                pointer.release(button)
            else:
                pointer.cancel(button)


@dataclass(frozen=True)
class Pointers:
    """The resource with the entities of the built-in pointers, to compare with an event's `pointer`."""

    left: Entity
    right: Entity
    mouse: Entity

    def side_of(self, pointer: Entity) -> Side | None:
        """The hand behind a pointer, if it is one."""
        source = pointer.get(Source)
        return source.side if source else None

    def taken(self, side: Side, button: Literal["trigger", "squeeze"]) -> bool:
        """Whether a panel or a grab is using that button, from its press up to its release."""
        checks.one_of(side, SIDES, "side")
        checks.one_of(button, ("trigger", "squeeze"), "button")
        source = (self.left if side == "left" else self.right)[Source]
        return (PointerButton.SELECT if button == "trigger" else PointerButton.SQUEEZE) in source.taken


def drive_pointers(world: World) -> None:
    given, seconds, feel = world.resource(Input), world.resource(Time).real_delta, world.resource(Feel)
    for entity, source in world.query(Entity, Source):
        source.drive(entity, given, seconds, feel)


def _can_be_grabbed(entity: Entity) -> bool:
    return grabbable_of(entity) is not None


def _within_reach(world: World, grip: Pose, feel: Feel) -> bool:
    position, _ = world.resource(Origin).to_world(grip)
    return any(
        _can_be_grabbed(hit.entity) for hit in world.resource(Backends).cast(Sphere(position, feel.near_grab))
    )


def _beyond_dead_zone(axis: float) -> float:
    return math.copysign(max(0.0, abs(axis) - STICK_DEAD_ZONE) / (1 - STICK_DEAD_ZONE), axis)
