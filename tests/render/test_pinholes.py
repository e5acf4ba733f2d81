"""Feeds and depth clouds put each pixel where the camera saw it."""

import numpy as np
import pytest

import raygrip as rg
from raygrip.devices.display import Fov
from raygrip.render.plugin import Rendering
from tests.support import mask_of, pixel_of

SIZE = 320, 240
LENS = 40, 50, 12, 13.5
MATRIX = [[40, 0, 12], [0, 50, 13.5], [0, 0, 1]]


def dotted(x=20, y=5):
    image = np.zeros((21, 31, 3), np.uint8)
    image[y, x] = 255, 0, 0
    return image


def red_spot(user, eye=None):
    rows, columns = np.nonzero(mask_of(user.screenshot(size=SIZE, eye=eye), (255, 0, 0), 60))
    return (columns.mean() + 0.5, rows.mean() + 0.5) if len(rows) else None


def spot_of(x, y, lens=LENS):
    fx, fy, cx, cy = lens
    return pytest.approx(
        pixel_of(((x - cx) / fx, (cy - y) / fy, -1), SIZE, Fov.of_window(SIZE), (0, 0, 0)), abs=0.6
    )


@pytest.mark.gl
def test_a_feeds_pixel_is_in_its_true_direction_from_each_eye_however_the_head_moves(user):
    feed = user.app.spawn(rg.CameraFeed(rg.Texture(dotted(), smooth=False), MATRIX))
    user.head.position, user.head.rotation = (1, 1.2, 3), rg.Quat.from_euler(yaw_deg=70, pitch_deg=-30)
    user.step()
    assert [red_spot(user, eye) for eye in ("left", "right", "desktop")] == [spot_of(20, 5)] * 3
    assert not list(user.app.raycast(user.head.position, user.head.rotation.forward))
    feed.remove(rg.CameraFeed)
    assert red_spot(user) is None


@pytest.mark.gl
def test_each_camera_of_a_pair_has_its_own_intrinsics_at_any_scale_of_the_pictures(user):
    left, right = (dotted(x).repeat(2, 0).repeat(2, 1) for x in (20, 8))
    pair, other = rg.StereoTexture(left, right, smooth=False), (45, 45, 17, 9)
    user.app.spawn(rg.CameraFeed(pair, LENS, (31, 21), right_intrinsics=other))
    assert red_spot(user, "left") == red_spot(user, "desktop") == spot_of(20, 5)
    assert red_spot(user, "right") == spot_of(8, 5, other)


@pytest.mark.gl
@pytest.mark.parametrize(("kind", "depth"), [("u2", 1300), (">u2", 1300), ("f4", 1.3), ("f8", 1.3)])
def test_a_depth_pixel_is_drawn_where_to_points_has_it_and_holes_are_not(user, kind, depth):
    cloud, depths = rg.DepthCloud(MATRIX, (31, 21)), np.zeros((21, 31), kind)
    entity = user.app.spawn(cloud, rg.Transform((0.3, 1.4, -0.5), rg.Quat.from_euler(yaw_deg=20), 0.8))
    assert red_spot(user) is None
    depths[5, 20] = depth
    if "f" in kind:
        depths[:3, 0] = np.nan, np.inf, -1
    cloud.update(depths, np.full((2, 2, 3), (255, 0, 0), np.uint8))
    depths[:] = 0
    points = cloud.to_points()
    assert np.flatnonzero(np.isfinite(points[:, 0])).tolist() == [5 * 31 + 20]
    assert points[5 * 31 + 20] == pytest.approx((8 / 40 * 1.3, 8.5 / 50 * 1.3, -1.3))
    point = entity[rg.GlobalTransform].to_world(points[5 * 31 + 20])
    assert red_spot(user) == pytest.approx(pixel_of(point, SIZE, Fov.of_window(SIZE)), abs=0.7)


@pytest.mark.gl
def test_a_depth_cloud_takes_its_colours_is_cut_and_is_sent_once(user):
    cloud = rg.DepthCloud(LENS, (31, 21), size=0.03)
    cloud.update(np.full((21, 31), 2.0), dotted())
    entity = user.app.spawn(cloud, rg.Transform((0, 1.6, 0)))
    assert red_spot(user) == spot_of(20, 5)
    plane = user.app.spawn(rg.ClipPlane(entity, size=0), rg.Transform((0, 0, -2.1)))
    assert red_spot(user) is None
    plane[rg.Transform].position = 0, 0, -1.9
    assert red_spot(user) == spot_of(20, 5)
    assert user.app.world.resource(Rendering).stats.uploaded_bytes < 31 * 21 * 4
    cloud.update(np.full((21, 31), 2.0))
    assert red_spot(user) is None
    entity.insert(rg.Material("red"))
    assert red_spot(user) is not None
    entity.despawn()
    assert red_spot(user) is None


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: rg.DepthCloud(np.transpose(MATRIX), (4, 3)), "Transpose it"),
        (lambda: rg.DepthCloud((0, 1, 2, 3), (4, 3)), "fx must be greater"),
        (lambda: rg.DepthCloud(object(), (4, 3)), "3x3 camera matrix"),
        (lambda: rg.DepthCloud(LENS, 640), r"\(width, height\)"),
        (lambda: rg.DepthCloud(LENS, (5000, 3)), "from 1 to 4096"),
        (lambda: rg.DepthCloud(LENS, (4, 3)).update(np.ones((4, 3))), r"shape \(3, 4\)"),
        (lambda: rg.DepthCloud(LENS, (4, 3)).update(np.ones((3, 4), int)), "uint16 millimetres"),
        (lambda: rg.CameraFeed(dotted(), LENS), "shows a Texture"),
    ],
)
def test_mistakes_are_named(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


@pytest.mark.parametrize("colors", [np.full((3, 4, 3), 200.0), np.full((3, 4), 900, np.uint16)])
def test_colours_that_would_be_all_white_or_black_warn_once(caplog, colors):
    cloud = rg.DepthCloud(LENS, (4, 3))
    for _ in range(2):
        cloud.update(np.ones((3, 4)), colors)
    (warning,) = caplog.messages
    assert f"value_range=(0, {colors.max():g})" in warning


def test_a_masked_depth_is_a_hole():
    cloud = rg.DepthCloud(MATRIX, (2, 1))
    cloud.update(np.ma.masked_equal(np.array([[1000, 65535]], "u2"), 65535))
    assert np.isfinite(cloud.to_points()[:, 0]).tolist() == [True, False]


def test_floats_that_look_like_millimetres_warn_once(caplog):
    cloud = rg.DepthCloud((5, 5, 2, 1), (5, 3))
    cloud.update(np.full((3, 5), np.nan))
    cloud.update(np.full((3, 5), 1.5))
    assert not caplog.messages
    for _ in range(2):
        cloud.update(np.full((3, 5), 1500.0))
    assert ["divide them by 1000" in message for message in caplog.messages] == [True]
