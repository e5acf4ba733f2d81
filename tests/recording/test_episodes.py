"""Values with names and times of their own, poses, large arrays, images and the origin."""

import threading
import time
import tracemalloc

import numpy as np
import pytest

import raygrip as rg
from raygrip.recording import Recording, RecordingError, encoder, writer
from raygrip.xr import Origin, Pose


@pytest.fixture
def path(tmp_path):
    return tmp_path / "episode.mcap"


def colour(shade, size=(48, 64)):
    image = np.zeros((*size, 3), np.uint8)
    image[:, : size[1] // 2, 0], image[: size[0] // 2, :, 2] = shade, 200
    return image


def depth(seed, size=(48, 64)):
    return np.random.default_rng(seed).integers(0, 2**16, size, np.uint16)


def test_samples_keep_their_own_times_and_names(drive, path):
    user = drive(rg.App())
    with user.app.record(path):
        user.step(5)
        for sample in range(200):
            user.app.log(
                "q", [sample, 0.5], names=["a", "b"], time_ns=user.app.input.host_time_ns - sample * 1000
            )
        with pytest.raises(ValueError, match="had the names"):
            user.app.log("q", [0, 0], names=["b", "a"])
    recording = Recording(path)
    assert recording.names == {"q": ("a", "b")}
    assert recording.logs["q"].time == pytest.approx(recording.time[-1] - np.arange(200) / 1e6, abs=1e-12)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"names": ["a"]}, "a name for each"),
        ({"frame_id": "base"}, "only a pose"),
        ({"names": "ab"}, "list of strings"),
        ({"time_ns": time.time_ns()}, "Give a time on that clock"),
        ({"time_ns": time.perf_counter()}, "whole number"),
    ],
)
def test_wrong_names_and_clocks_are_refused(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        rg.App().log("q", [1, 2], **options)


def test_a_pose_is_seven_named_numbers_and_nan_while_invalid(drive, path):
    app, turn = drive(rg.App()).app, rg.Quat.from_euler(yaw_deg=30)
    tool = app.spawn(rg.Transform((1, 2, 3), turn))
    with app.record(path):
        for pose in (tool[rg.GlobalTransform], Pose(rg.Vec3(1, 2, 3), turn, True), ((1, 2, 3), turn), Pose()):
            app.log("tool", pose)
    recording = Recording(path)
    assert recording.names["tool"] == ("x", "y", "z", "qx", "qy", "qz", "qw")
    np.testing.assert_allclose(recording.logs["tool"].value, [[1, 2, 3, *turn]] * 3 + [[np.nan] * 7])


def test_large_arrays_come_back_whole_and_too_large_ones_are_refused(path):
    app, rng = rg.App(), np.random.default_rng(0)
    arrays = {
        "cloud": (rng.random((3, 5000), np.float32).T, np.float64),
        "mask": (rng.random(999) > 0.5, bool),
        "counts": (np.arange(999, dtype=">u2"), np.int64),
        "widest": (np.full(999, 2**63 + 1, np.uint64), np.uint64),
        "camera": (colour(9, (480, 640)), np.uint8),
    }
    with app.record(path):
        for name, (array, _) in arrays.items():
            reused = array.copy(order="K")
            app.log(name, reused)
            reused[:] = 0
        with pytest.raises(ValueError, match=r"limit is 128 MB\. Save it with np\.save"):
            app.log("volume", np.broadcast_to(0.0, (1000, 1000, 1000)))
    logs = Recording(path).logs
    for name, (array, dtype) in arrays.items():
        assert np.array_equal(logs[name].value, [array])
        assert logs[name].value.dtype == dtype


def test_colour_comes_back_close_and_all_else_exactly(drive, path):
    user, reused = drive(rg.App()), colour(0)
    exact = {"depth": depth(0), "mask": colour(7)[..., 0], "swapped": depth(1).astype(">u2")[::-1]}
    with user.app.record(path) as recorder:
        for shade in (50, 150, 250):
            user.step()
            reused[:] = colour(shade)
            user.app.log_image("wrist", reused)
        user.app.log_image("exact", reused[..., ::-1], lossless=True)
        user.app.log_image("rgba", np.dstack([reused, reused[..., 0]]))
        for name, image in exact.items():
            user.app.log_image(name, image)
        with pytest.raises(ValueError, match=r"was a uint8 image of shape \(48, 64, 3\)"):
            user.app.log_image("wrist", depth(0))
    recording = Recording(path)
    wrist = recording.images["wrist"]
    assert (wrist.shape, wrist.frame.tolist()) == ((3, 48, 64, 3), [0, 1, 2])
    assert np.array_equal(wrist.time, recording.time)
    assert np.abs(np.asarray(wrist[::-1], int) - [colour(s) for s in (250, 150, 50)]).mean() < 3
    assert np.abs(recording.images["rgba"][0] - reused.astype(int)).mean() < 3
    for name, image in {**exact, "exact": reused[..., ::-1]}.items():
        assert np.array_equal(recording.images[name][0], image)
    assert recording.images["depth"][-1].dtype == np.uint16
    assert recording.dropped == recorder.dropped == dict.fromkeys(recording.images, 0)


@pytest.mark.parametrize(
    ("image", "cure"),
    [
        (np.ones((4, 6)), "millimetres"),
        (np.ones((3, 8, 6), np.uint8), "channels last"),
        (None, "must be uint8"),
    ],
)
def test_what_is_no_image_is_refused_with_the_cure(image, cure):
    with pytest.raises(ValueError, match=cure):
        rg.App().log_image("wrist", image)


def test_a_slow_disk_drops_images_and_counts_them(drive, path, monkeypatch, caplog):
    disk, add = threading.Event(), writer._File.add
    monkeypatch.setattr(writer._File, "add", lambda *arguments: (disk.wait(60), add(*arguments)))
    monkeypatch.setattr(writer, "BACKLOG_BYTES", 1)
    monkeypatch.setattr(encoder, "BACKLOG_BYTES", 5 * depth(0).nbytes)
    user = drive(rg.App())
    with user.app.record(path) as recorder:
        for seed in range(40):
            user.step()
            user.app.log_image("depth", depth(seed))
        disk.set()
    recording = Recording(path)
    kept = recording.images["depth"]
    assert 5 <= len(kept) <= 7
    assert recording.dropped == recorder.dropped == {"depth": 40 - len(kept)}
    assert np.array_equal(kept, [depth(frame) for frame in kept.frame])
    assert len(recording.time) == 40
    assert caplog.text.count("some are left out") == 1


def test_reading_holds_few_images_at_once(path):
    app, image = rg.App(), depth(0, (240, 320))
    with app.record(path):
        for _ in range(100):
            app.log_image("depth", image)
    tracemalloc.start()
    try:
        images = Recording(path).images["depth"]
        assert sum(np.array_equal(each, image) for each in images) == 100
        assert tracemalloc.get_traced_memory()[1] < 50 * image.nbytes
    finally:
        tracemalloc.stop()
    app.record(path, overwrite=True).stop()
    with pytest.raises(RecordingError, match="was replaced"):
        images[0]


def test_the_origin_is_known_for_every_frame(drive, path):
    user = drive(rg.App())
    origin, turn = user.app.world.resource(Origin).entity[rg.Transform], rg.Quat.from_euler(yaw_deg=90)
    with user.app.record(path):
        user.step(2)
        origin.position, origin.rotation, origin.scale = (1, 0, 2), turn, 3
        user.step(2)
    recording = Recording(path)
    assert recording["origin.position"].tolist() == [[0, 0, 0]] * 2 + [[1, 0, 2]] * 2
    assert recording["origin.rotation"][-1] == pytest.approx(turn)
    assert recording["origin.scale"][:, 0] == pytest.approx([1, 1, 3, 3])


def test_unusual_values_read_back_as_they_were(drive, tmp_path):
    user, strip = drive(rg.App()), np.full((1, 70_000, 3), 7, np.uint8)
    channels = user.app.world.resource(rg.recording.Channels)
    with user.app.record(tmp_path / "a.mcap"):
        channels.add("efforts", np.ndarray).put(np.full(2, np.nan))
        channels.add("range", float).put(np.inf)
        channels.add("tagged", tuple[str, float]).put(("007", 1.5))
        user.step()
        user.app.log("masked", np.ma.array([1, 2], mask=[False, True]))
        user.app.log_image("strip", strip)  # too wide for JPEG
    recording = Recording(tmp_path / "a.mcap")
    np.testing.assert_equal(recording.channels["efforts"].value, [[np.nan, np.nan]])
    assert recording.channels["range"].value.tolist() == [np.inf]
    assert recording.channels["tagged"].value.tolist() == ['["007", 1.5]']
    np.testing.assert_equal(recording.logs["masked"].value, [[1, np.nan]])
    assert np.array_equal(recording.images["strip"][0], strip)
