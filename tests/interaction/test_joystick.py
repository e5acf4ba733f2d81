import math

import pytest

import raygrip as rg
from raygrip.interaction import HandleChange, HandleCommit
from raygrip.testing import DriverError
from tests.support import record

from .moves import grab_at, let_go, move, place_of

BASE = rg.Vec3(0, 1, -0.6)


def spawn(user, stick, rotation=rg.Quat()):
    base = user.app.spawn(rg.Transform(BASE, rotation), stick)
    return base, user.app.spawn(rg.Mesh.sphere(0.02), rg.Transform((0, 0.2, 0)), parent=base)


@pytest.mark.parametrize("rotation", [rg.Quat(), rg.Quat.from_euler(pitch_deg=90, yaw_deg=30)])
def test_its_top_stays_under_the_hand_up_to_the_rim_and_then_springs_back(alone, hand, rotation):
    base, top = spawn(alone, stick := rg.Joystick(max_deg=30), rotation)
    changes, commits, rest = record(base, HandleChange), record(base, HandleCommit), place_of(top)
    grab_at(alone, hand, rest)
    move(alone, hand, rotation * (0.03, 0, -0.04))
    assert stick.value == pytest.approx((0.3, 0.4))
    assert (rotation.inverse() * (place_of(top) - rest))[::2] == pytest.approx((0.03, -0.04))
    alone.pulses.clear()
    move(alone, hand, rotation * (0.3, 0, -0.4))
    assert (stick.value, len(alone.pulses)) == (pytest.approx((0.6, 0.8)), 1)
    let_go(alone, hand)
    assert (stick.value, changes[-1].value, commits, place_of(top)) == (
        (0, 0),
        (0, 0),
        [],
        pytest.approx(rest),
    )


@pytest.mark.parametrize("cancelled", [False, True])
def test_one_without_a_spring_stays_and_commits_unless_it_is_cancelled(alone, cancelled):
    base, _ = spawn(alone, stick := rg.Joystick(springs=False, value=(0.5, 0)))
    commits = record(base, HandleCommit)
    alone.tilt(base, (0, -1))
    alone.right.tracked = not cancelled
    alone.wait(0.5), let_go(alone, alone.right)
    assert stick.value == pytest.approx((0.5, 0) if cancelled else (0, -1), abs=0.02)
    assert [commit.old for commit in commits] == [(0.5, 0)] * (not cancelled)


@pytest.mark.parametrize("height", [1.2, 1.6])
def test_a_ray_that_is_raised_tilts_it_forwards(alone, height):
    _, top = spawn(alone, stick := rg.Joystick())
    alone.right.position = 0, height, 0
    alone.grab(top)
    alone.right.point_at(place_of(top) + rg.Vec3(0.02, 0.02, 0)), alone.wait(0.5)
    assert min(stick.value) > 0.15


def test_setting_the_value_tilts_it_and_bad_input_is_named(alone):
    base, top = spawn(alone, stick := rg.Joystick(max_deg=30))
    stick.value = 1, 1
    assert (stick.value, place_of(top).y) == (
        pytest.approx([math.sqrt(0.5)] * 2),
        pytest.approx(1.1732, abs=1e-4),
    )
    base.remove(rg.Joystick)
    assert place_of(top) == pytest.approx((0, 1.2, -0.6))
    with pytest.raises(DriverError, match="has no Joystick"):
        alone.tilt(base, (0, 1))
    with pytest.raises(TypeError, match=r"is \(x, y\)"):
        stick.value = 0.5
    with pytest.raises(ValueError, match="max_deg"):
        rg.Joystick(max_deg=120)
    with pytest.raises(ValueError, match="has a Hinge already"):
        alone.app.spawn(rg.Hinge()).insert(rg.Joystick())
