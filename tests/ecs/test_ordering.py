import inspect
from enum import Enum, IntEnum

import pytest

from raygrip.ecs import (
    Commands,
    Mut,
    Query,
    Res,
    ResMut,
    ScheduleError,
    ScheduleWarning,
    World,
    chain,
    group,
)

from .parts import A, Score, run, schedule_of, where


def a(): ...
def b(): ...
def c(): ...
def d(): ...
def reads(rows: Query[A]): ...
def writes(rows: Query[Mut[A]]): ...
def queues(commands: Commands): ...
def exclusive(world: World): ...
def scores(score: ResMut[Score]): ...
def has_scored(score: Res[Score]): ...


def order(*members):
    names = [line.split()[1] for line in schedule_of(*members).describe().splitlines()]
    return " ".join(name for name in names if name != "apply_deferred")


def refusal(*members):
    with pytest.raises(ScheduleError) as caught:
        run(World(), *members)
    return str(caught.value)


def this_line():
    return f"{__file__}:{inspect.currentframe().f_back.f_lineno}"


def test_unconstrained_systems_run_in_order_of_registration():
    assert order(c, group(a, d), b) == "c a d b"


def test_before_and_after_order_systems():
    assert order(a, group(b).before(a), group(c).after(d), d) == "b a d c"


def test_members_inherit_the_order_of_all_their_sets_however_nested():
    assert (
        order(
            group(a).in_set("inner", "other"),
            group("inner").in_set("outer"),
            group("outer").after(b),
            group("other").after(c),
            b,
            c,
        )
        == "b c a"
    )


def test_systems_and_sets_can_be_chained_together():
    class Phase(Enum):
        EARLY = 1
        LATE = 2

    assert (
        order(group(a).in_set(Phase.LATE), group(b).in_set(Phase.EARLY), chain(Phase.EARLY, c, Phase.LATE))
        == "b c a"
    )


def test_equal_members_of_different_enums_are_different_sets():
    one, other = IntEnum("One", "X").X, IntEnum("Other", "X").X
    assert order(group(a).in_set(one), group(b).in_set(other), chain(other, one)) == "b a"


def test_order_is_transitive_through_empty_sets_and_absent_systems():
    assert order(group(a).after("empty"), group(b).before("empty")) == "b a"
    assert order(group(a).after(d), group(b).before(d)) == "b a"


def test_order_is_transitive_through_a_skipped_system(world, log, executor):
    late, early = (lambda: log.append("late")), (lambda: log.append("early"))
    run(world, late, early, group(a).after(early).before(late).run_if(lambda: False), executor=executor)
    assert log == ["early", "late"]


def test_a_chain_orders_whole_elements_but_not_inside_them():
    assert (
        order(
            chain(group(a, b), group(c, d)),
        )
        == "a b c d"
    )
    assert order(chain(group(group(a).after(b), b), chain(c, d))) == "b a c d"
    assert "cycle" in refusal(chain(group(a, b), group(c, group(d).before(a))))


@pytest.mark.parametrize(
    ("first", "second", "bound"),
    [
        (reads, a, False),
        (a, queues, False),
        (writes, reads, True),
        (queues, a, True),
        (exclusive, a, True),
        (a, exclusive, True),
    ],
)
def test_weak_order_binds_only_systems_that_conflict(first, second, bound):
    expected = [first, second] if bound else [second, first]
    assert order(second, group(first).before(second, weak=True)).split() == [f.__name__ for f in expected]


def test_weak_order_counts_what_conditions_read():
    assert order(group(a).run_if(has_scored).after(scores, weak=True), scores) == "scores a"


def test_a_weak_chain_binds_systems_that_are_not_neighbours():
    late = group(writes).after(b)
    assert order(chain(late, a, reads, weak=True), b) == "a b writes reads"


def test_a_name_tells_two_copies_of_a_function_apart():
    assert order(a, group(a).named("again").after(b), group(c).after("again"), b) == "a b a c"


def test_a_builder_call_leaves_the_original_alone():
    original = group(a)
    original.after(b)
    assert order(original, b) == "a b"


def test_a_cycle_names_its_systems_their_lines_and_the_cure():
    members, line = (chain(a, b), group(c).after(b).before(a), d), this_line()
    message = refusal(*members)
    assert all(where(system) in message for system in (a, b, c)) and where(d) not in message
    assert message.count(f"by {line}") == 3 and "Remove one of these orders" in message


def test_a_cycle_through_a_set_shows_the_membership():
    member, line = group(a).in_set("s").after(b), this_line()
    assert f"{where(a)} is in set 's', by {line}" in refusal(member, group(b).after("s"))


def test_a_system_cannot_be_ordered_against_itself():
    member, line = group(a).before(a), this_line()
    assert f"{where(a)} is ordered against itself. Remove the order at {line}" in refusal(member)


def test_a_set_cannot_contain_itself():
    member, line = group("s").in_set("s"), this_line()
    assert f"set 's' is in set 's'. Remove an in_set() at {line}" in refusal(member)
    assert "cannot contain itself" in refusal(group("s").in_set("t"), group("t").in_set("s"))


def test_a_system_cannot_be_ordered_against_its_own_set():
    member, line = group(a).in_set("inner").after("outer"), this_line()
    message = refusal(member, group("inner").in_set("outer"))
    assert (
        f"{where(a)} is ordered against set 'outer', which contains it. Remove the order at {line}" in message
    )


def test_ordered_sets_cannot_share_a_system():
    sets, line = chain("s", "t"), this_line()
    message = refusal(sets, group(a).in_set("s", "t"))
    assert f"set 's' runs before set 't', but both contain {where(a)}. Remove the order at {line}" in message


def test_a_function_that_was_added_twice_cannot_be_ordered_against():
    member, line = group(b).after(a), this_line()
    message = refusal(a, a, member)
    assert line in message and where(a) in message and ".named()" in message


def test_redundant_membership_warns_unless_told_otherwise(world):
    members = group(a).in_set("inner", "outer"), group("inner").in_set("outer")
    with pytest.warns(ScheduleWarning, match="both directly and through set 'inner'") as warned:
        run(world, *members)
        run(world, *members, on_redundancy="ignore")
    assert len(warned) == 1
    with pytest.raises(ScheduleError, match="Drop one in_set"):
        run(world, *members, on_redundancy="error")


@pytest.mark.parametrize(
    ("build", "cure"),
    [
        (lambda: group(None), "without calling it"),
        (lambda: group([a, b]), r"Write group\(a, b\)"),
        (lambda: group(a).after(group(b)), r"\.named\(\)"),
        (lambda: group(a).in_set(b), "a string or an Enum"),
        (lambda: World().add_systems(a, b), r"add_systems\(Update, system\)"),
    ],
)
def test_misuse_of_the_builder_is_refused_with_the_cure(build, cure):
    with pytest.raises(ScheduleError, match=cure):
        build()
