"""The simulator: keys move the head, and the mouse is a ray from it."""

from __future__ import annotations

import math
import time

from raygrip.feel import Feel
from raygrip.scene import Quat, Vec3

from ..buttons import ButtonTracker
from ..device import DESKTOP_SIZE, EYE_HEIGHT, Context, Device, Fov, Paint, Size
from ..gl.window import Window
from ..input import Input, Mouse, Pose, Side
from ..keyboard import WindowKeys
from .mouse import WindowMouse

WALK_SPEED = 1.4
TURN_SPEED_DEG = 90.0
SHORTEST_FRAME = 1 / 240
"""Some drivers ignore vsync."""

CONTROLS = (
    ("Left click", "press"),
    ("Right drag", "grab"),
    ("Wheel", "push, pull"),
    ("W A S D  Q E", "move"),
    ("Arrows, middle drag", "look"),
    ("F1", "hide"),
)


class Simulator(Device):
    def __init__(self, title: str) -> None:
        self.controls = CONTROLS
        self._window = Window(title, DESKTOP_SIZE, vsync=True)
        self._mouse = WindowMouse(self._window)
        self.keys: WindowKeys = WindowKeys(self._window)
        self._position = Vec3(0, EYE_HEIGHT, 0)
        self._yaw_deg = self._pitch_deg = 0.0
        self._head = Pose()
        self._left, self._right = ButtonTracker(), ButtonTracker()
        self._left.update(0, Feel())  # the first click may come before the first frame
        self._right.update(0, Feel())
        self._opened = self._polled = time.perf_counter_ns()
        from ..gl.target import Target

        self._target = Target(DESKTOP_SIZE)

    def poll(self, feel: Feel) -> Input:
        glfw = self._window.glfw
        if all(self._window.size):
            time.sleep(max(0, SHORTEST_FRAME - (time.perf_counter_ns() - self._polled) / 1e9))
            glfw.poll_events()
        else:
            glfw.wait_events_timeout(0.1)
        before, self._polled = self._polled, time.perf_counter_ns()
        self.finished = self._window.close_requested
        typed = self.keys.take()
        if sum(stroke.key == "f1" for stroke in typed) % 2:
            self.controls = () if self.controls else CONTROLS
        self._move_head(min((self._polled - before) / 1e9, 0.25))
        return Input(self._polled - self._opened, True, self._head, mouse=self._read_mouse(feel), typed=typed)

    def draw(self, paint: Paint) -> None:
        from ..gl.target import Target, copy_to_window

        size = self._window.size
        if not all(size):
            return
        self._window.make_current()
        if self._target.size != size:
            self._target.delete()
            self._target = Target(size)
        view = self._target.view(self._head, Fov.of_window(size))
        paint([view])
        copy_to_window(view, size)
        self._window.swap()

    def vibrate(self, side: Side, amplitude: float, seconds: float) -> None:
        pass

    def close(self) -> None:
        self._window.close()

    def _context(self) -> Context:
        return self._window

    def _picture_size(self) -> Size:
        return self._target.size

    def _view(self) -> tuple[Size, Fov]:
        """The size in the units of the cursor, which on some screens are not real pixels."""
        width, height = (max(1, side) for side in self._window.glfw.get_window_size(self._window.handle))
        return (width, height), Fov.of_window((width, height))

    def _pixel_deg(self) -> float:
        (_, height), fov = self._view()
        return math.degrees(2 * fov.up / height)

    def _move_head(self, seconds: float) -> None:
        glfw, keys = self._window.glfw, set() if self.keys_captured else self.keys.held

        def axis(negative: int, positive: int) -> int:
            return (positive in keys) - (negative in keys)

        x, y = (pixels * self._pixel_deg() for pixels in self._mouse.take_middle_drag())
        self._yaw_deg += axis(glfw.KEY_RIGHT, glfw.KEY_LEFT) * TURN_SPEED_DEG * seconds - x
        self._pitch_deg += axis(glfw.KEY_DOWN, glfw.KEY_UP) * TURN_SPEED_DEG * seconds - y
        self._pitch_deg = max(-89.0, min(89.0, self._pitch_deg))
        step = Vec3(axis(glfw.KEY_A, glfw.KEY_D), axis(glfw.KEY_Q, glfw.KEY_E), axis(glfw.KEY_W, glfw.KEY_S))
        if step.length:
            speed = WALK_SPEED * (3 if keys & {glfw.KEY_LEFT_SHIFT, glfw.KEY_RIGHT_SHIFT} else 1)
            self._position += Quat.from_euler(yaw_deg=self._yaw_deg) * step.normalized() * (speed * seconds)
        rotation = Quat.from_euler(yaw_deg=self._yaw_deg, pitch_deg=self._pitch_deg)
        self._head = Pose(self._position, rotation, valid=True, tracked=True)

    def _read_mouse(self, feel: Feel) -> Mouse:
        glfw, state = self._window.glfw, self._mouse.take_mouse()
        left, right = (
            tracker.update(None if state.cancelled else float(button in state.buttons), feel)
            for tracker, button in (
                (self._left, glfw.MOUSE_BUTTON_LEFT),
                (self._right, glfw.MOUSE_BUTTON_RIGHT),
            )
        )
        aim = Pose()
        if state.cursor is not None:
            (width, height), fov = self._view()
            x, y = 2 * state.cursor[0] / width - 1, 1 - 2 * state.cursor[1] / height
            turn = Quat.looking((x * fov.right, y * fov.up, -1))
            aim = Pose(self._position, self._head.rotation * turn, valid=True, tracked=True)
        across, up = self._mouse.take_wheel()
        if self.keys.held & {glfw.KEY_LEFT_SHIFT, glfw.KEY_RIGHT_SHIFT}:  # few mice have a sideways wheel
            across, up = across + up, 0.0
        return Mouse(aim, left, right, (across, up), self._pixel_deg())
