import pytest

import raygrip as rg
from raygrip.interaction import Access, Held
from raygrip.testing import DriverError

from .grounds import feet_of, moving_of, traveller
from .moves import move, place_of


@pytest.fixture(params=[False, True], ids=["controllers", "fists"])
def user(request):
    with traveller(grab_world=True, scale_limits=(0.25, 4)) as user:
        user.left.bare = user.right.bare = request.param
        user.left.position, user.right.position = (-0.2, 1.2, -0.3), (0.2, 1.2, -0.3)
        user.step(2)
        yield user


def squeeze(user, value=1):
    user.left.squeeze = user.right.squeeze = value
    user.step(2)


def pose_of(user):
    transform = user.app.origin.entity[rg.Transform]
    return [*transform.position, *transform.rotation, *transform.scale]


AT_HOME = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1]


def test_the_points_that_were_grabbed_stay_in_the_hands():
    with traveller(grab_world=True) as user:
        hands = user.app.origin.left, user.app.origin.right
        squeeze(user)
        points = [pytest.approx(place_of(hand)) for hand in hands]
        for user.left.position, user.right.position in (
            ((-0.5, 1.3, -0.4), (0.3, 1.3, 0.1)),
            ((0.1, 0.8, 0), (-0.1, 0.8, -0.1)),
        ):
            user.step()
            assert [place_of(hand) for hand in hands] == points
        assert user.app.origin.entity[rg.GlobalTransform].rotation * (0, 1, 0) == pytest.approx((0, 1, 0))
        assert user.app.world.resource(rg.interaction.Pointers).taken("left", "squeeze")


def test_the_driver_moves_turns_and_resizes_the_world(user):
    user.grab_world((0.1, -0.2, 0.3))
    assert feet_of(user) == pytest.approx((-0.1, 0.2, -0.3))
    user.grab_world(factor=2, yaw_deg=30)
    assert pose_of(user)[3:] == pytest.approx([*rg.Quat.from_euler(yaw_deg=-30), 0.5, 0.5, 0.5], abs=1e-5)
    with pytest.raises(DriverError, match=r"stopped at 0.25, not 0.125"):
        user.grab_world(factor=4)


def test_hands_that_went_past_a_limit_come_back_to_the_size_that_they_began_with(user):
    moving_of(user).scale_limits = 0.8, 1.2
    squeeze(user)
    sizes = []
    for offset in (0.6, -0.6):
        move(user, user.right, (offset, 0, 0))
        sizes.append(user.app.origin.size)
    assert sizes == pytest.approx([0.8, 1])


def test_a_size_beyond_the_limits_does_not_jump_into_them(user):
    user.app.origin.entity[rg.Transform].scale = 20
    squeeze(user)
    move(user, user.right, (-0.1, 0, 0))
    assert user.app.origin.size == pytest.approx(20)


@pytest.mark.parametrize("why", ["off", "one hand", "grab", "lost", "unfocused"])
def test_the_world_stays(user, why):
    moving_of(user).grab_world = why != "off"
    ball = user.app.spawn(
        rg.Mesh.sphere(0.05), rg.Transform(user.left.position), [rg.Grabbable()] * (why == "grab")
    )
    user.step()
    user.left.squeeze, user.right.squeeze = float(why != "one hand"), 1
    user.step(2)
    user.left.tracked, user.focused = why != "lost", why != "unfocused"
    move(user, user.right, (0.2, 0, 0))
    user.left.tracked = True
    move(user, user.right, (0.2, 0, 0))
    assert (pose_of(user), Held in ball) == (AT_HOME, why == "grab")


def test_a_clutch_keeps_its_squeeze(user):
    user.app.spawn(rg.Clutch("right"))
    with pytest.raises(DriverError, match="Clutch"):
        user.grab_world((0.1, 0, 0))
    squeeze(user, 0), squeeze(user)
    move(user, user.right, (0.2, 0, 0))
    assert pose_of(user) == AT_HOME


def test_a_recentre_is_no_pull(user):
    user.head.position, user.head.rotation = (0.3, 1.6, 0.2), rg.Quat.from_euler(yaw_deg=40)
    squeeze(user)
    user.recenter()
    user.step()
    assert pose_of(user) == pytest.approx(AT_HOME)
    move(user, user.right, (0, 0.2, 0))
    assert feet_of(user).y != pytest.approx(0, abs=0.01)


def test_one_hand_moves_the_world_and_resizes_it_by_its_stick(user):
    user.app.world.resource(Access).one_handed = True
    user.grab_world((0, 0, 0.3))
    assert feet_of(user) == pytest.approx((0, 0, -0.3))
    with pytest.raises(DriverError, match="One hand"):
        user.grab_world(yaw_deg=20)
    if not user.right.bare:
        user.grab_world(factor=0.5)
        assert pose_of(user)[3:] == pytest.approx([0, 0, 0, 1, 2, 2, 2])


def test_where_grabs_toggle_it_holds_until_the_next_squeeze(user):
    user.app.world.resource(Access).grab_toggles = True
    for _ in range(2):
        squeeze(user), squeeze(user, 0)
        user.left.position += (0, 0.1, 0)
        user.right.position += (0, 0.1, 0)
        user.step()
        assert feet_of(user).y == pytest.approx(-0.1, abs=0.01)


@pytest.mark.parametrize(("limits", "error"), [(2, TypeError), ((0, 1), ValueError), ((2, 1), ValueError)])
def test_bad_limits_are_explained(limits, error):
    with pytest.raises(error, match="scale"):
        rg.Locomotion(scale_limits=limits)
