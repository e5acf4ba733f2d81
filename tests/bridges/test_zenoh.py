"""The bridge over real sockets on this machine. Its timeouts are long here, so that speed does not matter."""

import contextlib
import io
import math
import socket
import time

import numpy as np
import pytest
from PIL import Image

import raygrip as rg
from raygrip.interaction import ClutchCommand
from raygrip.testing import Driver
from tests.support import python

zenoh = pytest.importorskip("zenoh")
pytest.importorskip("rosbags")

from raygrip.bridges.zenoh import Receiver, RobotLink, images, messages  # noqa: E402
from raygrip.bridges.zenoh.messages import StampedPose, Switch  # noqa: E402
from raygrip.bridges.zenoh.peer import Peer  # noqa: E402
from raygrip.bridges.zenoh.receiver import CommandGate  # noqa: E402

LEVEL = (0.0, 0.0, 0.0, 1.0)
HOME = (0.4, 0.1, 0.3)


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"tcp/127.0.0.1:{server.getsockname()[1]}"


def until(condition, step=lambda: None):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        step()
        time.sleep(0.003)


class Station:
    def __init__(self, address, **options):
        self.app, self.address = rg.App(), address
        self.link = link = RobotLink(self.app, connect=address, namespace="/cell/arm", timeout=1, **options)
        self.clutch = rg.Clutch(enabled=lambda: link.alive, start_from=link.where)
        self.app.spawn(self.clutch)
        self.app.add_systems(rg.Update, lambda: link.send(self.clutch.command))


@contextlib.contextmanager
def linked(**options):
    station = Station(address := free_address(), **options)
    with Driver(station.app) as user, Receiver(listen=address, namespace="cell/arm", timeout=20) as robot:

        def step():
            robot.send_state(["a", "b"], [1, 2], (HOME, LEVEL), efforts=[math.nan] * 2, gripper=0.5)
            user.step()

        until(lambda: station.link.where() and len(station.link.where()) == 3 and station.link.alive, step)
        yield station, user, robot, step


@pytest.mark.parametrize(("z_up", "goal"), [(False, (0.43, 0.09, 0.32)), (True, (0.41, 0.12, 0.27))])
def test_commands_start_at_the_robot_and_come_in_its_axes(z_up, goal):
    with linked(z_up=z_up) as (station, user, robot, step):
        assert (station.link.joints.names, list(station.link.joints.positions)) == (("a", "b"), [1, 2])
        user.right.squeeze = 1
        until(lambda: robot.command.live, step)
        assert (*robot.command.position, robot.command.gripper) == pytest.approx((*HOME, 0.5))
        user.right.position += (0.01, 0.02, -0.03)
        user.right.trigger = 1
        until(lambda: robot.command.gripper == 1, step)
        assert robot.command.position == pytest.approx(goal)
        user.right.rotation = rg.Quat.from_euler(yaw_deg=20, pitch_deg=10) * user.right.rotation
        until(lambda: robot.command.rotation[3] < 0.99, step)
        pose = rg.xr.Pose(rotation=station.clutch.command.rotation)
        assert robot.command.rotation == pytest.approx((pose if z_up else pose.to_z_up()).rotation)
        user.close()
        until(lambda: robot.command.expires_ns == 0)


def test_a_replay_has_the_robots_states_and_sends_nothing(tmp_path, monkeypatch):
    def watch(station):
        seen = []
        station.app.add_systems(
            rg.Update, lambda: seen.append((station.link.alive, station.clutch.command.position))
        )
        return seen

    with linked() as (station, user, robot, step), station.app.record(tmp_path / "run.mcap"):
        seen = watch(station)
        for _ in range(20):
            stamp = station.link.joints.stamp_ns
            until(lambda stamp=stamp: station.link.joints.stamp_ns > stamp, step)
        user.right.squeeze = 1
        until(lambda: robot.command.live, step)
        user.right.position += (0, 0.05, 0)
        user.wait(1.5)
    monkeypatch.setattr(zenoh, "open", lambda _: pytest.fail("A replay opened a session."))
    again = watch(replayed := Station(free_address()))
    with Driver(replayed.app, replay=tmp_path / "run.mcap") as user:
        user.play()
    assert again[-150:] == seen[-150:]
    assert {alive for alive, _ in again[-150:]} == {True, False}
    assert again[-1][1] == pytest.approx((-0.1, 0.35, -0.4))


def test_pictures_arrive_and_a_function_that_raises_is_called_again(caplog):
    colour, depth, got = np.full((480, 640, 3), (200, 90, 20), np.uint8), np.arange(12, dtype="u2"), {}
    cameras = {
        "wrist/compressed": lambda rgb: got.update(rgb=rgb),
        "/depth": lambda mm: got.update(mm=mm) + 1,
    }
    with linked(cameras=cameras) as (_, _, robot, _):
        until(lambda: "rgb" in got, lambda: robot.send_image("wrist/compressed", colour))
        for _ in range(2):
            got.pop("mm", None)
            until(lambda: "mm" in got, lambda: robot.send_image("depth", depth.reshape(3, 4)))
    assert np.abs(got["rgb"].astype(int) - colour).max() <= 2 and got["mm"].ravel().tolist() == list(
        range(12)
    )
    assert caplog.text.count("depth raised") == 1


def test_with_a_plain_peer_it_uses_ros_names_survives_rubbish_and_sends_no_goal_after_a_lapse(caplog):
    other, got = Peer((), address := free_address(), "", None), {}
    other.open()
    link = RobotLink(app := rg.App(), connect=address)
    state = messages.write_joints(messages.checked_joints(["a"], ([1], (), ()), 7))

    def hear():
        until(lambda: link.alive, lambda: (other.put("joint_states", state), user.step()))

    with contextlib.closing(other), Driver(app) as user:
        other.subscribe("head", bytes, lambda data: got.update(head=data))
        other.subscribe("target_pose", messages.read_pose, lambda pose: got.setdefault("goal", pose))
        until(lambda: link.rejected > 1, lambda: other.put("joint_states", b"\0\1\0\0rubbish"))
        assert not link.alive and caplog.text.count("was ignored") == 1
        hear()
        until(lambda: "head" in got, lambda: link.send_pose("/head", (1, 2, 3), LEVEL))
        until(lambda: not link.alive, user.step)

        def send(height, engaged=True):
            link.send(ClutchCommand(rg.Vec3(0, height, 0), rg.Quat(), 0, time.perf_counter_ns(), engaged))

        send(1)
        hear()
        send(2)
        send(3, engaged=False)
        until(lambda: "goal" in got, lambda: send(4))
    assert got["goal"].position == (0, 0, 4)
    # Little-endian CDR: the stamp, the frame's name, padding to eight, and seven doubles.
    header = b"\0\1\0\0" + np.array([0, 7, 10], "<u4").tobytes() + b"base_link\0" + b"\0\0"
    assert got["head"] == header + np.array([-3, -1, 2, -0.0, -0.0, 0, 1], "<f8").tobytes()


@pytest.fixture
def gate(monkeypatch):
    """One whose clock moves only when it is told to, with an operator who has just been heard."""
    gate, clock = CommandGate(0.2, 0.05, 15, epoch_ns=10**18), [10**9]
    monkeypatch.setattr(time, "perf_counter_ns", lambda: clock[0])

    def hear(after, on, position=HOME, rotation=LEVEL, age=0.0, operator="ann"):
        clock[0] += round(after * 1e9)
        stamp = gate.now_ns() - round(age * 1e9)
        gate.take_switch(Switch(on, 0.0, stamp, operator))
        gate.take_pose(StampedPose(position, rotation, stamp))
        return gate.command.live

    gate.actual, gate.hear = StampedPose(HOME, LEVEL, 0), hear
    hear(0, False)
    return gate


def test_a_command_lasts_from_the_state_that_it_answers_and_a_lapse_needs_a_fresh_press(gate):
    assert gate.hear(0.01, True, age=0.05)
    assert gate.hear(0.149, True, age=5)
    assert not gate.hear(0.001, True, age=5)
    assert not (gate.hear(0.01, True) or gate.ready)
    assert not (gate.hear(0.01, False, age=5) or gate.hear(0.01, True))
    assert [gate.hear(0.01, on) for on in (False, True, True, False)] == [False, True, True, False]


def test_a_second_operator_is_ignored_until_the_first_has_lapsed(gate):
    assert gate.hear(0.01, True)
    assert gate.hear(0.01, False, operator="bob") and gate.hear(0.01, True, (9, 9, 9), operator="bob")
    assert gate.command.position == HOME
    assert not gate.hear(0.2, False, operator="bob")
    assert not gate.hear(0.01, True)  # the first is back, and never let go
    assert gate.hear(0.01, True, operator="bob")


def test_a_second_operators_clutch_does_not_engage():
    with linked() as (first, user, robot, step), Driver((second := Station(first.address)).app) as rival:
        user.right.squeeze = 1
        until(
            lambda: robot.command.live and len(second.link.where() or ()) == 3, lambda: (step(), rival.step())
        )
        rival.right.squeeze = 1
        for _ in range(10):
            rival.right.position += (0.02, 0, 0)
            rival.step()
            step()
            assert robot.command.live and robot.command.position == pytest.approx(HOME)
        assert first.clutch.engaged and not (second.link.alive or second.clutch.engaged)


def test_a_command_from_the_future_is_not_obeyed(gate):
    assert not gate.hear(0.01, True, age=-3600)


@pytest.mark.parametrize(
    "far", [{"position": (0.4, 0.16, 0.3)}, {"rotation": rg.Quat.from_euler(yaw_deg=16)}]
)
def test_a_start_away_from_the_robot_is_refused(gate, far, caplog):
    assert not (gate.hear(0.01, True, **far) or gate.hear(0.01, True) or gate.ready)
    assert "start_from" in caplog.text
    assert not gate.hear(0.01, False) and gate.hear(0.01, True) and gate.hear(0.01, True, **far)


def raw_image(height, width, encoding, step, data, big_endian=0):
    fields = height, width, encoding, big_endian, step, np.array(data, np.uint8)
    return messages.pack("sensor_msgs/Image", 0, "", *fields)


def test_other_cameras_layouts_are_read():
    padded = raw_image(2, 1, "bgr8", 4, [1, 2, 3, 0, 4, 5, 6, 0])
    assert images.read_image("a", padded).tolist() == [[[3, 2, 1]], [[6, 5, 4]]]
    assert images.read_image("a", raw_image(1, 1, "16UC1", 2, [1, 2], big_endian=1)).tolist() == [[258]]
    for pixels in (np.eye(3, dtype="f4"), np.arange(24, dtype="u1").reshape(2, 3, 4), np.eye(2, dtype=">u2")):
        assert np.array_equal(images.read_image("a", images.write_image("a", pixels, 0)), pixels)


def test_what_is_unfit_is_refused():
    def joints(names, positions):
        columns = np.array(positions, float), np.zeros(0), np.zeros(0)
        return messages.read_joints(messages.pack("sensor_msgs/JointState", 0, "", names, *columns))

    def pose(position, rotation):
        return messages.read_pose(messages.write_pose(StampedPose(position, rotation, 0), ""))

    def joy(*axes):
        return messages.read_switch(
            messages.pack("sensor_msgs/Joy", 0, "", np.array(axes, "f4"), np.ones(1, "i4"))
        )

    Image.new("1", (5000, 5000)).save(file := io.BytesIO(), "PNG")
    huge = messages.pack("sensor_msgs/CompressedImage", 0, "", "png", np.frombuffer(file.getvalue(), "u1"))
    for message, attempt in [
        ("finite", lambda: joints(["a"], [math.nan])),
        ("2 joints", lambda: joints(["a", "b"], [1])),
        ("1024", lambda: joints(["a"] * 2000, [0] * 2000)),
        ("finite", lambda: pose((0, math.inf, 0), LEVEL)),
        ("unit quaternion", lambda: pose(HOME, (0, 0, 0, 0))),
        ("an axis", joy),
        ("from 0 to 1", lambda: joy(2)),
        ("5000 x 5000", lambda: images.read_image("a/compressed", huge)),
        ("pixels, not", lambda: images.read_image("a", raw_image(10**6, 10**6, "rgb8", 3, [0]))),
        ("rows", lambda: images.read_image("a", raw_image(2, 2, "rgb8", 6, [0] * 11))),
        ("yuv422", lambda: images.read_image("a", raw_image(1, 1, "yuv422", 2, [0, 0]))),
        ("float64", lambda: images.write_image("a", np.eye(2), 0)),
        ("JPEG", lambda: images.write_image("a/compressed", np.eye(2, dtype="u2"), 0)),
        ("Say where", Receiver),
        ("tcp/", lambda: Receiver(listen="127.0.0.1:7447")),
        ("no ROS name", lambda: Receiver(listen=free_address(), namespace="**")),
    ]:
        with pytest.raises(ValueError, match=message):
            attempt()


def test_a_port_in_use_is_explained():
    with Receiver(listen=(address := free_address())), pytest.raises(OSError, match="port free"):
        Receiver(listen=address)


def test_the_robot_loads_no_graphics_and_ends_without_closing():
    done = python(
        "-c",
        f"import sys; from raygrip.bridges.zenoh import Receiver;"
        f"receiver = Receiver(listen={free_address()!r});"
        "print({'numba', 'OpenGL', 'glfw', 'xr', 'raygrip.scene', 'raygrip.ecs'} & set(sys.modules))",
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "set()\n", "")
