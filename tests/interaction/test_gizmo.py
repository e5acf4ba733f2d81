import math
from dataclasses import replace

import numpy as np
import pytest

import raygrip as rg
from raygrip.interaction import GizmoChange, GizmoCommit, GizmoHeld, Held, Pointers
from raygrip.interaction.feedback import PULSES
from raygrip.picking import Pointer, PointerButton, Sphere
from raygrip.xr import ButtonState, Mouse, Pose
from tests.support import names, record

from .gizmos import AT, X, Y, Z, numbers, on_gizmo, radius_of, shown, spawn, take
from .moves import move


@pytest.mark.parametrize("near", [False, True], ids=["ray", "near"])
def test_every_handle_is_worked_by_every_kind_of_hand(alone, hand, near):
    part = spawn(alone, rg.Grabbable(), snap=0.01, snap_deg=15, snap_scale=0.25)
    events = record(part, GizmoCommit, rg.Grab, rg.Press)
    wanted = {("scale", "even", 1.5): rg.Transform(AT, scale=1.5)}
    for axis, unit in zip("xyz", (X, Y, Z), strict=True):
        wanted["move", axis, -0.07] = rg.Transform(AT - unit * 0.07)
        wanted["turn", axis, 45] = rg.Transform(AT, rg.Quat.from_axis_angle(unit, 45))
        wanted["scale", axis, 1.75] = rg.Transform(AT, scale=unit * 0.75 + 1)
    for edit, outcome in wanted.items():
        alone.adjust(part, *edit, near=near, seconds=0.1)
        assert numbers(part[rg.Transform]) == pytest.approx(numbers(outcome), abs=1e-9), edit
        assert numbers(events[-1].new) == numbers(part[rg.Transform])
        part.insert(events[-1].old)
        assert numbers(part[rg.Transform]) == numbers(rg.Transform(AT))
    assert names(events) == ["GizmoCommit"] * 10


@pytest.mark.parametrize("button", ["trigger", "squeeze"])
@pytest.mark.parametrize("near", [False, True], ids=["ray", "near"])
def test_either_button_works_it_and_a_fist_too(alone, hand, button, near):
    part = spawn(alone, rg.Grabbable(), turn=False, scale=False)
    if hand.bare and button == "trigger":
        hand.trigger = 0.7
    if not near:
        take(alone, button=button)
    else:
        setattr(hand, "tip" if hand.trigger else "position", on_gizmo(alone, X * 0.88))
        alone.step(2)
        setattr(hand, button, 1)
        alone.step()
    assert part[GizmoHeld].pointer is alone.app.world.resource(Pointers).right and Held not in part
    move(alone, hand, (0.05, 0.02, 0))
    x, y, z = part[rg.Transform].position - AT
    assert (y, z) == (0, 0) and (x == pytest.approx(0.05) if near else x > 0.03)


def test_a_squeeze_takes_over_from_the_trigger(alone):
    part = spawn(alone)
    commits = record(part, GizmoCommit)
    take(alone)
    move(alone, alone.right, (0.05, 0, 0))
    alone.right.squeeze = 1
    move(alone, alone.right, (0.05, 0, 0))
    alone.right.trigger = alone.right.squeeze = 0
    alone.step()
    assert [commit.new.position.x - AT.x for commit in commits] == pytest.approx([0.1])


@pytest.mark.parametrize("button", ["left", "right"])
def test_the_mouse_keeps_an_arrow_under_the_cursor(alone, monkeypatch, button):
    part, poll, eye = spawn(alone), alone._loop._poll, alone.head.position
    commits, spot = record(part, GizmoCommit), on_gizmo(alone, X * 0.88)

    def point(at, *state):
        aim = Pose(eye, rg.Quat.looking(at - eye), True, True)
        mouse = Mouse(aim, **{button: ButtonState(*state)})
        monkeypatch.setattr(alone._loop, "_poll", lambda feel: replace(poll(feel), mouse=mouse))
        alone.step()

    point(spot)
    point(spot, 1, True, True)
    point(spot + X * 0.2, 1, True)
    point(spot + X * 0.5, 0, False, False, True)
    assert [commit.new.position for commit in commits] == [pytest.approx(AT + X * 0.5, abs=0.01)]


def test_the_gaze_works_it_with_a_trigger_while_time_is_paused(alone):
    part = spawn(alone, snap=0.01)
    commits, spot = record(part, GizmoCommit), on_gizmo(alone, X * 0.88)
    alone.app.world.resource(rg.Access).gaze = alone.app.world.resource(rg.Time).paused = True
    for shift, alone.right.trigger in ((0, 0), (0, 1), (0.1, 1), (0.1, 0)):
        alone.head.point_at(spot + X * shift)
        alone.step(2)
    assert [commit.new.position for commit in commits] == [pytest.approx(AT + X * 0.1)]


def test_a_pointer_of_ones_own_works_it(alone):
    part, pointer = spawn(alone), Pointer()
    alone.app.spawn(pointer)
    pointer.probe = Sphere(on_gizmo(alone, Y * 0.9), 0.01)
    pointer.press(PointerButton.SQUEEZE)
    alone.step()
    pointer.probe = Sphere(pointer.probe.center + rg.Vec3(0.3, 0.2, 0), 0.01)
    pointer.release(PointerButton.SQUEEZE)
    alone.step()
    assert part[rg.Transform].position == pytest.approx(AT + Y * 0.2) and GizmoHeld not in part


def test_the_options_choose_the_handles_and_their_axes(alone):
    part = spawn(alone, move="xz", turn="y", scale="even")
    assert shown(alone) == {"move x", "move z", "turn y", "scale even"}
    part.insert(rg.Gizmo(move=False, turn=False, scale=False))
    alone.right.point_at(AT)
    alone.step(2)
    assert shown(alone) == set()
    tilt = rg.Quat.from_euler(roll_deg=30)
    for axes, turn in (("own", tilt), ("parent", rg.Quat())):
        part.insert(rg.Transform(AT, tilt), rg.Gizmo(axes=axes, snap=0.05, snap_deg=10))
        alone.adjust(part, "move", "x", 0.1)
        alone.adjust(part, "turn", "y", 40)
        wanted = rg.Transform(AT + turn * X * 0.1, rg.Quat.from_axis_angle(turn * Y, 40) * tilt)
        assert numbers(part[rg.Transform]) == pytest.approx(numbers(wanted))


def test_each_step_ticks_once_under_a_trembling_hand(alone):
    part = spawn(alone, snap=0.02)
    changes = record(part, GizmoChange)
    take(alone, button="squeeze")
    alone.tremble(0.15)
    alone.pulses.clear()
    move(alone, alone.right, (0.07, 0, 0), seconds=1)  # which ends half way between two steps
    alone.wait(1)
    assert [change.amount for change in changes] in ([0.02, 0.04, 0.06], [0.02, 0.04, 0.06, 0.08])
    assert [pulse.amplitude for pulse in alone.pulses] == [PULSES["detent"][0]] * len(changes)


def test_a_mere_press_or_a_way_there_and_back_commits_nothing(alone):
    part = spawn(alone)
    events = record(part, GizmoChange, GizmoCommit)
    take(alone)
    move(alone, alone.right, (0.001, 0, 0))
    alone.right.trigger = 0
    alone.step()
    assert events == []
    part.insert(rg.Gizmo(snap=0.05))
    take(alone)
    for way in (0.05, -0.05):
        move(alone, alone.right, (way, 0, 0))
    alone.right.trigger = 0
    alone.step()
    assert [event.amount for event in events] == [0.05, 0]


def test_a_ring_counts_whole_turns_and_a_scale_never_reaches_zero(alone):
    part = spawn(alone, snap_deg=5)
    changes = record(part, GizmoChange)
    alone.adjust(part, "turn", "z", -720)
    assert changes[-1].amount == -720
    take(alone, X * 0.42)
    move(alone, alone.right, (-0.5, 0, 0))
    assert part[rg.Transform].scale == pytest.approx((0.01, 1, 1))


def test_an_observer_may_limit_it(alone):
    part = spawn(alone)
    commits = record(part, GizmoCommit)

    def limit(on):
        part[rg.Transform].position = np.minimum(part[rg.Transform].position, AT + 0.03)

    part.observe(limit, GizmoChange)
    alone.adjust(part, "move", "x", 0.2)
    assert commits[0].new.position == AT + X * 0.03


@pytest.mark.parametrize("off_deg", [0, 0.01, 2, 10, 19, 21, 40])
@pytest.mark.parametrize("action", ["move", "turn"])
def test_a_ray_along_an_arrow_or_edge_on_to_a_ring_does_not_race(alone, action, off_deg):
    alone.app.feel.aim_help = False
    options = {"move": "z", "turn": False} if action == "move" else {"move": False, "turn": "y"}
    part = spawn(alone, at=(0, 1.6, -1), scale=False, **options)
    changes, spot = record(part, GizmoChange), on_gizmo(alone, Z * (0.9 if action == "move" else 0.66))
    start = spot + rg.Vec3.from_angles(azimuth_deg=180, elevation_deg=off_deg) * 0.7
    take(alone, Z * (0.9 if action == "move" else 0.66), start=start)
    aim = alone.right.rotation
    for step in range(1, 160):
        alone.right.rotation = aim * rg.Quat.from_euler(yaw_deg=step / 5, pitch_deg=step / 5)
        alone.step()
    strides = np.diff([change.amount for change in changes])
    swept = 0.7 * math.radians(0.283)  # by the ray's end in a frame
    most = 3 * swept if action == "move" else 4 * math.degrees(swept / (0.66 * radius_of(alone)))
    assert len(strides) > 100 and np.abs(strides).max() < most
    assert action == "turn" or len(set(np.sign(strides))) == 1


def test_an_arrow_that_points_at_the_hand_is_pushed_and_pulled(alone):
    part = spawn(alone, at=(0, 1.6, -1))
    take(alone, Z * 0.9, start=(0, 1.6, -0.3))
    move(alone, alone.right, (0, 0, -0.2))
    assert part[rg.Transform].position == pytest.approx((0, 1.6, -1.2))
