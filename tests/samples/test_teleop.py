import numpy as np
import pytest

import raygrip as rg
from raygrip.recording import Recording, export
from tests.recording.test_schemas import bag, numbers
from tests.support import sample

pytest.importorskip("mujoco")
pytestmark = pytest.mark.gl
SAMPLE = sample("teleop")


@pytest.fixture
def camera():
    return SAMPLE["Camera"]((80, 60), fps=10)


@pytest.fixture
def user(drive, tmp_path, camera):
    user = drive(SAMPLE["build"](tmp_path, camera))
    user.left.position, user.left.rotation = (-0.2, 1.15, -0.35), rg.Quat()
    user.right.position = (0.2, 1.3, -0.2)
    user.step()
    return user


def where(user, name):
    """In the robot's frame."""
    return user.find(name)[rg.Transform].position


def steer(user, goal):
    user.right.squeeze = 1
    user.step()
    x, y, z = (rg.Vec3(*goal) - where(user, "target")) / 0.8 / 30
    for _ in range(30):
        user.right.position += (x, z, -y)
        user.step()
    user.wait(0.4)


def pull(user, value):
    user.right.trigger = value
    user.wait(0.4)


def test_the_cube_is_put_on_the_tray_in_an_episode_that_is_kept_and_the_next_discarded(user, tmp_path):
    assert user.audit() == []
    user.click("Record")
    cube = where(user, "cube")
    steer(user, (cube.x, cube.y, 0.12))
    assert "Steering" in user.texts()
    steer(user, cube)
    pull(user, 1)
    steer(user, (0.2, 0.12, 0.15))
    assert where(user, "cube") == pytest.approx((0.2, 0.12, 0.15), abs=0.01)
    steer(user, (0.2, 0.12, 0.03))
    pull(user, 0)
    user.right.squeeze = 0
    user.step()
    assert where(user, "cube") == pytest.approx((0.2, 0.12, 0.024), abs=0.01)
    user.right.position = (0.2, 1.3, -0.2)
    user.click("episode name")
    user.type("../pick: café")
    user.press_key("enter")
    user.click("Keep")
    user.click("Record")
    user.click("Discard")
    assert "Discarded episode 2" in user.texts()
    user.click("Reset")
    assert where(user, "cube") == pytest.approx(cube, abs=0.001)

    assert [path.name for path in tmp_path.iterdir()] == ["001-pick-café.mcap"]
    episode = Recording(tmp_path / "001-pick-café.mcap")
    assert episode.logs["pose"].value[-1, :3] == pytest.approx((0.2, 0.12, 0.03), abs=0.002)
    assert episode.logs["joints"].value.shape[1] == 6
    assert episode.logs["gripper"].value.max() == 1
    pictures = episode.images["wrist"][::5]
    assert max(np.count_nonzero(each[..., 0] > 3.0 * each[..., 1]) for each in pictures) > 100  # the red cube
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


def test_the_arm_stays_within_its_workspace(user):
    steer(user, (0.6, 0, -0.2))
    user.wait(0.5)
    assert where(user, "target") == pytest.approx((0.25, 0, 0.018), abs=0.002)


def test_an_episode_that_is_cut_off_stays_and_keeps_its_number(user, drive, tmp_path, camera):
    user.click("Record")
    user.close()
    assert len(Recording(tmp_path / "001-unfinished.mcap").time)
    user = drive(SAMPLE["build"](tmp_path, camera))
    user.left.position, user.left.rotation = (-0.2, 1.15, -0.35), rg.Quat()
    user.step()
    user.click("Record")
    assert "Recording episode 2" in user.texts()


def test_the_monitor_shows_the_wrist_camera(user, camera):
    assert camera.picture.size == (80, 60)
    assert (camera.picture.pixels[..., 1] > 2.0 * camera.picture.pixels[..., 0]).any()  # the green tray


def test_the_trigger_does_nothing_with_nobody_in_the_headset(user, tmp_path):
    user.click("Record")
    steer(user, (0.1, 0, 0.2))
    user.present = False
    user.step(3)
    pull(user, 1)
    user.close()
    assert not Recording(tmp_path / "001-unfinished.mcap").logs["gripper"].value.any()


@pytest.mark.parametrize("place", [(0.45, 1.32, -1.3), (0.1, 0.92, -0.87)], ids=["monitor", "cube"])
def test_the_gripper_closes_wherever_the_hand_points(user, tmp_path, place):
    user.click("Record")
    user.right.point_at(place)
    user.step(30)
    user.right.squeeze = 1
    user.step(3)
    user.right.trigger = 1
    user.step(5)
    user.close()
    assert Recording(tmp_path / "001-unfinished.mcap").logs["gripper"].value.any()


def test_a_bad_folder_is_refused_at_the_start(tmp_path, camera):
    (tmp_path / "file").touch()
    with pytest.raises(FileExistsError):
        SAMPLE["build"](tmp_path / "file", camera)


def test_an_export_has_the_commanded_pose_in_the_robots_frame(user, tmp_path):
    pytest.importorskip("rosbags")
    user.click("Record")
    steer(user, (0.1, 0.05, 0.2))
    user.close()
    found = bag(*export(tmp_path / "001-unfinished.mcap", tmp_path / "out.mcap", schemas="ros2"))
    goal = found["/logs/pose"][-1]
    assert goal.header.frame_id == "base_link"
    assert numbers(goal.pose)[:3] == pytest.approx((0.1, 0.05, 0.2), abs=0.002)
    assert len(found["/logs/joints"][-1].name) == 6 and found["/images/wrist/compressed"]
