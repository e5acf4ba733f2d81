import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.interaction import Held, Pointers
from raygrip.picking import Pointer
from raygrip.xr.skeleton import INDEX_TIP, THUMB_TIP
from tests.support import names, record

from .moves import move, place_of, tap


@pytest.fixture
def hand(user):
    user.right.bare = True
    user.step()
    return user.right


def test_a_pinch_begins_at_one_centimetre_and_ends_at_one_and_a_half(user, hand):
    events = record(user.app, rg.Press, rg.Click)
    user.hover("Reset")
    for gap, count in ((0.011, 0), (0.009, 1), (0.014, 1), (0.016, 2)):
        hand.trigger = 1 - gap / 0.05
        user.step()
        thumb, index = user.app.input.right.joints[[THUMB_TIP, INDEX_TIP]]
        assert np.linalg.norm(thumb[:3] - index[:3]) - thumb[7] - index[7] == pytest.approx(gap)
        assert names(events) == ["Press", "Click"][:count]


def test_the_ray_stays_put_through_a_pinch_and_a_glance(user, hand):
    user.hover("Reset")
    user.wait(2)
    pointer = user.app.world.resource(Pointers).right[Pointer]
    before = pointer.probe.direction
    hand.trigger, user.head.rotation = 1, rg.Quat.from_euler(yaw_deg=60)
    user.wait(0.3)
    assert pointer.probe.direction.angle_deg(before) < 0.01


@pytest.mark.parametrize("gesture", ["trigger", "squeeze"], ids=["pinch", "fist"])
def test_a_pinch_or_a_fist_grabs_by_ray(user, hand, cube, gesture):
    events = record(cube, rg.Grab, rg.Use, rg.Drop)
    user.hover(cube)
    setattr(hand, gesture, 1)
    move(user, hand, (0, 0.1, 0))
    setattr(hand, gesture, 0)
    user.step()
    assert names(events) == ["Grab", "Drop"]
    assert place_of(cube).y > 1.45


def test_from_afar_a_pinch_clicks_a_grabbable_that_answers_clicks(user, hand, cube):
    events = record(cube, rg.Grab, rg.Click)
    user.click(cube)
    assert names(events) == ["Click"]


def test_one_pinch_takes_the_cube_at_the_hand_and_not_the_panel_along_its_ray(user, hand):
    user.hover("Reset")
    near = user.app.spawn(rg.Mesh.box(0.05), rg.Transform(hand.position - (0, 0.05, 0)), rg.Grabbable())
    events = record(user.app, rg.Press, rg.Click)
    hand.trigger = 1
    user.step()
    assert Held in near
    hand.trigger = 0
    user.step()
    assert [event.entity for event in events] == [near]


def test_a_fist_wins_over_a_pinch_and_opening_it_clicks_nothing(user, hand):
    events = record(user.app, rg.Click, rg.Cancel)
    user.hover("Reset")
    for hand.trigger, hand.squeeze in ((1, 0), (1, 1), (1, 0), (0, 0)):
        user.step(2)
    assert names(events) == ["Cancel"]


def test_the_index_finger_of_a_fist_that_holds_is_its_trigger(user, hand, cube):
    events = record(cube, rg.Grab, rg.Use, rg.Drop)
    user.hover(cube)
    for hand.squeeze, hand.pointing in ((1, True), (0, True), (1, True), (0, False)):
        user.step(2)
    assert names(events) == ["Grab", "Use", "Drop"]


def test_an_empty_fist_that_points_can_poke(user, hand):
    clicks = []
    user.app.spawn(ui.Panel(ui.Button("Near", lambda: clicks.append(1))), rg.Transform((0, 1, -0.4)))
    hand.squeeze, hand.pointing = 1, True
    user.step(2)
    hand.squeeze = 0
    tap(user, hand, "Near")
    assert clicks == [1]


@pytest.mark.parametrize(("seconds", "heard"), [(0.08, ["Grab"]), (0.3, ["Grab", "Drop"])])
def test_a_pinch_outlasts_only_a_short_loss_of_the_joints(user, hand, cube, seconds, heard):
    events = record(cube, rg.Grab, rg.Drop)
    user.hover(cube)
    user.wait(1)
    hand.trigger = 1
    user.step()
    hand.tracked = False
    user.wait(seconds)
    hand.tracked = True
    user.wait(0.2)
    assert names(events) == heard
    assert all(drop.cancelled for drop in events[1:])
    assert place_of(cube) == pytest.approx((0.5, 1.3, -1.2), abs=1e-3)


def test_a_skin_is_drawn_in_place_of_the_controller(user, hand):
    drawn, controller = user.find("bare hand"), user.app.origin.right.find("controller")
    hand.position = (0.1, 1.4, -0.3)
    user.step()
    for joint in user.app.input.right.joints[1:]:
        assert 0.004 < np.linalg.norm(drawn[rg.Mesh].vertices - joint[:3], axis=1).min() < 0.02
    assert (drawn.visible, controller.visible) == (True, False)
    hand.bare = False
    user.step()
    assert (drawn.visible, controller.visible) == (False, True)
