import random

import numpy as np
import pytest

import raygrip as rg
from raygrip.interaction import FliesHome, Held, Socket, Socketed
from raygrip.physics import Physics, RigidBody
from raygrip.testing import Driver

from .conftest import BLOCK, RATES, block, held_block, near, place, swing, take


def test_a_block_is_lifted_off_the_floor_and_stacked(user):
    lower, upper = (block(user.app.world, (x, 0.05, -0.4), rg.Grabbable()) for x in (0, 0.5))
    user.wait(1)
    take(user, upper)
    swing(user, (0, 0.22, 0), 0.5)
    swing(user, (-1, 0, 0), 0.5)
    user.wait(1)
    assert place(upper) == near((0, 0.16, -0.4))
    user.right.squeeze = 0
    user.wait(1)
    assert place(upper) == near((0, 0.15, -0.4)) and place(lower) == near((0, 0.05, -0.4))


@pytest.mark.parametrize("rate_hz", RATES)
def test_a_throw_flies_the_same_arc_at_every_rate(rate_hz):
    with Driver(rg.App(), rate_hz=rate_hz) as user:
        cube = held_block(user)
        swing(user, (0, 2, -3), 0.5, yaw_deg=180)
        user.right.squeeze = 0
        swing(user, (0, 2, -3), 1 / rate_hz, yaw_deg=180)
        start = place(cube)
        assert start == near(user.right.position)
        assert cube[RigidBody].angular_velocity == near((0, np.pi, 0), 0.05)
        user.wait(0.5)
        assert place(cube) - start == near((0, 1 - 9.81 / 8, -1.5), 0.01)


@pytest.mark.parametrize("rate_hz", RATES)
def test_a_held_bat_hits_as_hard_at_every_rate(rate_hz):
    with Driver(rg.App(), rate_hz=rate_hz) as user:
        user.app.world.insert_resource(Physics(gravity=(0, 0, 0)))
        held_block(user)
        ball = user.app.spawn(rg.Mesh.sphere(0.05), rg.Transform((0.6, 1.5, -0.4)), RigidBody())
        swing(user, (2, 0, 0), 0.5)
        assert ball[RigidBody].velocity == near((2, 0, 0), 0.1)


@pytest.mark.parametrize("cause", ["tracking", "focus", "hide", "removal"])
def test_a_cancel_in_mid_swing_falls_straight_down(user, cause):
    cube = held_block(user)
    swing(user, (3, 0, 0), 0.2)
    x, _, z = place(cube)
    user.right.tracked, user.focused, cube.visible = cause != "tracking", cause != "focus", cause != "hide"
    if cause == "removal":
        cube.remove(Held)
    user.wait(0.3)
    cube.visible = True
    user.wait(1.5)
    assert Held not in cube and place(cube) == near((x, 0.05, z), 0.02)


def test_a_tray_carries_a_block_which_falls_when_the_tray_is_despawned(user):
    tray = held_block(user, (0, 1, -0.4), rg.Mesh.box((0.4, 0.02, 0.4)))
    cube = block(user.app.world, (0, 1.06, -0.4))
    user.wait(1)
    swing(user, (0.2, 0.1, 0), 1)
    user.wait(0.5)
    assert place(cube) == near((0.2, 1.16, -0.4), 0.01)
    tray.despawn()
    user.wait(1)
    assert place(cube).y == near(0.05)


@pytest.mark.parametrize("cause", ["teleport", "tracking"])
def test_a_held_body_that_jumps_throws_nothing(user, cause):
    user.app.world.insert_resource(Physics(gravity=(0, 0, 0)))
    cube = held_block(user)
    bystander = block(user.app.world, (0.15, 1.5, -0.4))
    swing(user, (0.1, 0, 0), 0.3)
    if cause == "teleport":
        user.app.origin.entity[rg.Transform].position = (0.25, 0, 0)
    else:
        user.right.tracked = False
        user.wait(0.1)
        user.right.position += (0.04, 0, 0)
        user.right.tracked = True
    user.wait(0.3)
    assert Held in cube and place(cube).x > 0.06
    assert bystander[RigidBody].velocity.length < 0.2  # a blow would give it over 2 m/s


@pytest.mark.parametrize("depth", [0.04, 0.4])
def test_a_body_let_go_in_the_floor_is_eased_out(user, depth):
    cube = held_block(user, (0, 0.05 - depth, -0.4))
    user.right.squeeze, heights = 0, []
    for _ in range(120):
        user.step()
        heights.append(place(cube).y)
    assert max(heights) < 0.06 and heights[-1] == near(0.05)


@pytest.mark.parametrize("rate_hz", RATES)
@pytest.mark.parametrize("speed", [0.2, 1])
def test_pressing_down_on_a_stack_does_not_shoot_it_away(rate_hz, speed):
    with Driver(rg.App(), rate_hz=rate_hz) as user:
        held_block(user, (0.02, 0.27, -0.4))
        stack = [block(user.app.world, (0, y, -0.4)) for y in (0.05, 0.15)]
        user.wait(0.2)
        swing(user, (0, -speed, 0), 0.1 / speed)
        swing(user, (0, 1, 0), 0.15)
        user.wait(0.3)
        assert place(stack[1]) == near((0, 0.15, -0.4), 0.02)
        swing(user, (-2, 0, 0), 1 / 6)
        swing(user, (0, -1, 0), 1 / 6)
        swing(user, (1, 0, 0), 0.5)
        assert place(stack[1]).x > 0.2  # it is solid to the hand again


def test_a_body_stays_up_while_either_hand_has_it(user):
    cube = held_block(user)
    take(user, cube, "left")
    user.right.squeeze = 0
    user.wait(0.5)
    assert place(cube) == near((0, 1.5, -0.4))
    user.left.squeeze = 0
    user.wait(1)
    assert place(cube).y == near(0.05)


def test_a_body_scaled_in_the_hand_lands_at_its_new_size(user):
    cube = held_block(user)
    cube[rg.Transform].scale = 3
    user.step(2)
    user.right.squeeze = 0
    user.wait(1.5)
    assert place(cube).y == near(0.15)


def test_an_observer_that_moves_a_dropped_body_undoes_the_throw(user):
    cube = held_block(user)
    cube.observe(lambda on: setattr(cube[rg.Transform], "position", (5, 0.05, 0)), rg.Drop)
    swing(user, (3, 0, 0), 0.2)
    user.right.squeeze = 0
    swing(user, (3, 0, 0), 0.5)
    assert place(cube) == near((5, 0.05, 0))


def test_a_socket_keeps_a_body_up_until_it_is_freed(user):
    socket = user.app.spawn(Socket(), rg.Transform((0.45, 1.5, -0.4)))
    cube = held_block(user)
    swing(user, (2, 0, 0), 0.2)
    user.right.squeeze = 0
    swing(user, (2, 0, 0), 0.1)
    rider = block(user.app.world, (0.45, 1.61, -0.4))
    user.wait(1)
    assert place(cube) == near(place(socket), 1e-6) and place(rider).y == near(1.6)
    rider.despawn()
    cube.remove(Socketed)
    user.wait(1.5)
    assert place(cube) == near((0.45, 0.05, -0.4), 0.02)


def test_an_item_in_a_socket_does_not_push_the_body_that_the_socket_is_on(user):
    base = block(user.app.world, (1, 0.5, 0))
    socket = user.app.spawn(Socket(), rg.Transform((0.03, 0.06, 0)), parent=base)
    item = block(user.app.world, (0, 1, 0), Socketed(socket))
    user.wait(2)
    assert place(base) == near((1, 0.05, 0), 0.01) and place(item) == near(place(socket))


def test_a_thrown_body_that_flies_home_stays_there(user):
    cube = take(user, block(user.app.world, (0, 0.05, -0.4), FliesHome()))
    swing(user, (2, 2, 0), 0.3)
    user.right.squeeze = 0
    swing(user, (2, 2, 0), 1.5)
    assert place(cube) == near((0, 0.05, -0.4))


def test_random_handling_leaves_everything_finite_and_on_the_floor(user):
    chance, world = random.Random(1), user.app.world

    def somewhere():
        return rg.Vec3(chance.uniform(-0.2, 0.2), chance.uniform(0, 0.5), chance.uniform(-0.2, 0.2))

    cubes, held_frames = [block(world, somewhere(), rg.Grabbable()) for _ in range(5)], 0
    for _ in range(300):
        hand, cube = chance.choice([user.left, user.right]), chance.choice(cubes)
        hand.position = place(cube) if not hand.squeeze else hand.position.lerp(somewhere(), 0.1)
        hand.squeeze, hand.tracked, user.focused = (chance.random() < odds for odds in (0.7, 0.9, 0.95))
        cube.visible = chance.random() < 0.9
        if chance.random() < 0.05:
            cubes.remove(cube)
            cube.despawn()
            cubes.append(block(world, somewhere(), rg.Grabbable()))
        user.step(3)
        held_frames += any(Held in cube for cube in cubes)
    user.focused = False
    for cube in cubes:
        cube.visible = True
    user.wait(6)
    assert held_frames > 50 and all(0.04 < place(cube).y < 0.5 for cube in cubes)


@pytest.mark.parametrize("handle", [rg.Hinge, rg.Slide, rg.Dial])
def test_a_handle_cannot_be_a_dynamic_body(world, handle):
    hinged, loose = world.spawn(BLOCK, handle()), block(world, (0, 1, 0))
    door = world.spawn(BLOCK, handle(), RigidBody("kinematic"))
    for mistake in (
        lambda: world.spawn(BLOCK, handle(), RigidBody()),
        lambda: hinged.insert(RigidBody()),
        lambda: loose.insert(handle()),
        lambda: setattr(door[RigidBody], "kind", "dynamic"),
    ):
        with pytest.raises(ValueError, match='RigidBody\\("kinematic"\\)'):
            mistake()
    assert [body.kind for body in world.query(RigidBody)] == ["kinematic"]
