"""Draws a world on the display of its device, and into screenshots."""

from __future__ import annotations

import contextlib
import math
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from raygrip.devices.display import DESKTOP_SIZE, EYE_DISTANCE, WINDOW, Display, Fov, Pixels, Size, View
from raygrip.devices.gl.current import Context, kept_context
from raygrip.ecs import World, group
from raygrip.ecs.frame import StageTimes
from raygrip.ecs.life import Closed, Draw
from raygrip.ecs.timing import DRAWING, slow_calls_of
from raygrip.scene import Environment
from raygrip.scene.geometry import Geometry
from raygrip.scene.visible_to import VIEWERS
from raygrip.scripts.presenting import Presenting
from raygrip.ui.text.atlas import complete_text
from raygrip.xr import Pose

from .stats import DrawStats
from .stock import Stock

if TYPE_CHECKING:
    from .opengl.renderer import Renderer

_AS_USUAL = contextlib.nullcontext()
_PAUSE_SECONDS = 0.5
"""After so long without a picture, as when a headset is taken off, nobody waits for the next."""


class RenderPlugin:
    def build(self, world: World) -> None:
        world.insert_resource(Environment())
        rendering = world.insert_resource(Rendering(world))
        world.add_systems(Draw, group(rendering.show).in_set(DRAWING))
        world.add_systems(Closed, rendering.close)


class Rendering:
    """The resource with the renderer. It loads OpenGL only when the first picture is asked for."""

    def __init__(self, world: World) -> None:
        self.stats = DrawStats()
        self.renderer: Renderer | None = None
        self._world = world
        self._offscreen: Context | None = None
        self._showing, self._shown_at = False, -math.inf

    def show(self, world: World) -> None:
        if display := world.get_resource(Display):
            self._showing = True
            try:
                display.show(self.paint)
            finally:
                self._showing = False

    def paint(self, views: Sequence[View]) -> None:
        """Draw these views with the context that is current, which must always be the same one."""
        if (stock := self._world.get_resource(Stock)) is None:
            self._paint(views)
        else:
            with stock.taking():
                self._paint(views)

    def _paint(self, views: Sequence[View]) -> None:
        if self.renderer is None:
            from .opengl.renderer import Renderer

            self.renderer = Renderer(self._world)
        start = time.perf_counter()
        with complete_text() if self._world.get_resource(Presenting) else _AS_USUAL:
            self.stats = self.renderer.paint(views, running=self._showing)
        if self._showing:
            self._shown_at = time.perf_counter()
        slow_calls_of(self._world).note_stage(DRAWING, start)
        if (times := self._world.get_resource(StageTimes)) is not None:
            times[DRAWING] += time.perf_counter() - start

    def send_ahead(self, *coming: Geometry) -> Callable[[], bool]:
        """A test of whether frames are still uploading the scene as it is now, or this geometry."""
        if self.renderer is None:
            return lambda: False
        for geometry in coming:
            self.renderer.expect(geometry)
        frame = self.renderer.uploads.frame + 1
        return lambda: (
            self.renderer is not None
            and time.perf_counter() - self._shown_at < _PAUSE_SECONDS
            and self.renderer.uploads.is_behind(frame)
        )

    def capture(self, pose: Pose, size: Size | None, eye: str | None = None) -> Pixels:
        """A picture from this pose, as RGBA with its top row first."""
        display = self._world.get_resource(Display)
        size = size or (display.picture_size() if display else DESKTOP_SIZE)
        shift = {"left": -EYE_DISTANCE / 2, "right": EYE_DISTANCE / 2}.get(eye or "", 0.0)
        pose = Pose(pose.position + pose.rotation * (shift, 0, 0), pose.rotation, True)
        with kept_context():
            ((display.context if display else None) or self._own_context()).make_current()
            from raygrip.devices.gl.target import Target, take_errors

            take_errors()  # a runtime may have left one
            with Target(size) as target, complete_text():
                self.paint([target.view(pose, Fov.of_window(size), VIEWERS[eye] if eye else WINDOW)])
                return target.read()

    def close(self, world: World) -> None:
        offscreen, self._offscreen, self.renderer = self._offscreen, None, None
        world.remove_resource(Display)
        if offscreen:
            offscreen.close()

    def _own_context(self) -> Context:
        if self._offscreen is None:
            from raygrip.devices.gl.offscreen import open_offscreen

            self._offscreen = open_offscreen()
        return self._offscreen
