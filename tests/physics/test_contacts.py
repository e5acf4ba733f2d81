import math

import pytest

import raygrip as rg
from raygrip.physics import Physics, RigidBody
from raygrip.testing import Driver

from .conftest import BLOCK, RATES, block, contacts_of, held_block, near, place, run, swing, table, take

BALL = rg.Mesh.sphere(0.05)


@pytest.mark.parametrize("height", [0.03, 0.3, 3])
@pytest.mark.parametrize("mesh", [BLOCK, BALL, rg.Mesh.cylinder(0.05, 0.1)], ids=["box", "ball", "can"])
def test_each_of_two_bodies_is_told_once(world, mesh, height):
    top, thing = table(world), world.spawn(mesh, rg.Transform((0.2, 1.05 + height, 0)), RigidBody())
    felt, borne = contacts_of(thing), contacts_of(top)
    run(world, 2)
    (mine,), (theirs,) = felt, borne
    assert (mine.other, theirs.other) == (top, thing)
    assert mine.normal == near((0, 1, 0)) and theirs.normal == -mine.normal
    assert mine.point == theirs.point == near((0.2, 1, 0), 0.05) and mine.point.y == near(1, 0.01)
    assert mine.speed == theirs.speed == near(math.sqrt(2 * 9.81 * height), 0.17)


def test_the_floor_is_no_entity_and_a_parent_is_not_told(world):
    cube, heard = block(world, (0, 0.5, 0), parent=world.spawn()), []
    world.observe(lambda on: heard.append((on.entity, on.event.other, on.event.normal)), rg.Contact)
    run(world, 1)
    assert heard == [(cube, None, near((0, 1, 0)))]


def test_the_speed_is_that_of_the_two_together(world):
    world.insert_resource(Physics(gravity=(0, 0, 0)))
    left, _ = (block(world, (x, 1, 0), velocity=(speed, 0.5, 0)) for x, speed in ((0, 1), (0.5, -2)))
    heard = contacts_of(left)
    run(world, 1)
    assert [(it.speed, it.normal) for it in heard] == [(near(3), near((-1, 0, 0)))]


def test_a_ball_is_heard_at_each_bounce_until_they_are_too_low_to_see(world):
    heard = contacts_of(world.spawn(BALL, rg.Transform((0, 1.05, 0)), RigidBody(bounce=0.6)))
    run(world, 4)
    assert [it.speed for it in heard] == near([4.4 * 0.6**n for n in range(len(heard))], 0.3)
    assert 3 <= len(heard) <= 5


def test_a_block_that_lands_on_a_corner_and_settles_is_heard_once(world):
    turn = rg.Quat.from_euler(pitch_deg=25, roll_deg=30)
    heard = contacts_of(world.spawn(BLOCK, rg.Transform((0, 0.2, 0), turn), RigidBody()))
    run(world, 3)
    assert len(heard) == 1


def test_what_starts_out_touching_is_silent_as_it_rests_rolls_and_slides(world):
    table(world)
    for n in range(5):
        block(world, (0, 1.05 + 0.1 * n, 0))
    block(world, (2, 0.04, 0), velocity=(2, 0, 0))
    world.spawn(BALL, rg.Transform((0, 0.05, 2)), RigidBody(velocity=(2, 0, 0)))
    can = rg.Transform((0, 0.05, 3), rg.Quat.from_euler(pitch_deg=90))
    world.spawn(rg.Mesh.cylinder(0.05, 0.1), can, RigidBody(velocity=(1, 0, 0)))
    heard = []
    world.observe(lambda on: heard.append(on.event), rg.Contact)
    run(world, 3)
    assert heard == []


def test_entering_the_engine_anew_repeats_nothing(world):
    cart = world.spawn(rg.Transform())
    cube = world.spawn(
        BLOCK, rg.Transform((0, 0.2, 0), rg.Quat.from_euler(roll_deg=35)), RigidBody(), parent=cart
    )
    heard = contacts_of(cube)
    for _ in range(180):
        cart[rg.Transform].position += (0.01, 0, 0)
        cube[rg.Transform].scale *= 1.0001
        world.step(1 / 90)
    assert len(heard) == 1
    cube[rg.Transform].position += (0, 0.5, 0)
    run(world, 1)
    assert len(heard) == 2


def test_an_observer_may_despawn_both(world):
    top, cube = table(world), block(world, (0, 1.2, 0))
    world.observe(lambda on: [it.despawn() for it in (on.entity, on.event.other) if it], rg.Contact)
    run(world, 0.3)
    assert not top.alive and not cube.alive


@pytest.mark.parametrize("rate_hz", RATES)
@pytest.mark.parametrize("kind", ["fixed", "kinematic", "dynamic", "floor"])
def test_a_held_body_knocks_once_each_time(rate_hz, kind):
    with Driver(rg.App(), rate_hz=rate_hz) as user:
        top = None if kind == "floor" else block(user.app.world, (0, 0.05, -0.4), kind=kind)
        level = 0.1 if top else 0
        heard = contacts_of(held_block(user, (0, level + 0.21, -0.4)))
        for _ in range(2):
            swing(user, (0, -1, 0), 1 / 6)
            for frame in range(30):  # the hand trembles at the surface
                user.right.position += (0, 0.008 if frame == 0 else 0.002 * (-1) ** frame, 0)
                user.step()
            user.right.position -= (0, 0.006, 0)
            swing(user, (0, 1, 0), 1 / 6)
    assert [(it.other, it.speed, it.normal) for it in heard] == [
        (top, near(1, 0.05), near((0, 1, 0), 0.01))
    ] * 2
    assert heard[0].point == near((0, level, -0.4), 0.051)


@pytest.mark.parametrize("paused", [False, True])
def test_two_held_bodies_knock_on_each_other(user, paused):
    right = held_block(user, (0.3, 1.5, -0.4))
    left = take(user, user.app.spawn(BLOCK, rg.Transform((-0.3, 1.5, -0.4)), rg.Grabbable()), "left")
    left.insert(RigidBody())
    user.app.world.resource(rg.Time).paused = paused
    heard = contacts_of(left), contacts_of(right)
    for _ in range(27):
        user.left.position += (0.01, 0, 0)
        swing(user, (-0.9, 0, 0), 1 / 90)
    assert [[(it.other, it.speed, it.normal) for it in each] for each in heard] == [
        [(right, near(1.8), near((-1, 0, 0), 0.01))],
        [(left, near(1.8), near((1, 0, 0), 0.01))],
    ]


def test_the_tip_of_a_bat_that_is_swung_through_a_thin_wall_knocks(user):
    wall = user.app.spawn(rg.Mesh.box((0.005, 1, 0.2)), rg.Transform((-0.3, 1.5, -0.85)), RigidBody("fixed"))
    heard = contacts_of(held_block(user, mesh=rg.Mesh.box((0.02, 0.02, 1.2))))
    swing(user, (0, 0, 0), 0.2, yaw_deg=360)
    assert [it.other for it in heard] == [wall] and 2.5 < heard[0].speed < 3.8


def test_taking_a_body_and_setting_it_down_is_one_knock(user):
    table(user.app.world)
    cube = block(user.app.world, (0, 1.05, -0.4), rg.Grabbable())
    heard = contacts_of(cube)
    user.wait(0.5)
    take(user, cube)
    swing(user, (0.2, 0, 0), 0.3)
    swing(user, (0, 0.5, 0), 0.2)
    assert heard == []
    swing(user, (0, -0.5, 0), 0.25)
    user.right.squeeze = 0
    swing(user, (0, -0.5, 0), 0.5)
    assert len(heard) == 1 and place(cube).y == near(1.05)


def test_contacts_are_looked_for_only_while_somebody_listens(world):
    first, second = block(world, (0, 0.1, 0)), block(world, (1, 3, 0))
    run(world, 0.5)
    assert not world.is_observed(rg.Contact)
    heard = contacts_of(first), contacts_of(second)
    run(world, 1)
    assert [len(each) for each in heard] == [0, 1]
    observer = world.observe(lambda on: None, rg.ecs.EntityEvent)
    first.despawn()
    second.despawn()
    assert world.is_observed(rg.Contact)
    observer.remove()
    assert not world.is_observed(rg.Contact)
