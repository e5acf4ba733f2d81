"""The simulator's window, driven by real X events."""

import os
import subprocess
import time

import pytest

import raygrip as rg
from raygrip.app.loop import Loop
from raygrip.devices.display import Fov
from raygrip.interaction import Dial, Held, Locomotion, Teleportable
from raygrip.picking import Hovered, Pressed
from raygrip.testing.targets import find, visible_texts
from tests.support import names, pixel_of, python, record, sample

pytestmark = pytest.mark.desktop


def xdotool(*arguments):
    return subprocess.run(
        ["xdotool", *map(str, arguments)], check=True, capture_output=True, text=True
    ).stdout


class Desktop:
    def __init__(self, app):
        self.app = app
        app.step()
        self.window = xdotool("search", "--name", app.title).split()[0]
        self.resize(640, 400)
        xdotool("windowmove", self.window, 100, 100, "windowfocus", "--sync", self.window)

    def resize(self, *size):
        self.size = size
        xdotool("windowsize", "--sync", self.window, *size)
        self.until(lambda: self.app.world.resource(Loop).device._picture_size() == size)

    def move_to(self, target):
        point = target[rg.GlobalTransform].position if isinstance(target, rg.Entity) else target
        x, y = pixel_of(point, self.size, Fov.of_window(self.size))
        xdotool("mousemove", "--window", self.window, round(x), round(y))

    def until(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            self.app.step()


@pytest.fixture
def desktop(monkeypatch):
    monkeypatch.setenv("RAYGRIP_MODE", "simulator")
    with sample("hello")["build"]() as app:
        yield Desktop(app)


def test_the_mouse_drags_the_cube_and_clicks_the_button(desktop):
    world = desktop.app.world
    cube, transform = world.find("cube"), world.find("cube")[rg.Transform]
    grabs, clicks = record(cube, rg.Grab, rg.Drop), record(desktop.app, rg.Click)
    eye, goal = rg.Vec3(0, 1.6, 0), rg.Vec3(-0.5, 1.9, -1.2)

    desktop.move_to(cube)
    xdotool("mousedown", 3)
    desktop.until(lambda: Held in cube)
    desktop.move_to(goal)
    desktop.until(lambda: transform.position.distance(goal) < 0.01)
    xdotool("click", "--repeat", 3, 4)
    desktop.until(lambda: transform.position.distance(eye) > goal.distance(eye) * 1.25)
    xdotool("mouseup", 3)
    desktop.until(lambda: len(grabs) == 2)
    assert names(grabs) == ["Grab", "Drop"]
    assert not grabs[1].cancelled

    # The whole click and a move away fall between two frames.
    desktop.resize(500, 700)
    desktop.move_to(find(world, "Reset"))
    xdotool("click", 1, "mousemove", "--window", desktop.window, 5, 5)
    desktop.until(lambda: clicks)
    assert transform.position == (0.5, 1.3, -1.2)


def test_the_mouse_resizes_turns_a_dial_and_teleports(desktop):
    app, cube = desktop.app, desktop.app.world.find("cube")
    cube.insert(rg.Grabbable(scale_limits=(1, 1.2)))
    desktop.move_to(cube)
    xdotool("mousedown", 3, "keydown", "shift")
    desktop.until(lambda: Held in cube)
    xdotool("click", "--repeat", 3, 4)
    desktop.until(lambda: cube[rg.Transform].scale.x == pytest.approx(1.2))
    xdotool("mouseup", 3, "keyup", "shift")
    desktop.until(lambda: Held not in cube)

    cube.insert(dial := Dial((0, 0, 1)))
    xdotool("mousedown", 3)
    desktop.until(lambda: Held in cube)
    xdotool("click", 5)
    desktop.until(lambda: dial.value == pytest.approx(15))
    xdotool("mouseup", 3)

    app.world.add_plugin(Locomotion())
    app.spawn(rg.Mesh.box((20, 0.01, 20)), Teleportable())
    desktop.move_to((-1, 0, -4))
    xdotool("click", 1)
    desktop.until(lambda: app.origin.head[rg.GlobalTransform].position.distance((-1, 1.6, -4)) < 0.1)


def test_keys_walk_and_look_and_the_controls_are_shown(desktop):
    app = desktop.app

    def hold(key, condition):
        xdotool("keydown", key)
        desktop.until(condition)
        xdotool("keyup", key)

    def texts():
        return visible_texts(app.world).values()

    hold("w", lambda: app.input.head.position.z < -0.2)
    hold("d", lambda: app.input.head.position.x > 0.2)
    hold("Left", lambda: app.input.head.rotation.forward.x < -0.2)
    xdotool(
        "mousemove",
        "--window",
        desktop.window,
        300,
        100,
        "mousedown",
        2,
        "mousemove_relative",
        0,
        150,
        "mouseup",
        2,
    )
    desktop.until(lambda: app.input.head.rotation.forward.y < -0.3)
    assert {"Left click", "Right drag", "W A S D  Q E"} <= set(texts())
    xdotool("key", "F1")
    desktop.until(lambda: "Left click" not in texts())
    assert "Reset" in texts()


def test_hover_ends_when_the_mouse_leaves_the_window(desktop):
    wall = desktop.app.spawn(rg.Mesh.box((50, 50, 0.1)), rg.Transform((0, 0, -3)))
    xdotool("mousemove", "--window", desktop.window, 1, 200)
    desktop.until(lambda: Hovered in wall)
    xdotool("mousemove", 50, 300)
    desktop.until(lambda: Hovered not in wall)
    assert not desktop.app.input.mouse.aim.valid


def test_losing_focus_cancels_a_press(desktop):
    events = record(desktop.app, rg.Press, rg.Click, rg.Release, rg.Cancel)
    desktop.move_to(find(desktop.app.world, "Reset"))
    xdotool("mousedown", 1)
    desktop.until(lambda: events)
    with rg.App("Other") as other:
        other.step()
        xdotool("windowfocus", "--sync", xdotool("search", "--name", "Other").split()[0])
        desktop.until(lambda: len(events) > 1)
    xdotool("mouseup", 1)
    desktop.app.step()
    assert names(events) == ["Press", "Cancel"]


def test_the_window_shows_what_a_screenshot_does(desktop):
    import numpy as np
    from PIL import ImageGrab

    desktop.app.step()
    expected = desktop.app.screenshot()[..., :3].astype(int)
    desktop.until(
        lambda: np.abs(np.asarray(ImageGrab.grab((100, 100, 740, 500)))[..., :3] - expected).max() <= 1
    )
    assert expected.std() > 10


@pytest.mark.parametrize(
    ("prelude", "cause"),
    [("", "No OpenXR runtime is running"), ("sys.modules['xr'] = None", "pyopenxr cannot be loaded")],
    ids=["no runtime", "no loader"],
)
def test_without_a_headset_the_demo_says_why_in_one_line_and_opens_the_simulator(tmp_path, prelude, cause):
    program = f"import sys; {prelude or 'pass'}; from raygrip.cli import main; sys.exit(main())"
    environment = {**os.environ, "XR_RUNTIME_JSON": os.devnull}
    done = python(
        "-c", program, "demo", "--frames", "2", "--screenshot", "out.png", cwd=tmp_path, env=environment
    )
    assert done.returncode == 0, done.stderr
    (line,) = done.stderr.splitlines()
    assert cause in line
    assert "opening the simulator" in line
    assert (tmp_path / "out.png").stat().st_size > 50_000


def test_the_mouse_resizes_a_curved_window(desktop):
    panel = rg.ui.Panel(width=400, height=200, resizable=True, curve_radius=0.8)
    desktop.app.spawn(panel, rg.Transform((0, 1.6, -0.8)))
    grip = desktop.app.world.find("right grip")
    desktop.move_to(grip)
    desktop.until(lambda: Hovered in grip)
    xdotool("mousedown", 1)
    desktop.until(lambda: Pressed in grip)
    desktop.move_to(rg.Vec3(0, 1.6, 0) + rg.Quat.from_euler(yaw_deg=-22.5) * (0, 0, -0.8))
    desktop.until(lambda: abs(panel.rect.width - 501) < 4)
    xdotool("mouseup", 1)
