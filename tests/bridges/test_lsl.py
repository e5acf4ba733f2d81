"""An outlet multicasts, so whatever opens one is marked `offline`."""

import sys
import time

import pytest

import raygrip as rg
from raygrip.bridges.lsl import Markers
from tests.samples.test_experiment import SAMPLE, begin, show_target


@pytest.mark.offline
def test_an_inlet_gets_the_samples_markers_at_their_predicted_onsets(drive, tmp_path):
    import pylsl

    app = SAMPLE["build"](tmp_path, lsl=True)
    app.record(tmp_path / "run.mcap")
    onsets = {}

    def note_onsets():
        if (target := app.world.find("target")).visible:
            onsets.setdefault(target[rg.Material].color, app.input.host_time_ns / 1e9)

    app.add_systems(rg.ecs.Last, note_onsets)
    with drive(app) as user:
        (stream,) = pylsl.resolve_byprop("type", "Markers", timeout=20)
        inlet = pylsl.StreamInlet(stream)
        inlet.open_stream(20)
        begin(user, "P1")
        show_target(user)
        user.click("target")
        user.wait(0.31)
    got = [inlet.pull_sample(10) for _ in onsets]
    assert (stream.name(), [sample for sample, _ in got]) == ("Pointing study", [["target"], ["hit"]])
    offset = min(pylsl.local_clock() - time.perf_counter() for _ in range(9))
    assert [stamp - offset for _, stamp in got] == pytest.approx([*onsets.values()], abs=1e-3)

    drive(SAMPLE["build"](tmp_path / "again", lsl=True), replay=tmp_path / "run.mcap")
    assert pylsl.resolve_byprop("type", "Markers", timeout=1) == []


@pytest.mark.offline
def test_markers_are_on_lsls_clock_and_the_last_one_arrives(drive, monkeypatch):
    import pylsl

    monkeypatch.setattr(pylsl, "local_clock", lambda: time.perf_counter() + 500)  # on Linux they are the same
    with drive(rg.App()) as user:
        markers = Markers(user.app)
        assert not markers.connected
        inlet = pylsl.StreamInlet(pylsl.resolve_byprop("name", "raygrip", timeout=20)[0])
        inlet.open_stream(20)
        user.step(2)
        assert markers.connected
        with pytest.raises(TypeError, match="is a string"):
            markers.send(7)
        markers.send("größer", 2_000_000_000)
    assert inlet.pull_sample(10) == (["größer"], pytest.approx(502, abs=1e-3))


@pytest.mark.offline
def test_a_script_that_waits_for_a_recorder_goes_on_in_the_same_frame_of_a_replay(drive, tmp_path):
    import pylsl

    def study():
        markers = Markers(app := rg.App(), "Odd ball/1")

        async def begin():
            await app.wait_until(lambda: markers.connected)
            return app.input.time

        return app, app.start(begin())

    (app, live), (again, replayed) = study(), study()
    app.record(tmp_path / "run.mcap")
    with drive(app) as user:
        user.step(5)
        inlet = pylsl.StreamInlet(pylsl.resolve_byprop("type", "Markers", timeout=20)[0])
        inlet.open_stream(20)
        user.step(5)
    drive(again, replay=tmp_path / "run.mcap").play()
    assert replayed.result() == live.result() > 0


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pylsl", None)
    with pytest.raises(ImportError, match="extra `lsl`"):
        Markers(rg.App())


@pytest.mark.offline
@pytest.mark.filterwarnings("error")
def test_markers_that_a_script_makes_open_and_close_with_the_app(drive):
    import pylsl

    app = rg.App()
    with drive(app) as user:
        user.step(2)
        markers = Markers(app, "late")
        inlet = pylsl.StreamInlet(pylsl.resolve_byprop("name", "late", timeout=20)[0], recover=False)
        inlet.open_stream(20)
        user.step(2)
        assert markers.connected
    assert not markers.connected and markers._outlet is None
    with drive(app) as user:
        user.step()
        assert not markers.connected and pylsl.resolve_byprop("name", "late", timeout=20)
