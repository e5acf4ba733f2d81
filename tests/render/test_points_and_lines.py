import math

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from tests.support import extent_of, mask_of

from .conftest import AHEAD, SIZE, color_at, shot

pytestmark = pytest.mark.gl

RED, BLUE = (255, 0, 0), (0, 0, 255)
PIXELS = SIZE[1] / (2 * 2 * math.tan(math.radians(30)))  # to a metre, at AHEAD
UNLIT = rg.Material(unlit=True)


def size_of(mask):
    left, top, right, bottom = extent_of(mask)
    return right - left, bottom - top


@pytest.mark.parametrize("scale", [1, 2])
def test_a_point_is_a_ball_of_its_size(user, scale):
    user.app.spawn(rg.PointCloud([(0, 0, 0)], "red", size=0.3), UNLIT, rg.Transform(AHEAD, scale=scale))
    assert mask_of(shot(user), RED).sum() == pytest.approx(math.pi * (0.15 * scale * PIXELS) ** 2, rel=0.1)


def test_a_tiny_point_still_shows_and_a_missing_one_does_not(user):
    cloud = rg.PointCloud([(0, 0, 0)], "red", size=1e-6)
    user.app.spawn(cloud, UNLIT, rg.Transform(AHEAD))
    assert mask_of(shot(user), RED).any()
    cloud.update([(math.nan, 0, 0), (0, math.inf, 0)], "red", size=0.3)
    assert not mask_of(shot(user), RED).any()


def test_points_are_recoloured_and_moved_in_place(user):
    cloud = rg.PointCloud([(-0.5, 0, 0), (0.5, 0, 0)], size=0.2)
    user.app.spawn(cloud, UNLIT, rg.Transform(AHEAD))
    assert tuple(color_at(user, (0.5, 1.6, -2))) == (255, 255, 255)
    cloud.recolor([1], "blue")
    assert tuple(color_at(user, (0.5, 1.6, -2))) == BLUE
    cloud.update(cloud.points[::-1])
    assert tuple(color_at(user, (-0.5, 1.6, -2))) == BLUE


def test_map_coordinates_keep_their_detail(user):
    far = np.array([500_000.13, 300.0, 5_400_000.37])
    cloud = rg.PointCloud(far + np.array([(-0.1, 0, 0), (0.1, 0, 0)]), ["red", "blue"], size=0.1)
    user.app.spawn(cloud, UNLIT, rg.Transform(AHEAD - far))
    assert [tuple(color_at(user, (x, 1.6, -2))) for x in (-0.1, 0.1)] == [RED, BLUE]


def test_a_line_has_its_width_round_ends_and_gaps(user):
    lines = rg.Lines([(-0.5, 0, 0), (0.5, 0, 0)], colors="red", width=0.2)
    user.app.spawn(lines, rg.Transform(AHEAD))
    mask = mask_of(shot(user), RED)
    assert size_of(mask) == pytest.approx((1.2 * PIXELS, 0.2 * PIXELS), abs=2)
    left, top, _, _ = extent_of(mask)
    assert not mask[top, left]
    lines.update([(-1, 0, 0), (-0.5, 0, 0), (math.nan,) * 3, (0.5, 0, 0), (1, 0, 0)], colors="red")
    assert [tuple(color_at(user, (x, 1.6, -2))) == RED for x in (-0.7, 0, 0.7)] == [True, False, True]


def test_a_line_that_passes_behind_the_head_is_cut_there(user):
    user.app.spawn(rg.Lines([(0, 1.3, 5), (0, 1.3, -2)], colors="red", width=0.05))
    _, top, _, bottom = extent_of(mask_of(shot(user), RED))
    assert (top, bottom) == pytest.approx((SIZE[1] / 2 + 0.275 * PIXELS, SIZE[1]), abs=2)


def test_what_was_out_of_view_shows_when_the_head_creeps_round(user):
    user.app.spawn(rg.PointCloud([(0, 0, 0)], "red", size=0.2), UNLIT, rg.Transform((-2, 1.6, -1)))
    seen = []
    for yaw in range(0, 24, 2):
        user.head.rotation = rg.Quat.from_euler(yaw_deg=yaw)
        user.step()
        seen.append(mask_of(shot(user), RED).any())
    assert seen == [False] * 9 + [True] * 3


def test_a_world_label_faces_the_user_and_lets_rays_through(user):
    label = ui.WorldLabel("42 N", 0.2, color="red")
    entity = user.app.spawn(label, rg.Transform(AHEAD, rg.Quat.from_euler(yaw_deg=180)))
    user.step()
    short = size_of(mask_of(shot(user), RED))
    assert short[1] == pytest.approx(0.73 * 0.2 * PIXELS, abs=2)
    label.text = "42.000 N"
    assert size_of(mask_of(shot(user), RED))[0] > 1.5 * short[0]
    assert user.texts() == ["42.000 N"]
    assert not list(user.app.raycast((0, 1.6, 0), (0, 0, -1)))
    entity.despawn()
    assert user.texts() == []


def test_entities_that_share_segments_each_show_them_in_their_colours(user):
    points = [(-1, 0, 0), (-0.5, 0, 0), (0.5, 0, 0), (1, 0, 0)]
    lines = rg.Lines(points, [(3, 2), (0, 1)], ["red", "red", "blue", "blue"], width=0.1)
    for y in (1.2, 2):
        user.app.spawn(lines, rg.Transform((0, y, -2)))
    for y in (1.2, 2):
        left, middle, right = (tuple(color_at(user, (x, y, -2))) for x in (-0.7, 0, 0.7))
        assert (left, right) == (RED, BLUE) and middle not in (RED, BLUE)
