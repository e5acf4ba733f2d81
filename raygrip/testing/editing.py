"""The Driver's action on gizmos."""

from __future__ import annotations

from collections.abc import Iterator
from typing import get_args

import numpy as np

from raygrip._base import checks
from raygrip.ecs import Entity
from raygrip.interaction import Access, Gizmo, Held
from raygrip.interaction.gizmo.backend import hit_by_ray, hit_near
from raygrip.interaction.gizmo.component import GizmoAction, GizmoAxis, Role, roles_of
from raygrip.interaction.gizmo.gesture import GizmoGesture
from raygrip.interaction.gizmo.keeper import Gizmos
from raygrip.interaction.gizmo.rig import GizmoHandle, GizmoRig
from raygrip.picking import Hovered, OverMap, Ray
from raygrip.scene import Vec3
from raygrip.xr import Side

from .aiming import ray_length
from .naming import describe
from .pointing import SETTLE_SECONDS, VANTAGES, Pointing
from .targets import DriverError, Target

CORRECTIONS = 12
PRECISION = 0.001
"""How near to its goal a handle is brought, as a share of the gizmo's radius."""
ARM_LENGTH = 1.0
"""How far from the head a hand gets, with the body leaning."""


class Editing(Pointing):
    __slots__ = ()

    def adjust(
        self,
        target: Target,
        action: GizmoAction,
        axis: GizmoAxis,
        amount: float,
        side: Side = "right",
        *,
        near: bool = False,
        seconds: float = 0.4,
        nth: int | None = None,
        timeout: float = 0.0,
    ) -> None:
        """Move, turn or scale the target by a handle of its `Gizmo`, which may snap to a step.

        The amount is a distance in the parent's units, an angle in degrees, or a factor. The hand uses its
        ray and trigger. With `near`, it goes to the handle and squeezes, or pinches if it is bare.
        """
        checks.one_of(action, get_args(GizmoAction), "action")
        checks.one_of(axis, get_args(GizmoAxis), "axis")
        amount = checks.positive(amount, "A factor") if action == "scale" else checks.number(amount, "amount")
        entity, hand, frames = (
            self._ready(target, side, nth=nth, timeout=timeout),
            self._hand(side),
            self._frames_in(seconds),
        )
        rig, rest = self._rig_of(entity, Role(action, axis)), (hand.position, hand.rotation)
        name = f"The handle to {action} {describe(entity)} ({axis})"
        squeezes = near and not hand.bare
        try:
            self._find_handle(rig, rig.handles[Role(action, axis)], side, near, name)
            if squeezes:
                hand.squeeze = 1
                self.step()
            else:
                self._pull(hand, True)
            gesture = self.app.world.resource(Gizmos).gestures.get(entity)
            if gesture is None or gesture.pointer is not self._pointer(side):
                raise DriverError(f"{name} was not taken by the {side} hand.")
            self._steer(gesture, amount, side, near, frames, name)
        except DriverError:
            hand.tracked = False  # which cancels, so that a failure commits nothing
            self.wait(self.app.feel.tracking_grace + 0.05)
            hand.tracked, hand.trigger, hand.squeeze = True, 0, 0
            raise
        toggles = self.app.world.resource(Access).grab_toggles and Held in gesture.handle.entity
        for hand.squeeze, hand.trigger in ((0, 0), (squeezes, not squeezes), (0, 0)) if toggles else [(0, 0)]:
            self.step()
        if near:
            hand.position, hand.rotation = rest
            self.step()

    def _rig_of(self, entity: Entity, role: Role) -> GizmoRig:
        gizmos, name = self.app.world.resource(Gizmos), describe(entity)
        if Gizmo not in entity:
            raise DriverError(f"{name} has no gizmo. Give it Gizmo().")
        if role not in roles_of(entity[Gizmo]):
            has = ", ".join(f"{each.action} {each.axis}" for each in roles_of(entity[Gizmo])) or "none"
            raise DriverError(
                f"The gizmo of {name} has no handle to {role.action} {role.axis}. It has: {has}."
            )
        if entity in gizmos.gestures or Held in entity:
            raise DriverError(f"{name}, or its gizmo, is held already. Let go of it first.")
        if not ((rig := gizmos.rigs[entity]) and rig.shown):
            raise DriverError(f"The gizmo of {name} does not show, as a parent has no scale along some axis.")
        distance = rig.centre.distance(self._to_world(self.head.position))
        if distance - rig.radius > ray_length(self.app):
            raise DriverError(f"{name} is out of reach: rays end at {ray_length(self.app):g} m.")
        return rig

    def _find_handle(self, rig: GizmoRig, handle: GizmoHandle, side: Side, near: bool, name: str) -> None:
        """Leave the hand at rest on it."""
        hand, pointer, covers = self._hand(side), self._pointer(side), "the other handles"
        for place, spot in self._approaches(rig, handle, side, near, name):
            hand.position = place
            for _ in range(self._frames_in(SETTLE_SECONDS)):
                point = rig.centre + Vec3(*handle.spots()[spot, :3].tolist()) * rig.radius
                if not near:
                    hand.point_at(point)
                elif hand.bare:
                    hand.trigger, hand.squeeze = 1, 0  # to see where its fingers will meet
                    hand.tip, hand.trigger = self._to_tracking(point), 0.7
                else:
                    hand.position = self._to_tracking(point)
                self.step()
            if Hovered in handle.entity and pointer in handle.entity[Hovered].pointers:
                return
            if over := self.app.world.resource(OverMap)[pointer]:
                covers = describe(over[-1].entity)
        raise DriverError(f"{name} is covered by {covers}, or too far for the {side} hand.")

    def _approaches(
        self, rig: GizmoRig, handle: GizmoHandle, side: Side, near: bool, name: str
    ) -> Iterator[tuple[Vec3, int]]:
        """A few places for the hand, each with one of the handle's spots that is clear of the others."""
        hand, mirror = self._hand(side), (1 if side == "right" else -1, 1, 1)
        vantages = [self.head.position + self.head.rotation * (offset * mirror) for offset in VANTAGES]
        for place in [hand.position] if near else [hand.position, *vantages]:
            spots, owners = rig.spots()
            own, others = handle.spots(), spots[[owner is not handle for owner in owners], :3]
            room = np.linalg.norm(own[:, None, :3] - others, axis=2).min(axis=1, initial=0.2)
            start, head, tries = self._to_world(place), self._to_world(self.head.position), 0
            away = np.linalg.norm(own[:, :3] - (head - rig.centre) / rig.radius, axis=1)
            if near and away.min() * rig.radius > ARM_LENGTH * self.app.origin.size:
                raise DriverError(f"{name} is further than an arm can reach. Leave out near=True.")
            for spot in np.argsort((0.1 * away - room - own[:, 3]).round(6), kind="stable").tolist()[::3]:
                point = rig.centre + Vec3(*own[spot, :3].tolist()) * rig.radius
                hit = hit_near(rig, point, rig.radius) if near else hit_by_ray(rig, Ray(start, point - start))
                if hit and hit.entity is handle.entity and (tries := tries + 1) <= 3:
                    yield place, spot

    def _steer(
        self, gesture: GizmoGesture, amount: float, side: Side, near: bool, frames: int, name: str
    ) -> None:
        """Go for the amount, and correct by eye."""
        hand, gestures = self._hand(side), self.app.world.resource(Gizmos).gestures
        goal, aimed = gesture.settled(amount), 0.0
        arm = hand.position - self._to_tracking(gesture.space().to_world(gesture.measure.point_for(0)))

        def glide(end: float, frames: int) -> None:
            for frame in range(1, frames + (1 if near else self._frames_in(SETTLE_SECONDS)) + 1):
                if gestures.get(gesture.target) is not gesture:
                    raise DriverError(f"{name} was lost on the way: something cancelled the gesture.")
                travel = aimed + (end - aimed) * min(1, frame / frames)
                point = gesture.space().to_world(gesture.measure.point_for(travel))
                if near:
                    hand.position = self._to_tracking(point) + arm
                else:
                    hand.point_at(point)
                self.step()

        tolerance = PRECISION * gesture.radius / gesture.unit
        for attempt in range(CORRECTIONS):
            error = goal - gesture.wanted
            if abs(gesture.amount - goal) <= (1e-9 if gesture.step else tolerance if attempt else 0):
                return
            if abs(error) <= tolerance and gesture.amount == gesture.neutral:  # too little to start it
                error += 0.1 * gesture.radius / gesture.unit
            # A ring is gone round in short strides, or there would be no telling which way.
            strides = int(abs(error) / 30) + 1 if gesture.role.action == "turn" else 1
            glide(aimed + error * gesture.unit, max(strides, 1 if attempt else frames))
            aimed += error * gesture.unit
        raise DriverError(f"{name} stopped at {gesture.amount:g}. From here one stroke takes it no further.")
