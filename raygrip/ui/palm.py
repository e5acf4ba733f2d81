"""Menus that show when a palm is turned to the user."""

from __future__ import annotations

import math
from dataclasses import dataclass

from raygrip._base import checks
from raygrip.ecs import Component, Entity, Hidden, World
from raygrip.picking import Pressed
from raygrip.scene import Quat, Transform, Vec3
from raygrip.xr import Input, Origin, Side
from raygrip.xr.input import SIDES
from raygrip.xr.skeleton import grip_of

from .engine.panel_state import PanelState

OPENS_DEG, CLOSES_DEG = 45.0, 65.0
"""How far the palm may face away from the head."""
CLEARANCE = 0.11
"""From the middle of the hand up to the menu's lower edge, which leaves room for the fingers."""


@dataclass(frozen=True)
class OnPalm(Component):
    """A component that shows an entity above the "left" or "right" hand while that palm faces the user.

    The entity faces the user, and stays visible while it is pressed. Its Transform is an offset from the
    default position.
    """

    side: Side = "left"
    requires = (Transform,)

    def __post_init__(self) -> None:
        checks.one_of(self.side, SIDES, "side")

    def on_insert(self, entity: Entity) -> None:
        # A parent of its own is what is hidden, so that `visible` stays the program's to set.
        hand = entity.world.resource(Origin).hand(self.side)
        entity.parent = entity.world.spawn(Transform(), Hidden(), _Stand(entity, self), parent=hand)


@dataclass(frozen=True)
class _Stand:
    menu: Entity
    wish: OnPalm


class Palms:
    def __init__(self, world: World) -> None:
        self.stands = world.query(Entity, _Stand, Transform)
        self._world = world

    def update(self) -> None:
        origin, given = self._world.resource(Origin), self._world.resource(Input)
        for entity, stand, transform in self.stands:
            menu, side = stand.menu, stand.wish.side
            if not menu.alive or menu.get(OnPalm) is not stand.wish or menu.parent is not entity:
                for child in entity.children:
                    child.parent = origin.hand(side)
                entity.despawn()
            elif Pressed not in menu:
                hand, joints = origin.hand(side)[Transform], given.hand(side).joints
                grip = (joints is not None and grip_of(side, joints)) or given.hand(side).grip
                head, out = origin.head[Transform].position, Vec3(1 if side == "left" else -1, 0, 0)
                limit_deg = OPENS_DEG if Hidden in entity else CLOSES_DEG
                facing = (
                    head != grip.position
                    and (grip.rotation * out).angle_deg(head - grip.position) < limit_deg
                )
                if (shown := facing and grip.valid and given.focused) == (Hidden in entity):
                    entity.visible = shown
                if shown:
                    turn, back = Quat.looking(grip.position - head), hand.rotation.inverse()
                    middle = grip.position + turn * (0, CLEARANCE + _height_of(menu) / 2, 0)
                    pose = back * (middle - hand.position), back * Quat.looking(middle - head)
                    if transform.position != pose[0] or math.dist(transform.rotation, pose[1]) > 1e-12:
                        transform.position, transform.rotation = pose


def _height_of(menu: Entity) -> float:
    if (panel := menu.get(PanelState)) is None or Transform not in menu:
        return 0.0
    return panel.root.widget.rect.height * panel.pixel_size * abs(menu[Transform].scale.y)
