"""Every annotation in this file is a string until a system is made."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Annotated

import pytest

from raygrip.ecs import (
    Add,
    Commands,
    Local,
    MissingError,
    Mut,
    On,
    Query,
    Res,
    ScheduleError,
    With,
    group,
)

from .parts import A, B, Ping, Score, notes, run, schedule_of, where

if TYPE_CHECKING:
    from decimal import Decimal


def collect(log, rows: Query[A], scale=1):
    log.extend(a.value * scale for a in rows)


class Counter:
    class Mark:
        pass

    def __init__(self):
        self.counts = []

    def count(self, rows: Query[A]):
        self.counts.append(len(rows))

    def count_marks(self, rows: Query[Mark]):
        self.counts.append(len(rows))

    def __call__(self, rows: Query[B]):
        self.counts.append(len(rows))

    def hear(self, word, on: On[Ping]):
        self.counts.append(word)


def test_annotations_can_name_local_classes(world, log):
    class Fuel:
        pass

    def burn(rows: Annotated[Query[Mut[A], B | None], With[Fuel]]):
        log.extend(rows)

    class Tank:
        def greet(self, on: On[Add[Fuel]]):
            log.append("added")

    world.observe(Tank().greet)
    world.spawn(A(1), Fuel())
    world.spawn(A(2))
    run(world, burn)
    assert log == ["added", (A(1), None)]


def test_a_factory_can_annotate_with_what_its_system_captures(world, log):
    def counter(kind):
        def count(rows: Query[kind]):
            log.append((kind, len(rows)))

        return count

    world.spawn(A())
    run(world, counter(A), counter(B))
    assert log == [(A, 1), (B, 0)]


def test_methods_and_callable_objects_are_systems(world):
    counter = Counter()
    world.spawn(A())
    run(world, group(counter).after(counter.count), counter.count)
    assert counter.counts == [1, 0]


def test_a_method_can_name_a_class_nested_beside_it(world):
    counter = Counter()
    world.spawn(Counter.Mark())
    run(world, counter.count_marks)
    assert counter.counts == [1]


def test_partials_are_systems_and_observers(world, log):
    world.spawn(A(2))
    run(world, functools.partial(collect, log), functools.partial(collect, log=log, scale=10))
    counter = Counter()
    world.observe(functools.partial(counter.hear, "ping"))
    world.trigger(Ping())
    assert (log, counter.counts) == ([2, 20], ["ping"])


def test_what_a_partial_has_filled_stays_filled(world, log):
    world.spawn(A(2))
    run(world, functools.partial(collect, log, rows=[A(7)]))
    assert log == [7]


def test_a_decorated_system_keeps_its_parameters(world, log):
    @functools.wraps(collect)
    def twice(*arguments, **keywords):
        collect(*arguments, **keywords)
        collect(*arguments, **keywords)

    world.spawn(A(2))
    run(world, functools.partial(twice, log))
    assert log == [2, 2]


def test_annotations_are_resolved_once(world, log):
    def kind():
        log.append("resolved")
        return A

    def read(rows: Query[kind()]): ...

    schedule = schedule_of(read)
    schedule.run(world)
    schedule.add(lambda: None)
    schedule.run(world)
    assert log == ["resolved"]


def test_other_parameters_keep_their_defaults(world, log):
    def system(step: int = 2, exact: Decimal | None = None, score: Res[Score | None] = None):
        log.append((step, exact, score))

    run(world, system)
    world.insert_resource(Score(1))
    run(world, system)
    assert log == [(2, None, None), (2, None, Score(1))]


def test_a_missing_resource_names_the_system_and_the_cure(world, executor):
    def needy(score: Res[Score]): ...

    with pytest.raises(MissingError, match=r"needs a Score.*insert_resource.*Res\[Score \| None\]") as caught:
        run(world, needy, executor=executor)
    assert where(needy) in str(caught.value)


def test_a_local_that_cannot_be_made_names_the_system(world):
    def keeps(state: Local[range]): ...

    with pytest.raises(TypeError) as caught:
        run(world, keeps)
    assert where(keeps) in notes(caught)


def unannotated(rows): ...
def plain(score: Score): ...
def unknown(rows: Query[Decimal]): ...
def unknown_with_default(value: Res[Decimal | None] = None): ...
def misspelt(rows: Query[functools.Nothing]): ...
def empty(rows: Query): ...
def empty_resource(score: Res): ...
def immutable(count: Local[int]): ...
def by_position(commands: Commands, /): ...
async def awaits(): ...
def yields():
    yield


async def awaits_and_yields():
    yield


@pytest.mark.parametrize(
    ("system", "cure"),
    [
        (unannotated, "'rows' has no annotation. For the frame's seconds"),
        (plain, "Write Res[Score]"),
        (unknown, "not under TYPE_CHECKING"),
        (unknown_with_default, "not under TYPE_CHECKING"),
        (misspelt, "Correct the annotation"),
        (empty, "needs a type in brackets"),
        (empty_resource, "need a class in brackets"),
        (immutable, "objects can change"),
        (by_position, "Remove the '/'"),
        (awaits, "plain def"),
        (yields, "plain def"),
        (awaits_and_yields, "plain def"),
    ],
)
def test_a_bad_signature_names_the_system_its_line_and_the_cure(system, cure):
    with pytest.raises(ScheduleError) as caught:
        schedule_of(system)
    assert where(system) in str(caught.value) and cure in str(caught.value)
