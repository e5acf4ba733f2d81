"""Draws the picture of docs/interaction.md again: `python -m tests.interaction.picture`."""

import raygrip as rg
from raygrip.testing import Driver
from tests.support import ROOT, sample


def pose(user):
    """A bare hand holds a gem over a socket, while a controller aims a teleport."""
    user.head.position, user.head.rotation = (0, 1.6, 0.1), rg.Quat.from_euler(pitch_deg=-19)
    left, right = user.left, user.right
    left.bare, left.rotation = True, rg.Quat.from_euler(yaw_deg=-35, pitch_deg=5, roll_deg=25)
    left.trigger = 0.5
    left.tip = user.find("ruby")[rg.GlobalTransform].position + rg.Vec3(-0.02, 0.03, 0.02)
    user.step(2)
    left.trigger = 1
    user.step()
    left.position += (0.12, 0.08, -0.2)
    right.position, right.rotation = (0.075, 1.35, -0.36), rg.Quat.from_euler(yaw_deg=-28, pitch_deg=4)
    right.stick = (0, 1)
    user.wait(0.3)


if __name__ == "__main__":
    with Driver(sample("playground")["build"]()) as user:
        pose(user)
        user.screenshot(ROOT / "docs" / "images" / "playground.png")
