"""What the sticks, real or pinched, ask of locomotion."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

from raygrip.ecs import Entity
from raygrip.feel import Feel
from raygrip.picking import HoverMap
from raygrip.scene import Quat, Vec3
from raygrip.ui.engine.node import WidgetNode
from raygrip.xr import Input, Side
from raygrip.xr.input import SIDES

from ..access import Access
from ..hold import Grip
from ..pointers import Pointers
from ..pointing.hand_pointer import HandPointer
from ..pointing.readings import beyond_dead_zone
from .pinch_stick import PinchStick
from .rig import Rig


class Roles(NamedTuple):
    """What one hand's stick is for."""

    teleports: bool = False
    turns: bool = False
    walks: bool = False


@dataclass
class Wishes:
    """Those of one frame."""

    teleport: bool = False
    """The aim was let go."""
    turn_deg: float = 0.0
    velocity: Vec3 = Vec3()
    """In tracking space."""


class Sticks:
    def __init__(self, rig: Rig) -> None:
        self._rig, self._world = rig, rig.world
        self._pointers = {side: rig.world.resource(Pointers).hand(side) for side in SIDES}
        self._rested = dict.fromkeys(SIDES, False)
        self.pinches = {side: PinchStick(pointer, rig) for side, pointer in self._pointers.items()}
        self.aiming: Side | None = None

    def read(self, roles: dict[Side, Roles]) -> Wishes:
        given, wishes = self._world.resource(Input), Wishes()
        for side, role in roles.items():
            pointer, hand = self._pointers[side], given.hand(side)
            bare = pointer[HandPointer].kind == "bare"
            usable = given.focused and (bare or hand.aim.valid)
            axes = self.pinches[side].axes if bare else hand.stick
            at_rest = math.hypot(*axes) < self._world.resource(Feel).stick_off
            if self.aiming == side:
                may_go = usable and role.teleports and not bare
                if may_go and not at_rest:
                    continue
                wishes.teleport, self.aiming, pointer[HandPointer].suspended = may_go, None, False
            walking = self._rested[side] and side != self._world.resource(Access).main_hand and not at_rest
            if not usable or (not bare and _has_other_use(pointer, walking)):
                self._rested[side] = False
                continue
            self._rested[side] |= at_rest
            # A pinch that has hardly moved may still be meant as a click.
            if self._rested[side] and not (bare and at_rest and not self.pinches[side].used):
                self._act(side, role._replace(teleports=False) if bare else role, axes, wishes)
        return wishes

    def _act(self, side: Side, role: Roles, axes: tuple[float, float], wishes: Wishes) -> None:
        feel, pinch, (x, y) = self._world.resource(Feel), self.pinches[side], axes
        if role.turns and abs(x) >= max(feel.stick_on, abs(y)) and x:
            self._rested[side], wishes.turn_deg = False, math.copysign(feel.snap_turn_deg, -x)
            pinch.use()
        elif role.teleports and y >= feel.stick_on and self.aiming is None:
            self._rested[side], self.aiming = False, side
            self._pointers[side][HandPointer].suspended = True
        elif role.walks:
            way = Vec3(0.0 if role.turns else x, 0, -y)
            if speed := beyond_dead_zone(min(1.0, way.length), feel) * feel.move_speed:
                heading = pinch.base.turn if pinch.base else Quat.from_euler(yaw_deg=self._rig.heading_deg)
                wishes.velocity = heading * way.normalized() * speed
                pinch.use()


def roles_of(access: Access, teleport: bool, snap_turn: bool, smooth_move: bool) -> dict[Side, Roles]:
    main = Roles(teleport, snap_turn, smooth_move and access.one_handed and not teleport)
    other = Roles(walks=smooth_move and not access.one_handed)
    return {side: main if side == access.main_hand else other for side in SIDES}


def _has_other_use(pointer: Entity, walking: bool) -> bool:
    """A stick pushes what its hand holds, and scrolls the panel that it points at. A walk passes those."""
    if Grip in pointer:
        return True
    hovered = pointer.world.resource(HoverMap).get(pointer, ())
    return pointer[HandPointer].busy or (not walking and any(WidgetNode in entity for entity in hovered))
