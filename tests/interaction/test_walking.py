import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.ecs import Last
from raygrip.interaction import Access
from raygrip.picking import BoxCollider
from raygrip.testing import DriverError

from .grounds import block, feet_of, moving_of, ramp, traveller


@pytest.fixture(params=[90, 5], ids="{} Hz".format)
def user(request):
    with traveller(request.param, smooth_move=True, collide=True, teleport=False) as user:
        yield user


def push(user, stick, seconds):
    user.left.stick = stick
    user.wait(seconds)
    user.left.stick = (0, 0)
    user.wait(0.6)
    return feet_of(user)


def room(app, half):
    """One mesh, of which a probe finds only one point at a time."""
    box = rg.Mesh.box((2 * half, 4, 2 * half))
    return app.spawn(rg.Mesh(box.vertices, box.faces[:, ::-1]), rg.Transform((0, 1.999, 0)))


@pytest.mark.parametrize("heights", [(0, 3), (0.7, 0.72), (1.55, 3), (0, 0.35)], ids=str)
def test_it_slides_along_what_is_in_the_way_at_any_height(user, heights):
    block(user.app, (-9, heights[0], -1.01), (9, heights[1], -1))
    x, y, z = push(user, (0.6, 0.8), 2)
    assert (x, y) == pytest.approx((1.8, 0), abs=0.01)
    assert -0.9 < z <= -0.799


def test_walls_stop_nobody_unless_asked_and_panels_and_belts_never_do(user):
    user.app.spawn(ui.Panel(width=900, height=900), rg.Transform((0, 1.4, -0.5)))
    block(user.app, (-1, 0, -0.22), (1, 2, -0.21), parent=user.app.origin.entity)
    block(user.app, (-9, 0, -2.1), (9, 3, -2))
    assert push(user, (0, 1), 1).z == pytest.approx(-1.5)
    moving_of(user).collide = False
    assert push(user, (0, 1), 1).z == pytest.approx(-3)


def test_a_corner_holds_the_user_and_lets_them_go(user):
    room(user.app, 1)
    assert push(user, (0.6, 0.8), 3) == pytest.approx((0.8, 0, -0.8), abs=1e-4)
    assert push(user, (-1, 0), 0.4) == pytest.approx((0.2, 0, -0.8), abs=1e-3)


def test_a_long_frame_does_not_pass_through_a_sheet(user):
    user.app.spawn(rg.Mesh.plane(9, 9), rg.Transform((0, 0, -1)))
    user.left.stick = (0, 1)
    user.stall(60)
    assert feet_of(user).z == pytest.approx(-0.8, abs=1e-3)


def test_a_user_who_leans_into_a_wall_is_not_shoved_and_goes_no_deeper(user):
    block(user.app, (-9, 0, -0.1), (9, 3, -0.05))
    assert push(user, (0.6, 0.8), 1) == pytest.approx((0.9, 0, 0), abs=1e-3)
    assert push(user, (0, -1), 1).z == pytest.approx(1.5, abs=1e-3)


@pytest.mark.parametrize("shape", [rg.Mesh.box((1, 4, 1)), BoxCollider((1, 4, 1))], ids=["mesh", "collider"])
def test_a_user_inside_a_thing_walks_out(user, shape):
    user.app.spawn(shape, rg.Transform((0, 2, 0)))
    assert push(user, (0, 1), 1) == pytest.approx((0, 0, -1.5))


def test_stairs_are_climbed_and_descended_without_a_jolt(user):
    for number in range(1, 6):
        block(user.app, (-1, 0, -9), (1, 0.2 * number, -0.28 * number))
    heights = []
    user.app.add_systems(Last, lambda: heights.append(feet_of(user).y))
    assert push(user, (0, 1), 2) == pytest.approx((0, 1, -3), abs=1e-3)
    assert push(user, (0, -1), 2) == pytest.approx((0, 0, 0), abs=1e-3)
    assert abs(np.diff(heights)).max() * user.app.input.display_hz < 4  # metres a second


@pytest.mark.parametrize("slope_deg", [10, 35, 40, 70])
def test_gentle_slopes_are_climbed_and_steep_ones_skirted(user, slope_deg):
    ramp(user.app, -1, -5, slope_deg)
    x, y, z = push(user, (0.6, 0.8), 2)
    if slope_deg <= 35:
        assert (x, y, z) == pytest.approx((1.8, 1.4 * np.tan(np.radians(slope_deg)), -2.4), abs=0.02)
    else:
        assert (x, y, z) == pytest.approx((1.8, 0, -1), abs=0.1)


def test_a_ramp_does_not_lift_the_head_through_a_ceiling(user):
    ramp(user.app, -1, -9, 20)
    block(user.app, (-9, 2.2, -9), (9, 2.3, 9))
    assert 0.4 < push(user, (0, 1), 3).y < 0.6


def test_a_crack_is_stepped_over(user):
    user.find("floor").despawn()
    for far, near in ((-1, 1), (-9, -1.12)):
        block(user.app, (-1, -0.1, far), (1, 0, near))
    assert push(user, (0, 1), 2) == pytest.approx((0, 0, -3), abs=0.02)


def test_an_edge_holds_a_swaying_user_who_can_still_go_along_it_and_back(user):
    block(user.app, (-9, 0, -1), (9, 2, 9), rg.Teleportable())
    moving_of(user).stand_at((0, 2, 0))
    assert push(user, (0.6, 0.8), 2) == pytest.approx((1.8, 2, -1), abs=0.03)
    user.left.stick = (0, 1)
    for frame in range(100):
        user.head.position = (0, 1.6, -0.1 * abs(np.sin(frame / 3)))
        user.step()
    _, y, z = feet_of(user)
    assert (y, z) == pytest.approx((2, -1.05), abs=0.06)
    assert push(user, (0, -1), 1)[1:] == pytest.approx((2, z + 1.5))


@pytest.mark.parametrize(("height", "lands"), [(2, 0), (6, 6)])
def test_insisting_on_a_drop_teleports_down_it_if_there_is_a_way_back(user, height, lands):
    block(user.app, (-9, 0, -0.3), (9, height, 9), rg.Teleportable())
    moving_of(user).stand_at((0, height, 0))
    moving_of(user).teleport = True
    assert push(user, (0, 1), 0.4).y == pytest.approx(height)
    assert push(user, (0, 1), 1).y == pytest.approx(lands)


def test_a_user_in_the_air_comes_down_and_one_with_no_floor_walks_level(user):
    moving_of(user).stand_at((0, 20, 0))
    assert push(user, (0, 1), 1).y == pytest.approx(0)
    user.find("floor").despawn()
    moving_of(user).stand_at()
    assert push(user, (0, 1), 1) == pytest.approx((0, 0, -1.5))


@pytest.mark.parametrize("seed", range(3))
def test_a_random_walk_among_clutter_stays_out_of_it_and_never_sticks(seed):
    random = np.random.default_rng(seed)
    with traveller(15, smooth_move=True, collide=True) as user:
        room(user.app, 2.5)
        pillars = []
        for angle_deg in range(0, 360, 60):
            place = rg.Vec3.from_angles(azimuth_deg=angle_deg) * random.uniform(1, 2.2)
            turn = rg.Quat.from_euler(yaw_deg=random.uniform(0, 90))
            pillars.append(user.app.spawn(rg.Mesh.box((0.6, 6, 0.6)), rg.Transform(place, turn)))
        for _ in range(15):
            before, angle = feet_of(user), random.uniform(0, 2 * np.pi)
            for quarter in range(3):
                user.left.stick = np.sin(angle + quarter * 2.1), np.cos(angle + quarter * 2.1)
                for _ in range(12):
                    user.step()
                    gaps = [
                        np.abs(each[rg.GlobalTransform].to_local(feet_of(user))) - 0.3 for each in pillars
                    ]
                    assert np.linalg.norm(np.maximum(gaps, 0), axis=1).min() > 0.199
                    assert np.abs(feet_of(user)).max() < 2.301
                if feet_of(user).distance(before) > 0.1:
                    break
            else:
                pytest.fail(f"Stuck at {before}")


@pytest.mark.parametrize("one_handed", [False, True])
@pytest.mark.parametrize("bare", [False, True])
def test_the_driver_walks_to_a_place_or_says_what_stopped_it(user, bare, one_handed):
    user.left.bare = user.right.bare = moving_of(user).pinch_sticks = bare
    user.app.world.resource(Access).one_handed = one_handed
    block(user.app, (-9, 0, -2.1), (9, 3, -2), name="wall")
    user.walk((1, 0, 1))
    assert feet_of(user) == pytest.approx((1, 0, 1), abs=0.02)
    with pytest.raises(DriverError, match=r"stopped 1.20 m from .* at .*'wall'"):
        user.walk((1, 0, -3))
    moving_of(user).smooth_move = False
    with pytest.raises(DriverError, match="smooth_move=True"):
        user.walk((0, 0, 0))


@pytest.mark.gl
def test_the_vignette_darkens_the_edge_of_the_view_only_while_the_user_glides():
    with traveller(smooth_move=True) as user:
        block(user.app, (-99, -99, -9), (99, 99, -8), rg.Material("white", unlit=True))
        user.find("floor").despawn()
        block(
            user.app,
            (-0.5, 1.5, -0.2),
            (0, 1.7, -0.19),
            rg.Material("white", unlit=True),
            parent=user.app.origin.entity,
        )
        seen = []
        for moving_of(user).vignette, user.left.stick in ((False, (0, 1)), (True, (0, 1)), (True, (0, 0))):
            user.wait(0.6)
            seen.append((user.screenshot(size=(96, 32))[16, [0, 48, 95], 0] > 200).tolist())
        assert seen == [[True] * 3, [False, True, False], [True] * 3]
