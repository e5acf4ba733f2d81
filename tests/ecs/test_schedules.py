from typing import Annotated

import pytest

from raygrip.ecs import (
    Commands,
    Local,
    MessageReader,
    MessageWriter,
    Mut,
    Query,
    Res,
    ResMut,
    Schedule,
    ScheduleError,
    ScheduleWarning,
    Update,
    With,
    Without,
    World,
    WorldView,
    chain,
    group,
    resource_exists,
)

from .parts import A, B, Score, run, says, schedule_of, where


def idle(): ...
def reads(rows: Query[A]): ...
def writes(rows: Query[Mut[A]]): ...
def may_write(rows: Query[Mut[A] | None]): ...
def writes_with(rows: Annotated[Query[Mut[A]], With[B]]): ...
def writes_without(rows: Annotated[Query[Mut[A]], Without[B]]): ...
def reads_score(score: Res[Score]): ...
def writes_score(score: ResMut[Score]): ...
def writes_resource_a(a: ResMut[A]): ...
def sends(writer: MessageWriter[B]): ...
def receives(reader: MessageReader[B]): ...
def queues(commands: Commands): ...
def views(view: WorldView): ...
def exclusive(world: World): ...


def test_a_schedule_says_which_systems_and_sets_it_has():
    schedule = schedule_of(group(idle).in_set("s").after("elsewhere", writes), group("t").before("s"))
    assert [x in schedule for x in (idle, "s", "t", "elsewhere", writes)] == [True, True, True, False, False]


def test_systems_added_and_removed_in_a_run_count_from_the_next(world, log, executor):
    old, new = says(log, "old"), says(log, "new")

    def edit(world: World):
        schedule = world.schedule(Update)
        schedule.remove(edit)
        schedule.remove(old)
        schedule.add(new)

    world.schedule(Update).executor = executor
    world.add_systems(Update, edit, old)
    world.step()
    world.step()
    assert log == ["old", "new"]


def test_removing_a_set_takes_its_systems_and_leaves_its_rules(world, log):
    schedule = schedule_of(group("s").run_if(lambda: False), group(idle, reads).in_set("s"), writes)
    schedule.remove("s")
    schedule.add(group(says(log, "ran")).in_set("s"))
    schedule.run(world)
    assert (idle in schedule, reads in schedule, writes in schedule, log) == (False, False, True, [])


def test_a_system_removed_from_a_chain_takes_its_name_and_leaves_the_order():
    schedule = schedule_of(chain(writes, group(idle).named("middle"), reads))
    schedule.remove("middle")
    assert "middle" not in schedule and schedule.ambiguities() == []
    with pytest.raises(ScheduleError, match="not in this schedule"):
        schedule.remove("middle")


def test_each_copy_of_a_system_has_its_own_state_which_survives_edits(world, log):
    def count(seen: Local[list]):
        seen.append(None)
        log.append(len(seen))

    shared = group(count)
    schedule = schedule_of(group(shared, idle))
    schedule.run(world)
    schedule.add(shared)
    schedule.remove(idle)
    schedule.run(world)
    assert log == [1, 2, 1]


def test_a_bad_graph_raises_when_it_runs_and_can_be_mended(world, log):
    schedule = schedule_of(says(log, "ran"))
    schedule.run(world)
    schedule.add(group(idle).before(idle))
    with pytest.raises(ScheduleError):
        schedule.run(world)
    schedule.remove(idle)
    schedule.run(world)
    assert log == ["ran", "ran"]


def test_an_exclusive_system_can_run_another_schedule_but_not_its_own(world, log):
    def outer(world: World):
        world.run_schedule("inner")
        world.run_schedule("absent")
        world.run_schedule("outer")

    world.add_systems("inner", says(log, "inner"))
    world.add_systems("outer", outer)
    with pytest.raises(ScheduleError, match="inside itself"):
        world.run_schedule("outer")
    assert log == ["inner"]


def test_the_listing_shows_order_sync_points_sets_and_conditions():
    schedule = schedule_of(chain(queues, group(idle).named("rest").run_if(resource_exists(A))).in_set("s"))
    assert schedule.describe().splitlines() == [
        "1. queues  in s",
        "2. apply_deferred (automatic)",
        "3. idle as rest  in s  if resource_exists(A)",
    ]


@pytest.mark.parametrize(
    ("first", "second", "data"),
    [
        (reads, reads, None),
        (reads, writes, "A"),
        (may_write, reads, "A"),
        (writes, writes_with, "A"),
        (writes_with, writes_without, None),
        (reads_score, reads_score, None),
        (reads_score, writes_score, "Score"),
        (group(idle).run_if(resource_exists(Score)), writes_score, "Score"),
        (writes_resource_a, writes, None),
        (sends, receives, "B"),
        (receives, receives, None),
        (queues, queues, None),
        (views, reads, None),
        (views, writes, "A"),
        (views, writes_score, "Score"),
        (exclusive, idle, "the whole world"),
    ],
)
def test_unordered_systems_are_ambiguous_when_one_writes_what_the_other_uses(first, second, data):
    for pair in ((first, second), (second, first)):
        assert [found.data for found in schedule_of(*pair).ambiguities()] == ([(data,)] if data else [])


@pytest.mark.parametrize(
    "members",
    [
        (chain(reads, "empty", writes),),
        (group(reads).ambiguous_with(writes), writes),
        (group(reads).ambiguous_with(), writes),
        (group(reads).in_set("s"), group(writes).ambiguous_with("s")),
    ],
)
def test_order_or_an_exemption_settles_an_ambiguity(members):
    assert schedule_of(*members).ambiguities() == []


@pytest.mark.filterwarnings("error")
def test_ambiguity_is_ignored_unless_told_to_warn_or_fail(world):
    run(world, reads, writes)
    with pytest.warns(ScheduleWarning, match="both use A"):
        run(world, reads, writes, on_ambiguity="warn")
    with pytest.raises(ScheduleError, match="ambiguous_with") as caught:
        run(world, reads, writes, on_ambiguity="error")
    assert f"{where(reads)} and {where(writes)}" in str(caught.value)


def test_bad_settings_are_refused(world):
    with pytest.raises(ValueError, match="Did you mean 'warn'"):
        Schedule(on_ambiguity="warning").run(world)
    with pytest.raises(TypeError, match="member of Executor"):
        Schedule(executor="simple").run(world)
