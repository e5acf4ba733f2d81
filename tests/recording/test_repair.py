import numpy as np
import pytest
from mcap.reader import make_reader

import raygrip as rg
from raygrip.cli import main
from raygrip.recording import Recording, RecordingWarning, repair

from .test_episodes import depth
from .test_files import VERSION_1


def backwards(path):
    with path.open("rb") as file:
        reader = make_reader(file, validate_crcs=True)
        summary = reader.get_summary()
        assert len(summary.chunk_indexes) == summary.statistics.chunk_count > 0
        return [message.log_time for *_, message in reader.iter_messages("/input", reverse=True)]


def test_a_cut_file_is_copied_into_an_indexed_one_and_left_as_it_was(drive, tmp_path, capsys):
    user, path = drive(rg.App("Cut")), tmp_path / "a.mcap"
    with user.app.record(path):
        for seed in range(20):
            user.step()
            user.app.log("map", depth(seed, (240, 320)))
            user.app.log_image("depth", depth(seed))
    times = backwards(path)
    assert times == sorted(times, reverse=True)
    path.write_bytes(cut := path.read_bytes()[:-600_000])
    with pytest.warns(RecordingWarning):
        readable = Recording(path)

    assert main(["repair", str(path)]) == 0
    assert "was cut short" in capsys.readouterr().err
    mended = Recording(tmp_path / "a.repaired.mcap")
    assert (mended.complete, mended.title, mended.started) == (True, "Cut", readable.started)
    assert 0 < len(mended.time) == len(readable.time) < 20
    assert backwards(tmp_path / "a.repaired.mcap") == times[-len(mended.time) :]
    assert np.array_equal(mended.logs["map"].value, readable.logs["map"].value)
    assert np.array_equal(mended.images.get("depth", []), readable.images.get("depth", []))

    assert main(["repair", str(path)]) == 1
    assert main(["repair", str(path), str(path), "--overwrite"]) == 1
    assert "never replaced" in capsys.readouterr().err
    assert path.read_bytes() == cut


def test_a_file_without_an_index_gains_one_and_keeps_every_frame(tmp_path):
    path = repair(VERSION_1, tmp_path / "indexed.mcap")
    assert len(backwards(path)) == 121
    assert list(Recording(path).inputs()) == list(Recording(VERSION_1).inputs())
