import sys
import threading
from typing import Annotated

import pytest

from raygrip.ecs import (
    Changed,
    Commands,
    Entity,
    Executor,
    Mut,
    Query,
    Res,
    ResMut,
    With,
    Without,
    World,
    WorldError,
    chain,
    group,
)

from .parts import A, B, Score, notes, run, says, schedule_of, where

THREADED = Executor.MULTI_THREADED
PATIENCE = 30  # seconds; only a failing test waits this long


def test_the_default_runs_systems_on_the_calling_thread(world, log):
    run(world, lambda: log.append(threading.current_thread()))
    assert log == [threading.current_thread()]


def test_only_the_simple_executor_applies_commands_after_each_system(world, log, executor):
    def spawn(commands: Commands):
        commands.spawn(A())

    def count(rows: Query[A]):
        log.append(len(rows))

    run(world, spawn, count, executor=executor)
    assert log == [1 if executor is Executor.SIMPLE else 0]


def test_systems_that_do_not_conflict_overlap(world, log):
    barrier = threading.Barrier(3, timeout=PATIENCE)

    def one(rows: Annotated[Query[Mut[A]], With[B]], score: Res[Score]):
        log.append(barrier.wait())

    def two(rows: Annotated[Query[Mut[A]], Without[B]], score: Res[Score], commands: Commands):
        log.append(barrier.wait())

    def three(rows: Query[Mut[B]], commands: Commands):
        log.append(barrier.wait())

    world.insert_resource(Score())
    run(world, one, two, three, executor=THREADED)
    assert sorted(log) == [0, 1, 2]


@pytest.mark.parametrize("reason", ["conflict", "condition", "order"])
def test_a_system_waits_for_those_that_it_conflicts_with_or_follows(world, log, reason):
    # The bystander is started last, so a system that did not wait is started before the writer goes on.
    barrier = threading.Barrier(2, timeout=PATIENCE)

    def write(score: ResMut[Score]):
        barrier.wait()
        score.value = 1

    def read(score: Res[Score]):
        log.append(score.value)
        return True

    second = {
        "conflict": read,
        "condition": group(lambda: None).run_if(read),
        "order": group(lambda: read(world.resource(Score))).after(write),
    }[reason]
    world.insert_resource(Score())
    run(world, write, second, lambda: barrier.wait(), executor=THREADED)
    assert log == [1]


def test_an_exclusive_system_runs_alone_on_the_calling_thread_and_acts_at_once(world, log):
    def exclusive(world: World):
        log.append((threading.current_thread(), world.spawn().alive))

    run(world, says(log, "before"), exclusive, says(log, "after"), executor=THREADED)
    assert log == ["before", (threading.current_thread(), True), "after"]


def test_other_systems_act_at_once_except_under_threads(world, executor):
    def strip(entities: Query[Entity]):
        for entity in entities:
            entity.remove(A)

    entity = world.spawn(A())
    if executor is THREADED:
        with pytest.raises(WorldError, match="Use Commands, or take a World"):
            run(world, strip, executor=executor)
    else:
        run(world, strip, executor=executor)
    assert (A in entity) == (executor is THREADED)


def test_the_executor_can_be_changed_between_runs(world, log):
    schedule = schedule_of(lambda: log.append(threading.current_thread() is threading.main_thread()))
    schedule.run(world)
    schedule.executor = THREADED
    schedule.run(world)
    assert log == [True, False]


def test_every_executor_gives_the_same_result(world, executor):
    def double(rows: Query[Mut[A]]):
        for a in rows:
            a.value *= 2

    def total(rows: Query[A], score: ResMut[Score]):
        score.value += sum(a.value for a in rows)

    def spawn(score: Res[Score], commands: Commands):
        commands.spawn(A(score.value))

    world.spawn(A(1))
    world.insert_resource(Score())
    schedule = schedule_of(double, total, chain(spawn, total), executor=executor)
    schedule.run(world)
    schedule.run(world)
    assert (list(world.query(A)), world.resource(Score)) == ([A(4), A(4), A(14)], Score(36))


def test_an_error_is_kept_when_a_condition_fails_while_its_system_runs(world):
    def broken():
        raise ValueError("system")

    with pytest.raises((ValueError, ZeroDivisionError)) as caught:
        run(world, broken, group(lambda: None).run_if(lambda: 1 / 0), executor=THREADED)
    assert where(broken) in notes(caught)


def test_disjoint_systems_can_mark_and_detect_changes_side_by_side(world, log):
    barrier = threading.Barrier(2, timeout=PATIENCE)
    watched = threading.Event()

    def mark(entities: Annotated[Query[Entity, Mut[A]], With[B]]):
        barrier.wait()
        while not watched.is_set():
            for entity, _ in entities:
                entity.mark_changed(A)

    def watch(rows: Annotated[Query[A], Changed[A], Without[B]]):
        barrier.wait()
        try:
            log[:] = {len(rows) for _ in range(100)}
        finally:
            watched.set()

    world.spawn_batch((A(), B()) for _ in range(500))
    schedule = schedule_of(mark, watch, executor=THREADED)
    schedule.run(world)
    world.spawn_batch(A() for _ in range(500))
    watched.clear()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        schedule.run(world)
    finally:
        sys.setswitchinterval(interval)
    assert log == [500]
