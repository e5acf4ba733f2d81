"""The pictures of docs/lists.md."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PIL import Image

import raygrip as rg
from raygrip import ui
from raygrip.testing import Driver
from tests.support import ROOT

IMAGES = ROOT / "docs" / "images"
PUMP = {
    "Pump": {"Body": ["Casing", "Gasket", "Drain plug"], "Impeller": ["Hub", "Vanes"], "Shaft": None},
    "Motor": ["Stator", "Rotor"],
    "Base plate": ["Feet"],
}


@contextmanager
def posing(
    name: str, crop: tuple[int, int, int, int], *widgets: ui.Widget, width: float = 0
) -> Iterator[Driver]:
    """`crop` is the left, top, right and bottom, in pixels from the middle of the view."""
    app = rg.App()
    if widgets:
        app.spawn(ui.Panel(*widgets, width=width or None), rg.Transform((0, 1.6, -1)))
    with Driver(app) as user:
        user.left.tracked = False
        yield user
        user.right.tracked = False
        user.step(3)
        picture = Image.fromarray(user.screenshot(size=(2000, 1400))[..., :3])
        picture = picture.crop((1000 + crop[0], 700 + crop[1], 1000 + crop[2], 700 + crop[3]))
        picture = picture.quantize(256, dither=Image.Dither.NONE) if name == "grid_view" else picture
        picture.save(IMAGES / f"{name}.png", optimize=True)


def table() -> None:
    random, kinds = np.random.default_rng(3), ["Bolt", "Bracket", "Flange", "Gasket", "Washer"]
    mass = random.gamma(2, 0.9, 5000)
    parts = {
        "Part": [f"{random.choice(kinds)} {number}" for number in range(5000)],
        "Material": random.choice(["Steel", "Brass", "Aluminium", "Nylon"], 5000),
        "Count": random.integers(1, 200, 5000),
        "Mass": mass,
    }
    widget = ui.Table(parts, formats={"Mass": "{:.2f} kg"}, height=400)
    widget.sort("Mass", descending=True)
    widget.selected = int(mass.argsort()[-3])
    with posing("table", (-480, -296, 480, 296), widget, width=760):
        pass


def tree() -> None:
    widget = ui.Tree(PUMP, height=444)
    widget.selected = "Pump", "Body", "Gasket"
    with posing("tree", (-262, -322, 262, 322), widget):
        pass


def grid() -> None:
    def cell(index: int) -> ui.Widget:
        x, y = np.mgrid[-1:1:48j, -1:1:64j]
        waves = np.sin(np.hypot(x, y + index % 3 - 1)[..., None] * (4 + index) + (0, 0.7, 1.4))
        image = ui.Image(
            (waves * (70, 80, 90) + (80, 120, 160)).astype(np.uint8), height=100, border_radius=10
        )
        return ui.Column(image, ui.Label(f"Scan {index + 1}", text_align="center"), gap=4)

    widget = ui.GridView(2000, cell, cell_width=130, cell_height=138, height=350)
    with posing("grid_view", (-420, -266, 420, 266), widget, width=660):
        pass


def menu() -> None:
    items = {"Open": print, "Save": print, "Export": {"STL": print, "PLY": print}, "Revert": None}
    bar = ui.Row(ui.Menu("File", items), ui.Menu("View", {"Grid": print}))
    with posing("menu", (-274, -222, 274, 222), bar, ui.Box(height=210), width=420) as user:
        user.click("File")


def context_menu() -> None:
    with posing("context_menu", (-220, -200, 290, 280)) as user:
        items = {"Hide": print, "Copy": print, "Colour": {"Red": print}}
        place = rg.Transform((0, 1.6, -1.2), rg.Quat.from_euler(yaw_deg=30, pitch_deg=20))
        cube = user.app.spawn(
            rg.Mesh.box(0.25, radius=0.01), rg.Material("#d9822b"), place, ui.ContextMenu(items)
        )
        user.open_menu(cube)


def toasts() -> None:
    with posing("toasts", (-280, 180, 280, 400)) as user:
        user.app.toast("Saved")
        user.app.toast("The arm is back in its home pose")


def draw() -> None:
    for picture in (table, tree, grid, menu, context_menu, toasts):
        picture()
