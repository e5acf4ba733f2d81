import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.testing import Driver, DriverError
from tests.support import names, record, sample


def test_tremor_has_the_size_asked_for_and_follows_its_seed(drive):
    def aims(seed):
        user = drive(rg.App())
        user.right.rotation = rg.Quat()
        user.tremble(0.3, seed=seed)
        return np.degrees([user.app.step().input.right.aim.rotation.forward[:2] for _ in range(400)])

    assert aims(1).std(axis=0) == pytest.approx((0.3, 0.3), rel=0.25)
    assert np.array_equal(aims(1), aims(1))
    assert not np.allclose(aims(1), aims(2))


@pytest.mark.parametrize("aim_help", [False, True])
def test_a_dip_makes_a_small_button_miss_unless_aim_help_undoes_it(drive, aim_help):
    user, clicks = drive(rg.App()), []
    user.app.feel.aim_help = aim_help
    user.app.spawn(ui.Panel(ui.Button("Ok", lambda: clicks.append(1))), rg.Transform((0, 1.5, -2)))
    user.hover("Ok")
    user.wait(1)
    user.dip(3)
    user.click("Ok")
    assert len(clicks) == aim_help


def test_a_recentre_moves_every_pose_and_throws_nothing(drive):
    user = drive(sample("hello")["build"]())
    user.head.position, user.head.rotation = (0.5, 1.6, 0.3), rg.Quat.from_euler(yaw_deg=40)
    events = record(user.find("cube"), rg.Grab, rg.Drop)
    user.grab("cube")
    user.recenter()
    given = user.app.input
    assert given.recentered
    assert (*given.head.position, *given.head.rotation) == pytest.approx((0, 1.6, 0, 0, 0, 0, 1))
    user.drop()
    assert not user.app.input.recentered
    assert names(events) == ["Grab", "Drop"]
    assert events[1].velocity.length < 0.01


def test_a_long_frame_is_long_in_real_time_and_clamped_in_the_apps(drive):
    user = drive(rg.App())
    user.stall(2)
    time = user.app.world.resource(rg.Time)
    assert (time.real_delta, time.delta) == (pytest.approx(2 + 1 / 90), 0.25)
    user.step()
    assert time.real_delta == pytest.approx(1 / 90)


def test_a_random_user_does_real_things_the_same_way_for_a_seed_and_leaves_nothing_held(drive):
    def run(seed):
        user = drive(sample("hello")["build"]())
        events = record(user.app, rg.Click, rg.Cancel, rg.Grab, rg.Drop)
        user.wander(900, seed=seed)
        return names(events), user.find("cube")[rg.Transform].position

    happened, place = run(1)
    assert {"Click", "Grab", "Drop"} <= set(happened)
    assert happened.count("Grab") == happened.count("Drop")
    assert run(1) == (happened, place) != run(2)


def test_a_failure_under_the_random_user_names_the_frame_and_seed(drive):
    user = drive(rg.App())
    user.app.spawn(ui.Panel(ui.Button("Fail", lambda: 1 / 0)), rg.Transform((0, 1.5, -1)))
    with pytest.raises(ZeroDivisionError) as caught:
        user.wander(2000, seed=7)
    assert "wander(seed=7)" in caught.value.__notes__[-1]


@pytest.mark.gl
def test_screenshots_are_compared_with_a_tolerance(drive, tmp_path, monkeypatch):
    user, kept = drive(sample("hello")["build"]()), tmp_path / "shots" / "hello.png"
    with pytest.raises(DriverError, match="RAYGRIP_UPDATE_SCREENSHOTS=1"):
        user.assert_looks_like(kept)
    with monkeypatch.context() as updating:
        updating.setenv("RAYGRIP_UPDATE_SCREENSHOTS", "1")
        user.assert_looks_like(kept)
    user.find("cube").insert(rg.Material("#fc6347"))
    user.assert_looks_like(kept)
    assert [path.name for path in kept.parent.iterdir()] == ["hello.png"]
    user.find("cube").insert(rg.Material("teal"))
    with pytest.raises(DriverError, match=r"% of the pixels differ.*hello.diff.png"):
        user.assert_looks_like(kept)
    assert kept.with_suffix(".diff.png").exists()
    user.assert_looks_like(kept, share=0.05)


def test_a_stall_shows_as_missed_frames():
    with Driver(rg.App(), rate_hz=100) as user:
        user.stall(0.03)
        assert (user.app.input.display_hz, user.app.input.missed_frames) == (100, 3)
        user.step()
        assert user.app.input.missed_frames == 0
