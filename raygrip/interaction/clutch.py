"""Steering something by a hand's motion, as in teleoperation."""

from __future__ import annotations

import logging
import math
from typing import Literal, NamedTuple

from raygrip._base import checks
from raygrip.ecs import Component, Entity, World
from raygrip.ecs.mistakes import explain
from raygrip.picking import PointerButton
from raygrip.picking.components import is_disabled
from raygrip.scene import GlobalTransform, Quat, Transform
from raygrip.scene.user_space import UserSpace
from raygrip.xr import ButtonState, Input, Pose, Side
from raygrip.xr.input import BUTTONS, SIDES

from .hand_pointer import HandPointer
from .readings import Kind

Button = Literal["trigger", "squeeze", "primary", "secondary", "menu", "stick_click", "trackpad_click"]

LONGEST_FRAME = 0.25
FASTEST_HAND, FASTEST_TURN_DEG = 10.0, 2500.0
"""A second. Beyond these it is the tracker that has jumped, not the hand."""

_SHARED = {"trigger": PointerButton.SELECT, "squeeze": PointerButton.SQUEEZE}
_log = logging.getLogger("raygrip")


class _Sample(NamedTuple):
    pose: Pose
    time: float
    kind: Kind


class Clutch(Component):
    """While a button is held, the entity moves and turns as that hand does, from wherever it is.

    `scale` multiplies the motion, and `turn_scale` the turning. Both may be changed at any time, and so may
    the entity's Transform. It lets go at once when tracking or focus is lost, tracking space or the hand
    jumps, a frame stalls or the entity is `Disabled`, and then needs a fresh press. A bare hand's fist is its
    squeeze, and its pinch is its trigger.
    """

    requires = (Transform,)

    def __init__(
        self, side: Side = "right", *, button: Button = "squeeze", scale: float = 1.0, turn_scale: float = 1.0
    ) -> None:
        checks.one_of(side, SIDES, "side")
        checks.one_of(button, BUTTONS, "button")
        self._side, self._button = side, button
        self.scale, self.turn_scale = scale, turn_scale
        self._entity: Entity | None = None
        self._last: _Sample | None = None

    @property
    def scale(self) -> float:
        """Metres of the world for each that the hand moves."""
        return self._scale

    @scale.setter
    def scale(self, scale: float) -> None:
        self._scale = checks.number(scale, "A clutch's scale", low=0)

    @property
    def turn_scale(self) -> float:
        """0 keeps the entity's rotation as it is."""
        return self._turn_scale

    @turn_scale.setter
    def turn_scale(self, scale: float) -> None:
        self._turn_scale = checks.number(scale, "A clutch's turn_scale", low=0)

    @property
    def engaged(self) -> bool:
        """Whether the entity is following the hand."""
        return self._last is not None

    def release(self) -> None:
        """Let go until the button is pressed again."""
        was_engaged, self._last = self.engaged, None
        if was_engaged and self._entity is not None:
            self._entity.mark_changed(type(self))

    def for_entity(self, entity: Entity) -> Clutch:
        if self._entity in (None, entity):
            return self
        return Clutch(self._side, button=self._button, scale=self.scale, turn_scale=self.turn_scale)

    def on_insert(self, entity: Entity) -> None:
        self._entity = entity

    def on_discard(self, entity: Entity) -> None:
        self._entity = self._last = None

    def _state(self, given: Input, source: HandPointer) -> ButtonState:
        if source.kind == "bare" and self._button in _SHARED:
            return source.reading.select if self._button == "trigger" else source.reading.squeeze
        state: ButtonState = getattr(given.hand(self._side), self._button)
        return state

    def _follow(self, entity: Entity, given: Input, source: HandPointer) -> None:
        button, last, self._last = self._state(given, source), self._last, None
        now, own = _Sample(source.reading.grip, given.time, source.kind), given.hand(self._side).grip
        trusted = given.focused and given.present and now.pose.valid and (own.tracked or not own.valid)
        if not (button.held and trusted) or given.recentered or is_disabled(entity):
            return
        if last is None:
            if button.pressed and not (self._button in _SHARED and source.uses(_SHARED[self._button])):
                self._last = now
        elif last.kind == now.kind and _is_continuous(last.pose, now.pose, now.time - last.time):
            self._last = now
            self._move(entity, last.pose, now.pose)

    def _move(self, entity: Entity, before: Pose, now: Pose) -> None:
        """By the step in tracking space, so that moving the user never moves the entity."""
        step, turn = now.position - before.position, now.rotation * before.rotation.inverse()
        user, place = entity.world.resource(UserSpace), entity[GlobalTransform]
        space, rotation = user.tracking(), place.rotation
        position = place.position + space.direction(step) * (self.scale * user.unit_at(entity))
        if self.turn_scale and (axis := turn.to_rotation_vector()).length > 1e-12:
            rotation = (
                Quat.from_axis_angle(space.turn * axis, math.degrees(axis.length) * self.turn_scale)
                * rotation
            )
        entity[Transform].set_world_pose(position, rotation)


def _is_continuous(before: Pose, now: Pose, seconds: float) -> bool:
    turn_deg = math.degrees((now.rotation * before.rotation.inverse()).to_rotation_vector().length)
    return (
        seconds <= LONGEST_FRAME
        and now.position.distance(before.position) <= FASTEST_HAND * seconds
        and turn_deg <= FASTEST_TURN_DEG * seconds
    )


class Clutches:
    """Moves what has a clutch. A hand that steers has no ray, so that it presses nothing by accident."""

    def __init__(self, world: World, sources: dict[Side, HandPointer]) -> None:
        self._rows, self._sources = world.query(Entity, Clutch, Transform), sources
        self._explained = False

    def update(self, world: World) -> None:
        steering, given = set(), world.resource(Input)
        for entity, clutch, _ in self._rows:
            was_engaged = clutch.engaged
            clutch._follow(entity, given, self._sources[clutch._side])
            if clutch.engaged != was_engaged:
                entity.mark_changed(Clutch)
            if (
                not (given.present or self._explained)
                and clutch._state(given, self._sources[clutch._side]).pressed
            ):
                self._explained = True
                _log.warning(
                    "raygrip: a Clutch does not engage while the headset is not worn. "
                    "To steer with it on a desk or around the neck, cover its proximity sensor."
                )
            if clutch.engaged:
                steering.add(clutch._side)
        for side, source in self._sources.items():
            source.steering = side in steering


explain(Clutch, exact=True)
