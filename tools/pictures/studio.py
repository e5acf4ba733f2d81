"""Panels before a plain background."""

from collections.abc import Callable

import numpy as np
from PIL import Image

import raygrip as rg
from raygrip import ui
from raygrip.testing import Driver
from tests.support import ROOT

PAPER = "#c4d2e2"


def shoot(
    name: str, *panels: ui.Panel | ui.WorldLabel, act: Callable[[Driver], object] = Driver.step
) -> None:
    """The panels stand side by side, and the picture is cut to what shows."""
    app = rg.App()
    app.world.insert_resource(
        rg.Environment(sky=PAPER, horizon=PAPER, floor=PAPER, grid=False, shadows=False)
    )
    for number, panel in enumerate(panels):
        app.spawn(panel, rg.Transform((0.5 * (number - (len(panels) - 1) / 2), 1.6, -1.1)))
    with Driver(app) as user:
        user.step(2)
        act(user)
        user.left.tracked = user.right.tracked = False
        user.wait(1)
        pixels = user.screenshot(size=(2000, 1500))[..., :3]
    rows, columns = np.nonzero(np.abs(pixels.astype(int) - pixels[0, 0]).max(axis=2) > 8)
    cut = pixels[rows.min() - 8 : rows.max() + 9, columns.min() - 8 : columns.max() + 9]
    picture = Image.fromarray(cut)
    if picture.getcolors(4000):  # it has no gradients, which a palette would band
        picture = picture.quantize(128, dither=Image.Dither.NONE)
    picture.save(ROOT / "docs" / "images" / f"{name}.png", optimize=True)
