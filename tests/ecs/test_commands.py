import pytest

from raygrip.ecs import Add, Commands, MessageReader, World, WorldError, apply_deferred, chain, group

from .parts import A, B, C, Poke, Score, run, says, schedule_of


def spawn(commands: Commands):
    commands.spawn(A())


@pytest.fixture
def count(world, log):
    return lambda: log.append(len(world.query(A)))


def test_commands_wait_and_then_apply_in_order(world):
    parent = world.spawn()
    commands = Commands(world)
    entity = commands.spawn(A(1), B(), name="door")
    commands.entity(entity).insert(A(2), C()).remove(B).insert(A(3), overwrite=False).set_parent(parent)
    commands.insert_resource(Score(1))
    assert (entity.alive, world.get_resource(Score)) == (False, None)
    with pytest.raises(WorldError, match=r"Use commands\.entity\(\)"):
        entity.insert(B())
    commands.apply()
    assert (entity.components, parent.find("door"), world.resource(Score)) == ((A(2), C()), entity, Score(1))


def test_commands_send_messages_and_remove_resources(world, log):
    def write(commands: Commands):
        commands.send(A(1))
        commands.remove_resource(Score)

    def read(messages: MessageReader[A]):
        log.extend(messages)

    world.insert_resource(Score())
    run(world, chain(write, read))
    assert (log, world.get_resource(Score)) == ([A(1)], None)


def test_commands_for_an_entity_that_went_are_skipped(world, log):
    doomed, other = world.spawn(), world.spawn()
    world.observe(says(log, "poked"), Poke)
    commands = Commands(world)
    commands.entity(doomed).despawn()
    commands.entity(doomed).insert(A()).despawn()
    commands.entity(other).set_parent(doomed)
    commands.trigger(Poke(), doomed)
    commands.spawn(parent=doomed)
    commands.apply()
    assert (world.entities, other.parent, log) == ((other,), None, [])


def test_a_commands_consequences_finish_before_the_next_command(world, log):
    world.observe(lambda on: world.spawn(B()), Add[A])
    world.observe(says(log, "consequence"), Add[B])
    commands = Commands(world)
    commands.spawn(A())
    commands.call(says(log, "next"))
    commands.apply()
    assert log == ["consequence", "next"]


def test_an_ordered_successor_sees_commands(world, log, count, executor):
    run(world, chain(spawn, count), executor=executor)
    assert log == [1]


def test_unordered_commands_wait_for_the_end_of_the_schedule(world, log, count):
    run(world, spawn, count)
    count()
    assert log == [0, 1]


def test_a_condition_sees_the_commands_of_what_it_is_ordered_after(world, log, count):
    run(world, group(spawn).before("late"), group(count).in_set("late").run_if(lambda: len(world.query(A))))
    assert log == [1]


def test_one_sync_point_serves_systems_at_the_same_depth(count):
    schedule = schedule_of(chain(group(spawn, spawn), group(count, count)))
    assert schedule.describe().count("apply_deferred") == 1


def test_buffers_apply_in_schedule_order(world, log, executor):
    def first(commands: Commands):
        commands.call(says(log, "first"))

    def second(commands: Commands):
        commands.call(says(log, "second"))

    run(world, second, group(first).before(second, sync=False), executor=executor)
    assert log == ["first", "second"]


def test_an_edge_without_sync_postpones_it_to_the_next_ordinary_edge(world, log, count):
    run(world, chain(chain(spawn, count, sync=False), count))
    assert log == [0, 1]


def test_an_exclusive_system_gets_its_sync_point_anyway(world, log):
    def exclusive(world: World):
        log.append(len(world.query(A)))

    run(world, chain(spawn, exclusive, sync=False))
    assert log == [1]


def test_an_explicit_sync_point_is_reused(world, log, count):
    schedule = schedule_of(chain(spawn, apply_deferred, count))
    schedule.run(world)
    assert (log, "automatic" in schedule.describe()) == ([1], False)


def test_a_conditional_sync_point_is_not_relied_on(world, log, count):
    run(world, chain(spawn, group(apply_deferred).run_if(lambda: False), count))
    assert log == [1]


def test_without_automatic_sync_only_explicit_points_apply(world, log, count):
    never = group(apply_deferred).run_if(lambda: False)
    run(world, chain(spawn, never, count, apply_deferred, count), auto_sync=False)
    assert log == [0, 1]
