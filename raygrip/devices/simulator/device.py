"""The simulator: keys move the head, and the mouse is a ray from it or moves the hands."""

from __future__ import annotations

import time
import weakref
from collections.abc import Set

from raygrip.ecs import World
from raygrip.feel import Feel
from raygrip.scene import Quat, Vec3
from raygrip.scene.limits import Limits
from raygrip.xr.buttons import ButtonTracker
from raygrip.xr.device import EYE_HEIGHT, Device, Output
from raygrip.xr.input import SIDES, Input, Mouse, Pose, Side
from raygrip.xr.keyboard import share_clipboard

from ..display import DESKTOP_SIZE, Display, Paint, Size, frames_missed
from ..gl.keys import WindowKeys
from ..gl.mouse import MouseState, WindowMouse
from ..gl.window import Window
from .hands import SimulatedHands
from .hints import HAND_CONTROLS, OTHER_CONTROLS, RAY_CONTROLS, Controls, Hints
from .screen import Screen

WALK_SPEED = 1.4
TURN_SPEED_DEG = 90.0
SHORTEST_FRAME = 1 / 240
"""Some drivers ignore vsync."""
MINIMISED_FRAME = 0.1
USUAL_HZ = 60.0

_CHOICES: dict[str, tuple[Side, ...]] = {"0": (), "1": ("left",), "2": ("right",), "3": SIDES}
_NAMED = (
    *"0123ABCDEGHIJKLMQRSTVWXZ",
    "F1",
    "F2",
    "F3",
    "F4",
    "F5",
    "LEFT",
    "RIGHT",
    "UP",
    "DOWN",
    "LEFT_SHIFT",
)


class Simulator(Device):
    reusable = True

    def __init__(self, title: str) -> None:
        self._window = Window(title, DESKTOP_SIZE, vsync=True)
        self._keys, self._hints = WindowKeys(self._window), Hints()
        self._wants_text = False
        self._mouse, self._screen = WindowMouse(self._window), Screen(self._window)
        self._hands = SimulatedHands()
        self._key_names = {getattr(self._window.glfw, f"KEY_{name}"): name for name in _NAMED}
        self._key_names[self._window.glfw.KEY_RIGHT_SHIFT] = "LEFT_SHIFT"
        self._head = Pose(Vec3(0, EYE_HEIGHT, 0), valid=True, tracked=True)
        self._yaw_deg = self._pitch_deg = 0.0
        self._cursor: tuple[float, float] | None = None
        self._shows_help = self._focused = self._mouse_tracked = True
        self._left, self._right = ButtonTracker(), ButtonTracker()
        for button in (self._left, self._right):
            button.update(0, Feel())  # the first click may come before the first frame
        self._rate_hz = self._window.monitor_hz
        self._shortest_frame = SHORTEST_FRAME if self._window.vsync else 1 / (self._rate_hz or USUAL_HZ)
        self._opened = self._polled = time.perf_counter_ns()

    def open(self, world: World) -> None:
        self._world = weakref.proxy(world)  # it may outlive the app
        world.insert_resource(Display(self._show, self._window, self._picture_size))
        world.insert_resource(self._hints)
        share_clipboard(world, self._keys)

    def poll(self, feel: Feel) -> Input:
        if all(self._window.size):
            time.sleep(max(0, self._shortest_frame - (time.perf_counter_ns() - self._polled) / 1e9))
        else:
            time.sleep(MINIMISED_FRAME)
        self.finished = self._window.handle_events()
        before, self._polled = self._polled, time.perf_counter_ns()
        keys = self._take_keys()
        self._move_head(keys, min((self._polled - before) / 1e9, 0.25))
        state, wheel, typed = self._mouse.take_mouse(), self._mouse.take_wheel(), self._keys.take()
        self._move_hands(state, wheel[1], keys)
        self._hints.controls = self._controls()

        head = self._head if self._focused and not state.cancelled else None
        left, right = (self._hands.read(side, head, self._clicked(state), keys, feel) for side in SIDES)
        sideways = "LEFT_SHIFT" in keys  # few mice have a sideways wheel
        mouse = self._read_mouse(state, (sum(wheel), 0.0) if sideways else wheel, feel)
        return Input(
            self._polled - self._opened,
            self._focused,
            self._head,
            left,
            right,
            mouse,
            typed if self._focused else (),
            display_hz=self._rate_hz,
            missed_frames=0
            if before == self._opened
            else frames_missed(self._polled - before, self._rate_hz),
        )

    def send(self, output: Output) -> None:
        self._wants_text = output.wants_text

    def close(self) -> None:
        self._window.close()

    def _show(self, paint: Paint) -> None:
        self._screen.draw(self._head, paint)
        if limits := self._world.get_resource(Limits):
            limits.pick_as(sum(self._screen.viewers))

    def _picture_size(self) -> Size:
        return self._window.size if all(self._window.size) else DESKTOP_SIZE

    def _take_keys(self) -> set[str]:
        """Act on taps, and return the keys that count as down. A quick tap does, for one frame."""
        tapped = [self._key_names.get(key, "") for key in self._keys.take_tapped()]
        for key in tapped:
            self._shows_help ^= key == "F1"
            self._screen.stereo ^= key == "F2"
            self._hints.frame_times ^= key == "F3"
            self._focused ^= key == "F5"
            if key == "F4":
                self._hands.toggle_tracking()
                self._mouse_tracked ^= not self._hands.chosen
            elif self._wants_text:
                continue
            elif key in _CHOICES:
                self._hands.choose(_CHOICES[key])
                self._cursor = None  # what the mouse did before that was not meant for these hands
            else:
                self._hands.tap(key)
        return (
            set()
            if self._wants_text
            else {*tapped, *(self._key_names.get(key, "") for key in self._keys.held)}
        )

    def _controls(self) -> Controls:
        """What is wrong on purpose is shown even with the help hidden, or it would look like a fault."""
        tracked = self._hands.tracked if self._hands.chosen else self._mouse_tracked
        faults = {("F4", "TRACKING IS LOST"): not tracked, ("F5", "FOCUS IS LOST"): not self._focused}
        usual = (HAND_CONTROLS if self._hands.chosen else RAY_CONTROLS) + OTHER_CONTROLS
        return (*(fault for fault, is_on in faults.items() if is_on), *(usual if self._shows_help else ()))

    def _move_head(self, keys: Set[str], seconds: float) -> None:
        def axis(negative: str, positive: str) -> int:
            return (positive in keys) - (negative in keys)

        x, y = (pixels * self._screen.pixel_deg for pixels in self._mouse.take_middle_drag())
        self._yaw_deg += axis("RIGHT", "LEFT") * TURN_SPEED_DEG * seconds - x
        self._pitch_deg += axis("DOWN", "UP") * TURN_SPEED_DEG * seconds - y
        self._pitch_deg = max(-89.0, min(89.0, self._pitch_deg))
        position, step = self._head.position, Vec3(axis("A", "D"), axis("Q", "E"), axis("W", "S"))
        if step.length:
            speed = WALK_SPEED * (3 if "LEFT_SHIFT" in keys else 1)
            position += Quat.from_euler(yaw_deg=self._yaw_deg) * step.normalized() * (speed * seconds)
        self._head = Pose(
            position, Quat.from_euler(yaw_deg=self._yaw_deg, pitch_deg=self._pitch_deg), True, True
        )

    def _move_hands(self, state: MouseState, notches: float, keys: Set[str]) -> None:
        before, self._cursor = self._cursor, state.cursor
        right = down = 0.0
        if before and state.cursor and self._window.glfw.MOUSE_BUTTON_MIDDLE not in state.buttons:
            right, down = (
                (new - old) * self._screen.pixel_deg for new, old in zip(state.cursor, before, strict=True)
            )
        self._hands.move(right, down, notches, keys)

    def _clicked(self, state: MouseState) -> set[str]:
        glfw = self._window.glfw
        buttons = {"trigger": glfw.MOUSE_BUTTON_LEFT, "squeeze": glfw.MOUSE_BUTTON_RIGHT}
        return {name for name, button in buttons.items() if button in state.buttons}

    def _read_mouse(self, state: MouseState, wheel: tuple[float, float], feel: Feel) -> Mouse:
        is_ray, clicked = self._focused and not self._hands.chosen, self._clicked(state)
        left, right = (
            button.update(float(name in clicked) if is_ray and not state.cancelled else None, feel)
            for button, name in ((self._left, "trigger"), (self._right, "squeeze"))
        )
        if not (is_ray and self._mouse_tracked and state.cursor):
            return Mouse(Pose(), left, right, window_aspect=self._screen.aspect)
        aim = self._screen.aim(self._head, state.cursor)
        return Mouse(aim, left, right, wheel, self._screen.pixel_deg, self._screen.aspect)
