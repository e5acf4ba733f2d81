import gc
from typing import Annotated

import pytest

from raygrip.ecs import (
    Added,
    Changed,
    Commands,
    Entity,
    MissingError,
    Mut,
    Query,
    Removed,
    Update,
    World,
    group,
)

from .parts import A, B, run, schedule_of


@pytest.fixture
def changes(world):
    """Runs a system, and returns the values that it saw as added and as changed."""
    seen = []

    def watch(added: Annotated[Query[A], Added[A]], changed: Annotated[Query[A], Changed[A]]):
        seen[:] = [a.value for a in added], [a.value for a in changed]
        assert [len(added), len(changed)] == list(map(len, seen))

    schedule = schedule_of(watch)
    return lambda: (schedule.run(world), tuple(seen))[1]


def test_a_first_run_sees_everything_and_the_next_nothing(world, changes):
    world.spawn(A(1))
    assert changes() == ([1], [1])
    assert changes() == ([], [])


def test_adding_is_a_change_but_overwriting_even_by_an_equal_value_is_no_addition(world, changes):
    old = world.spawn(A(1))
    changes()
    world.spawn(A(2))
    old.insert(A(1))
    assert changes() == ([2], [1, 2])


def test_a_write_in_place_counts_only_when_marked(world, changes):
    def bump(rows: Query[Mut[A]]):
        for a in rows:
            a.value += 1

    entity = world.spawn(A(1))
    changes()
    run(world, bump)
    assert changes() == ([], [])
    entity.mark_changed(A)
    assert changes() == ([], [2])
    with pytest.raises(MissingError):
        entity.mark_changed(B)


def test_a_second_change_is_found_behind_older_ones(world, changes):
    changes()
    first, _ = world.spawn_batch([A(1), A(2)])
    changes()
    first.insert(A(3))
    assert changes() == ([], [3])


def test_what_went_again_is_not_reported(world, changes):
    changes()
    world.spawn(A(1)).despawn()
    world.spawn(A(2)).remove(A)
    assert changes() == ([], [])


def test_a_filter_on_several_components_needs_all_of_them(world, log):
    def watch(rows: Annotated[Query[Entity], Changed[A, B]]):
        log[:] = rows

    one, both = world.spawn(A(), B()), world.spawn(A(), B())
    schedule = schedule_of(watch)
    schedule.run(world)
    one.insert(A())
    both.insert(A(), B())
    schedule.run(world)
    assert log == [both]


def test_a_skipped_system_misses_nothing(world, log, executor):
    def watch(rows: Annotated[Query[A], Changed[A]]):
        log.append(list(rows))

    answers = iter([True, False, False, True])
    schedule = schedule_of(group(watch).run_if(lambda: next(answers)), executor=executor)
    for index in range(4):
        world.spawn(A(index))
        schedule.run(world)
    assert log == [[A(0)], [A(1), A(2), A(3)]]


def test_a_system_sees_its_own_commands_but_not_its_own_direct_writes(world, log):
    def write(rows: Annotated[Query[A], Changed[A]], commands: Commands, world: World):
        log.append(list(rows))
        world.spawn(A(1))
        commands.spawn(A(2))

    schedule = schedule_of(write)
    schedule.run(world)
    schedule.run(world)
    assert log == [[], [A(2)]]


def test_a_change_reaches_earlier_and_later_systems_once_each(world, log, executor):
    def watcher(word):
        def watch(rows: Annotated[Query[A], Changed[A]]):
            log.extend((word, a.value) for a in rows)

        return watch

    def write(rows: Query[Entity, Mut[A]]):
        for entity, a in rows:
            if a.value == 0:
                a.value = 1
                entity.mark_changed(A)

    world.spawn(A(0))
    schedule = schedule_of(watcher("early"), write, watcher("late"), executor=executor)
    for _ in range(3):
        schedule.run(world)
    assert log == [("early", 0), ("late", 1), ("early", 1)]


def test_removals_and_despawns_are_reported_once_to_each_reader(world, log):
    def read(removed: Removed[A]):
        log.append(list(removed))

    stripped, gone, overwritten = world.spawn_batch([A(), A(), A()])
    world.add_systems(Update, read, read)
    world.step()
    stripped.remove(A)
    gone.despawn()
    overwritten.insert(A())
    world.step()
    world.step()
    assert log == [[], [], [stripped, gone], [stripped, gone], [], []]


@pytest.mark.parametrize(("frames_later", "reported"), [(0, True), (1, True), (2, False)])
def test_a_removal_lasts_this_frame_and_the_next_even_for_a_new_reader(world, log, frames_later, reported):
    def read(removed: Removed[A]):
        log.extend(removed)

    world.step()
    entity = world.spawn(A())
    entity.remove(A)
    for _ in range(frames_later):
        world.step()
    run(world, read)
    assert log == [entity] * reported


def test_unread_removals_do_not_pile_up_in_a_world_without_frames(world, monkeypatch):
    monkeypatch.setattr("raygrip.ecs.messages.MAX_WAITING", 10)
    for _ in range(200):
        world.spawn(A()).despawn()
    assert sum(type(thing) is Entity and thing.world is world for thing in gc.get_objects()) <= 20
