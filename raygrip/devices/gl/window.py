"""A desktop window with an OpenGL context."""

from __future__ import annotations

import contextlib
import sys
import threading
import weakref
from collections.abc import Callable
from typing import Any

from raygrip.xr.device import DeviceError, NoDisplayError

from ..display import Size
from .current import Context, kept_context, release
from .libraries import GLFW_LOCK, glfw_errors, has_display, load_gl, load_glfw, no_graphics

# The renderer needs 3.3, but runtimes ask for up to 4.3, and macOS stops at 4.1.
_VERSIONS = ((4, 6), (4, 5), (4, 3), (4, 1), (3, 3))


class _Token:
    """Something for glfw to hold, whose end tells that `glfw.terminate()` has begun."""


class Window(Context):
    """`glfw` and `handle` are there for the device that reads its input.

    glfw is never terminated, as that would destroy other libraries' windows too.
    """

    def __init__(self, title: str, size: Size, *, vsync: bool, visible: bool = True) -> None:
        if not has_display():
            raise NoDisplayError("There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set.")
        _check_thread()
        self.glfw = glfw = load_glfw()
        self.before_loss: Callable[[], None] = lambda: None
        """Called if another library is about to destroy the window."""
        with kept_context():
            self._handle = self._create(title, size, visible)
            glfw.set_window_user_pointer(self._handle, _Token())
            self._watch = weakref.finalize(glfw.get_window_user_pointer(self._handle), self._lose)
            self._watch.atexit = False
            # On Wayland a swap with vsync waits until the window is seen, and none tears without it.
            self.vsync = vsync and not _is_wayland(glfw)
            try:
                self.make_current()
                glfw.swap_interval(int(self.vsync))
                load_gl()
            except BaseException:
                self.close()
                raise

    @property
    def handle(self) -> Any:
        if self._handle is None:
            raise DeviceError(
                "The window is gone, as other code called glfw.terminate(). Close the app before that."
            )
        return self._handle

    @property
    def size(self) -> Size:
        """In real pixels, and zero while it is minimised."""
        if self.glfw.get_window_attrib(self.handle, self.glfw.ICONIFIED):
            return 0, 0
        width, height = self.glfw.get_framebuffer_size(self.handle)
        return width, height

    @property
    def cursor_size(self) -> Size:
        """In the cursor's units, which are larger than pixels on a dense screen. It is never zero."""
        width, height = self.glfw.get_window_size(self.handle)
        return max(1, width), max(1, height)

    @property
    def monitor_hz(self) -> float:
        """The rate of the main monitor, or 0 if that is not known."""
        with glfw_errors(self.glfw), contextlib.suppress(ValueError):  # which a null pointer gives
            if monitor := self.glfw.get_primary_monitor():
                return float(max(0, self.glfw.get_video_mode(monitor).refresh_rate))
        return 0.0

    def handle_events(self) -> bool:
        """Returns whether the user closed the window."""
        _check_thread()
        with GLFW_LOCK:
            handle = self.handle
            self.glfw.poll_events()
            return bool(self.glfw.window_should_close(handle))

    def swap(self) -> None:
        self.glfw.swap_buffers(self.handle)

    def close(self) -> None:
        if self._handle is not None:
            _check_thread()
            self._watch.detach()
            with GLFW_LOCK:
                handle, self._handle, self._binding = self._handle, None, None
                self.glfw.destroy_window(handle)
                self.glfw.poll_events()  # or Wayland and macOS would go on showing it

    def _bind(self) -> None:
        self.glfw.make_context_current(self.handle)

    def _lose(self) -> None:
        try:
            self.before_loss()
        finally:
            self.close()

    def _create(self, title: str, size: Size, visible: bool) -> Any:
        glfw = self.glfw
        hints = {
            glfw.OPENGL_PROFILE: glfw.OPENGL_CORE_PROFILE,
            glfw.OPENGL_FORWARD_COMPAT: sys.platform == "darwin",
            glfw.SRGB_CAPABLE: True,
            glfw.SCALE_TO_MONITOR: True,
            glfw.DEPTH_BITS: 0,
            glfw.STENCIL_BITS: 0,
            glfw.VISIBLE: visible,
        }
        release()  # glfw makes a new context current for a moment
        with glfw_errors(glfw) as errors:
            if not glfw.init():
                raise NoDisplayError(
                    f"The display cannot be opened ({errors[-1] if errors else 'no cause given'})."
                )
            glfw.default_window_hints()
            try:
                for major, minor in _VERSIONS:
                    version = {glfw.CONTEXT_VERSION_MAJOR: major, glfw.CONTEXT_VERSION_MINOR: minor}
                    for hint, value in (hints | version).items():
                        glfw.window_hint(hint, value)
                    if handle := glfw.create_window(*size, title, None, None):
                        return handle
            finally:
                glfw.default_window_hints()  # they would apply to every later window of the process
        raise no_graphics(errors[-1] if errors else "no context could be made")


def _is_wayland(glfw: Any) -> bool:
    if hasattr(glfw, "get_platform"):
        return bool(glfw.get_platform() == glfw.PLATFORM_WAYLAND)
    return b"Wayland" in glfw.get_version_string()  # before 3.4, each build has one platform


def _check_thread() -> None:
    if sys.platform == "darwin" and threading.current_thread() is not threading.main_thread():
        raise DeviceError(  # or the system would end the process
            "macOS has windows and OpenGL only on the main thread. "
            "Run the app there, and your own work on other threads."
        )
