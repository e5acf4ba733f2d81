import pytest

from raygrip.ecs import Add, Commands, Component, Despawn, Insert, On, Update, WorldError, chain

from .parts import A, B, C, Hit, Ping, notes, says, where


def broken(*_):
    raise ValueError("broken")


def test_a_failing_system_is_named_and_only_its_own_commands_are_dropped(world, log, executor):
    def sound(commands: Commands):
        commands.spawn(A())

    def flaky(commands: Commands):
        commands.spawn(B())
        if len(world.query(A)) < 2 and not log:
            log.append("failed")
            raise ValueError("once")

    world.schedule(Update).executor = executor
    world.add_systems(Update, chain(sound, flaky, says(log, "after"), sync=False))
    with pytest.raises(ValueError, match="once") as caught:
        world.step()
    assert notes(caught) == f"Raised in system {where(flaky)}."
    assert (len(world.query(A)), len(world.query(B))) == (1, 0)
    world.step()
    assert (len(world.query(A)), len(world.query(B)), log) == (2, 1, ["failed", "after"])


def test_an_interrupted_system_leaves_no_commands_behind(world, log):
    def interrupted(commands: Commands):
        if not log:
            log.append(commands.spawn(A()))
            raise KeyboardInterrupt

    world.add_systems(Update, interrupted)
    with pytest.raises(KeyboardInterrupt):
        world.step()
    world.step()
    assert world.entities == ()


def test_a_failing_command_does_not_stop_the_others(world):
    commands = Commands(world)
    commands.call(broken)
    entity = commands.spawn()
    commands.call(lambda _: 1 / 0)
    with pytest.raises(ValueError, match="broken") as caught:
        commands.apply()
    assert entity.alive and "ZeroDivisionError" in notes(caught)


def test_a_failing_lifecycle_observer_is_named_and_the_operation_completes(world, log):
    world.observe(broken, Add[A])
    world.observe(lambda on: on.entity.insert(B()), Insert[A])
    with pytest.raises(ValueError, match="broken") as caught:
        world.spawn(A())
    assert notes(caught) == f"Raised in observer {where(broken)}."
    assert list(world.query(A, B)) == [(A(), B())]


def test_a_failing_hook_is_named_and_the_whole_subtree_still_goes(world):
    class Brittle(Component):
        on_remove = broken

    root = world.spawn(Brittle(), A())
    world.spawn(Brittle(), A(), parent=root)
    with pytest.raises(ValueError, match="broken") as caught:
        root.despawn()
    assert f"hook {where(broken)}" in notes(caught)
    assert (world.entities, len(world.query(A))) == ((), 0)


def test_a_failing_observer_ends_its_event_but_keeps_the_commands_given(world, log):
    def queue(on: On[Hit], commands: Commands):
        commands.entity(on.entity).insert(A())

    entity = world.spawn(parent=world.spawn())
    entity.observe(queue)
    entity.observe(broken, Hit)
    entity.parent.observe(says(log, "parent"), Hit)
    with pytest.raises(ValueError, match="broken") as caught:
        world.trigger(Hit(), entity)
    assert where(broken) in notes(caught) and A in entity and log == []


def test_a_queued_change_that_fails_names_the_observer_that_asked(world):
    def tangle(on: On[Add[A]]):
        on.entity.parent = on.entity

    world.observe(tangle)
    with pytest.raises(WorldError, match="own ancestor") as caught:
        world.spawn(A())
    assert where(tangle) in notes(caught)


def test_an_interrupt_is_not_hidden_behind_an_earlier_error(world):
    def interrupted(on):
        raise KeyboardInterrupt

    world.observe(broken, Despawn)
    world.observe(interrupted, Despawn)
    with pytest.raises(KeyboardInterrupt):
        world.spawn(A()).despawn()
    assert world.entities == ()


def directly(on: On[Ping]):
    on.world.trigger(Ping())


def by_command(on: On[Ping], commands: Commands):
    commands.trigger(Ping())


def by_branching(on: On[Ping], commands: Commands):
    commands.trigger(Ping())
    commands.trigger(Ping())


def by_spawning(on: On[Add[A]], commands: Commands):
    commands.spawn(A())
    on.world.spawn(A())


@pytest.mark.parametrize("runaway", [directly, by_command, by_branching, by_spawning])
def test_runaway_recursion_stops_at_the_stated_depth_and_names_the_culprit(world, runaway):
    observer = world.observe(runaway)
    for pattern in (Ping, Insert):
        world.observe(says([], "bystander"), pattern)
    with pytest.raises(RecursionError, match="64 levels deep") as caught:
        world.trigger(Ping())
        world.spawn(A())
    assert where(runaway) in str(caught.value)
    observer.remove()
    world.observe(lambda on: on.entity.insert(C()), Add[B])
    assert C in world.spawn(B())


@pytest.mark.parametrize("queued", [False, True])
def test_recursion_within_the_limit_runs_to_its_end(world, log, queued):
    def count_down(on: On[Ping], commands: Commands):
        log.append(on.event.value)
        if on.event.value > 1:
            (commands if queued else world).trigger(Ping(on.event.value - 1))

    world.observe(count_down)
    world.trigger(Ping(64))
    assert log == list(range(64, 0, -1))
