"""The guards and limits of a clutch, and the command that a robot gets."""

import math
import random
import threading
import time

import pytest

import raygrip as rg
from raygrip.testing import Driver
from raygrip.xr import Device
from tests.support import record

from .conftest import START, degrees_between, move, place, squeeze


@pytest.mark.parametrize("rate_hz", [10, 90, 500])
def test_the_jump_guard_is_the_same_at_every_rate(rate_hz):
    app = rg.App()
    app.spawn(clutch := rg.Clutch(max_jump=0.05, max_jump_deg=10))
    with Driver(app, rate_hz=rate_hz) as user:
        for metres, turn, stays in [(0.045, 0, True), (0.055, 0, False), (0, 9, True), (0, 11, False)]:
            squeeze(user, 0)
            squeeze(user)
            user.right.position += (metres, 0, 0)
            user.right.rotation = rg.Quat.from_euler(yaw_deg=turn) * user.right.rotation
            user.step()
            assert clutch.engaged == stays


def test_a_fast_hand_in_a_long_frame_is_no_jump_but_a_leap_is(user, target):
    squeeze(user)
    move(user, (0.15, 0, 0), frames=9)
    user.right.position += (0.3, 0, 0)
    user.stall(0.2)
    assert target[rg.Clutch].engaged
    user.right.position += (2, 0, 0)
    user.stall(0.2)
    assert not target[rg.Clutch].engaged


def test_it_catches_up_with_a_fast_hand_only_while_held(user, target):
    target[rg.Clutch].max_speed, target[rg.Clutch].max_turn_deg = 0.09, 90
    squeeze(user)
    move(user, (0.1, 0, 0))
    assert place(target) == pytest.approx(START + rg.Vec3(0.01, 0, 0))
    user.step(50)
    assert place(target) == pytest.approx(START + rg.Vec3(0.05, 0, 0))
    turns = rg.Quat.from_euler(yaw_deg=30), rg.Quat.from_euler(pitch_deg=20)
    for turn in turns:
        user.right.rotation = turn * user.right.rotation
        user.step()
    assert degrees_between(target[rg.Transform].rotation, rg.Quat()) <= 2.001
    user.step(40)
    assert target[rg.Transform].rotation == pytest.approx(turns[1] * turns[0])
    move(user, (0.4, 0, 0))
    stopped = place(target)
    squeeze(user, 0)
    squeeze(user)
    user.step(10)
    assert place(target) == pytest.approx(stopped)


def test_bounds_are_a_wall_and_a_start_outside_them_only_moves_inwards(user, target):
    target[rg.Clutch].bounds = (0.1, 0, -2), (0.2, 2, 0)
    squeeze(user)
    for hand, goal in [(-0.2, 0), (0.1, 0.05), (0.6, 0.2), (-0.1, 0.15), (-0.6, 0.1)]:
        move(user, (hand, 0, 0))
        assert place(target).x == pytest.approx(goal)


def test_it_starts_from_where_the_robot_is_or_not_at_all(user, target):
    clutch, turned = target[rg.Clutch], rg.Quat.from_euler(roll_deg=20)
    clutch.start_from = lambda: None
    squeeze(user)
    assert not clutch.engaged
    clutch.start_from = lambda: ((1, 2, 3), turned, 0.7)
    squeeze(user, 0)
    squeeze(user)
    command = clutch.command
    assert (*command.position, *command.rotation, command.gripper) == pytest.approx((1, 2, 3, *turned, 0.7))


def test_the_gripper_keeps_its_hold_until_the_trigger_meets_it(user, target):
    def pull(*values):
        return [(user.step(), target[rg.Clutch].command.gripper)[1] for user.right.trigger in values]

    assert pull(1, 0) == [0, 0]
    squeeze(user)
    assert pull(0.3, 0.8) == [0.3, 0.8]
    squeeze(user, 0)
    assert pull(0) == [0.8]
    squeeze(user)
    assert pull(0, 0.5, 0.9, 0.1) == [0.8, 0.8, 0.9, 0.1]


def test_a_command_goes_stale_by_itself(user, target, monkeypatch):
    squeeze(user)
    command = target[rg.Clutch].command
    for seconds, live in [(0.24, True), (0.25, False)]:
        monkeypatch.setattr(time, "perf_counter_ns", lambda at=seconds: command.time_ns + round(at * 1e9))
        assert command.live == live


@pytest.mark.parametrize("end", ["close", "despawn", "raise"])
def test_a_command_ends_with_its_app_or_entity(user, target, end):
    clutch = target[rg.Clutch]
    squeeze(user)
    if end == "raise":
        clutch.enabled = lambda: 1 / 0
        with pytest.raises(ZeroDivisionError):
            user.step()
    else:
        user.close() if end == "close" else target.despawn()
    assert not clutch.command.engaged


def test_a_shared_clutch_is_copied_with_its_limits(user, target):
    target[rg.Clutch].max_speed = 0.3
    squeeze(user)
    twin = user.app.spawn(target[rg.Clutch])[rg.Clutch]
    assert (twin.max_speed, twin.engaged, target[rg.Clutch].engaged) == (0.3, False, True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_speed": 0}, "max_speed must be greater"),
        ({"max_jump": math.nan}, "max_jump must be finite"),
        ({"bounds": (0, 1, 2)}, "two corners"),
        ({"bounds": ((0, 0, 1), (1, 1, 0))}, "above the high one"),
        ({"enabled": lambda link: True}, "without arguments"),
        ({"start_from": (0, 0, 0)}, "Pass the function"),
    ],
)
def test_a_wrong_option_is_explained(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        rg.Clutch(**options)


@pytest.mark.parametrize("rate_hz", [15, 72, 144, 500])
def test_no_random_user_exceeds_a_limit_or_makes_a_step(rate_hz):
    app, chance = rg.App(), random.Random(rate_hz)
    base = app.spawn(rg.Transform(START, rg.Quat.from_euler(pitch_deg=-90), (2, -2, 2)))
    clutch = rg.Clutch(max_speed=0.4, max_turn_deg=90, bounds=((-0.01,) * 3, (0.01,) * 3))
    app.spawn(clutch, parent=base)
    events, speeds, turns, edges = record(app, rg.ClutchReleased), [], [], 0

    def spread(size):
        return rg.Vec3(*(chance.gauss(0, size) for _ in range(3)))

    with Driver(app, rate_hz=rate_hz) as user:
        for _ in range(600):
            before, began, hand = clutch.command, app.input.time, user.right
            hand.position += spread(0.3 if chance.random() < 0.02 else 1 / rate_hz)
            hand.rotation = rg.Quat.from_axis_angle(spread(1), chance.gauss(0, 200 / rate_hz)) * hand.rotation
            hand.trigger, hand.squeeze = chance.random(), float(chance.random() > 0.1)
            hand.tracked, user.present, user.focused, clutch.enabled = (
                chance.random() > 0.01 for _ in range(4)
            )
            user.stall(chance.uniform(0, 0.4) if chance.random() < 0.03 else 0)
            now, seconds = clutch.command, app.input.time - began
            assert max(map(abs, now.position)) <= 0.01 + 1e-12
            speeds.append(now.position.distance(before.position) / seconds)
            turns.append(degrees_between(now.rotation, before.rotation) / seconds)
            edges += now.engaged != before.engaged
            if not (now.engaged and before.engaged):
                assert (now.position, now.rotation, now.gripper) == (
                    before.position,
                    before.rotation,
                    before.gripper,
                )
    assert (max(speeds), max(turns)) == pytest.approx((0.4, 90))
    assert edges > 50 and len({event.reason for event in events}) >= 5


def test_an_observer_of_the_app_hears_a_release_once_under_any_parent(user, target):
    target.parent, reasons = user.app.spawn(rg.Transform()), []
    user.app.observe(lambda on: reasons.append(on.event.reason), rg.ClutchReleased)
    squeeze(user)
    user.recenter()
    assert reasons == ["recenter"]


@pytest.mark.parametrize("how", ["once", "always"])
def test_the_limits_hold_a_live_command_whoever_moves_the_entity(user, target, how):
    clutch, far = target[rg.Clutch], rg.Transform((5, 1, -1), rg.Quat.from_euler(yaw_deg=120))
    clutch.max_speed, clutch.max_turn_deg, clutch.bounds = 0.9, 180, ((-1, 0, -2), (0.3, 2, 0))
    squeeze(user)
    for frame in range(90):
        before = clutch.command
        if how == "always" or not frame:
            target.insert(rg.Transform(far.position, far.rotation))
        user.step()
        assert clutch.command.position.distance(before.position) <= 0.01 + 1e-6
        assert degrees_between(clutch.command.rotation, before.rotation) <= 2 + 1e-4
    assert clutch.engaged and clutch.command.position == pytest.approx((0.3, 1, -1))
    assert degrees_between(clutch.command.rotation, far.rotation) < 1e-4


def test_a_programs_own_wall_holds_a_fast_hand_back(user, target):
    def wall():
        target[rg.Transform].position = min(place(target).x, 0.02), 1, -1

    target[rg.Clutch].max_speed = 0.09
    user.app.add_systems(rg.Update, wall)
    squeeze(user)
    move(user, (0.6, 0, 0))
    user.step(60)
    assert target[rg.Clutch].command.position.x == pytest.approx(0.02, abs=0.0011)


@pytest.mark.parametrize(
    "enabled",
    [threading.Event(), "no", lambda: threading.Event().is_set, math.nan, lambda: (False, "too hot")],
)
def test_an_enabled_that_could_never_be_false_is_refused(user, target, enabled):
    with pytest.raises(TypeError, match="True or False"):
        target[rg.Clutch].enabled = enabled
        squeeze(user)
    assert not target[rg.Clutch].engaged


def test_a_fists_index_finger_works_the_gripper_and_an_opening_hand_drops_nothing(user, target):
    clutch, hand = target[rg.Clutch], user.right
    hand.bare = True
    for hand.squeeze, hand.pointing, seconds, engaged, gripper in [
        (0, False, 0.3, False, 0),
        (1, False, 0.5, True, 0),
        (0, True, 0.1, True, 0),
        (1, False, 0.1, True, 1),
        (0, True, 0.2, True, 1),  # the index leads as the hand opens
        (0, False, 0.5, False, 1),
        (1, False, 0.5, True, 1),
        (0, True, 0.5, True, 1),
        (1, False, 0.1, True, 1),
        (0, True, 0.4, True, 0),
    ]:
        user.wait(seconds)
        assert (clutch.engaged, clutch.command.gripper) == (engaged, gripper)


def test_a_new_or_moved_parent_and_a_scaled_user_leave_the_command_alone(user, target):
    base = user.app.spawn(rg.Transform((3, 0, 0), rg.Quat.from_euler(yaw_deg=70), 0.2))
    squeeze(user)
    for change in [
        lambda: setattr(target, "parent", base),
        lambda: base.insert(rg.Transform((0, 9, 0), scale=30)),
        lambda: user.app.origin.entity.insert(rg.Transform((1, 2, 3), scale=10)),
        lambda: setattr(target[rg.Clutch], "scale", 50),
        lambda: base.insert(rg.Transform(scale=(1, 0, 1))),
        lambda: base.insert(rg.Transform(scale=0)),
    ]:
        change()
        user.step(2)
        command = target[rg.Clutch].command
        assert command.engaged and (*command.position, *command.rotation) == pytest.approx(
            (*START, 0, 0, 0, 1)
        )


@pytest.mark.parametrize("rate_hz", [30, 90, 500])
@pytest.mark.parametrize(("metres", "degrees"), [(1, 0), (0, 170)])
def test_a_jump_that_is_spread_over_frames_is_one_at_every_rate(rate_hz, metres, degrees):
    app, frames = rg.App(), round(rate_hz / 30)
    app.spawn(clutch := rg.Clutch())
    events = record(app, rg.ClutchReleased)
    with Driver(app, rate_hz=rate_hz) as user:
        squeeze(user)
        for _ in range(frames):
            user.right.rotation = rg.Quat.from_euler(yaw_deg=degrees / frames) * user.right.rotation
            move(user, (metres / frames, 0, 0), frames=1)
        assert [event.reason for event in events] == ["jump"]
        assert clutch.command.position.length < 0.25


def test_disabling_ends_the_command_at_once_from_any_thread(user, target):
    clutch, events = target[rg.Clutch], record(user.app, rg.ClutchReleased)
    squeeze(user)
    (thread := threading.Thread(target=setattr, args=(clutch, "enabled", False))).start()
    thread.join()
    assert not clutch.command.engaged
    clutch.enabled = True
    user.step()
    assert not clutch.engaged and [event.reason for event in events] == ["disabled"]


@pytest.fixture
def still_clock(monkeypatch):
    now = [time.perf_counter_ns()]
    monkeypatch.setattr(time, "perf_counter_ns", lambda: now[0])
    return now


def steered_app(**options):
    app, seen = rg.App(**options), []
    app.spawn(clutch := rg.Clutch())
    app.add_systems(
        rg.Update, lambda: seen.append((clutch.command.position, clutch.command.engaged, clutch.command.live))
    )
    return app, seen


@pytest.mark.parametrize("player", ["driver", "app"])
def test_a_replay_moves_the_goal_but_is_never_live(tmp_path, still_clock, player):
    app, original = steered_app()
    with app.record(path := tmp_path / "lift.mcap"), Driver(app) as user:
        squeeze(user)
        move(user, (0, 0.1, 0))
    app, replayed = steered_app(mode="headless")
    if player == "app":
        app.run(replay=path)
    else:
        with Driver(app, replay=path) as user:
            user.play()
    assert original[-1] == (pytest.approx((0, 0.1, 0)), True, True)
    assert replayed == [(position, engaged, False) for position, engaged, _ in original]


class HeldGrip(Device):
    """Its frame times are even, whatever the host's clock does."""

    live = True

    def __init__(self, user):
        squeeze(user)
        self.inputs = iter([user.app.input, *(user.app.step().input for _ in range(3))])

    def poll(self, feel):
        return next(self.inputs)


def test_a_command_that_has_lapsed_is_not_followed_by_a_live_one(user, still_clock):
    app, seen = steered_app(device=HeldGrip(user))
    events = record(app, rg.ClutchReleased)
    with app:
        for late_ns in (0, 240_000_000, 260_000_000, 0):
            still_clock[0] += late_ns
            app.step()
    assert [live for *_, live in seen] == [True, True, False, False]
    assert [event.reason for event in events] == ["stall"]
