import math

import pytest

from raygrip.ecs import (
    First,
    FixedUpdate,
    Last,
    PostUpdate,
    PreUpdate,
    Res,
    ScheduleError,
    Startup,
    StateTransition,
    Time,
    Update,
    WorldError,
    group,
)

from .parts import says

STEP = 0.015625


@pytest.fixture
def time(world):
    return world.resource(Time)


def test_a_frame_runs_its_schedules_in_order_and_startup_once(world, log):
    labels = [Startup, First, PreUpdate, StateTransition, FixedUpdate, Update, PostUpdate, Last]
    for label in reversed(labels):
        world.add_systems(label, says(log, label.name))
    world.step(STEP)
    world.step(STEP)
    assert log == [label.name for label in labels + labels[1:]]


@pytest.mark.parametrize("label", [Startup, Update])
def test_a_bad_graph_does_not_cost_startup_its_run(world, log, label):
    def knot(): ...

    world.add_systems(Startup, says(log, "startup"))
    world.add_systems(label, group(knot).after(knot))
    with pytest.raises(ScheduleError):
        world.step()
    world.schedule(label).remove(knot)
    world.step()
    assert log == ["startup"]


def test_a_new_clock_does_not_start_the_world_again(world, log):
    world.add_systems(Startup, says(log, "startup"))
    world.step()
    world.insert_resource(Time())
    world.step()
    assert log == ["startup"]


@pytest.mark.parametrize(
    ("speed", "seconds", "delta"), [(1, 0.1, 0.1), (2, 0.1, 0.2), (1, 9, 0.25), (4, 0.1, 0.25), (0.1, 2, 0.2)]
)
def test_time_is_scaled_and_then_clamped(world, time, speed, seconds, delta):
    time.speed = speed
    world.step(seconds)
    assert (time.delta, time.real_delta) == (delta, seconds)
    world.step(0)
    assert (time.elapsed, time.real_elapsed, time.frame) == (delta, seconds, 2)


def test_a_pause_stops_fixed_steps_but_not_frames_or_real_time(world, time, log):
    world.add_systems(FixedUpdate, says(log, "fixed"))
    world.add_systems(Update, says(log, "update"))
    time.paused = True
    world.step(1)
    assert (time.delta, time.elapsed, time.real_elapsed) == (0, 0, 1)
    time.paused = False
    world.step(STEP)
    assert log == ["update", "fixed", "update"]


def test_fixed_steps_accumulate_and_carry_the_remainder(world, time, log):
    world.add_systems(FixedUpdate, says(log, "fixed"))
    progress = []
    for steps in (0.5, 0.75, 2.75, 640):
        world.step(steps * STEP)
        progress.append((len(log), time.fixed_fraction))
    assert progress == [(0, 0.5), (1, 0.25), (4, 0), (20, 0)]


def test_the_clock_does_not_drift(world, time, log):
    time.fixed_step = 0.1
    world.add_systems(FixedUpdate, says(log, "fixed"))
    for _ in range(1000):
        world.step(0.01)
    assert (len(log), time.elapsed) == (100, 10)


def test_inside_the_fixed_loop_the_clock_reports_the_fixed_step(world, log):
    def look(time: Res[Time]):
        log.append((time.delta, time.elapsed))

    world.add_systems(FixedUpdate, look)
    world.add_systems(Update, look)
    world.step(0.04)
    assert log == [(STEP, STEP), (STEP, 2 * STEP), (0.04, 0.04)]


def test_a_failing_fixed_step_gives_the_frame_clock_back(world, time):
    world.add_systems(FixedUpdate, lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        world.step(0.02)
    assert time.delta == 0.02


@pytest.mark.parametrize("value", [-1, math.nan, math.inf])
def test_impossible_times_are_refused(world, time, value):
    with pytest.raises(ValueError, match="length of a step"):
        world.step(value)
    for setting in ("speed", "fixed_step"):
        with pytest.raises(ValueError, match=f"Time.{setting}"):
            setattr(time, setting, value)
    assert (time.frame, time.speed, time.fixed_step) == (0, 1, STEP)


def test_a_frame_cannot_begin_inside_a_frame(world):
    world.add_systems(Update, lambda: world.step())
    with pytest.raises(WorldError, match="Step from outside"):
        world.step()
