import pytest

import raygrip as rg
from raygrip.interaction import Access, Dial, HandleChange, HandleCommit, Held, Hinge, Locomotion, Slide
from tests.support import record

from .moves import glide, grab_at, let_go, move, place_of

PIVOT = rg.Vec3(0, 1.2, -0.5)
ARM = rg.Vec3(0.3, 0, 0)


def spawn(user, handle, size=0.05):
    return user.app.spawn(rg.Mesh.box(size), rg.Transform(PIVOT), handle)


def swing(user, start_deg, end_deg, **arms):
    def path(share):
        turn = rg.Quat.from_euler(roll_deg=start_deg + (end_deg - start_deg) * share)
        for side, arm in arms.items():
            getattr(user, side).position = PIVOT + turn * arm

    glide(user, 1 / 3, path=path)


def test_a_drawer_moves_only_along_its_axis_between_its_stops_under_any_parent(alone, hand):
    desk = alone.app.spawn(rg.Transform(PIVOT, rg.Quat.from_euler(yaw_deg=90), 2))
    drawer = alone.app.spawn(rg.Mesh.box(0.02), slide := Slide((0, 0, 1), max=0.1), parent=desk)
    changes, commits = record(drawer, HandleChange), record(drawer, HandleCommit)
    grab_at(alone, hand, PIVOT)
    for offset, value in (
        ((0.1, 0.2, 0.1), 0.05),
        ((0.3, 0, 0), 0.1),
        ((-0.1, 0, 0), 0.1),
        ((-0.14, 0, 0), 0.08),
    ):
        move(alone, hand, offset)
        assert (slide.value, changes[-1].value) == pytest.approx((value, value))
        assert place_of(drawer) == pytest.approx(PIVOT + rg.Vec3(2 * value, 0, 0))
    let_go(alone, hand)
    assert [(commit.old, commit.new) for commit in commits] == [(0, pytest.approx(0.08))]


def test_steps_and_detents_catch_and_tick(alone):
    stepped = spawn(alone, Slide(max=0.3, step=0.1))
    changes = record(stepped, HandleChange)
    grab_at(alone, alone.right, PIVOT)
    alone.pulses.clear()
    move(alone, alone.right, (0.22, 0, 0))
    assert ([change.value for change in changes], len(alone.pulses)) == ([0.1, 0.2], 2)
    let_go(alone, alone.right)

    lever = spawn(
        alone, hinge := Hinge((0, 0, 1), min_deg=-60, max_deg=60, detents_deg=(30,)), (0.7, 0.02, 0.02)
    )
    stepped.despawn()
    grab_at(alone, alone.right, PIVOT + ARM)
    alone.pulses.clear()
    for start, end, value, ticks in ((0, 20, 20, 0), (20, 27, 30, 1), (27, 40, 40, 1), (40, 90, 60, 2)):
        swing(alone, start, end, right=ARM)
        assert (hinge.value, len(alone.pulses)) == (pytest.approx(value), ticks)
    assert lever[rg.Transform].rotation == pytest.approx(rg.Quat.from_euler(roll_deg=60))


def test_a_wheel_for_two_hands_stays_put_with_one_and_counts_whole_turns(alone, hand):
    wheel = spawn(alone, hinge := Hinge((0, 0, 1), hands=2), (0.6, 0.6, 0.02))
    grab_at(alone, alone.left, PIVOT - ARM)
    grab_at(alone, hand, PIVOT + ARM)
    swing(alone, 0, 400, left=-ARM, right=ARM)
    let_go(alone, alone.left)
    swing(alone, 400, 450, right=ARM)
    move(alone, hand, (0.1, 0.2, 0.3))
    assert Held in wheel
    assert (hinge.value, place_of(wheel)) == (pytest.approx(400), PIVOT)


def test_a_one_handed_user_turns_that_wheel_alone(alone):
    alone.app.world.resource(Access).one_handed = True
    spawn(alone, hinge := Hinge((0, 0, 1), hands=2), (0.6, 0.6, 0.02))
    grab_at(alone, alone.right, PIVOT + ARM)
    swing(alone, 0, 50, right=ARM)
    assert hinge.value == pytest.approx(50)


def test_a_dial_follows_the_wrist_and_the_stick(alone):
    spawn(alone, dial := Dial((0, 0, 1), min_deg=-90, max_deg=90))
    grab_at(alone, alone.right, PIVOT)
    alone.right.rotation = rg.Quat.from_euler(roll_deg=35)
    move(alone, alone.right, (0.05, 0.05, 0))
    assert dial.value == pytest.approx(35)
    alone.right.stick = (0, 1)
    alone.wait(1)
    assert dial.value == -90


def test_a_ray_works_a_slider(alone, hand):
    knob = spawn(alone, slide := Slide(max=0.5))
    alone.hover(knob)
    hand.squeeze = 1
    alone.step()
    hand.point_at(PIVOT + rg.Vec3(0.1, 0, 0))
    alone.wait(1)
    assert slide.value == pytest.approx(0.1, abs=0.03)


@pytest.mark.parametrize("how", ["focus", "teleport"])
def test_a_cancel_puts_the_value_back_and_commits_nothing(alone, how):
    alone.app.world.add_plugin(moving := Locomotion())
    knob = spawn(alone, slide := Slide(value=0.1))
    changes, commits = record(knob, HandleChange), record(knob, HandleCommit)
    grab_at(alone, alone.right, PIVOT + rg.Vec3(0.1, 0, 0))
    move(alone, alone.right, (0.1, 0, 0))
    alone.focused = how != "focus"
    if how == "teleport":
        moving.teleport_to((5, 0, 0))
    alone.wait(0.3)
    assert (slide.value, changes[-1].value, commits, Held in knob) == (0.1, 0.1, [], False)
    assert max(change.value for change in changes) == pytest.approx(0.2)


def test_setting_a_value_moves_it_and_triggers_nothing(alone):
    knob = spawn(alone, slide := Slide())
    twin, changes = spawn(alone, slide), record(knob, HandleChange)
    slide.value = 0.2
    alone.step()
    assert (place_of(knob).x, place_of(twin).x, changes) == (0.2, 0, [])


def test_an_observer_may_despawn_the_handle_that_moved(alone):
    knob = spawn(alone, Slide())
    drops = record(knob, rg.Drop)
    knob.observe(lambda on: knob.despawn(), HandleChange)
    grab_at(alone, alone.right, PIVOT)
    move(alone, alone.right, (0.1, 0, 0))
    assert [drop.cancelled for drop in drops] == [True]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Slide(min=1, max=0), "minimum must be below"),
        (lambda: Slide(value=2), "from 0 to 0.3"),
        (lambda: Hinge((0, 0, 0)), "must point somewhere"),
        (lambda: Dial(detents_deg=5), "Or give a step"),
        (lambda: Hinge(hands=3), "from 1 to 2"),
        (lambda: rg.App().spawn(Slide()).insert(Dial()), "on a child"),
    ],
)
def test_a_wrong_handle_is_named(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


@pytest.mark.parametrize(
    ("how", "given", "reached"),
    [({"step": 0.1}, 0.23, 0.4), ({"detents": [0]}, 0, 0.2)],
    ids=["step", "detent"],
)
def test_a_value_set_in_mid_grab_stays_until_the_hand_carries_on_from_it(alone, how, given, reached):
    spawn(alone, slide := Slide(max=1, **how))
    grab_at(alone, alone.right, PIVOT)
    move(alone, alone.right, (0.1, 0, 0))
    slide.value = given
    alone.step(3)
    assert slide.value == given
    move(alone, alone.right, (0.2, 0, 0), seconds=0.5)
    assert slide.value == pytest.approx(reached)


def test_flying_home_does_not_part_a_handle_from_its_value(alone):
    knob = spawn(alone, slide := Slide())
    knob.insert(rg.FliesHome())
    grab_at(alone, alone.right, PIVOT)
    move(alone, alone.right, (0.2, 0, 0))
    let_go(alone, alone.right)
    alone.wait(0.5)
    assert (slide.value, place_of(knob).x) == pytest.approx((0.2, 0.2))
