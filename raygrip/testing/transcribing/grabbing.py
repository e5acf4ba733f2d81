"""Notes what is grabbed, carried, stretched and dropped, and what is done to handles and gizmos."""

from __future__ import annotations

import math
from dataclasses import dataclass

from raygrip.ecs import Entity, On
from raygrip.interaction import Drop, GizmoChange, GizmoCommit, Grab, Held, Joystick, Use
from raygrip.interaction.gizmo.component import Role
from raygrip.interaction.handles import Handle
from raygrip.scene import Quat, Transform, Vec3
from raygrip.scene.space import heading_deg, space_of
from raygrip.xr import Side

from ..targets import center_of
from . import source
from .naming import Name, names_of
from .notes import Notes
from .source import Deed, call, hand, number, vector

LEAST_CARRY, LEAST_TURN_DEG = 0.02, 8.0


@dataclass
class _Hold:
    names: list[Name]
    side: Side
    start: float
    place: Vec3
    turn: Quat
    size: float
    grab: Deed | None = None
    carry: Deed | None = None
    both_hands: bool = False
    tilt: tuple[float, float] = 0.0, 0.0
    """The furthest that a joystick went."""


class Grabbing:
    def __init__(self, notes: Notes) -> None:
        self._notes, self._user = notes, notes.user
        self._holds: dict[Entity, _Hold] = {}
        self._change: GizmoChange | None = None
        notes.listen(Grab, self._grab)
        notes.listen(Use, self._use)
        notes.listen(Drop, self._drop)
        notes.listen(GizmoChange, lambda on: setattr(self, "_change", on.event))
        notes.listen(GizmoCommit, lambda on: self._adjust(on.entity))
        notes.before_step = self._carry_all

    def after_frame(self) -> None:
        for entity, hold in list(self._holds.items()):
            if not entity.alive or Held not in entity:
                del self._holds[entity]
                self._notes.add([f"user.{hold.side}.squeeze = 0"] if hold.grab else ())
                continue
            hold.both_hands |= len(entity[Held].pointers) > 1
            for side in map(self._notes.side_of, entity[Held].pointers):
                for control in ("squeeze", "trigger", "stick"):
                    self._notes.use(side, control)
            if Joystick in entity:
                hold.tilt = max(hold.tilt, entity[Joystick].value, key=lambda value: math.hypot(*value))

    def finish(self) -> None:
        """The hands open when a replay ends."""
        self._carry_all()
        for entity, hold in self._holds.items():
            if hold.grab:
                self._notes.add([call("user.drop", hand(hold.side))])
            elif entity.alive:
                self._work(entity, hold)

    def _grab(self, on: On[Grab]) -> None:
        entity, side = on.entity, self._notes.side_of(on.event.pointer)
        self._notes.use(side, "squeeze")
        if Role in entity:
            return
        names, size = names_of(self._user, entity, by_parts=False), entity[Transform].scale.length
        hold = _Hold(names, side, self._notes.now, center_of(entity), space_of(entity).turn, size)
        if _handle_of(entity) is None and Joystick not in entity:
            hold.grab = self._notes.add([name.call("grab", hand(side)) for name in names], side=side)
        self._holds[entity] = hold

    def _use(self, on: On[Use]) -> None:
        side = self._notes.side_of(on.event.pointer)
        self._notes.add([call("user.press_button", '"trigger"', hand(side))])

    def _drop(self, on: On[Drop]) -> None:
        if (hold := self._holds.pop(on.entity, None)) is None:
            return
        if hold.grab is None:
            self._work(on.entity, hold)
            return
        if hold.both_hands:
            self._stretch(on.entity, hold, hold.grab)
        self._carry(on.entity, hold)
        side, given = hold.side, self._user.app.input
        opens = f"user.{side}.squeeze = 0\nuser.step()"
        if not on.event.cancelled:
            self._notes.add([call("user.drop", hand(side)), opens])
        elif not given.focused:
            self._notes.add([f"user.focused = False\n{opens}\nuser.focused = True"])
        else:
            lost = (
                f"user.{side}.tracked = False\nuser.wait({number(self._user.app.feel.tracking_grace + 0.1)})"
            )
            self._notes.add([f"{lost}\nuser.{side}.tracked = True\n{opens}"])

    def _carry_all(self) -> None:
        for entity, hold in list(self._holds.items()):
            if hold.grab and entity.alive and not hold.both_hands:
                self._carry(entity, hold)

    def _carry(self, entity: Entity, hold: _Hold) -> None:
        place, turn, side = center_of(entity), space_of(entity).turn, hand(hold.side)
        moved = place.distance(hold.place) > LEAST_CARRY
        if not moved and source.degrees_between(turn, hold.turn) < LEAST_TURN_DEG:
            return
        last = next((step for step in reversed(self._notes.steps) if step.ways), None)
        if hold.carry and hold.carry is last:  # nothing happened on the way
            last.ways, last.exact, moved = [], "", True
        hold.place, hold.turn = place, turn
        carry = call("user.carry", vector(place), side)
        twist = call("user.carry", vector(place), side, source.turned_to(turn))
        hold.carry = self._notes.add([carry] * moved, twist)

    def _stretch(self, entity: Entity, hold: _Hold, grab: Deed) -> None:
        """Before the grab, as a test's two hands take a thing and let go of it together."""
        turn = space_of(entity).turn
        factor, yaw = entity[Transform].scale.length / hold.size, heading_deg(turn * hold.turn.inverse())
        options = number(factor), f"yaw_deg={round(yaw)}" * bool(round(yaw))
        ways = [name.call("stretch", *options) for name in hold.names]
        at = next(index for index, step in enumerate(self._notes.steps) if step is grab)
        self._notes.steps.insert(at, Deed(grab.start, grab.start, ways, head=grab.head))
        hold.both_hands = False

    def _work(self, entity: Entity, hold: _Hold) -> None:
        side = hand(hold.side)
        if handle := _handle_of(entity):
            ways = [name.call("drag", number(handle.value, 3), side) for name in hold.names]
            self._notes.add(ways, side=hold.side, start=hold.start)
            return
        ways = [name.call("tilt", vector(hold.tilt), side) for name in hold.names]
        self._notes.add(ways, side=hold.side, start=hold.start).end = hold.start + 0.3
        self._notes.add([call("user.drop", side)])

    def _adjust(self, entity: Entity) -> None:
        if (change := self._change) is not None:
            side = self._notes.side_of(change.pointer)
            options = (
                source.text(change.action),
                source.text(change.axis),
                number(change.amount, 3),
                hand(side),
            )
            self._notes.add(
                [name.call("adjust", *options) for name in names_of(self._user, entity)], side=side
            )


def _handle_of(entity: Entity) -> Handle | None:
    return next((part for part in entity.components if isinstance(part, Handle)), None)
