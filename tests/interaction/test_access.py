import pytest

import raygrip as rg
from raygrip.interaction import Access, Held, Pointers
from raygrip.picking import Hovered
from tests.support import names, record

from .moves import place_of


@pytest.fixture
def access(user):
    return user.app.world.resource(Access)


def test_the_gaze_clicks_once_after_its_dwell_and_again_only_after_leaving(user, access):
    clicks, button = record(user.app, rg.Click), user.find("Reset")
    user.head.point_at(button)
    user.wait(1.2)
    access.gaze = True
    for target, seconds, count in (
        (button, 0.9, 0),
        (button, 2.5, 1),
        ((0, 3, -1), 0.1, 1),
        (button, 1.1, 2),
    ):
        user.head.point_at(target)
        user.wait(seconds)
        assert len(clicks) == count
    assert clicks[0].pointer is user.app.world.resource(Pointers).gaze
    access.gaze = False
    user.step()
    assert Hovered not in button


def test_the_gaze_takes_a_thing_and_puts_it_down_where_it_next_rests(user, access, cube):
    events, access.gaze = record(cube, rg.Grab, rg.Drop), True
    user.head.point_at(cube)
    user.wait(2.5)
    assert names(events) == ["Grab"]
    user.head.point_at((-0.6, 1.3, -1.2))
    user.wait(2.5)
    assert names(events) == ["Grab", "Drop"]
    assert place_of(cube).x < -0.5


@pytest.mark.parametrize("bare", [False, True])
def test_a_grab_that_toggles_lasts_until_the_next_squeeze(user, access, cube, bare):
    access.grab_toggles, user.right.bare = True, bare
    drops = record(cube, rg.Drop)
    user.hover(cube)
    for user.right.squeeze, held in ((1, True), (0, True), (1, False), (0, False), (1, True), (0, True)):
        user.step(3)
        assert (Held in cube) == held
    user.focused = False
    user.step()
    assert [drop.cancelled for drop in drops] == [False, True]


def test_one_handed_use_switches_the_other_hand_off_and_scales_by_stick(user, access, cube):
    cube.insert(rg.Grabbable(scale_limits=(0.5, 2)))
    user.hover(cube)
    user.hover(cube, "left")
    access.one_handed, access.main_hand = True, "left"
    user.left.squeeze = user.right.squeeze = 1
    user.step()
    user.left.stick = (1, 0)
    user.wait(1)
    assert cube[Held].pointers == (user.app.world.resource(Pointers).left,)
    assert cube[rg.Transform].scale == pytest.approx((2, 2, 2))


def test_wrong_settings_are_named(user, access):
    with pytest.raises(ValueError, match="Did you mean 'left'"):
        access.main_hand = "lef"
    with pytest.raises(TypeError, match="True or False"):
        access.gaze = "yes"
    with pytest.raises(
        ValueError, match=r"cannot be above Feel\.button_on \(0\.3\)\. Change button_off first"
    ):
        user.app.feel.button_on = 0.3
    with pytest.raises(ValueError, match="pinch_on"):
        rg.Feel(pinch_on=0.02)
    assert (user.app.feel.button_on, rg.Feel(button_on=0.2, button_off=0.1).button_on) == (0.6, 0.2)
