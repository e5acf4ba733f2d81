import csv
import itertools
import math
import subprocess

import pytest

import raygrip as rg
from raygrip.app.loop import Loop
from raygrip.testing.targets import find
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


def test_a_whole_session_saves_every_trial_and_rating(drive, tmp_path):
    user, folder = drive(SAMPLE["build"](tmp_path), rate_hz=30), tmp_path / "participant-007-1"
    user.head.position, user.head.rotation = (0.1, 1.3, 0.1), rg.Quat.from_euler(yaw_deg=-10)
    user.click("Continue")  # without an ID, it asks again
    begin(user, "007")
    seen = []
    for block, rating in enumerate("36"):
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
        user.wait_until("How hard was that block?")
        assert user.audit() == []
        user.click(rating)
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
    ratings = [(row["participant"], row["block"], row["effort"]) for row in rows(folder, "ratings.csv")]
    assert ratings == [("007", "1", "3"), ("007", "2", "6")]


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
    [("../../é", "../../é"), ('a,"b"', 'a,"b"'), ("=1+1", "'=1+1"), ("x" * 300, "x" * 300)],
)
def test_an_id_stays_text_and_a_second_visit_overwrites_nothing(tmp_path, typed, saved):
    for visit in "12":
        SAMPLE["Results"](tmp_path / "data", typed).save("trials.csv", {"visit": visit})
    folders = sorted((tmp_path / "data").iterdir())
    assert [[(row["participant"], row["visit"]) for row in rows(folder)] for folder in folders] == [
        [(saved, "1")],
        [(saved, "2")],
    ]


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
