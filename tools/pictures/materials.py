"""A row of balls for the page on materials."""

import numpy as np
from PIL import Image

import raygrip as rg
from raygrip.testing import Driver
from tests.support import ROOT


def draw() -> None:
    x, y = np.meshgrid(*[np.linspace(-1, 1, 64)] * 2)
    dent = 0.5 * (np.hypot(x, y) < 0.8)
    dimple = rg.Texture(np.dstack([-x * dent, y * dent, np.ones_like(x)]) / 2 + 0.5, repeat=True)
    stripes = rg.Texture(np.arange(240)[:, None] % 32 >= 16)
    materials = [
        rg.Material("teal"),
        rg.Material(metallic=1, roughness=0.05),
        rg.Material("#ffd98a", metallic=1, roughness=0.3),
        rg.Material(normal_map=dimple, uv_transforms={"normal_map": rg.UvTransform(scale=(24, 12))}),
        rg.Material("black", emissive="cyan", emissive_map=stripes),
    ]
    app, ball = rg.App(), rg.Mesh.sphere(0.2, subdivisions=4)
    for number, material in enumerate(materials):
        app.spawn(ball, material, rg.Transform((0.46 * (number - 2), 1.6, -3)))
    with Driver(app) as user:
        user.left.tracked = user.right.tracked = False
        user.step()
        pixels = user.screenshot(size=(2000, 1130))[465:665, 570:1430, :3]
    Image.fromarray(pixels).save(ROOT / "docs" / "images" / "materials.jpg", quality=90)
