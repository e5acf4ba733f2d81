"""A desktop window with an OpenGL context."""

from __future__ import annotations

import contextlib
import sys
import threading
from collections.abc import Iterator
from typing import Any, ClassVar

from ..device import DeviceError, NoDisplayError, Size
from .libraries import has_display, load_gl, load_glfw, no_graphics

# The renderer needs 3.3, but runtimes ask for up to 4.3, and macOS stops at 4.1.
_VERSIONS = ((4, 6), (4, 5), (4, 3), (4, 1), (3, 3))


class Window:
    """`glfw` and `handle` are there for the device that reads its input."""

    _count: ClassVar[int] = 0

    def __init__(self, title: str, size: Size, *, vsync: bool, visible: bool = True) -> None:
        if not has_display():
            raise NoDisplayError("There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set.")
        if sys.platform == "darwin" and threading.current_thread() is not threading.main_thread():
            raise DeviceError(  # or the system would end the process
                "macOS has windows and OpenGL only on the main thread. "
                "Run the app there, and your own work on other threads."
            )
        self.glfw = glfw = load_glfw()
        with self.errors() as errors:
            if not glfw.init():
                raise NoDisplayError(
                    f"The display cannot be opened ({errors[-1] if errors else 'no cause given'})."
                )
            Window._count += 1
            self.handle = self._create(title, size, visible)
        try:
            if not self.handle:
                raise no_graphics(errors[-1] if errors else "no context could be made")
            self.make_current()
            glfw.swap_interval(int(vsync))
            load_gl()
        except BaseException:
            self.close()
            raise

    @property
    def size(self) -> Size:
        """In real pixels, and zero while it is minimised."""
        if self.glfw.get_window_attrib(self.handle, self.glfw.ICONIFIED):
            return 0, 0
        width, height = self.glfw.get_framebuffer_size(self.handle)
        return width, height

    @property
    def close_requested(self) -> bool:
        return bool(self.glfw.window_should_close(self.handle))

    def make_current(self) -> None:
        from .offscreen import release_offscreen

        release_offscreen()
        self.glfw.make_context_current(self.handle)

    def swap(self) -> None:
        self.glfw.swap_buffers(self.handle)

    def close(self) -> None:
        if self.handle:
            self.glfw.destroy_window(self.handle)
        self.handle = None
        Window._count -= 1
        if not Window._count:
            self.glfw.terminate()

    @classmethod
    def release_current(cls) -> None:
        if cls._count:
            load_glfw().make_context_current(None)

    def _create(self, title: str, size: Size, visible: bool) -> Any:
        glfw = self.glfw
        for major, minor in _VERSIONS:
            glfw.default_window_hints()
            for hint, value in (
                (glfw.CONTEXT_VERSION_MAJOR, major),
                (glfw.CONTEXT_VERSION_MINOR, minor),
                (glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE),
                (glfw.OPENGL_FORWARD_COMPAT, sys.platform == "darwin"),
                (glfw.SRGB_CAPABLE, True),
                (glfw.SCALE_TO_MONITOR, True),
                (glfw.DEPTH_BITS, 0),
                (glfw.STENCIL_BITS, 0),
                (glfw.VISIBLE, visible),
            ):
                glfw.window_hint(hint, value)
            if handle := glfw.create_window(*size, title, None, None):
                return handle
        return None

    @contextlib.contextmanager
    def errors(self) -> Iterator[list[str]]:
        """Collect glfw's errors, which it would print as warnings."""
        errors: list[str] = []
        previous = self.glfw.set_error_callback(lambda _, text: errors.append(text.decode(errors="replace")))
        try:
            yield errors
        finally:
            self.glfw.set_error_callback(previous)
