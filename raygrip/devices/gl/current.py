"""The thread's current OpenGL context, which raygrip borrows while it draws and then gives back.

Other libraries in the process have contexts too. On Linux a thread cannot make a GLX context current while
an EGL one is, or the reverse, and Xlib ends the process for trying.
"""

from __future__ import annotations

import contextlib
import ctypes
import functools
import operator
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from ctypes import c_void_p
from typing import Any, NamedTuple

from .libraries import glfw_errors

_EGL_DRAW, _EGL_READ = 0x3059, 0x305A


class _Interface(NamedTuple):
    """One of EGL, GLX, WGL and CGL."""

    context: Callable[[], int | None]
    companions: tuple[Callable[[], int | None], ...]
    """The queries for what `make_current` takes before the context: the display first, if there is one."""
    make_current: Callable[..., object]


class ContextBinding(NamedTuple):
    """A context that was found current, with its display and surfaces."""

    interface: _Interface
    handles: tuple[int | None, ...]

    @property
    def is_current(self) -> bool:
        return self.interface.context() == self.handles[-1]

    def bind(self) -> None:
        self.interface.make_current(*map(c_void_p, self.handles))

    def unbind(self) -> None:
        kept = self.handles[:-1][:1]
        self.interface.make_current(*map(c_void_p, kept), *[None] * (len(self.handles) - len(kept)))


class Context(ABC):
    """An OpenGL context of ours. Use it inside `kept_context`."""

    _binding: ContextBinding | None = None

    def make_current(self) -> None:
        if not (self._binding and self._binding.is_current):  # switching flushes, even to the same one
            release()
            self._bind()
            self._binding = self._binding or current()

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _bind(self) -> None:
        """Make it current on a thread that has no context."""


def current() -> ContextBinding | None:
    for interface in _interfaces():
        if context := interface.context():
            return ContextBinding(interface, (*map(operator.call, interface.companions), context))
    return None


def release() -> None:
    """Leave the thread without a context."""
    if found := current():
        found.unbind()
    if _glfw_window():
        sys.modules["glfw"].make_context_current(None)


@contextlib.contextmanager
def kept_context() -> Iterator[None]:
    """After the block, the thread has the context that it had before, or none."""
    found = current()
    window = found and _glfw_window()
    try:
        yield
    finally:
        if found is None or current() != found:
            release()
            if window:
                sys.modules["glfw"].make_context_current(window)
            if found and (other := current()) != found:
                if other:
                    other.unbind()
                found.bind()


def _glfw_window() -> Any:
    """glfw keeps its own note of what is current, which has to be put back as well."""
    if (glfw := sys.modules.get("glfw")) is None:
        return None
    with glfw_errors(glfw):  # asking is an error where nobody has initialised it
        return glfw.get_current_context()


@functools.cache
def _interfaces() -> list[_Interface]:
    def query(function: Any, *arguments: int) -> Callable[[], int | None]:
        function.restype = c_void_p  # the default would cut it to 32 bits
        return functools.partial(function, *arguments)

    if sys.platform == "win32":
        wgl = ctypes.WinDLL("opengl32")
        return [
            _Interface(query(wgl.wglGetCurrentContext), (query(wgl.wglGetCurrentDC),), wgl.wglMakeCurrent)
        ]
    if sys.platform == "darwin":
        cgl = ctypes.CDLL("/System/Library/Frameworks/OpenGL.framework/OpenGL")
        return [_Interface(query(cgl.CGLGetCurrentContext), (), cgl.CGLSetCurrentContext)]
    interfaces = []
    with contextlib.suppress(OSError):
        egl = ctypes.CDLL("libEGL.so.1", ctypes.RTLD_GLOBAL)
        surfaces = (query(egl.eglGetCurrentSurface, which) for which in (_EGL_DRAW, _EGL_READ))
        companions = query(egl.eglGetCurrentDisplay), *surfaces
        interfaces.append(_Interface(query(egl.eglGetCurrentContext), companions, egl.eglMakeCurrent))
    with contextlib.suppress(OSError):
        glx = ctypes.CDLL("libGL.so.1")
        queries = glx.glXGetCurrentDisplay, glx.glXGetCurrentDrawable, glx.glXGetCurrentReadDrawable
        companions = tuple(map(query, queries))
        interfaces.append(_Interface(query(glx.glXGetCurrentContext), companions, glx.glXMakeContextCurrent))
    return interfaces
