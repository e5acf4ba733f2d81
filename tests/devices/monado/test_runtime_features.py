"""Recentring, the Index's grip, the visibility mask and the display's rate, on a real runtime."""

import os
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

import raygrip as rg
from raygrip.render.plugin import Rendering
from tests.support import mask_of

from .conftest import Rig, hello

pytestmark = pytest.mark.monado


def clutched(rig):
    target = rig.app.spawn(rg.Transform((0, 1, -1)), rg.Clutch("right"))
    rig.until(lambda: rig.app.input.right.grip.valid)
    return target[rg.Clutch], target[rg.Transform]


@pytest.mark.parametrize("mode", ["headset", "tracking"])
def test_a_recentre_moves_no_clutch(validated, mode):
    control = Path(os.environ["XR_RUNTIME_JSON"]).parents[3] / "bin/monado-ctl"
    with hello(mode, mirror=False) as app:
        # As with a real card, most of a frame is then the wait for it.
        app.world.resource(Rendering).paint = lambda views: None
        rig = Rig(app)
        clutch, place = clutched(rig)
        for lean in (1, 0, 1, 0):
            rig.remote.head.pose.set((0.05 * lean, 1.6, 0), rg.Quat.from_euler(yaw_deg=5 * lean))
            rig.remote.right.squeeze_force = 0
            rig.step(3)
            rig.remote.right.squeeze_force = 1
            before = rig.step(3).input.right.grip.position
            with subprocess.Popen([control, "-c"], stdout=subprocess.DEVNULL):
                rig.until(lambda: app.input.recentered)
            assert app.input.right.grip.position.distance(before) > 0.005
            assert (clutch.engaged, place.position) == (False, pytest.approx((0, 1, -1), abs=1e-6))


def test_an_index_that_is_only_held_does_not_squeeze():
    with hello("tracking") as app:
        rig = Rig(app)
        clutch, _ = clutched(rig)
        rig.remote.right.squeeze = 1
        assert (rig.step(3).input.right.squeeze.value, clutch.engaged) == (0, False)
        rig.remote.right.squeeze_force = 0.45
        assert (rig.step().input.right.squeeze.held, clutch.engaged) == (True, True)


def test_the_corners_that_the_lenses_hide_are_not_drawn(validated):
    from OpenGL import GL

    with hello(mirror=False) as app:
        app.spawn(rg.Mesh.box((9, 9, 0.1)), rg.Material("purple", unlit=True), rg.Transform((0, 1.6, -0.5)))
        drawn, paint = [], app.world.resource(Rendering).paint

        def paint_and_read(views):
            paint(views)
            for view in views:
                GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, view.framebuffer)
                data = GL.glReadPixels(0, 0, *view.size, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
                drawn.append(
                    mask_of(np.frombuffer(data, np.uint8).reshape(*view.size[::-1], 4), (128, 0, 128))
                )

        app.world.resource(Rendering).paint = paint_and_read
        Rig(app).until(lambda: drawn)
    for eye in drawn:
        assert not eye[[0, 0, -1, -1], [0, -1, 0, -1]].any()
        assert 0.7 < eye.mean() < 1


def test_the_rate_is_told_and_a_stall_is_counted(validated, caplog):
    with hello(mirror=False, display_hz=90) as app:
        rig = Rig(app)
        rig.until(lambda: app.input.focused)
        time.sleep(0.5)
        given = rig.step().input
    assert (given.display_hz, given.missed_frames >= 20) == (60, True)
    assert "offers 60 Hz" in caplog.text
