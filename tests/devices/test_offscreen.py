from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

import raygrip as rg


def test_macos_refuses_opengl_on_another_thread_with_an_error(monkeypatch):
    for module in ("libraries", "offscreen", "window"):
        monkeypatch.setattr(f"raygrip.devices.gl.{module}.sys", SimpleNamespace(platform="darwin"))

    def take_picture():
        with rg.App(mode="headless") as app:
            app.screenshot()

    with ThreadPoolExecutor() as threads, pytest.raises(rg.DeviceError, match="only on the main thread"):
        threads.submit(take_picture).result()
