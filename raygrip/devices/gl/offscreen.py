"""An OpenGL context that needs no display: surfaceless EGL, or else a hidden window."""

from __future__ import annotations

import ctypes
import functools
import sys
from collections.abc import Iterator
from ctypes import byref, c_int, c_uint, c_void_p

from raygrip.xr.device import DeviceError

from .current import Context, release
from .libraries import has_display, load_gl, no_graphics
from .window import Window

_PLATFORM_DEVICE, _PLATFORM_SURFACELESS = 0x313F, 0x31DD
_OPENGL_API = 0x30A2
_CORE_3_3 = (0x3098, 3, 0x30FB, 3, 0x30FD, 1, 0x3038)  # major, minor, profile, end


def open_offscreen() -> Context:
    """A new context, which is left current."""
    if sys.platform != "linux":
        return hidden_window()
    try:
        return EglContext()
    except DeviceError as without_display:
        if not has_display():
            raise
        try:
            return hidden_window()
        except DeviceError:
            raise without_display from None


def hidden_window() -> Window:
    window = Window("raygrip", (16, 16), vsync=False, visible=False)
    window.make_current()
    return window


@functools.cache
def _egl() -> ctypes.CDLL:
    try:
        egl = ctypes.CDLL("libEGL.so.1", ctypes.RTLD_GLOBAL)
    except OSError:
        raise no_graphics("libEGL.so.1 was not found") from None
    for function in (egl.eglGetPlatformDisplay, egl.eglCreateContext, egl.eglGetProcAddress):
        function.restype = c_void_p
    return egl


def _displays() -> Iterator[c_void_p]:
    """Mesa's surfaceless platform, then each device, which is how NVIDIA's driver does without a display."""
    egl = _egl()
    yield c_void_p(egl.eglGetPlatformDisplay(_PLATFORM_SURFACELESS, None, None))
    if address := egl.eglGetProcAddress(b"eglQueryDevicesEXT"):
        devices, count = (c_void_p * 16)(), c_int()
        ctypes.CFUNCTYPE(c_uint, c_int, c_void_p, c_void_p)(address)(len(devices), devices, byref(count))
        for device in devices[: count.value]:
            yield c_void_p(egl.eglGetPlatformDisplay(_PLATFORM_DEVICE, c_void_p(device), None))


class EglContext(Context):
    """The display is never terminated: every context of the process shares it."""

    def __init__(self) -> None:
        egl = _egl()
        attributes, api = (c_int * len(_CORE_3_3))(*_CORE_3_3), egl.eglQueryAPI()
        try:
            for self._display in _displays():
                if egl.eglInitialize(self._display, None, None) and egl.eglBindAPI(_OPENGL_API):
                    self._handle = c_void_p(egl.eglCreateContext(self._display, None, None, attributes))
                    if self._handle:
                        break
            else:
                raise no_graphics("EGL found no driver")
        finally:
            egl.eglBindAPI(api)  # it decides the kind of the thread's next context, whoever makes that
        self.make_current()
        load_gl()

    def close(self) -> None:
        if self._binding and self._binding.is_current:
            release()
        self._binding = None
        _egl().eglDestroyContext(self._display, self._handle)

    def _bind(self) -> None:
        if not _egl().eglMakeCurrent(self._display, None, None, self._handle):
            raise no_graphics(f"EGL error {_egl().eglGetError():#x}")
