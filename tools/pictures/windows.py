"""The picture of docs/windows.md."""

import numpy as np
from PIL import Image

import raygrip as rg
from raygrip import ui
from raygrip.testing import Driver
from tests.support import ROOT

PARTS = {"Housing": "#2f6fed", "Impeller": "#12a594", "Shaft": "#e5883a", "Seal": "#b560d4"}


def card(name: str, color: str, opacity: float) -> ui.Widget:
    picture, caption = ui.Box(height=90, background=color), ui.Label(name, padding=(10, 18))
    return ui.Box(
        picture,
        caption,
        background="#343a46",
        overflow="hidden",
        border_radius=22,
        opacity=opacity,
        flex_grow=1,
        flex_basis=0,
    )


def draw() -> None:
    plot, seconds = ui.Plot(["Pressure", "Flow"], height=190), np.linspace(0, 9, 300)
    plot.update(np.column_stack([np.sin(2 * seconds) * np.exp(-seconds / 6), np.cos(seconds) / 2]), seconds)
    cards = [card(name, color, 0.3 if name == "Seal" else 1) for name, color in PARTS.items()]
    controls = ui.Row(
        ui.Toggle("Section", True), ui.Slider(0.6, flex_grow=1), ui.Button("Save", primary=True), gap=30
    )
    app = rg.App()
    window = ui.Panel(
        ui.TitleBar("Pump"), ui.Row(*cards), plot, controls, width=1400, curve_radius=1, resizable=True
    )
    app.spawn(window, rg.Transform((0, 1.5, -1.1)))
    with Driver(app) as user:
        user.head.position, user.left.tracked = (0, 1.56, 0.3), False
        user.head.point_at((0, 1.5, -1.1))
        user.hover("bottom right grip")
        picture = Image.fromarray(user.screenshot(size=(1500, 900))[230:690, 270:1230, :3])
    picture.save(ROOT / "docs" / "images" / "window.png", optimize=True)
