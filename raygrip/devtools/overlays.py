"""The panels that a device shows over the view: its controls, and the frame's times."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager

from raygrip import ui
from raygrip.ecs import Entity, World
from raygrip.ecs.frame import StageTimes
from raygrip.picking import Intangible
from raygrip.scene import Transform
from raygrip.xr import Origin
from raygrip.xr.device import Controls

# At a metre from the eye, the simulator always shows at least this far to each side, and up and down.
HALF_WIDTH, HALF_HEIGHT = 0.72, 0.56
REFRESH_SECONDS = 0.5

_LOOK: ui.StyleOptions = {
    "padding": (10, 16),
    "border_radius": 18,
    "border_width": 0,
    "background": "#12151bf7",
    "color": "#d3d9e4",
    "font_size": 20,
}
_STAGES = {
    "Input": ("First",),
    "Picking and events": ("PreUpdate", "StateTransition"),
    "Fixed steps": ("FixedUpdate",),
    "Update": ("Update",),
    "Layout and the rest": ("PostUpdate", "Last"),
    "Drawing": ("draw",),
}


def _show(world: World, panel: ui.Panel, name: str, right: float, up: float) -> Entity:
    """Against the edges of the view that `right` and `up`, from -1 to 1, name."""
    entity = world.spawn(panel, Intangible(), name=name, parent=world.resource(Origin).head)
    width, height = (side / 2000 for side in panel.rect[2:])
    entity[Transform].position = right * (HALF_WIDTH - width), up * (HALF_HEIGHT - height), -1
    return entity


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
            panel = ui.Panel(*(_entry(keys, action) for keys, action in controls), on_top=True, **_LOOK)
            panel.restyle(
                flex_direction="row", flex_wrap="wrap", justify_content="center", gap=6, max_width=1200
            )
            self._panel = _show(self._world, panel, "help", 0, -1)


def _entry(keys: str, action: str) -> ui.Widget:
    cap = ui.Label(
        keys, font_weight="bold", color="#f2f4f8", background="#343b49", padding=(4, 10), border_radius=9
    )
    return ui.Row(cap, ui.Label(action), gap=9, margin=(0, 9))


class FrameTimes:
    """The mean time of each stage on the main thread, without the wait for the next frame."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._panel: Entity | None = None
        self._labels: dict[str, ui.Label] = {}
        self._frames, self._since = 0, 0.0

    def show(self, shown: bool) -> None:
        """Call it once a frame."""
        if shown and self._panel is None:
            self._labels = {
                stage: ui.Label(font_weight="bold") for stage in (*_STAGES, "All of these", "Frame rate")
            }
            rows = (ui.Row(ui.Label(stage, flex_grow=1), label) for stage, label in self._labels.items())
            panel = ui.Panel(*rows, on_top=True, **_LOOK)
            panel.restyle(gap=2, width=340)
            self._panel = _show(self._world, panel, "frame times", -1, 1)
            self._restart()
        elif self._panel is not None and not shown:
            self._panel.despawn()
            self._panel = None
            self._world.remove_resource(StageTimes)
        elif shown:
            self._frames += 1
            if (elapsed := time.perf_counter() - self._since) >= REFRESH_SECONDS:
                self._write(self._world.resource(StageTimes), elapsed)
                self._restart()

    @contextmanager
    def drawing(self) -> Iterator[None]:
        start = time.perf_counter()
        yield
        if (times := self._world.get_resource(StageTimes)) is not None:
            times["draw"] += time.perf_counter() - start

    def _restart(self) -> None:
        self._world.insert_resource(StageTimes())
        self._frames, self._since = 0, time.perf_counter()

    def _write(self, times: StageTimes, elapsed: float) -> None:
        for stage, parts in (*_STAGES.items(), ("All of these", tuple(times))):
            self._labels[stage].text = f"{sum(times[part] for part in parts) / self._frames * 1000:.2f} ms"
        self._labels["Frame rate"].text = f"{self._frames / elapsed:.0f} Hz"
