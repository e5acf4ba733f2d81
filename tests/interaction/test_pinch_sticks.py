import pytest

import raygrip as rg
from raygrip import ui
from raygrip.interaction import Access
from raygrip.picking import Scroll
from raygrip.testing import DriverError

from .grounds import block, feet_of, moving_of, traveller
from .moves import move


@pytest.fixture
def user():
    with traveller(smooth_move=True, pinch_sticks=True) as user:
        user.left.bare = user.right.bare = True
        yield user


def pinch_at(user, hand, point):
    hand.point_at(point)
    user.wait(0.5)
    hand.trigger = 1
    user.step(2)


def let_go(user, hand):
    hand.trigger = 0
    user.wait(0.3)


def heading_of(user):
    return -user.app.origin.head[rg.GlobalTransform].rotation.forward.azimuth_deg


def test_a_pinch_at_the_floor_turns_once_a_push_and_then_does_not_teleport(user):
    pinch_at(user, user.right, (0, 0, -3))
    for offset, heading_deg in ((0.05, 0), (0.1, -45), (-0.15, -45), (0.1, -90), (-0.2, -45), (0.1, -45)):
        move(user, user.right, (offset, 0, 0))
        user.step()
        assert heading_of(user) == pytest.approx(heading_deg)
    assert user.app.world.find("right pinch stick").visible
    let_go(user, user.right)
    assert feet_of(user) == pytest.approx((0, 0, 0))
    assert not user.app.world.find("right pinch stick").visible


def test_the_other_pinch_walks_the_way_that_it_moved_wherever_the_head_turns(user):
    pinch_at(user, user.left, (0, 0, -3))
    user.left.position += (0, 0, -0.2)
    user.head.rotation = rg.Quat.from_euler(yaw_deg=70)
    user.wait(1)
    let_go(user, user.left)
    assert feet_of(user) == pytest.approx((0, 0, -1.5), abs=0.02)


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_pinch_that_only_wavers_still_teleports(user, side):
    pinch_at(user, hand := getattr(user, side), (0, 0, -3))
    for offset in (0.025, -0.025):
        move(user, hand, (offset, 0, 0))
    let_go(user, hand)
    assert feet_of(user) == pytest.approx((0, 0, -3), abs=0.1)


@pytest.mark.parametrize(
    "what",
    ["off", "panel", "grabbable", "clickable", "dragged", "scrolled", "gazed at", "popped", "recentre"],
)
def test_a_pinch_that_means_something_else_moves_nobody(user, what):
    moving_of(user).pinch_sticks = what != "off"
    thing = block(user.app, (-2, 1, -2.1), (2, 3, -2), [rg.Grabbable()] * (what == "grabbable"))
    if what == "panel":
        user.app.spawn(ui.Panel(width=900, height=900), rg.Transform((0, 1.5, -1.5)))
    elif what in (events := {"clickable": rg.Click, "dragged": rg.Drag, "scrolled": Scroll}):
        thing.observe(lambda on: None, events[what])
    elif what == "gazed at":
        user.app.world.resource(Access).gaze = True
        block(user.app, (-3, 1, -1), (-2, 2, 1)).observe(lambda on: None, rg.Click)
        user.head.rotation = rg.Quat.from_euler(yaw_deg=90)
    elif what == "popped":
        block(user.app, (-2, 1, -1.1), (2, 3, -1)).observe(lambda on: on.entity.despawn(), rg.Press)
        thing.observe(lambda on: thing.despawn(), rg.Press)
    user.head.position = (0.3, 1.6, 0)
    user.step()
    for hand in (user.left, user.right):
        pinch_at(user, hand, (0, 1.5, -2))
        user.recenter() if what == "recentre" else move(user, hand, (0.15, 0, 0))
        user.step(3)
        let_go(user, hand)
    transform = user.app.origin.entity[rg.Transform]
    assert (transform.position, transform.rotation) == ((0, 0, 0), rg.Quat())


def test_a_hand_that_is_lost_stops_the_walk_until_it_pinches_again(user):
    pinch_at(user, user.left, (0, 2, -3))
    move(user, user.left, (0, 0, -0.2))
    user.left.tracked = False
    user.step()
    stopped, user.left.tracked = feet_of(user), True
    user.wait(0.3)
    assert stopped.z < -0.1
    assert feet_of(user) == stopped


@pytest.mark.parametrize("bare", [False, True])
def test_the_driver_turns_past_a_panel_and_says_what_it_cannot(user, bare):
    user.right.bare = bare
    user.app.spawn(ui.Panel(ui.Button("Go"), width=2000, height=3000), rg.Transform((0, 1.5, -0.8)))
    user.click("Go")
    user.turn(-90)
    assert heading_of(user) == pytest.approx(-90)
    with pytest.raises(DriverError, match="cannot make 30°"):
        user.turn(30)
    moving_of(user).pinch_sticks = moving_of(user).snap_turn = False
    with pytest.raises(
        DriverError, match="snap_turn=True, pinch_sticks=True" if bare else r"snap_turn=True\)"
    ):
        user.turn(45)
