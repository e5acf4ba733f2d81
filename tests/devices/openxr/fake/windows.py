"""The fake behind the real loader for Windows, which reaches it through the Wine rig's runtime.dll."""

import ctypes
import os
import winreg
from ctypes import c_char_p, c_int, c_uint64, c_void_p
from pathlib import Path
from types import SimpleNamespace

from . import FakeRuntime
from .core import EGL, NEEDS, Result, Type, number, require

_wgl = ctypes.WinDLL("opengl32")
_wgl.wglGetCurrentContext.restype = _wgl.wglGetCurrentDC.restype = c_void_p


class WindowsRuntime(FakeRuntime):
    """Making one makes it the active runtime. The loader keeps state, so a process should make only one."""

    def __init__(self):
        assert hasattr(ctypes.WinDLL("ntdll"), "wine_get_version"), "this would replace a real PC's runtime"
        super().__init__()
        self.extensions -= {EGL, "XR_KHR_convert_timespec_time"}
        self.extensions.add("XR_KHR_win32_convert_performance_counter_time")
        manifest = Path(os.environ["XR_RIG_RUNTIME"])
        self._entry = ctypes.CFUNCTYPE(c_int, c_uint64, c_char_p, c_void_p)(self._look_up)
        ctypes.CDLL(str(manifest.with_suffix(".dll"))).supply(self._entry)
        # The loader ignores XR_RUNTIME_JSON for an administrator, as everyone is under Wine.
        with winreg.CreateKey(winreg.HKEY_LOCAL_MACHINE, r"SOFTWARE\Khronos\OpenXR\1") as key:
            winreg.SetValueEx(key, "ActiveRuntime", 0, winreg.REG_SZ, str(manifest))

    def _look_up(self, instance, name, address):
        """The loader asks for every function there is, which breaks no rule."""
        slot, text = c_void_p.from_address(address), name.decode()
        slot.value = number(self._entry) if text == "xrGetInstanceProcAddr" else None
        if hasattr(self, text) and NEEDS.get(text) in (None, *self.enabled):
            self.get_proc_address(instance, name, SimpleNamespace(_obj=slot))
        return 0 if slot else int(Result.ERROR_FUNCTION_UNSUPPORTED)

    def _require_context(self):
        current = [_wgl.wglGetCurrentDC(), _wgl.wglGetCurrentContext()]
        lent = self.binding.get(Type.GRAPHICS_BINDING_OPENGL_WIN32_KHR)
        require(self.headless or lent == current, "the context that was lent is not current")
