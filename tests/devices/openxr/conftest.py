"""An app on the fake runtime, with real OpenGL in place of a window's."""

import ctypes
import sys
import time
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest

import raygrip as rg
from raygrip.devices.gl.offscreen import EglContext
from raygrip.render.plugin import Rendering
from raygrip.xr import HeadsetOptions

WGL_HANDLES = [0xFFFF_FFFF_8101_0A2B, 0x1_0002_0000]


class FakeWindow(EglContext):
    def __init__(self, title, size, *, vsync, visible):
        super().__init__()
        self.size, self.vsync, self.visible = size, vsync, visible
        self.glfw, self.handle, self.swap = MagicMock(), None, MagicMock()
        self.close_requested = self.closed = False

    def handle_events(self):
        return self.close_requested

    def close(self):
        self.closed = True
        super().close()


@pytest.fixture
def runtime(monkeypatch):
    """It fails the test for any illegal call, and for anything that is left open."""
    if sys.platform != "linux":
        pytest.skip("the fake runtime draws through EGL")
    xr = pytest.importorskip("xr", reason="pyopenxr does not load here")
    from .fake import FakeRuntime

    fake = FakeRuntime()
    fake.windows, fake.mirrored = [], []

    def open_window(*arguments, **options):
        fake.windows.append(FakeWindow(*arguments, **options))
        return fake.windows[-1]

    monkeypatch.delenv("RAYGRIP_VALIDATE", raising=False)
    monkeypatch.setattr(xr.raw_functions, "xrGetInstanceProcAddr", fake.get_proc_address)
    for name, value in {
        "devices.openxr.mirror.Window": open_window,
        "devices.openxr.mirror.has_display": lambda: True,
        "devices.gl.target.copy_to_window": lambda view, size: fake.mirrored.append(view),
        "devices.openxr.device.RETRY_SECONDS": 0.0,
        "devices.openxr.device.bound_exit": lambda: None,
        "app.interpreter.Interpreter._freeze": lambda _: (
            None
        ),  # collecting all of pytest would outlast the test
    }.items():
        monkeypatch.setattr(f"raygrip.{name}", value)
    yield fake
    assert fake.violations == []
    assert fake.objects == {}
    assert all(window.closed for window in fake.windows)


@pytest.fixture
def windows(runtime, monkeypatch):
    """Makes the system seem to be Windows, whose runtimes have no EGL and another clock."""
    runtime.extensions -= {"XR_MNDX_egl_enable", "XR_KHR_convert_timespec_time"}
    runtime.extensions.add("XR_KHR_win32_convert_performance_counter_time")
    callbacks = [ctypes.CFUNCTYPE(ctypes.c_void_p)(lambda handle=handle: handle) for handle in WGL_HANDLES]
    dc, context = (ctypes.cast(callback, ctypes.CFUNCTYPE(ctypes.c_int)) for callback in callbacks)

    def count(counter):
        counter._obj.value = time.perf_counter_ns() // 100

    libraries = SimpleNamespace(
        opengl32=SimpleNamespace(wglGetCurrentDC=dc, wglGetCurrentContext=context),
        kernel32=SimpleNamespace(QueryPerformanceCounter=count),
    )
    monkeypatch.setattr(ctypes, "WinDLL", lambda name: getattr(libraries, name), raising=False)
    monkeypatch.setattr(ctypes, "windll", libraries, raising=False)
    for module in ("graphics", "clock", "instance"):
        monkeypatch.setattr(f"raygrip.devices.openxr.{module}.sys", SimpleNamespace(platform="win32"))


def until(app, condition):
    for _ in range(3000):
        app.step()
        if condition():
            return app.input
    raise AssertionError("it never happened")


def steps(app, count):
    return [app.step().input for _ in range(count)]


@pytest.fixture
def start(runtime):
    """Opens an app, and runs it until it has focus. Unless it `paints`, no shader is compiled."""
    apps = []

    def start(mode="headset", *, paints=False, focus=True, **options):
        apps.append(app := rg.App(mode=mode, headset=HeadsetOptions(**options)))
        app.world.insert_resource(rg.Environment(shadows=False))
        if not paints:
            app.world.resource(Rendering).paint = lambda views: None
        if focus:
            until(app, lambda: app.input.focused)
        return app

    yield start
    for app in apps:
        app.close()
