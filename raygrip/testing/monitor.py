"""The window in which `pytest --raygrip-headed` shows a Driver's view, at the pace of the app's clock."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from raygrip.devices.display import DESKTOP_SIZE, Fov, Paint
from raygrip.devices.gl.current import kept_context
from raygrip.devices.gl.window import Window
from raygrip.xr import Pose

if TYPE_CHECKING:
    from raygrip.devices.gl.target import Target

LINGER_SECONDS = 0.7
"""A click takes three frames, which nobody could follow."""
LONGEST_BLANK_SECONDS = 0.1


class Monitor:
    def __init__(self, title: str, head: Callable[[], Pose], rate_hz: float) -> None:
        self.window = Window(_printable(title), DESKTOP_SIZE, vsync=False)
        self._head, self._period = head, 1 / rate_hz
        self._target: Target | None = None
        self._paint: Paint | None = None
        self._due = self._drawn = time.perf_counter()
        self._dismissed = False

    def show(self, paint: Paint) -> None:
        """Where drawing is slower than the app's clock, frames go unseen."""
        self._paint, now = paint, time.perf_counter()
        self._due = max(self._due + self._period, now - LONGEST_BLANK_SECONDS)
        if not self._dismissed and (now < self._due or now - self._drawn > LONGEST_BLANK_SECONDS):
            self._draw()
            time.sleep(max(0.0, self._due - time.perf_counter()))

    def linger(self, title: str) -> None:
        if self._dismissed or self._paint is None:
            return
        self.window.glfw.set_window_title(self.window.handle, _printable(title))
        end = time.perf_counter() + LINGER_SECONDS
        while not self._dismissed and time.perf_counter() < end:
            self._draw()
            time.sleep(LONGEST_BLANK_SECONDS)
        self._due = time.perf_counter()

    def close(self) -> None:
        self._dismissed = True
        self.window.close()

    def _draw(self) -> None:
        if self.window.handle_events():  # the test goes on unseen, as its context must stay
            self._dismissed = True
            self.window.glfw.hide_window(self.window.handle)
        elif self._paint and all(size := self.window.size):
            with kept_context():
                self.window.make_current()
                from raygrip.devices.gl.target import Target, copy_to_window

                if self._target is None or self._target.size != size:
                    if self._target:
                        self._target.delete()
                    self._target = Target(size)
                self._paint([view := self._target.view(self._head(), Fov.of_window(size))])
                copy_to_window(view, size)
                self.window.swap()
        self._drawn = time.perf_counter()


def _printable(title: str) -> str:
    return "".join(filter(str.isprintable, title))
