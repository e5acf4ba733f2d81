"""The panel that lists the simulator's controls."""

from raygrip import ui
from raygrip.devices.simulator.hints import Controls
from raygrip.ecs import Entity, World

from .overlay import STYLE, pin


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
            panel = ui.Panel(*(_entry(keys, action) for keys, action in controls), on_top=True, **STYLE)
            panel.restyle(
                flex_direction="row", flex_wrap="wrap", justify_content="center", gap=6, max_width=1200
            )
            self._panel = pin(self._world, panel, "help", 0, -1)


def _entry(keys: str, action: str) -> ui.Widget:
    cap = ui.Label(
        keys, font_weight="bold", color="#f2f4f8", background="#343b49", padding=(4, 10), border_radius=9
    )
    return ui.Row(cap, ui.Label(action), gap=9, margin=(0, 9))
