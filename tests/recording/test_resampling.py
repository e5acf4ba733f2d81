import pickle

import numpy as np
import pytest

import raygrip as rg
from raygrip.recording import Channels, Recording

from .test_episodes import depth
from .test_files import VERSION_1


def test_each_row_has_the_latest_sample_of_every_stream(drive, tmp_path):
    user = drive(rg.App())
    force = user.app.world.resource(Channels).add("force", float)
    with user.app.record(tmp_path / "a.mcap"):
        for frame in range(31):
            force.put(frame)
            user.step()
            user.app.log("frame", frame)
            for early_ms in (-1, 1, 2):  # out of order, and one from after the frame
                user.app.log("early", early_ms, time_ns=user.app.input.host_time_ns - early_ms * 10**6)
            if frame in (4, 20):
                user.app.log_image("depth", depth(frame))
    recording = Recording(tmp_path / "a.mcap")
    rows = recording.resample(fps=30)
    assert len(rows) == 11
    assert rows.time == pytest.approx(recording.time[::3])
    assert rows["frame"].tolist() == rows["force"].tolist() == list(range(0, 31, 3))
    assert rows.age("frame").tolist() == [0] * 11
    assert rows["early"].tolist() == [1] * 11
    assert np.array_equal(rows["depth"], [depth(4)] * 7 + [depth(20)] * 4)
    assert rows.age("depth") * 90 == pytest.approx([-4, -1, 2, 5, 8, 11, 14, 1, 4, 7, 10], abs=1e-4)
    assert np.array_equal(rows["right.grip.position"], recording["right.grip.position"][::3])
    assert dict(rows).keys() == {"frame", "early", "force", "depth", *recording}
    with pytest.raises(KeyError, match="Did you mean 'depth'"):
        rows["dept"]


def test_a_version_1_file_resamples_and_has_no_origin():
    rows = Recording(VERSION_1).resample(180)
    assert len(rows) == 241
    assert rows["state"][-1] == "done"
    assert np.isnan(rows["origin.position"]).all()


def test_a_recording_without_frames_has_the_span_of_its_logs(tmp_path):
    app = rg.App()
    app.record(tmp_path / "empty.mcap").stop()
    with app.record(tmp_path / "one.mcap"):
        app.log("q", [1, 2])
    assert len(Recording(tmp_path / "empty.mcap").resample(30)) == 0
    assert Recording(tmp_path / "one.mcap").resample(30)["q"].tolist() == [[1, 2]]


@pytest.mark.parametrize("fps", [0, -1, np.nan, np.inf, "30", 1e12])
def test_a_rate_that_makes_no_sense_is_refused(fps):
    with pytest.raises(ValueError, match="fps"):
        Recording(VERSION_1).resample(fps)


def test_a_log_that_is_sought_in_the_wrong_place_is_pointed_to(drive, tmp_path):
    user = drive(rg.App())
    with user.app.record(tmp_path / "tool.mcap"):
        user.step()
        user.app.log("tool", rg.Transform())
    recording = Recording(tmp_path / "tool.mcap")
    with pytest.raises(KeyError, match=r"Read recording.logs\['tool'\]"):
        recording["tool"]
    with pytest.raises(KeyError, match=r"rows\['tool'\] has the columns"):
        recording.resample(30)["tool.position"]


def test_it_is_a_sequence_of_rows(drive, tmp_path):
    user = drive(rg.App())
    with user.app.record(tmp_path / "a.mcap"):
        for frame in range(10):
            user.step()
            user.app.log("frame", frame)
            user.app.log_image("depth", depth(frame))
    rows = Recording(tmp_path / "a.mcap").resample(30)
    assert [row["frame"] for row in list(rows)] == [0, 3, 6, 9]
    assert [row["frame"] for row in reversed(rows)] == [9, 6, 3, 0]
    assert np.array_equal(rows[-1]["depth"], depth(9))
    assert dict(rows[np.int64(1)]).keys() == rows.keys() and rows[0].get("dept") is None
    assert np.array_equal(pickle.loads(pickle.dumps(rows))[2]["depth"], depth(6))  # as for a loader's workers
    part = rows[1::2]
    assert (len(part), part.fps, part["frame"].tolist(), part.age("frame").tolist()) == (
        2,
        15,
        [3, 9],
        [0, 0],
    )
    with pytest.raises(IndexError, match="no row 4"):
        rows[4]
