"""The whole path, against a real OpenXR runtime."""

import os
import subprocess

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.interaction import Held, Pointers
from raygrip.picking import Hovered
from raygrip.testing.targets import find
from tests.support import extent_of, mask_of, names, pixel_of, python, record, sample, x_screen

from .conftest import Rig

pytestmark = pytest.mark.monado

HOME = (0.5, 1.3, -1.2)
LEFT, RIGHT = (-0.2, 1.3, -0.2), (0.2, 1.3, -0.2)


def click(rig, side):
    for getattr(rig.remote, side).trigger in (1.0, 0.0):
        rig.step(2)


def test_a_controller_clicks_the_button_and_carries_the_cube_while_the_other_works(rig):
    world = rig.app.world
    cube, button, pointers = world.find("cube"), find(world, "Reset"), world.resource(Pointers)
    clicks, grabs = record(rig.app, rg.Click), record(cube, rg.Grab, rg.Drop)

    cube[rg.Transform].position = (0.7, 1.3, -1.2)
    rig.point("right", RIGHT, button)
    rig.step(3)
    assert button[Hovered].pointers == {pointers.right}
    click(rig, "right")
    assert cube[rg.Transform].position == HOME

    rig.point("right", RIGHT, cube)
    rig.until(lambda: Hovered in cube)
    rig.step(40)
    rig.remote.right.squeeze = 1.0
    assert rig.step().taken("right", "squeeze")
    rig.remote.right.pose.position[1] += 0.3
    rig.step(2)
    assert cube[rg.Transform].position == pytest.approx((0.5, 1.6, -1.2), abs=0.005)

    rig.point("left", LEFT, button)
    rig.step(3)
    click(rig, "left")
    assert [event.pointer for event in clicks] == [pointers.right, pointers.left]
    assert cube[Held].pointer is pointers.right

    rig.remote.right.squeeze = 0.0
    rig.step()
    assert names(grabs) == ["Grab", "Drop"]
    assert not grabs[1].cancelled
    assert cube[rg.Transform].position == pytest.approx((0.5, 1.6, -1.2), abs=0.005)


def test_both_eyes_of_the_compositor_show_the_panel_where_it_is(rig):
    colour, centre, half = (128, 0, 128), rg.Vec3(-0.25, 1.8, -0.7), rg.Vec3(0.15, -0.1, 0)
    style = {"width": 300, "height": 200, "background": "purple", "border_radius": 0, "border_width": 0}
    rig.app.spawn(ui.Panel(**style), rg.Transform(centre))
    seen, paint = [], rig.app._paint

    def note_views(views):
        seen[:] = views
        paint(views)

    rig.app._paint = note_views

    def misses():
        for view, picture in zip(seen, np.hsplit(x_screen(os.environ["XR_RIG_SCREEN"]), 2), strict=True):
            size = picture.shape[1::-1]
            corners = [
                pixel_of(c, size, view.fov, view.pose.position) for c in (centre - half, centre + half)
            ]
            yield np.abs(np.ravel(corners) - extent_of(mask_of(picture, colour))).max()

    rig.until(lambda: len(seen) == 2 and all(miss < 2.5 for miss in misses()))
    left, right = (view.pose.position for view in seen)
    assert 0.05 < right.x - left.x < 0.08
    assert left.lerp(right, 0.5) == pytest.approx((0, 1.6, 0), abs=1e-4)


def test_input_has_what_the_controllers_and_the_head_do(rig):
    turn = rg.Quat.from_euler(yaw_deg=30, pitch_deg=-10)
    rig.remote.head.pose.set((0.1, 1.7, 0.2), turn)
    rig.remote.left.pose.set(LEFT, turn)
    rig.remote.left.trigger, rig.remote.right.squeeze = 0.25, 0.75
    rig.remote.right.thumbstick[:] = 0.5, -1
    given = rig.step().input
    for pose, position in ((given.head, (0.1, 1.7, 0.2)), (given.left.aim, LEFT), (given.left.grip, LEFT)):
        assert pose.valid
        assert (*pose.position, *pose.rotation) == pytest.approx((*position, *turn), abs=1e-5)
    assert (given.left.trigger.value, given.left.trigger.held) == (0.25, False)
    assert (given.right.squeeze.value, given.right.squeeze.pressed) == (0.75, True)
    assert given.right.stick == (0.5, -1)

    rig.remote.right.active = False
    lost = rig.step().input
    assert not lost.right.grip.valid
    assert lost.right.squeeze.cancelled
    assert lost.time > given.time


def test_the_runtime_accepts_haptic_pulses(rig):
    api = rig.app._device._connection.actions._api
    real, answers = api.xrApplyHapticFeedback, []
    api.xrApplyHapticFeedback = lambda *arguments: answers.append(real(*arguments))
    rig.point("right", RIGHT, find(rig.app.world, "Reset"))
    rig.step(3)
    click(rig, "right")
    assert answers == [0, 0]  # the hover, and the press


def test_a_loop_of_ones_own_follows_the_grip(validated):
    with rg.App(mode="headset") as app:
        rig = Rig(app)

        def operator():
            rig.remote.right.squeeze = float(app.input.focused)
            rig.remote.send()
            if app.input.right.squeeze.held:
                app.quit()

        app.add_systems(rg.Update, operator)
        sample("follow")["teleoperate"](app)
    assert app.world.find("tip")[rg.Transform].position == pytest.approx((0.2, 1.1, -0.7), abs=1e-5)


def test_frames_stay_balanced_after_an_exception_and_a_closed_app_runs_again(rig):
    failures = [ValueError("once")]

    def fail():
        if failures:
            raise failures.pop()

    rig.app.add_systems(rg.Update, fail)
    with pytest.raises(ValueError, match="once"):
        rig.step()
    assert rig.step(2).input.focused
    rig.app.close()
    rig.app.step()
    rig.until(lambda: rig.app.input.focused)
    assert rig.app.screenshot(size=(64, 36)).std() > 10


def test_the_scene_outlives_the_runtime():
    with sample("hello")["build"]() as app:
        rig, cube = Rig(app), app.world.find("cube")
        drops = record(cube, rg.Drop)
        rig.point("right", RIGHT, cube)
        rig.until(lambda: Hovered in cube)
        rig.remote.right.squeeze = 1.0
        rig.until(lambda: Held in cube)
        subprocess.run([os.environ["XR_RIG_RESTART"]], check=True, stdout=subprocess.DEVNULL)
        assert not app.step().input.focused
        assert [drop.cancelled for drop in drops] == [True]
        rig.connect()
        rig.point("left", LEFT, cube)
        rig.until(lambda: Hovered in cube)


def test_the_validation_layer_does_report_a_bad_call(monkeypatch, caplog):
    import xr

    monkeypatch.setenv("RAYGRIP_VALIDATE", "1")
    with rg.App(mode="headset") as app:
        app.step()
        session = app._device._connection.session
        with pytest.raises(rg.DeviceError, match="XR_ERROR_VALIDATION_FAILURE"):
            session._api.xrSyncActions(session.handle, xr.ActionsSyncInfo(type=xr.StructureType.VIEW))
    assert "VUID" in caplog.text


def test_the_demo_finds_the_headset(tmp_path):
    done = python("-m", "raygrip", "demo", "--frames", "5", "--screenshot", "out.png", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "simulator" not in done.stderr
    assert (tmp_path / "out.png").stat().st_size > 50_000
