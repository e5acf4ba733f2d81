"""Each eye's picture in a real compositor, and the desktop's beside it."""

import os

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.devices.openxr.mirror import Mirror
from raygrip.xr import HeadsetOptions
from tests.support import mask_of, x_screen

from .conftest import Rig

pytestmark = pytest.mark.monado
COLORS = {
    "left mesh": (255, 0, 0),
    "right mesh": (0, 255, 0),
    "left panel": (0, 0, 255),
    "headset panel": (255, 255, 0),
    "desktop panel": (255, 0, 255),
    "left picture": (0, 255, 255),
    "right picture": (255, 128, 0),
}


def names_in(picture):
    return {name for name, rgb in COLORS.items() if mask_of(picture, rgb, 9).sum() > 20}


def test_the_eyes_and_the_mirror_each_show_their_own(validated, monkeypatch):
    from OpenGL import GL

    mirrored = [set()]

    def read(_, view):
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, view.framebuffer)
        data = GL.glReadPixels(0, 0, *view.size, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
        mirrored.append(names_in(np.frombuffer(data, np.uint8).reshape(*view.size[::-1], 4)))

    monkeypatch.setattr(Mirror, "is_due", True)  # its window would cover the compositor's
    monkeypatch.setattr(Mirror, "has_own_view", True)
    monkeypatch.setattr(Mirror, "copy", read)
    with rg.App(headset=HeadsetOptions(render_scale=0.2, mirror=False)) as app:
        app.world.insert_resource(rg.Environment(shadows=False))
        for number, (name, rgb) in enumerate([*COLORS.items()][:5]):
            (viewer, kind), color = name.split(), np.divide(rgb, 255)
            panel = ui.Panel(width=180, height=180, background=color, layer=True)
            thing = panel if kind == "panel" else (rg.Mesh.plane(0.18), rg.Material(color, unlit=True))
            app.spawn(thing, rg.VisibleTo(viewer), rg.Transform((0.22 * number - 0.44, 1.6, -1)))
        pair = rg.StereoTexture([[COLORS["left picture"]]], [[COLORS["right picture"]]])
        app.spawn(rg.CameraFeed(pair, (2, 2, 0, 0)))
        rig = Rig(app)
        wanted = [
            {"left mesh", "left panel", "headset panel", "left picture"},
            {"right mesh", "headset panel", "right picture"},
        ]
        rig.until(lambda: [*map(names_in, np.hsplit(x_screen(os.environ["XR_RIG_SCREEN"]), 2))] == wanted)
        assert mirrored[-1] == {"desktop panel", "left picture"}
        rig.remote.close()
