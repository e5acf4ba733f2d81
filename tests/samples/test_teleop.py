import numpy as np
import pytest

import raygrip as rg
from raygrip.recording import Recording
from tests.support import sample

SAMPLE = sample("teleop")


@pytest.fixture
def camera():
    return SAMPLE["Camera"]()


@pytest.fixture
def user(drive, tmp_path, camera):
    user = drive(SAMPLE["build"](tmp_path, camera))
    user.left.position, user.left.rotation = (-0.2, 1.15, -0.35), rg.Quat()
    user.right.position = (0.2, 1.3, -0.2)
    user.step()
    return user


def steer(user, offset):
    user.right.squeeze = 1
    user.step()
    for _ in range(30):
        user.right.position += rg.Vec3(*offset) / 30
        user.step()


def test_an_episode_is_steered_named_and_kept_and_the_next_discarded(user, tmp_path):
    assert user.audit() == []
    user.click("Record")
    steer(user, (0.1, -0.1, 0.05))
    assert "Steering" in user.texts()
    user.right.trigger = 1
    user.step(20)
    user.right.trigger = user.right.squeeze = 0
    user.step()
    user.click("episode name")
    user.type("../pick: café")
    user.press_key("enter")
    user.click("Keep")
    user.click("Record")
    user.click("Discard")
    assert "Discarded episode 2" in user.texts()

    assert [path.name for path in tmp_path.iterdir()] == ["001-pick-café.mcap"]
    episode = Recording(tmp_path / "001-pick-café.mcap")
    positions = episode.logs["pose"].value[:, :3]
    assert positions[0] == pytest.approx((0.05, 0.3, 0))
    assert positions[-1] - positions[0] == pytest.approx(0.8 * np.array((0.1, -0.1, 0.05)))
    assert np.count_nonzero(episode.logs["gripper"].value) == 20
    assert episode.markers.value.tolist() == ["../pick: café"]


def test_clicking_the_panel_never_moves_the_gripper(user, tmp_path):
    user.dip(1)  # so that the trigger travels, as a real one does
    for text in ("Record", "episode name"):
        user.click(text)
    user.press_key("enter")
    user.click("Keep")
    episode = Recording(tmp_path / "001.mcap")
    assert len(np.unique(episode["right.trigger.value"])) > 5
    assert not episode.logs["gripper"].value.any()


def test_the_arm_stays_within_reach_and_above_the_table(user):
    steer(user, (2, -1, 0))
    position = user.find("target")[rg.Transform].position
    assert position.distance(SAMPLE["SHOULDER"]) < 2 * SAMPLE["LINK"]
    assert position.y > SAMPLE["HAND"]


def test_an_episode_that_is_cut_off_stays_and_keeps_its_number(user, drive, tmp_path, camera):
    user.click("Record")
    user.close()
    assert len(Recording(tmp_path / "001-unfinished.mcap").time)
    user = drive(SAMPLE["build"](tmp_path, camera))
    user.left.position, user.left.rotation = (-0.2, 1.15, -0.35), rg.Quat()
    user.step()
    user.click("Record")
    assert "Recording episode 2" in user.texts()


def test_the_cameras_thread_feeds_the_picture(user, camera):
    assert not camera.picture.pixels[..., :3].any()
    camera.start()
    user.wait_until(lambda: camera.picture.pixels[..., :3].any(), timeout=1000)
    camera.stopped.set()
    camera.join()
    assert (camera.picture.pixels[..., :3] == (51, 191, 140)).all(axis=-1).any()


def test_the_gripper_closes_while_the_hand_points_at_the_cameras_picture(user, tmp_path):
    user.click("Record")
    user.right.rotation = rg.Quat.looking(SAMPLE["TABLE"] + rg.Vec3(0.45, 0.5, -0.4) - user.right.position)
    user.step(60)
    user.right.trigger = 1
    user.step(5)
    user.close()
    assert Recording(tmp_path / "001-unfinished.mcap").logs["gripper"].value.any()


def test_a_bad_folder_is_refused_at_the_start(tmp_path, camera):
    (tmp_path / "file").touch()
    with pytest.raises(FileExistsError):
        SAMPLE["build"](tmp_path / "file", camera)
