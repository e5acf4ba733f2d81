"""Hands the current OpenGL context to the runtime, through WGL, GLX or EGL."""

from __future__ import annotations

import contextlib
import ctypes
import sys
from ctypes import byref, c_int, c_void_p
from typing import Any

import xr
from OpenGL import GL

from raygrip.xr.device import NoHeadsetError

from ..gl.target import take_errors
from .instance import EGL, Instance

_GLX_VISUAL_ID, _GLX_SCREEN, _GLX_FBCONFIG_ID = 0x800B, 0x800C, 0x8013
_EGL_CONFIG_ID, _EGL_NONE = 0x3028, 0x3038


class _WglBinding(ctypes.Structure):
    """pyopenxr has it only on Windows, and this way the same code can be tested anywhere."""

    _fields_ = (("type", c_int), ("next", c_void_p), ("h_dc", c_void_p), ("h_glrc", c_void_p))


def check_version(instance: Instance) -> None:
    """OpenXR requires this call before a session is made."""
    api = instance.api
    needs = api.create(
        "xrGetOpenGLGraphicsRequirementsKHR", xr.GraphicsRequirementsOpenGLKHR, api.instance, instance.system
    )
    take_errors()  # which an earlier session may have left
    least = needs.min_api_version_supported
    have = int(GL.glGetIntegerv(GL.GL_MAJOR_VERSION)), int(GL.glGetIntegerv(GL.GL_MINOR_VERSION))
    if have < (least.major, least.minor):
        raise NoHeadsetError(
            f"{instance.runtime} needs OpenGL {least.major}.{least.minor}, "
            f"and this driver has {have[0]}.{have[1]}. Update the graphics driver."
        )


def current_binding(instance: Instance) -> Any:
    if sys.platform == "win32":
        return wgl_binding(ctypes.WinDLL("opengl32"))
    egl = None
    with contextlib.suppress(OSError):
        egl = ctypes.CDLL("libEGL.so.1")
    if egl is None or not _handle(egl.eglGetCurrentContext):
        return glx_binding(ctypes.CDLL("libGL.so.1"))
    if EGL not in instance.extensions:
        raise NoHeadsetError(
            f"{instance.runtime} lacks {EGL}, so it needs an X11 window and not a Wayland one. "
            "Enable XWayland, and set PYGLFW_LIBRARY_VARIANT=x11."
        )
    return egl_binding(egl)


def egl_binding(egl: Any) -> Any:
    display, context = _handle(egl.eglGetCurrentDisplay), _handle(egl.eglGetCurrentContext)
    config_id, config = c_int(), c_void_p()
    egl.eglQueryContext(display, context, _EGL_CONFIG_ID, byref(config_id))
    if config_id.value:  # a context without a window has none
        wanted = (c_int * 3)(_EGL_CONFIG_ID, config_id.value, _EGL_NONE)
        egl.eglChooseConfig(display, wanted, byref(config), 1, byref(c_int()))
    binding = xr.GraphicsBindingEGLMNDX()
    _point(binding, "get_proc_address", ctypes.cast(egl.eglGetProcAddress, c_void_p))
    for field, value in (("display", display), ("config", config), ("context", context)):
        _point(binding, field, value)
    return binding


def wgl_binding(wgl: Any) -> Any:
    kind = xr.StructureType.GRAPHICS_BINDING_OPENGL_WIN32_KHR
    return _WglBinding(kind, None, _handle(wgl.wglGetCurrentDC), _handle(wgl.wglGetCurrentContext))


def glx_binding(glx: Any) -> Any:
    display, context = _handle(glx.glXGetCurrentDisplay), _handle(glx.glXGetCurrentContext)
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
