"""The OpenGL functions that every frame calls, as bare pointers. PyOpenGL's wrappers cost five times more."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import Any

from OpenGL import platform

_TYPES: dict[str, Any] = {
    "b": ctypes.c_ubyte,
    "u": ctypes.c_uint,
    "i": ctypes.c_int,
    "f": ctypes.c_float,
    "s": ctypes.c_ssize_t,
    "p": ctypes.c_void_p,
}
_SIGNATURES = {
    "glActiveTexture": "u",
    "glBindBuffer": "uu",
    "glBindBufferBase": "uuu",
    "glBindFramebuffer": "uu",
    "glBindTexture": "uu",
    "glBindVertexArray": "u",
    "glBlendFunc": "uu",
    "glBlitFramebuffer": "iiiiiiiiuu",
    "glBufferData": "uspu",
    "glBufferSubData": "ussp",
    "glClear": "u",
    "glColorMask": "uuuu",
    "glDeleteBuffers": "ip",
    "glDeleteFramebuffers": "ip",
    "glDeleteRenderbuffers": "ip",
    "glDeleteTextures": "ip",
    "glDeleteVertexArrays": "ip",
    "glDepthFunc": "u",
    "glDepthMask": "u",
    "glDisable": "u",
    "glDrawArraysInstanced": "uiii",
    "glEnable": "u",
    "glEnableVertexAttribArray": "u",
    "glFrontFace": "u",
    "glGenBuffers": "ip",
    "glGenFramebuffers": "ip",
    "glGenRenderbuffers": "ip",
    "glGenTextures": "ip",
    "glGenVertexArrays": "ip",
    "glGenerateMipmap": "u",
    "glPixelStorei": "ui",
    "glPolygonOffset": "ff",
    "glTexImage2D": "uiiiiiuup",
    "glTexParameteri": "uui",
    "glTexSubImage2D": "uiiiiiuup",
    "glUniform1f": "if",
    "glUniform1i": "ii",
    "glUniform3fv": "iip",
    "glUniform4f": "iffff",
    "glUseProgram": "u",
    "glVertexAttribDivisor": "uu",
    "glVertexAttribPointer": "uiubip",
    "glViewport": "iiii",
}
_MAY_WAIT = {"glBlitFramebuffer", "glClear", "glGenerateMipmap"}
"""The others keep the GIL, as a busy thread would hold on to it after each of a hundred calls."""


def function_address(name: str) -> int:
    """Windows has most of them only while a context is current."""
    exported = getattr(platform.PLATFORM.GL, name, None)
    pointer = exported or platform.PLATFORM.getExtensionProcedure(name.encode())
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


class _Calls:
    def __getattr__(self, name: str) -> Callable[..., None]:
        prototype = ctypes.CFUNCTYPE if name in _MAY_WAIT else ctypes.PYFUNCTYPE
        function = prototype(None, *(_TYPES[letter] for letter in _SIGNATURES[name]))(function_address(name))
        setattr(self, name, function)
        return function


bare = _Calls()
