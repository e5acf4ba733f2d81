"""The simulator in a desktop window."""

from __future__ import annotations

import time
import weakref

from raygrip._base.frozen import altered
from raygrip.ecs import World
from raygrip.feel import Feel
from raygrip.scene.limits import Limits
from raygrip.xr.device import Device, Output
from raygrip.xr.input import Input
from raygrip.xr.keyboard import share_clipboard

from ..display import DESKTOP_SIZE, Display, Paint, Size, frames_missed
from ..gl.keys import WindowKeys
from ..gl.mouse import WindowMouse
from ..gl.window import Window
from .screen import Screen
from .user import KEYS, SimulatedUser, WindowEvents

SHORTEST_FRAME = 1 / 240
"""Some drivers ignore vsync."""
MINIMISED_FRAME = 0.1
USUAL_HZ = 60.0


class Simulator(Device):
    reusable = True

    def __init__(self, title: str) -> None:
        self._window = Window(title, DESKTOP_SIZE, vsync=True)
        self._keys, self._mouse = WindowKeys(self._window), WindowMouse(self._window)
        self._user, self._screen = SimulatedUser(), Screen(self._window)
        glfw = self._window.glfw
        self._key_names = {getattr(glfw, f"KEY_{name}"): name for name in KEYS if name != "SHIFT"}
        self._key_names |= {glfw.KEY_LEFT_SHIFT: "SHIFT", glfw.KEY_RIGHT_SHIFT: "SHIFT"}
        self._rate_hz = self._window.monitor_hz
        self._shortest_frame = SHORTEST_FRAME if self._window.vsync else 1 / (self._rate_hz or USUAL_HZ)
        self._opened = self._polled = time.perf_counter_ns()

    def open(self, world: World) -> None:
        self._world = weakref.proxy(world)  # it may outlive the app
        world.insert_resource(Display(self._show, self._window, self._picture_size))
        world.insert_resource(self._user.hints)
        share_clipboard(world, self._keys)

    def poll(self, feel: Feel) -> Input:
        if all(self._window.size):
            time.sleep(max(0, self._shortest_frame - (time.perf_counter_ns() - self._polled) / 1e9))
        else:
            time.sleep(MINIMISED_FRAME)
        self.finished = self._window.handle_events()
        before, self._polled = self._polled, time.perf_counter_ns()
        gap_ns = self._polled - before
        return altered(
            self._user.read(self._take_events(), gap_ns / 1e9, feel),
            time_ns=self._polled - self._opened,
            display_hz=self._rate_hz,
            missed_frames=0 if before == self._opened else frames_missed(gap_ns, self._rate_hz),
        )

    def send(self, output: Output) -> None:
        self._user.wants_text = output.wants_text

    def close(self) -> None:
        self._window.close()

    def _show(self, paint: Paint) -> None:
        self._screen.draw(self._user, paint)
        if limits := self._world.get_resource(Limits):
            limits.pick_as(sum(self._user.viewers))

    def _picture_size(self) -> Size:
        return self._window.size if all(self._window.size) else DESKTOP_SIZE

    def _take_events(self) -> WindowEvents:
        mouse, keys, state = self._mouse, self._keys, self._mouse.take_mouse()
        return WindowEvents(
            self._window.cursor_size,
            state.cursor,
            state.buttons,
            state.cancelled,
            mouse.take_wheel(),
            mouse.take_middle_drag(),
            [self._key_names.get(key, "") for key in keys.take_tapped()],
            {self._key_names.get(key, "") for key in keys.held},
            keys.take(),
        )
