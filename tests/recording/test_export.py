import csv

import numpy as np
import pytest

import raygrip as rg
from raygrip.cli import main
from raygrip.recording import Recording, export
from raygrip.recording.exporting import as_text

from .test_files import VERSION_1


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_csv_has_every_frame_exactly_and_the_notes_beside_it(tmp_path):
    frames, notes = map(rows_of, export(VERSION_1, tmp_path / "Run.CSV"))
    recording = Recording(VERSION_1)
    assert [[float(row[f"right.aim.rotation.{axis}"]) for axis in "xyzw"] for row in frames] == recording[
        "right.aim.rotation"
    ].tolist()
    assert {row["right.squeeze.held"] for row in frames} == {"0", "1"}
    assert (frames[0]["left.joints.10.qw"], "right.joints.0.x" in frames[0]) == ("", False)
    assert float(frames[-1]["left.joints.10.x"]) == recording["left.joints"][-1, 10, 0]
    assert sorted((row["name"], row["value"], row["value.1"]) for row in notes) == [
        ("logs.force", "0.5", "-1.0"),
        ("logs.force", "2.0", "inf"),
        ("logs.state", "done", ""),
        ("markers", "start", ""),
        ("markers", "Ünïcode 世界", ""),
        ("typed", "'<escape>", ""),
        ("typed", "'<shift+tab>", ""),
    ]


@pytest.mark.parametrize(
    "text", ["=1+1", "+1", "-x", "@a", "\ta", " =1", "007", "1/2", "1e5", "TRUE", "Mar 1", "SEPT2", "'a"]
)
def test_what_a_spreadsheet_would_convert_stays_text(text):
    assert as_text(text) == f"'{text}"


@pytest.mark.parametrize("text", ["", "trial 1", "Marker", "truely", "é=1", "P007", "a; b"])
def test_other_text_is_left_alone(text):
    assert as_text(text) == text


def test_an_npz_has_every_array_and_needs_no_pickle(tmp_path):
    (path,) = export(VERSION_1, tmp_path / "run.npz")
    recording = Recording(VERSION_1)
    with np.load(path) as arrays:
        for name, array in recording.items():
            assert np.array_equal(arrays[name], array, equal_nan=array.dtype == float)
        assert arrays["markers.value"].tolist() == ["start", "Ünïcode 世界"]
        assert arrays["logs.force.value"].shape == (2, 2)


def test_the_command_exports_and_overwrites_only_on_request(tmp_path, capsys):
    arguments = ["export", str(VERSION_1), str(tmp_path / "run.csv")]
    (tmp_path / "run.notes.csv").write_text("mine")
    assert main(arguments) == 1
    assert "run.notes.csv exists" in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("run.notes.csv", "mine")]
    assert main([*arguments, "--overwrite"]) == 0
    assert len(rows_of(tmp_path / "run.csv")) == 121
    assert main(["export", str(VERSION_1), str(tmp_path / "run.xlsx")]) == 1
    assert ".csv or .npz" in capsys.readouterr().err


def test_a_table_that_another_program_holds_is_left_as_it_was(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    (path,) = export(VERSION_1, tmp_path / "run.npz")
    monkeypatch.setattr("pathlib.Path.replace", refuse)
    with pytest.raises(PermissionError, match=r"run\.npz cannot be replaced\. Close the program"):
        export(VERSION_1, path, overwrite=True)
    assert list(tmp_path.iterdir()) == [path]


def test_the_notes_of_another_export_are_not_left_beside_a_csv(drive, tmp_path):
    user = drive(rg.App())
    with user.app.record(tmp_path / "plain.mcap"):
        user.step()
    _, notes = export(VERSION_1, tmp_path / "run.csv")
    export(tmp_path / "plain.mcap", tmp_path / "run.csv", overwrite=True)
    assert rows_of(notes) == []


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_no_cell_is_a_formula_wherever_the_reader_splits(drive, tmp_path, delimiter):
    user, texts = drive(rg.App()), ["a;=1+1;", 'a;"=1', "a; @b", "a\n-b", "a\r+b", "\t=1", "=a,b;;=c"]
    with user.app.record(tmp_path / "a.mcap"):
        for text in texts:
            user.app.mark(text)  # before the first frame, so that the line starts with -1
            user.app.log("name;=2", text)
        user.step()
    _, notes = export(tmp_path / "a.mcap", tmp_path / "a.csv")
    with notes.open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=delimiter) for cell in row]
    assert [cell for cell in cells if cell.startswith(tuple("=+-@"))] == []
    rows = [row for row in rows_of(notes) if row["name"] == "markers"]
    assert [(int(row["frame"]), row["value"].replace("'", "")) for row in rows] == [(-1, t) for t in texts]
