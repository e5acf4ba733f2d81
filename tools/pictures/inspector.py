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

        def page(title: str) -> np.ndarray:
            user.step(30)
            return user.screenshot(size=(1100, 1000))[135:865, 240:860, :3]

        user.left.tracked = False
        user.press_key("f12")
        press("pump")
        user.click("Gizmo")
        user.head.point_at((0.12, 1.58, -1))
        user.step(30)
        whole = user.screenshot(size=(1600, 1200))[130:1070, 330:1450, :3]
        user.click("Gizmo")
        press("Start")
        user.head.point_at(user.find("inspector"))
        pages = []
        for title in ("Tree", "Layout", "Pointers", "Events", "Times"):
            user.click(title)
            if title == "Pointers":
                user.click("Stop")
                user.click("pump")
            pages.append(page(title))
    Image.fromarray(whole).save(ROOT / "docs" / "images" / "inspector.png", optimize=True)
    sheet = np.vstack([np.hstack(pages[1:3]), np.hstack(pages[3:])])
    Image.fromarray(sheet).save(ROOT / "docs" / "images" / "inspector_pages.png", optimize=True)
    Image.fromarray(pages[0]).save("/tmp/inspect_tree.png")
