"""Trackers and the offset of a recentre, from the Driver to a replay and an export."""

import csv
import pickle

import numpy as np
import pytest

import raygrip as rg
from raygrip.recording import Recording, export
from raygrip.testing import Driver
from raygrip.xr import Device, HeadsetOptions, Input, Pose, Recentered, Trackers


def test_only_roles_and_the_apps_own_names_may_be_unseen():
    app = rg.App(headset=HeadsetOptions(trackers={"tool": "LHR-1"}))
    assert app.input.trackers["tool"] == app.input.trackers["left_foot"] == Pose()
    with Driver(app):
        trackers = app.input.trackers
        assert (dict(trackers), "waist" in trackers, trackers.get("waist")) == ({"tool": Pose()}, False, None)
        with pytest.raises(KeyError, match=r"no tracker 'wiast'.*'waist'.*\['tool'\]"):
            trackers["wiast"]
        assert {pickle.loads(pickle.dumps(app.input))} == {app.input}


@pytest.mark.parametrize("bad", [{"trackers": ["waist"]}, {"trackers": {"tool": 3}}, {"space": "room"}])
def test_bad_options_are_refused(bad):
    with pytest.raises((TypeError, ValueError), match=r"tracker|space"):
        HeadsetOptions(**bad)


@pytest.mark.parametrize(
    ("trackers", "cure"),
    [({"a": Pose()}, "Write Trackers"), (Trackers({"a": Pose((0, 1, 0))}), r"trackers\['a'\].position")],
)
def test_the_trackers_of_a_users_device_are_checked(trackers, cure):
    class Mocap(Device):
        live = False

        def poll(self, feel):
            return Input(trackers=trackers)

    with rg.App(device=Mocap()) as app, pytest.raises(TypeError, match=cure):
        app.step()


def test_a_run_is_replayed_read_and_exported(tmp_path, monkeypatch):
    monkeypatch.setattr("raygrip.recording.reader._BATCH", 2)
    path, seen, offsets = tmp_path / "run.mcap", [], []

    def watched():
        app = rg.App()
        app.add_systems(rg.Update, lambda: seen.append(app.input))
        app.observe(lambda on: offsets.append(on.event.offset), Recentered)
        return app

    (app := watched()).record(path)
    with Driver(app) as user:
        user.step(2)
        user.tracker("tool 1.a").position = 1, 2, 3
        user.head.position, user.head.rotation = (0.5, 1.6, 1), rg.Quat.from_euler(yaw_deg=70)
        user.step()
        user.recenter()
        user.tracker("tool 1.a").tracked = False
        user.recenter(offset_known=False)
    before, after = (given.trackers["tool 1.a"].matrix for given in seen[3:5])
    assert (offsets[0].matrix @ after, offsets[1]) == (pytest.approx(before), None)
    with Driver(watched(), replay=path) as user:
        user.play()
    assert (seen[6:], offsets[2:]) == (seen[:6], offsets[:2])

    assert Recording(path)["trackers.tool 1.a.valid"].tolist() == [False, False, False, True, True, False]
    export(path, tmp_path / "run.npz")
    with np.load(tmp_path / "run.npz") as arrays:
        assert arrays["trackers.tool 1.a.position"][3].tolist() == [1, 2, 3]
    export(path, tmp_path / "run.csv")
    rows = list(csv.DictReader((tmp_path / "run.csv").read_text("utf-8-sig").splitlines()))
    assert (rows[3]["trackers.tool 1.a.position.z"], rows[4]["recenter_offset.position.x"]) == ("3.0", "0.5")


def test_a_recentre_leaves_the_stage_alone():
    with Driver(rg.App(headset=HeadsetOptions(space="stage"))) as user:
        user.head.position = 1, 1.6, 1
        user.recenter()
        assert (user.app.input.head.position, user.app.input.recentered) == ((1, 1.6, 1), False)
