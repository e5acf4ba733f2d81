from typing import Annotated

import pytest

from raygrip.ecs import (
    Added,
    Changed,
    Commands,
    Local,
    MessageReader,
    MessageWriter,
    MissingError,
    Mut,
    Query,
    Removed,
    Res,
    ResMut,
    ScheduleError,
    Single,
    World,
    WorldError,
    WorldView,
    all_of,
    any_of,
    chain,
    group,
    none_of,
    resource_exists,
)

from .parts import A, B, Ping, Score, notes, run, says, schedule_of, where


def test_conditions_are_anded_and_all_tested(world, log):
    yes, no = says(log, "yes", True), says(log, "no", False)
    run(world, group(says(log, "a")).run_if(no, yes).run_if(yes), group(says(log, "b")).run_if(yes, yes))
    assert log == ["no", "yes", "yes", "yes", "yes", "b"]


def test_conditions_given_to_a_set_in_separate_calls_are_all_tested(world, log):
    rules = [group("s").run_if(says(log, word, False)) for word in ("one", "two")]
    run(world, *rules, group(says(log, "a")).in_set("s"))
    assert log == ["one", "two"]


def test_a_sets_condition_is_tested_once_a_run_just_before_its_first_system(world, log, executor):
    members = chain(says(log, "a"), group(says(log, "b")).in_set("s"), group(says(log, "c")).in_set("s"))
    schedule = schedule_of(group("s").run_if(says(log, "if", True)), members, executor=executor)
    schedule.run(world)
    schedule.run(world)
    assert log == ["a", "if", "b", "c"] * 2


@pytest.mark.parametrize(("each", "expected"), [(False, "if a b"), (True, "if a if b")])
def test_a_distributive_condition_is_tested_for_each_member(world, log, each, expected):
    run(
        world,
        group(says(log, "a"), "s").run_if(says(log, "if", True), each=each),
        group(says(log, "b")).in_set("s"),
    )
    assert log == expected.split()


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize(("answer", "expected"), [(True, "outer inner own a"), (False, "outer")])
def test_sets_are_tested_outermost_first_and_a_failed_one_hides_the_rest(
    world, log, direction, answer, expected
):
    members = [
        group(says(log, "a")).in_set("inner").run_if(says(log, "own", True)),
        group("inner").run_if(says(log, "inner", True)),
        group("inner").in_set("outer"),
        group("outer").run_if(says(log, "outer", answer)),
    ]
    run(world, *members[::direction])
    assert log == expected.split()


def test_a_condition_on_several_sets_is_inside_the_set_that_holds_them(world, log):
    run(
        world,
        group("s", "t").run_if(says(log, "inner", True)),
        group("s", "t").in_set("outer"),
        group("outer").run_if(says(log, "outer", False)),
        group(says(log, "a")).in_set("s"),
    )
    assert log == ["outer"]


@pytest.mark.parametrize(
    ("combine", "answers", "expected"),
    [
        (all_of, [True, False, True], "0 1"),
        (all_of, [True, True], "0 1 ran"),
        (any_of, [False, True, False], "0 1 ran"),
        (any_of, [False, False], "0 1"),
        (none_of, [False, True, False], "0 1"),
        (none_of, [False, False], "0 1 ran"),
    ],
)
def test_combinators_stop_once_the_answer_is_known(world, log, combine, answers, expected):
    parts = [says(log, str(index), answer) for index, answer in enumerate(answers)]
    run(world, group(says(log, "ran")).run_if(combine(*parts)))
    assert log == expected.split()


def is_winning(score: Res[Score]):
    return score.value > 0


def test_one_condition_can_guard_another(world, log):
    schedule = schedule_of(group(says(log, "ran")).run_if(all_of(resource_exists(Score), is_winning)))
    schedule.run(world)
    world.insert_resource(Score(1))
    schedule.run(world)
    assert log == ["ran"]


def test_a_condition_reads_the_world_and_an_unmatched_single_is_false(world, log):
    def reads(rows: Query[A], view: WorldView):
        return len(rows) == len(view.entities) == 1

    def unmatched(one: Single[B]):
        return True

    world.spawn(A())
    run(world, group(says(log, "a")).run_if(reads), group(says(log, "b")).run_if(unmatched))
    assert log == ["a"]


def test_a_failing_condition_is_named_and_its_system_does_not_run(world, log, executor):
    def broken():
        return 1 / 0

    with pytest.raises(ZeroDivisionError) as caught:
        run(world, group(says(log, "ran")).run_if(broken), executor=executor)
    assert where(broken) in notes(caught)
    with pytest.raises(MissingError, match=r"condition is_winning .* needs a Score"):
        run(world, group(says(log, "ran")).run_if(is_winning), executor=executor)
    assert log == [] and world.spawn().alive


@pytest.mark.parametrize(
    "annotation",
    [
        Commands,
        World,
        ResMut[Score],
        Local[list],
        Query[Mut[A]],
        Single[Mut[A]],
        Annotated[Query[A], Added[A]],
        Annotated[Query[A], Changed[A]],
        Removed[A],
        MessageReader[A],
        MessageWriter[A],
    ],
)
@pytest.mark.parametrize(
    "register", [group().run_if, any_of, lambda c: World().observe(lambda on: None, Ping, run_if=c)]
)
def test_an_impure_condition_is_refused_at_registration(annotation, register):
    def impure(given: annotation): ...

    with pytest.raises(ScheduleError, match=r"must be pure, but parameter 'given'.*in a system") as caught:
        register(impure)
    assert where(impure) in str(caught.value)


@pytest.mark.parametrize(
    "change",
    [
        lambda e: e.insert(B()),
        lambda e: e.despawn(),
        lambda e: e.world.spawn(),
        lambda e: e.world.insert_resource(Score()),
        lambda e: e.world.trigger(Ping()),
        lambda e: e.world.send(A()),
        lambda e: e.world.step(),
    ],
)
def test_a_condition_cannot_change_the_world_through_a_handle(world, change):
    entity = world.spawn(A())
    with pytest.raises(WorldError, match="in a condition"):
        run(world, group(lambda: None).run_if(lambda: change(entity)))
    assert (world.entities, entity.components) == ((entity,), (A(),))


class Array:
    def __bool__(self):
        raise ValueError("The truth value of an array is ambiguous.")


@pytest.mark.parametrize("answer", [None, is_winning, Array()])
def test_a_condition_must_give_an_answer(world, answer):
    with pytest.raises(ScheduleError, match=r"condition vague .* Return True or False"):
        run(world, group(lambda: None).run_if(says([], "vague", answer)))


def test_a_read_only_block_refuses_changes_until_it_ends(world):
    entity = world.spawn(A())
    with world.read_only("here.") as view, pytest.raises(WorldError, match="cannot be changed here"):
        entity.remove(A)
    entity.insert(A(1))
    assert list(view.query(A)) == [A(1)]
