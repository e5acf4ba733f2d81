import csv
import itertools
import math
import os
import signal
import subprocess
import sys

import pytest

import raygrip as rg
from raygrip.app.loop import Loop
from raygrip.testing import DriverError
from raygrip.testing.targets import find
from raygrip.ui.engine.node import WidgetNode
from tests.support import sample

SAMPLE = sample("experiment")


def rows(folder, name="trials.csv"):
    with (folder / name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def begin(user, participant):
    user.click("id")
    user.type(participant)
    user.click("Continue")
    user.click("Begin")


def show_target(user):
    user.wait_until(lambda: user.find("home").visible)
    user.click("home")


def answer(user, score, comment=""):
    for key in SAMPLE["QUESTIONS"]:
        with pytest.raises(DriverError, match="disabled"):
            user.click("Next")
        user.click(user.find(key)[WidgetNode].widget.children[1].children[score - 1])
    if comment:
        user.click("comment")
        user.type(comment + "\n")
    user.click("Next")


def do_trials(user, count):
    for _ in range(count):
        show_target(user)
        user.click("target")


def test_a_whole_session_saves_every_trial_and_rating(drive, tmp_path):
    user, folder = drive(SAMPLE["build"](tmp_path), rate_hz=30), tmp_path / "participant-007-1"
    user.head.position, user.head.rotation = (0.1, 1.3, 0.1), rg.Quat.from_euler(yaw_deg=-10)
    user.click("Continue")  # without an ID, it asks again
    begin(user, "007")
    seen = []
    for block, rating in enumerate((2, 5)):
        for trial in range(12):
            show_target(user)
            assert len(rows(folder)) == len(seen) if seen else not list(folder.iterdir())
            offset = user.find("target")[rg.GlobalTransform].position - user.head.position
            seen.append((offset.azimuth_deg - 10, offset.elevation_deg))
            if (block, trial) == (0, 1):
                user.wait(3.1)
            elif (block, trial) == (0, 2):
                user.click("board")
            else:
                user.wait(0.2)
                user.click("target")
        user.wait_until("About that block")
        user.step(2)
        assert user.audit() == []
        answer(user, rating, "fine; =1+1" * block)
    user.click("Finish")
    assert user.app.world.resource(Loop).quitting

    trials = rows(folder)
    assert [row["outcome"] for row in trials] == ["hit", "timeout", "miss"] + ["hit"] * 21
    assert [(int(row["block"]), int(row["trial"])) for row in trials] == [
        *itertools.product((1, 2), range(1, 13))
    ]
    asked = [((int(row["azimuth_deg"]), int(row["elevation_deg"])), int(row["width_deg"])) for row in trials]
    assert seen == [pytest.approx(place, abs=1e-6) for place, _ in asked]
    design = sorted(itertools.product(SAMPLE["PLACES_DEG"], SAMPLE["WIDTHS_DEG"]))
    assert sorted(asked[:12]) == sorted(asked[12:]) == design
    assert design != asked[:12] != asked[12:]
    for row in trials[3:]:
        assert 0.2 < float(row["seconds"]) < 1
        assert float(row["error_deg"]) <= int(row["width_deg"]) / 2
    assert (trials[1]["seconds"], float(trials[2]["error_deg"])) == ("", pytest.approx(20, abs=1))
    answers = [(row["block"], row["easy"], row["comment"]) for row in rows(folder, "answers.csv")]
    assert answers == [("1", "2", ""), ("2", "5", "fine;' =1+1")]
    assert {row["participant"] for row in trials} == {"'007"}


def test_taking_the_headset_off_pauses_and_repeats_the_trial(drive, tmp_path):
    user = drive(SAMPLE["build"](tmp_path), rate_hz=30)
    begin(user, "P1")
    show_target(user)
    user.present = False
    user.wait(5)
    assert "Paused" in user.texts()
    assert not user.find("target").visible
    user.present = True
    user.click("Resume")
    show_target(user)
    user.click("target")
    user.step()
    first, second = rows(tmp_path / "participant-P1-1")
    assert (first["outcome"], second["outcome"], float(second["seconds"]) < 1) == ("interrupted", "hit", True)
    assert all(first[key] == second[key] for key in ("trial", "azimuth_deg", "elevation_deg", "width_deg"))


@pytest.mark.parametrize(
    ("typed", "saved"),
    [
        ("../../é", "'../../é"),
        ('a,"b"', 'a,"b"'),
        ("=1+1", "'=1+1"),
        ("a;@b", "a;'@b"),
        ("MAR01", "'MAR01"),
        ("Ann;07", "Ann;'07"),
        ("x" * 300, "x" * 300),
    ],
)
def test_an_id_stays_text_and_a_second_visit_overwrites_nothing(tmp_path, typed, saved):
    for visit in "12":
        SAMPLE["Results"](tmp_path / "data", typed).save("trials.csv", {"visit": visit})
    folders = sorted((tmp_path / "data").iterdir())
    assert [[(row["participant"], row["visit"]) for row in rows(folder)] for folder in folders] == [
        [(saved, "1")],
        [(saved, "2")],
    ]


def test_the_experimenter_holds_the_study_and_takes_notes_without_answering_a_trial(drive, tmp_path):
    user, folder = drive(SAMPLE["build"](tmp_path), rate_hz=30), tmp_path / "participant-P1-1"
    begin(user, "P1")
    show_target(user)
    user.click("note")
    user.type("sneezed")
    user.click("Save note")
    assert [path.name for path in folder.iterdir()] == ["notes.csv"]
    assert rows(folder, "notes.csv")[0]["note"] == "sneezed"
    user.click("Hold the study")
    with pytest.raises(DriverError, match="disabled"):
        user.click("Resume")
    user.click("Hold the study")
    user.click("Resume")
    do_trials(user, 1)
    assert [(row["trial"], row["done"]) for row in rows(folder)] == [("1", "no"), ("1", "yes")]


DOOMED = """
import sys
from raygrip.testing import Driver
from tests.samples.test_experiment import SAMPLE, begin, do_trials
user = Driver(SAMPLE["build"](sys.argv[1], blocks=1), rate_hz=30)
begin(user, "P1")
do_trials(user, 5)
print(flush=True)
input()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGKILL")
def test_after_a_kill_nothing_is_lost_or_repeated(drive, tmp_path):
    command = [sys.executable, "-c", DOOMED, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert child.stdout.readline() == b"\n"
        os.kill(child.pid, signal.SIGKILL)
    for trials, answers in ((7, False), (0, True)):  # the second visit ends in the questionnaire
        with drive(SAMPLE["build"](tmp_path, blocks=1), rate_hz=30) as user:
            begin(user, "P1")
            do_trials(user, trials)
            user.wait_until("About that block")
            if answers:
                answer(user, 3)
                user.click("Finish")
    trials = [row for visit in "12" for row in rows(tmp_path / f"participant-P1-{visit}")]
    assert [int(row["trial"]) for row in trials] == [*range(1, 13)]
    assert len({(row["azimuth_deg"], row["elevation_deg"], row["width_deg"]) for row in trials}) == 12
    assert SAMPLE["Results"](tmp_path, "P1").done_earlier("answers.csv", "block") == {(1,)}


def saved_trials(parent):
    results = SAMPLE["Results"](parent, "Zoë")
    for trial in (1, 12):
        results.save("trials.csv", {"block": 1, "trial": trial, "seconds": 0.5})
    return results.folder / "trials.csv"


def done_before(parent, participant="Zoë"):
    return SAMPLE["Results"](parent, participant).done_earlier("trials.csv", "block", "trial")


def test_a_line_that_is_torn_anywhere_counts_only_if_all_its_data_is_there(tmp_path):
    whole = (path := saved_trials(tmp_path)).read_bytes()
    ends = [place + 3 for place in range(len(whole)) if whole.startswith(b"yes", place)]
    for size in range(len(whole)):
        path.write_bytes(whole[:size])
        assert done_before(tmp_path) == {
            (1, trial) for trial, end in zip((1, 12), ends, strict=True) if end <= size
        }


@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-8")])
def test_a_file_that_a_spreadsheet_saved_resumes_and_stays_as_it_is(tmp_path, separator, encoding):
    head, *lines = csv.reader((path := saved_trials(tmp_path)).read_text("utf-8").splitlines())
    text = "\r\n".join(separator.join([*line, "checked"]) for line in (head, *reversed(lines)))
    path.write_bytes(saved := (text.replace("0.5", "0,5") if separator == ";" else text).encode(encoding))
    assert (done_before(tmp_path), path.read_bytes()) == ({(1, 1), (1, 12)}, saved)
    assert done_before(tmp_path, "Zoé") == set()
    path.write_text(text, "utf-16")
    with pytest.raises(ValueError, match="Save it as CSV in UTF-8"):
        done_before(tmp_path)


@pytest.mark.desktop
def test_a_trial_with_the_mouse_in_the_simulator(tmp_path):
    with SAMPLE["build"](tmp_path) as app:
        app.mode = "simulator"

        def xdotool(*arguments):
            subprocess.run(["xdotool", *map(str, arguments)], check=True)
            app.step()
            app.step()

        def click(entity):
            """The view is symmetric about the window's middle, where a pixel spans `pixel_deg`."""
            x, y, z = app.origin.head[rg.GlobalTransform].to_local(entity[rg.GlobalTransform].position)
            pixels = 1 / math.radians(app.input.mouse.pixel_deg) / -z
            xdotool("mousemove", "--window", window, round(640 + x * pixels), round(360 - y * pixels))
            xdotool("mousedown", 1)
            xdotool("mouseup", 1)

        app.step()
        app.world.resource(rg.Time).speed = 0.01  # so that slow drawing runs into no time limit
        window = int(subprocess.check_output(["xdotool", "search", "--name", "Pointing study"]))
        xdotool("windowfocus", window, "mousemove", "--window", window, 640, 360)
        click(app.world.find("id"))
        xdotool("type", "p9")
        for name in ("Continue", "Begin", "home", "target"):
            click(find(app.world, name))
        click(app.world.find("note"))
        xdotool("type", "w1")  # which would otherwise walk, and take up a hand
        click(find(app.world, "Save note"))
    assert rows(tmp_path / "participant-p9-1", "notes.csv")[0]["note"] == "w1"
    assert [(row["participant"], row["outcome"]) for row in rows(tmp_path / "participant-p9-1")] == [
        ("p9", "hit")
    ]


def test_a_bad_folder_is_refused_before_a_participant_comes(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(FileExistsError):
        SAMPLE["build"](tmp_path / "file")


def test_the_error_is_that_of_the_hand_and_not_of_a_steadied_ray(drive, tmp_path):
    user = drive(SAMPLE["build"](tmp_path))
    begin(user, "1")
    show_target(user)
    user.right.position = user.head.position
    ahead = rg.Quat.looking(user.find("target")[rg.GlobalTransform].position - user.head.position)
    user.right.rotation = ahead
    user.wait(1)
    user.right.rotation, user.right.trigger = ahead * rg.Quat.from_euler(pitch_deg=0.5), 1
    user.step(2)
    (row,) = rows(tmp_path / "participant-1-1")
    assert float(row["error_deg"]) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(
    "text",
    [
        "\r\n;;\r\nblock;trial;done\r\n1;1;yes\r\n;;\r\n\r\n1;12;yes\r\n1;3;no\r\n1;4;y",
        "sep=;\nBlock;Trial;Done\n1,00;1,00;Yes\n1,00;12,00;YES \n",
        ",block,trial,done\r0,1.0,1.0,yes\r1,1.0,12.0,yes\r2,1.0,,\r",  # through pandas, with a torn line
        '"block,""trial"",""done"""\n"1,1,""yes"""\n"1,12,""yes"""\n',  # all in the first column
        'block;trial;done\n1;1;yes\n1,12,"yes"\n',  # saved while the study went on
        'note,block,trial,done\na\u2028b,1,1,yes\n"c;d\ne",1,12,yes\n\0\0\0',
    ],
)
def test_more_ways_in_which_results_are_saved_again(tmp_path, text):
    saved_trials(tmp_path).write_bytes(text.encode("utf-8-sig"))
    assert done_before(tmp_path) == {(1, 1), (1, 12)}


@pytest.mark.parametrize(
    ("first", "again", "other"),
    [
        ("P1", "p1", "P1-1"),
        ("P01", "\uff30\uff10\uff11", "P1"),
        ("Zoë", "ZOE\u0308", "Zoe"),
        ("Юля 7", "юля 7", "Юля_7"),
        ("王芳", "王芳", "王伟"),
        ("किरण", "किरण", "कीरण"),
    ],
)
def test_an_id_in_any_language_resumes_however_it_is_typed(tmp_path, first, again, other):
    (results := SAMPLE["Results"](tmp_path, first)).save("trials.csv", {"block": 1, "trial": 2})
    assert first[0] in results.folder.name
    assert (done_before(tmp_path, again), done_before(tmp_path, other)) == ({(1, 2)}, set())


def test_an_unreadable_visit_can_be_mended_and_a_typed_note_outlasts_closing(drive, tmp_path):
    whole = (path := saved_trials(tmp_path)).read_bytes()
    path.write_bytes(whole.replace(b",12,", b",twelve,"))
    with drive(SAMPLE["build"](tmp_path), rate_hz=30) as user:
        user.click("id")
        user.type("Zoë")
        user.click("Continue")
        user.wait_until("An earlier visit cannot be read")
        path.write_bytes(whole)
        user.click("Try again")
        user.wait_until("Zoë: 2 trials done before")
        user.click("note")
        user.type("felt sick")
    assert [row["note"] for row in rows(tmp_path / "participant-Zoë-2", "notes.csv")] == ["felt sick"]
