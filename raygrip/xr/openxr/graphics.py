"""Hands the current OpenGL context to the runtime, through WGL or GLX."""

from __future__ import annotations

import ctypes
import sys
from ctypes import byref, c_int, c_void_p
from typing import Any

import xr
from OpenGL import GL

from ..device import NoHeadsetError
from .instance import Instance

_GLX_VISUAL_ID, _GLX_SCREEN, _GLX_FBCONFIG_ID = 0x800B, 0x800C, 0x8013


def check_version(instance: Instance) -> None:
    """OpenXR requires this call before a session is made."""
    api = instance.api
    needs = api.create(
        "xrGetOpenGLGraphicsRequirementsKHR", xr.GraphicsRequirementsOpenGLKHR, api.instance, instance.system
    )
    least = needs.min_api_version_supported
    have = int(GL.glGetIntegerv(GL.GL_MAJOR_VERSION)), int(GL.glGetIntegerv(GL.GL_MINOR_VERSION))
    if have < (least.major, least.minor):
        raise NoHeadsetError(
            f"{instance.runtime} needs OpenGL {least.major}.{least.minor}, "
            f"and this driver has {have[0]}.{have[1]}. Update the graphics driver."
        )


def current_binding() -> Any:
    if sys.platform == "win32":
        return wgl_binding(ctypes.WinDLL("opengl32"))
    return glx_binding(ctypes.CDLL("libGL.so.1"))


def wgl_binding(wgl: Any) -> Any:
    binding = xr.GraphicsBindingOpenGLWin32KHR()
    _point(binding, "h_dc", _handle(wgl.wglGetCurrentDC))
    _point(binding, "h_glrc", _handle(wgl.wglGetCurrentContext))
    return binding


def glx_binding(glx: Any) -> Any:
    display, context = _handle(glx.glXGetCurrentDisplay), _handle(glx.glXGetCurrentContext)
    if not context:
        raise NoHeadsetError(
            "A headset needs an X11 window. Enable XWayland, and unset PYGLFW_LIBRARY_VARIANT."
        )
    config_id, screen, count, visual = c_int(), c_int(), c_int(), c_int()
    glx.glXQueryContext(display, context, _GLX_FBCONFIG_ID, byref(config_id))
    glx.glXQueryContext(display, context, _GLX_SCREEN, byref(screen))
    glx.glXChooseFBConfig.restype = ctypes.POINTER(c_void_p)
    configs = glx.glXChooseFBConfig(
        display, screen, (c_int * 3)(_GLX_FBCONFIG_ID, config_id.value, 0), byref(count)
    )
    config = c_void_p(configs[0] if count.value else None)
    if config:
        glx.glXGetFBConfigAttrib(display, config, _GLX_VISUAL_ID, byref(visual))
        ctypes.CDLL("libX11.so.6").XFree(configs)
    binding = xr.GraphicsBindingOpenGLXlibKHR()
    binding.visualid, binding.glx_drawable = visual.value, _handle(glx.glXGetCurrentDrawable).value
    for field, value in (("x_display", display), ("glx_fbconfig", config), ("glx_context", context)):
        _point(binding, field, value)
    return binding


def _handle(function: Any) -> c_void_p:
    function.restype = c_void_p  # the default would cut it to 32 bits
    return c_void_p(function())


def _point(structure: Any, field: str, address: c_void_p) -> None:
    """Set a pointer field, whichever of PyOpenGL's opaque types it was declared with."""
    c_void_p.from_buffer(structure, getattr(type(structure), field).offset).value = address.value
