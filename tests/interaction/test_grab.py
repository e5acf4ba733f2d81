import math

import pytest

import raygrip as rg
from raygrip.interaction import Held
from tests.support import names, record

HOME = rg.Vec3(0.5, 1.3, -1.2)


def grab(user, target, side="right"):
    user.hover(target, side)
    user.wait(1)
    getattr(user, side).squeeze = 1
    user.step()


def place_of(entity):
    return entity[rg.GlobalTransform].position


def test_a_grab_by_ray_does_not_jump_and_follows_the_hand(user, cube):
    events = record(cube, rg.Grab, rg.Drop)
    grab(user, cube)
    assert place_of(cube) == pytest.approx(HOME)
    quarter = rg.Quat.from_euler(yaw_deg=90)
    user.right.rotation = quarter * user.right.rotation
    user.wait(2)
    assert place_of(cube) == pytest.approx(
        user.right.position + quarter * (HOME - user.right.position), abs=1e-4
    )
    assert cube[rg.Transform].rotation == pytest.approx(quarter, abs=1e-4)
    user.right.squeeze = 0
    user.step()
    assert names(events) == ["Grab", "Drop"]


def test_a_hand_at_a_thing_takes_it_and_not_what_its_ray_points_at(user, cube):
    near = user.app.spawn(
        rg.Mesh.sphere(0.05), rg.Transform(user.right.position + rg.Vec3(0.1, 0, 0)), rg.Grabbable()
    )
    user.right.point_at(cube)
    user.right.squeeze = 1
    user.step()
    assert (Held in near, Held in cube) == (True, False)


def test_a_part_takes_the_whole_under_any_parent(user):
    shelf = user.app.spawn(
        rg.Transform((-1, 1, -2), rg.Quat.from_euler(yaw_deg=40, roll_deg=10), (2, 1, 0.5))
    )
    whole = user.app.spawn(rg.Grabbable(), parent=shelf)
    part = user.app.spawn(rg.Mesh.box(0.2), rg.Transform((0.1, 0, 0)), parent=whole)
    before = place_of(part)
    grab(user, part)
    user.right.position += (0, 0.25, 0)
    user.step()
    assert place_of(part) == pytest.approx(before + rg.Vec3(0, 0.25, 0))
    assert part[rg.Transform].position == (0.1, 0, 0)


def test_a_drop_has_the_velocity_of_the_throw(user, cube):
    drops = record(cube, rg.Drop)
    grab(user, cube)
    for frame in range(20):
        user.right.position += (2 / 90, 0, 0)
        user.right.squeeze = float(frame < 19)
        user.step()
    assert drops[0].velocity == pytest.approx((2, 0, 0), abs=1e-3)


def test_the_stick_pushes_and_pulls_within_limits(user, cube):
    grab(user, cube)
    for stick, least, most in ((1, 9, 10), (-1, 0.15, 0.3)):
        user.right.stick = (0, stick)
        user.wait(4)
        assert least < place_of(cube).distance(user.right.position) < most


@pytest.mark.parametrize(
    "interrupt",
    [
        lambda user, cube: setattr(user, "focused", False),
        lambda user, cube: setattr(user.right, "tracked", False),
        lambda user, cube: setattr(cube, "visible", False),
        lambda user, cube: cube.despawn(),
        lambda user, cube: cube.remove(rg.Grabbable),
        lambda user, cube: cube.remove(Held),
        lambda user, cube: (cube.remove(Held), cube.despawn()),
    ],
    ids=[
        "focus",
        "tracking",
        "hidden",
        "despawned",
        "no longer grabbable",
        "not held",
        "not held, then gone",
    ],
)
def test_an_interruption_is_one_cancelled_drop_and_the_held_button_takes_nothing(user, cube, interrupt):
    events = record(cube, rg.Grab, rg.Drop)
    grab(user, cube)
    interrupt(user, cube)
    user.wait(0.5)
    user.focused = user.right.tracked = True
    if cube.alive:
        cube.visible = True
    user.wait(0.5)
    assert names(events) == ["Grab", "Drop"]
    assert (events[1].cancelled, events[1].velocity) == (True, (0, 0, 0))
    user.right.squeeze = 0
    user.step()
    user.click("Grab the cube")


def test_a_grab_outlasts_a_short_loss_of_tracking(user, cube):
    grab(user, cube)
    user.right.tracked = False
    user.wait(0.08)
    user.right.tracked = True
    user.wait(0.5)
    assert Held in cube
    assert place_of(cube) == pytest.approx(HOME, abs=1e-4)


def test_the_other_hand_takes_it_over(user, cube):
    events = record(cube, rg.Grab, rg.Drop)
    grab(user, cube)
    grab(user, cube, "left")
    user.right.squeeze = 0
    user.left.position += (0, 0.1, 0)
    user.step()
    assert names(events) == ["Grab", "Drop", "Grab"]
    assert place_of(cube).y == pytest.approx(1.4, abs=1e-4)


def test_the_trigger_of_a_hand_that_holds_is_use_and_no_click(user, cube):
    events = record(cube, rg.Use, rg.Click)
    grab(user, cube)
    for user.right.trigger in (1, 0):
        user.step()
    assert names(events) == ["Use"]


def test_closing_the_app_in_mid_grab_leaves_nothing_stuck(user, cube):
    drops = record(cube, rg.Drop)
    grab(user, cube)
    user.close()
    with type(user)(user.app):
        assert [drop.cancelled for drop in drops] == [True]


def test_a_part_stays_in_its_hand_while_the_other_moves_the_whole(user, cube):
    lid = user.app.spawn(rg.Mesh.box(0.1), rg.Transform((0, 0.4, 0)), rg.Grabbable(), parent=cube)
    grab(user, lid)
    grab(user, cube, "left")
    user.left.position += (0, 0.2, 0)
    user.step()
    assert (place_of(cube).y, place_of(lid).y) == pytest.approx((1.5, 1.7), abs=1e-4)


def test_a_spin_on_the_spot_is_no_throw_wherever_the_models_origin_is(user):
    whole = user.app.spawn(
        rg.Transform(user.right.position - (0, 0, 5), rg.Quat.from_euler(yaw_deg=90)), rg.Grabbable()
    )
    for x, size in ((-5.02, 0.06), (-4.97, 0.04)):
        user.app.spawn(rg.Mesh.box(size), rg.Transform((x, 0, 0)), parent=whole)
    drops = record(whole, rg.Drop)
    for frame in range(20):
        user.right.rotation = rg.Quat.from_euler(yaw_deg=2) * user.right.rotation
        user.right.squeeze = float(frame < 19)
        user.step()
    assert drops[0].velocity == pytest.approx((0, 0, 0), abs=1e-6)
    assert drops[0].angular_velocity == pytest.approx((0, math.pi, 0))


@pytest.mark.parametrize("spoil", [rg.Entity.despawn, lambda cube: cube.remove(rg.Grabbable)])
def test_the_other_hand_does_not_take_what_its_drop_made_ungrabbable(user, cube, spoil):
    events = record(cube, rg.Grab, rg.Drop)
    cube.observe(lambda on: spoil(cube), rg.Drop)
    grab(user, cube)
    grab(user, cube, "left")
    assert names(events) == ["Grab", "Drop"]
