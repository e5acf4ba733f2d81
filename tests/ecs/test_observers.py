from typing import Annotated, TypeVar, TypeVarTuple

import pytest

from raygrip.ecs import (
    Add,
    Changed,
    Commands,
    EventPattern,
    Local,
    On,
    Query,
    ResMut,
    ScheduleError,
    With,
    Without,
    WorldError,
    chain,
)

from .parts import A, B, C, Hit, Ping, Poke, Score, run, says, where

T = TypeVar("T")
Ts = TypeVarTuple("Ts")


@pytest.fixture
def leaf(world):
    return world.spawn(name="leaf", parent=world.spawn(name="branch", parent=world.spawn(name="root")))


def test_every_event_is_a_pattern_that_matches_its_subclasses_too(world, log):
    class LoudPing(Ping):
        pass

    def hear(on: On[Ping]):
        log.append(on.event.value)

    world.observe(hear)
    world.observe(says(log, "loud"), LoudPing)
    world.trigger(Ping(1))
    world.trigger(LoudPing(2))
    assert log == [1, 2, "loud"]


def test_global_observers_run_before_the_entitys_each_in_order_of_registration(world, log):
    entity = world.spawn()
    for owner, word in [(entity, "c"), (world, "a"), (entity, "d"), (world, "b"), (world.spawn(), "x")]:
        owner.observe(says(log, word), Poke)
    world.trigger(Poke(), entity)
    assert log == ["a", "b", "c", "d"]


def test_bubbling_reruns_global_observers_with_one_shared_event(world, leaf, log):
    def count(on: On[Hit]):
        on.event.value += 1
        log.append((on.entity.name, on.original.name, on.event.value))

    world.observe(count)
    world.trigger(Hit(), leaf)
    assert log == [("leaf", "leaf", 1), ("branch", "leaf", 2), ("root", "leaf", 3)]


def test_bubbling_is_opt_in(world, leaf, log):
    world.observe(lambda on: log.append(on.entity), Poke)
    world.trigger(Poke(), leaf)
    assert log == [leaf]


def test_stopping_lets_the_current_hop_finish(world, leaf, log):
    leaf.parent.observe(lambda on: on.stop(), Hit)
    leaf.parent.observe(says(log, "branch"), Hit)
    world.find("root").observe(says(log, "root"), Hit)
    world.trigger(Hit(), leaf)
    assert log == ["branch"]


def test_an_event_bubbles_on_when_an_observer_despawns_its_target(world, leaf, log):
    leaf.observe(lambda on: on.entity.despawn(), Hit)
    world.find("root").observe(lambda on: log.append(on.original.alive), Hit)
    world.trigger(Hit(), leaf)
    assert log == [False]


def test_a_queued_trigger_waits_for_the_sync_point(world, log):
    def queue(commands: Commands):
        commands.trigger(Ping())
        log.append("queued")

    world.observe(says(log, "heard"), Ping)
    run(world, chain(queue, says(log, "next")))
    assert log == ["queued", "heard", "next"]


def test_commands_apply_after_every_hop_and_before_trigger_returns(world, leaf, log):
    def mark(on: On[Hit], commands: Commands):
        log.append(len(world.query(A)))
        commands.entity(on.entity).insert(A())

    world.observe(mark)
    world.trigger(Hit(), leaf)
    assert (log, len(world.query(A))) == ([0, 0, 0], 3)


def test_entity_methods_act_at_once_in_an_ordinary_observer(world, log):
    world.observe(lambda on: log.append(world.spawn(A(1))[A]), Ping)
    world.trigger(Ping())
    assert log == [A(1)]


def test_commands_that_an_observer_applies_itself_run_once(world, log):
    def hasty(on: On[Ping], commands: Commands):
        commands.call(says(log, "early"))
        commands.apply()
        commands.call(says(log, "late"))

    world.observe(hasty)
    world.trigger(Ping())
    assert log == ["early", "late"]


def test_an_observer_takes_the_parameters_of_a_system(world):
    def total(on: On[Ping], rows: Query[A], score: ResMut[Score], seen: Local[list]):
        seen.extend(a.value for a in rows)
        score.value = sum(seen)

    world.spawn(A(2))
    world.insert_resource(Score())
    world.observe(total)
    world.trigger(Ping())
    world.trigger(Ping())
    assert world.resource(Score) == Score(4)


def test_a_removed_observer_stops_at_once(world, log):
    world.observe(lambda on: later.remove(), Ping)
    later = world.observe(says(log, "later"), Ping)
    world.observe(lambda on: (log.append("once"), on.observer.remove()), Ping)
    world.trigger(Ping())
    world.trigger(Ping())
    assert (log, later.active) == (["once"], False)


def test_an_observer_ends_with_the_last_entity_that_it_watches(world, log):
    first, second = world.spawn(), world.spawn()
    observer = world.observe(lambda on: log.append(on.entity), Poke, entities=[first, second])
    first.despawn()
    world.trigger(Poke(), second)
    assert (log, observer.active) == ([second], True)
    second.despawn()
    observer.remove()
    assert not observer.active


def test_all_conditions_are_tested_on_every_trigger(world, log):
    world.observe(says(log, "never"), Ping, run_if=[says(log, "no", False), says(log, "yes", True)])
    world.observe(says(log, "ran"), Ping, run_if=lambda: True)
    world.trigger(Ping())
    world.trigger(Ping())
    assert log == ["no", "yes", "ran"] * 2


def test_a_filter_is_tested_on_the_current_target(world, leaf, log):
    def knock(on: Annotated[On[Hit], With[A], Without[B]]):
        log.append(on.entity.name)

    leaf.parent.insert(A())
    world.find("root").insert(A(), B())
    world.observe(knock)
    world.observe(lambda on: log.append(on.entity.name), Hit, filters=[With[B]])
    world.trigger(Hit(), leaf)
    assert log == ["branch", "root"]


def test_an_entity_knows_who_observes_it_in_particular(world):
    own, filtered, other = world.spawn(), world.spawn(A()), world.spawn()
    own.observe(lambda on: None, Hit)
    world.observe(lambda on: None, Hit, filters=[With[A]])
    world.observe(lambda on: None, Hit)
    assert [entity.is_observed(Poke, Hit) for entity in (own, filtered, other)] == [True, True, False]


def test_users_can_define_patterns(world, log):
    class Poked(Poke, EventPattern[*Ts]):
        pass

    class PokedOne(Poke, EventPattern[T]):
        pass

    class Armed(Add[B, C]):
        pass

    world.observe(says(log, "A or B"), Poked[A, B])
    world.observe(says(log, "only A"), PokedOne[A])
    world.observe(says(log, "armed"), Armed)
    entity = world.spawn(C())
    for components in ([A, B], [B], [C], []):
        world.trigger(Poke(), entity, components=components)
    assert log == ["armed", "A or B", "only A", "A or B"]


def bare(on): ...
def deaf(): ...
def by_keyword(*, on: On[Ping]): ...
def not_an_event(on: On[A]): ...
def union(on: On[Add[A | B]]): ...
def on_change(on: Annotated[On[Hit], Changed[A]]): ...
def no_target(on: Annotated[On[Ping], With[A]]): ...


@pytest.mark.parametrize(
    ("observer", "cure"),
    [
        (bare, "Annotate its first parameter"),
        (deaf, "Give it one"),
        (by_keyword, "Give it one"),
        (not_an_event, "Derive it from Event"),
        (union, "Write Add[A, B]"),
        (on_change, "Observe Add or Insert"),
        (no_target, "Derive it from EntityEvent"),
    ],
)
def test_an_observer_that_could_never_run_is_named_with_the_cure(world, observer, cure):
    with pytest.raises(ScheduleError) as caught:
        world.observe(observer)
    assert where(observer) in str(caught.value) and cure in str(caught.value)


def test_bad_triggers_are_refused(world):
    entity = world.spawn()
    with pytest.raises(TypeError, match=r"Write Ping\(\)"):
        world.trigger(Ping)
    with pytest.raises(TypeError, match="A is not an event"):
        world.trigger(A())
    with pytest.raises(TypeError, match="target of Poke must be an Entity"):
        world.trigger(Poke())
    with pytest.raises(TypeError, match="Ping cannot have a target"):
        world.trigger(Ping(), entity)
    with pytest.raises(TypeError, match="Expected a class"):
        world.trigger(Poke(), entity, components=[A()])
    with pytest.raises(ScheduleError, match="never reaches an entity"):
        entity.observe(bare, Ping)
    entity.despawn()
    with pytest.raises(WorldError, match="is gone"):
        world.trigger(Poke(), entity)
