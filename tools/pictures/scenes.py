"""Pictures of the demo and the samples."""

import contextlib
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

import raygrip as rg
from benchmarks.workloads.animals import write_caterpillar
from raygrip import ui
from raygrip.demo.scene import build
from raygrip.demo.tour import tour
from raygrip.testing import Driver
from tests.samples.survey import write_survey
from tests.support import ROOT, blocks, sample

IMAGES = ROOT / "docs" / "images"


def demo() -> None:
    with Driver(build()) as user:
        for _ in tour(user):
            user.step()
        user.screenshot(IMAGES / "demo.png")


def gallery() -> None:
    with Driver(sample("gallery")["build"]()) as user:
        user.head.position = (0, 1.63, 0.45)
        user.left.tracked = False
        user.wait(4)
        user.hover("Episode 2")
        Image.fromarray(user.screenshot(size=(2200, 1240))[170:1070, 460:1740, :3]).save(
            IMAGES / "gallery.png"
        )


def pose_in_playground(user: Driver) -> None:
    """A bare hand holds a gem over a socket, while a controller aims a teleport."""
    user.head.position, user.head.rotation = (0.1, 1.6, 0.25), rg.Quat.from_euler(pitch_deg=-19, yaw_deg=-6)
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


def playground() -> None:
    with Driver(sample("playground")["build"]()) as user:
        pose_in_playground(user)
        user.screenshot(IMAGES / "playground.png")


def gizmo() -> None:
    """At rest, turning and moving."""
    app = rg.App()
    app.spawn(rg.Mesh.box((9, 0.04, 9)), rg.Material("#cfc8bc"), rg.Transform((0, 0.98, -0.9)))
    block = rg.Mesh.box((0.2, 0.12, 0.14), radius=0.01)
    part = app.spawn(block, rg.Material("#8894a8"), rg.Transform((0, 1.06, -0.9)), rg.Gizmo(snap_deg=15))
    with Driver(app) as user:
        user.head.position, user.right.position = (0.5, 1.6, -0.1), (0.65, 1.3, -0.2)
        user.head.point_at(part)
        views = []
        for path in ([(0.47, 0.47, 0)], [(-0.2, 0, 0.63), (0.55, 0, 0.36)], [(0, 0.88, 0), (0, 1.15, 0)]):
            part.insert(rg.Transform((0, 1.06, -0.9)))
            user.step()
            points = [user.find("gizmo")[rg.GlobalTransform].to_world(point) for point in path]
            for point in points:
                user.right.point_at(point)
                user.wait(0.4)
                user.right.trigger = len(points) > 1
                user.step()
            views.append(user.screenshot(size=(1600, 1200))[230:860, 500:1100, :3])
            user.right.trigger = 0
            user.step()
        Image.fromarray(np.hstack(views)).save(IMAGES / "gizmo.png")


def hands() -> None:
    app = rg.App()
    app.spawn(ui.Panel(ui.Button("Save"), ui.Toggle("Grid"), pixel_size=0.0005), ui.OnPalm("left"))
    app.spawn(rg.ButtonHints(trigger="Select", squeeze="Hold to steer", stick="Teleport", primary="Record"))
    app.world.insert_resource(rg.Environment(shadows=False))
    with Driver(app) as user:
        user.head.rotation, user.left.bare = rg.Quat.from_euler(pitch_deg=-30), True
        user.show_palm()
        user.right.position, user.right.rotation = (0.14, 1.37, -0.34), rg.Quat.from_euler(pitch_deg=5)
        user.right.trigger = 1
        user.step(2)
        Image.fromarray(user.screenshot(size=(2000, 1130))[300:960, 520:1760, :3]).save(IMAGES / "hands.png")


def animation() -> None:
    """One caterpillar at three times of its walk."""
    app = rg.App()
    with tempfile.TemporaryDirectory() as folder, Driver(app) as user:
        write_caterpillar(path := Path(folder, "caterpillar.gltf"), 100, 32)
        for index, color in enumerate(("#6fae4b", "#e0a63c", "#3d7bf5")):
            animal = app.load(path, fit=0.8)
            animal[rg.Transform].position = (0.9 * index - 0.9, 0.3, -2.2)
            animal[rg.Animations].time = 0.3 * index
            for part in animal.descendants():
                if rg.Mesh in part:
                    part.insert(rg.Material(color))
        user.left.tracked = user.right.tracked = False
        user.head.position, user.head.rotation = (0, 0.8, -0.6), rg.Quat.from_euler(pitch_deg=-19)
        user.step()
        Image.fromarray(user.screenshot(size=(960, 540))[150:390, :, :3]).save(IMAGES / "animation.png")


def tutorial() -> None:
    script: dict[str, Any] = {"__name__": "tutorial"}
    exec("\n".join(blocks(ROOT / "docs" / "tutorial.md")), script)
    with Driver(script["build"]()) as user:
        user.head.position, user.right.position = (0, 1.6, -0.25), (0.22, 1.36, -0.68)
        user.head.point_at((0, 1.33, -1.2))
        user.click("Start")
        user.grab("red ball")
        user.carry("red bin")
        user.drop()
        user.right.position = (0.22, 1.36, -0.68)
        user.hover("blue ball")
        user.screenshot(IMAGES / "tutorial.png")


def teleop(folder: Path) -> None:
    script = sample("teleop")
    with Driver(script["build"](folder, script["Camera"]())) as user:
        user.head.position = (0, 1.45, -0.05)
        user.head.point_at((0, 1.12, -0.95))
        user.left.position, user.left.rotation = (
            (-0.375, 0.945, -0.63),
            rg.Quat.from_euler(yaw_deg=15, pitch_deg=15),
        )
        user.right.position = (0.3, 1.25, -0.5)
        user.click("episode name")
        user.type("Cube to tray")
        user.press_key("enter")
        user.click("Record")
        user.right.rotation, user.right.squeeze = rg.Quat(), 1
        for way, trigger in (
            ((0.048, -0.1, 0.085), 0),
            ((0, -0.138, 0), 0),
            ((0, 0, 0), 1),
            ((0.06, 0.13, -0.13), 1),
        ):
            user.right.trigger = trigger
            for _ in range(45):
                user.step()
                user.right.position += rg.Vec3(*way) / 45
            user.wait(0.2)
        user.screenshot(IMAGES / "teleop.png")


def experiment(folder: Path) -> None:
    with Driver(sample("experiment")["build"](folder)) as user:
        user.click("id")
        user.type("P07")
        for target in ("Continue", "Begin", *["home", "target"] * 4, "home"):
            user.click(target)
            user.wait(0.4)
        user.right.position = (0.22, 1.42, -0.45)
        user.click("note")
        user.type("Sits, right-handed")
        user.hover("target")
        user.screenshot(IMAGES / "experiment.png")


def inspector(folder: Path) -> None:
    write_survey(folder / "survey.ply", 1_000_000)
    with Driver(sample("inspector")["build"](folder / "survey.ply")) as user:
        user.wait_until("Save")
        user.head.position = (-0.1, 1.7, -0.05)
        user.head.point_at((-0.17, 1.4, -0.85))
        user.right.position = (0.16, 1.52, -0.4)
        user.right.point_at((-0.12, 1.31, -0.62))
        user.step(30)
        for user.right.trigger in (1, 0):
            user.step()
        user.click("Brush")
        user.click("Building")
        for step in range(-30, 50):
            user.right.point_at((0.05 + max(step, 0) / 500, 1.39, -0.79))
            user.right.trigger = step >= 0
            user.step()
        user.screenshot(IMAGES / "inspector.jpg")


def review(folder: Path) -> None:
    with contextlib.chdir(folder), Driver(sample("review")["build"]()) as user:
        user.head.position, user.left.tracked = (0, 1.6, 0.1), False
        user.head.point_at((0, 1.44, -1.2))
        for target in ("0", "Approved", "3", "Rework", "Note"):
            user.click(target)
        user.type("The tip has rubbed on the casing.")
        user.click("Done")
        user.right.tracked = False
        user.wait(0.5)
        Image.fromarray(user.screenshot(size=(1600, 1200))[10:1160, 60:1540, :3]).save(
            IMAGES / "review.jpg", quality=88
        )


def draw() -> None:
    demo()
    gallery()
    playground()
    gizmo()
    hands()
    animation()
    tutorial()
    for picture in (teleop, experiment, inspector, review):
        with tempfile.TemporaryDirectory() as folder:
            picture(Path(folder))
