import math
import sys
import tomllib
from typing import Annotated

import numpy as np
import pytest

import raygrip as rg
from raygrip.ecs import Changed
from raygrip.physics import Physics, RigidBody
from raygrip.physics.install_check import REQUIREMENT
from tests.support import ROOT, python

from .conftest import BLOCK, RATES, block, near, place, run, table


def test_a_body_falls_as_gravity_says_and_lands_on_the_floor(world):
    cube = block(world, (0, 3, 0))
    run(world, 0.5)
    assert place(cube) == near((0, 3 - 9.81 / 2 * (0.5 - 1 / 64) ** 2, 0), 0.01)
    run(world, 1.5)
    assert place(cube) == near((0, 0.05, 0), 0.01) and cube[RigidBody].velocity == near((0, 0, 0))


def test_a_stack_of_ten_stands_and_then_changes_nothing(world):
    table(world)
    stack = [block(world, (0.004 * (n % 2), 1.05 + 0.102 * n, 0)) for n in range(10)]
    run(world, 4)
    assert place(stack[-1]) == near((0.004, 1.95, 0), 0.005)
    counts = []

    def count(changed: Annotated[rg.Query[rg.Entity], Changed[rg.Transform]]):
        counts.append(len(list(changed)))

    world.add_systems(rg.Update, count)
    run(world, 0.1)
    assert counts == [11] + [0] * 8


def test_a_collapse_is_the_same_at_every_frame_rate():
    ends = []
    for rate_hz in RATES:
        world = rg.World()
        stack = [block(world, (0, 0.05 + 0.1 * n, 0)) for n in range(5)]
        world.spawn(rg.Mesh.sphere(0.06), rg.Transform((-1, 0.4, 0.02)), RigidBody(velocity=(6, 0, 0)))
        run(world, 1.5, rate_hz)
        ends.append([place(cube) for cube in stack])
    assert ends[0][-1].y < 0.2 and np.ptp(ends, axis=0).max() < 1e-5


@pytest.mark.parametrize("rate_hz", RATES)
def test_motion_is_even_between_fixed_steps(world, rate_hz):
    world.insert_resource(Physics(gravity=(0, 0, 0)))
    cube = block(world, (0, 1, 0), velocity=(1, 0, 0), angular_velocity=(0, 2, 0))
    run(world, 0.05, rate_hz)
    xs, turns = [], []
    for _ in range(20):
        world.step(1 / rate_hz)
        xs.append(place(cube).x)
        turns.append(cube[rg.Transform].rotation.to_rotation_vector().y)
    assert np.diff(xs) * rate_hz == near(1) and np.diff(turns) * rate_hz == near(1.9, 0.1)


def test_pausing_holds_a_body_in_the_air(world):
    cube = block(world, (0, 3, 0))
    run(world, 0.2)
    world.resource(rg.Time).paused, before = True, place(cube)
    run(world, 0.2)
    assert place(cube) == before


@pytest.mark.parametrize("insert", [False, True])
def test_setting_the_transform_teleports_to_rest(world, insert):
    cube = block(world, (0, 9, 0), velocity=(3, 0, 0), angular_velocity=(0, 0, 5))
    run(world, 0.3)
    if insert:
        cube.insert(rg.Transform((5, 1, 0)))
    else:
        cube[rg.Transform].position = (5, 1, 0)
    world.step(0)
    assert place(cube) == (5, 1, 0) and cube[RigidBody].angular_velocity == (0, 0, 0)
    run(world, 0.2)
    assert place(cube) == near((5, 0.83, 0), 0.03)


def test_a_velocity_wakes_a_body_and_survives_a_teleport(world):
    cube = block(world, (0, 0.05, 0))
    run(world, 1)
    cube[RigidBody].velocity += (0, 3, 0)
    run(world, 0.2)
    assert place(cube).y > 0.3
    cube[RigidBody].velocity = (2, 0, 0)
    cube[rg.Transform].position = (0, 5, 0)
    run(world, 0.5)
    assert place(cube).x == near(1, 0.04)


@pytest.mark.parametrize(
    "take_away",
    [
        lambda support: support.despawn(),
        lambda support: support.remove(RigidBody),
        lambda support: support.remove(rg.Mesh),
        lambda support: support.remove(rg.Transform),
        lambda support: setattr(support, "visible", False),
        lambda support: setattr(support[rg.Transform], "position", (5, 1, 0)),
        lambda support: setattr(support[rg.Transform], "scale", 0),
    ],
)
@pytest.mark.parametrize("kind", ["fixed", "kinematic"])
def test_a_sleeper_falls_when_its_support_goes(world, take_away, kind):
    support, cube = table(world, kind), block(world, (0.2, 1.05, 0))
    run(world, 1)
    assert place(cube).y == near(1.05)
    take_away(support)
    run(world, 1)
    assert place(cube) == near((0.2, 0.05, 0), 0.02)


def test_a_hidden_body_waits_and_starts_again_at_rest(world):
    room = world.spawn()
    cube = block(world, (0, 2, 0), velocity=(5, 0, 0), parent=room)
    run(world, 0.1)
    room.visible, before = False, place(cube)
    run(world, 0.5)
    assert place(cube) == before
    room.visible = True
    run(world, 1.5)
    assert place(cube) == near((before.x, 0.05, 0), 0.02)


def test_changing_the_kind_freezes_and_frees(world):
    cube = block(world, (0, 1, 0), kind="fixed")
    run(world, 0.3)
    assert place(cube) == (0, 1, 0)
    cube[RigidBody].kind = "dynamic"
    run(world, 0.2)
    cube[RigidBody].kind, before = "fixed", place(cube)
    run(world, 0.3)
    assert before.y < 0.9 and place(cube) == before


@pytest.mark.parametrize("rate_hz", RATES)
def test_a_kinematic_body_carries_what_is_on_it(world, rate_hz):
    lift, cube = table(world, "kinematic"), block(world, (0, 1.05, 0))
    run(world, 1, rate_hz)

    def drive(time: rg.Res[rg.Time]):
        lift[rg.Transform].position += rg.Vec3(0.3, 0.2, 0) * time.delta

    world.add_systems(rg.Update, drive)
    run(world, 1, rate_hz)
    assert cube[RigidBody].velocity == near((0.3, 0.2, 0), 0.01)
    assert place(cube) == near((0.285, 1.245, 0), 0.01)


def test_mass_friction_and_bounce_take_effect(world):
    block(world, (0, 0.05, 0), mass=3, friction=0, velocity=(2, 0, 0))
    light = block(world, (0.11, 0.05, 0), mass=1, friction=0)
    slick, rough = (block(world, (0, 0.05, 1 + f), friction=f, velocity=(2, 0, 0)) for f in (0, 0.6))
    ball = world.spawn(rg.Mesh.sphere(0.05), rg.Transform((0, 1.05, 3)), RigidBody(bounce=0.7))
    run(world, 0.05)
    assert light[RigidBody].velocity.x == near(1.5 - 0.3 * 9.81 * 0.05, 0.1)
    run(world, 0.75)
    assert (place(slick).x, place(rough).x) == near((0.68, 0.34), 0.03)
    assert place(ball).y == near(0.05 + 0.7**2, 0.06)


def test_a_fast_body_does_not_pass_through_a_thin_wall(world):
    world.spawn(rg.Mesh.box((0.01, 3, 3)), rg.Transform((2, 1, 0)), RigidBody("fixed"))
    ball = world.spawn(rg.Mesh.sphere(0.02), rg.Transform((0, 1, 0)), RigidBody(velocity=(40, 0, 0)))
    run(world, 0.3)
    assert place(ball).x == near(1.97, 0.05)


def test_the_floor_can_be_moved_and_removed(world):
    cube = block(world, (0, 0.05, 0))
    run(world, 1)
    world.insert_resource(Physics(floor=-1))
    run(world, 1)
    assert place(cube).y == near(-0.95)
    world.insert_resource(Physics(floor=None))
    run(world, 1)
    assert place(cube).y < -5


def test_one_value_serves_many_entities_and_can_be_replaced(world):
    template = RigidBody(velocity=(1, 0, 0))
    first, second = (world.spawn(BLOCK, rg.Transform((0, 5, z)), template) for z in (0, 1))
    run(world, 0.2)
    first.insert(RigidBody("fixed"))
    run(world, 0.3)
    assert (place(first).x, place(second).x) == near((0.18, 0.48), 0.01)


def test_a_body_far_out_waits_to_be_brought_back(world):
    cube, other = block(world, (1e300, 1, 0)), block(world, (1, 1, 0))
    run(world, 0.1)
    cube[rg.Transform].position = (0, 1, 0)
    run(world, 1)
    assert (place(cube).y, place(other).y) == near((0.05, 0.05))


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: RigidBody("static"), ValueError, "'fixed'"),
        (lambda: RigidBody(mass=0), ValueError, "mass"),
        (lambda: RigidBody(bounce=2), ValueError, "from 0 to 1"),
        (lambda: RigidBody(velocity=(0, math.nan, 0)), ValueError, "finite"),
        (lambda: RigidBody(angular_velocity=(0, 1e40, 0)), ValueError, "size of angular_velocity"),
        (lambda: RigidBody("fixed", velocity=(1, 0, 0)), ValueError, "make it dynamic"),
        (lambda: Physics(gravity=-9.81), TypeError, "three numbers"),
        (lambda: Physics(floor=False), TypeError, "floor=None"),
    ],
)
def test_bad_arguments_name_the_cause(make, error, words):
    with pytest.raises(error, match=words):
        make()


def test_nothing_is_installed_before_the_first_body(user):
    world = user.app.world
    assert "physics" not in world.schedule(rg.FixedUpdate)
    cubes = []
    world.add_systems(rg.FixedUpdate, lambda: cubes or cubes.append(block(world, (1, 1, 0))))
    user.wait(1)
    assert "physics" in world.schedule(rg.FixedUpdate) and place(cubes[0]).y == near(0.05)


def test_without_the_extra_the_rest_works_and_a_body_names_the_command():
    program = (
        "import runpy, sys; sys.modules['rapier3d'] = None;"
        "from raygrip.physics import RigidBody; from raygrip.testing import Driver;"
        "Driver(runpy.run_path('samples/hello.py')['build']()).click('Reset'); print('clicked'); RigidBody()"
    )
    done = python("-c", program)
    assert done.stdout.strip() == "clicked" and "ImportError: Physics needs" in done.stderr
    assert sys.executable in done.stderr and f"-m pip install {REQUIREMENT}" in done.stderr
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert extras["physics"] == [REQUIREMENT] and REQUIREMENT in extras["dev"]


def test_a_body_is_marked_as_changed_when_it_is_set_and_not_as_it_falls(world):
    seen, body = [], block(world, (0, 5, 0))[RigidBody]

    def note(bodies: Annotated[rg.Query[RigidBody], rg.ecs.Changed[RigidBody]]):
        seen.extend(bodies)

    world.add_systems(rg.Update, note)
    run(world, 0.1)
    body.velocity = (1, 0, 0)
    run(world, 0.1)
    assert seen == [body, body]
