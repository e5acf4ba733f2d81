from dataclasses import replace

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.devices.display import Fov
from raygrip.render.plugin import Rendering
from raygrip.scene import Highlight
from raygrip.testing import DrawStats
from raygrip.xr import Pose
from tests.support import extent_of, mask_of, pixel_of

from .conftest import AHEAD, SIZE, color_at, shot

pytestmark = pytest.mark.gl

RED = (255, 0, 0)


def card(user, color, position=AHEAD, **transform):
    square = rg.Mesh([(-0.5, -0.5, 0), (0.5, -0.5, 0), (0.5, 0.5, 0), (-0.5, 0.5, 0)], [(0, 1, 2), (0, 2, 3)])
    return user.app.spawn(square, rg.Material(color, unlit=True), rg.Transform(position, **transform))


def test_a_mesh_is_drawn_where_it_is_and_follows_changes(user):
    entity = card(user, "red")
    for position in (AHEAD, rg.Vec3(1, 2, -3)):
        entity[rg.Transform].position = position
        corners = [
            pixel_of(position + half, SIZE, Fov.of_window(SIZE)) for half in ((-0.5, 0.5, 0), (0.5, -0.5, 0))
        ]
        assert extent_of(mask_of(shot(user), RED)) == pytest.approx(np.ravel(corners), abs=1.1)
    entity[rg.Mesh].update(entity[rg.Mesh].vertices / 2)
    assert mask_of(shot(user), RED).sum() == pytest.approx(26**2, rel=0.1)
    entity.visible = False
    assert not mask_of(shot(user), RED).any()


def test_colours_come_out_as_given_and_blend_in_linear_light(user):
    card(user, "#808080")
    user.app.spawn(
        ui.Panel(width=500, height=500, background="#808080"), rg.Transform(AHEAD + rg.Vec3(1, 0, 0))
    )
    assert color_at(user, AHEAD).tolist() == color_at(user, (1, 1.6, -2)).tolist() == [128] * 3
    card(user, (1, 1, 1, 0.5), (-1, 1.6, -1.9))
    card(user, "black", (-1, 1.6, -2))
    assert color_at(user, (-1, 1.6, -2)) == pytest.approx([188] * 3, abs=1)


def test_edges_are_multisampled(user):
    card(user, "black", scale=9)
    card(user, "white", (0, 1.6, -1.9), rotation=rg.Quat.from_euler(roll_deg=10))
    assert len(np.unique(shot(user)[..., 0])) >= 5


def test_backs_are_drawn_only_on_request_and_a_mirror_keeps_the_front(user):
    entity = card(user, "red", scale=(-1, 1, 1))
    assert tuple(color_at(user, AHEAD)) == RED
    entity[rg.Transform].rotation = rg.Quat.from_euler(yaw_deg=180)
    assert tuple(color_at(user, AHEAD)) != RED
    entity.insert(entity[rg.Material].replace(double_sided=True))
    assert tuple(color_at(user, AHEAD)) == RED


def test_the_sun_lights_one_side_and_a_highlight_brightens(user):
    ball = user.app.spawn(rg.Mesh.sphere(0.5), rg.Material("gray"), rg.Transform(AHEAD))
    dark = color_at(user, (0.3, 1.3, -2)).sum()
    assert color_at(user, (-0.3, 1.9, -2)).sum() > 1.3 * dark
    ball.insert(Highlight())
    assert color_at(user, (0.3, 1.3, -2)).sum() > 1.2 * dark


def test_shadows_fall_on_the_floor_and_go_with_their_caster(user):
    user.app.world.insert_resource(rg.Environment(sun=(0, 1, 0)))
    spot = (0.1, 0, -3.6)
    lit = color_at(user, spot).sum()
    roof = user.app.spawn(rg.Mesh.box((1, 0.1, 1)), rg.Transform((0, 3, -3.6)))
    assert color_at(user, spot).sum() < 0.8 * lit
    roof.despawn()
    assert color_at(user, spot).sum() == lit


@pytest.mark.parametrize("count", [1, 500])
def test_draw_calls_do_not_grow_with_instances_and_a_still_scene_uploads_only_its_cameras(drive, count):
    user, mesh = drive(rg.App(), drawing="opengl"), rg.Mesh.box(0.05)
    user.left.tracked = user.right.tracked = False
    for place in np.random.default_rng(0).uniform(-1, 1, (count, 3)):
        user.app.spawn(mesh, rg.Material(abs(place)), rg.Transform(AHEAD + place))
    user.step()
    assert user.draw_stats.draw_calls == 5  # the shadows, and for each eye the boxes and the backdrop
    user.step()
    assert user.draw_stats == DrawStats(count, 4, 2 * 288)


def test_hands_at_rest_upload_nothing(drive):
    user = drive(rg.App(), drawing="opengl")
    user.app.spawn(rg.Mesh.box((2, 0.1, 2)))
    user.right.rotation = rg.Quat.from_euler(yaw_deg=17, pitch_deg=-71)
    user.app.feel.aim_help = False
    user.step(3)
    assert user.draw_stats.uploaded_bytes == 2 * 288


def test_a_new_context_draws_the_same_picture(user):
    card(user, "red")
    user.app.spawn(ui.Panel(ui.Label("Again")), rg.Transform((0, 1.6, -0.5)))
    before = shot(user)
    user.close()
    with type(user)(user.app) as again:
        assert np.array_equal(shot(again), before)


def test_a_wall_seen_head_on_has_no_black_pixel(user):
    """At a headset's pixel size, the cosine between normal and view rounds to over 1 in some pixels."""
    user.app.world.insert_resource(rg.Environment(shadows=False))
    user.app.spawn(rg.Mesh.box((3, 3, 0.1)), rg.Material("white"), rg.Transform((0, 1.6, -1.5)))
    random, half = np.random.default_rng(0), 24 * 1.1e-3
    drawing = user.app.world.resource(Rendering)
    paint = drawing.paint

    def paint_narrowly(views):
        turn = rg.Quat.from_euler(yaw_deg=random.normal(0, 0.3), pitch_deg=random.normal(0, 0.3))
        head = Pose(rg.Vec3(*random.normal((0, 1.6, 0), 0.01)), turn, True)
        paint([replace(views[0], pose=head, fov=Fov(-half, half, half, -half))])

    drawing.paint = paint_narrowly
    darkest = min(user.screenshot(size=(48, 48))[..., :3].min() for _ in range(150))
    assert darkest > 200


def test_the_sampler_of_images_always_has_a_texture(user):
    from OpenGL import GL

    from raygrip.render.opengl.objects import TEXTURE_UNITS

    bound = []

    def note(eye):
        GL.glActiveTexture(GL.GL_TEXTURE0 + TEXTURE_UNITS["image"])
        bound.append(GL.glGetIntegerv(GL.GL_TEXTURE_BINDING_2D))

    user.app.spawn(rg.DrawHook(note))
    shot(user)
    assert bound != [] and all(bound)


def test_an_array_of_colours_is_drawn(user):
    places = [(-1, 1.6, -2), (1, 1.6, -2)]
    many = rg.Materials([card(user, "red", place) for place in places])
    assert tuple(color_at(user, places[0])) == RED
    many.colors = np.array([(0, 128, 0), (10, 20, 200)], np.uint8)
    assert [color_at(user, place).tolist() for place in places] == [[0, 128, 0], [10, 20, 200]]
