"""Trackers through both extensions, and the spaces in which they are given."""

import time

import numpy as np
import pytest

import raygrip as rg
from raygrip.xr import Pose, Recentered

from .conftest import steps, until

xr = pytest.importorskip("xr", reason="pyopenxr does not load here")
VIVE, XDEV = "XR_HTCX_vive_tracker_interaction", "XR_MNDX_xdev_space"
Space = xr.ReferenceSpaceType


@pytest.mark.parametrize("mode", ["headset", "tracking"])
@pytest.mark.parametrize(("extension", "name"), [(VIVE, "waist"), (XDEV, "LHR-1")])
def test_a_tracker_comes_moves_is_lost_and_goes(runtime, start, monkeypatch, mode, extension, name):
    monkeypatch.setattr("raygrip.devices.openxr.trackers.SEARCH_NS", 10**7 if extension == XDEV else 10**15)
    runtime.extensions.add(extension)
    app = start(mode, tracking_hz=500)
    assert dict(app.input.trackers) == {}
    tracker = runtime.connect("LHR-1", "waist", position=(0.5, 1, -2))
    tracker.velocity = 0, 0, 2
    until(app, lambda: name in app.input.trackers)
    pose = app.step().input.trackers[name]
    assert (pose.position, pose.velocity, pose.tracked) == ((0.5, 1, -2), (0, 0, 2), True)
    tracker.flags = 3
    pose = app.step().input.trackers[name]
    assert (pose.valid, pose.tracked) == (True, False)
    runtime.disconnect(tracker)
    assert dict(steps(app, 2)[-1].trackers) == {name: Pose()}
    runtime.connect("LHR-1", "waist", position=(1, 1, 1))
    assert until(app, lambda: app.input.trackers[name].valid).trackers[name].position == (1, 1, 1)
    runtime.dashboard = True
    assert not until(app, lambda: not app.input.focused).trackers[name].valid


def test_without_trackers_a_frame_makes_no_further_call(runtime, start, monkeypatch):
    monkeypatch.setattr("raygrip.devices.openxr.trackers.SEARCH_NS", 10**15)

    def calls():
        with start() as app:
            app.step()
            runtime.calls.clear()
            app.step()
            return list(runtime.calls)

    plain = calls()
    runtime.extensions |= {VIVE, XDEV}
    assert calls() == plain
    assert plain.count("xrLocateSpace") == 5


def test_roles_that_a_runtime_refuses_cost_no_others(runtime, start, caplog):
    runtime.extensions.add(VIVE)
    runtime.unknown_roles = "handheld_object", "left_wrist"
    runtime.connect("LHR-1", "camera")
    runtime.connect("LHR-2")
    assert {name: pose.valid for name, pose in start().input.trackers.items()} == {"camera": True}
    assert caplog.text.count("a tracker has no role") == 1


def test_an_app_names_devices_and_hears_of_those_that_are_missing(runtime, start, caplog):
    runtime.extensions.add(XDEV)
    for serial, name in (("H", "Index HMD"), ("C", "Index Controller"), ("T", "Tundra Tracker")):
        runtime.connect(serial, name=name)
    trackers = start(trackers={"tool": "C", "base": "LHR-9"}).input.trackers
    assert {name: pose.valid for name, pose in trackers.items()} == {"tool": True, "base": False, "T": True}
    assert "['LHR-9'] are not connected yet. The runtime offers ['C', 'T', 'H']" in caplog.text


def test_a_tracker_that_freezes_is_no_longer_tracked(runtime, start, monkeypatch):
    monkeypatch.setattr("raygrip.devices.openxr.stillness.FROZEN_SECONDS", 0.05)
    runtime.extensions.add(VIVE)
    tracker = runtime.connect("LHR-1", "waist")
    app = start()
    for step in range(12):
        tracker.position = step, 1, 0
        assert app.step().input.trackers["waist"].tracked
    time.sleep(0.06)
    runtime.right.position += (0.01, 0, 0)
    given = app.step().input
    assert (given.connected, given.trackers["waist"].valid, given.trackers["waist"].tracked) == (
        True,
        True,
        False,
    )


def recentre(runtime, space, position=None, yaw_deg=0):
    turn = rg.Quat.from_euler(yaw_deg=yaw_deg)
    pose = xr.Posef(xr.Quaternionf(*turn), xr.Vector3f(*position or (0, 0, 0)))
    runtime.events.append(xr.EventDataReferenceSpaceChangePending(None, space, 1, bool(position), pose))


def offsets(app):
    heard = []
    app.observe(lambda on: heard.append(on.event.offset), Recentered)
    return heard


def test_the_offsets_of_a_frame_add_up(runtime, start):
    app = start()
    heard = offsets(app)
    recentre(runtime, Space.LOCAL, (9, 9, 9))
    recentre(runtime, Space.LOCAL_FLOOR, (1, 0, 0), yaw_deg=90)
    recentre(runtime, Space.LOCAL_FLOOR, (0, 0, -2))
    first, second = steps(app, 2)
    assert heard == [first.recenter_offset]
    assert (*heard[0].position, *heard[0].rotation.forward) == pytest.approx((-1, 0, 0, -1, 0, 0), abs=1e-6)
    assert not second.recenter_offset.valid


def test_an_untold_offset_is_measured_only_against_a_stage_that_stayed(runtime, start):
    app = start()
    heard = offsets(app)
    runtime.stage = rg.Vec3(1, 0, 2), rg.Quat.from_euler(yaw_deg=30)
    recentre(runtime, Space.LOCAL)
    app.step()
    assert heard.pop().matrix @ Pose(*runtime.stage).matrix == pytest.approx(np.eye(4), abs=1e-6)
    recentre(runtime, Space.LOCAL)
    app.step()
    runtime.stage = rg.Vec3(), rg.Quat()
    recentre(runtime, Space.LOCAL)
    recentre(runtime, Space.STAGE)
    app.step()
    assert heard == [None, None]


def test_the_stage_ignores_a_recentre_and_its_lack_is_told(runtime, start, caplog):
    with start(space="stage") as app:
        recentre(runtime, Space.LOCAL_FLOOR, (1, 0, 0))
        assert (app.step().input.recentered, runtime.base.kind) == (False, Space.STAGE)
    assert "no stage" not in caplog.text
    runtime.spaces.remove(Space.STAGE)
    start(space="stage")
    assert "offers no stage" in caplog.text
