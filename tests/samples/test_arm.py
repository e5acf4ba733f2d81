import itertools

import numpy as np
import pytest

import raygrip as rg
from tests.support import sample

pytest.importorskip("mujoco")
SAMPLE = sample("arm")
DOWN = 0, 0, 0, 1


@pytest.fixture
def arm():
    arm = SAMPLE["Arm"]()
    yield arm
    arm.close()


def go(arm, position, rotation=DOWN, gripper=0, seconds=1.0):
    for _ in range(round(seconds * 50)):
        arm.step(position, rotation, gripper, 1 / 50)


def test_it_starts_pointing_down_inside_its_workspace(arm):
    (position, rotation), (low, high) = arm.hand(), SAMPLE["WORKSPACE"]
    assert (low < position).all() and (position < high).all()
    assert np.abs(rotation) == pytest.approx(DOWN, abs=1e-6)


def test_it_reaches_each_corner_of_its_workspace(arm):
    for corner in itertools.product(*zip(*SAMPLE["WORKSPACE"], strict=True)):
        go(arm, (*corner[:2], 0.3))  # clear of the things on the table
        go(arm, corner)
        assert arm.hand()[0] == pytest.approx(corner, abs=2e-3)


def test_it_turns_its_hand(arm):
    turn = rg.Quat.from_euler(yaw_deg=20, pitch_deg=-15, roll_deg=40)
    go(arm, (0.1, 0, 0.2), turn)
    assert abs(arm.hand()[1] @ tuple(turn)) > 0.9999
    assert arm.data.time == pytest.approx(1, abs=0.003)


def test_it_comes_to_rest_short_of_a_goal_that_is_out_of_reach(arm):
    go(arm, (1, 0, 0.3), seconds=3)
    assert np.abs(arm.data.qvel[:6]).max() < 0.02


@pytest.mark.parametrize("name", ["cube", "can", "ball"])
def test_it_carries_each_thing_to_the_tray(arm, name):
    thing = arm.data.body(name).xpos
    start = thing.copy()
    go(arm, (*start[:2], 0.15))
    go(arm, start)
    go(arm, start, gripper=1, seconds=0.4)
    go(arm, (*start[:2], 0.15), gripper=1)
    assert thing[2] == pytest.approx(0.15, abs=0.01)
    go(arm, (0.2, 0.12, 0.06), gripper=1)
    go(arm, (0.2, 0.12, 0.06))
    assert thing == pytest.approx((0.2, 0.12, start[2] + 0.004), abs=0.015)


@pytest.mark.gl
def test_the_wrist_camera_sees_the_cube_below(arm):
    go(arm, (0.1, -0.08, 0.08))
    picture = arm.picture(80, 60)
    assert picture.shape == (60, 80, 3) and picture.dtype == np.uint8
    assert np.count_nonzero(picture[..., 0] > 3.0 * picture[..., 1]) > 30
