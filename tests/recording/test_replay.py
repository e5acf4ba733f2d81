import pytest

import raygrip as rg
from raygrip.recording import Recording, RecordingError, replay
from raygrip.testing import DriverError
from tests.support import history, python, sample

from .test_files import VERSION_1


@pytest.mark.parametrize("name", ["gallery", "playground"])
def test_a_random_session_replays_to_the_same_events_and_world(drive, tmp_path, name):
    app = sample(name)["build"]()
    recorded = history(app)
    app.record(tmp_path / "run.mcap")
    user = drive(app)
    user.wander(700, seed=5)

    again = sample(name)["build"]()
    replayed = history(again)
    expected = recorded()
    user.close()
    drive(again, replay=tmp_path / "run.mcap").play()
    assert replayed() == expected
    assert len(expected[0]) > 100


def test_the_hands_take_over_where_a_version_1_file_ends(drive):
    user = drive(sample("hello")["build"](), replay=VERSION_1)
    with pytest.raises(DriverError, match="play"):
        user.click("Reset")
    user.play()
    assert user.find("cube")[rg.Transform].position == pytest.approx((0.5, 1.6, -1.2), abs=1e-3)
    user.click("Reset")
    assert user.app.world.resource(rg.Time).real_delta == pytest.approx(1 / 90)
    assert user.find("cube")[rg.Transform].position == (0.5, 1.3, -1.2)


def test_real_time_waits_for_each_frame(drive, monkeypatch):
    now = [0]
    clock = {
        "perf_counter_ns": lambda: now[0],
        "sleep": lambda seconds: now.__setitem__(0, now[0] + seconds * 1e9),
    }
    monkeypatch.setattr(replay, "time", type("Clock", (), clock))
    drive(rg.App(), replay=VERSION_1).play()
    assert now == [0]
    drive(rg.App(), replay=VERSION_1).play(real_time=True)
    assert now[0] / 1e9 == pytest.approx(120 / 90)


def test_a_recording_without_frames_cannot_be_replayed(drive, tmp_path):
    rg.App().record(tmp_path / "none.mcap").stop()
    with pytest.raises(RecordingError, match="no frames"):
        drive(rg.App(), replay=tmp_path / "none.mcap")


def test_the_command_line_records_and_a_replay_ends_with_its_recording(tmp_path):
    options = "-m", "raygrip", "run", "samples/hello.py", "--mode", "headless"
    done = python(*options, "--replay", VERSION_1, "--record", tmp_path / "copy.mcap")
    assert done.returncode == 0, done.stderr
    assert list(Recording(tmp_path / "copy.mcap").inputs()) == list(Recording(VERSION_1).inputs())
    for wrong, message in (
        (("--record", tmp_path / "copy.mcap"), "exists"),
        (("--replay", "README.md"), "not an MCAP"),
    ):
        done = python(*options, *wrong)
        assert done.returncode == 2
        assert message in done.stderr
