import ctypes
import logging
import time

import pytest

import raygrip as rg
from raygrip.xr import HeadsetOptions
from tests.support import sample

from .remote import Remote


class Rig:
    """An app in Monado's headset, whose head and controllers the test sets."""

    def __init__(self, app):
        self.app = app
        self.connect()

    def connect(self):
        self.remote = Remote()
        self.remote.head.pose.set((0, 1.6, 0))
        self.point("left", (-0.2, 1.1, -0.2), (-0.2, 0, -0.3))
        self.point("right", (0.2, 1.1, -0.2), (0.2, 0, -0.3))

    def point(self, side, position, target):
        if isinstance(target, rg.Entity):
            target = target[rg.GlobalTransform].position
        getattr(self.remote, side).pose.set(position, rg.Quat.looking(rg.Vec3(*target) - position))

    def step(self, frames=1):
        self.remote.send()
        for _ in range(frames):
            frame = self.app.step()
        return frame

    def until(self, condition, seconds=40):
        deadline = time.monotonic() + seconds
        self.step()
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            self.app.step()


@pytest.fixture
def validated(monkeypatch, caplog, capfd):
    """Turns Khronos' validation layer on, and fails the test if the layer has anything to say."""
    monkeypatch.setenv("RAYGRIP_VALIDATE", "1")
    caplog.set_level(logging.INFO, "raygrip.openxr")
    yield
    records = [record for when in ("setup", "call", "teardown") for record in caplog.get_records(when)]
    assert [record.getMessage() for record in records if record.name == "raygrip.openxr"] == []
    ctypes.CDLL(None).fflush(None)
    printed = "".join(capfd.readouterr())
    assert "Core Validation Layer will be destroyed" in printed, "the layer was not loaded"
    assert "VALID_ERROR" not in printed
    assert "VALID_WARNING" not in printed


def hello(mode="auto", **options):
    """The scene of the first sample, with tiny eyes and no shadows, which software draws quickly."""
    app = sample("hello")["build"]()
    app.mode, app._headset = mode, HeadsetOptions(**{"render_scale": 0.1, **options})
    app.world.insert_resource(rg.Environment(shadows=False))
    return app


@pytest.fixture
def rig(validated):
    with sample("hello")["build"]() as app:
        rig = Rig(app)
        rig.until(lambda: app.input.focused and app.input.right.aim.valid)
        yield rig
        rig.remote.close()
