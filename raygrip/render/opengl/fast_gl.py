"""The OpenGL functions that every frame calls, as bare pointers. PyOpenGL's wrappers cost five times more."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import Any

from OpenGL import platform

_TYPES: dict[str, Any] = {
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
    "glDepthFunc": "u",
    "glDepthMask": "u",
    "glDisable": "u",
    "glDrawArraysInstanced": "uiii",
    "glDrawElementsInstanced": "uiupi",
    "glEnable": "u",
    "glFrontFace": "u",
    "glPolygonOffset": "ff",
    "glTexImage2D": "uiiiiiuup",
    "glTexSubImage2D": "uiiiiiuup",
    "glUniform1f": "if",
    "glUniform1i": "ii",
    "glUniform3fv": "iip",
    "glUniform4f": "iffff",
    "glUseProgram": "u",
    "glVertexAttrib4f": "uffff",
    "glViewport": "iiii",
}
_MAY_WAIT = {"glBlitFramebuffer", "glClear"}
"""The others keep the GIL, as a busy thread would hold on to it after each of a hundred calls."""


class _Calls:
    def __getattr__(self, name: str) -> Callable[..., None]:
        """Looked up at first use, as Windows has most of them only while a context is current."""
        exported = getattr(platform.PLATFORM.GL, name, None)
        pointer = exported or platform.PLATFORM.getExtensionProcedure(name.encode())
        prototype = ctypes.CFUNCTYPE if name in _MAY_WAIT else ctypes.PYFUNCTYPE
        address = ctypes.cast(pointer, ctypes.c_void_p).value or 0
        function = prototype(None, *(_TYPES[letter] for letter in _SIGNATURES[name]))(address)
        setattr(self, name, function)
        return function


bare = _Calls()
