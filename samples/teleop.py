"""Teleoperation: hold the right grip to steer an arm, and pull the trigger to close its gripper.

The panel on the left wrist records episodes. Usage: python samples/teleop.py [FOLDER]
"""

import math
import re
import sys
import threading
from pathlib import Path

import numpy as np

import raygrip as rg
from raygrip import ui
from raygrip.interaction import Pointers
from raygrip.picking import Intangible
from raygrip.recording import Recorder

TABLE = rg.Vec3(0, 1.0, -1.15)
SHOULDER = rg.Vec3(-0.3, 0.14, -0.15)  # this and all below are measured from the middle of the table
LINK = 0.38
HAND = 0.13
SHELL, JOINT = rg.Material("#e9ecf2", roughness=0.35), rg.Material("#f08a24", roughness=0.4)


class Camera(threading.Thread):
    """Stands in for a camera that looks down from the gripper. Put your own capture loop in `run`."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.picture = rg.Texture(np.zeros((180, 240)))
        self.position = rg.Vec3(0, 0.3, 0)
        self.stopped = threading.Event()

    def run(self) -> None:
        down, across = np.mgrid[-0.75:0.75:180j, -1:1:240j]
        while not self.stopped.wait(1 / 30):
            x, height, z = self.position
            x_seen, z_seen = x + across * height, z + down * height
            frame = np.where(
                (x_seen // 0.1 + z_seen // 0.1)[..., None] % 2, (0.5, 0.53, 0.6), (0.4, 0.43, 0.5)
            )
            frame[np.hypot(x_seen - 0.15, z_seen - 0.05) < 0.06] = 0.2, 0.75, 0.55
            self.picture.update(frame)


class Arm:
    """Two links and a gripper. Send `follow`'s arguments to your own robot."""

    def __init__(self, app: rg.App, table: rg.Entity) -> None:
        def part(mesh: rg.Mesh, material: rg.Material, parent: rg.Entity, at: rg.VecLike) -> rg.Entity:
            return app.spawn(mesh, material, rg.Transform(at), parent=parent)

        part(rg.Mesh.cylinder(0.07, SHOULDER.y), SHELL, table, SHOULDER * (1, 0.5, 1))
        self.links = [part(rg.Mesh.sphere(radius), JOINT, table, SHOULDER) for radius in (0.06, 0.05)]
        for link, width in zip(self.links, (0.07, 0.055), strict=True):
            part(rg.Mesh.box((width, width, LINK), radius=0.02), SHELL, link, (0, 0, -LINK / 2))
        self.wrist = part(rg.Mesh.sphere(0.04), JOINT, table, SHOULDER)
        part(rg.Mesh.box((0.12, 0.035, 0.05), radius=0.01), SHELL, self.wrist, (0, -0.045, 0))
        finger = rg.Mesh.box((0.014, 0.075, 0.03), radius=0.004)
        self.fingers = [part(finger, rg.Material("#39404d"), self.wrist, (0, 0, 0)) for _ in range(2)]
        self.closed = 0.0

    def reachable(self, position: rg.Vec3) -> rg.Vec3:
        offset = rg.Vec3(position.x, max(position.y, HAND + 0.02), position.z) - SHOULDER
        return SHOULDER + offset * min(1, 1.98 * LINK / offset.length)

    def follow(self, position: rg.Vec3, rotation: rg.Quat, closed: float) -> None:
        reach = position - SHOULDER
        bend_deg = math.degrees(math.acos(reach.length / (2 * LINK)))
        upper = rg.Quat.looking(reach) * rg.Quat.from_euler(pitch_deg=bend_deg)
        self.links[0].insert(rg.Transform(SHOULDER, upper))
        self.links[1].insert(rg.Transform(SHOULDER + upper.forward * LINK).look_at(position))
        self.wrist.insert(rg.Transform(position, rotation))
        for finger, side in zip(self.fingers, (-1, 1), strict=True):
            finger[rg.Transform].position = (side * (0.047 - 0.04 * closed), -0.095, 0)
        self.closed = closed


class Episodes:
    """An episode is on disk from its first frame, so one that is cut off stays there as "unfinished"."""

    def __init__(self, app: rg.App, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)  # so that a bad one fails before the arm moves
        self.app, self.folder = app, folder
        self.recorder: Recorder | None = None
        self.name = ui.TextInput(placeholder="Episode name", name="episode name")
        self.status = ui.Label("Ready", muted=True)
        self.record = ui.Button("Record", self.start, primary=True)
        self.keep = ui.Button("Keep", lambda: self.finish(keep=True), disabled=True)
        self.discard = ui.Button("Discard", lambda: self.finish(keep=False), disabled=True)
        buttons = ui.Row(self.record, self.keep, self.discard)
        app.spawn(ui.Panel(self.status, self.name, buttons, pixel_size=0.00065), ui.OnWrist("left"))

    def start(self) -> None:
        numbers = (re.match(r"\d+", path.name) for path in self.folder.glob("*.mcap"))
        self.number = 1 + max((int(number[0]) for number in numbers if number), default=0)
        self.recorder = self.app.record(self.folder / f"{self.number:03}-unfinished.mcap")
        self.show(f"Recording episode {self.number}")

    def finish(self, keep: bool) -> None:
        assert self.recorder is not None
        self.app.mark(self.name.value)  # as it was typed, which a file's name cannot always be
        recorder, self.recorder = self.recorder, None
        recorder.stop()
        if keep:
            words = re.findall(r"\w+", self.name.value[:40])
            recorder.path.rename(self.folder / ("-".join([f"{self.number:03}", *words]) + ".mcap"))
        else:
            recorder.path.unlink()
        outcome = "Kept" if keep else "Discarded"
        self.show(f"Cut short: {recorder.error}" if recorder.error else f"{outcome} episode {self.number}")

    def show(self, status: str) -> None:
        self.status.text = status
        self.record.disabled = self.recorder is not None
        self.keep.disabled = self.discard.disabled = self.recorder is None


def build(folder: Path, camera: Camera) -> rg.App:
    app = rg.App("Teleoperation")
    table = app.spawn(rg.Transform(TABLE))
    top = rg.Mesh.box((1.2, 0.04, 0.8), radius=0.015)
    app.spawn(top, rg.Material("#727a8a"), rg.Transform((0, -0.02, 0)), parent=table)
    app.spawn(rg.Mesh.cylinder(0.06, 0.96), rg.Material("#39404d"), rg.Transform((0, -0.52, 0)), parent=table)
    app.spawn(
        rg.Mesh.cylinder(0.06, 0.004), rg.Material("#33bf8c"), rg.Transform((0.15, 0, 0.05)), parent=table
    )
    monitor = ui.Panel(ui.Label("Gripper camera"), ui.Image(camera.picture, border_radius=12), width=520)
    # Intangible, or it would take the trigger from a hand that happens to point at it.
    app.spawn(monitor, rg.Transform((0.45, 0.5, -0.4)), ui.FaceUser(), Intangible(), parent=table)

    arm = Arm(app, table)
    Episodes(app, folder)
    clutch = rg.Clutch("right", scale=0.8)
    target = app.spawn(clutch, rg.Mesh.axes(0.1), rg.Transform((0.05, 0.3, 0)), name="target", parent=table)
    hint = ui.WorldLabel("Hold the right grip to steer", 0.032)
    app.spawn(hint, rg.Transform((-0.3, 0.62, -0.2)), parent=table)

    def control(given: rg.Res[rg.Input], pointers: rg.Res[Pointers]) -> None:
        pose, hand = target[rg.Transform], given.right
        pose.position = camera.position = arm.reachable(pose.position)
        # Without the hand, or while it clicks, the gripper keeps hold of what it has.
        listening = hand.grip.valid and not pointers.taken("right", "trigger")
        arm.follow(pose.position, pose.rotation, hand.trigger.value if listening else arm.closed)
        hint.text = "Steering" if clutch.engaged else "Hold the right grip to steer"
        app.log("pose", [*pose.position, *pose.rotation])
        app.log("gripper", arm.closed)

    app.add_systems(rg.Update, control)
    return app


if __name__ == "__main__":
    camera = Camera()
    camera.start()
    build(Path(sys.argv[1] if len(sys.argv) > 1 else "episodes"), camera).run()
    camera.stopped.set()
