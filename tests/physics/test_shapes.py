import numpy as np
import pytest

import raygrip as rg
from raygrip.physics import RigidBody
from raygrip.picking.components import BoxCollider, Intangible, SphereCollider

from .conftest import BLOCK, block, near, place, run

SHEET = rg.Mesh([(-1, 0, -1), (-1, 0, 1), (1, 0, 1), (1, 0, -1)], [(0, 1, 2), (0, 2, 3)])


@pytest.mark.parametrize(
    ("shapes", "scale", "height"),
    [
        ([BLOCK], (1, 3, 2), 0.15),
        ([BLOCK], (-1, 2, 1), 0.1),
        ([BLOCK], (1, 0, 1), 0.001),
        ([BLOCK, BoxCollider((0.4, 0.3, 0.4))], 1, 0.15),
        ([BLOCK, SphereCollider(0.1)], 2, 0.2),
        ([SphereCollider(0.2)], (1, 0.5, 1), 0.1),
        ([rg.Mesh.sphere(0.1)], 1, 0.1),
        ([rg.Mesh.cylinder(0.05, 0.15)], 1, 0.075),
        ([rg.Mesh.torus(0.07, 0.02)], 1, 0.02),
        ([rg.Mesh.box(0.1, radius=0.01)], 1, 0.05),
        ([rg.Mesh(BLOCK.vertices * 1000 + (200, 0, 0), BLOCK.faces)], 0.001, 0.05),
        ([SHEET], 0.1, 0.001),
    ],
)
def test_a_shape_comes_to_rest_at_its_own_height(world, shapes, scale, height):
    thing = world.spawn(*shapes, rg.Transform((0, height + 0.1, 0), scale=scale), RigidBody(mass=1))
    run(world, 4)
    assert place(thing).y == near(height)
    assert thing[RigidBody].angular_velocity == (0, 0, 0)


@pytest.mark.parametrize("scale", [0, (1e-7, 50, 0), (1e-3, -1, 1e4), 1e30])
@pytest.mark.parametrize("kind", ["dynamic", "fixed"])
def test_degenerate_shapes_stay_finite_and_disturb_nothing(world, scale, kind):
    line = rg.Mesh([(0, 0, 0), (1, 0, 0), (2, 0, 0)], [(0, 1, 2)])
    things = [
        world.spawn(shape, rg.Transform((x, 200, 0), scale=scale), RigidBody(kind, mass=1))
        for x, shape in enumerate([line, rg.Mesh.cylinder(0.1, 0.2), SphereCollider(0.1)])
    ]
    cube = block(world, (9, 0.1, 0))
    run(world, 0.3)
    assert np.isfinite([place(thing) for thing in things]).all() and place(cube) == near((9, 0.05, 0))


def test_a_sphere_mesh_rolls_without_bumps(world):
    ball = world.spawn(rg.Mesh.sphere(0.1, subdivisions=2), rg.Transform((0, 0.1, 0)), RigidBody())
    run(world, 0.3)
    ball[RigidBody].velocity, heights = (1, 0, 0), []
    for _ in range(90):
        world.step(1 / 90)
        heights.append(place(ball).y)
    assert np.ptp(heights) < 0.0007 and ball[RigidBody].angular_velocity.z < -5


def test_a_fixed_mesh_keeps_its_hole_and_a_sheet_holds_from_either_side(world):
    world.spawn(rg.Mesh.torus(0.3, 0.05), rg.Transform((0, 1, 0)), RigidBody("fixed"))
    for x, roll_deg in ((3, 0), (6, 180)):
        world.spawn(SHEET, rg.Transform((x, 1, 0), rg.Quat.from_euler(roll_deg=roll_deg)), RigidBody("fixed"))
    cubes = [block(world, (x, 1.3, 0)) for x in (0, 3, 6)]
    run(world, 1.5)
    assert [place(cube).y for cube in cubes] == near([0.05, 1.05, 1.05])


def test_a_body_under_a_turned_and_scaled_parent_falls_straight_down(world):
    parent = world.spawn(rg.Transform((1, 2, 3), rg.Quat.from_euler(yaw_deg=30, roll_deg=90), 2))
    cube = block(world, (0.1, 0.2, 0.3), parent=parent)
    x, _, z = place(cube)
    run(world, 2)
    assert place(cube) == near((x, 0.1, z), 0.01)


def test_a_body_goes_along_with_its_parent_and_keeps_its_speed(world):
    cart = world.spawn(rg.Transform())
    cube = block(world, (0, 5, 0), parent=cart)
    for _ in range(45):
        cart[rg.Transform].position += (0.02, 0, 0)
        world.step(1 / 90)
    assert place(cube) == near((0.9, 3.85, 0), 0.02)


def test_a_new_parent_at_the_same_place_changes_nothing(world):
    moved, left = (block(world, (0, 5, z), velocity=(1, 0, 0)) for z in (0, 1))
    run(world, 0.2)
    frame = moved[rg.GlobalTransform]
    pose = frame.position, frame.rotation
    moved.parent = world.spawn(rg.Transform((3, 1, 0), rg.Quat.from_euler(yaw_deg=70)))
    moved[rg.Transform].set_world_pose(*pose)
    run(world, 0.3)
    assert place(moved) == near(place(left) - (0, 0, 1))


def test_a_dynamic_child_is_independent_and_a_fixed_one_is_a_part(world):
    parent = block(world, (0, 3, 0))
    child = block(world, (1, -2.95, 0), parent=parent)
    block(world, (0, -0.08, 0), kind="fixed", parent=parent)
    for _ in range(180):
        world.step(1 / 90)
        assert place(child) == near((1, 0.05, 0))
    assert place(parent) == near((0, 0.13, 0), 0.01)


@pytest.mark.parametrize(
    "take_away",
    [
        lambda leg: leg.despawn(),
        lambda leg: leg.remove(rg.Mesh),
        lambda leg: leg.insert(Intangible()),
        lambda leg: setattr(leg, "visible", False),
        lambda leg: setattr(leg, "parent", None),
        lambda leg: setattr(leg[rg.Transform], "position", (0, 0, 0)),
    ],
)
def test_the_shape_follows_its_parts(world, take_away):
    stool = block(world, (0, 0.3, 0))
    world.step(0)
    leg = world.spawn(BLOCK, rg.Transform((0, -0.2, 0)), parent=world.spawn(parent=stool))
    run(world, 1)
    assert place(stool).y == near(0.25)
    take_away(leg)
    run(world, 1)
    assert place(stool).y == near(0.05)


def test_the_shape_follows_scale_and_mesh_updates(world):
    mesh = rg.Mesh.box(0.4)
    cube = world.spawn(mesh, rg.Transform((0, 0.2, 0)), RigidBody())
    run(world, 1)
    mesh.update(mesh.vertices / 2)
    run(world, 1)
    assert place(cube).y == near(0.1)
    cube[rg.Transform].scale = 3
    run(world, 1.5)
    assert place(cube).y == near(0.3)


def test_a_body_without_a_shape_warns_once_and_waits_for_one(world, caplog):
    empty = world.spawn(rg.Transform((0, 1, 0)), RigidBody(), name="crate")
    run(world, 0.2)
    empty[rg.Transform].position = (1, 1, 0)
    run(world, 0.2)
    assert place(empty).y == 1 and len(caplog.messages) == 1 and "'crate'" in caplog.text
    empty.insert(BoxCollider(0.2))
    run(world, 1)
    assert place(empty).y == near(0.1)
