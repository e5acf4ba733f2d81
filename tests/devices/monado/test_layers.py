"""Panels in layers, in the picture of a real compositor."""

import os

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.app.loop import Loop
from raygrip.render.plugin import Rendering
from raygrip.ui.engine.panel_state import PanelState
from raygrip.xr import HeadsetOptions
from tests.support import pixel_of, x_screen

from .conftest import Rig

pytestmark = pytest.mark.monado
COLORS = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)
GLOVE = 255, 0, 255


def test_quads_and_cylinders_show_through_their_holes_and_a_nearer_hand_covers_them(validated):
    from OpenGL import GL

    boxes = [ui.Box(background=np.divide(rgb, 255), width="50%", height="50%") for rgb in COLORS]
    style = {"width": 900, "height": 600, "flex_direction": "row", "flex_wrap": "wrap", "gap": 0}
    panel, eyes = ui.Panel(*boxes, layer=True, **style), []
    with rg.App(headset=HeadsetOptions(render_scale=0.3, mirror=False)) as app:
        app.world.insert_resource(rg.Environment(shadows=False))
        app.spawn(panel, rg.Transform((0, 1.6, -0.9), rg.Quat.from_euler(yaw_deg=10)))
        glove = rg.Mesh.sphere(0.04), rg.Material(np.divide(GLOVE, 255), unlit=True), rg.Transform()
        app.spawn(*glove, parent=app.origin.hand("right"))
        rig, paint = Rig(app), app.world.resource(Rendering).paint

        def paint_and_read(views):
            paint(views)
            eyes.clear()
            for view in views:
                GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, view.framebuffer)
                data = GL.glReadPixels(0, 0, *view.size, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
                eyes.append((view, np.frombuffer(data, np.uint8).reshape(*view.size[::-1], 4)[::-1]))

        def shown(pictures, point):
            for (view, _), picture in zip(eyes, pictures, strict=True):
                x, y = pixel_of(point, picture.shape[1::-1], view.fov, view.pose.position)
                yield picture[int(y), int(x)].astype(int)

        def shows(points):
            halves = np.hsplit(x_screen(os.environ["XR_RIG_SCREEN"]), 2)
            return eyes and all(
                np.abs(got - rgb).max() < 9 for at, rgb in points for got in shown(halves, at)
            )

        app.world.resource(Rendering).paint = paint_and_read
        for panel.curve_radius, x in ((None, 0.1), (0.6, -0.1), (0.4, 0.1)):
            shape, hand = panel.entity[PanelState].shape(), (x, 1.52, -0.45)
            corners = [shape.to_world(450 + u, 300 + v) for v in (-250, 250) for u in (-400, 400)]
            middles = [shape.to_world(450 + u, 300 + v) for v in (-15, 15) for u in (-15, 15)]
            points = [*zip(corners + middles, COLORS * 2, strict=True)]
            rig.point("right", hand, (x, 0, -0.5))
            rig.until(lambda points=points, hand=hand: shows([*points, (hand, GLOVE)]))
            # Those colours are the layer's alone, as the eyes' own pictures are clear there.
            assert not np.any([[*shown([pixels for _, pixels in eyes], at)] for at, _ in points])
            (layer,) = app.world.resource(Loop).device.connection.stereo.layers.taken
            assert getattr(layer, "radius", None) == pytest.approx(panel.curve_radius)
        panel.entity.despawn()
        rig.step(2)
        rig.remote.close()
