"""Values that users store with pickle. `things.pickle` has them as the first release wrote them."""

import numpy as np

import raygrip as rg
from raygrip import picking, ui, xr


def things():
    pose = xr.Pose(rg.Vec3(1, 2, 3), rg.Quat.from_euler(yaw_deg=30), True, True, rg.Vec3(0, 1, 0))
    hand = xr.Hand(pose, pose, xr.ButtonState(1.0, True, True), stick=(0.5, -1.0), profile="a/b")
    return {
        "input": rg.Input(5, True, pose, hand, typed=(xr.Keystroke(text="é"),)),
        "options": rg.HeadsetOptions(render_scale=0.5, mirror=False),
        "feel": rg.Feel(snap_turn_deg=30),
        "color": rg.Color(0.1, 0.2, 0.3, 0.4),
        "material": rg.Material("teal", roughness=0.2),
        "environment": rg.Environment(shadows=False),
        "transform": rg.Transform((1, 2, 3), scale=2),
        "mesh": rg.Mesh.box(0.5),
        "cloud": rg.PointCloud(np.eye(3), colors="red"),
        "lines": rg.Lines(np.eye(3), width=0.01),
        "ray": picking.Ray((0, 1, 0), (0, 0, -1)),
        "pulse": xr.Pulse("left", 0.5, 0.1),
        "theme": ui.Theme(),
    }
