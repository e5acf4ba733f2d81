"""Monado simulates no tracker, so a controller is asked for by its serial number."""

import os
import subprocess
from pathlib import Path

import pytest

import raygrip as rg
from raygrip.recording import Recording
from raygrip.render.plugin import Rendering
from raygrip.ui.widgets.dialog import OpenDialogs

from .conftest import Rig, hello

pytestmark = pytest.mark.monado
TOOL = {"tool": "Remote Left Controller"}


def recentre(rig):
    rig.remote.head.pose.set((0.4, 1.6, -0.3), rg.Quat.from_euler(yaw_deg=40))
    before = rig.step(3).input
    control = Path(os.environ["XR_RUNTIME_JSON"]).parents[3] / "bin/monado-ctl"
    subprocess.run([control, "-c"], stdout=subprocess.DEVNULL, check=True, timeout=20)
    return before, [rig.step().input for _ in range(4)]


@pytest.mark.parametrize("mode", ["headset", "tracking"])
def test_a_device_is_tracked_on_the_stage_through_a_recentre(mode, tmp_path):
    options = rg.HeadsetOptions(render_scale=0.1, mirror=False, trackers=TOOL, space="stage")
    with rg.App(mode=mode, headset=options) as app:
        app.world.resource(Rendering).paint = lambda views: None
        app.record(tmp_path / "run.mcap")
        rig, turn = Rig(app), rg.Quat.from_euler(yaw_deg=30)
        rig.remote.left.pose.set((0.3, 0.9, -0.5), turn)
        rig.until(lambda: app.input.trackers["tool"].tracked, 10)
        before, after = recentre(rig)
        for given in (before, *after):
            assert (list(given.trackers), given.recentered) == (["tool"], False)
            tool = given.trackers["tool"]
            assert (*tool.position, *tool.rotation) == pytest.approx((0.3, 0.9, -0.5, *turn), abs=1e-5)
        rig.remote.left.active = False
        rig.until(lambda: not app.input.trackers["tool"].valid, 10)
        rig.remote.close()
    read = Recording(tmp_path / "run.mcap")
    assert read["trackers.tool.position"][read["trackers.tool.valid"]][-1] == pytest.approx((0.3, 0.9, -0.5))


@pytest.mark.parametrize("mode", ["headset", "tracking"])
def test_a_recentre_has_the_offset_that_takes_new_poses_to_old(validated, mode):
    with hello(mode, mirror=False) as app:
        app.world.resource(Rendering).paint = lambda views: None
        rig, heard = Rig(app), []
        app.observe(lambda on: heard.append(on.event.offset), rg.xr.Recentered)
        rig.until(lambda: app.input.right.grip.tracked)
        before, after = recentre(rig)
        [offset] = heard
        assert after[-1].right.grip.position.distance(before.right.grip.position) > 0.1
        assert offset.matrix @ after[-1].right.grip.matrix == pytest.approx(
            before.right.grip.matrix, abs=1e-5
        )
        rig.remote.close()


def test_a_probe_on_a_controller_aligns_a_model():
    with hello("tracking", space="stage") as app:
        rig, model, tip = Rig(app), app.spawn(rg.Transform()), rg.Vec3(0, 0.02, -0.1)
        points = {"a": (0, 0, 0), "b": (0.5, 0, 0), "c": (0, 0, 0.3)}
        rig.until(lambda: app.input.right.grip.tracked)
        script = app.start(app.align(model, points, tip=tip))
        for index, point in enumerate([(9, 9, 9), *points.values()]):
            turn = rg.Quat.from_euler(yaw_deg=70 * index, pitch_deg=-40)
            rig.remote.right.pose.set(rg.Vec3(1, 0.8, -1) + point - turn * tip, turn)
            for button in ("trigger", "b_click")[
                : 1 if index else 2
            ]:  # the first is a slip, and is taken back
                for value in (0, 1, 0):
                    setattr(rig.remote.left, button, value)
                    rig.step(3)
        [dialog] = app.world.resource(OpenDialogs).shown()
        dialog.close("Apply")
        rig.until(lambda: script.done, 5)
        assert script.result().error < 1e-5
        assert model[rg.Transform].position == pytest.approx((1, 0.8, -1), abs=1e-5)
        rig.remote.close()
