"""The mouse of a window. It is read through callbacks, as polling misses fast clicks."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, replace

from .window import Window


@dataclass(frozen=True, slots=True)
class MouseState:
    cursor: tuple[float, float] | None = None  # in window coordinates; None outside the window
    buttons: frozenset[int] = frozenset()
    cancelled: bool = False


class WindowMouse:
    def __init__(self, window: Window) -> None:
        self._glfw = glfw = window.glfw
        self._window = window
        self._now = MouseState()
        self._changes: deque[MouseState] = deque()
        self._inside = False
        self._wheel = self._dragged = (0.0, 0.0)
        glfw.set_cursor_pos_callback(window.handle, self._on_move)
        glfw.set_cursor_enter_callback(window.handle, self._on_enter)
        glfw.set_mouse_button_callback(window.handle, self._on_button)
        glfw.set_scroll_callback(window.handle, self._on_scroll)
        glfw.set_window_focus_callback(window.handle, self._on_focus)

    def take_mouse(self) -> MouseState:
        """Each change of a button gets a frame of its own, at the place where it happened."""
        if self._changes:
            return self._changes.popleft()
        return self._now if self._inside or self._now.buttons else MouseState()

    def take_wheel(self) -> tuple[float, float]:
        wheel, self._wheel = self._wheel, (0.0, 0.0)
        return wheel

    def take_middle_drag(self) -> tuple[float, float]:
        dragged, self._dragged = self._dragged, (0.0, 0.0)
        return dragged

    def _on_move(self, _: object, x: float, y: float) -> None:
        before = self._now.cursor
        if before and self._glfw.MOUSE_BUTTON_MIDDLE in self._now.buttons:
            self._dragged = self._dragged[0] + x - before[0], self._dragged[1] + y - before[1]
        width, height = self._glfw.get_window_size(self._window.handle)
        self._inside = 0 <= x < width and 0 <= y < height
        self._now = replace(self._now, cursor=(x, y))

    def _on_enter(self, _: object, entered: int) -> None:
        self._inside = bool(entered)

    def _on_button(self, _: object, button: int, action: int, modifiers: int) -> None:
        cursor = self._now.cursor or self._glfw.get_cursor_pos(self._window.handle)
        buttons = self._now.buttons | {button} if action == self._glfw.PRESS else self._now.buttons - {button}
        if buttons != self._now.buttons:
            self._now = MouseState(cursor, buttons)
            self._changes.append(self._now)

    def _on_scroll(self, _: object, x: float, y: float) -> None:
        self._wheel = self._wheel[0] - x, self._wheel[1] + y  # glfw counts x to the left

    def _on_focus(self, _: object, focused: int) -> None:
        # glfw follows this with releases of its own making, which must not click.
        if not focused and self._now.buttons:
            self._now = MouseState(self._now.cursor)
            self._changes.extend([replace(self._now, cancelled=True), self._now])
