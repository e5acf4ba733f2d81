"""One use of a gizmo's handle, from the press that takes it to its commit or cancel."""

from __future__ import annotations

import math

from raygrip.ecs import Entity
from raygrip.picking import Pointer, PointerButton, Press, Ray
from raygrip.scene import GlobalTransform, Quat, Transform, Vec3
from raygrip.scene.space import Space, space_of
from raygrip.ui import Feedback
from raygrip.xr import Input
from raygrip.xr.foothold import Foothold

from ..pointing.hand_pointer import HandPointer
from . import meshes
from .component import AXES, Gizmo, GizmoChange, GizmoCommit, Role
from .measures import Measure, Push, Trace, around
from .rig import UNITS, GizmoRig, Progress, directions_above

SLACK = 0.02
"""Nothing changes until a handle has gone this share of the gizmo's radius, so a mere press edits nothing."""
STICKY = 0.6
"""It leaves a step at this share of the way to the next, so that a trembling hand does not rattle it."""
LEAST_FACTOR = 0.01
FIELDS = {"move": "position", "turn": "rotation", "scale": "scale"}


class GizmoGesture:
    """It is measured in the `Space` of the target's parent, in which a ring is round under any scale."""

    def __init__(self, target: Entity, rig: GizmoRig, press: Press) -> None:
        self.target, self.pointer, self.button = target, press.pointer, press.button
        self.handle, self.parent = rig.handles[press.entity[Role]], target.parent
        self.role, gizmo = self.handle.role, target[Gizmo]
        self.neutral = self.amount = self.wanted = float(self.role.action == "scale")
        """The amount that changes nothing, the one that is applied, and that one before any snapping."""
        self.step = {"move": gizmo.snap, "turn": gizmo.snap_deg, "scale": gizmo.snap_scale}[self.role.action]
        self._old, self._foothold = target[Transform].copy(), Foothold(self.pointer, self.parent)
        self._started = self._jumped = False
        self._offset = self._travel = 0.0

        probe = self.pointer[Pointer].probe
        self._distance = press.hit.distance
        self._held = (
            self.pointer[GlobalTransform].to_local(press.hit.point) if HandPointer in self.pointer else None
        )
        back = self.space().inverse()
        origin, point = self._pointer_in(back)
        eye = origin if isinstance(probe, Ray) and origin != point else None
        self._centre, self.radius = back.to_world(rig.centre), rig.radius * abs(back.size)
        self._arm, up = point - self._centre, self.handle.piece.turn * UNITS[1]
        self._axis = UNITS[AXES.index(self.role.axis)] if self.role.axis != "even" else Vec3(1.0, 1.0, 1.0)
        if self.role.action != "scale" and gizmo.axes == "own":
            self._axis = self._old.rotation * self._axis

        self.measure: Measure
        if self.role.action == "turn":
            self.unit = math.radians(meshes.RING_RADIUS * self.radius)
            """How far the handle goes for an amount of 1."""
            # A mirror reverses the sense of a turn as it does the axis, so this one is only turned.
            self.measure = around(eye, point, self._centre, back.turn * up, meshes.RING_RADIUS * self.radius)
            return
        way, self.unit = back.direction(up), meshes.CUBE_AT * self.radius
        if self.role.action == "move":
            self.unit = directions_above(target)(self._axis).length * abs(back.size)
        elif self.role.axis == "even":
            way, self.unit = self._arm.normalized(), self._arm.length
        self.measure = Trace(eye, point, way) if eye else Push(point, way)

    def space(self) -> Space:
        """Where the space that it is measured in lies for the pointer, however the user has been moved."""
        correction, space = self._foothold.correction(), space_of(self.parent)
        return correction.inverse() @ space if correction else space

    def progress(self) -> Progress:
        space = space_of(self.parent)
        if self.role.action == "move":
            return Progress(
                self.role, self.amount, space.to_world(self._centre) - self.target[GlobalTransform].position
            )
        return Progress(self.role, self.amount, space.direction(self._arm))

    def follow(self) -> None:
        travel = self.measure.read(*self._pointer_in(self.space().inverse()))
        # At a recentre the ray loses its smoothing, and a hand that is not seen then jumps when it returns.
        self._jumped |= self.target.world.resource(Input).recentered
        if self._jumped:
            source = self.pointer.get(HandPointer)
            self._offset = self._travel - travel
            self._jumped = source is not None and not source.reading.aim.valid
        self._travel = travel + self._offset
        self.wanted = self.neutral + self._travel / self.unit
        stride = self.step * self.unit * STICKY if self.step else math.inf
        self._started |= abs(self._travel) > min(SLACK * self.radius, stride)
        if not self._started or (self.step and abs(self.wanted - self.amount) < STICKY * self.step):
            return
        if abs((amount := self.settled(self.wanted)) - self.amount) > 1e-9:
            if self.step:
                self.target.world.trigger(Feedback(self.pointer, "detent"))
            self._apply(amount)

    def settled(self, wanted: float) -> float:
        """The nearest amount that there can be. No scale reaches zero, from which there is no way back."""
        scales = self.role.action == "scale"
        if not self.step:
            return max(wanted, LEAST_FACTOR) if scales else wanted
        steps = round((wanted - self.neutral) / self.step)
        if scales:
            steps = max(steps, math.ceil((LEAST_FACTOR - 1) / self.step))
        return round(self.neutral + steps * self.step, 12)

    def commit(self) -> None:
        self.target.world.trigger(
            GizmoCommit(self.pointer, self._old, self.target[Transform].copy()), self.target
        )

    def put_back(self) -> None:
        if self.has_changed:
            self._apply(self.neutral)

    def take_button(self, button: PointerButton) -> None:
        self.button = button
        if source := self.pointer.get(HandPointer):
            source.taken.add(button)

    @property
    def has_changed(self) -> bool:
        field, now = FIELDS[self.role.action], self.target.get(Transform)
        return now is not None and getattr(now, field) != getattr(self._old, field)

    def _apply(self, amount: float) -> None:
        transform, old, self.amount = self.target[Transform], self._old, amount
        if self.role.action == "move":
            transform.position = old.position + self._axis * amount
        elif self.role.action == "turn":
            transform.rotation = Quat.from_axis_angle(self._axis, amount) * old.rotation
        else:
            transform.scale = old.scale * (self._axis * (amount - 1) + 1)
        self.target.world.trigger(
            GizmoChange(self.pointer, self.role.action, self.role.axis, amount), self.target
        )

    def _pointer_in(self, back: Space) -> tuple[Vec3, Vec3]:
        """Its origin, and the point that it holds. A lost hand's probe stays behind, but not its entity."""
        if self._held is not None:
            frame = self.pointer[GlobalTransform]
            return back.to_world(frame.position), back.to_world(frame.to_world(self._held))
        probe = self.pointer[Pointer].probe
        assert probe is not None
        return back.to_world(probe.at(0)), back.to_world(probe.at(self._distance))
