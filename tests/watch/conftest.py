import time

import pytest

from raygrip.devices.scripted import ScriptedDevice

from .editor import Editor


class Bench(ScriptedDevice):
    """Stands in for the device of any mode."""

    live = reusable = True

    def __init__(self):
        super().__init__()
        self.made = self.closed = 0

    def poll(self, feel):
        time.sleep(0.002)
        return super().poll(feel)

    def close(self):
        self.closed += 1


@pytest.fixture
def editor(tmp_path):
    return Editor(tmp_path)


@pytest.fixture
def bench(monkeypatch):
    def open_device(*_):
        device.made += 1
        return device

    device = Bench()
    monkeypatch.delenv("RAYGRIP_MODE", raising=False)
    monkeypatch.setattr("raygrip.app.launch.open_device", open_device)
    return device
