"""The simulator's hands, views and faults, driven by real X events."""

import numpy as np
import pytest
from PIL import ImageGrab

import raygrip as rg
from raygrip import ui
from raygrip.app.loop import Loop
from raygrip.devices.display import Fov
from raygrip.devices.simulator import device
from raygrip.interaction import Held, Locomotion, Teleportable
from raygrip.picking import Hovered
from raygrip.render.plugin import Rendering
from raygrip.testing.targets import find, visible_texts
from tests.support import extent_of, history, mask_of, names, pixel_of, record, sample

from .test_simulator import Desktop, xdotool

pytestmark = pytest.mark.desktop


@pytest.fixture
def desktop():
    with rg.App("Hands", mode="simulator") as app:
        app.world.insert_resource(rg.Environment(shadows=False))  # which software rendering is slow at
        desktop = Desktop(app)
        desktop.move_to((0, 1.6, -1))
        desktop.until(lambda: app.input.mouse.aim.valid)
        yield desktop


def do(desktop, *arguments):
    """Send events, and wait until the window has seen them: a marker follows them through the queue."""
    xdotool(*arguments)
    xdotool("key", "Home")
    desktop.until(lambda: any(stroke.key == "home" for stroke in desktop.app.input.typed))
    for _ in range(2):
        desktop.app.step()
    return desktop.app.input


def texts(desktop):
    return list(visible_texts(desktop.app.world).values())


def test_a_hand_moves_in_six_axes_and_has_every_button_and_the_stick(desktop):
    start = do(desktop, "key", "2")
    assert (start.left.aim.valid, start.right.aim.valid, start.mouse.aim.valid) == (True, True, False)
    moved = do(desktop, "mousemove_relative", "--", 80, -40, "click", "--repeat", 5, 4)
    assert moved.right.aim.position - start.right.aim.position == pytest.approx(
        (0.115, 0.058, -0.1), abs=0.015
    )
    do(desktop, "keydown", "r")
    turned = do(desktop, "mousemove_relative", "--", -60, -30, "click", "--repeat", 3, 4).right.aim
    do(desktop, "keyup", "r")
    assert turned.position == moved.right.aim.position
    assert turned.rotation.forward.x < -0.3
    assert turned.rotation.forward.y > 0.1
    assert (turned.rotation * (1, 0, 0)).y > 0.4

    held = do(desktop, "keydown", "z+x+c+v+b+i+l", "mousedown", 1, "mousedown", 3)
    assert all(getattr(held.right, name).held for name in rg.xr.input.BUTTONS)
    assert held.right.stick == (1, 1)
    assert held.left == start.left
    assert do(desktop, "keyup", "z+x+c+v+b+i+l", "key", "h").right.joints is not None
    back = do(desktop, "mouseup", 1, "mouseup", 3, "key", "0")
    assert (back.right.aim.valid, back.mouse.aim.valid) == (False, True)


def test_near_grab_two_hand_scale_poke_and_teleport_can_all_be_tried(desktop):
    app, clicks = desktop.app, []
    box = app.spawn(rg.Mesh.box(0.3), rg.Transform((0, 1.44, -0.45)), rg.Grabbable(scale_limits=(0.2, 5)))
    do(desktop, "key", "3")
    do(desktop, "key", "g")
    assert len(box[Held].pointers) == 2
    do(desktop, "keydown", "m")
    do(desktop, "mousemove_relative", 120, 0)
    do(desktop, "keyup", "m", "key", "g")
    assert box[rg.Transform].scale.x == pytest.approx(2, rel=0.1)
    box.despawn()

    hand = do(desktop, "key", "2").right.aim.position
    panel = app.spawn(
        ui.Panel(ui.Button("Poke", lambda: clicks.append(1))), rg.Transform(hand + rg.Vec3(0, 0, -0.13))
    )
    for wheel in (4, 4, 4, 5, 5, 5):
        do(desktop, "click", wheel)
    assert clicks == [1]
    panel.despawn()

    app.world.add_plugin(Locomotion())
    app.spawn(rg.Mesh.box((40, 0.1, 40)), rg.Transform((0, -0.05, 0)), Teleportable())
    app.step()
    do(desktop, "keydown", "i")
    do(desktop, "keyup", "i")
    desktop.until(lambda: app.origin.head[rg.GlobalTransform].position.z < -2)


def test_keys_drop_tracking_and_focus_and_say_so(desktop):
    desktop.app.spawn(ui.Panel(ui.Button("Hold")), rg.Transform((0, 1.6, -1)))
    events = record(desktop.app, rg.Press, rg.Cancel, rg.Click)
    for key, message in (("F4", "TRACKING IS LOST"), ("F5", "FOCUS IS LOST")):
        do(desktop, "mousedown", 1)
        xdotool("key", key)
        desktop.until(lambda message=message: message in texts(desktop))
        assert (desktop.app.input.focused, desktop.app.input.mouse.aim.valid) == (key == "F4", False)
        do(desktop, "key", key)
        do(desktop, "mouseup", 1)
        assert message not in texts(desktop)
    assert names(events) == ["Press", "Cancel"] * 2
    lost = do(desktop, "key", "1", "F4")
    assert (lost.left.aim.valid, lost.right.aim.valid) == (False, True)


def test_stereo_shows_both_eyes_and_the_mouse_works_in_either(desktop):
    centre, size = rg.Vec3(0.1, 1.7, -0.5), (320, 400)
    ball = desktop.app.spawn(rg.Mesh.sphere(0.02), rg.Material("red", unlit=True), rg.Transform(centre))
    do(desktop, "key", "F2")
    for index, x in enumerate((-0.0315, 0.0315)):
        expected = np.add(pixel_of(centre, size, Fov.of_window(size), (x, 1.6, 0)), (320 * index, 0))
        xdotool("mousemove", "--window", desktop.window, 5, 5)
        desktop.until(lambda: Hovered not in ball)
        do(desktop, "sleep", 0)
        mask = mask_of(np.asarray(ImageGrab.grab((100, 100, 740, 500))), (255, 0, 0))
        mask[:, 320 * (1 - index) : 320 * (2 - index)] = False
        assert np.reshape(extent_of(mask), (2, 2)).mean(axis=0) == pytest.approx(expected, abs=1.5)
        xdotool("mousemove", "--window", desktop.window, *np.rint(expected).astype(int))
        desktop.until(lambda: Hovered in ball)


def test_the_mouse_picks_what_is_for_the_desktop_until_the_window_shows_the_two_eyes(desktop):
    wall = desktop.app.spawn(rg.Mesh.plane(9), rg.VisibleTo("desktop"), rg.Transform((0, 1.6, -1)))
    xdotool("mousemove", "--window", desktop.window, 200, 150)
    desktop.until(lambda: Hovered in wall)
    do(desktop, "key", "F2")
    desktop.until(lambda: Hovered not in wall)


def test_the_frame_times_show_where_the_time_goes(desktop):
    def figures():
        shown = [
            text for entity, text in visible_texts(desktop.app.world).items() if times in entity.lineage()
        ]
        return {name: float(value.split()[0]) for name, value in zip(shown[::2], shown[1::2], strict=False)}

    desktop.app.add_systems(rg.Update, lambda: device.time.sleep(0.02))
    do(desktop, "key", "F3")
    times = desktop.app.world.find("frame times")
    desktop.until(lambda: any(text.endswith("Hz") for text in texts(desktop)))
    assert 20 <= figures()["Update"] < figures()["All of these"]
    assert figures()["Drawing"] > 0
    do(desktop, "key", "F3")
    assert not times.alive


def test_the_mouse_hits_what_is_under_it_on_a_hidpi_screen(desktop, monkeypatch):
    """X has no such screens, so the cursor's units are made two pixels wide, as on a Mac."""
    glfw = desktop.app.world.resource(Loop).device._window.glfw
    monkeypatch.setattr(glfw, "get_window_size", lambda _: (320, 200))
    desktop.size = 320, 200
    ball = desktop.app.spawn(rg.Mesh.sphere(0.02), rg.Transform((0.5, 1.9, -1)))
    desktop.move_to(ball)
    desktop.until(lambda: Hovered in ball)
    assert desktop.app.screenshot().shape == (400, 640, 4)


def test_a_minimised_window_draws_nothing_and_sleeps(desktop, monkeypatch):
    glfw, sleeps = desktop.app.world.resource(Loop).device._window.glfw, []
    monkeypatch.setattr(glfw, "get_window_attrib", lambda _, attribute: attribute == glfw.ICONIFIED)
    monkeypatch.setattr(device.time, "sleep", sleeps.append)
    monkeypatch.setattr(desktop.app.world.resource(Rendering), "paint", None)
    for _ in range(3):
        desktop.app.step()
    assert sleeps == [0.1] * 3


def test_mouse_and_keyboard_replay_under_the_driver_and_in_a_window(tmp_path, drive):
    def build():
        app = sample("hello")["build"]()
        app.spawn(ui.Panel(ui.TextInput(name="note")), rg.Transform((-0.5, 1.7, -1)))
        return app, history(app)

    app, recorded = build()
    app.mode = "simulator"
    with app:
        app.record(tmp_path / "desk.mcap")
        desktop = Desktop(app)
        desktop.move_to(find(app.world, "note"))
        do(desktop, "click", 1)
        do(desktop, "key", "W", "a", "Return")
        desktop.move_to(app.world.find("cube"))
        do(desktop, "mousedown", 3)
        do(desktop, "mousemove_relative", "--", -50, -90, "click", 4, "key", "w")
        do(desktop, "mouseup", 3)
        expected = recorded()
    assert "Wa" in expected[2]
    assert "Drop" in [event[1] for event in expected[0]]

    app, replayed = build()
    drive(app, replay=tmp_path / "desk.mcap").play()
    assert replayed() == expected

    app, replayed = build()
    app.mode = "simulator"
    with app:
        for _ in app.frames(replay=tmp_path / "desk.mcap"):
            last = replayed()
    assert last == expected
