"""Taking hold of empty space, to move, turn and resize the user."""

from __future__ import annotations

import math

from raygrip.ecs import Entity
from raygrip.picking import PointerButton
from raygrip.scene import Transform, Vec3
from raygrip.ui import Feedback
from raygrip.xr import Input
from raygrip.xr.input import SIDES

from ..access import Access
from ..pointers import Pointers
from ..pointing.hand_pointer import HandPointer
from .purposes import is_at_hand, presses_nothing
from .rig import LEVEL, Rig

SQUEEZE = PointerButton.SQUEEZE
CLOSEST = 0.08
"""Hands that are nearer together than this tell no direction or distance."""


class WorldGrab:
    """It goes by each frame's step in tracking space, so riding and jumps simply add to it."""

    def __init__(self, rig: Rig) -> None:
        self.hands: list[Vec3] = []
        """Where those are that hold the world."""
        self._rig = rig
        self._fists: set[Entity] = set()  # the pointers that closed on nothing
        self._refused = 1.0  # the growth that a limit has kept back, which the hands must undo first

    def update(self, enabled: bool, limits: tuple[float, float]) -> float:
        """Call it once grabs and clutches have had their choice. Returns how far a hand has pulled."""
        if not enabled:
            self.hands, self._fists = [], set()
            return 0.0
        world, before = self._rig.world, self.hands
        access, hand = world.resource(Access), world.resource(Pointers).hand
        pointers = [hand(access.main_hand)] if access.one_handed else [hand(side) for side in SIDES]
        latched = access.grab_toggles and bool(before)
        self._fists = {pointer for pointer in pointers if self._is_closed(pointer, latched)}
        readings = [pointer[HandPointer].reading for pointer in pointers]
        self.hands = [each.grip.position for each in readings] if len(self._fists) == len(pointers) else []
        if len(self.hands) != len(before):
            self._refused = 1.0
            for pointer in pointers if self.hands else ():
                world.trigger(Feedback(pointer, "grab"))
        elif before and not world.resource(Input).recentered:
            self._follow(before, readings[0].grow, limits)
            return max(map(math.dist, before, self.hands))
        return 0.0

    def _is_closed(self, pointer: Entity, latched: bool) -> bool:
        source = pointer[HandPointer]
        squeeze, grip = source.reading.squeeze, source.reading.grip
        # A runtime's guess at a pose would swing the whole view.
        if source.steering or not (is_at_hand(pointer) and grip.valid and grip.tracked):
            return False
        if pointer in self._fists:
            return not squeeze.pressed if latched else squeeze.held
        return squeeze.pressed and not source.uses(SQUEEZE) and presses_nothing(pointer, SQUEEZE)

    def _follow(self, before: list[Vec3], grow: float, limits: tuple[float, float]) -> None:
        was, now = before[-1] - before[0], self.hands[-1] - self.hands[0]
        yaw_deg = 0.0
        if min((was * LEVEL).length, (now * LEVEL).length) > CLOSEST:
            yaw_deg = now.azimuth_deg - was.azimuth_deg
        # One hand grows the world by its stick, as it does a thing.
        growth = max(was.length, CLOSEST) / max(now.length, CLOSEST) if before[1:] else math.exp(-grow)
        size = abs(self._rig.origin[Transform].scale.y) or 1.0
        wanted = size * growth * self._refused
        allowed = max(min(limits[0], size), min(wanted, max(limits[1], size)))
        self._refused = wanted / allowed if before[1:] else 1.0
        if self.hands != before or allowed != size:
            self._rig.move(self.hands[0] + now / 2, before[0] + was / 2, yaw_deg, allowed / size)
