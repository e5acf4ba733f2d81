"""Parents that are mirrored, or that shrink in mid-gesture."""

import numpy as np
import pytest

import raygrip as rg
from tests.support import record

from .moves import grab_at, hover_tip, let_go, move, place_of

SPOT = rg.Vec3(0, 1.2, -0.5)
TURN = rg.Quat.from_euler(yaw_deg=20, pitch_deg=15, roll_deg=30)


@pytest.fixture(params=[(1, 1, 1), (-1, 1, 1), (2, 2, -2), (-1, -1, 1), (-1, -1, -1)], ids=str)
def parent(request, alone):
    root = alone.app.spawn(rg.Transform(SPOT, rg.Quat.from_euler(roll_deg=50), request.param))
    return alone.app.spawn(rg.Transform((0, 0, 0), rg.Quat.from_euler(roll_deg=-20)), parent=root)


def corners_of(entity):
    return [entity[rg.GlobalTransform].to_world(corner) - SPOT for corner in np.eye(3)]


@pytest.mark.parametrize("hands", [1, 2])
def test_a_held_thing_turns_and_spins_with_the_hands(alone, parent, hands):
    box = alone.app.spawn(rg.Mesh.box(0.1), rg.Grabbable(two_handed=True), parent=parent)
    before, drops = corners_of(box), record(box, rg.Drop)
    arms = [(alone.right, rg.Vec3(0.05, 0, 0)), (alone.left, rg.Vec3(-0.05, 0, 0))][:hands]
    for hand, arm in arms:
        grab_at(alone, hand, SPOT + arm)
    for hand, arm in arms:
        hand.position, hand.rotation = SPOT + TURN * arm, TURN
    let_go(alone, alone.left, alone.right)
    assert np.allclose(corners_of(box), [TURN * corner for corner in before])
    assert drops[0].angular_velocity.angle_deg(TURN.to_rotation_vector()) < 0.01


def test_a_fixed_grip_comes_into_the_hand_and_points_with_it(alone, parent):
    grip = rg.Transform((0.03, 0.01, 0.02), rg.Quat.from_euler(yaw_deg=40))
    box = alone.app.spawn(rg.Mesh.box(0.05), rg.Grabbable(grip=grip), parent=parent)
    mark = alone.app.spawn(grip, parent=box)
    grab_at(alone, alone.right, SPOT)
    alone.right.rotation = TURN
    alone.wait(0.2)
    assert place_of(mark) == pytest.approx(place_of(alone.app.origin.right))
    assert (mark[rg.GlobalTransform].to_world((0, 0, -1)) - place_of(mark)).angle_deg(TURN.forward) < 0.01


def test_a_dial_turns_with_the_wrist(alone, parent):
    dial = alone.app.spawn(rg.Mesh.box(0.05), rg.Dial((0, 0, 1)), parent=parent)
    before = corners_of(dial)
    grab_at(alone, alone.right, SPOT)
    alone.right.rotation = twist = rg.Quat.from_euler(roll_deg=30)
    alone.step()
    assert np.allclose(corners_of(dial), [twist * corner for corner in before])


def test_a_push_button_that_a_mirror_turns_to_the_user_sinks_away_from_the_tip(alone):
    parent = alone.app.spawn(rg.Transform(SPOT, scale=(1, 1, -1)))
    button = alone.app.spawn(rg.Mesh.box(0.02), rg.PushButton(direction=(0, 0, 1)), parent=parent)
    presses = record(button, rg.Press)
    hover_tip(alone, alone.right, SPOT)
    move(alone, alone.right, (0, 0, -0.035))
    assert (len(presses), place_of(button).z) == (1, pytest.approx(SPOT.z - 0.01))


@pytest.mark.parametrize("scale", [0, 0.01, 3])
def test_a_push_button_comes_back_to_its_place_if_its_click_resizes_the_parent(alone, scale):
    parent = alone.app.spawn(rg.Transform())
    button = alone.app.spawn(rg.Mesh.box(0.05), rg.Transform(SPOT), rg.PushButton(), parent=parent)
    button.observe(lambda on: setattr(parent[rg.Transform], "scale", scale), rg.Click)
    alone.hover(button)
    for alone.right.trigger in (1, 0):
        alone.wait(0.1)
    assert parent[rg.Transform].scale.x == scale
    assert button[rg.Transform].position == pytest.approx(SPOT)


def test_a_parent_that_had_no_scale_for_a_moment_throws_nothing(alone):
    parent = alone.app.spawn(rg.Transform())
    box = alone.app.spawn(rg.Mesh.box(0.05), rg.Transform(SPOT), rg.Grabbable(), parent=parent)
    drops = record(box, rg.Drop)
    grab_at(alone, alone.right, SPOT)
    for parent[rg.Transform].scale, frames in ((0, 15), (1, 1)):
        alone.step(frames)
    let_go(alone, alone.right)
    assert (drops[0].velocity, place_of(box)) == (pytest.approx((0, 0, 0)), pytest.approx(SPOT))
