import numpy as np
import pytest

import raygrip as rg
from raygrip.interaction import Socket, Socketed
from raygrip.physics import Physics, RigidBody
from raygrip.testing import Driver

from .conftest import BLOCK, block, contacts_of, held_block, near, place, swing, take

WEDGE = rg.Mesh(
    [(0, 0, 0), (0.2, 0, 0), (0, 0.1, 0), (0, 0, 0.1)], [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]
)


def drive(app, cab, velocity, yaw_deg=0, schedule=rg.Update):
    def move(time: rg.Res[rg.Time]):
        cab[rg.Transform].position += rg.Vec3(*velocity) * time.delta
        cab[rg.Transform].rotation *= rg.Quat.from_euler(yaw_deg=yaw_deg * time.delta)

    app.add_systems(schedule, move)


def play(velocity=(0, 0, 0), yaw_deg=0, schedule=rg.Update, scale=1, cab_kind=None):
    """Stack, knock and throw in a cab. Gives the blocks' places in it over time, and the knocks."""
    app = rg.App()
    cab = app.spawn(rg.Transform(scale=scale))
    app.origin.entity.parent = cab
    top = app.spawn(rg.Mesh.box((4, 0.02, 4)), rg.Transform((0, 0.99, 0)), parent=cab)
    (cab if cab_kind else top).insert(RigidBody(cab_kind or "fixed"))
    cubes = [block(app.world, (x, 1.05, -0.4), rg.Grabbable(), parent=cab) for x in (0, 0.3, -0.3)]
    heard, places = [], []

    def hear(on: rg.On[rg.Contact]):
        if on.entity in cubes[1:]:
            frame = cab[rg.GlobalTransform]
            heard.append(
                (
                    on.event.speed,
                    *frame.to_local(frame.position + on.event.normal),
                    on.event.point.y - frame.position.y,
                )
            )

    def note():
        places.append([cube[rg.Transform].position for cube in cubes])

    app.observe(hear)
    app.add_systems(rg.ecs.Last, note)
    drive(app, cab, velocity, yaw_deg, schedule)
    with Driver(app) as user:
        user.wait(0.3)
        for cube, moves in (
            (cubes[1], [((0, 0.6, 0), 0.25), ((-0.9, 0, 0), 1 / 3), ((0, 0, 0), 0.2)]),
            (cubes[2], [((0, 0.6, 0), 0.25), ((-1, 1, -1), 0.2)]),
        ):
            user.right.position = cube[rg.Transform].position
            user.step()
            user.right.squeeze = 1
            user.step()
            for move in moves:
                swing(user, *move)
            user.right.squeeze = 0
            swing(user, moves[-1][0], 1)
    return np.array(places), np.array(heard)


@pytest.fixture(scope="module")
def at_rest():
    places, heard = play()
    assert places[-1, 1] == near((0, 1.15, -0.4), 0.01) and places[-1, 2, 0] < -0.8 and len(heard) >= 2
    return places, heard


@pytest.mark.parametrize(
    "ride",
    [
        {"velocity": (10, 0, 0)},
        {"velocity": (300, 0, 0), "yaw_deg": 40},
        {"velocity": (0, 3, -10), "cab_kind": "kinematic"},
        {"velocity": (0, 0, 10), "schedule": rg.FixedUpdate},
        {"velocity": (0, 0, 10), "schedule": rg.ecs.First},
        {"scale": (-1, 1, 1)},
        {"velocity": (10, 0, 0), "yaw_deg": 40, "scale": (1, 1, -1)},
    ],
    ids=str,
)
def test_bodies_in_a_cab_behave_as_at_rest(at_rest, ride):
    places, heard = play(**ride)
    assert places[:230] == near(at_rest[0][:230], 0.005)  # until the throw lands
    assert places == near(at_rest[0], 0.03)
    assert heard[:, 0] == near(at_rest[1][:, 0], 0.16) and heard[:, 1:] == near(at_rest[1][:, 1:], 0.02)


def test_a_cab_meets_the_world_when_it_stands_and_not_on_the_way(user):
    world, cab = user.app.world, user.app.spawn(rg.Transform())
    user.app.origin.entity.parent = cab
    inside, outside = block(world, (0, 0.05, -1), parent=cab), block(world, (1, 0.05, -1))
    user.step()
    for _ in range(18):
        cab[rg.Transform].position += (0.1, 0, 0)
        user.step()
    assert place(outside) == near((1, 0.05, -1)) and place(inside) == near((1.8, 0.05, -1))
    user.wait(0.5)
    heard, inside[RigidBody].velocity = contacts_of(outside), (-4, 0, 0)
    user.wait(0.5)
    assert heard[0].other is inside


def test_gravity_and_the_floor_stay_the_worlds(user):
    world, cab = user.app.world, user.app.spawn(rg.Transform())
    user.app.origin.entity.parent = cab
    cube = block(world, (0, 1, -1), parent=cab)
    user.step()
    cab[rg.Transform].rotation = rg.Quat.from_euler(roll_deg=30)
    cab[rg.Transform].position = (0, 0.5, 0)
    drive(user.app, cab, (0, 0, 10))
    user.wait(0.3)
    assert cube[RigidBody].velocity == near((0, -2.95, 0), 0.15)
    user.wait(2)
    assert place(cube).y == near(0.05)


@pytest.mark.parametrize("scale", [(-1, 1, 1), (1, -1, 1), (1, 1, -1), (-1, -1, -1)])
def test_under_a_mirror_a_body_tumbles_as_its_mirror_image_would(scale):
    paths = []
    for mirror in (scale, None):
        world, flip = rg.World(), np.array(scale)
        parent = world.spawn(rg.Transform((0, 0.3, 0), scale=mirror or 1))
        mesh = WEDGE if mirror else rg.Mesh(WEDGE.vertices * flip, WEDGE.faces[:, ::-1])
        thing = world.spawn(mesh, RigidBody(velocity=(1, 0, 0), angular_velocity=(1, 2, 3)), parent=parent)
        paths.append([])
        for _ in range(40):
            world.step(1 / 90)
            paths[-1].append(thing[rg.GlobalTransform].to_world(mesh.vertices))
    assert np.array(paths[0]) == near(np.array(paths[1]), 0.02)


def test_under_a_mirror_a_throw_spins_as_the_hand_does(user):
    mirror = user.app.spawn(rg.Transform(scale=(1, 1, -1)))
    user.app.world.insert_resource(Physics(gravity=(0, 0, 0)))
    cube = take(user, block(user.app.world, (0, 1.5, 0.4), rg.Grabbable(), parent=mirror))
    swing(user, (0, 0, -1), 0.3, yaw_deg=90)
    user.right.squeeze = 0
    swing(user, (0, 0, -1), 0.2, yaw_deg=90)
    corner = cube[rg.GlobalTransform].to_world((0, 0, 1))
    assert corner == near(user.right.position + rg.Quat.from_euler(yaw_deg=45).forward, 0.03)


@pytest.mark.parametrize("travel", ["ride", "slow start", "teleport", "hop", "snap turn"])
def test_the_users_travel_bats_nothing_away(user, travel):
    world, origin = user.app.world, user.app.origin.entity[rg.Transform]
    world.insert_resource(Physics(gravity=(0, 0, 0)))
    heard = contacts_of(held_block(user))
    spot = {"hop": (0.115, 1.5, -0.4), "snap turn": (0.2, 1.5, -0.33)}.get(travel, (3, 1.5, -0.4))
    bystander = block(world, spot)
    swing(user, (0, 0.01, 0), 0.1)
    if travel == "snap turn":
        origin.rotation = rg.Quat.from_euler(yaw_deg=-30)
    origin.position += ({"teleport": 2.98, "hop": 0.025}.get(travel, 0), 0, 0)
    for frame in range(60):
        origin.position += ({"ride": 10, "slow start": frame / 4}.get(travel, 0) / 90, 0, 0)
        swing(user, (0, 0.01, 0), 1 / 90)
    assert place(bystander) == near(spot) and heard == []


def test_a_held_body_that_is_walked_into_another_pushes_it(user):
    user.app.world.insert_resource(Physics(gravity=(0, 0, 0)))
    held_block(user)
    ball = block(user.app.world, (0.5, 1.5, -0.4))
    drive(user.app, user.app.origin.entity, (1.5, 0, 0))
    user.wait(0.5)
    assert ball[RigidBody].velocity == near((1.5, 0, 0), 0.1)


@pytest.mark.parametrize("speed", [0, 1.5, 10])
def test_what_lies_on_a_held_tray_travels_along_in_the_same_frame(user, speed):
    tray = held_block(user, (0, 1, -0.4), rg.Mesh.box((0.4, 0.02, 0.4)))
    cubes = [block(user.app.world, (0, y, -0.4)) for y in (1.06, 1.16)]
    user.wait(0.5)
    origin = user.app.origin.entity
    origin[rg.Transform].position, origin[rg.Transform].rotation = (5, 0, 0), rg.Quat.from_euler(yaw_deg=45)
    drive(user.app, origin, (speed, 0, 0))
    for _ in range(180):
        user.step()
        assert place(cubes[1]) - place(tray) == near((0, 0.16, 0), 0.005)


def test_what_the_program_moves_as_the_user_jumps_stays_where_it_was_put(user):
    held_block(user, (0, 1, -0.4), rg.Mesh.box((0.4, 0.02, 0.4)))
    cube = block(user.app.world, (0, 1.06, -0.4))
    user.wait(0.2)
    user.app.origin.entity[rg.Transform].position, cube[rg.Transform].position = (5, 0, 0), (1, 0.05, 0)
    user.wait(0.2)
    assert place(cube) == near((1, 0.05, 0))


def test_what_also_rests_on_something_else_stays_behind(user):
    cube = block(user.app.world, (0.1, 0.05, -0.4))
    held_block(user, (0, 0.05, -0.4))
    user.wait(0.2)
    user.app.origin.entity[rg.Transform].position = (-5, 0, 0)
    user.wait(0.2)
    assert place(cube) == near((0.1, 0.05, -0.4))


def test_an_item_in_a_socket_on_a_falling_body_does_not_lag(user):
    socket = user.app.spawn(Socket(), rg.Transform((0, 0.1, 0)), parent=block(user.app.world, (0, 9, 0)))
    item, gaps = user.app.spawn(BLOCK, rg.Transform(), Socketed(socket)), []
    user.app.add_systems(rg.ecs.Last, lambda: gaps.append(place(item).distance(place(socket))))
    user.wait(0.5)
    assert max(gaps) < 1e-9 and place(item).y < 8.5


def test_with_time_paused_a_held_body_follows_the_hand_and_nothing_bursts_afterwards(user):
    cube, time = held_block(user, (0.5, 0.12, -0.4)), user.app.world.resource(rg.Time)
    stack = [block(user.app.world, (0, y, -0.4)) for y in (0.05, 0.15, 0.25)]
    user.wait(0.5)
    time.paused = True
    for _ in range(24):
        user.right.position -= (0.02, 0, 0)
        user.step()
        assert place(cube) == near(user.right.position)
    time.paused = False
    for _ in range(20):
        user.step()
        assert max(it[RigidBody].velocity.length for it in stack) < 1.5
