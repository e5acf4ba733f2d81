import time

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui

from .conftest import AHEAD, color_at, shot

pytestmark = pytest.mark.gl

BEHIND = rg.Vec3(0, 1.6, 40)
BUDGET = 20_000
CAMERAS_AND_LISTS = 8_000


@pytest.fixture
def user(drive, monkeypatch):
    from raygrip.render.opengl import uploads

    monkeypatch.setattr(uploads, "BYTES_AHEAD", BUDGET)
    monkeypatch.setattr(uploads, "LEAST_BYTES", BUDGET // 10)
    user = drive(rg.App(), drawing="opengl")
    user.left.tracked = user.right.tracked = False
    return user


@pytest.fixture
def links(monkeypatch):
    from raygrip.render.opengl.objects import Program

    made, link = [], Program.__init__
    monkeypatch.setattr(Program, "__init__", lambda self, *given: made.append(given[0]) or link(self, *given))
    return made


def sent(user):
    user.app.step()  # the Driver's step would finish background jobs at once
    return user.draw_stats.uploaded_bytes


def heavy(app, place):
    red = np.full((100, 100, 3), (255, 0, 0), np.uint8)
    return app.spawn(
        rg.Mesh.sphere(5, subdivisions=4), rg.Material(texture=red, unlit=True), rg.Transform(place)
    )


def turn_round(user):
    user.head.rotation = rg.Quat.from_euler(yaw_deg=180)


def test_what_exists_at_the_start_is_uploaded_then(drive):
    app = rg.App()
    heavy(app, BEHIND)
    user = drive(app, drawing="opengl")
    assert user.draw_stats.uploaded_bytes > 150_000
    user.left.tracked = user.right.tracked = False
    turn_round(user)
    assert sent(user) < CAMERAS_AND_LISTS and user.draw_stats.instances == 1


def test_what_is_out_of_view_is_uploaded_a_little_in_each_frame(user):
    user.step()
    heavy(user.app, BEHIND)
    frames = [sent(user) for _ in range(20)]
    assert sum(frames) > 150_000 and max(frames) < BUDGET + CAMERAS_AND_LISTS
    turn_round(user)
    assert sent(user) < CAMERAS_AND_LISTS and user.draw_stats.instances == 1


@pytest.mark.parametrize("frames", [0, 11, 15])
def test_what_comes_into_view_is_whole_at_once(user, frames):
    user.step()
    ball = heavy(user.app, BEHIND)
    for _ in range(frames):
        user.step()
    ball[rg.Transform].position = 0, 1.6, -10
    assert [color_at(user, (0, y, -10)).tolist() for y in (-3, 1.6, 6)] == [[255, 0, 0]] * 3


def test_the_image_of_a_panel_out_of_view_is_uploaded_ahead(user):
    user.app.spawn(ui.Panel(ui.Label("So that the glyphs are there")), rg.Transform((0, 2, -2)))
    user.step()
    panel = user.app.spawn(ui.Panel(ui.Image(np.ones((200, 200)), width=100)), rg.Transform(BEHIND))
    frames = [sent(user) for _ in range(20)]
    assert sum(frames) > 160_000 and max(frames[1:]) < BUDGET + CAMERAS_AND_LISTS
    panel[rg.Transform].position = AHEAD
    assert sent(user) < CAMERAS_AND_LISTS
    assert color_at(user, AHEAD).tolist() == [255] * 3


def test_feeds_that_nobody_looks_at_are_not_uploaded(user):
    ball = heavy(user.app, BEHIND)
    user.step()
    for _ in range(15):
        ball[rg.Mesh].update(ball[rg.Mesh].vertices)
        ball[rg.Material].texture.update(np.zeros((100, 100)))
        assert sent(user) < CAMERAS_AND_LISTS


@pytest.mark.parametrize("loaded", [True, False])
def test_a_job_ends_once_its_geometry_is_uploaded(user, tmp_path, loaded):
    ball = rg.Mesh.sphere(subdivisions=4)
    lines = [f"v {x} {y} {z - 3}" for x, y, z in ball.vertices] + [
        f"f {a} {b} {c}" for a, b, c in ball.faces + 1
    ]
    (tmp_path / "ball.obj").write_text("\n".join(lines))
    user.step()
    job, frames = user.app.load_async(tmp_path / "ball.obj") if loaded else user.app.prepare(ball), []
    while not job.done:
        time.sleep(0.001)
        frames.append(sent(user))
    if not loaded:
        user.app.spawn(job.result(), rg.Transform(AHEAD))
    frames.append(sent(user))
    assert user.draw_stats.instances == 1
    assert sum(frames) > 90_000 and max(frames) < BUDGET + CAMERAS_AND_LISTS


def test_a_jobs_result_does_not_wait_for_frames(user):
    user.step()
    mesh = rg.Mesh.sphere()
    assert user.app.prepare(mesh).result() is mesh


def test_no_program_is_linked_after_the_first_frame(links, user):
    assert links
    links.clear()
    user.right.tracked = True
    user.right.point_at(AHEAD)
    for material in (rg.Material(), rg.Material(texture=np.ones((2, 2))), rg.Material(alpha_cutoff=0.5)):
        for geometry in (rg.Mesh.box(0.1), rg.PointCloud(np.eye(3)), rg.Lines(np.eye(3))):
            user.app.spawn(geometry, material, rg.Transform(AHEAD))
    user.app.spawn(ui.Panel(ui.Label("Late")), rg.Transform(AHEAD))
    user.step(2)
    assert links == []


def test_a_lone_screenshot_links_nothing_for_points_or_lines(drive, links):
    user = drive(rg.App())
    user.app.spawn(rg.Mesh.box(0.1), rg.Transform(AHEAD))
    shot(user)
    files = {file for program in links for file in program}
    assert "mesh.frag" in files and not {"points.frag", "lines.frag"} & files
