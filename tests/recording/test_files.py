"""Writing and reading."""

import gc
import json
import os
import re
import signal
import subprocess
import sys
import threading
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import raygrip as rg
from raygrip.recording import Recording, RecordingError, RecordingWarning, container, format, writer
from tests.support import python

VERSION_1 = Path(__file__).parent / "version-1.mcap"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run é 1.mcap"


def test_every_input_comes_back_exactly_and_fits_the_schema(drive, path):
    import jsonschema
    from mcap.reader import make_reader

    user, seen = drive(rg.App("Títle")), []
    user.app.add_systems(rg.Update, lambda: seen.append(user.app.input))
    user.left.bare = True
    user.app.record(path)
    user.wander(250, seed=1)
    user.app.mark("end")
    user.app.log("force", [1.5, 2])
    user.close()

    recording = Recording(path)
    assert (recording.title, recording.complete) == ("Títle", True)
    for original, copy in zip(seen, recording.inputs(), strict=True):
        assert (copy, copy.host_time_ns) == (original, original.host_time_ns)
        assert np.array_equal(copy.left.joints, original.left.joints)
    assert np.array_equal(recording["right.grip.position"], [given.right.grip.position for given in seen])
    assert recording["left.joints"].shape == (len(seen), 26, 8)
    assert recording["right.trigger.held"].dtype == bool
    assert np.isnan(recording["head.velocity"]).all()
    assert recording.time[0] == seen[0].time
    with path.open("rb") as file:
        messages = list(make_reader(file).iter_messages())
    for schema, channel, message in messages[:2] + messages[-3:]:
        assert (schema.encoding, channel.message_encoding) == ("jsonschema", "json")
        jsonschema.validate(json.loads(message.data), json.loads(schema.data))


def test_markers_and_logs_keep_their_frame_type_and_text(drive, path):
    user, joints = drive(rg.App()), np.zeros(3)
    user.app.mark("before any recording")
    with user.app.record(path):
        user.app.mark('=1+1, "quoted"\n世界')
        for number in range(3):
            user.step()
            joints[:] = number, np.nan, -np.inf
            user.app.log("arm/joints", joints)
            user.app.log("stamp", 2**62 + number)
        thread = threading.Thread(target=user.app.log, args=("state", "NaN"))
        thread.start()
        thread.join()
        for value, message in (([1, 2], r"was an array of shape \(3,\)"), ({"a": 1}, "must be a number")):
            with pytest.raises((TypeError, ValueError), match=message):
                user.app.log("arm/joints", value)
    user.step()
    recording = Recording(path)
    assert len(recording.time) == 3
    assert (recording.markers.value.tolist(), recording.markers.frame.tolist()) == (
        ['=1+1, "quoted"\n世界'],
        [-1],
    )
    time, frame, value = recording.logs["arm/joints"]
    assert np.array_equal(value, [(n, np.nan, -np.inf) for n in range(3)], equal_nan=True)
    assert np.array_equal(time, recording.time[frame])
    assert recording.logs["stamp"].value.tolist() == [2**62, 2**62 + 1, 2**62 + 2]
    assert recording.logs["state"].value.tolist() == ["NaN"]
    with pytest.raises(KeyError, match=r"Did you mean 'right\.grip\.position'"):
        recording["right.grip.pos"]


def test_a_file_is_overwritten_only_on_request(drive, path):
    app = drive(rg.App()).app
    path.write_text("a day's work")
    with pytest.raises(FileExistsError, match="Choose another name"):
        app.record(path)
    assert path.read_text() == "a day's work"
    with app.record(path, overwrite=True), pytest.raises(FileExistsError, match="being recorded"):
        app.record(path, overwrite=True)
    assert len(Recording(path).time) == 0


def test_frames_do_not_wait_for_the_disk(drive, path, monkeypatch):
    disk, add = threading.Event(), writer._File.add
    monkeypatch.setattr(writer._File, "add", lambda *arguments: (disk.wait(60), add(*arguments)))
    user = drive(rg.App())
    with user.app.record(path) as recorder:
        user.step(50)
        assert recorder._writer._queue.qsize() >= 49
        disk.set()
    assert len(Recording(path).time) == 50


LONG_RUN = """
import sys, time, raygrip as rg
app = rg.App(mode="headless")
app.step()
recorder = app.record(sys.argv[1])
for frame in app.frames():
    time.sleep(1 / 90)
    print(frame.index, time.monotonic(), flush=True)
"""


@pytest.mark.skipif(os.name == "nt", reason="there is no kill -9")
def test_after_a_kill_all_but_the_last_second_is_there(path):
    with subprocess.Popen(
        [sys.executable, "-c", LONG_RUN, path], stdout=subprocess.PIPE, text=True
    ) as process:
        times = [float(process.stdout.readline().split()[1]) for _ in range(180)]
        process.send_signal(signal.SIGKILL)
    with pytest.warns(RecordingWarning, match="was cut short"):
        recording = Recording(path)
    assert not recording.complete
    assert len(recording.time) >= sum(time < times[-1] - 1 for time in times) > 0


FULL_DISK = """
import resource, sys, raygrip as rg
from raygrip.testing import Driver
with Driver(rg.App()) as user:
    resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))
    recorder = user.app.record(sys.argv[1])
    user.tremble(1)
    user.wait_until(lambda: recorder.error, timeout=600)
    user.step(10)
    user.app.mark("into the void")
print("went on")
"""


@pytest.mark.skipif(os.name == "nt", reason="it limits the size of files as POSIX does")
def test_a_full_disk_is_reported_once_and_the_app_goes_on(path):
    done = python("-c", FULL_DISK, path)
    assert done.stdout == "went on\n", done.stderr
    assert done.stderr.count("stopped") == 1
    assert "Traceback" not in done.stderr
    with pytest.warns(RecordingWarning):
        assert len(Recording(path).time) > 0


def test_the_writers_memory_does_not_grow_with_time_and_every_chunk_is_indexed(path):
    from mcap.reader import make_reader

    with path.open("wb") as stream, container.mcap_writer(stream, format.PROFILE) as mcap:
        file = writer._File(mcap, "long", {})

        def write(chunks):
            for _ in range(chunks):
                file.add(format.INPUT_TOPIC, 0, rg.Input())
                file.flush()
            gc.collect()  # which empties the free lists, where Python 3.11 keeps 2,000 tuples of 20 items
            return tracemalloc.get_traced_memory()[0]

        write(10)
        tracemalloc.start()
        try:
            assert -write(100) + write(900) < 50_000  # as many chunks as six minutes have
        finally:
            tracemalloc.stop()
    with path.open("rb") as stream:
        assert len(make_reader(stream).get_summary().chunk_indexes) == 1010


def test_a_file_cut_anywhere_gives_a_start_of_it_or_a_clear_error(path):
    whole, counts = VERSION_1.read_bytes(), []
    times = Recording(VERSION_1).time
    for size in range(0, 120, 7):
        path.write_bytes(whole[:size])
        with pytest.raises(RecordingError, match=path.name):
            Recording(path)
    for size in [*range(200, len(whole), len(whole) // 20), len(whole) - 1]:
        path.write_bytes(whole[:size])
        with pytest.warns(RecordingWarning, match="cut short"):
            part = Recording(path).time
        assert np.array_equal(part, times[: len(part)])
        counts.append(len(part))
    assert counts == sorted(counts)
    assert len(set(counts)) > 2


def test_damage_is_noticed_and_never_misread(path):
    whole, rotations = VERSION_1.read_bytes(), Recording(VERSION_1)["right.aim.rotation"]
    chunk_starts = [match.start() - 41 for match in re.finditer(b"zstd", whole)]
    assert len(chunk_starts) > 2
    for place in [*chunk_starts, *range(300, chunk_starts[-1], 601)]:
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x10]) + whole[place + 1 :])
        with pytest.warns(RecordingWarning):
            part = Recording(path)["right.aim.rotation"]
        assert np.array_equal(part, rotations[: len(part)])


def test_a_foreign_or_newer_file_is_named_as_such(path):
    from mcap.writer import Writer

    def write(profile, **metadata):
        with path.open("wb") as file:
            mcap = Writer(file)
            mcap.start(profile=profile)
            mcap.add_metadata(profile, metadata)
            mcap.finish()

    for make, message in [
        (lambda: path.write_text("time,x\n"), "not an MCAP file"),
        (lambda: write("ros2"), "not one of raygrip's"),
        (lambda: write("raygrip", version="2"), "version 2.*Upgrade raygrip"),
    ]:
        make()
        with pytest.raises(RecordingError, match=message):
            Recording(path)


def test_a_version_1_file_opens_whole():
    """The file must never be made again: it stands for those that users have."""
    recording = Recording(VERSION_1)
    assert (recording.title, recording.complete, len(recording.time)) == ("Hello", True, 121)
    assert recording.time[-1] == pytest.approx(122 / 90)
    assert recording.markers.value.tolist() == ["start", "Ünïcode 世界"]
    assert recording.logs["force"].value.tolist() == [[0.5, -1.0], [2.0, float("inf")]]
    assert recording.logs["state"].value.tolist() == ["done"]
    assert recording.typed.value.tolist() == ["<shift+tab>", "<escape>"]
    assert recording["right.squeeze.pressed"].sum() == 1
    assert recording["right.aim.position"][-1] == pytest.approx((0.22, 1.25, 0))
    assert np.isfinite(recording["left.joints"][-1]).all()


def test_the_widest_numbers_are_logged_whole(path):
    app, counts = rg.App(), [2**62 + 1, 2**63 + 1]
    with app.record(path) as recorder:
        app.log("long", np.longdouble(1.5))
        for count in counts:
            app.log("count", np.uint64(count))
    assert recorder.error is None
    logs = Recording(path).logs
    assert (logs["long"].value.tolist(), logs["count"].value.tolist()) == ([1.5], counts)


def test_damaged_metadata_gives_a_clear_error(path):
    whole = VERSION_1.read_bytes()
    for spoilt in (whole.replace(b"started", b"stXrted", 1), whole.replace(b"+00:00", b"?00:00", 1)):
        path.write_bytes(spoilt)
        with pytest.raises(RecordingError, match="damaged"):
            Recording(path)


def test_mcaps_own_reader_finds_the_metadata(tmp_path):
    from mcap.reader import make_reader

    with rg.App("Trial", mode="headless") as app, app.record(tmp_path / "a.mcap"):
        app.step()
    with (tmp_path / "a.mcap").open("rb") as file:
        assert [found.metadata["title"] for found in make_reader(file).iter_metadata()] == ["Trial"]
