"""The whole path, against a real OpenXR runtime."""

import faulthandler
import itertools
import os

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.app.loop import Loop
from raygrip.interaction import Held, Pointers
from raygrip.picking import Hovered
from raygrip.render.plugin import Rendering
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
    rig.remote.right.squeeze_force = 1.0
    assert rig.step().taken("right", "squeeze")
    rig.remote.right.pose.position[1] += 0.3
    rig.step(2)
    assert cube[rg.Transform].position == pytest.approx((0.5, 1.6, -1.2), abs=0.005)

    rig.point("left", LEFT, button)
    rig.step(3)
    click(rig, "left")
    assert [event.pointer for event in clicks] == [pointers.right, pointers.left]
    assert cube[Held].pointer is pointers.right

    rig.remote.right.squeeze_force = 0.0
    rig.step()
    assert names(grabs) == ["Grab", "Drop"]
    assert not grabs[1].cancelled
    assert cube[rg.Transform].position == pytest.approx((0.5, 1.6, -1.2), abs=0.005)


def test_both_eyes_of_the_compositor_show_the_panel_where_it_is(rig):
    colour, centre, half = (128, 0, 128), rg.Vec3(-0.25, 1.8, -0.7), rg.Vec3(0.15, -0.1, 0)
    style = {"width": 300, "height": 200, "background": "purple", "border_radius": 0, "border_width": 0}
    rig.app.spawn(ui.Panel(**style), rg.Transform(centre))
    seen, paint = [], rig.app.world.resource(Rendering).paint

    def note_views(views):
        seen[:] = views
        paint(views)

    rig.app.world.resource(Rendering).paint = note_views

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
    rig.remote.left.hand_tracked = rig.remote.right.hand_tracked = False
    rig.remote.head.pose.set((0.1, 1.7, 0.2), turn)
    rig.remote.left.pose.set(LEFT, turn)
    rig.remote.left.trigger, rig.remote.right.squeeze_force = 0.25, 0.7
    rig.remote.right.thumbstick[:] = 0.5, -1
    rig.remote.right.a_click = rig.remote.left.b_click = rig.remote.left.thumbstick_click = True
    rig.remote.left.trackpad[:], rig.remote.left.linear_velocity[:] = (0.25, 0.5), (0.5, 0, 0)
    given = rig.step().input
    assert (given.right.primary.pressed, given.left.secondary.pressed, given.left.stick_click.held) == (
        True,
    ) * 3
    assert (given.left.primary.held, given.left.trackpad, given.left.joints) == (False, (0.25, 0.5), None)
    assert given.left.profile == "valve/index_controller"
    assert given.left.grip.velocity == pytest.approx((0.5, 0, 0), abs=1e-5)
    for pose, position in ((given.head, (0.1, 1.7, 0.2)), (given.left.aim, LEFT), (given.left.grip, LEFT)):
        assert pose.valid
        assert (*pose.position, *pose.rotation) == pytest.approx((*position, *turn), abs=1e-5)
    assert (given.left.trigger.value, given.left.trigger.held) == (0.25, False)
    assert (given.right.squeeze.value, given.right.squeeze.pressed) == (pytest.approx(0.8), True)
    assert given.right.stick == (0.5, -1)

    rig.remote.right.active = False
    lost = rig.step().input
    assert not lost.right.grip.valid
    assert lost.right.squeeze.cancelled
    assert lost.time > given.time
    rig.remote.right.active = rig.remote.left.hand_tracked = True
    back = rig.step().input
    assert (back.right.grip.valid, back.right.grip.velocity, back.right.squeeze.held) == (True, None, False)
    assert np.linalg.norm(back.left.joints[:, :3] - LEFT, axis=1).max() < 0.25


def test_the_runtime_accepts_haptic_pulses_for_the_hand_that_acts(rig):
    api = rig.app.world.resource(Loop).device.connection.actions._api
    real, answers = api.xrApplyHapticFeedback, []
    api.xrApplyHapticFeedback = lambda session, info, pulse: answers.append(
        (real(session, info, pulse), info.subaction_path)
    )
    rig.point("right", RIGHT, find(rig.app.world, "Reset"))
    rig.step(3)
    click(rig, "right")
    assert answers == [(0, api.path("/user/hand/right"))] * 2  # the hover, and the press


def test_a_loop_of_ones_own_follows_the_grip(validated):
    with rg.App(mode="headset") as app:
        rig = Rig(app)

        def operator():
            rig.remote.right.squeeze_force = float(app.input.focused)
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


FRAME_CALLS = [
    "xrWaitFrame",
    "xrBeginFrame",
    *["xrAcquireSwapchainImage", "xrWaitSwapchainImage"] * 4,  # colour and depth, for each eye
    *["xrReleaseSwapchainImage"] * 4,
    "xrEndFrame",
]


def spy(rig, functions, note):
    """Have `note(name, arguments)` called as each of these returns."""
    api = rig.app.world.resource(Loop).device.connection.session._api

    def wrap(name, real):
        def call(*arguments):
            code = real(*arguments)
            note(name, arguments)
            return code

        return call

    for name in set(functions):
        setattr(api, name, wrap(name, getattr(api, name)))


def test_frames_go_on_in_order_after_ctrl_c_in_any_call(rig):
    calls, interrupts = [], []

    def note(name, _):
        if calls[-1:] != [name] or name != "xrWaitSwapchainImage":  # which may time out
            calls.append(name)
        if name in interrupts:
            interrupts.clear()
            raise KeyboardInterrupt

    spy(rig, FRAME_CALLS, note)
    faulthandler.dump_traceback_later(60, exit=True)  # a second xrWaitFrame would block for ever
    for name in dict.fromkeys(FRAME_CALLS):
        interrupts.append(name)
        with pytest.raises(KeyboardInterrupt):
            rig.step()
        rig.step()
        calls.clear()
        rig.step()
        assert calls == FRAME_CALLS, name
    faulthandler.cancel_dump_traceback_later()


def test_the_runtime_is_called_in_our_context_after_the_app_used_another(rig):
    window, current = rig.app.world.resource(Loop).device._mirror.window, []
    rig.app.add_systems(rg.Update, lambda: window.glfw.make_context_current(None))
    spy(rig, FRAME_CALLS[1:], lambda *_: current.append(bool(window.glfw.get_current_context())))
    rig.step()
    assert set(current) == {True}


def test_the_mirror_shows_the_left_eye(rig):
    from OpenGL import GL

    # So near that only the left eye has it in the middle.
    rig.app.spawn(rg.Mesh.sphere(0.015), rg.Material("purple", unlit=True), rg.Transform((-0.03, 1.6, -0.1)))
    window, shown = rig.app.world.resource(Loop).device._mirror.window, []

    def read_middle():
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, 0)
        x, y = (side // 2 for side in window.size)
        shown.extend(bytes(GL.glReadPixels(x, y, 1, 1, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE))[:3])

    window.swap = read_middle
    rig.until(lambda: shown)
    assert shown == pytest.approx([128, 0, 128], abs=2)


def test_lopsided_eyes_are_drawn_as_the_runtime_gives_them(rig):
    angles = (-0.9, 0.7, 0.75, -0.85), (-0.7, 0.9, 0.75, -0.85)
    for eye, fov, x in zip(rig.remote.head.eyes, angles, (-0.03, 0.03), strict=True):
        eye.fov[:] = fov
        eye.pose.set((x, 0, 0))
    rig.remote.head.use_eyes = True
    seen = []
    rig.app.world.resource(Rendering).paint = seen.extend
    rig.step()
    assert np.array([view.fov for view in seen]) == pytest.approx(np.tan(angles), abs=1e-5)


@pytest.mark.parametrize("who", ["the app", "the runtime"])
def test_the_session_is_ended_before_it_is_destroyed(rig, who):
    ending, calls = ["xrRequestExitSession", "xrEndSession", "xrDestroySession", "xrDestroyInstance"], []
    spy(rig, ending, lambda name, _: calls.append(name))
    if who == "the runtime":  # as when the user quits from its menu
        rig.app.world.resource(Loop).device.connection.session.request_exit()
        assert len(list(itertools.islice(rig.app.frames(), 100))) < 100
    rig.app.close()
    assert calls == ending


def test_the_validation_layer_does_report_a_bad_call(monkeypatch, caplog):
    import xr

    monkeypatch.setenv("RAYGRIP_VALIDATE", "1")
    with rg.App(mode="headset") as app:
        app.step()
        session = app.world.resource(Loop).device.connection.session
        with pytest.raises(rg.DeviceError, match="XR_ERROR_VALIDATION_FAILURE"):
            session._api.xrSyncActions(session.handle, xr.ActionsSyncInfo(type=xr.StructureType.VIEW))
    assert "VUID" in caplog.text


def test_the_demo_finds_the_headset(tmp_path):
    done = python("-m", "raygrip", "demo", "--frames", "5", "--screenshot", "out.png", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "simulator" not in done.stderr
    assert (tmp_path / "out.png").stat().st_size > 50_000
