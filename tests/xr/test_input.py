import dataclasses
import time

import numpy as np
import pytest

import raygrip as rg
from raygrip.testing import Driver
from raygrip.xr import FocusChanged, HeadsetOptions, Pose
from tests.support import names, record, sample

TURN = rg.Quat.from_euler(yaw_deg=40, pitch_deg=20, roll_deg=-70)
POSE = Pose(rg.Vec3(1, 2, 3), TURN, True, True, rg.Vec3(0, 0, -1), rg.Vec3(0, 2, 0))


def test_a_poses_matrix_moves_points_as_the_pose_does():
    assert POSE.matrix @ (0.1, 0.2, 0.3, 1) == pytest.approx((*POSE.position + TURN * (0.1, 0.2, 0.3), 1))


def test_z_up_is_the_same_pose_with_x_forward_and_y_left():
    rename = np.array([[0, 0, -1, 0], [-1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
    converted = POSE.to_z_up()
    assert converted.matrix == pytest.approx(rename @ POSE.matrix @ rename.T)
    assert (converted.velocity, converted.angular_velocity) == ((1, 0, 0), (0, 0, 2))
    assert (converted.valid, Pose().to_z_up().valid, Pose().to_z_up().velocity) == (True, False, None)


def test_a_snapshot_cannot_be_changed_and_has_the_hosts_time():
    with Driver(rg.App()) as user:
        before = time.perf_counter_ns()
        user.step()
        given = user.app.input
        assert before <= given.host_time_ns <= time.perf_counter_ns()
        user.right.trigger = 1
        user.step()
    assert not given.right.trigger.held
    for part, field in (
        (given, "head"),
        (given.right, "aim"),
        (given.head, "valid"),
        (given.left.menu, "held"),
    ):
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(part, field, None)


def test_closing_cancels_presses_and_grabs_without_another_update():
    app, updates, focus = sample("hello")["build"](), [], []
    cube = app.world.find("cube")
    app.add_systems(rg.Update, lambda: updates.append(1))
    app.observe(lambda on: focus.append(on.event.focused), FocusChanged)
    with Driver(app) as user:
        user.right.point_at(cube)
        user.left.point_at(user.find("Reset"))
        user.step(30)
        user.right.squeeze = user.left.trigger = 1
        user.step(2)
        events, count = record(app, rg.Drop, rg.Cancel, rg.Click), len(updates)
    assert (set(names(events)), len(updates), focus) == ({"Drop", "Cancel"}, count, [True, False])
    assert not (app.input.right.squeeze.held or app.input.right.grip.valid or app.input.focused)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"render_scale": 0}, "render_scale must be from 0.01 to 4"),
        ({"tracking_hz": "fast"}, "tracking_hz must be a number"),
        ({"timeout": -1}, "timeout must be at least 0"),
        ({"mirror": "no"}, "mirror must be True or False"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        HeadsetOptions(**options)
    with pytest.raises(TypeError, match="must be a HeadsetOptions"):
        rg.App(headset=options)


def test_a_side_that_is_misspelt_is_named():
    app = rg.App()
    for owner in (app.input, app.origin):
        with pytest.raises(ValueError, match="Did you mean 'left'"):
            owner.hand("Left")
