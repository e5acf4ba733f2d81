"""The panel that shows where a frame's time goes."""

import time

from raygrip import ui
from raygrip.ecs import Entity, World
from raygrip.ecs.frame import StageTimes

from .overlay import STYLE, pin

REFRESH_SECONDS = 0.5
_STAGES = {
    "Input": ("First",),
    "Picking and events": ("PreUpdate", "StateTransition"),
    "Fixed steps": ("FixedUpdate",),
    "Update": ("Update",),
    "Layout and the rest": ("PostUpdate", "Last"),
    "Drawing": ("draw",),
}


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
            panel = ui.Panel(*rows, on_top=True, **STYLE)
            panel.restyle(gap=2, width=340)
            self._panel = pin(self._world, panel, "frame times", -1, 1)
            self._world.insert_resource(StageTimes())
            self._frames = -1  # as the frame under way is not timed
        elif self._panel is not None and not shown:
            self._panel.despawn()
            self._panel = None
            self._world.remove_resource(StageTimes)
        elif shown:
            self._frames += 1
            if not self._frames:
                self._restart()
            elif (elapsed := time.perf_counter() - self._since) >= REFRESH_SECONDS:
                self._write(self._world.resource(StageTimes), elapsed)
                self._restart()

    def _restart(self) -> None:
        self._world.resource(StageTimes).clear()
        self._frames, self._since = 0, time.perf_counter()

    def _write(self, times: StageTimes, elapsed: float) -> None:
        for stage, parts in (*_STAGES.items(), ("All of these", tuple(times))):
            self._labels[stage].text = f"{sum(times[part] for part in parts) / self._frames * 1000:.2f} ms"
        self._labels["Frame rate"].text = f"{self._frames / elapsed:.0f} Hz"
