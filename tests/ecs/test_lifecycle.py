from dataclasses import dataclass

import pytest

from raygrip.ecs import (
    Add,
    AddEvent,
    Commands,
    Component,
    Despawn,
    Discard,
    Insert,
    On,
    Remove,
    WorldError,
)

from .parts import A, B, C, Poke, says

PATTERNS = (Add, Insert, Discard, Remove, Despawn)


def record(world, log, detail):
    for pattern in PATTERNS:
        world.observe(lambda on, name=pattern.__name__: log.append((name, detail(on))), pattern)


def test_a_spawn_adds_then_inserts_with_the_whole_bundle_readable(world, log):
    record(world, log, lambda on: on.entity.components)
    world.spawn(A(1), B(2))
    assert log == [("Add", (A(1), B(2))), ("Insert", (A(1), B(2)))]


def test_an_overwrite_discards_the_old_value_then_inserts_the_new(world, log):
    entity = world.spawn(A(1))
    record(world, log, lambda on: on.entity[A])
    entity.insert(A(2))
    assert log == [("Discard", A(1)), ("Insert", A(2))]


def test_a_removal_shows_the_value_still_attached(world, log):
    entity = world.spawn(A(1))
    record(world, log, lambda on: on.entity[A])
    entity.remove(A)
    assert log == [("Discard", A(1)), ("Remove", A(1))]


def test_a_despawn_shows_the_whole_entity(world, log):
    parent = world.spawn()
    entity = world.spawn(A(), B(), name="door", parent=parent)
    record(world, log, lambda on: (on.entity.components, on.entity.parent, world.find("door")))
    entity.despawn()
    assert log == [(name, ((A(), B()), parent, entity)) for name in ("Despawn", "Discard", "Remove")]


def test_what_changes_no_structure_fires_nothing(world, log):
    entity = world.spawn(A())
    record(world, log, lambda on: None)
    entity.remove(B)
    entity.insert(A(1), overwrite=False)
    entity[A].value = 2
    entity.mark_changed(A)
    assert log == []


def test_each_phase_spans_the_bundle(world, log):
    entity = world.spawn(A(1))
    record(world, log, lambda on: (on.event.components, on.entity.components))
    entity.insert(A(2), B(2))
    assert log == [
        ("Discard", ((A,), (A(1),))),
        ("Add", ((B,), (A(2), B(2)))),
        ("Insert", ((A, B), (A(2), B(2)))),
    ]


def test_hooks_precede_observers_on_the_way_in_and_follow_them_on_the_way_out(world, log):
    hooks = {f"on_{p.__name__.lower()}": says(log, f"on_{p.__name__.lower()}") for p in PATTERNS}
    hooked = type("Hooked", (Component,), hooks)
    for pattern in PATTERNS:
        world.observe(says(log, pattern.__name__), pattern[hooked])
    world.spawn(hooked()).despawn()
    assert (
        " ".join(log) == "on_add Add on_insert Insert Despawn on_despawn Discard on_discard Remove on_remove"
    )


def test_a_pattern_is_any_of_and_fires_once_for_each_operation(world, log):
    world.observe(lambda on: log.append(on.event.components), Add[A, B])
    world.spawn(A(), B())
    world.spawn(A()).insert(B())
    world.spawn(C())
    assert log == [(A, B), (A,), (B,)]


def test_componentless_observers_come_first_then_each_component_global_before_own(world, log):
    entity = world.spawn()
    entity.observe(says(log, "own B"), Add[B])
    world.observe(says(log, "global B"), Add[B])
    entity.observe(says(log, "own A"), Add[A])
    world.observe(says(log, "global A"), Add[A])
    entity.observe(says(log, "own"), Add)
    world.observe(says(log, "global"), AddEvent)
    entity.insert(A(), B())
    assert log == ["global", "own", "global A", "own A", "global B", "own B"]


def test_lifecycle_events_never_bubble(world, log):
    parent = world.spawn()
    for pattern in PATTERNS:
        parent.observe(says(log, "heard"), pattern)
    world.spawn(A(), parent=parent).despawn()
    assert log == []


def test_components_can_be_given_at_run_time(world, log):
    made_late = type("MadeLate", (), {})
    world.observe(says(log, "late"), Add[()], components=[made_late])
    world.observe(says(log, "either"), Add[A], components=[made_late])
    world.spawn(made_late())
    world.spawn(A())
    world.spawn(B())
    assert log == ["late", "either", "either"]


def test_values_change_at_once_but_structure_waits_for_the_last_phase(world, log):
    def react(on: On[Add[A]], commands: Commands):
        on.entity[A].value = 1
        on.entity.insert(B())
        commands.entity(on.entity).insert(C())

    world.observe(react)
    world.observe(lambda on: log.append(repr(on.entity.components)), Insert[A])
    entity = world.spawn(A(0))
    assert log == ["(A(value=1),)"]
    assert entity.components == (A(1), B(), C())


def test_a_hook_also_waits_to_change_structure(world, log):
    @dataclass
    class Fleeting(Component):
        def on_add(self, entity):
            entity.despawn()

    world.observe(lambda on: log.append(on.entity.alive), Insert[Fleeting])
    assert not world.spawn(Fleeting()).alive
    assert log == [True]


def test_queued_changes_run_in_order_each_with_its_consequences(world, log):
    def first(on: On[Add[A]], commands: Commands):
        commands.spawn(B())
        world.spawn(C(2))

    world.observe(first)
    world.observe(lambda on: world.spawn(C(1)), Add[B])
    world.observe(lambda on: log.append(on.entity[C].value), Add[C])
    world.spawn(A())
    assert log == [1, 2]


def test_an_entity_spawned_in_a_lifecycle_observer_can_be_set_up_at_once(world, log):
    def build(on: On[Add[A]]):
        child = world.spawn(name="child", parent=on.entity)
        child.insert(B())
        child.observe(lambda on: log.append(on.entity.components), Poke)
        world.trigger(Poke(), child)
        log.append(child.alive)

    world.observe(build)
    assert world.spawn(A()).find("child").alive
    assert log == [False, (B(),)]


def test_a_spawn_whose_parent_went_ends_with_its_observers(world, log):
    def too_late(on: On[Despawn[A]]):
        child = world.spawn(parent=on.entity)
        log.extend([child, child.observe(lambda on: None, Poke)])

    world.observe(too_late)
    world.spawn(A()).despawn()
    child, observer = log
    assert (child.alive, observer.active, world.entities) == (False, False, ())


def test_a_frame_cannot_begin_in_the_middle_of_an_operation(world):
    world.observe(lambda on: world.step(), Add[A])
    with pytest.raises(WorldError, match="Step from outside"):
        world.spawn(A())
