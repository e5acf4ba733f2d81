"""The OpenGL context that is lent to the runtime, and the window that shows one eye."""

from __future__ import annotations

import contextlib
import ctypes
import sys
import time
from collections.abc import Callable

from ..device import Context, View
from ..gl.libraries import has_display
from ..gl.offscreen import EglContext
from ..gl.window import Window

SIZE = (960, 540)
LEAST_PAUSE = 1 / 30
MOST_PAUSE = 60.0
PAUSE_PER_COST = 50
"""However slow the desktop makes it, as Wayland does a covered window, it gets about 2% of the time."""


class Mirror:
    """It outlives sessions. With no display there is no window, if the runtime takes an EGL context."""

    def __init__(self, title: str, *, visible: bool, takes_egl: bool) -> None:
        self.window = None
        if has_display() or not takes_egl:
            # No vsync: the headset alone sets the pace.
            self.window = Window(title, SIZE, vsync=False, visible=visible)
        self.context: Context = self.window or EglContext()
        self._current = _context_query()
        self._handle = self._current()
        self._visible = visible
        self._copied = False
        self._due = 0.0

    def handle_events(self) -> bool:
        """Returns whether the user closed the window."""
        if self.window is None:
            return False
        self.window.glfw.poll_events()
        return self.window.close_requested

    def rebind(self) -> None:
        """Runtimes may leave another context current, and errors that PyOpenGL would blame on us."""
        from OpenGL import GL

        if self._current() != self._handle:  # switching would flush, even to the same one
            self.context.make_current()
        for _ in range(16):
            if GL.glGetError() == GL.GL_NO_ERROR:
                break

    def copy(self, view: View) -> None:
        """Call it before the view's image goes back to the runtime."""
        from ..gl.target import copy_to_window

        if (
            self.window
            and self._visible
            and time.perf_counter() >= self._due
            and all(size := self.window.size)
        ):
            copy_to_window(view, size)
            self._copied = True

    def show(self) -> None:
        """Call it after the headset has its frame."""
        if self.window and self._copied:
            # Not `monotonic`, whose step of 16 ms on Windows would count as a slow swap.
            self._copied, start = False, time.perf_counter()
            self.window.swap()
            pause = PAUSE_PER_COST * (time.perf_counter() - start)
            self._due = start + min(max(pause, LEAST_PAUSE), MOST_PAUSE)

    def hide(self) -> None:
        if self.window:
            self.window.glfw.hide_window(self.window.handle)


def _context_query() -> Callable[[], object]:
    """The system's way to ask for the kind of context that is current now. glfw knows only its own doings."""
    if sys.platform == "win32":
        sources = [(ctypes.WinDLL, "opengl32", "wgl")]
    else:
        sources = [(ctypes.CDLL, "libEGL.so.1", "egl"), (ctypes.CDLL, "libGL.so.1", "glX")]
    for load, library, prefix in sources:
        with contextlib.suppress(OSError):
            query = load(library)[f"{prefix}GetCurrentContext"]
            query.restype = ctypes.c_void_p
            if query():
                return query
    return object  # which never gives the same twice
