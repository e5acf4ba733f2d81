"""A bare hand's stick: a pinch at nothing, which is pushed by moving the hand."""

from __future__ import annotations

import math

from raygrip.ecs import Entity
from raygrip.picking import Pointer, PointerButton, Ray
from raygrip.scene import Quat, Vec3
from raygrip.scene.space import Space
from raygrip.scene.user_space import UserSpace

from ..pointing.hand_pointer import HandPointer
from .purposes import is_at_hand, presses_nothing
from .rig import Rig

TRAVEL = 0.1
"""How far the hand moves to push it all the way."""


class PinchStick:
    def __init__(self, pointer: Entity, rig: Rig) -> None:
        self.base: Space | None = None
        """While it is held: where the fingers met in tracking space, facing as the head did then."""
        self.axes = 0.0, 0.0
        self.used = False
        self._pointer, self._rig = pointer, rig
        self._kept: Space | None = None  # the base in the user's own space, which no recentre moves
        self._knuckle = Vec3()  # from the base. It is what counts, as it stays still while the pinch opens

    def update(self, enabled: bool) -> None:
        """After picking, which tells what the pinch has pressed."""
        pointer = self._pointer
        reading, bare = pointer[HandPointer].reading, pointer[HandPointer].kind == "bare"
        if not (enabled and bare and reading.select.held and is_at_hand(pointer)):
            self._kept = self.base = None
            self.axes, self.used = (0.0, 0.0), False
            return
        body, knuckle = pointer.world.resource(UserSpace).recentred, reading.aim.position
        has_ray = isinstance(pointer[Pointer].probe, Ray)
        if reading.select.pressed and has_ray and presses_nothing(pointer, PointerButton.SELECT):
            start = Space(reading.tip or knuckle, Quat.from_euler(yaw_deg=self._rig.heading_deg))
            self._kept, self._knuckle = body.inverse() @ start, start.to_local(knuckle)
        if self._kept is not None:
            self.base = body @ self._kept
            x, _, z = self.base.to_local(knuckle) - self._knuckle
            reach = max(TRAVEL, math.hypot(x, z))
            self.axes = x / reach, -z / reach

    def use(self) -> None:
        """It moves the user, so its end must not click the floor."""
        if self.base is not None and not self.used:
            self.used = True
            self._pointer[Pointer].cancel(PointerButton.SELECT)
            self._pointer[HandPointer].taken.add(PointerButton.SELECT)
