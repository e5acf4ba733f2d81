import pytest

from raygrip.ecs import FixedUpdate, Last, MessageReader, MessageWriter, Time, Update, group

from .parts import A, B, run

STEP = 1 / 64


@pytest.fixture
def read(log):
    def read(messages: MessageReader[A]):
        log.append([message.value for message in messages])

    return read


def test_each_reader_gets_each_message_once_in_the_order_written(world, log, read):
    def write(writer: MessageWriter[A]):
        writer.send(A(world.resource(Time).frame))

    world.add_systems(Update, read, write, read)
    world.send(A(0))
    world.send(B(9))
    world.step()
    world.step()
    assert log == [[0], [0, 1], [1], [2]]


def test_a_reader_that_stops_early_resumes_where_it_stopped(world, log):
    def read_one(messages: MessageReader[A]):
        log.append((len(messages), next(iter(messages)).value))

    world.add_systems(Update, read_one)
    world.send(A(1))
    world.send(A(2))
    world.step()
    world.step()
    assert log == [(2, 1), (1, 2)]


@pytest.mark.parametrize("paused", [False, True])
def test_messages_expire_after_two_frames_paused_or_not(world, log, read, paused):
    time = world.resource(Time)
    time.paused = paused
    world.add_systems(Update, lambda: world.send(A(time.frame)))
    world.add_systems(Last, group(read).run_if(lambda: time.frame == 5))
    for _ in range(5):
        world.step(STEP)
    assert log == [[4, 5]]


def test_messages_wait_for_one_fixed_step_if_a_fixed_system_reads_them(world, log, read):
    world.add_systems(FixedUpdate, read)
    world.send(A(1))
    for _ in range(5):
        world.step(0)
    run(world, read)
    world.step(2 * STEP)
    assert log == [[], [1], []]


def test_messages_wait_for_no_more_than_one_fixed_step(world, log, read):
    world.add_systems(FixedUpdate, group(read).run_if(lambda: world.resource(Time).frame == 3))
    world.send(A(1))
    for _ in range(3):
        world.step(STEP)
    assert log == [[]]


def test_only_the_newest_messages_wait_through_a_long_pause(world, log, read, monkeypatch):
    monkeypatch.setattr("raygrip.ecs.messages.MAX_WAITING", 2)
    world.add_systems(FixedUpdate, read)
    for index in range(5):
        world.send(A(index))
    for seconds in (0, 0, 0, STEP):
        world.step(seconds)
    assert log == [[3, 4]]


def test_wrong_messages_are_refused(world):
    def write(writer: MessageWriter[A]):
        writer.send(B())

    with pytest.raises(TypeError, match=r"MessageWriter\[A\] cannot send B"):
        run(world, write)
    with pytest.raises(TypeError, match=r"Write A\(\)"):
        world.send(A)
