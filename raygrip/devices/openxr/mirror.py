"""The OpenGL context that is lent to the runtime, and the window that shows one eye."""

from __future__ import annotations

import time

from ..display import View
from ..gl.cards import card_name
from ..gl.current import Context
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
        self.context.make_current()
        self.card = card_name()
        self._visible = visible
        self._copied = False
        self._due = 0.0

    def handle_events(self) -> bool:
        """Returns whether the user closed the window."""
        return self.window is not None and self.window.handle_events()

    @property
    def is_due(self) -> bool:
        return self.window is not None and self._visible and time.perf_counter() >= self._due

    def copy(self, view: View) -> None:
        """Call it if it is due, before the view's image goes back to the runtime."""
        from ..gl.target import copy_to_window

        if self.window and all(size := self.window.size):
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
