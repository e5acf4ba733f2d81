"""A scene with all that a painter draws."""

from types import SimpleNamespace

import numpy as np

import raygrip as rg
from raygrip import ui
from raygrip.scene import Highlight
from tests.loading import rigs


def waves(width, height, phase=0.0):
    y, x = np.mgrid[:height, :width] / 12
    return np.stack([0.5 + 0.5 * np.sin(way + phase) for way in (x, y, x / 2 + y / 3)], axis=2)


def depths(phase=0.0):
    return (900 + 200 * waves(129, 96, phase)[..., 2]).astype(np.uint16)


def sky():
    light = waves(256, 128).astype(np.float32) * 0.5 + 0.2
    light[20:23, 200:203] = 3000
    return light


def everything(app, folder):
    """In three rows, two metres ahead. Returns the parts that tests change."""

    def put(column, row, *parts, size=1.0, **turn):
        place = rg.Transform((0.62 * (column - 3), 2.2 - 0.62 * row, -2), rg.Quat.from_euler(**turn), size)
        return app.spawn(*parts, place)

    ball, box, sheet = rg.Mesh.sphere(0.25), rg.Mesh.box((0.4, 0.4, 0.4)), rg.Mesh.box((0.5, 0.5, 0.01))
    live, pair = rg.Texture(waves(128, 96)), rg.StereoTexture(waves(96, 96), waves(96, 96, 3))
    holes = np.dstack([waves(64, 64), waves(64, 64)[..., 0]])
    bumps = rg.Texture(waves(64, 64) * (0.5, 0.5, 0) + (0.25, 0.25, 1), repeat="mirror")
    maps = dict.fromkeys(("roughness_map", "metallic_map", "occlusion_map", "emissive_map"), live)
    put(0, 0, ball, rg.Material("gold", metallic=1, roughness=0.2))
    put(1, 0, ball, rg.Material(texture=live, normal_map=bumps, metallic=0.7, emissive="#402000", **maps))
    put(2, 0, box, rg.Material(specular="#80ff80", specular_map=bumps), Highlight(), yaw_deg=30)
    put(3, 0, box, rg.Material(texture=holes, alpha_cutoff=0.5, double_sided=True), yaw_deg=30)
    put(4, 0, sheet, rg.Material(texture=pair, unlit=True))
    put(5, 0, box, rg.Material("red"), rg.VisibleTo("right"))
    put(6, 0, box, rg.Material(texture=rg.Texture(waves(64, 64)[::16, ::16], smooth=False)), size=(-1, 1, 1))

    turns = np.linspace(0, 12, 60)
    spiral, tints = np.column_stack([np.sin(turns), turns / 6 - 1, np.cos(turns)]) / 4, waves(60, 1)[0]
    put(0, 1, rg.Lines(spiral, colors=tints, width=0.03))
    put(1, 1, rg.Lines(spiral, [(0, 59), (8, 40)], width=0.04), rg.Material("#ff000080"))
    cloud = put(1, 1, rg.PointCloud(spiral, tints, size=0.05))
    for size, color in ((1.0, "#4080ff70"), (0.5, "#ff4040b0")):
        put(2, 1, ball, rg.Material(color), size=size)
    label = ui.Label("Flat", font_size=40)
    panel = put(
        3, 1, ui.Panel(label, ui.Image(live, height=90), ui.Button("Go"), width=220, pixel_size=0.002)
    )
    put(4, 1, ui.Panel(ui.Label("Curved", font_size=40), width=280, pixel_size=0.002, curve_radius=0.3))
    cut = put(5, 1, ball, rg.Material("orange"))
    plane = put(5, 1, rg.ClipPlane(cut), yaw_deg=20)
    put(6, 1, rg.Mesh.sphere(0.1), rg.Material("lime", on_top=True))
    put(6, 1, box, rg.Material("navy"))

    depth = rg.DepthCloud((260, 260, 64, 48), (129, 96))
    depth.update(depths(), waves(129, 96))
    app.spawn(depth, rg.Transform((-1.3, 1.0, -1)))
    bare = rg.DepthCloud((260, 260, 64, 48), (129, 96))
    bare.update(depths().astype(np.float32) / 1000)
    app.spawn(bare, rg.Transform((1.3, 1.0, -1)))
    put(3, 2, ui.Panel(ui.Label("On top", font_size=40), pixel_size=0.002, on_top=True))
    (folder / "arm.glb").write_bytes(rigs.arm(rotation=[0, 0, 0.38, 0.925]).glb())
    app.load(folder / "arm.glb", fit=0.5)[rg.Transform].position = (-0.6, 0.8, -2)
    app.spawn(box, rg.Transform((2.5, 0.5, -4), scale=2))
    app.spawn(rg.CameraFeed(live, (600, 600, 600, 350)))
    return SimpleNamespace(
        live=live, pair=pair, depth=depth, label=label, cloud=cloud, plane=plane, panel=panel
    )
