"""Teleoperation: hold the right grip to steer a MuJoCo arm, and pull the trigger to close its gripper.

The panel on the left wrist records episodes. Usage: python samples/teleop.py [FOLDER]
"""

import re
import sys
from pathlib import Path

from arm import JOINTS, WORKSPACE, Arm

import raygrip as rg
from raygrip import ui
from raygrip.bridges.mujoco import MujocoView
from raygrip.picking import Intangible


class Camera:
    """Shows and logs what the arm's wrist camera sees."""

    def __init__(self, size: tuple[int, int] = (320, 240), fps: float = 30) -> None:
        self.size, self.period, self.due = size, 1 / fps, 0.0
        self.picture = rg.Texture([[0.0]])

    def update(self, app: rg.App, arm: Arm, seconds: float) -> None:
        self.due -= seconds
        if self.due <= 0:
            self.due %= self.period
            self.picture.update(image := arm.picture(*self.size))
            app.log_image("wrist", image)


class Episodes:
    """An episode is on disk from its first frame, so one that is cut off stays there as "unfinished"."""

    def __init__(self, app: rg.App, folder: Path, reset: ui.Button) -> None:
        folder.mkdir(parents=True, exist_ok=True)  # so that a bad one fails before the arm moves
        self.app, self.folder, self.reset = app, folder, reset
        self.name = ui.TextInput(placeholder="Episode name", name="episode name")
        self.status = ui.Label("Ready", muted=True)
        self.record = ui.Button("Record", self.start, primary=True)
        self.keep = ui.Button("Keep", lambda: self.finish(keep=True), disabled=True)
        self.discard = ui.Button("Discard", lambda: self.finish(keep=False), disabled=True)
        buttons = ui.Row(self.record, self.keep, self.discard, reset)
        app.spawn(ui.Panel(self.status, self.name, buttons, pixel_size=0.00065), ui.OnWrist("left"))

    def start(self) -> None:
        numbers = (re.match(r"\d+", path.name) for path in self.folder.glob("*.mcap"))
        self.number = 1 + max((int(number[0]) for number in numbers if number), default=0)
        self.recorder = self.app.record(self.folder / f"{self.number:03}-unfinished.mcap")
        self.show(f"Recording episode {self.number}", recording=True)

    def finish(self, keep: bool) -> None:
        self.app.mark(self.name.value)  # as it was typed, which a file's name cannot always be
        self.recorder.stop()
        if keep:
            words = re.findall(r"\w+", self.name.value[:40])
            self.recorder.path.rename(self.folder / ("-".join([f"{self.number:03}", *words]) + ".mcap"))
        else:
            self.recorder.path.unlink()
        outcome, error = "Kept" if keep else "Discarded", self.recorder.error
        self.show(f"Cut short: {error}" if error else f"{outcome} episode {self.number}", recording=False)

    def show(self, status: str, recording: bool) -> None:
        self.status.text = status
        self.record.disabled = self.reset.disabled = recording
        self.keep.disabled = self.discard.disabled = not recording


def build(folder: Path, camera: Camera) -> rg.App:
    app, arm = rg.App("Teleoperation"), Arm()
    view = MujocoView(app, arm.model, grabbable=False)  # or the grip would take the cube that it points at
    view.root[rg.Transform].position = (0, 0.9, -0.95)
    clutch = rg.Clutch(
        "right", scale=0.8, max_speed=0.5, max_turn_deg=120, bounds=WORKSPACE, start_from=arm.hand
    )
    # Below the body "world", the clutch's commands are in the robot's own frame.
    target = app.spawn(clutch, rg.Transform(*arm.hand()), name="target", parent=view.root.find("world"))
    app.spawn(rg.Mesh.axes(0.04), rg.Transform(), Intangible(), parent=target)
    hint = ui.Label("Hold the right grip to steer")
    monitor = ui.Panel(hint, ui.Image(camera.picture, height=360, border_radius=12), width=520)
    app.spawn(monitor, rg.Transform((0.45, 0.42, -0.35)), ui.FaceUser(), Intangible(), parent=view.root)

    def reset_things() -> None:
        clutch.release()
        arm.reset()
        target.insert(rg.Transform(*arm.hand()))

    def control(time: rg.Res[rg.Time]) -> None:
        command = clutch.command  # a real arm must follow it only while command.live
        arm.step(command.position, command.rotation, command.gripper, time.delta)
        view.sync(arm.data)
        camera.update(app, arm, time.delta)
        hint.text = "Steering" if clutch.engaged else "Hold the right grip to steer"
        app.log("joints", arm.joints, names=JOINTS)
        app.log("pose", command, frame_id="base_link")
        app.log("gripper", command.gripper)

    Episodes(app, folder, ui.Button("Reset", reset_things))
    app.add_systems(rg.Update, control)
    app.add_systems(rg.Close, arm.close)
    return app


if __name__ == "__main__":
    build(Path(sys.argv[1] if len(sys.argv) > 1 else "episodes"), Camera()).run()
