"""A gizmo under cancels, jumps of the user and odd parents."""

import math
import random

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.interaction import GizmoChange, GizmoCommit, GizmoHeld, Held
from raygrip.picking import Disabled
from raygrip.testing import Driver
from tests.support import names, record

from .gizmos import AT, SHOULDER, X, Y, Z, numbers, radius_of, spawn, take
from .moves import move, place_of

ENDINGS = {
    "focus": lambda user, part: setattr(user, "focused", False),
    "tracking": lambda user, part: setattr(user.right, "tracked", False),
    "hidden": lambda user, part: setattr(part.parent, "visible", False),
    "disabled": lambda user, part: part.parent.insert(Disabled()),
    "removed": lambda user, part: part.remove(rg.Gizmo),
    "replaced": lambda user, part: part.insert(rg.Gizmo(snap=1)),
    "released": lambda user, part: part.remove(GizmoHeld),
    "despawned": lambda user, part: part.parent.despawn(),
    "reparented": lambda user, part: setattr(part, "parent", None),
    "flattened": lambda user, part: setattr(part.parent[rg.Transform], "scale", (1, 0, 1)),
    "dialog": lambda user, part: user.app.spawn(ui.Dialog("Sure?")),
    "handle gone": lambda user, part: user.find("gizmo move x").despawn(),
    "closed": lambda user, part: user.close(),
}


@pytest.mark.parametrize("button", ["trigger", "squeeze"])
@pytest.mark.parametrize("ending", ENDINGS)
def test_a_cancel_puts_it_back(alone, ending, button):
    part = spawn(alone, parent=alone.app.spawn(rg.Transform()))
    events, transform = record(alone.app, GizmoChange, GizmoCommit), part[rg.Transform]
    take(alone, button=button)
    move(alone, alone.right, (0.1, 0, 0))
    assert transform.position == pytest.approx(AT + X * 0.1)
    ENDINGS[ending](alone, part)
    if ending != "closed":
        setattr(alone.right, button, ending == "tracking")
        alone.wait(0.3)
    assert transform.position == AT and events[-1].amount == 0
    assert "GizmoCommit" not in names(events)
    assert not [*alone.app.world.query(GizmoHeld), *alone.app.world.query(Held)]


def test_cancelling_every_grab_cancels_a_squeezed_handle(alone):
    part = spawn(alone)
    take(alone, button="squeeze")
    move(alone, alone.right, (0.1, 0, 0))
    for entity, _ in list(alone.app.world.query(rg.Entity, Held)):
        entity.remove(Held)
    assert part[rg.Transform].position == AT and GizmoHeld not in part


def turn_user(user):
    user.app.origin.entity[rg.Transform].rotation = rg.Quat.from_euler(yaw_deg=45)


def locomotion_of(user):
    user.app.world.add_plugin(moving := rg.Locomotion())
    return moving


JUMPS = {
    "snap turn": lambda user: locomotion_of(user).turn(45),
    "teleport": lambda user: locomotion_of(user).teleport_to((2, 0, 1)),
    "turn": turn_user,
    "move": lambda user: setattr(user.app.origin.entity[rg.Transform], "position", (5, 1, -3)),
    "grow": lambda user: setattr(user.app.origin.entity[rg.Transform], "scale", 10),
    "recentre": lambda user: user.recenter(),
}


@pytest.mark.parametrize("button", ["trigger", "squeeze"])
@pytest.mark.parametrize("jump", JUMPS)
def test_a_jump_of_the_user_changes_nothing(alone, jump, button):
    alone.head.position, alone.head.rotation = (0.1, 1.6, 0.1), rg.Quat.from_euler(yaw_deg=30)
    part = spawn(alone)
    take(alone, button=button)
    move(alone, alone.right, (0.1, 0, 0))
    events, way = record(part, GizmoChange, GizmoCommit), alone.right.rotation.inverse() * X
    JUMPS[jump](alone)
    alone.wait(0.2)
    assert events == [] and GizmoHeld in part
    move(alone, alone.right, alone.right.rotation * way * 0.05)
    assert part[rg.Transform].position == pytest.approx(AT + X * 0.15)


def test_a_gizmo_on_what_carries_the_user_does_not_run_away(alone):
    cab = spawn(alone, snap=0.01)
    alone.app.origin.entity.parent, alone.app.origin.entity[rg.Transform].position = cab, -AT
    alone.adjust(cab, "move", "x", 0.2)
    assert cab[rg.Transform].position == pytest.approx(AT + X * 0.2)


def random_turn(rng):
    return rg.Quat.from_axis_angle([rng.gauss(0, 1) for _ in range(3)], rng.uniform(0, 180))


@pytest.mark.parametrize("seed", range(4))
def test_under_an_uneven_or_mirrored_parent_the_thing_goes_with_the_hand(alone, seed):
    rng = random.Random(seed)
    scale = [rng.uniform(0.4, 2.5) * sign for sign in ((-1) ** seed, 1, (-1) ** (seed // 2))]
    parent = alone.app.spawn(rg.Transform(AT, random_turn(rng), scale))
    part = spawn(alone, at=(0, 0, 0), parent=parent, move=False, scale=False, turn="z")
    part[rg.Transform].rotation = random_turn(rng)
    alone.step()

    def way(axis):
        return (part[rg.GlobalTransform].to_world(axis) - place_of(part)).normalized()

    def drag(*offsets):
        middle, radius = place_of(part), radius_of(alone)
        for number, offset in enumerate(offsets):
            alone.right.position = middle + offset * radius
            alone.step()
            alone.right.squeeze = number + 1 < len(offsets)
            alone.step()

    x, y, start = way(X), way(Y), part[rg.Transform].rotation
    drag(x * 0.66, y * 0.66)
    turned = (start.inverse() * part[rg.Transform].rotation).to_rotation_vector()
    assert turned == pytest.approx(Z * math.radians(x.angle_deg(y)), abs=0.04)
    part.insert(rg.Gizmo(turn=False, scale=False))
    alone.step()
    y, radius = way(Y), radius_of(alone)
    drag(y * 0.9, y * 1.9)
    assert place_of(part) == pytest.approx(AT + y * radius)


def play(seed, cab_at=None):
    """The outcome of some strokes, of which nothing but the scene's place depends on `cab_at`."""
    rng, app = random.Random(seed), rg.App()
    cab = app.spawn(cab_at(0) if cab_at else rg.Transform())
    app.origin.entity.parent = cab
    if cab_at:
        app.add_systems(rg.Update, lambda: cab.insert(cab_at(app.input.time)))
    with Driver(app, rate_hz=30) as user:
        shelf = app.spawn(rg.Transform(AT, random_turn(rng), (1.5, -0.8, 1)), parent=cab)
        part = spawn(user, at=(0, 0, 0), parent=shelf, axes=rng.choice(["own", "parent"]))
        events, hand, outcomes = record(part, GizmoCommit), user.right, []
        for stroke in range(12):
            hand.bare, near = rng.random() < 0.4, rng.random() < 0.4
            spot = AT + random_turn(rng) * X * 0.11
            hand.position = spot if near else SHOULDER
            if not near:
                hand.point_at(app.origin.entity[rg.GlobalTransform].to_world(spot))
            user.step(3)
            setattr(hand, ("trigger", "squeeze")[stroke % 2], 1)
            for _ in range(4):
                user.step()
                hand.position += random_turn(rng) * X * 0.01
                hand.rotation *= rg.Quat.from_euler(yaw_deg=rng.uniform(-2, 2))
            hand.trigger = hand.squeeze = 0
            user.step()
            outcomes += numbers(part[rg.Transform])
        return len(events), outcomes


@pytest.mark.parametrize("seed", range(6))
def test_the_same_strokes_do_the_same_wherever_the_whole_scene_goes(seed):
    rng = random.Random(-seed)
    turn, velocity, size = random_turn(rng), random_turn(rng) * X * 10, (10, 0.1, 1)[seed % 3]

    def cab_at(time):
        spin = rg.Quat.from_euler(yaw_deg=40 * time)
        return rg.Transform(velocity * time, spin * turn, (size * (-1) ** seed, size, size))

    (commits, at_rest), (as_many, riding) = play(seed), play(seed, cab_at)
    assert commits == as_many >= 4
    assert riding == pytest.approx(at_rest, abs=1e-6)
