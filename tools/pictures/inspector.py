"""The pictures of docs/inspector.md."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

import raygrip as rg
from raygrip import ui
from raygrip.inspector import Inspector
from raygrip.picking import Intangible
from raygrip.testing import Driver
from tests.support import ROOT


@dataclass
class Pump:
    litres: float = 2.5
    running: bool = True


def draw() -> None:
    app = rg.App()
    app.world.add_plugin(Inspector())
    pump = (rg.Mesh.cylinder(0.09, 0.2), rg.Material("tomato"), Pump(), rg.Grabbable())
    app.spawn(*pump, rg.Transform((-0.2, 1.4, -1.2)), name="pump")
    guard = app.spawn(rg.Mesh.box(0.24), rg.Transform((-0.2, 1.4, -1.2)), Intangible(), name="guard")
    guard.insert(rg.Material("#ffffff30"))
    panel = ui.Panel(ui.Label("Cooling"), ui.Row(ui.Button("Start", primary=True), ui.Button("Stop")))
    app.spawn(panel, rg.Transform((-0.2, 1.82, -1.2)), name="controls")

    with Driver(app) as user:

        def press(name: str) -> None:
            user.right.point_at(user.find(name))
            for user.right.trigger in (0, 1, 0):
                user.step(20)

        def page() -> np.ndarray:
            user.right.tracked = False
            user.step(120)
            user.right.tracked = True
            return user.screenshot(size=(1100, 1000))[190:805, 290:810, :3]

        user.left.tracked = False
        user.press_key("f12")
        press("pump")
        user.click("Gizmo")
        user.right.tracked = False
        user.head.position = (-0.15, 1.6, 0.35)
        user.head.point_at((0.25, 1.58, -1))
        user.step(30)
        whole = user.screenshot(size=(1800, 1300))[275:1025, 345:1430, :3]
        user.right.tracked = True
        user.click("Gizmo")
        press("Start")
        user.head.position = (0, 1.6, 0)
        user.head.point_at(user.find("inspector"))
        pages = []
        for title in ("Tree", "Layout", "Pointers", "Times"):
            user.click(title)
            if title == "Pointers":
                press("pump")
            pages.append(page())
    Image.fromarray(whole).save(ROOT / "docs" / "images" / "inspector.png", optimize=True)
    sheet = np.vstack([np.hstack(pages[:2]), np.hstack(pages[2:])])
    Image.fromarray(sheet).save(ROOT / "docs" / "images" / "inspector_pages.png", optimize=True)
