"""The operator's sample under the Driver, and the robot's in a process of its own."""

import subprocess
import sys

import pytest

import raygrip as rg
from raygrip.testing import Driver
from tests.bridges.test_zenoh import free_address, until
from tests.support import ROOT, sample

pytestmark = pytest.mark.gl


def test_the_arm_follows_the_hand_and_its_loss_lets_the_clutch_go(monkeypatch):
    pytest.importorskip("mujoco")
    pictures, update = [], rg.Texture.update
    monkeypatch.setattr(rg.Texture, "update", lambda self, rgb: (pictures.append(rgb), update(self, rgb)))
    monkeypatch.setattr("raygrip.interaction.clutch_command.LONGEST_FRAME", 60)
    address = free_address()
    app = sample("teleop_zenoh")["build"](address, timeout=10)  # so that a busy machine makes no lapse
    pictures.clear()  # of the arm's own textures
    clutch, hand = app.world.find("target")[rg.Clutch], app.world.find("hand")[rg.GlobalTransform]
    fingers = [app.world.find(f"{side} finger")[rg.GlobalTransform] for side in ("left", "right")]
    program = f"import teleop_zenoh_robot as robot; robot.serve({address!r}, timeout=10)"
    with (
        Driver(app) as user,
        subprocess.Popen([sys.executable, "-c", program], cwd=ROOT / "samples") as robot,
    ):
        try:
            until(lambda: "Hold the right grip to steer" in user.texts() and pictures, user.step)
            start, width = hand.position, fingers[0].position.distance(fingers[1].position)
            user.right.squeeze = 1
            user.step()
            # The Driver outruns a busy robot, which refuses to start unless the first goal it sees is near.
            user.right.position += (0.02, 0.01, 0)
            until(lambda: hand.position.distance(start) > 0.01, user.step)
            user.right.position += (0.08, 0.04, 0)
            user.right.trigger = 1
            until(lambda: hand.position.distance(start + rg.Vec3(0.08, 0.04, 0)) < 0.003, user.step)
            until(lambda: fingers[0].position.distance(fingers[1].position) < width - 0.07, user.step)
            assert "Steering" in user.texts()
            assert pictures[-1].shape == (240, 320, 3) and pictures[-1].std() > 10
        finally:
            robot.kill()
        until(lambda: not clutch.engaged, lambda: user.step(50))
        user.wait_until(f"Waiting for {address}")
