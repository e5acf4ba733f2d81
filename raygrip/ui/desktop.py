"""Panels that stay in the desktop's window, for whoever sits beside the headset."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, cast

from raygrip._base import checks
from raygrip.ecs import Component, Entity, World
from raygrip.ecs.mistakes import explain
from raygrip.scene import Quat, Transform, Vec3, VisibleTo
from raygrip.xr import Input, Origin
from raygrip.xr.following import Tether
from raygrip.xr.window import half_extents

from .engine.panel_state import PanelState
from .placement import FollowHead
from .widgets.panel import Panel

DISTANCE, DIALOG_DISTANCE = 0.35, 0.33
"""Before anything that is placed for the headset, so that none of that covers it."""
MAGNIFICATION, MARGIN = 1.25, 0.025
"""A panel looks as it would from 0.8 m, which makes the window about 920 of its pixels high."""
_PLACES = {
    "top-left": (-1, 1),
    "top-right": (1, 1),
    "bottom-left": (-1, -1),
    "bottom-right": (1, -1),
    "center": (0, 0),
}


@dataclass(frozen=True)
class OnDesktop(Component):
    """A component that pins a panel to the mirror or simulator window, and hides it from the headset.

    ```python
    app.spawn(ui.Panel(ui.Button("Skip trial", on_click=print)), ui.OnDesktop("top-right"))
    ```

    `place` is "top-left", "top-right", "bottom-left", "bottom-right" or "center". The panel becomes a child
    of the head, is drawn on top, and gets `VisibleTo("desktop")`.
    """

    place: Literal["top-left", "top-right", "bottom-left", "bottom-right", "center"] = "top-left"
    requires = (Transform,)

    def __post_init__(self) -> None:
        checks.one_of(self.place, _PLACES, "place")

    def on_insert(self, entity: Entity) -> None:
        entity.insert(VisibleTo("desktop"))
        entity.parent = entity.world.resource(Origin).head


class DesktopPanels:
    def __init__(self, world: World) -> None:
        self.pinned = world.query(Entity, OnDesktop, PanelState, Transform)
        self._world = world

    def update(self) -> None:
        half_width, half_height = half_extents(self._world.resource(Input).mouse.window_aspect)
        for entity, wish, panel, transform in self.pinned:
            if FollowHead in entity:  # which a dialog gives itself
                entity.remove(FollowHead)
            if not panel.on_top:
                cast(Panel, panel.root.widget).on_top = True
            (right, up), rect = _PLACES[wish.place], panel.root.widget.rect
            half_pixel, distance = (
                panel.pixel_size * MAGNIFICATION / 2,
                DISTANCE if right else DIALOG_DISTANCE,
            )
            x, y = half_width - rect.width * half_pixel, half_height - rect.height * half_pixel
            position = Vec3(right * (x - MARGIN), up * (y - MARGIN), -1) * distance
            if transform.position != position or transform.rotation != Quat():
                transform.position, transform.rotation = position, Quat()
                transform.scale = MAGNIFICATION * distance


def keep_in_window(popup: Entity) -> None:
    """Give a menu or a tooltip that was placed before the user to the desktop, where it then stays."""
    head, transform = popup.world.resource(Origin).head, popup[Transform]
    position, rotation, size = transform.position, transform.rotation, popup.world.resource(Origin).size
    popup.remove(Tether)
    popup.insert(VisibleTo("desktop"))
    popup.parent = head
    transform.set_world_pose(position, rotation)
    transform.scale /= size


explain(OnDesktop, exact=True)
