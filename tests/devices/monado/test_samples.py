"""The teleoperation and inspector samples, against a real OpenXR runtime."""

import numpy as np
import pytest

import raygrip as rg
from raygrip.picking import Hovered
from raygrip.recording import Recording
from raygrip.testing.targets import find, visible_texts
from raygrip.xr import HeadsetOptions
from tests.samples.survey import write_survey
from tests.support import sample

from .conftest import Rig

pytestmark = pytest.mark.monado


def wear(app):
    app.mode, app._headset = "headset", HeadsetOptions(render_scale=0.1)
    app.world.insert_resource(rg.Environment(shadows=False))
    rig = Rig(app)
    rig.until(lambda: app.input.focused and app.input.right.aim.valid)
    return rig


def click(rig, name):
    entity = find(rig.app.world, name)
    rig.point("right", (0.2, 1.6, -0.1), entity)
    rig.until(lambda: Hovered in entity)
    rig.step(10)
    for rig.remote.right.trigger in (1, 0):
        rig.step(2)


def test_a_controller_steers_the_arm_through_an_episode(validated, tmp_path, monkeypatch):
    monkeypatch.setattr("raygrip.interaction.clutch.LONGEST_FRAME", 60)  # or a busy machine would let go
    pytest.importorskip("mujoco")
    teleop = sample("teleop")
    with teleop["build"](tmp_path, teleop["Camera"]((80, 60))) as app:
        rig, clutch = wear(app), app.world.find("target")[rg.Clutch]
        rig.point("left", (-0.2, 1.1, -0.4), (-0.2, 2.1, -1))
        rig.step(3)
        click(rig, "Record")
        rig.remote.right.squeeze_force = 1
        rig.until(lambda: clutch.engaged)
        turn, start = app.input.right.grip.rotation, clutch.command.position
        for step in range(1, 11):
            rig.remote.right.pose.set((0.2 + step / 100, 1.6, -0.1), turn)
            rig.remote.right.trigger = step / 10
            rig.step(2)
        hand = app.world.find("hand")[rg.Transform]
        rig.until(lambda: abs(hand.position.x - start.x - 0.08) < 5e-4)
        rig.remote.right.squeeze_force = rig.remote.right.trigger = 0
        rig.step(2)
        click(rig, "Keep")
        rig.remote.close()
    logs = Recording(tmp_path / "001.mcap").logs
    assert logs["pose"].value[-1, :3] == pytest.approx((start.x + 0.08, start.y, start.z), abs=1e-3)
    assert logs["gripper"].value.max() == 1


def test_a_controller_labels_a_cloud(validated, tmp_path):
    write_survey(tmp_path / "survey.ply", 20_000)
    with sample("inspector")["build"](tmp_path / "survey.ply") as app:
        rig = wear(app)
        rig.until(lambda: "Save" in visible_texts(app.world).values())
        for name in ("Brush", "Plant", "model", "Save"):
            click(rig, name)
        with np.load(tmp_path / "survey.ply.labels.npz") as file:
            assert 10 < np.count_nonzero(file["classes"][file["labels"]] == "Plant") < 1000
        rig.remote.close()
