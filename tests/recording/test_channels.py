import json
import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import jsonschema
import numpy as np
import pytest
from mcap.reader import NonSeekingReader
from numpy.typing import NDArray

import raygrip as rg
from raygrip.recording import Channels, Recording, RecordingError, export
from raygrip.xr import Pose


@dataclass(frozen=True)
class State:
    angles: NDArray[np.float64]
    tool: Pose | None = None
    faults: list[str] = field(default_factory=list)
    gains: dict[str, float] = field(default_factory=dict)
    mode: tuple[str, int] = ("idle", 0)


@dataclass
class Single:
    force: float


def with_channel(kind):
    app = rg.App()
    return app, app.world.resource(Channels).add("arm", kind)


@pytest.fixture
def recorded(drive, tmp_path):
    """Records one value in each frame, and returns the file and what arrived."""

    def record(kind, values):
        (app, channel), arrived = with_channel(kind), []
        app.record(tmp_path / "a.mcap")
        with drive(app) as user:
            for value in values:
                channel.put(value)
                user.step()
                arrived += channel.arrived
        return tmp_path / "a.mcap", arrived

    return record


STATES = [
    State(np.array([0.1, 2.0]), Pose(rg.Vec3(1, 2, 3), valid=True), ["hot"], {"p": 1.5}, ("run", 2)),
    State(np.array([math.nan, -math.inf])),
]


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        (float, [0.1, math.inf]),
        (int, [2**70, -1]),
        (str, ["NaN", "שלום\n"]),
        (bool | None, [True, None]),
        (rg.Quat, [rg.Quat.from_euler(yaw_deg=10)]),
        (np.ndarray, [np.eye(2), np.arange(3), np.array([True])]),
        (tuple[float, ...], [(), (1.0, 2.0)]),
        (Single, [Single(1.0)]),
        (State, STATES),
    ],
)
def test_values_arrive_as_they_were_put_and_so_again_in_a_replay(recorded, drive, kind, values):
    path, arrived = recorded(kind, values)
    (app, channel), replayed = with_channel(kind), []
    app.add_systems(rg.Update, lambda: replayed.extend(channel.arrived))
    drive(app, replay=path).play()
    assert repr(replayed) == repr(arrived) == repr(values)


def test_a_value_is_copied_and_arrives_once_from_any_thread(drive):
    (app, channel), angles, heard = with_channel(np.ndarray), np.zeros(2), []
    app.add_systems(rg.ecs.PreUpdate, lambda: heard.extend(value.tolist() for value in channel.arrived))
    user = drive(app)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(channel.put, angles).result()
    angles += 1
    user.step()
    user.close()
    assert (heard, channel.latest.tolist()) == ([[0, 0]], [0, 0])


def test_values_are_live_again_where_the_recording_ends(recorded, drive):
    path, _ = recorded(int, [1, 2])
    app, channel = with_channel(int)
    user = drive(app, replay=path)
    channel.put(7)
    user.play()
    assert channel.latest == 2
    channel.put(8)
    user.step()
    assert channel.arrived == (8,)


def test_a_recording_and_its_exports_have_each_field(recorded, tmp_path):
    path, _ = recorded(State, STATES)
    channels = Recording(path).channels
    np.testing.assert_equal(channels["arm.angles"].value, [[0.1, 2], [math.nan, -math.inf]])
    assert channels["arm.angles"].frame.tolist() == [1, 2]
    assert channels["arm.tool.position"].value.tolist() == [[1, 2, 3]]
    assert channels["arm.faults"].value.tolist() == ['["hot"]', "[]"]
    export(path, tmp_path / "a.npz")
    assert np.load(tmp_path / "a.npz")["channels.arm.gains.p.value"].tolist() == [1.5]
    assert "channels.arm.angles,0.1,2.0" in export(path, tmp_path / "a.csv")[1].read_text("utf-8-sig")


def test_the_messages_fit_their_schema(recorded):
    with recorded(State, STATES[:1])[0].open("rb") as file:
        [(schema, _, message)] = NonSeekingReader(file).iter_messages(["/channels/arm"])
    jsonschema.validate(json.loads(message.data), json.loads(schema.data))
    assert "angles" in json.loads(schema.data)["properties"]["value"]["properties"]


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        (int, 2.5),
        (str, None),
        (float, "1"),
        (Single, 1.0),
        (np.ndarray, ["1"]),
        (list[str], "ab"),
        (rg.Vec3, (1, 2)),
    ],
)
def test_a_value_of_another_type_is_refused(kind, value):
    with pytest.raises(TypeError, match="does not fit the channel 'arm'"):
        with_channel(kind)[1].put(value)


@pytest.mark.parametrize("kind", [object, list, int | str, dict[int, float], "float"])
def test_a_type_that_cannot_be_recorded_is_refused(kind):
    with pytest.raises(TypeError, match="cannot be recorded"):
        with_channel(kind)


def test_a_name_has_one_channel():
    app, channel = with_channel(int)
    assert app.world.resource(Channels).add("arm", int) is channel
    with pytest.raises(ValueError, match="of another type"):
        app.world.resource(Channels).add("arm", float)


def test_a_replay_starts_with_no_latest_value(recorded, drive):
    path, _ = recorded(int, [1])
    app, channel = with_channel(int)
    channel.put(7)
    drive(app).close()
    drive(app, replay=path)
    assert channel.latest is None


def test_a_recorded_channel_of_another_name_is_pointed_out(recorded, drive, caplog):
    path, _ = recorded(int, [1, 2])
    app = rg.App()
    app.world.resource(Channels).add("arms", int)
    drive(app, replay=path).play()
    assert ["channel 'arm'" in message and "arms" in message for message in caplog.messages] == [True]


def test_a_replay_of_another_type_names_the_channel(recorded, drive):
    path, _ = recorded(float, [1.0])
    with pytest.raises(RecordingError, match="channel 'arm' do not fit"):
        drive(with_channel(State)[0], replay=path).play()
