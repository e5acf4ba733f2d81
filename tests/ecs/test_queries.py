import tracemalloc
from typing import Annotated

import pytest

from raygrip.ecs import Changed, Entity, MissingError, Mut, Query, ScheduleError, Single, With, Without

from .parts import A, B, C, run, schedule_of


def test_rows_hold_the_items_in_order_and_one_item_comes_bare(world, log):
    both, one = world.spawn(A(1), B(2)), world.spawn(A(3))
    world.spawn(B(4))

    def read(rows: Query[Entity, Mut[A], B | None], bare: Query[A]):
        log.extend([list(rows), list(bare)])

    run(world, read)
    assert log == [[(both, A(1), B(2)), (one, A(3), None)], [A(1), A(3)]]


def test_with_needs_all_and_without_needs_none(world, log):
    for index, extra in enumerate([(), (B(),), (C(),), (B(), C())]):
        world.spawn(A(index), extra)

    def read(both: Annotated[Query[A], With[B, C]], neither: Annotated[Query[A], Without[B, C]]):
        log.extend([*both, *neither])

    run(world, read)
    assert log == [A(3), A(0)]


def test_a_query_follows_later_changes(world):
    rows = world.query(A, B | None, filters=[Without[C]])
    entity = world.spawn(A(1))
    entity.insert(A(2), B(3))
    assert (list(rows), rows[entity], len(rows)) == ([(A(2), B(3))], (A(2), B(3)), 1)
    entity.insert(C())
    assert entity not in rows and not rows
    with pytest.raises(MissingError, match="Test with `in`"):
        rows[entity]
    entity.remove(B, C)
    assert list(rows) == [(A(2), None)]


def test_a_query_that_requires_nothing_matches_empty_entities(world):
    rows = world.query(Entity, A | None)
    entity = world.spawn()
    assert list(rows) == [(entity, None)]
    entity.despawn()
    assert list(rows) == []


def test_a_loop_skips_rows_that_went_and_does_not_see_new_ones(world, log):
    entities = world.spawn_batch(A(i) for i in range(5))
    for a in world.query(A):
        log.append(a.value)
        if a.value == 0:
            entities[1].despawn()
            entities[2].remove(A)
            entities[2].insert(A(20))
            entities[3].insert(A(30))
            world.spawn(A(50))
    assert log == [0, 30, 4]
    assert [a.value for a in world.query(A)] == [0, 30, 4, 20, 50]


def test_a_loop_survives_a_mass_despawn_by_a_loop_inside_it(world, log):
    world.spawn_batch(A(i) for i in range(300))
    rows = world.query(Entity, A)
    for _, a in rows:
        log.append(a.value)
        for other, b in rows:
            if b.value % 100:
                other.despawn()
    assert log == [0, 100, 200]


def test_rows_stay_right_through_heavy_turnover(world):
    rows = world.query(A)
    entities = world.spawn_batch(A(i) for i in range(300))
    for entity in entities[:-3]:
        entity.despawn()
    entities[-2].insert(A(-1))
    assert list(rows) == [rows[entity] for entity in entities[-3:]] == [A(297), A(-1), A(299)]


def test_the_gaps_that_a_despawning_loop_leaves_are_freed_by_the_next_frame(world):
    rows = world.query(Entity, filters=[With[A]])
    world.step()
    tracemalloc.start()
    try:
        world.spawn_batch(A() for _ in range(2000))
        for entity in rows:
            entity.despawn()
        world.step()
        held = tracemalloc.take_snapshot().filter_traces([tracemalloc.Filter(True, "*rows.py")])
    finally:
        tracemalloc.stop()
    assert sum(trace.size for trace in held.traces) < 8000


def test_single_skips_the_system_unless_exactly_one_entity_matches(world, log):
    def strict(player: Single[A]):
        log.append(player.get())

    def lenient(player: Single[A] | None):
        log.append(player is not None)

    schedule = schedule_of(strict, lenient)
    for index in range(3):
        schedule.run(world)
        world.spawn(A(index))
    assert log == [False, A(0), True, False]


@pytest.mark.parametrize(
    ("items", "filters", "cure"),
    [
        ((), (), "needs an item"),
        ((A(),), (), "not a component class"),
        ((A | B,), (), "not a component class"),
        ((A, With[B]), (), "A filter is not a query item"),
        ((Annotated[A, With[B]],), (), "A filter is not a query item"),
        ((A,), [B], "is not a filter"),
        ((A,), With[B], "go in a list"),
        ((A,), [Changed[A]], "Use them in a system"),
    ],
)
def test_bad_queries_are_refused_with_the_cure(world, items, filters, cure):
    with pytest.raises(ScheduleError, match=cure):
        world.query(*items, filters=filters)


@pytest.mark.parametrize("with_gap", [False, True])
def test_loops_at_different_rows_each_skip_what_went_and_miss_what_came(world, with_gap):
    entities = [world.spawn(A(n)) for n in range(100)]
    query = world.query(A)
    if with_gap:
        world.spawn(A(-1)).despawn()
    unstarted, halfway, finished = iter(query), iter(query), iter(query)
    assert [next(halfway).value for _ in range(50)] == list(range(50))
    assert len(list(finished)) == 100

    world.spawn(A(100))
    for entity in entities[1:98]:
        entity.despawn()
    entities[99].insert(A(990))
    world.step()

    assert [a.value for a in unstarted] == [0, 98, 990]
    assert [a.value for a in halfway] == [98, 990]
    assert list(finished) == []
    assert [a.value for a in query] == [0, 98, 990, 100]
