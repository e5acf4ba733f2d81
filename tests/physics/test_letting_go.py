import numpy as np
import pytest

import raygrip as rg
from raygrip.interaction import Held
from raygrip.physics import Physics, RigidBody
from raygrip.picking import BoxCollider

from .conftest import block, held_block, near, place, swing, take

DIE = rg.Mesh.box(0.05)


def boxes(*parts):
    """One hollow mesh, from the size and middle of each box."""
    meshes = [(rg.Mesh.box(size), middle) for size, middle in parts]
    starts = np.cumsum([0] + [len(mesh.vertices) for mesh, _ in meshes])
    return rg.Mesh(
        np.vstack([mesh.vertices + middle for mesh, middle in meshes]),
        np.vstack([mesh.faces + start for (mesh, _), start in zip(meshes, starts, strict=False)]),
    )


TOPS = {
    "board": (rg.Mesh.box((1, 0.02, 1)), 0.01),
    "collider": (BoxCollider((1, 0.004, 1)), 0.002),
    "disc": (rg.Mesh.cylinder(0.5, 0.02), 0.01),
    "sheet": (rg.Mesh([(-1, 0, -1), (-1, 0, 1), (1, 0, 1), (1, 0, -1)], [(0, 1, 2), (0, 2, 3)]), 0),
    "shelves": (boxes(((1, 0.02, 1), (0, 0, 0)), ((1, 0.02, 1), (0, 0.2, 0))), 0.01),
}


def push(user, way):
    swing(user, rg.Vec3(*way) * 5, 0.2)


def let_go(user, cube, seconds=0.6):
    """The fastest that it went."""
    user.right.squeeze, speeds = 0, []
    for _ in range(round(seconds * 90)):
        user.step()
        speeds.append(cube[RigidBody].velocity.length)
    return max(speeds)


@pytest.mark.parametrize("kind", ["fixed", "kinematic"])
@pytest.mark.parametrize("top", TOPS)
def test_a_body_let_go_in_a_table_ends_on_top(user, top, kind):
    shape, half = TOPS[top]
    user.app.spawn(shape, rg.Transform((0, 1 - half, -0.4)), RigidBody(kind))
    die = held_block(user, (0.1, 1.045, -0.4), DIE)
    push(user, (0, -0.065, 0))
    assert let_go(user, die) < 0.1 and place(die) == near((0.1, 1.025, -0.4))


@pytest.mark.parametrize("cause", ["focus", "hide", "removal", "pause", "jump"])
def test_so_does_one_that_is_taken_from_the_table_however_the_grab_ends(user, cause):
    user.app.spawn(TOPS["board"][0], rg.Transform((0, 0.99, -0.4)), RigidBody("fixed"))
    die = user.app.spawn(DIE, rg.Transform((0, 1.025, -0.4)), RigidBody(), rg.Grabbable())
    time = user.app.world.resource(rg.Time)
    user.wait(0.2)
    take(user, die)
    time.paused = cause == "pause"
    if cause == "jump":
        user.right.position -= (0, 0.05, 0)
    else:
        for _ in range(10):
            user.right.position -= (0, 0.005, 0)
            user.step()
    user.step()
    user.focused, die.visible, user.right.squeeze = (
        cause != "focus",
        cause != "hide",
        cause not in ("pause", "jump"),
    )
    if cause == "removal":
        die.remove(Held)
    user.wait(0.3)
    time.paused, die.visible = False, True
    assert let_go(user, die) < 0.1 and place(die) == near((0, 1.025, -0.4))


def test_one_that_is_wholly_inside_a_hollow_mesh_comes_out(user):
    bench = boxes(((1, 0.12, 1), (0, 0.94, 0)), ((0.1, 0.88, 0.1), (0.4, 0.44, 0)))
    user.app.spawn(bench, rg.Transform((0, 0, -0.4)), RigidBody("fixed"))
    die = held_block(user, (0, 1.045, -0.4), DIE)
    push(user, (0, -0.1, 0))
    assert let_go(user, die) < 0.1 and place(die) == near((0, 1.025, -0.4))


@pytest.mark.parametrize("size", [0.1, 10])
def test_it_is_the_same_for_a_user_of_any_size(user, size):
    rig = user.app.spawn(rg.Transform(scale=size))
    user.app.origin.entity.parent = rig
    user.app.spawn(TOPS["board"][0], rg.Transform((0, 0.99, -0.4)), RigidBody("fixed"), parent=rig)
    die = user.app.spawn(DIE, rg.Transform((0, 1.025, -0.4)), RigidBody(), rg.Grabbable(), parent=rig)
    user.right.position = (0, 1.025, -0.4)
    user.step()
    user.right.squeeze = 1
    user.step()
    push(user, (0, -0.055, 0))
    assert place(die).y < 0.98 * size
    let_go(user, die)
    assert die[rg.Transform].position == near((0, 1.025, -0.4), 0.004)


def test_one_that_was_pushed_right_through_falls(user):
    user.app.spawn(TOPS["board"][0], rg.Transform((0, 0.99, -0.4)), RigidBody("fixed"))
    die = held_block(user, (0, 1.045, -0.4), DIE)
    push(user, (0, -0.11, 0))
    let_go(user, die, 1)
    assert place(die).y == near(0.025)


def test_one_that_was_carried_in_too_low_ends_on_top(user):
    user.app.spawn(TOPS["board"][0], rg.Transform((0, 0.99, -0.4)), RigidBody("fixed"))
    die = held_block(user, (0.55, 0.985, -0.4), DIE)
    push(user, (-0.2, 0, 0))
    user.wait(0.2)
    assert let_go(user, die) < 0.1 and place(die) == near((0.35, 1.025, -0.4))


def test_one_in_a_dynamic_support_ends_on_it(user):
    plank = user.app.spawn(rg.Mesh.box((0.4, 0.02, 0.4)), rg.Transform((0, 0.11, -0.4)), RigidBody())
    for x in (-0.15, 0.15):
        block(user.app.world, (x, 0.05, -0.4), kind="fixed")
    die = held_block(user, (0, 0.165, -0.4), DIE)
    swing(user, (0, -0.13, 0), 0.5)
    assert let_go(user, die) < 0.2 and place(die) == near((0, 0.145, -0.4), 0.004)
    assert place(plank) == near((0, 0.11, -0.4), 0.004)


@pytest.mark.parametrize("gravity", [(0, 0, 0), (0, -9.81, 0), (4, -9, 0), (9.81, 0, 0), (0, 9.81, 0)])
@pytest.mark.parametrize("way", [(0, -1, 0), (0, 1, 0), (1, 0, 0)], ids=["table", "shelf", "wall"])
def test_it_comes_out_on_the_side_that_it_came_from(user, way, gravity):
    user.app.world.insert_resource(Physics(gravity=gravity, floor=None))
    way, middle = rg.Vec3(*way), rg.Vec3(0, 1.2, -0.4)
    turn = rg.Quat.between((0, 1, 0), way)
    user.app.spawn(rg.Mesh.box((2, 0.02, 2)), rg.Transform(middle, turn), RigidBody("fixed"))
    die = held_block(user, middle - way * 0.055, DIE)
    push(user, way * 0.07)
    let_go(user, die, 0.2)
    fallen = max(-way.dot(gravity), 0) * 0.18**2 / 2
    assert (middle - place(die)).dot(way) == near(0.035 + fallen, 0.002 + fallen / 4)


def test_one_in_the_corner_of_a_bin_stays_in_the_bin(user):
    bin_ = boxes(((0.6, 0.01, 0.6), (0, -0.005, 0)), ((0.01, 0.08, 0.6), (0.205, 0.04, 0)))
    user.app.spawn(bin_, rg.Transform((0, 1, -0.4)), RigidBody("fixed"))
    die = held_block(user, (0, 1.035, -0.4), DIE)
    push(user, (0, -0.02, 0))
    push(user, (0.21, 0, 0))
    user.wait(0.2)
    let_go(user, die)
    assert place(die) == near((0.175, 1.025, -0.4), 0.004)


@pytest.mark.parametrize("frames", range(6, 11))
def test_a_body_thrown_down_just_above_a_thin_table_stays_above(user, frames):
    user.app.spawn(TOPS["collider"][0], rg.Transform((0, 0.998, -0.4)), RigidBody("fixed"))
    die = held_block(user, (0, 1.027 + (frames + 1) * 4 / 90, -0.4), DIE)
    swing(user, (0, -4, 0), frames / 90)
    user.right.squeeze = 0
    swing(user, (0, -4, 0), 1)
    assert place(die).y == near(1.025)
