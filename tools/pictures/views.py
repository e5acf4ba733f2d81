"""The pictures of docs/views.md and docs/cameras.md."""

import numpy as np
from PIL import Image

import raygrip as rg
from raygrip import ui
from raygrip.testing import Driver
from tests.support import ROOT

IMAGES = ROOT / "docs" / "images"


def draw() -> None:
    cut()
    viewers()
    depth_cloud()


def cut() -> None:
    app = rg.App()
    valve = app.spawn(rg.Transform((0, 1.3, -1)))
    app.spawn(rg.Mesh.cylinder(0.1, 0.3), rg.Material("silver"), parent=valve)
    app.spawn(rg.Mesh.torus(0.16, 0.06), rg.Material("teal"), parent=valve)
    app.spawn(rg.Mesh.sphere(0.06), rg.Material("tomato"), rg.Transform((0, 0.21, 0)), parent=valve)
    app.spawn(rg.ClipPlane(valve, size=0.55), rg.Transform((0, 1.35, -1)))
    with Driver(app) as user:
        user.head.position, user.left.tracked, user.right.tracked = (0.4, 1.6, -0.25), False, False
        user.head.point_at((0, 1.33, -1))
        user.step()
        picture = Image.fromarray(user.screenshot(size=(700, 500))[60:440, 120:600, :3])
    picture.save(IMAGES / "cut.png", optimize=True)


def viewers() -> None:
    app = rg.App()
    app.spawn(rg.Mesh.box(0.25, radius=0.02), rg.Material("teal"), rg.Transform((0, 1.45, -1)))
    for eye, color, x in (("left", "tomato", -0.07), ("right", "gold", 0.07)):
        app.spawn(rg.Mesh.sphere(0.06), rg.Material(color), rg.Transform((x, 1.635, -1)), rg.VisibleTo(eye))
    notes = ui.Panel(ui.Label("Trial 3 of 40", font_size=48))
    app.spawn(notes, rg.Transform((0, 1.68, -1)), rg.VisibleTo("desktop"))
    with Driver(app) as user:
        user.left.tracked = user.right.tracked = False
        user.step()
        shots = [user.screenshot(size=(800, 600), eye=eye) for eye in ("left", "right", "desktop")]
    row = np.hstack(
        [np.pad(shot[200:480, 260:540, :3], ((0,), (3,), (0,)), constant_values=255) for shot in shots]
    )
    Image.fromarray(row[:, 3:-3]).save(IMAGES / "viewers.jpg", quality=90)


def depth_cloud() -> None:
    """The camera's pictures are worked out here, of two balls on a chequered floor before a wall."""
    down, across = np.indices((240, 320))
    rays = np.dstack([(across - 159.5) / 300, (119.5 - down) / 300, -np.ones(down.shape)])
    floor = 0.25 / np.maximum(-rays[..., 1], 1e-6)
    depth = np.minimum(floor, 1.5)
    squares = np.floor(rays * depth[..., None] / 0.125)[..., ::2].sum(axis=2, keepdims=True) % 2
    colors = np.where((floor < 1.5)[..., None], 0.45 + 0.4 * squares, (0.85, 0.75, 0.55))
    for centre, radius, color in (
        ((-0.17, -0.1, -1.1), 0.15, (0, 0.6, 0.6)),
        ((0.16, -0.16, -0.9), 0.09, (1, 0.4, 0.3)),
    ):
        lengths, along = (rays * rays).sum(axis=2), rays @ centre
        spare = along**2 - lengths * (np.dot(centre, centre) - radius**2)
        hit = spare > 0
        depth[hit] = (along[hit] - np.sqrt(spare[hit])) / lengths[hit]
        normals = (rays[hit] * depth[hit, None] - centre) / radius
        colors[hit] = np.outer(0.55 + 0.45 * normals @ (0.4, 0.7, 0.55), color)

    app, cloud = rg.App(), rg.DepthCloud((300, 300, 159.5, 119.5), (320, 240))
    cloud.update(depth, colors)
    app.spawn(cloud, rg.Transform((0, 1.4, 0)))
    with Driver(app) as user:
        user.head.position, user.left.tracked, user.right.tracked = (0.6, 1.75, 0.1), False, False
        user.head.point_at((0, 1.4, -1.2))
        user.step()
        Image.fromarray(user.screenshot(size=(1000, 640))[90:530, 200:840, :3]).save(
            IMAGES / "depth_cloud.jpg", quality=90
        )
