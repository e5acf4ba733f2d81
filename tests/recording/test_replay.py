from types import SimpleNamespace

import pytest

import raygrip as rg
from raygrip import cli
from raygrip.app.launch import preparing_apps
from raygrip.cli.options import Launcher, RunOptions
from raygrip.devices import replay
from raygrip.devices.display import Display
from raygrip.devices.scripted import ScriptedDevice
from raygrip.recording import Recording, RecordingError, tape
from raygrip.testing import Driver, DriverError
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


@pytest.fixture
def now(monkeypatch):
    """The nanoseconds of a clock that only sleeping moves."""
    now = [0]

    def sleep(seconds):
        now[0] += seconds * 1e9

    for module in (replay, tape):
        monkeypatch.setattr(module, "time", SimpleNamespace(perf_counter_ns=lambda: now[0], sleep=sleep))
    return now


@pytest.mark.parametrize(("monitor_hz", "fewest_draws"), [(144, 121), (60, 75), (20, 20)])
def test_a_slow_monitor_does_not_slow_a_replay_down(now, monitor_hz, fewest_draws):
    draws = []

    class Monitor(ScriptedDevice):
        live = True

        def open(self, world):
            world.insert_resource(Display(self.show, None))

        def show(self, paint):
            draws.append(paint)
            now[0] += 1e9 / monitor_hz

    device, inputs, world = replay.Replay(tape.Tape(VERSION_1), Monitor()), [], rg.App().world
    device.open(world)
    while not device.finished:
        inputs.append(device.poll(rg.Feel()))
        world.resource(Display).show(None)
    assert inputs == list(Recording(VERSION_1).inputs())
    assert now[0] / 1e9 == pytest.approx(120 / 90, abs=0.11)
    assert len(draws) >= fewest_draws


def test_what_a_replay_would_swallow_is_refused(drive):
    user = drive(rg.App(), replay=VERSION_1)
    for act in (lambda: user.type("\t"), lambda: user.press_key("tab"), lambda: user.stall(1), user.recenter):
        with pytest.raises(DriverError, match="play"):
            act()


def test_the_file_being_replayed_is_never_recorded_over(drive, tmp_path):
    path = tmp_path / "bug.mcap"
    path.write_bytes(VERSION_1.read_bytes())
    with pytest.raises(FileExistsError, match="being replayed"):
        drive(rg.App(), replay=path).app.record(path, overwrite=True)
    with (
        preparing_apps(Launcher(RunOptions(replay=path)).prepare),
        pytest.raises(FileExistsError, match="being replayed"),
    ):
        rg.App().record(path, overwrite=True)
    assert path.read_bytes() == VERSION_1.read_bytes()


def test_real_time_waits_for_each_frame(drive, now):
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


def test_the_command_line_says_when_it_had_nothing_to_record(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("raygrip.cli.run._run_script", lambda *_: Driver(rg.App()).close())
    assert cli.main(["run", __file__, "--record", str(tmp_path / "run.mcap")]) == 1
    assert "nothing was recorded" in capsys.readouterr().err
