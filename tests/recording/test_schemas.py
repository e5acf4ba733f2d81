"""Exports with standard messages, as rosbags and Rerun decode them."""

import io
import os
import sys

import numpy as np
import pytest
from mcap.reader import make_reader
from PIL import Image

import raygrip as rg
from raygrip.cli import main
from raygrip.recording import export
from raygrip.testing import Driver
from raygrip.xr import Origin, Pose
from tests.support import python

from .test_episodes import colour, depth
from .test_files import VERSION_1

LEFT = rg.Quat.from_euler(yaw_deg=90)
LEFT_IN_ROS = 0, 0, 0.5**0.5, 0.5**0.5
HEAD_IN_ROS = 5, 0, 3
"""The head is 1.5 m up, in an origin that is twice the size, 5 m forward, and turned to the left."""


@pytest.fixture(scope="module")
def episode(tmp_path_factory):
    path, app = tmp_path_factory.mktemp("schemas") / "episode.mcap", rg.App()
    app.world.resource(Origin).entity.insert(rg.Transform((0, 0, -5), LEFT, 2))
    with Driver(app) as user, app.record(path):
        user.head.position, user.left.bare = (0, 1.5, 0), True
        user.tracker("tool 1").position = 0, 1.5, 0
        for frame in range(3):
            user.step()
            app.log("q", [frame, np.nan], names=["lift", "turn"])
            app.log("tool", rg.Transform((1, 2, -3), LEFT))
            app.log("goal", rg.Transform((1, 2, -3)), frame_id="base")
            app.log_image("wrist", colour(250))
            app.log_image("depth", depth(frame))
        app.log("tool", Pose())
        app.log("2nd grip", 0.5)
        app.log("2nd-grip", np.ones((20, 30)))
        app.mark("Ünï \ud800")
    return path


def bag(path):
    from rosbags.highlevel import AnyReader

    found = {}
    with AnyReader([path]) as reader:
        for connection, stamp, data in reader.messages():
            message = reader.deserialize(data, connection.msgtype)
            if header := getattr(message, "header", None):
                assert header.stamp.sec * 10**9 + header.stamp.nanosec == stamp
            found.setdefault(connection.topic, []).append(message)
    return found


def numbers(pose):
    return [
        *(getattr(pose.position, axis) for axis in "xyz"),
        *(getattr(pose.orientation, a) for a in "xyzw"),
    ]


def is_the_colour_image(data):
    return np.abs(np.array(Image.open(io.BytesIO(bytes(data))), int) - colour(250)).mean() < 3


def test_rosbags_decodes_poses_joints_and_images(episode, tmp_path):
    assert main(["export", str(episode), str(tmp_path / "ros.mcap"), "--schemas", "ros2"]) == 0
    found = bag(tmp_path / "ros.mcap")
    assert numbers(found["/head"][0].pose) == pytest.approx([*HEAD_IN_ROS, *LEFT_IN_ROS])
    assert [numbers(each.pose) for each in found["/logs/tool"]] == [
        pytest.approx([3, -1, 2, *LEFT_IN_ROS])
    ] * 3
    assert numbers(found["/trackers/tool_1"][0].pose)[:3] == pytest.approx(HEAD_IN_ROS)
    goal = found["/logs/goal"][0]
    assert (goal.header.frame_id, numbers(goal.pose)) == ("base", [1, 2, -3, 0, 0, 0, 1])
    links = {(t.header.frame_id, t.child_frame_id) for each in found["/tf"] for t in each.transforms}
    assert links >= {("world", "origin"), ("world", "right/grip"), ("base", "logs/goal")}
    assert found["/logs/q"][2].name == ["lift", "turn"]
    np.testing.assert_array_equal(found["/logs/q"][2].position, [2, np.nan])
    assert len(found["/left/joints"][-1].poses) == 26
    assert is_the_colour_image(found["/images/wrist/compressed"][0].data)
    image = found["/images/depth"][1]
    assert (image.encoding, image.step, image.header.frame_id) == ("16UC1", 128, "camera")
    assert np.array_equal(image.data.view("<u2").reshape(image.height, image.width), depth(1))
    assert found["/logs/n2nd_grip"][0].data == 0.5
    assert [each.size for each in found["/logs/n2nd_grip_2"][0].layout.dim] == [20, 30]
    assert found["/markers"][0].data == "Ünï ?"


def test_a_version_1_file_exports(tmp_path):
    found = bag(*export(VERSION_1, tmp_path / "old.mcap", schemas="ros2"))
    assert len(found["/head"]) == 121
    assert found["/logs/force"][1].data.tolist() == [2, np.inf]
    assert numbers(found["/right/aim"][-1].pose)[:3] == pytest.approx([0, -0.22, 1.25])


@pytest.fixture(scope="module")
def in_rerun(tmp_path_factory):
    if os.name == "nt":
        pytest.skip("turning Rerun's analytics off would change the user's own settings")
    with pytest.MonkeyPatch.context() as patch:
        for variable in ("HOME", "XDG_CONFIG_HOME"):
            patch.setenv(variable, str(tmp_path_factory.mktemp("rerun")))
        assert python("-m", "rerun_cli", "analytics", "disable").returncode == 0
        import rerun_bindings

        assert not rerun_bindings.analytics_allowed()
        yield read_with_rerun


def read_with_rerun(path):
    from rerun.chunk import McapReader

    found = {}
    for chunk in McapReader(path).stream():
        if not chunk.is_static:
            batch = chunk.to_record_batch()
            rows = batch.select([name for name in batch.schema.names if ":" in name]).to_pylist()
            times = batch["message_log_time"].to_numpy()
            found.setdefault(chunk.entity_path, []).extend(zip(times, rows, strict=True))
    return {entity: [row for _, row in sorted(rows, key=lambda x: x[0])] for entity, rows in found.items()}


@pytest.mark.parametrize("schemas", ["ros2", "foxglove"])
def test_rerun_decodes_poses_joints_and_images(episode, tmp_path, in_rerun, schemas):
    found = in_rerun(*export(episode, tmp_path / "out.mcap", schemas=schemas))
    assert found["/head"][0]["InstancePoses3D:translations"] == [pytest.approx(HEAD_IN_ROS, abs=1e-6)]
    assert found["/logs/tool"][0]["InstancePoses3D:quaternions"] == [pytest.approx(LEFT_IN_ROS)]
    assert is_the_colour_image(found["/images/wrist/compressed"][0]["EncodedImage:blob"][0])
    if schemas == "ros2":
        joints, image = found["/logs/q/position"][2], found["/images/depth"][1]["DepthImage:buffer"]
        first = joints["SeriesLines:names"][0], joints["Scalars:scalars"][0]
    else:
        joint = found["/logs/q"][2]["foxglove.JointStates:message"][0]["joints"][0]
        first, image = (joint["name"], joint["position"]), found["/images/depth"][1]["Image:buffer"]
    assert first == ("lift", 2)
    assert bytes(image[0]) == depth(1).tobytes()


def test_rerun_finds_every_frame_of_a_recording_itself(episode, in_rerun):
    assert len(in_rerun(episode)["/input"]) == 3


def test_a_wrong_name_or_a_missing_extra_is_told_with_its_cure(episode, tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "raygrip.recording.schemas.ros2", None)
    for arguments, message in [
        ([tmp_path / "out.mcap"], "if the schemas"),
        ([tmp_path / "out.csv", "--schemas", "ros2"], "in .mcap"),
        ([episode, "--schemas", "foxglove", "--overwrite"], "never replaced"),
        ([tmp_path / "out.mcap", "--schemas", "ros2"], 'pip install "rosbags>='),
    ]:
        assert main(["export", str(episode), *map(str, arguments)]) == 1
        assert message in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_cameras_with_like_names_keep_a_topic_each(tmp_path):
    with (app := rg.App()).record(tmp_path / "a.mcap"):
        for name in ("arm/left", "arm left", "arm_left"):
            app.log_image(name, np.zeros((4, 4, 3), np.uint8))
    (path,) = export(tmp_path / "a.mcap", tmp_path / "ros.mcap", schemas="ros2")
    with path.open("rb") as file:
        topics = sorted(channel.topic for _, channel, _ in make_reader(file).iter_messages())
    assert topics == [f"/images/arm_left{end}/compressed" for end in ("", "_2", "_3")]
