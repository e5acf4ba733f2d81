import math

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.interaction import Held, Slide
from tests.support import names, record

from .moves import glide, grab_at, let_go, move, place_of

MIDDLE = rg.Vec3(0, 1.2, -0.5)


def bar(user, parent=None, **how):
    entity = user.app.spawn(rg.Mesh.box((0.4, 0.04, 0.04)), rg.Grabbable(**how), parent=parent)
    entity[rg.Transform].set_world_pose(MIDDLE, rg.Quat())
    return entity


def take_with_both(user, half=0.15):
    grab_at(user, user.left, MIDDLE - (half, 0, 0))
    grab_at(user, user.right, MIDDLE + rg.Vec3(half, 0, 0))


def test_two_hands_move_turn_and_scale_under_a_turned_parent(alone, hand):
    shelf = alone.app.spawn(rg.Transform((1, 2, 3), rg.Quat.from_euler(yaw_deg=40, roll_deg=20), 2))
    thing = bar(alone, shelf, scale_limits=(0.5, 3))
    events = record(thing, rg.Grab, rg.Drop)
    take_with_both(alone)
    assert len(thing[Held].pointers) == 2
    alone.left.position, hand.position = MIDDLE + rg.Vec3(0.1, -0.3, 0), MIDDLE + rg.Vec3(0.1, 0.3, 0)
    alone.step()
    for remaining in (hand, alone.left):
        assert place_of(thing) == pytest.approx(MIDDLE + rg.Vec3(0.1, 0, 0))
        assert thing[rg.GlobalTransform].rotation * (1, 0, 0) == pytest.approx((0, 1, 0))
        assert thing[rg.Transform].scale == pytest.approx((2, 2, 2))
        let_go(alone, remaining)
    assert names(events) == ["Grab", "Drop"]


def test_two_wrists_roll_it_and_without_limits_it_keeps_its_size(alone):
    thing = bar(alone, two_handed=True)
    take_with_both(alone)
    alone.left.rotation = alone.right.rotation = rg.Quat.from_euler(pitch_deg=50)
    move(alone, alone.right, (0.3, 0, 0))
    assert thing[rg.Transform].rotation == pytest.approx(rg.Quat.from_euler(pitch_deg=50))
    assert thing[rg.Transform].scale == (1, 1, 1)


def test_hands_that_meet_or_part_stop_at_the_limits_of_the_first_size(alone, hand):
    thing = bar(alone, scale_limits=(0.5, 3))
    for _ in range(2):
        take_with_both(alone, half=0.1)
        for half, scale in ((0, 0.5), (1, 3)):
            alone.left.position, hand.position = MIDDLE - (half, 0, 0), MIDDLE + rg.Vec3(half, 0, 0)
            alone.step()
            assert thing[rg.Transform].scale == pytest.approx((scale,) * 3)
        let_go(alone, alone.left, hand)


def test_hands_that_take_it_at_one_point_do_not_blow_it_up(alone):
    thing = bar(alone, scale_limits=(0.1, 100))
    take_with_both(alone, half=0)
    move(alone, alone.right, (0.03, 0, 0))
    assert 1 < thing[rg.Transform].scale.x <= 3


def test_when_one_hand_is_lost_the_other_carries_on_without_a_jump(alone):
    thing = bar(alone, two_handed=True)
    drops = record(thing, rg.Drop)
    take_with_both(alone)
    alone.left.tracked = False
    alone.wait(0.3)
    move(alone, alone.right, (0, 0.2, 0))
    assert (drops, len(thing[Held].pointers)) == ([], 1)
    assert place_of(thing) == pytest.approx(MIDDLE + rg.Vec3(0, 0.2, 0))


def test_two_hands_throw_together(alone):
    drops = record(bar(alone, two_handed=True), rg.Drop)
    take_with_both(alone)
    for frame in range(20):
        for hand in (alone.left, alone.right):
            hand.position, hand.squeeze = hand.position + rg.Vec3(0, 2 / 90, 0), float(frame < 19)
        alone.step()
    assert drops[0].velocity == pytest.approx((0, 2, 0), abs=1e-4)


def test_a_recentring_of_tracking_space_neither_throws_nor_slams_a_handle(alone):
    drops = record(bar(alone), rg.Drop)
    alone.app.spawn(rg.Mesh.box(0.05), rg.Transform((1, 1, 0)), slide := Slide())
    grab_at(alone, alone.left, MIDDLE)
    grab_at(alone, alone.right, (1, 1, 0))
    alone.head.position = (-0.2, 1.6, 0)
    alone.recenter()
    alone.step()
    assert alone.right.position.x == pytest.approx(1.2)
    let_go(alone, alone.left, alone.right)
    assert (drops[0].velocity, slide.value) == ((0, 0, 0), 0)


def test_a_hand_beside_a_grabbable_can_still_answer_a_dialog(alone):
    bar(alone)
    alone.right.position = MIDDLE + rg.Vec3(0, 0.05, 0)
    dialog = alone.app.spawn(ui.Dialog("Sure?", ui.Button("Yes")))
    clicks = record(alone.app, rg.Click)
    alone.click("Yes")
    assert dialog in clicks[0].entity.lineage()


def test_despawning_what_two_hands_hold_is_one_cancel(alone):
    thing = bar(alone, two_handed=True)
    drops = record(thing, rg.Drop)
    take_with_both(alone)
    thing.despawn()
    alone.step(2)
    assert [drop.cancelled for drop in drops] == [True]


def test_a_fixed_grip_glides_into_the_hand_from_afar_and_that_is_no_throw(alone):
    handle = rg.Transform((0.15, 0, 0), rg.Quat.from_euler(yaw_deg=90))
    thing, hand = bar(alone, grip=handle), alone.right
    drops = record(thing, rg.Drop)
    alone.hover(thing)
    hand.squeeze = 1
    alone.step()
    assert place_of(thing) == pytest.approx(MIDDLE)
    alone.wait(0.14)
    frame = thing[rg.GlobalTransform]
    assert frame.to_world(handle.position) == pytest.approx(hand.position)
    assert frame.rotation * (-1, 0, 0) == pytest.approx(hand.rotation.forward)
    let_go(alone, hand)
    assert drops[0].velocity.length < 1e-6


def test_a_flick_of_the_wrist_throws_a_rod_from_its_centre_with_spin(alone):
    rod = alone.app.spawn(rg.Mesh.box((0.02, 0.02, 1)), rg.Transform(MIDDLE - (0, 0, 0.5)), rg.Grabbable())
    drops, hand = record(rod, rg.Drop), alone.right
    grab_at(alone, hand, MIDDLE)

    def flick(share):
        hand.rotation, hand.squeeze = rg.Quat.from_euler(pitch_deg=60 * share), float(share < 1)

    glide(alone, 1 / 3, flick=flick)
    assert drops[0].velocity.length == pytest.approx(math.pi / 2, rel=0.01)
    assert drops[0].angular_velocity == pytest.approx((math.pi, 0, 0))


def test_moving_the_origin_takes_a_held_thing_along_at_once_and_adds_nothing_to_a_throw(alone):
    thing, hand, origin = bar(alone), alone.right, alone.app.origin.entity
    drops = record(thing, rg.Drop)
    grab_at(alone, hand, MIDDLE)
    move(alone, hand, (1 / 6, 0, 0))
    alone.app.add_systems(
        rg.Update, lambda: origin.insert(rg.Transform((5, 0, 0), rg.Quat.from_euler(yaw_deg=90)))
    )
    move(alone, hand, (1 / 90, 0, 0), seconds=1 / 90)
    assert place_of(thing) == pytest.approx(origin[rg.GlobalTransform].to_world(hand.position))
    hand.position += (1 / 90, 0, 0)
    let_go(alone, hand)
    assert drops[0].velocity == pytest.approx((0, 0, -1), abs=1e-6)


@pytest.mark.parametrize("at_release", [True, False])
def test_an_estimated_pose_carries_but_cannot_throw(alone, at_release):
    thing, hand = bar(alone), alone.right
    drops = record(thing, rg.Drop)
    grab_at(alone, hand, MIDDLE)
    hand.estimated = True
    move(alone, hand, (0.5, 0, 0))
    hand.estimated = at_release
    hand.position += (0.1, 0, 0)
    let_go(alone, hand)
    assert place_of(thing).x == pytest.approx(0.6)
    assert drops[0].velocity == (0, 0, 0)


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ({"scale_limits": 2}, "such as"),
        ({"scale_limits": (0, 2)}, "greater than zero"),
        ({"scale_limits": (2, 1)}, "at least 2"),
        ({"grip": (0, 0, 1)}, "must be a Transform"),
    ],
)
def test_a_wrong_option_is_named(how, message):
    with pytest.raises((TypeError, ValueError), match=message):
        rg.Grabbable(**how)
