"""The simulator's window under Wine and Wayland, with a real mouse and keyboard."""

import os
import time
import warnings

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.app.loop import Loop
from raygrip.devices.display import Fov
from raygrip.interaction import Held
from raygrip.testing.targets import find, visible_texts
from tests.support import pixel_of, sample, send_input, x_screen

SIZE, MIDDLE = (640, 400), (500, 380)


class Desktop:
    def __init__(self, app, scale):
        self.app, self.size = app, (SIZE[0] * scale, SIZE[1] * scale)
        app.step()
        self.glfw, handle = (
            app.world.resource(Loop).device._window.glfw,
            app.world.resource(Loop).device._window.handle,
        )
        self.glfw.set_window_size(handle, *SIZE)
        self.until("the window has its size", lambda: self.glfw.get_framebuffer_size(handle) == self.size)

        # Wayland does not tell a window where it is, but the cursor does. The key shows that it has arrived.
        texts = len(visible_texts(app.world))
        send_input("mousemove", *np.subtract(MIDDLE, 2), "sleep 0.2 mousemove", *MIDDLE, "key F1")
        self.until("F1 hides the help", lambda: len(visible_texts(app.world)) < texts)
        self.until("the mouse arrives", lambda: app.input.mouse.aim.valid)
        self.corner = np.rint(MIDDLE - np.multiply(self.glfw.get_cursor_pos(handle), scale)).astype(int)

    def until(self, what, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, f"it never happened that {what}"
            self.app.step()

    def move_to(self, target):
        point = target[rg.GlobalTransform].position if isinstance(target, rg.Entity) else target
        x, y = self.corner + pixel_of(point, self.size, Fov.of_window(self.size))
        send_input("mousemove", round(x), round(y))

    def clipboard(self):
        with warnings.catch_warnings(action="ignore"):  # glfw warns of an empty one
            return self.glfw.get_clipboard_string(None)

    def shows_the_screenshot(self):
        (x, y), expected = self.corner, self.app.screenshot()[..., :3].astype(int)
        seen = x_screen(os.environ["XR_RIG_DESKTOP"])[y : y + self.size[1], x : x + self.size[0]]
        if seen.shape != expected.shape or seen.std() < 10:
            return False
        return (np.abs(seen - expected) > 1).mean() < 0.005  # the cursor covers a little


@pytest.mark.parametrize(
    ("system", "scale"),
    [
        pytest.param("WIN32", 1, marks=pytest.mark.wine, id="wine"),
        pytest.param("WAYLAND", 1, marks=pytest.mark.wayland, id="wayland"),
        pytest.param("WAYLAND", 2, marks=pytest.mark.wayland("--scale=2"), id="scale2"),
        pytest.param("X11", 1, marks=pytest.mark.wayland("--xwayland"), id="xwayland"),
    ],
)
def test_the_window_shows_the_scene_and_takes_mouse_wheel_keys_and_clipboard(monkeypatch, system, scale):
    monkeypatch.setenv("RAYGRIP_MODE", "simulator")
    with sample("hello")["build"]() as app:
        app.world.insert_resource(rg.Environment(shadows=False))
        field = ui.TextInput()
        box = app.spawn(ui.Panel(field), rg.Transform((-0.6, 1.8, -1.2)))
        cube, goal = app.world.find("cube"), rg.Vec3(0.3, 1.9, -1.2)
        place, desktop = cube[rg.Transform], Desktop(app, scale)
        assert desktop.glfw.get_platform() == getattr(desktop.glfw, f"PLATFORM_{system}")
        desktop.until("the window shows the picture", desktop.shows_the_screenshot)

        desktop.move_to(cube)
        send_input("mousedown 3")
        desktop.until("the right button grabs", lambda: Held in cube)
        desktop.move_to(goal)
        desktop.until("the cube follows", lambda: place.position.distance(goal) < 0.1)
        send_input("click --repeat 3 4")
        desktop.until("the wheel pushes", lambda: place.position.z < -1.4)
        send_input("mouseup 3")
        desktop.until("the cube drops", lambda: Held not in cube)
        desktop.move_to(find(app.world, "Reset"))
        send_input("click 1")
        desktop.until("a click resets", lambda: place.position == (0.5, 1.3, -1.2))

        desktop.move_to(box)
        send_input("click 1")
        desktop.until("the field takes the keys", lambda: field.focused)
        send_input("key --delay 60 H i")
        desktop.until("text is typed", lambda: field.value == "Hi")
        send_input("key ctrl+a ctrl+c")  # Wayland offers a copy for pasting only from a later frame on
        desktop.until("it is copied", lambda: desktop.clipboard() == b"Hi")
        send_input("key End ctrl+v")
        desktop.until("it is pasted", lambda: field.value == "HiHi")
        send_input("key Return")
        desktop.until("Enter leaves the field", lambda: not field.focused)
        send_input("keydown w")
        desktop.until("W walks", lambda: app.input.head.position.z < 0)
