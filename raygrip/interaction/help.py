"""Shows a device's controls along the bottom of the view."""

from __future__ import annotations

from raygrip import ui
from raygrip.ecs import Entity, World
from raygrip.picking import Intangible
from raygrip.scene import Transform
from raygrip.xr import Origin

Controls = tuple[tuple[str, str], ...]


class HelpBar:
    def __init__(self, world: World) -> None:
        self._world = world
        self._controls: Controls = ()
        self._panel: Entity | None = None

    def show(self, controls: Controls) -> None:
        if controls == self._controls:
            return
        self._controls = controls
        if self._panel is not None:
            self._panel.despawn()
        if controls:
            panel = ui.Panel(
                *(_entry(keys, action) for keys, action in controls),
                on_top=True,
                flex_direction="row",
                gap=24,
                padding=(10, 16),
                border_radius=18,
                border_width=0,
                background="#12151bf7",
                font_size=20,
            )
            head = self._world.resource(Origin).head
            self._panel = self._world.spawn(
                panel, Transform((0, -0.53, -1)), Intangible(), name="help", parent=head
            )


def _entry(keys: str, action: str) -> ui.Widget:
    cap = ui.Label(
        keys, font_weight="bold", color="#f2f4f8", background="#343b49", padding=(4, 10), border_radius=9
    )
    return ui.Row(cap, ui.Label(action, color="#d3d9e4"), gap=9)
