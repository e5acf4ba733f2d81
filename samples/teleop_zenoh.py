"""Teleoperation of an arm on another machine, where teleop_zenoh_robot.py runs.

Hold the right grip to steer, and pull the trigger to close the gripper.
Usage: python samples/teleop_zenoh.py [tcp/HOST:7447]
"""

import sys

import mujoco
from arm import WORKSPACE, Arm

import raygrip as rg
from raygrip import ui
from raygrip.bridges.mujoco import MujocoView
from raygrip.bridges.zenoh import RobotLink
from raygrip.picking import Intangible


def build(address: str, timeout: float = 0.2) -> rg.App:
    app, picture = rg.App("Teleoperation over Zenoh"), rg.Texture([[0.0]])
    cameras = {"wrist/compressed": picture.update}
    link = RobotLink(app, connect=address, cameras=cameras, z_up=True, timeout=timeout)

    twin = Arm()  # it is never simulated, only posed as the robot says
    view = MujocoView(app, twin.model, grabbable=False)
    view.root[rg.Transform].position = (0, 0.9, -0.95)
    for thing in ("cube", "can", "ball"):  # only the camera knows where these are
        view.root.find(thing).visible = False

    clutch = rg.Clutch("right", scale=0.8, max_speed=0.5, max_turn_deg=120, bounds=WORKSPACE)
    clutch.enabled, clutch.start_from = lambda: link.alive, link.where
    # The body "world" has Z up, so the clutch's commands are in the robot's frame as they are.
    target = app.spawn(clutch, rg.Transform(*twin.hand()), name="target", parent=view.root.find("world"))
    app.spawn(rg.Mesh.axes(0.04), Intangible(), parent=target)

    def status() -> str:
        if not link.alive:
            return f"Waiting for {address}"
        return "Steering" if clutch.engaged else "Hold the right grip to steer"

    monitor = ui.Panel(ui.Label(status), ui.Image(picture, height=360, border_radius=12), width=520)
    app.spawn(monitor, rg.Transform((0.4, 0.5, -0.35)), ui.FaceUser(), Intangible(), parent=view.root)

    def exchange() -> None:
        link.send(clutch.command)
        if link.joints:
            for name, angle in zip(link.joints.names, link.joints.positions, strict=True):
                twin.data.joint(name).qpos = angle
            mujoco.mj_kinematics(twin.model, twin.data)
        view.sync(twin.data)

    app.add_systems(rg.Update, exchange)
    return app


if __name__ == "__main__":
    build(sys.argv[1] if len(sys.argv) > 1 else "tcp/127.0.0.1:7447").run()
