"""What Chromium draws from a stream, beside what OpenGL draws of the same world."""

import contextlib
import socket
from pathlib import Path

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.demo.scene import build as build_demo
from raygrip.testing import Driver
from raygrip.xr import Origin
from tests.samples.survey import write_survey
from tests.support import sample

from .canvas import Canvas, open_page
from .scenes import depths, everything, sky, waves

pytestmark = [pytest.mark.gl, pytest.mark.chromium]

MOST = 0.02
CLOSE = 0.004
"""For a test in which one small thing would be wrong."""
SAMPLES = {path.stem for path in (Path(rg.__file__).parents[1] / "samples").glob("*.py")}
WITHOUT_APP = {"arm", "teleop_zenoh_robot"}


@pytest.fixture(scope="module")
def page(webgl_browser):
    with contextlib.closing(open_page(webgl_browser)) as page:
        yield page


@pytest.fixture
def show(page):
    with contextlib.ExitStack() as stack:

        def show(app):
            user = app if isinstance(app, Driver) else stack.enter_context(Driver(app))
            user.step(3)
            stack.callback((canvas := Canvas(page, user)).painter.close)
            return canvas

        yield show


def build(name, folder):
    if name == "demo":
        return build_demo()
    for library in {"teleop": ["mujoco"], "teleop_zenoh": ["mujoco", "zenoh", "rosbags"]}.get(name, ()):
        pytest.importorskip(library)
    module = sample(name)
    if name == "follow":
        module["Robot"](app := rg.App())
        return app
    if name == "inspector":
        write_survey(folder / "survey.ply", 5000)
        return module["build"](folder / "survey.ply")
    if name == "teleop":
        return module["build"](folder, module["Camera"]((80, 60), fps=10))
    if name == "teleop_zenoh":
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        return module["build"](f"tcp/127.0.0.1:{port}")
    return module["build"](*[folder] * (name == "experiment"))


@pytest.mark.parametrize("name", ["demo", *sorted(SAMPLES - WITHOUT_APP)])
def test_each_sample_looks_as_in_opengl(show, name, tmp_path):
    canvas = show(build(name, tmp_path))
    if name == "inspector":
        canvas.user.wait_until(lambda: len(canvas.user.app.world.query(rg.PointCloud)))
    canvas.user.head.rotation = rg.Quat.from_euler(pitch_deg=-15)
    canvas.user.step(20)
    canvas.catch_up()
    assert canvas.difference() < MOST


def test_every_feature_and_its_changes_look_as_in_opengl(show, tmp_path):
    parts = everything(app := rg.App(), tmp_path)
    canvas = show(app)
    assert canvas.difference("left") < MOST
    assert canvas.difference("right") < MOST

    user = canvas.user
    user.right.bare = user.left.bare = True
    app.world.insert_resource(rg.Environment(image=sky()))
    parts.live.update(waves(128, 96, 2))
    parts.pair.update(waves(96, 96, 1), waves(96, 96, 5))
    parts.depth.update(depths(2), waves(129, 96, 2))
    parts.cloud[rg.PointCloud].update(parts.cloud[rg.PointCloud].points[:30], size=0.1)
    parts.plane[rg.Transform].rotation = rg.Quat.from_euler(yaw_deg=-50)
    parts.label.text = "Žluť"
    user.step(2)
    user.screenshot(size=(16, 9))  # which must not take the changes away
    canvas.catch_up()
    assert canvas.difference("right") < MOST


@pytest.mark.parametrize("scale", [3.0, (-1.0, 1.0, 1.0)])
def test_a_user_who_is_moved_and_scaled_sees_the_same(show, scale):
    canvas = show(sample("hello")["build"]())
    origin = canvas.user.app.world.resource(Origin).entity
    origin.insert(rg.Transform((0.2, -1 * (scale == 3), 1), rg.Quat.from_euler(yaw_deg=15), scale))
    canvas.user.step()
    canvas.catch_up()
    assert canvas.difference() < CLOSE


def test_passthrough_is_clear_where_nothing_is_drawn(show):
    app = rg.App()
    for x, color in ((-1, "white"), (1, "#ffffff80")):
        app.spawn(rg.Mesh.sphere(0.4), rg.Material(color), rg.Transform((x, 1.6, -2)))
    row = show(app).picture(see_through=True)[225]
    assert not row[[0, 400, 799]].any()
    assert row[:400, 3].max() == 255 and 100 < row[400:, 3].max() < 200


@pytest.mark.parametrize("bare", [False, True])
def test_what_follows_the_user_is_drawn_at_the_newest_poses(show, bare):
    app = rg.App()
    held = app.spawn(rg.Mesh.box((0.15, 0.15, 0.15)), rg.Transform((0.15, 1.5, -0.6)), rg.Grabbable())
    app.spawn(rg.Mesh.sphere(0.06), rg.Material("red"), rg.Transform((0, 0.12, 0)), parent=held)
    app.spawn(rg.ClipPlane(held, size=0), rg.Transform((0, 0, 0.04)), parent=held)
    app.spawn(ui.Panel(ui.Label("Wrist"), width=160), ui.OnWrist("left"))
    app.spawn(rg.CameraFeed(rg.Texture(waves(128, 96)), (400, 400, 300, 200)))
    (depth := rg.DepthCloud((400, 400, -150, 200), (129, 96))).update(depths(), waves(129, 96))
    app.spawn(depth, parent=app.world.resource(Origin).head)
    canvas = show(app)
    user = canvas.user
    user.left.bare = user.right.bare = bare
    user.left.position, user.right.position = (-0.15, 1.45, -0.4), (0.15, 1.42, -0.35)
    user.step(2)
    user.grab(held)
    user.step(30)
    canvas.catch_up()

    # All of the user turns, as a bare hand's ray starts at the shoulder. Python's side hears nothing of it.
    turn = rg.Quat.from_euler(yaw_deg=20)
    for body in (user.head, user.left, user.right):
        body.position, body.rotation = turn * body.position + (0.1, 0.05, 0), turn * body.rotation
    user.step(60)
    assert canvas.difference() < CLOSE
    assert canvas.difference(newest_poses=False) > 10 * CLOSE

    user.drop()
    user.right.position += (0.3, -0.5, 0)  # out of sight
    user.right.rotation = rg.Quat.from_euler(yaw_deg=-120)
    user.step(30)
    canvas.catch_up()
    user.right.position += (0.1, 0, 0)
    user.step()
    assert canvas.difference() < CLOSE  # what was dropped stays


def test_what_was_behind_the_user_is_there_and_in_order_when_they_turn(show):
    app, back = rg.App(), rg.Quat.from_euler(yaw_deg=180)
    app.spawn(ui.Panel(ui.Label("Ahead"), width=400, background="#00ff0080"), rg.Transform((0, 1.6, -1)))
    for index, color in enumerate(("#e0d0d090", "#10102090", "#203040", "#a05020")):
        panel = ui.Panel(ui.Label("Behind"), width=500, height=400, background=color)
        app.spawn(panel, rg.Transform((0.25 * index - 0.4, 1.6, 1 + 0.2 * index), back))
    app.spawn(rg.Mesh.sphere(0.08), rg.Material("#ffffffc0"), rg.Transform((-0.3, 1.6, 1.1)))
    app.spawn(rg.Mesh.box((0.5, 0.5, 0.5)), rg.Transform((-1, 1.3, 2)))
    canvas = show(app)
    canvas.user.head.rotation = back
    canvas.user.step()
    assert canvas.difference() < CLOSE


def test_a_video_plays(show, tmp_path):
    av = pytest.importorskip("av")
    with av.open(str(tmp_path / "waves.mkv"), "w") as file:
        track = file.add_stream("ffv1", rate=10, width=128, height=96)
        for phase in range(8):
            pixels = (255 * waves(128, 96, phase / 2)).astype(np.uint8)
            file.mux(track.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")))
        file.mux(track.encode())
    app = rg.App()
    video = rg.Video(tmp_path / "waves.mkv")
    app.spawn(
        video,
        rg.Mesh.box((2, 1.5, 0.01)),
        rg.Material(texture=video.texture, unlit=True),
        rg.Transform((0, 1.6, -2)),
    )
    canvas = show(app)
    first = canvas.picture()
    canvas.user.step(40)
    canvas.catch_up()
    assert (canvas.picture() != first).mean() > 0.1
    assert canvas.difference() < CLOSE
